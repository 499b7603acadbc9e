/* The guided lessons: what each step asks, what meets it, and its words.

   Words are patterns (present/figures/pattern.h). Their facts are the run's summary, and:
     now.KEY, was.KEY   a knob's value in this run, and as the step began
     lowered.KEY        its value, if the student has lowered it
     fault_s            when the fault happens
     start              the facts of the run with which the step began
     us                 whether the units are US customary
   and whatever the lesson's `work_out` adds. */
#ifndef HS_LAB_LESSONS_H
#define HS_LAB_LESSONS_H

#include <jansson.h>
#include <stdbool.h>

enum { HS_LAB_LESSONS = 3, HS_LESSON_STEPS = 4, HS_MOST_KNOBS = 8, HS_MOST_STEP_KNOBS = 3 };

/* A control of the scenario, with a key that ends in its unit. One without a path is a key of the fault. */
typedef struct {
    const char *key;
    const char *path;
    bool hidden;
} hs_knob;

typedef struct {
    const char *key;
    double number;
    const char *word;
} hs_knob_setting;

/* A step is met by a conclusive run that reaches its `goal`, and differs from the answer only in the knobs
   that are `open`. If it asks for a limit, the goal must also be missed with the first of those moved by
   `nudge`. */
typedef struct {
    const char *task;
    const char *button; /* of its one fault */
    bool begins_unbroken;
    hs_knob_setting given;
    hs_knob_setting answer;
    const char *open[HS_MOST_STEP_KNOBS];
    bool (*goal)(const json_t *facts);
    double nudge;
    const char *missed;
    const char *overshot;
    const char *learnt;
} hs_lesson_step;

typedef struct hs_lesson {
    const char *name; /* of its file in scenarios/lessons */
    double fault_s;
    const char *buttons[2];
    const char *charts[4]; /* by their titles in present/figures/lab.c */
    hs_knob knobs[HS_MOST_KNOBS];
    void (*work_out)(json_t *facts);
    hs_lesson_step steps[HS_LESSON_STEPS];
    const char *ending;
} hs_lesson;

extern const hs_lesson hs_lessons[HS_LAB_LESSONS];

#endif
