/* Events and their explanations. */
#pragma once

#include "engines/impulse/touch.h"
#include "working/coupled.h"

/* One pair's impact, or its capture into lasting contact. */
typedef struct {
    Pair pair;
    double t;
    Touch touch;
    ImpactLaw law;
    ImpactBody before[2], after[2];
    ImpactOutcome outcome;
    double capture_speed;
} Impact;

/* A body as the impact laws see it, at its clock. */
ImpactBody impulse_impact_body(const Stepper *stepper, Party index);

/* The same for the pair's `b`, which may be a wall. */
ImpactBody impulse_other_body(const Stepper *stepper, Pair pair, Vec3 normal, double t);

/* Call these only if the journal wants events. Bodies must be at the event's time. */
void impulse_report_impact(Stepper *stepper, const Impact *impact, carom_event_kind kind);
void impulse_report_landing(Stepper *stepper, const Impact *impact);
void impulse_report_change(Stepper *stepper, const Contact *contact, carom_event_kind kind);

/* `before` and `after` go with the parties. */
void impulse_report_together(Stepper *stepper, carom_event event, const Party *parties, const ImpactBody *before,
                             const ImpactBody *after);

/* The bodies of an impact through ties, and where impulses could act on them. */
typedef struct {
    Colliders bodies;
    CoupledImpulses impulses;
} Moved;

/* Ties pass an impulse on to bodies that the event does not name. So the working of these two takes `moved`, which
 * lists them all, or is NULL for no balances. */
void impulse_report_through_ties(Stepper *stepper, carom_event event, const Party *parties, const ImpactBody *before,
                                 const ImpactBody *after, Moved *moved);

/* An event of a tie, if the journal wants events. `motions` are those of its two ends before, or NULL for no change. */
void impulse_report_tie(Stepper *stepper, const Tie *tie, carom_event_kind kind, double t, double lost,
                        const ImpactBody *motions, Moved *moved);
