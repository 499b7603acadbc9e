/* A map of hosts, as an asset database exports it: a row for each, in any order, among other columns. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/hostlist.h"
#include "base/limits.h"
#include "base/line_list.h"
#include "base/numeric.h"
#include "io/cluster/cluster_files.h"
#include "io/table/heading.h"
#include "io/table/table.h"

enum { CDU, RACK, HOST, POSITION, COLUMNS, MOST_CDUS_IN_A_CELL = 64 };

/* Where no heading is one of `names`, the first with one of `words` in it is a guess. */
static const struct {
    hs_role role;
    const char *hint;
    const char *names;
    const char *words;
} HEADINGS[COLUMNS] = {
    [CDU] = {HS_ROLE_CDU, "cdu_column", "cdu cdus cduname cduid coolantdistributionunit",
             "cdu cooling cooled"},
    [RACK] = {HS_ROLE_RACK, "rack_column", "rack rackname rackid cabinet cabinetname cabinetid",
              "rack cabinet"},
    [HOST] = {HS_ROLE_HOST, "host_column",
              "hostname hostnames host hosts fqdn dnsname nodename node nodelist servername",
              "host hostname node server device name"},
    [POSITION] = {HS_ROLE_POSITION, NULL,
                  "position u ru racku rackunit uposition rackposition slot elevation", NULL}};

typedef enum { NO_HOST, NO_PLACE, NO_HOSTNAME, REPEATED, FLAWS } flaw;

static const char *const FLAW_WORDS[FLAWS] = {[NO_HOST] = "with no hostname",
                                              [NO_PLACE] = "with no CDU or no rack",
                                              [NO_HOSTNAME] = "whose host is not a hostname or a hostlist",
                                              [REPEATED] = "that repeat another"};

typedef struct {
    hs_table table;
    size_t columns[COLUMNS];
    hs_host_map *map;
    hs_mapped_host row; /* all but its host */
    hs_line_list flaws[FLAWS];
} reader;

static hs_logged_point *guess_column(const hs_points *points, const char *words) {
    for (; words != NULL && *words != '\0'; words += strcspn(words, " "), words += *words == ' ') {
        hs_heading_key word;
        hs_text text = hs_text_in(word.text, sizeof word.text);
        hs_text_add(&text, "%.*s", (int)strcspn(words, " "), words);
        for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
            if (hs_point_is_free(point) && hs_heading_has_word(point->heading, word.text)) {
                return point;
            }
        }
    }
    return NULL;
}

/* Hints come first and guesses last, so that neither takes the column of something surer. */
static hs_status choose_columns(reader *self, hs_error *error) {
    hs_points *points = &self->table.columns;
    const hs_file_hints *hints = &self->table.hints;
    const char *given[COLUMNS] = {hints->cdu_column, hints->rack_column, hints->host_column, NULL};
    hs_logged_point *chosen[COLUMNS] = {NULL};
    for (size_t i = 0; i < COLUMNS; i++) {
        HS_TRY(given[i] != NULL ? hs_points_give(points, given[i], HEADINGS[i].role, &chosen[i], error)
                                : HS_OK);
    }
    for (size_t i = 0; i < COLUMNS; i++) {
        const size_t named = hs_table_named(&self->table, HEADINGS[i].names);
        if (chosen[i] == NULL && named != HS_NO_COLUMN && hs_point_is_free(&points->at[named])) {
            chosen[i] = &points->at[named];
            chosen[i]->role = HEADINGS[i].role;
        }
    }
    for (size_t i = 0; i < COLUMNS; i++) {
        if (chosen[i] == NULL && (chosen[i] = guess_column(points, HEADINGS[i].words)) != NULL) {
            chosen[i]->role = HEADINGS[i].role;
            hs_points_warn_of_guess(points, chosen[i], HEADINGS[i].hint);
        }
        self->columns[i] = chosen[i] != NULL ? chosen[i]->column : HS_NO_COLUMN;
    }
    return HS_OK;
}

static hs_status check_columns(const reader *self, hs_error *error) {
    for (size_t i = 0; i < POSITION; i++) {
        if (self->columns[i] == HS_NO_COLUMN) {
            char problem[HS_MESSAGE_SIZE];
            hs_text text = hs_text_in(problem, sizeof problem);
            hs_text_add(&text, "set `%s` to the column that names each %s", HEADINGS[i].hint,
                        hs_role_name(HEADINGS[i].role));
            return hs_table_refuse_columns(&self->table, problem, error);
        }
    }
    return HS_OK;
}

static bool is_blank(const char *cell) {
    return hs_heading_is(cell, "na none null") || cell[strspn(cell, "-")] == '\0';
}

static int naturally(const void *left, const void *right) {
    return hs_compare_naturally(*(const char *const *)left, *(const char *const *)right);
}

