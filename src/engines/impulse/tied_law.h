/* The law of an impact through ties. It is that of contact/simultaneous.h, on rows. */
#pragma once

#include "engines/impulse/report.h"
#include "engines/impulse/tie_rows.h"

enum { MOST_MEETINGS = 256 };

/* A pair that touches. Its normal row is followed by two of friction. */
typedef struct {
    Impact impact; /* The outcome is the sum of the sweeps. */
    uint32_t row;
    double restitution;  /* In this sweep. */
    double direction[2]; /* Of the search for its friction. */
    bool captured;
} Meeting;

struct TiedImpact {
    RowSystem system;
    Meeting meetings[MOST_MEETINGS];
    size_t meeting_count;
    double t;
    Tie *cause; /* The string or the new weld that set it off, or NULL for the first meeting. */
    bool has_broken_a_tie;
    PartyList moved;
    NodeMotion *motions; /* Of the nodes, before. They are kept only if the journal wants events. */
    size_t motion_count, motion_capacity;
};

/* Resolves all that closes, books it, and returns the loss. Ties that cannot bear it are broken. */
double impulse_sweep_through_ties(Stepper *stepper, TiedImpact *hit);

/* Books what the meeting's rows have done since they started afresh. */
ImpactOutcome impulse_book_meeting(Stepper *stepper, const TiedImpact *hit, const Meeting *meeting);

/* A string that shortens or lengthens slower than this would not get clear of a hop. */
double impulse_string_capture_speed(const Stepper *stepper, const Tie *string);
