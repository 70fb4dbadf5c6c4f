#include "engines/events/store.h"

#include "base/memory.h"
#include "engines/events/epoch.h"
#include "engines/events/lifetime.h"
#include "engines/events/motion.h"
#include "engines/events/shells.h"
#include "engines/events/tuning.h"

enum { LEAST_BODY_BYTES = 72, LINK_BYTES = 80 };

static void transfer_finite(Archive *archive, double *values, size_t count)
{
    archive_doubles(archive, values, count);
    for (size_t k = 0; k < count; k++) archive_require(archive, isfinite(values[k]) || !archive->loading);
}

static void transfer_vector(const Simulation *sim, Archive *archive, Vec3 *vector)
{
    transfer_finite(archive, vector->axis, (size_t)sim->dimension);
}

static void transfer_sum(Archive *archive, Sum *sum)
{
    archive_double(archive, &sum->rounded);
    archive_double(archive, &sum->remainder);
}

static void transfer_doubles(Archive *archive, double *const *values, size_t count)
{
    for (size_t k = 0; k < count; k++) archive_double(archive, values[k]);
}

static void transfer_books(Simulation *sim, Archive *archive)
{
    Books *books = &sim->books;
    Swarm *swarm = &books->swarm;
    ledger_transfer(archive, &books->ledger);
    transfer_sum(archive, &books->kinetic_integral);
    transfer_sum(archive, &books->virial);
    archive_doubles(archive, books->wall_impulses, sim->setup->wall_count);
    archive_doubles(archive, swarm->moment.axis, 3);
    archive_doubles(archive, swarm->momentum.axis, 3);
    double *const numbers[] = {&swarm->time,          &swarm->mass,          &swarm->kinetic,
                               &swarm->change,        &swarm->change_moment, &books->peak_energy,
                               &books->peak_momentum, &books->max_overlap,   &books->coarsest_touch};
    transfer_doubles(archive, numbers, COUNT_OF(numbers));
    uint64_t *const counts[] = {&books->collisions,   &books->wall_collisions, &books->other_events,
                                &books->extra_effort, &books->simultaneous,    &books->capped,
                                &books->softened};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        archive_u64(archive, counts[k]);
        archive_require(archive, *counts[k] < UINT64_C(1) << 60);
    }
    for (int k = 0; k < 2; k++) {
        const int64_t *id = &books->overlap_pair[k];
        archive_i64(archive, &books->overlap_pair[k]);
        archive_require(archive, *id == 0 || (*id < sim->count && *id >= -(int64_t)sim->setup->wall_count));
    }
}

static void transfer_run(Simulation *sim, Archive *archive)
{
    transfer_sum(archive, &sim->epoch.start);
    archive_u64(archive, &sim->epoch.first_event);
    archive_u64(archive, &sim->gauge.collisions);
    archive_u64(archive, &sim->progress.events_at_instant);
    archive_bool(archive, &sim->spins);
    archive_bool(archive, &sim->tight);
    archive_doubles(archive, sim->watch.momentum.axis, 3);
    double *const numbers[] = {&sim->clock,
                               &sim->absolute_clock,
                               &sim->last_event,
                               &sim->packing_time,
                               &sim->outgrown_time,
                               &sim->longest_reach,
                               &sim->gauge.time,
                               &sim->gauge.kinetic_integral,
                               &sim->gauge.virial,
                               &sim->progress.instant,
                               &sim->progress.backlog,
                               &sim->progress.backlog_time,
                               &sim->progress.first_energy,
                               &sim->watch.energy,
                               &sim->watch.energy_scale,
                               &sim->watch.momentum_scale};
    transfer_doubles(archive, numbers, COUNT_OF(numbers));
    archive_require(archive, isfinite(absolute_time(sim, sim->clock)) && isfinite(sim->absolute_clock) &&
                                 sim->last_event >= 0 && sim->clock >= sim->last_event &&
                                 sim->epoch.first_event <= event_count(sim) &&
                                 event_count(sim) < epoch_last_event(sim) + 1);
    for (int k = 0; k < sim->dimension && sim->dimension > 1; k++)
        archive_require(archive, sim->tight || sim->period[k] == 0 ||
                                     (sim->longest_reach >= 0 && sim->longest_reach < 0.45 * sim->period[k]));
}

/* As a user's id, so that the format owes nothing to the engine's codes. */
static void transfer_partner(const Simulation *sim, Archive *archive, uint32_t *partner, bool may_be_wall)
{
    int64_t id = partner_id(*partner);
    archive_i64(archive, &id);
    const bool known =
        may_be_wall ? id < sim->count && id >= -(int64_t)sim->setup->wall_count : id >= 0 && id <= sim->nobody;
    if (archive_require(archive, known)) *partner = id >= 0 ? (uint32_t)id : FIRST_WALL + (uint32_t)wall_index(id);
}

static void transfer_link(const Simulation *sim, Archive *archive, Link *link)
{
    transfer_partner(sim, archive, &link->partner, true);
    archive_doubles(archive, link->normal.axis, 3);
    double *const numbers[] = {&link->force,          &link->sway_force, &link->reach,    &link->push,
                               &link->push_amplitude, &link->leak,       &link->leak_rate};
    transfer_doubles(archive, numbers, COUNT_OF(numbers));
}