/* "B; A" and "A + B" are the same pair. NULL when memory runs out. */
static const char *list_cdus(hs_arena *arena, const char *cell) {
    char *names[MOST_CDUS_IN_A_CELL];
    size_t count = 0;
    char *rest = hs_arena_text(arena, cell);
    char *list = HS_NEW(arena, char, strlen(cell) + 1);
    if (rest == NULL || list == NULL) {
        return NULL;
    }
    while (*(rest += strspn(rest, ",;+& ")) != '\0' && count < MOST_CDUS_IN_A_CELL) {
        char *end = rest + strcspn(rest, ",;+&");
        names[count++] = rest;
        rest = end + (*end != '\0');
        for (*end = '\0'; end[-1] == ' '; end--) {
            end[-1] = '\0';
        }
    }
    qsort((void *)names, count, sizeof *names, naturally);
    hs_text text = hs_text_in(list, strlen(cell) + 1);
    for (size_t i = 0; i < count; i++) {
        hs_text_add(&text, "%s%s", i > 0 ? "," : "", names[i]);
    }
    return list;
}

/* Nothing that a shell would act on is a hostname, so a hostlist is safe to paste. */
static hs_status check_host(void *context __attribute__((unused)), const char *name, hs_error *error) {
    bool sound = isalnum((unsigned char)name[0]);
    for (; *name != '\0'; name++) {
        sound = sound && (isalnum((unsigned char)*name) || strchr("-_.", *name) != NULL);
    }
    return sound ? HS_OK : HS_REFUSE(error, "this is no hostname");
}

