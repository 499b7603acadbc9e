/* Files for tests. Every path returned stays valid until the program ends. */
#ifndef HS_TESTS_FILES_H
#define HS_TESTS_FILES_H

#include <stddef.h>

/* A path in this program's scratch folder, which is removed at exit. Nothing is created there. */
const char *scratch_path(const char *name);

/* Write a scratch file, and any folders in `name`, and return its path. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t count);

/* A file of the project, such as "scenarios/hall-24mw.cfg". */
const char *project_path(const char *name);

/* A file of outside data, such as "weather/tucson_TMY3.epw", under $HEATSOAK_DATA or ../shared/data.
   Skips the test if it is absent. */
const char *data_path_or_skip(const char *name);

#endif
