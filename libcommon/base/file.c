#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipefit/diag.h"

enum { MAX_FILE_SIZE = 256 << 20 };

static bool read_stream(FILE *file, Blob *contents) {
    TextStream stream;
    FILE *copy = text_open(&stream);
    char chunk[1 << 16];
    size_t total = 0;
    for (size_t size; total <= MAX_FILE_SIZE && (size = fread(chunk, 1, sizeof chunk, file)); total += size)
        fwrite(chunk, 1, size, copy);
    const int cause = ferror(file) ? errno : total > MAX_FILE_SIZE ? EFBIG : 0;
    *contents = text_close(&stream);
    errno = cause;
    return !cause;
}

bool file_try_read(const char *path, Blob *contents) {
    FILE *file = path ? fopen(path, "rb") : stdin;
    if (!file)
        return false;
    const bool whole = read_stream(file, contents);
    const int cause = errno;
    if (path)
        fclose(file);
    errno = cause;
    return whole;
}

Blob file_read(const char *path) {
    Blob contents;
    if (!file_try_read(path, &contents))
        diag_usage("cannot read %s: %s", path ? path : "standard input", strerror(errno));
    return contents;
}

static bool write_and_close(FILE *file, Blob contents) {
    if (!file)
        return false;
    const bool written = !contents.size || fwrite(contents.data, contents.size, 1, file) == 1;
    return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static bool replace_file(const char *path, Blob contents) {
    const char *draft = text_format("%s.%ld.part", path, (long)getpid());
    if (write_and_close(fopen(draft, "wb"), contents) && rename(draft, path) == 0)
        return true;
    const int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

void file_write(const char *path, Blob contents) {
    // A rename would put a plain file in the place of a device, a pipe or a link.
    struct stat old;
    const bool in_place = !path || (lstat(path, &old) == 0 && !S_ISREG(old.st_mode));
    if (in_place ? !write_and_close(path ? fopen(path, "wb") : stdout, contents)
                 : !replace_file(path, contents))
        diag_usage("cannot write %s: %s", path ? path : "standard output", strerror(errno));
}

void folder_make(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        diag_usage("cannot make %s: %s", path, strerror(errno));
}
