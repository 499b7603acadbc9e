#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_path.h"
#include "base/text.h"

enum { MOST_NAMES_TRIED = 1000, PERMISSIONS = 0777 };

static hs_status cannot_write(const char *path, int cause, hs_error *error) {
    return HS_FAIL(error, "cannot write %s: %s", path,
                   cause == ENOENT ? "its folder does not exist" : hs_errno_reason(cause).text);
}

hs_status hs_output_protect(const char *path, const char *input, hs_error *error) {
    struct stat written;
    if (input != NULL && hs_same_file(path, input) && stat(path, &written) == 0 && S_ISREG(written.st_mode)) {
        return HS_REFUSE(error, "writing %s would overwrite the input %s; choose another name", path, input);
    }
    return HS_OK;
}

/* The name is hidden and has its own ending, so that a pattern such as *.h5 never finds half a file. */
static int create_temporary(hs_output_file *file) {
    for (int attempt = 0; attempt < MOST_NAMES_TRIED; attempt++) {
        hs_text text = hs_text_in(file->temporary, sizeof file->temporary);
        hs_text_add(&text, "%.*s.heatsoak-%ld-%d.tmp", (int)hs_folder_length(file->path), file->path,
                    (long)getpid(), attempt);
        if (text.cut) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
    return -1;
}

static hs_status begin_temporary(hs_output_file *file, const struct stat *earlier, hs_error *error) {
    const int descriptor = create_temporary(file);
    if (descriptor < 0) {
        return cannot_write(file->path, errno, error);
    }
    if (earlier != NULL) {
        (void)fchmod(descriptor, earlier->st_mode & PERMISSIONS);
    }
    file->stream = fdopen(descriptor, "w");
    if (file->stream == NULL) {
        (void)close(descriptor);
        (void)unlink(file->temporary);
        return HS_OUT_OF_MEMORY(error);
    }
    return HS_OK;
}

hs_status hs_output_begin(const char *path, hs_output_file *file, hs_error *error) {
    *file = (hs_output_file){0};
    if (path[0] == '\0') {
        return HS_REFUSE(error, "the output file's name is empty");
    }
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (!exists && errno != ENOENT) {
        return cannot_write(path, errno, error);
    }
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    if (!exists) {
        return begin_temporary(file, NULL, error);
    }
    if (S_ISDIR(earlier.st_mode)) {
        return HS_REFUSE(error, "%s is a folder; name a file to write", path);
    }
    if (!S_ISREG(earlier.st_mode)) {
        file->in_place = true;
        memcpy(file->temporary, file->path, sizeof file->temporary);
        file->stream = fopen(path, "we");
        return file->stream == NULL ? cannot_write(path, errno, error) : HS_OK;
    }
    /* A rename would get round a file's write protection, and replace a link instead of its target. */
    if (access(path, W_OK) != 0 || realpath(path, file->path) == NULL) {
        return cannot_write(path, errno, error);
    }
    return begin_temporary(file, &earlier, error);
}

/* Returns the errno of the first failure, or 0. */
static int close_durably(FILE *stream, bool on_disk) {
    int cause = 0;
    if (fflush(stream) != 0 || (on_disk && fsync(fileno(stream)) != 0)) {
        cause = errno;
    } else if (ferror(stream)) {
        cause = EIO;
    }
    return fclose(stream) != 0 && cause == 0 ? errno : cause;
}

hs_status hs_output_commit(hs_output_file *file, hs_error *error) {
    int cause = close_durably(file->stream, !file->in_place);
    file->stream = NULL;
    if (!file->in_place && (cause != 0 || rename(file->temporary, file->path) != 0)) {
        cause = cause != 0 ? cause : errno;
        (void)unlink(file->temporary);
    }
    return cause == 0 ? HS_OK : cannot_write(file->path, cause, error);
}

void hs_output_abandon(hs_output_file *file) {
    if (file->stream == NULL) {
        return;
    }
    (void)fclose(file->stream);
    file->stream = NULL;
    if (!file->in_place) {
        (void)unlink(file->temporary);
    }
}

hs_status hs_output_write(const char *path, const void *bytes, size_t size, hs_error *error) {
    hs_output_file file;
    HS_TRY(hs_output_begin(path, &file, error));
    if (fwrite(bytes, 1, size, file.stream) != size) {
        const int cause = errno;
        hs_output_abandon(&file);
        return cannot_write(path, cause, error);
    }
    return hs_output_commit(&file, error);
}
