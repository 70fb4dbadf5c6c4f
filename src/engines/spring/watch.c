#include "engines/spring/watch.h"

#include "engines/spring/leap.h"
#include "rules/condition.h"

static Body body_at_step(Spring *spring, uint64_t step)
{
    const uint64_t now = spring->tally.steps;
    spring->tally.steps = step;
    const Body body = present_body(spring, spring->watched_grain, NULL);
    spring->tally.steps = now;
    return body;
}

static bool holds_at(Spring *spring, uint64_t step)
{
    const Body body = body_at_step(spring, step);
    return condition_margin(spring->setup, &body) < 0;
}

/* Velocities and spins do not turn back within a leap, so their rates are left out. */
static bool recedes_at(Spring *spring, uint64_t step)
{
    const Body body = body_at_step(spring, step);
    return condition_rate(&spring->setup->stop.when, &body, vec3(0, 0, 0), vec3(0, 0, 0)) > 0;
}

bool condition_holds_now(Spring *spring)
{
    return team_sum(spring->team, spring->watched_grain != NO_GRAIN && holds_at(spring, spring->tally.steps)) > 0;
}

/* The test fails at `low` and passes at `high`. */
static uint64_t first_passing(Spring *spring, bool (*test)(Spring *, uint64_t), uint64_t low, uint64_t high)
{
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        *(test(spring, middle) ? &high : &low) = middle;
    }
    return high;
}

/* The margin has at most one turning point. Returns 0 for none. */
static uint64_t steps_to_condition(Spring *spring, uint64_t last)
{
    const uint64_t now = spring->tally.steps;
    if (spring->watched_grain == NO_GRAIN || last <= now) return 0;
    if (!holds_at(spring, last)) {
        if (recedes_at(spring, now) || !recedes_at(spring, last)) return 0;
        last = first_passing(spring, recedes_at, now, last);
        if (!holds_at(spring, last) && (--last == now || !holds_at(spring, last))) return 0;
    }
    return first_passing(spring, holds_at, now, last) - now;
}

uint64_t first_step_meeting_condition(Spring *spring, uint64_t last)
{
    const double steps = team_sum(spring->team, (double)steps_to_condition(spring, last));
    return steps > 0 ? spring->tally.steps + (uint64_t)steps : UINT64_MAX;
}
