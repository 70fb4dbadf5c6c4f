/* Links, and bodies that have stuck together. A narrow island of them is solved exactly, and a wide one in batches. */
#pragma once

#include "engines/impulse/planar/parties.h"
#include "space/linkage.h"

/* Makes the ties of a state. Returns false when out of memory. */
bool planar_admit_ties(Planar *planar, const State *state);

/* After the bodies were renumbered, or some have gone, whose ties then have a party of NONE. */
void planar_relink_ties(Planar *planar);

/* Welds a pair as it lies at `t`, and returns the tie, or NONE when out of memory. */
uint32_t planar_weld(Planar *planar, const Pair *pair, double t);

void planar_break(Planar *planar, uint32_t index, double t);

/* The row of a path's length, and that of the angle between two parties. */
static inline Row path_row(const uint32_t parties[2], const LinkGeometry *geometry)
{
    Row row = {{parties[0], parties[1]}, {{{0, 0}, 0}, {{0, 0}, 0}}};
    for (int side = 0; side < 2; side++) {
        const Vec2 direction = vec2_of(geometry->directions[side]);
        row.levers[side] = (Twist){direction, vec2_cross(vec2_of(geometry->arms[side]), direction)};
    }
    return row;
}

static inline Row turning_row(const Planar *planar, const uint32_t parties[2])
{
    return (Row){{parties[0], parties[1]}, {{{0, 0}, 1}, {{0, 0}, is_piston(planar, parties[1]) ? 0 : -1}}};
}

static inline bool holds_angle(const Link *link)
{
    return link->kind == LINK_SLIDER || link->kind == LINK_WELD || link->has_motor;
}

static inline bool link_has_spring(const Link *link)
{
    return link->stiffness > 0 || link->damping > 0;
}

/* Its length with its arms, or the scene's length if that is more. */
static inline double planar_tie_size(const Planar *planar, uint32_t tie)
{
    const Link *link = link_of(planar, tie);
    const double own = link_is_joint(link) ? 0 : link->length;
    return greater(own + vec3_length(link->anchors[0]) + vec3_length(link->anchors[1]), planar->scales.length);
}

/* As its parties stand. */
LinkGeometry planar_tie_geometry(const Planar *planar, uint32_t tie, const Mover *movers);

/* Gives a tie's rows, and returns how many. */
size_t planar_tie_rows(const Planar *planar, uint32_t tie, double t, TieRow rows[3]);

/* Gives the errors that those rows would have at the end of the step, and returns how many. */
size_t planar_tie_misses(const Planar *planar, uint32_t tie, double misses[3]);

Kick planar_tie_kick(const Planar *planar, const TieRow *row, double impulse);

void planar_tie_forces(const Planar *planar, uint32_t index, double forces[3]);
LinkState planar_link_state(const Planar *planar, uint32_t index);

/* Sorts the ties that are awake, if they have changed, and finds their rows as the bodies stand. */
void planar_pose_ties(Planar *planar);

/* Books the last solve. It may keep the impulses as forces, and then notes how they shake and strain the links. */
void planar_book_ties(Planar *planar, bool keeps_forces);

/* At the end of a step: strings go slack or taut, and links break. */
void planar_review_ties(Planar *planar);

/* How far a string's path exceeds its length at `t`, how fast that grows, and the rate below which it does not snap. */
typedef struct {
    double excess, rate, capture;
} StringLook;

StringLook planar_look_at_string(const Planar *planar, uint32_t tie, double t);

/* Decides which strings the next opening solve holds. */
void planar_hold_strings(Planar *planar);

/* After a step, or NONE: a link of the mechanism that has come far apart; a motor that something holds still. */
uint32_t planar_torn_tie(const Planar *planar);
uint32_t planar_blocked_motor(const Planar *planar);
