/* Scenario text to a Spec. Presets are applied, but the Spec is not yet completed (hs_spec_complete), so that
   overrides can follow. A refusal starts with "file:line: ". */
#ifndef HS_IO_SCENARIO_SCENARIO_H
#define HS_IO_SCENARIO_SCENARIO_H

#include "base/limits.h"
#include "schema/spec.h"

typedef struct {
    char *path;
    char *text;
} hs_scenario_file;

/* Each file that was read, once, starting with the scenario itself. */
typedef struct {
    hs_scenario_file *files;
    size_t count;
} hs_sources;

typedef enum {
    HS_FILES_ALLOWED,
    HS_FILES_FORBIDDEN /* for text from elsewhere: no include, no `extends`, no weather file or trace */
} hs_file_access;

/* `sources` may be NULL. After a refusal there is nothing to free. */
hs_status hs_scenario_read(const char *path, hs_spec **spec, hs_sources *sources, hs_error *error);

/* The same for UTF-8 text, as if it were a file at the path `name`. */
hs_status hs_scenario_parse(const char *name, const char *text, hs_file_access access, hs_spec **spec,
                            hs_sources *sources, hs_error *error);

/* Appends one group, such as an event, to the list `key` of `parent`, whose last child it becomes. The braces
 * round `text` are optional, and it may name no file. `name` stands for it in messages. A refusal leaves
 * `parent` as it was. */
hs_status hs_scenario_read_into(hs_group *parent, const char *key, const char *text, const char *name,
                                hs_error *error);

void hs_sources_free(hs_sources *sources);

#endif
