#include "engines/events/stall.h"

#include "engines/events/group.h"

enum { EVENTS_AT_ONE_INSTANT = 100000, MORE_FOR_EACH_BODY = 100 };

/* Effort spent on clusters builds up as strain, and is forgiven as the bodies move on.
 * The limit is a few seconds' worth. */
#define STRAIN_LIMIT 3e7
#define FORGIVEN_PER_DIAMETER 3e6

/* How far the energy may grow while walls or growth close in, for one body; for many, the limit is lower. */
#define CRUSHING_GAIN 1e11
#define LEAST_CRUSHING_GAIN 1e6

/* The speed at which walls and growth take space away. */
static double squeezing_speed(const Simulation *sim)
{
    double speed = sim->epoch.fastest_growth;
    for (size_t k = 0; k < sim->setup->wall_count; k++) {
        const Wall *wall = &sim->setup->walls[k];
        speed =
            greater(vec3_dot(wall->velocity, wall->normal) + 2 * PI * fabs(wall->amplitude * wall->frequency), speed);
    }
    return speed;
}

void stall_start(Simulation *sim)
{
    const Swarm *swarm = &sim->books.swarm;
    const double speed_squared = square(squeezing_speed(sim)) + sim->gravity_size * sim->epoch.largest_radius;
    sim->progress = (Progress){.first_energy = swarm->kinetic + swarm->mass * speed_squared};
}

static carom_status check_instant(Simulation *sim, Fault *fault)
{
    const Group *group = sim->group;
    Progress *progress = &sim->progress;
    const uint64_t cap = EVENTS_AT_ONE_INSTANT + (uint64_t)MORE_FOR_EACH_BODY * sim->count;
    const double now = absolute_time(sim, group->time);
    progress->events_at_instant = now == progress->instant ? progress->events_at_instant + 1 : 0;
    progress->instant = now;
    if (progress->events_at_instant < cap) return CAROM_OK;
    return fail(fault, CAROM_RUN_FAILED,
                "the clock cannot get past t = %.9g: %lld events at that instant, the last with body %s; set "
                "events.collapse_time, or use model: spring or model: impulse",
                now, (long long)cap, NAME_OF(sim->setup, group->members[0].code));
}

/* Whether it is a cluster of more than the few bodies that may slide on one another. */
static bool is_crowd(const Simulation *sim)
{
    const Group *group = sim->group;
    size_t free_bodies = 0;
    for (size_t k = 0; k < group->member_count; k++) free_bodies += is_free(sim, group->members[k].code);
    return group->touch_count > 1 && free_bodies > 1;
}

/* Roughly, and with the two trial orders that are run beside the real one. */
static double effort_of(const Group *group)
{
    const double touches = (double)group->touch_count;
    return 100 * touches + (double)group->outcome.sweeps * (4 + touches);
}

static carom_status check_strain(Simulation *sim, Fault *fault)
{
    const Group *group = sim->group;
    const Swarm *swarm = &sim->books.swarm;
    Progress *progress = &sim->progress;
    if (sim->dimension == 1 || !is_crowd(sim) || group->touches[0].diameter == 0) return CAROM_OK;

    const double diameter = group->touches[0].diameter, now = absolute_time(sim, group->time);
    const double thermal = swarm->mass > 0 ? greater(2 * (swarm->kinetic + swarm->change) / swarm->mass, 0) : 0;
    const double travelled = (now - progress->strain_time) * sqrt(thermal + sim->gravity_size * diameter) / diameter;
    progress->strain =
        greater(progress->strain - FORGIVEN_PER_DIAMETER * travelled, 0) + lesser(effort_of(group), STRAIN_LIMIT / 4);
    progress->strain_time = now;
    if (progress->strain < STRAIN_LIMIT) return CAROM_OK;

    const char *name = NAME_OF(sim->setup, group->members[0].code);
    if (sim->epoch.fastest_growth > 0)
        return fail(
            fault, CAROM_RUN_FAILED,
            "at t = %.9g the growing bodies jam around body %s; stop sooner, with stop.pressure or stop.packing", now,
            name);
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.9g the bodies around %s collapse into a pile, which the events model cannot hold; use model: "
                "spring or model: impulse, or keep the bodies bouncing with events.collapse_time",
                now, name);
}

carom_status stall_check_event(Simulation *sim, Fault *fault)
{
    TRY(check_instant(sim, fault));
    return check_strain(sim, fault);
}

/* Elastic bodies that are squeezed speed up without bound, and have endless impacts before their room is gone. */
carom_status stall_check_epoch(const Simulation *sim, Fault *fault)
{
    const double kinetic = sim->books.swarm.kinetic, now = absolute_time(sim, 0);
    const double gain = greater(CRUSHING_GAIN / square(sim->count) / sim->count, LEAST_CRUSHING_GAIN);
    if (!isfinite(kinetic))
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.9g the speeds are too large for the computer's numbers; choose other units", now);
    const StopRule *stop = &sim->setup->stop;
    const bool will_stop = stop->collisions > 0 || stop->pressure > 0;
    if (squeezing_speed(sim) == 0 || will_stop || sim->setup->events.thermostat > 0 ||
        kinetic <= gain * sim->progress.first_energy)
        return CAROM_OK;
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.9g moving walls or growth are crushing the bodies, whose energy has grown %.3g times; end "
                "the run sooner, set events.thermostat, or use model: spring, whose bodies can give",
                now, kinetic / sim->progress.first_energy);
}