static void transfer_hold(Simulation *sim, Archive *archive, uint32_t body)
{
    size_t link_count = archive->loading ? 0 : sim->holds[body]->link_count;
    archive_count(archive, &link_count, LINK_BYTES);
    if (archive->loading) {
        if (!archive_require(archive, sim->presses && is_free(sim, body))) return;
        sim->holds[body] = allocate(1, sizeof(Hold) + link_count * sizeof(Link));
        if (!archive_allocated(archive, sim->holds[body] != NULL)) return;
        sim->holds[body]->link_count = link_count;
        sim->shells[body].flags |= BODY_HELD;
        sim->held_count++;
        flag_flight(sim, body);
    }
    Hold *hold = sim->holds[body];
    transfer_vector(sim, archive, &hold->acceleration);
    transfer_vector(sim, archive, &hold->sway);
    archive_bool(archive, &hold->sways);
    archive_u32(archive, &hold->sway_wall);
    archive_double(archive, &hold->review);
    archive_require(archive, hold->review >= 0 && (!hold->sways || hold->sway_wall < sim->setup->wall_count));
    for (size_t k = 0; k < link_count; k++) transfer_link(sim, archive, &hold->links[k]);
}

static void transfer_line(Simulation *sim, Archive *archive, uint32_t body)
{
    Shell *shell = &sim->shells[body];
    bool outermost = shell->near_walls != 0;
    archive_bool(archive, &outermost);
    for (int side = 0; side < 2; side++) transfer_partner(sim, archive, &shell->neighbours[side], false);
    transfer_finite(archive, shell->laps, 2);
    archive_require(archive, shell->neighbours[0] != body && shell->neighbours[1] != body);
    shell->count = is_free(sim, body) ? 2 : 0;
    if (outermost) shell_note_walls(sim, body);
}

static void transfer_traits(Simulation *sim, Archive *archive, uint32_t body)
{
    uint32_t kind = sim->kinds[body];
    double sizes[2] = {sim->shells[body].mass, fabs(sim->flights[body].radius)};
    archive_u32(archive, &kind);
    transfer_finite(archive, sizes, 2);
    if (archive->loading &&
        archive_require(archive, kind < sim->setup->kind_count && sizes[0] > 0 && !signbit(sizes[1])))
        simulation_set_body(sim, body, kind, sizes[0], sizes[1]);
}

static void transfer_body(Simulation *sim, Archive *archive, uint32_t body)
{
    Flight *flight = &sim->flights[body];
    transfer_traits(sim, archive, body);
    archive_doubles(archive, flight->position.axis, 3);
    archive_doubles(archive, flight->velocity.axis, 3);
    archive_double(archive, &flight->time);
    archive_require(archive,
                    !archive->loading || (vec3_is_finite(flight->position) && vec3_is_finite(flight->velocity) &&
                                          flight->time >= 0 && flight->time <= sim->clock));
    for (int k = 0; k < sim->dimension && sim->extent > 0; k++) archive_int(archive, &sim->images[body][k]);
    if (sim->spins) {
        transfer_finite(archive, sim->rotations[body].spin.axis, 3);
        transfer_finite(archive, &sim->rotations[body].angle, 1);
        transfer_finite(archive, &sim->rotations[body].time, 1);
    }
    if (sim->setup->events.collapse_time > 0) archive_double(archive, &sim->last_impacts[body]);
    if (sim->dimension == 1) transfer_line(sim, archive, body);

    bool noisy = has_flag(sim, body, BODY_NOISY), held = has_flag(sim, body, BODY_HELD);
    archive_bool(archive, &noisy);
    archive_bool(archive, &held);
    if (noisy) transfer_finite(archive, &sim->noise[body], 1);
    if (noisy) sim->shells[body].flags |= BODY_NOISY;
    if (held) transfer_hold(sim, archive, body);
}

static void transfer_simulation(Simulation *sim, Archive *archive)
{
    transfer_books(sim, archive);
    transfer_run(sim, archive);
    for (uint32_t body = 0; body < sim->count && archive_good(archive); body++) transfer_body(sim, archive, body);
}

void simulation_save(Simulation *sim, Archive *archive)
{
    size_t count = sim->count;
    archive_count(archive, &count, LEAST_BODY_BYTES);
    transfer_simulation(sim, archive);
}

Simulation *simulation_restore(const Host *host, Archive *archive)
{
    size_t count = 0;
    archive_count(archive, &count, LEAST_BODY_BYTES);
    if (!archive_require(archive, (int64_t)count == host->setup->initial_body_count)) return NULL;
    Simulation *sim = simulation_allocate(host, count);
    if (archive_allocated(archive, sim != NULL)) transfer_simulation(sim, archive);
    if (archive_good(archive)) {
        sim->frontier = sim->clock;
        epoch_derive(sim);
        simulation_guard_bodies(sim);
        tuning_start(sim);
        schedule_all(sim);
        if (archive_allocated(archive, !sim->out_of_memory)) return sim;
    }
    simulation_destroy(sim);
    return NULL;
}
