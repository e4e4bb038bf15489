#!/usr/bin/env bats
# A constant or a global symbol has one definition, so that a name has one meaning and a fact one home.
load helpers

# Prints "NAME FILE" for each enumerator and each macro with a value in the C files that it is given.
constants_of() {
    perl -0777 -ne '
        s{//.*}{}g;
        my @names = /^#define ([A-Z]\w*) +\S/mg;
        push @names, /(?:^|,)\s*([A-Z][A-Z0-9_]*)\s*(?==|,|$)/g for my @bodies = /\benum\s*\{(.*?)\}/sg;
        my %seen;
        print "$_ $ARGV\n" for grep { !$seen{$_}++ } @names;' "$@"
}

# The lines of its input whose first word comes more than once.
repeated() {
    sort | awk '{ lines[$1] = lines[$1] $0 "\n"; count[$1]++ } END { for (n in count) if (count[n] > 1) printf "%s", lines[n] }'
}

@test "no constant is defined in two files" {
    local files
    cd "$ROOT"
    mapfile -t files < <(find include libcommon tools -name '*.[ch]')
    # Each reader of the schema defines its macros anew.
    constants_of "${files[@]}" | grep -vE '^(ENTITY|SECTION) ' >"$BATS_TEST_TMPDIR/constants"
    grep -qx 'SRAM_WORDS include/pipefit/hardware.h' "$BATS_TEST_TMPDIR/constants"
    run repeated <"$BATS_TEST_TMPDIR/constants"
    echo "$output"
    [[ -z $output ]]
}

@test "a constant that two files define is found" {
    cd "$BATS_TEST_TMPDIR"
    printf 'enum { ONCE = 1, TWICE = ONCE };\n' >a.c
    printf 'typedef enum {\n    OTHER, // ONCE,\n    TWICE\n} T;\n' >b.c
    [[ $(constants_of a.c b.c | repeated) == $'TWICE a.c\nTWICE b.c' ]]
}

# The global symbols that these objects or archives define.
symbols_of() {
    # A sanitizer adds symbols of its own to each object.
    nm --defined-only --extern-only --format=just-symbols "$@" | grep '^[A-Za-z][A-Za-z0-9_]*$' | sort -u
}

# The linker reports such a clash only once something draws that member from the archive.
@test "no tool defines a global symbol that libcommon defines" {
    local sources
    cd "$ROOT"
    mapfile -t sources < <(find tools -name '*.c' -printf "$BUILD/obj/%p\n")
    cd "$BATS_TEST_TMPDIR"
    symbols_of "${sources[@]/%.c/.o}" >tools.txt
    symbols_of "$BUILD/libcommon.a" >library.txt
    grep -qx main tools.txt
    grep -qx filter_read library.txt
    run -1 grep -xFf library.txt tools.txt
}
