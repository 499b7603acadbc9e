/* The words of the starved-plate lesson, written once for the terminal and the handout.

   A lesson is a JSON array of blocks, each an object with a "kind":
     "heading", "text", "answer", "note"   have a "text"
     "steps"                               has "rows" of a name, its working and its result
     "table"                               has "rows", of which the first holds the headings
     "chart"                               stands for the chart of the die's temperature */
#ifndef HS_LAB_STARVE_LESSON_H
#define HS_LAB_STARVE_LESSON_H

#include "lab/starve.h"
#include "present/terminal/terminal.h"

#define HS_STARVE_TITLE "How fast does a starved cold plate overheat?"

/* Both return NULL when memory runs out. An exercise has a "question" and an "answer". */
json_t *hs_starve_lesson(const hs_starve_study *study, hs_unit_system units);
json_t *hs_starve_exercises(const hs_starve_study *study, hs_unit_system units);

hs_status hs_print_starve_lesson(const hs_terminal *terminal, const hs_starve_study *study, hs_error *error);

/* The same lesson as a page, with the exercises, and their answers on a sheet of their own. */
hs_status hs_write_starve_handout(const hs_starve_study *study, hs_unit_system units, const char *path,
                                  hs_error *error);

#endif
