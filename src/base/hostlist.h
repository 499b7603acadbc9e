/* Slurm's hostlists, such as "gpu[001-064,070],login1". */
#ifndef HS_BASE_HOSTLIST_H
#define HS_BASE_HOSTLIST_H

#include "base/text.h"

enum { HS_LONGEST_HOSTNAME = 253 };

typedef hs_status hs_host_visitor(void *context, const char *name, hs_error *error);

/* Visits each name in the order written, until one fails. A refusal does not say where the list stood. */
hs_status hs_hostlist_each(const char *list, hs_host_visitor *visit, void *context, hs_error *error);

/* Adds a list of these names, which it sorts. Repeats are written once. */
void hs_hostlist_write(const char **names, size_t count, hs_text *text);

/* As strcmp, but without regard to case, and with "rack9" before "rack10". */
int hs_compare_naturally(const char *a, const char *b);

#endif
