// Reads and writes whole files. A write goes to a draft that is then renamed, so a failure never leaves half
// a file, and no file that the tool has read is ever replaced.
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipefit/diag.h"
#include "pipefit/number.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MAX_FILE_MIB = 256, FIRST_CAPACITY = 1 << 15 };

bool file_drain(int file, size_t limit, Blob *contents) {
    struct stat status;
    size_t expected = FIRST_CAPACITY;
    if (fstat(file, &status) == 0 && status.st_size > 0)
        expected = (size_t)status.st_size;
    size_t capacity = MIN(limit, expected) + 1, size = 0;
    char *bytes = arena_alloc(capacity + 1);
    ssize_t more = 0;
    while (size <= limit && (more = read(file, bytes + size, capacity - size)) > 0) {
        size += (size_t)more;
        if (size == capacity && size <= limit) {
            capacity = MIN(limit + 1, 4 * capacity);
            bytes = memcpy(arena_alloc(capacity + 1), bytes, size);
        }
    }
    *contents = (Blob){bytes, size};
    return more >= 0;
}

// A file under any of its names.
typedef struct {
    dev_t device;
    ino_t inode;
} Identity;

// A tree of the plain files that have been read. It is not in the arena, which callers may wind back.
static void *inputs;

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Identity));
}

static bool is_input(const struct stat *status) {
    return tfind(&(Identity){status->st_dev, status->st_ino}, &inputs, compare_identities);
}

static void note_input(int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || is_input(&status))
        return;
    Identity *identity = malloc(sizeof *identity);
    if (!identity)
        diag_fault("out of memory");
    *identity = (Identity){status.st_dev, status.st_ino};
    tsearch(identity, &inputs, compare_identities);
}

static bool try_read(const char *path, Blob *contents) {
    const int file = path ? open(path, O_RDONLY) : STDIN_FILENO;
    if (file < 0)
        return false;
    note_input(file);
    const bool is_read = file_drain(file, (size_t)MAX_FILE_MIB << 20, contents);
    if (path)
        close(file);
    return is_read;
}

Blob file_read(const char *path) {
    const char *name = path ? path : "standard input";
    Blob contents;
    if (!try_read(path, &contents))
        diag_usage("cannot read %s: %s", name, strerror(errno));
    if (contents.size > (size_t)MAX_FILE_MIB << 20)
        diag_usage("%s is larger than the limit of %d MiB", name, MAX_FILE_MIB);
    return contents;
}

bool file_is_wide_or_binary(Blob contents) {
    return contents.size >= 4 && memchr(contents.data, '\0', 4);
}

static char *plain_text(Blob contents) {
    const size_t mark = text_starts_with(contents.data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char *text = text_copy(contents.data + mark, contents.size - mark);
    text_mend(text, contents.size - mark);
    for (char *at = text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            *at = '\n';
    return text;
}

const char *file_text(const char *name, Blob contents) {
    if (file_is_wide_or_binary(contents))
        diag_usage("%s is UTF-16 or binary; save it as UTF-8", name);
    return plain_text(contents);
}

TextList file_lines(const char *path) {
    TextList lines = {0};
    struct stat status;
    Blob contents;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !try_read(path, &contents))
        return lines;
    for (const char *at = plain_text(contents); *at; at += *at == '\n') {
        PUSH(lines, at);
        at = strchrnul(at, '\n');
    }
    return lines;
}

static bool write_all(int file, Blob contents) {
    for (ssize_t written; contents.size;
         contents = (Blob){contents.data + written, contents.size - (size_t)written})
        if ((written = write(file, contents.data, contents.size)) < 0)
            return false;
    return true;
}

static bool write_in_place(const char *path, Blob contents) {
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        return false;
    const bool is_written = write_all(file, contents);
    return close(file) == 0 && is_written;
}

// A signal to stop waits until the draft is gone.
static bool replace_file(const char *path, Blob contents) {
    const char *draft = text_format("%s.%ld.part", path, (long)getpid());
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const bool is_replaced = write_in_place(draft, contents) && rename(draft, path) == 0;
    const int cause = errno;
    if (!is_replaced)
        unlink(draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return is_replaced;
}

void file_write(const char *path, Blob contents) {
    struct stat old;
    if (path && stat(path, &old) == 0 && is_input(&old))
        diag_usage("%s is an input, and would be replaced by an output", path);
    // A rename would put a plain file in the place of a device, a pipe or a link.
    const bool is_special = path && lstat(path, &old) == 0 && !S_ISREG(old.st_mode);
    bool is_written;
    if (!path)
        is_written = write_all(STDOUT_FILENO, contents);
    else if (is_special)
        is_written = write_in_place(path, contents);
    else
        is_written = replace_file(path, contents);
    if (!is_written)
        diag_usage("cannot write %s: %s", path ? path : "standard output", strerror(errno));
}

void folder_make(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        diag_usage("cannot make %s: %s", path, strerror(errno));
}
