/* The lab's request handler as a WebAssembly module, which web/lab_engine.js calls from a worker. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lab/lab.h"
#include "study/scoped.h"

typedef struct carried_file {
    struct carried_file *next;
    const char *name;
    void *bytes;
    size_t size;
} carried_file;

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): each worker has a module of its own */
static carried_file *files;
static hs_lab lab;
static hs_http_reply reply;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

/* Keeps both pointers. */
void hs_wasm_carry(const char *name, void *bytes, size_t size);

/* These return an HTTP status, and leave the answer to hs_wasm_text. No `name` opens the lessons alone. */
unsigned hs_wasm_open(const char *name, const char *text, double most_wall_s);
unsigned hs_wasm_answer(const char *path, const char *body);
const char *hs_wasm_text(void);

void hs_wasm_carry(const char *name, void *bytes, size_t size) {
    carried_file *file = malloc(sizeof *file);
    if (file != NULL) {
        *file = (carried_file){files, name, bytes, size};
        files = file;
    }
}

#ifdef __wasm__
/* In place of the C library's: a browser has only the files that the page carries. */
FILE *fopen(const char *restrict path, const char *restrict mode) {
    for (const carried_file *file = files; file != NULL; file = file->next) {
        if (strcmp(file->name, path) == 0) {
            return fmemopen(file->bytes, file->size, mode);
        }
    }
    errno = ENOENT;
    return NULL;
}
#endif

unsigned hs_wasm_open(const char *name, const char *text, double most_wall_s) {
    hs_error error;
    HS_SCOPED_SCENARIO *own = NULL;
    lab.most_wall_s = most_wall_s;
    hs_status status = *name != '\0' ? hs_scenario_from_text(name, text, &own, &error) : HS_OK;
    status = status == HS_OK ? hs_lab_open(&lab, own, &error) : status;
    reply = hs_http_refusal(status == HS_OK ? HS_HTTP_OK : HS_HTTP_SERVER_ERROR,
                            status == HS_OK ? "" : error.message);
    return reply.status;
}

unsigned hs_wasm_answer(const char *path, const char *body) {
    json_auto_t *json = json_loads(body, 0, NULL);
    free(reply.text);
    reply = hs_lab_answer(&lab, path, json);
    return reply.status;
}

const char *hs_wasm_text(void) {
    return reply.text != NULL ? reply.text : "out of memory";
}
