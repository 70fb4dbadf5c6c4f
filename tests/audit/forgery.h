/* Runs that no engine made: a scene's bodies are moved by closed forms, right or wrong, and shown to the auditor. */
#pragma once

#include "audit/window.h"
#include "support/check.h"
#include "support/worlds.h"

typedef struct {
    carom_world *world; /* Only for its setup. */
    AuditWindow window;
    Body *bodies; /* Those of the last snapshot, which a test changes. */
} Forgery;

/* Takes the world. Both snapshots start as its bodies at time 0. */
Forgery forgery_of(carom_world *world);

/* Moves every free body on its parabola for that long, through whatever is in its way. */
void forge_flight(Forgery *forgery, double span);

/* An impact now. `b` may be a wall. `after` gives the new velocity and spin of each. */
void forge_impact(Forgery *forgery, int64_t a, int64_t b, const Body after[2]);

/* Adds a lasting contact to both snapshots. */
void forge_contact(Forgery *forgery, ContactForce contact);

/* Gives the auditor's first finding, and releases the forgery. */
Finding verdict_on(Forgery *forgery);
