// Run by the build: prints the built-in chips, given with each after its base, as a C table.
#include "pipefit/codec.h"

static const Chip *find_base(ChipList chips, const char *name) {
    FOR_EACH (const Chip *, chip, chips)
        if (text_equal(chip->name, name))
            return chip;
    return NULL;
}

static void print_row(const Chip *chip) {
    const Blob bytes = codec_encode(SHAPE_Chip, chip);
    printf("{\"%s\", {(const char *)(const unsigned char[]){", chip->name);
    for (size_t i = 0; i < bytes.size; i++)
        printf("%u,", (unsigned char)bytes.data[i]);
    printf("}, %zu}},\n", bytes.size);
}

int main(int argc, char **argv) {
    ChipList chips = {0};
    for (int i = 1; i < argc; i++) {
        const YamlNode *document = yaml_parse(argv[i], file_read(argv[i]));
        PUSH(chips, yaml_read(SHAPE_Chip, document, find_base(chips, yaml_text_at(document, "base"))));
        print_row(LAST(chips));
    }
    return fflush(stdout) != 0;
}
