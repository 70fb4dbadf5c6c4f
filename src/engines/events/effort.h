/* What the engine's work costs, in the units of Tally.effort. All but the last depend on the events alone. */
#pragma once

enum {
    EFFORT_PER_IMPACT = 8,

    /* More for an event on the general path, beside what the solver counts. */
    EFFORT_PER_ISLAND = 20,
    EFFORT_PER_CONTACT = 20,

    /* More while each event is audited, for each body and wall in the scene. */
    EFFORT_PER_AUDITED_PARTY = 2,

    /* For each entry taken from the event queue in a long spell without events. */
    EFFORT_PER_IDLE_ENTRY = 2
};
