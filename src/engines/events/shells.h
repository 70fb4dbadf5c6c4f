/* Shells and neighbour lists. */
#pragma once

#include "engines/events/shear.h"

DECLARE_KERNEL(renew_shells, ShellRenewal);

/* For a body that has no shell. */
static inline void shell_create(Simulation *sim, uint32_t body)
{
    sim->renew_shells(sim, &body, 1, true);
}

/* Builds every shell and list anew at the frontier, with a thinner skin if the lists come out too long. */
void shells_rebuild(Simulation *sim);
void shells_release(Simulation *sim);

/* Takes a body's shell out of the cells, and the body out of every list. */
void shell_withdraw(Simulation *sim, uint32_t body);

/* The level for a body's shell, with room for it. NULL when out of memory. */
Level *shell_level(Simulation *sim, const Shell *shell);

/* A list that does not fit in its shell is long, and has a block of its own. Running out of memory is noted in the
 * simulation. */
void clear_list(const Simulation *sim, Shell *shell);
void long_list_set(Simulation *sim, Shell *shell, const uint32_t *bodies, uint32_t count);
void long_list_add(Simulation *sim, Shell *shell, uint32_t body);
void long_list_remove(const Simulation *sim, Shell *shell, uint32_t body);

/* Bit k says whether entry k of a short list is `body`. */
ALWAYS_INLINE unsigned find_in_short_list(const uint32_t neighbours[SHORT_LIST], uint32_t body)
{
    return words_find(neighbours, body) | words_find(neighbours + WORD_COUNT, body) << WORD_COUNT |
           words_find(neighbours + SHORT_LIST - WORD_COUNT, body) << (SHORT_LIST - WORD_COUNT);
}

ALWAYS_INLINE void remove_neighbour(const Simulation *sim, Shell *shell, uint32_t body)
{
    if (UNLIKELY(shell->count == LONG_LIST)) {
        long_list_remove(sim, shell, body);
        return;
    }
    const int slot = __builtin_ctz(find_in_short_list(shell->neighbours, body)), last = --shell->count;
    shell->neighbours[slot] = shell->neighbours[last];
    shell->neighbours[last] = sim->nobody;
}

ALWAYS_INLINE void leave_cell(Simulation *sim, uint32_t body, const int dimension)
{
    const Shell *shell = &sim->shells[body];
    Level *level = cells_level(&sim->cells, shell->radius, (shell->flags & BODY_POINT) != 0);
    const CellPlace place = level_locate(level, &sim->cells, shell->centre, dimension);
    level_remove(level, level_cell(level, &place), body);
    if (UNLIKELY(level->population == 0)) cells_drop_level(&sim->cells, level);
}

ALWAYS_INLINE Lanes nearest_copy(const Simulation *sim, Lanes separation)
{
    return separation - lanes_round(separation * lanes_load(sim->inverse_period)) * lanes_load(sim->period);
}

ALWAYS_INLINE Lanes lanes_of(Vec3 vector)
{
    return (Lanes){vector.x, vector.y, vector.z, 0};
}

ALWAYS_INLINE Vec3 vec3_of(Lanes lanes)
{
    return vec3(lanes[0], lanes[1], lanes[2]);
}

/* Three doubles that are followed by a fourth, which is left out. */
ALWAYS_INLINE Lanes lanes_load_vector(const Vec3 *vector)
{
    return lanes_keep((LaneMask){-1, -1, -1, 0}, lanes_load((const double *)vector));
}

/* The sum of each one's lanes. */
ALWAYS_INLINE Lanes four_sums(Lanes a, Lanes b, Lanes c, Lanes d)
{
    const Lanes ab = lanes_evens(a, b) + lanes_odds(a, b), cd = lanes_evens(c, d) + lanes_odds(c, d);
    return lanes_lows(ab, cd) + lanes_highs(ab, cd);
}

/* How long a straight path from `offset` stays within `room` of the origin. */
ALWAYS_INLINE double time_within(Lanes offset, Lanes velocity, double room)
{
    const Lanes sums = four_sums(offset * velocity, velocity * velocity, offset * offset, offset * offset);
    const double along = sums[0], speed_squared = sums[1], spare = room * room - sums[2];
    if (UNLIKELY(!(spare > 0))) return 0;
    if (UNLIKELY(speed_squared == 0 || spare == INFINITY)) return INFINITY;
    return (sqrt(along * along + speed_squared * spare) - along) / speed_squared;
}

/* The same for a path that bends and a body that grows: it follows a chord that is short enough to stay close. */
ALWAYS_INLINE double time_within_bent(Lanes offset, Lanes velocity, Lanes acceleration, double bending, double growth,
                                      double room)
{
    const double allowance = (1 - BENT_SHARE) * room * (growth > 0 ? 0.49 : 0.99);
    double longest = bending > 0 ? sqrt(8 * allowance / bending) : INFINITY;
    if (growth > 0) longest = lesser(longest, allowance / growth);
    if (UNLIKELY(!(room > 0))) return 0;
    if (longest < INFINITY) velocity += acceleration * (0.5 * longest);
    return lesser(longest, time_within(offset, velocity, BENT_SHARE * room));
}

/* How long from the frontier a body in a sheared box stays in its shell. */
ALWAYS_INLINE double time_in_sheared_shell(const Simulation *sim, uint32_t body)
{
    const Flight *flight = &sim->flights[body];
    const Shell *shell = &sim->shells[body];
    const PathPoint now = {vec3_add_scaled(flight->position, flight->velocity, sim->frontier - flight->time),
                           flight->velocity};
    const PathPoint point = in_shell_frame(&sim->shear, now, sim->frontier);
    const Lanes offset = nearest_copy(sim, lanes_of(untilted_in_frame(sim, vec3_sub(point.position, shell->centre))));
    const double bending = bending_in_frame(&sim->shear, point.velocity.y);
    const double room = shell->radius - sim->shear.stretch * sim->well_range * flight->radius;
    if (UNLIKELY(!(room > 0))) return 0;
    /* As in time_within_bent. This path bends so little that its chord can have nearly all the room. */
    const double longest = sqrt(8 * (STRAIGHT_SHARE - SHEARED_SHARE) * room / fabs(bending));
    const Lanes chord = lanes_of(point.velocity) + (Lanes){longest < INFINITY ? bending * longest / 2 : 0, 0, 0, 0};
    return lesser(longest, time_within(offset, chord, SHEARED_SHARE * room));
}
