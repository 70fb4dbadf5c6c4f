#include "engines/events/lifetime.h"

#include "base/memory.h"
#include "engines/events/accounts.h"
#include "engines/events/edges/edges.h"
#include "engines/events/edges/loop.h"
#include "engines/events/effort.h"
#include "engines/events/island.h"
#include "engines/events/loop.h"
#include "engines/events/moments.h"
#include "engines/events/motion.h"
#include "engines/events/shear.h"
#include "engines/events/shells.h"
#include "engines/events/walls.h"
#include "rules/condition.h"

static void read_space(Simulation *sim)
{
    const Setup *setup = sim->setup;
    for (int k = 0; k < setup->dimension; k++) {
        sim->gravity[k] = setup->gravity.axis[k];
        if (setup->box.boundary[k] != BOUNDARY_PERIODIC) continue;
        sim->period[k] = setup->box.max.axis[k] - setup->box.min.axis[k];
        sim->inverse_period[k] = 1 / sim->period[k];
        sim->extent += sim->period[k];
    }
    sim->gravity_size = vec3_length(setup->gravity);
    sim->presses = sim->gravity_size > 0;
    for (size_t k = 0; k < setup->wall_count; k++) sim->presses |= setup->walls[k].amplitude != 0;
    sim->motion = sim->presses ? MOTION_FALLING : MOTION_STRAIGHT;
    if (setup_has_growth(setup)) sim->motion = MOTION_GROWING;
    sim->cells = (Cells){.box = &setup->box, .dimension = setup->dimension};
    packing_table_fill(&sim->cells.packing);
}

static void read_laws(Simulation *sim)
{
    const Setup *setup = sim->setup;
    const ContactLaw *common = NULL;
    bool mixed = false;
    for (size_t k = 0; k < setup->kind_count; k++) {
        const ContactLaw *own = setup_law(setup, setup->kinds[k].material, setup->kinds[k].material);
        if (setup->kinds[k].fixed) continue;
        mixed |= common != NULL && common != own;
        common = own;
    }
    for (size_t k = 0; k < setup->material_count * setup->material_count; k++)
        sim->spins |= setup->laws[k].friction > 0;
    if (common == NULL) return;
    sim->restitution = common->restitution;
    sim->rebound = 1 + common->restitution;
    sim->plain_law = !mixed && (common->friction == 0 || setup->dimension == 1) &&
                     common->restitution >= NEARLY_PLASTIC && sim->motion != MOTION_GROWING &&
                     setup->events.collapse_time == 0;
}

static bool allocate_arrays(Simulation *sim)
{
    const size_t count = (size_t)sim->count + 1, walls = sim->setup->wall_count;
    void *const blocks[] = {
        sim->flights = allocate_aligned(count, sizeof *sim->flights),
        sim->shells = allocate_aligned(count, sizeof *sim->shells),
        sim->kinds = allocate(count, sizeof *sim->kinds),
        sim->images = allocate(count, sizeof *sim->images),
        sim->rotations = allocate(count, sizeof *sim->rotations),
        sim->supports = allocate(count, sizeof *sim->supports),
        sim->growths = allocate(count, sizeof *sim->growths),
        sim->noise = allocate(count, sizeof *sim->noise),
        sim->last_impacts = allocate(count, sizeof *sim->last_impacts),
        sim->marks = allocate(count + walls, sizeof *sim->marks),
        sim->found = allocate((1 + sim->setup->box.is_sheared) * count + SHORT_LIST + WORD_COUNT, sizeof *sim->found),
        sim->books.accounts = allocate(account_count(sim->setup), sizeof(Accumulator)),
        sim->books.wall_impulses = allocate(walls, sizeof(double)),
        sim->books.walls = allocate(walls, sizeof(WallState)),
        sim->epoch.wall_phases = allocate(walls, sizeof(double)),
        sim->island = allocate(1, sizeof *sim->island),
        sim->solver = cluster_solver_create(),
    };
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        if (blocks[k] == NULL) return false;
    return wall_plan_make(sim) &&
           queue_create(&sim->queue, sim->count, (Stamps){&sim->shells->changed, sizeof *sim->shells},
                        sim->dimension > 1);
}

