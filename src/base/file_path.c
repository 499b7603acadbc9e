#include "base/file_path.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

size_t hs_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash - path) + 1 : 0;
}

size_t hs_stem_length(const char *path) {
    const char *dot = strrchr(path + hs_folder_length(path), '.');
    return dot != NULL ? (size_t)(dot - path) : strlen(path);
}

char *hs_path_beside(const char *file, const char *name) {
    hs_text path = {0};
    hs_text_add(&path, "%.*s%s", name[0] == '/' ? 0 : (int)hs_folder_length(file), file, name);
    return path.data;
}

bool hs_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
