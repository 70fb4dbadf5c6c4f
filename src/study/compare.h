/* One scene under every model. */
#pragma once

#include "io/plot/trace.h"
#include "study/study.h"

enum { MOST_STEPS = 12, MOST_TRIALS = MODEL_COUNT * (1 + MOST_STEPS) };

/* The most by which any one body differs between two runs. NaN if they have different bodies. */
typedef struct {
    double position, velocity;
} Distance;

typedef enum {
    PARTING_NONE,
    PARTING_MISSED,  /* The reference has an impact that this run lacks. */
    PARTING_EXTRA,   /* The other way about. */
    PARTING_OUTCOME, /* Both have it, and the velocities after it differ. */
} PartingKind;

typedef struct {
    PartingKind kind;
    const carom_event *event; /* In the history of the run that has it. */
    size_t agreed;            /* How many of the reference's impacts came before. */
} Parting;

/* The scene under one model, at one step. */
typedef struct {
    Model model;
    double given_step;  /* 0 for the scene's own. */
    carom_world *world; /* At its end. NULL if the model declined the scene. */
    bool completed;
    carom_error problem; /* Why not. */
    Trace trace;
    Distance distance; /* From the reference. */
    double change;     /* In velocity, from this model's run at the step before. */
    Parting parting;
} Trial;

typedef struct {
    carom_study *study;
    Trial trials[MOST_TRIALS]; /* One for each model, and then those for `--steps`. */
    size_t trial_count;
    const Trial *reference; /* The first model to complete the scene. */
    double until;           /* The end that all were given. */
    double size, speed;     /* Typical of the scene, for judging what is close. */
    double amplification;   /* How much a slight nudge to the start grows in the reference; NaN if not tried. */
} Comparison;

/* ---- difference.c ---- */

Distance distance_between(carom_world *a, carom_world *b);

/* Sets the comparison's size and speed. */
void find_scales(Comparison *comparison);

/* The first impact on which the two histories disagree. */
Parting first_parting(const Comparison *comparison, const Trial *trial);

bool ends_apart(const Comparison *comparison, const Trial *trial);

/* Says why, if there is a reason, the trial may rightly differ from the reference. */
void explain_difference(const Comparison *comparison, const Trial *trial, Text *text);

/* ---- compare_report.c ---- */

carom_status comparison_emit(const Comparison *comparison, Emitter *emitter, Fault *fault);
carom_status comparison_write(const Comparison *comparison, Text *text, Fault *fault);

/* ---- compare_plot.c ---- */

void comparison_plot(const Comparison *comparison, Stream *stream);