static Simulation *allocate_simulation(const Host *host, size_t count)
{
    Simulation *sim = count < FIRST_WALL ? allocate(1, sizeof *sim) : NULL;
    if (sim == NULL) return NULL;
    sim->host = host;
    sim->setup = host->setup;
    sim->dimension = host->setup->dimension;
    sim->count = sim->nobody = sim->blocked = (uint32_t)count;
    sim->loop = PICK_KERNEL(host->simd, fast_loop);
    sim->renew_shells = PICK_KERNEL(host->simd, renew_shells);
    read_space(sim);
    read_laws(sim);
    if (!allocate_arrays(sim)) {
        simulation_destroy(sim);
        return NULL;
    }
    sim->flights[sim->nobody] = (Flight){.position = vec3(NAN, NAN, NAN), .velocity = vec3(NAN, NAN, NAN)};
    return sim;
}

void simulation_destroy(Simulation *sim)
{
    if (sim == NULL) return;
    for (uint32_t body = 0; body < sim->count && sim->supported_count > 0; body++) drop_support(sim, body);
    shells_release(sim);
    wall_plan_release(sim);
    queue_destroy(&sim->queue);
    edges_destroy(sim->edges);
    island_destroy(sim->island);
    cluster_solver_destroy(sim->solver);
    release_aligned(sim->flights);
    void *const blocks[] = {sim->kinds,
                            sim->images,
                            sim->rotations,
                            sim->supports,
                            sim->growths,
                            sim->noise,
                            sim->last_impacts,
                            sim->transport.potentials,
                            sim->ids,
                            sim->marks,
                            sim->found,
                            sim->books.accounts,
                            sim->books.wall_impulses,
                            sim->books.walls,
                            sim->epoch.wall_phases,
                            sim};
    for (size_t k = 0; k < COUNT_OF(blocks); k++) release(blocks[k]);
}

void simulation_guard_bodies(Simulation *sim)
{
    const StopRule *stop = &sim->setup->stop;
    const bool has_moving_edges = sim->edges != NULL && sim->motion == MOTION_GROWING;
    for (uint32_t body = 0; body < sim->count; body++)
        if (sim->tight || has_moving_edges || condition_watches(&stop->when, id_at(sim, body)) ||
            (stop->on_contact && (stop->contact[0] == id_at(sim, body) || stop->contact[1] == id_at(sim, body))))
            sim->shells[body].flags |= BODY_GUARDED;
}

/* Adding 0 turns -0 into 0. Some copies of the fast loop add a gravity of 0 and others do not, and all must agree. */
static void set_state(Simulation *sim, uint32_t index, const Body *body)
{
    const Vec3 zero = {0};
    Flight *flight = &sim->flights[index];
    flight->position = vec3_add(body->position, zero);
    flight->velocity = sim->setup->kinds[body->kind].fixed ? zero : vec3_add(body->velocity, zero);
    if (memcmp(sim->images[index], body->image, sizeof body->image) != 0)
        memcpy(sim->images[index], body->image, sizeof body->image);
    sim->spins |= !vec3_is_zero(body->spin) || body->angle != 0;
    if (sim->spins) sim->rotations[index] = (Rotation){body->spin, body->angle, 0};
}

static void set_traits(Simulation *sim, uint32_t body, double mass, double time)
{
    const BodyKind *kind = kind_of(sim, body);
    const bool point = sim->flights[body].radius == 0 && kind->growth == 0;
    if (kind_grows(kind)) sim->growths[body] = radius_rate(kind, sim->flights[body].radius, time);
    sim->shells[body].mass = mass;
    sim->shells[body].flags = (kind->fixed ? BODY_FIXED : 0) | (point ? BODY_POINT : 0);
    flag_flight(sim, body);
}

static bool take_ids(Simulation *sim, const BodyList *bodies)
{
    if (sim->count == 0 || bodies->items[sim->count - 1].id == sim->count - 1) return true;
    sim->ids = allocate(sim->count, sizeof *sim->ids);
    for (uint32_t index = 0; sim->ids != NULL && index < sim->count; index++) sim->ids[index] = bodies->items[index].id;
    return sim->ids != NULL;
}

