/* Paths of files that name one another. */
#ifndef HS_BASE_FILE_PATH_H
#define HS_BASE_FILE_PATH_H

#include <stdbool.h>
#include <stddef.h>

/* How much of `path` is its folder, the last slash included. */
size_t hs_folder_length(const char *path);

/* How much of `path` comes before its ending, such as ".h5". All of it, if its last part has no dot. */
size_t hs_stem_length(const char *path);

/* Where `name` is, if it is relative to the folder of `file`. The caller frees it; NULL when memory runs out.
 */
char *hs_path_beside(const char *file, const char *name);

/* Whether both exist and are one file, through whatever links. */
bool hs_same_file(const char *path, const char *other);

#endif
