/* A sheet is what people are shown of a result, with every figure worked out, labelled and written in one
   system of units. terminal/layout.c and web/sheet.js only lay it out.

   It is a JSON list of blocks. Each has a `kind` and `rows` of cells, and a cell has its `text`, a `tone`,
   and perhaps `left`, `code`, `wrap`, `minor`, `lead` or `opens`. */
#ifndef HS_PRESENT_FIGURES_SHEET_H
#define HS_PRESENT_FIGURES_SHEET_H

#include "present/figures/pattern.h"

/* The kinds of block. A page leaves out a section that has nothing in it. */
#define HS_TITLE "title"
#define HS_SUBTITLE "subtitle"
#define HS_SECTION "section"
#define HS_HEADING "heading"
#define HS_SENTENCE "sentence"
#define HS_BANNER "banner" /* an answer, and then a sentence in each row */
#define HS_LIST "list"     /* rows of label, value and remark; on a page, tiles */
#define HS_TABLE "table"   /* its first `heads` rows are headings */
#define HS_GAP "gap"       /* only the terminal shows this kind, and only a page those below */
#define HS_NOTE "note"
#define HS_BULLETS "bullets"
#define HS_GROUPS "groups"   /* a small table for each different first cell */
#define HS_PICKER "picker"   /* one of its `choices`, each with a `text` and `blocks` */
#define HS_DRAWING "drawing" /* by the page's own script of that `name` */

/* How a cell looks, and then when it is shown. */
enum {
    HS_AS_STRONG = 1 << 0,
    HS_AS_FAINT = 1 << 1,
    HS_AS_GOOD = 1 << 2,
    HS_AS_UNSURE = 1 << 3,
    HS_AS_BAD = 1 << 4,
    HS_LEFT = 1 << 5,     /* words; figures are aligned right */
    HS_CODE = 1 << 6,     /* a path, or the user's own text */
    HS_WRAP = 1 << 7,     /* the terminal wraps it to its width */
    HS_MINOR = 1 << 8,    /* a page lists it below the tiles */
    HS_LEAD = 1 << 9,     /* its row runs across the table */
    HS_OUTCOME = 1 << 10, /* a verdict's name, which sets the tone */
    HS_MARGIN = 1 << 11,  /* bad when below zero */
    HS_BAR = 1 << 12,     /* a share, drawn as a bar from the item's `bar_from` */
    HS_NONZERO = 1 << 13, /* zero says nothing */
    HS_KEPT = 1 << 14,    /* the terminal shows its column even if no row has a value */
    HS_BLANK =
        1 << 15, /* no dash for no value; a column of zeros is empty, and the terminal keeps its place */
    HS_PAGE_ONLY = 1 << 16,
    HS_TERMINAL_ONLY = 1 << 17,
    HS_OPENS = 1 << 18, /* the number of a case, which a page opens when it is pressed */
};

/* A column of a table, or a row of a list. All its texts are patterns. */
typedef struct {
    const char *label;
    const char *value;
    unsigned flags;
    const char *remark;
    const char *alarm;   /* it is bad whenever this has its values */
    const char *caution; /* and likewise unsure */
} hs_figure;

#define HS_FIGURE(label, ...)                                                                                \
    { label, .value = __VA_ARGS__ }
#define HS_FIGURES(name, ...) static const hs_figure name[] = {__VA_ARGS__, {0}}
#define HS_NAME_COLUMN HS_FIGURE("", "{name}", HS_LEFT)

typedef struct {
    hs_medium medium;
    json_t *blocks;
    json_t *block; /* the latest, and its latest row */
    json_t *row;
} hs_sheet;

/* Writes a sheet from facts, to which it may add keys of its own. */
typedef void hs_describer(hs_sheet *sheet, json_t *facts);

/* Returns the blocks. `result` is as for hs_facts_of. */
json_t *hs_sheet_make(hs_describer *describe, const json_t *result, hs_medium medium);

/* {si, us}: a page's sheet in each system of units. */
json_t *hs_sheets_for_page(hs_describer *describe, const json_t *result);

/* Each begins a new one. */
json_t *hs_sheet_block(hs_sheet *sheet, const char *kind);
void hs_sheet_row(hs_sheet *sheet);

/* Each adds a cell to the latest row and returns it, unless there is no text. `text` is taken. */
json_t *hs_sheet_put(hs_sheet *sheet, unsigned flags, json_t *text);
json_t *hs_sheet_add(hs_sheet *sheet, unsigned flags, const json_t *item, const char *pattern);

/* A block of one cell, or with no `kind` a further row. Returns whether there was a pattern, and it
   had its values. */
bool hs_sheet_say(hs_sheet *sheet, const char *kind, unsigned flags, const json_t *item, const char *pattern);

/* A row for each text of a JSON list. */
void hs_sheet_rows(hs_sheet *sheet, unsigned flags, json_t *texts);

/* `name` is the word in the bar at the top of a page. */
void hs_sheet_section(hs_sheet *sheet, const char *name, const json_t *item, const char *heading);
void hs_sheet_note(hs_sheet *sheet, const char *words);

/* Each returns the drawing. Only a page has the second's section, in which the drawing of its name comes
 * first. */
json_t *hs_sheet_drawing(hs_sheet *sheet, const char *name);
json_t *hs_sheet_drawn_section(hs_sheet *sheet, const char *name, const char *heading);

/* A row for each item, without the columns and rows that have nothing to say; the first column only names
   the row. Returns the block, or NULL if nothing is left, and then `heading`, which may be NULL, is left out.
 */
json_t *hs_sheet_table(hs_sheet *sheet, const char *heading, json_t *items, const hs_figure *columns);

/* Begins or continues a list with the figures that have a value. If `item` is a JSON list, each figure is
   taken from the item where it is least. */
void hs_sheet_list(hs_sheet *sheet, const json_t *item, const hs_figure *figures);

typedef struct {
    const char *name;
    unsigned tone;
    const char *sign;
    const char *word;
    const char *headline; /* in the terminal */
} hs_outcome_look;

/* Of a verdict, or of a case that has none: "invalid" or "unfinished". */
const hs_outcome_look *hs_look_of(const char *name);

#endif
