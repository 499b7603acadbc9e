/* Work that a damaged file could make crash or hang, done in a child process. */
#ifndef HS_IO_RESULT_SUBPROCESS_H
#define HS_IO_RESULT_SUBPROCESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool (*work)(const void *context);
    const void *context;
    double bytes_handled; /* which sets the processor time allowed */
    void *answer;         /* what the work writes here is copied back; may be NULL */
    size_t answer_size;
} hs_subprocess;

/* Whether the work returned true in time. Where there can be no child, it is done in this process. */
bool hs_subprocess_succeeds(const hs_subprocess *task);

#endif
