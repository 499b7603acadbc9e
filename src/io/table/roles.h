/* What a file offers, and the part that each thing in it plays. A point is a column or, in a long table, the
   rows that bear one name. The user gives a role, or a heading is known to have it, or it is a guess. */
#ifndef HS_IO_TABLE_ROLES_H
#define HS_IO_TABLE_ROLES_H

#include <stdint.h>

#include "base/notes.h"
#include "io/table/glossary.h"

#define HS_NO_COLUMN SIZE_MAX

typedef enum {
    HS_ROLE_NONE,
    HS_ROLE_TIME,
    HS_ROLE_CHANNEL,
    HS_ROLE_METRIC,
    HS_ROLE_VALUE,
    HS_ROLE_UNIT,
    HS_ROLE_POWER,
    HS_ROLE_DRY_BULB,
    HS_ROLE_WET_BULB,
    HS_ROLE_DEW_POINT,
    HS_ROLE_HUMIDITY,
    HS_ROLE_PRESSURE,
    HS_ROLE_ALTITUDE,
    HS_ROLE_CDU,
    HS_ROLE_RACK,
    HS_ROLE_HOST,
    HS_ROLE_POSITION,
    HS_ROLE_JOB,
    HS_ROLE_START,
    HS_ROLE_END,
    HS_ROLE_ELAPSED,
    HS_ROLE_NODES,
    HS_ROLE_GPUS,
    HS_ROLE_COUNT
} hs_role;

typedef enum { HS_ROLE_KNOWN, HS_ROLE_GIVEN, HS_ROLE_GUESSED } hs_role_basis;

typedef struct {
    const char *heading; /* or a name with any unit beside it, as "CHW supply [degF]"; "#3" with no header */
    size_t column;       /* of its values */
    size_t label_column; /* HS_NO_COLUMN unless it is a name in a long table */
    const char *label;
    const char *unit; /* beside the first of such a name's values */
    hs_meaning meaning;
    size_t readings; /* numbers among the cells that were looked at */
    double mean;     /* of those numbers, whatever their units */
    bool has_text;   /* some of those cells hold something else */
    bool set_aside;  /* it is not to be given a role */
    hs_role role;
    hs_role_basis basis;
} hs_logged_point;

typedef struct {
    const char *path;
    size_t line;      /* of the header, or 0 */
    const char *noun; /* "column", which alone has a position, or "name" */
    hs_notes *warnings;
    hs_logged_point *at;
    size_t count;
} hs_points;

const char *hs_role_name(hs_role role);

/* Whether a hint says that no column has the role. */
bool hs_hint_is_none(const char *hint);

/* How many points have this name, where case, punctuation and the unit are free; and one of them. */
size_t hs_points_match(const hs_points *points, const char *name, hs_logged_point **point);

/* The one with this name, or else at this position from 1; "#3" is always a position. */
hs_status hs_points_find(const hs_points *points, const char *name, hs_logged_point **point, hs_error *error);

/* The same, and gives it a role. */
hs_status hs_points_give(hs_points *points, const char *name, hs_role role, hs_logged_point **point,
                         hs_error *error);

/* The same for a list, such as "host,gpu" or "2,4-7". */
hs_status hs_points_give_all(hs_points *points, const char *list, hs_role role, hs_error *error);

/* Points that have all the traits `all`, and none of `none`. */
typedef struct {
    hs_traits all;
    hs_traits none;
} hs_preference;

static inline bool hs_point_is_free(const hs_logged_point *point) {
    return point->role == HS_ROLE_NONE && !point->set_aside;
}

static inline bool hs_point_fits(const hs_logged_point *point, hs_preference wanted) {
    return hs_point_is_free(point) && (point->meaning.traits & wanted.all) == wanted.all &&
           (point->meaning.traits & wanted.none) == 0;
}

/* The free point with the most readings, under the first preference that any with readings fits; failing
   that, one that has none yet. `*met` is that preference. NULL if there is no such point. */
hs_logged_point *hs_points_best(const hs_points *points, const hs_preference *preferences, size_t count,
                                hs_preference *met);

/* Marks the role as a guess, and warns of it with the hint that settles it. */
void hs_points_warn_of_guess(const hs_points *points, hs_logged_point *point, const char *hint);

/* Refuses with "path: PROBLEM; the columns are ...". If any points have `role`, only those are listed. */
hs_status hs_points_refuse(const hs_points *points, hs_role role, const char *problem, hs_error *error);

#endif
