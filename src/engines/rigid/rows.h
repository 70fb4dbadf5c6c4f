/* Contact slots as the rows of a linear system, in the metric of the bodies' masses.
 * Arrays of twists are indexed by part, and may hold displacements, velocities or accelerations. */
#pragma once

#include "engines/rigid/state.h"

/* Makes room to solve an island of that many contacts. Returns false when out of memory. */
bool rows_reserve(Rigid *rigid, size_t contact_count);
void rows_release_scratch(Rigid *rigid);

static inline const Axis *row_axis(Row row)
{
    return contact_axis(row.contact, row.slot);
}

static inline double row_rate(Row row, const Twist *twists)
{
    return axis_apply(row_axis(row), twists[row.contact->part[0]], twists[row.contact->part[1]]);
}

/* A piston moves only along its normal, which is that of all its contacts. */
static inline bool part_yields(const Part *part, int slot)
{
    return part->free && (slot != FRICTION || part->wall == NULL);
}

/* Applies a force or an impulse along the row. */
static inline void row_push(const Rigid *rigid, Row row, double amount, Twist *twists)
{
    const Axis *axis = row_axis(row);
    for (int side = 0; side < 2; side++) {
        const Part *part = &rigid->parts[row.contact->part[side]];
        Twist *twist = &twists[row.contact->part[side]];
        if (!part_yields(part, row.slot)) continue;
        twist->linear =
            vec2_add_scaled(twist->linear, axis->direction, (side == 0 ? amount : -amount) * part->inverse_mass);
        twist->angular += axis->arm[side] * amount * part->inverse_inertia;
    }
}

/* The change in one row's rate for a unit push along another. */
static inline double row_coupling(const Rigid *rigid, Row row, Row pushed)
{
    double coupling = 0;
    for (int side = 0; side < 2; side++) {
        const uint32_t index = row.contact->part[side];
        const int other = pushed.contact->part[0] == index ? 0 : 1;
        const Part *part = &rigid->parts[index];
        if (pushed.contact->part[other] != index || !part_yields(part, row.slot) || !part_yields(part, pushed.slot))
            continue;
        const Axis *a = row_axis(row), *b = row_axis(pushed);
        coupling += (side == other ? 1 : -1) * vec2_dot(a->direction, b->direction) * part->inverse_mass +
                    a->arm[side] * b->arm[other] * part->inverse_inertia;
    }
    return coupling;
}

/* Marks in `independent` each of the first `count` rows that those before it do not make redundant.
 * `threshold` is the square of the least angle that counts, were all masses equal. */
void rows_mark_independent(Rigid *rigid, size_t count, double threshold);

/* Finds the pushes that would cancel `amounts` of the first `count` rows, and puts them in their place. */
void rows_cancel(Rigid *rigid, size_t count, double threshold, double *amounts);

/* A vector with room for two numbers a row. */
double *rows_vector(Rigid *rigid, size_t count);

/* Lists the island's chosen points as rows, each contact's followed by its friction, and sets up the Coulomb problem
 * for them: its free rates are those of `twists`, and nothing slides yet. Returns false when out of memory. */
bool rows_pose_problem(Rigid *rigid, Island island, const Twist *twists);

/* Give a solve what is left of the event's budget, and charge what it took. The first is false if none is left. */
bool rows_begin_solve(Rigid *rigid);
void rows_end_solve(Rigid *rigid);

/* Solves that problem with the friction that each contact has been given, and again with kinetic friction for
 * those that static friction cannot hold. */
CoulombOutcome rows_solve_problem(Rigid *rigid);