/* The list is released before the shells are first written, as the two together would set the peak of memory. */
static bool take_bodies(Simulation *sim, BodyList *bodies, double time)
{
    double *masses = allocate_aligned(sim->count, sizeof *masses);
    if (masses == NULL) return false;
    for (uint32_t index = 0; index < sim->count; index++) {
        const Body *body = &bodies->items[index];
        set_state(sim, index, body);
        sim->flights[index].radius = body->radius;
        if (body->kind != 0) sim->kinds[index] = body->kind;
        masses[index] = body->mass;
    }
    body_list_release(bodies);
    for (uint32_t index = 0; index < sim->count; index++) set_traits(sim, index, masses[index], time);
    release_aligned(masses);
    return true;
}

static void take_totals(Simulation *sim, const State *state)
{
    const Totals *totals = &state->totals;
    const Tally *tally = &totals->tally;
    const ModelRecord *record = &state->record;
    double *wall_impulses = sim->books.wall_impulses;
    WallState *walls = sim->books.walls;
    for (size_t k = 0; k < sim->setup->wall_count; k++) {
        wall_impulses[k] = state->wall_impulses[k];
        walls[k] = state->walls[k];
    }
    sim->books = (Books){
        .accounts = sim->books.accounts,
        .earlier_stress = sim->host->journal->impacts.virial,
        .ledger = totals->ledger,
        .kinetic_integral = {tally->kinetic_integral, 0},
        .virial = {tally->virial_integral, 0},
        .wall_impulses = wall_impulses,
        .walls = walls,
        .collisions = tally->collisions,
        .wall_collisions = tally->collisions - tally->body_collisions,
        /* After a model whose impacts are cheaper this wraps around, and books_effort wraps it back. */
        .extra_effort = tally->effort - EFFORT_PER_IMPACT * tally->collisions,
        .idle_effort = tally->idle_effort,
        .steps = tally->steps,
        .simultaneous = record->simultaneous_impacts,
        .capped = record->capped_impacts,
        .edge_events = record->edge_events,
        .softened = record->collapse_time_uses,
        .peak_energy = totals->peak_energy,
        .peak_momentum = totals->peak_momentum,
        .max_overlap = totals->max_overlap,
        .earlier_allowance = record->overlap_allowance,
        .overlap_pair = {totals->overlap_pair[0], totals->overlap_pair[1]},
    };
    sim->pressure_window = (PressureWindow){record->pressure_window.time, record->pressure_window.kinetic_integral,
                                            record->pressure_window.virial, record->pressure_window.collisions};
    sim->absolute_clock = tally->time;
}

static void use_edge_loop(Simulation *sim)
{
    const EdgeLoop *loop = PICK_KERNEL(sim->host->simd, edge_loop);
    sim->loop = &loop->loop;
    sim->edges->cross = loop->cross;
}

Simulation *simulation_create(const Host *host, State *state)
{
    Simulation *sim = allocate_simulation(host, state->bodies.count);
    if (sim == NULL || !take_ids(sim, &state->bodies) || !take_bodies(sim, &state->bodies, state->totals.tally.time) ||
        !edges_create(sim, state) || !moments_create(sim)) {
        simulation_destroy(sim);
        return NULL;
    }
    if (sim->edges != NULL) use_edge_loop(sim);
    take_totals(sim, state);
    shear_start(sim);
    return sim;
}

Simulation *simulation_create_part(const Host *host, const Simulation *whole, size_t room)
{
    Simulation *sim = allocate_simulation(host, room);
    if (sim == NULL) return NULL;
    sim->count = 0;
    sim->spins = whole->spins;
    sim->longest_reach = whole->longest_reach;
    sim->well_range = whole->well_range;
    sim->shear = whole->shear;
    sim->transport.is_measured = whole->transport.is_measured;
    for (size_t k = 0; k < sim->setup->wall_count; k++) sim->books.walls[k] = whole->books.walls[k];
    sim->ids = allocate(room, sizeof *sim->ids);
    if (sim->ids != NULL) return sim;
    simulation_destroy(sim);
    return NULL;
}