/* Slurm knows a host without its domain. An address has none. */
static hs_status add_host(void *context, const char *name, hs_error *error) {
    reader *self = context;
    hs_host_map *map = self->map;
    if (map->count == HS_MOST_GPUS) {
        return HS_REFUSE(error, "%s:%zu: there are over %d hosts", self->table.path, self->row.line,
                         HS_MOST_GPUS);
    }
    const bool is_address = name[strspn(name, "0123456789.")] == '\0';
    self->row.host = hs_arena_format(&map->arena, "%.*s", (int)strcspn(name, is_address ? "" : "."), name);
    map->hosts = hs_arena_extend(&map->arena, map->hosts, map->count, sizeof *map->hosts);
    if (map->hosts == NULL || self->row.host == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    map->hosts[map->count++] = self->row;
    return HS_OK;
}

static hs_status read_row(reader *self, hs_error *error) {
    const hs_table *table = &self->table;
    const char *hosts = hs_table_cell(table, self->columns[HOST]);
    const char *rack = hs_table_cell(table, self->columns[RACK]);
    const char *position = hs_table_cell(table, self->columns[POSITION]);
    hs_arena *arena = &self->map->arena;
    self->row =
        (hs_mapped_host){.cdu = list_cdus(arena, hs_table_cell(table, self->columns[CDU])),
                         .rack = hs_arena_text(arena, rack),
                         .position = hs_number_or_nan(position + strspn(position, "RUru "), table->decimal),
                         .line = table->row.line};
    HS_TRY(self->row.cdu != NULL && self->row.rack != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    flaw found = is_blank(self->row.cdu) || is_blank(rack) ? NO_PLACE : FLAWS;
    found = hs_hostlist_each(hosts, check_host, NULL, error) != HS_OK ? NO_HOSTNAME : found;
    found = is_blank(hosts) ? NO_HOST : found;
    if (found == FLAWS) {
        return hs_hostlist_each(hosts, add_host, self, error);
    }
    hs_line_list_add(&self->flaws[found], table->row.line, table->row.line);
    return HS_OK;
}

static int by_host(const void *left, const void *right) {
    return strcasecmp(((const hs_mapped_host *)left)->host, ((const hs_mapped_host *)right)->host);
}

static int by_host_and_line(const void *left, const void *right) {
    const hs_mapped_host *a = left;
    const hs_mapped_host *b = right;
    return by_host(a, b) != 0 ? by_host(a, b) : (a->line > b->line) - (a->line < b->line);
}

/* Hosts without a position come last. */
static int by_place(const void *left, const void *right) {
    const hs_mapped_host *a = left;
    const hs_mapped_host *b = right;
    const double at_a = isnan(a->position) ? INFINITY : a->position;
    const double at_b = isnan(b->position) ? INFINITY : b->position;
    int order = hs_compare_naturally(a->cdu, b->cdu);
    order = order != 0 ? order : hs_compare_naturally(a->rack, b->rack);
    order = order != 0 ? order : (at_a > at_b) - (at_a < at_b);
    return order != 0 ? order : hs_compare_naturally(a->host, b->host);
}

static hs_status drop_repeats(reader *self, hs_error *error) {
    hs_host_map *map = self->map;
    qsort(map->hosts, map->count, sizeof *map->hosts, by_host_and_line);
    size_t kept = 1;
    for (const hs_mapped_host *host = map->hosts + 1; host < map->hosts + map->count; host++) {
        const hs_mapped_host *first = &map->hosts[kept - 1];
        if (by_host(first, host) != 0) {
            map->hosts[kept++] = *host;
        } else if (strcasecmp(first->cdu, host->cdu) == 0 && strcasecmp(first->rack, host->rack) == 0) {
            hs_line_list_add(&self->flaws[REPEATED], host->line, host->line);
        } else {
            return HS_REFUSE(
                error,
                "%s:%zu: %s is in %s on %s here, but in %s on %s at line %zu. CDUs that share a header "
                "go in one cell, as in \"CDU-1, CDU-2\"",
                self->table.path, host->line, host->host, host->rack, host->cdu, first->rack, first->cdu,
                first->line);
        }
    }
    map->count = kept;
    return HS_OK;
}

/* Of a map in order of name. */
typedef struct {
    const hs_host_map *map;
    bool *chosen;
} choice;

static hs_status choose_host(void *context, const char *pattern, hs_error *error __attribute__((unused))) {
    const choice *self = context;
    const hs_host_map *map = self->map;
    const hs_mapped_host *named =
        bsearch(&(hs_mapped_host){.host = pattern}, map->hosts, map->count, sizeof *map->hosts, by_host);
    if (named != NULL) {
        self->chosen[named - map->hosts] = true;
    }
    for (size_t i = 0; strchr(pattern, '*') != NULL && i < map->count; i++) {
        self->chosen[i] = self->chosen[i] || fnmatch(pattern, map->hosts[i].host, 0) == 0;
    }
    return HS_OK;
}

static hs_status keep_chosen(const char *path, const char *list, hs_host_map *map, hs_error *error) {
    choice self = {map, HS_NEW(&map->arena, bool, map->count)};
    HS_TRY(self.chosen != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    if (hs_hostlist_each(list, choose_host, &self, error) != HS_OK) {
        return hs_error_prefix(error, "%s: `hosts`: ", path);
    }
    size_t kept = 0;
    for (size_t i = 0; i < map->count; i++) {
        if (self.chosen[i]) {
            map->hosts[kept++] = map->hosts[i];
        }
    }
    map->count = kept;
    return kept > 0 ? HS_OK
                    : HS_REFUSE(error, "%s: `hosts` matches none of its hosts, such as %s", path,
                                map->hosts[0].host);
}

static hs_status read_map(reader *self, hs_file_facts *facts, hs_error *error) {
    hs_table *table = &self->table;
    hs_host_map *map = self->map;
    HS_TRY(choose_columns(self, error));
    HS_TRY(check_columns(self, error));
    size_t rows = 0;
    HS_TRY(hs_table_next(table, error));
    for (; table->has_row; rows++) {
        HS_TRY(read_row(self, error));
        HS_TRY(hs_table_next(table, error));
    }
    if (map->count == 0) {
        return HS_REFUSE(
            error, "%s: no row has a CDU, a rack and a hostname, in the columns \"%s\", \"%s\" and \"%s\"",
            table->path, table->columns.at[self->columns[CDU]].heading,
            table->columns.at[self->columns[RACK]].heading, table->columns.at[self->columns[HOST]].heading);
    }
    HS_TRY(drop_repeats(self, error));
    HS_TRY(table->hints.hosts != NULL ? keep_chosen(table->path, table->hints.hosts, map, error) : HS_OK);
    qsort(map->hosts, map->count, sizeof *map->hosts, by_place);
    for (flaw kind = 0; kind < FLAWS; kind++) {
        if (self->flaws[kind].span_count > 0) {
            hs_notes_add(table->warnings, "%s: rows %s are left out: %s", table->path, FLAW_WORDS[kind],
                         hs_line_list_show(&self->flaws[kind], "line").text);
        }
    }
    if (facts == NULL) {
        return HS_OK;
    }
    *facts = (hs_file_facts){.format = table->layout->name, .rows = rows};
    return hs_file_facts_add(facts, &table->columns, error);
}

hs_status hs_host_map_read(const char *path, const hs_file_hints *hints, hs_host_map *map,
                           hs_file_facts *facts, hs_notes *warnings, hs_error *error) {
    *map = (hs_host_map){0};
    reader self = {.map = map};
    HS_TRY(hs_table_open(&self.table, path, hints, warnings, error));
    const hs_status status = read_map(&self, facts, error);
    hs_table_close(&self.table);
    if (status != HS_OK) {
        hs_arena_free(&map->arena);
    }
    return status;
}

/* A power log may name the same things, but it has times; or powers, and no more than two of the names. */
bool hs_file_is_host_map(const char *path, const hs_file_hints *hints) {
    reader self = {0};
    hs_error ignored;
    if (hints->cdu_column != NULL || hints->rack_column != NULL || hints->host_column != NULL ||
        hints->hosts != NULL) {
        return true;
    }
    if (hs_table_open(&self.table, path, hints, NULL, &ignored) != HS_OK) {
        return false;
    }
    (void)choose_columns(&self, &ignored);
    hs_traits traits = 0;
    for (size_t i = 0; i < self.table.column_count; i++) {
        traits |= self.table.columns.at[i].meaning.traits;
    }
    size_t named = 0;
    for (size_t i = 0; i < POSITION; i++) {
        named += self.columns[i] != HS_NO_COLUMN &&
                 hs_means(self.table.columns.at[self.columns[i]].meaning, 0, HS_SAYS_POWER | HS_SAYS_AIR);
    }
    hs_table_close(&self.table);
    return (traits & HS_SAYS_TIME) == 0 && named >= ((traits & (HS_SAYS_POWER | HS_SAYS_AIR)) != 0 ? 3 : 2);
}
