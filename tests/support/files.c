#include "support/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "support/check.h"

static hs_arena paths;
static char *scratch_folder;

static char *join(const char *folder, const char *name) {
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = HS_NEW(&paths, char, size);
    assert_non_null(path);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

static const char *environment_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value != NULL ? value : otherwise;
}

static int remove_entry(const char *path, const struct stat *facts __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused))) {
    return remove(path);
}

static void remove_scratch_folder(void) {
    (void)nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static char *in_scratch_folder(const char *name) {
    if (scratch_folder == NULL) {
        scratch_folder = join(environment_or("TMPDIR", "/tmp"), "heatsoak-test-XXXXXX");
        assert_non_null(mkdtemp(scratch_folder));
        assert_int_equal(atexit(remove_scratch_folder), 0);
    }
    return join(scratch_folder, name);
}

const char *scratch_path(const char *name) {
    return in_scratch_folder(name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t count) {
    char *path = in_scratch_folder(name);
    for (char *slash = path + strlen(scratch_folder); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

const char *project_path(const char *name) {
    return join(HS_SOURCE_DIR, name);
}

const char *data_path_or_skip(const char *name) {
    const char *path = join(environment_or("HEATSOAK_DATA", HS_SOURCE_DIR "/../shared/data"), name);
    if (access(path, R_OK) != 0) {
        skip(hs_arena_format(&paths, "the reference data lacks %s", name));
    }
    return path;
}
