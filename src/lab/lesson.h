/* Taking a student through a lesson: its steps as edits, and what a run has made of one. */
#ifndef HS_LAB_LESSON_H
#define HS_LAB_LESSON_H

#include "lab/lessons.h"
#include "lab/scenario.h"

/* Gives the scenario's JSON its "lesson": the "buttons", "controls" and "charts" to show, "fault_s", any
   "ending", and "steps", each with a "task" and the edits of its "start" and an "answer". */
hs_status hs_lesson_describe(const hs_lab_scenario *scenario, json_t *json, hs_error *error);

/* Gives the answer to some edits its "guide": whether it "met" the step, and "words" to explain or hint. */
hs_status hs_lesson_judge(const hs_lab_scenario *scenario, size_t step, json_t *edits, json_t *answer,
                          hs_error *error);

#endif
