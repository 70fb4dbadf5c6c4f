#include "engines/events/lifetime.h"

#include "base/memory.h"
#include "engines/events/epoch.h"
#include "engines/events/group.h"
#include "engines/events/loop.h"
#include "engines/events/motion.h"
#include "engines/events/resolve.h"
#include "engines/events/shells.h"
#include "engines/events/stall.h"
#include "engines/events/tuning.h"
#include "engines/events/watch.h"

/* A box is tight if two radii can make up more than this share of a period. */
#define TIGHT_SHARE 0.4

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
    for (size_t k = 0; k < setup->kind_count; k++)
        if (setup->kinds[k].growth != 0) sim->motion = MOTION_GROWING;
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
        sim->holds = allocate(count, sizeof *sim->holds),
        sim->growths = allocate(count, sizeof *sim->growths),
        sim->noise = allocate(count, sizeof *sim->noise),
        sim->last_impacts = allocate(count, sizeof *sim->last_impacts),
        sim->marks = allocate(count + walls, sizeof *sim->marks),
        sim->found = allocate(count + SHORT_LIST + WORD_COUNT, sizeof *sim->found),
        sim->books.wall_impulses = allocate(walls, sizeof(double)),
        sim->epoch.wall_phases = allocate(walls, sizeof(double)),
        sim->group = allocate(1, sizeof *sim->group),
        sim->solver = cluster_solver_create(),
    };
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        if (blocks[k] == NULL) return false;
    return calendar_create(&sim->calendar, sim->count, (Stamps){&sim->shells->changed, sizeof *sim->shells});
}

Simulation *simulation_allocate(const Host *host, size_t count)
{
    Simulation *sim = count < FIRST_WALL ? allocate(1, sizeof *sim) : NULL;
    if (sim == NULL) return NULL;
    sim->host = host;
    sim->setup = host->setup;
    sim->dimension = host->setup->dimension;
    sim->count = sim->nobody = sim->blocked = (uint32_t)count;
    sim->loop = PICK_KERNEL(host->simd, fast_loop);
    sim->renew_shell = PICK_KERNEL(host->simd, renew_shell);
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
    for (uint32_t body = 0; body < sim->count && sim->held_count > 0; body++) drop_hold(sim, body);
    shells_release(sim);
    calendar_destroy(&sim->calendar);
    group_destroy(sim->group);
    cluster_solver_destroy(sim->solver);
    release_aligned(sim->flights);
    void *const blocks[] = {sim->kinds,
                            sim->images,
                            sim->rotations,
                            sim->holds,
                            sim->growths,
                            sim->noise,
                            sim->last_impacts,
                            sim->marks,
                            sim->found,
                            sim->books.wall_impulses,
                            sim->epoch.wall_phases,
                            sim};
    for (size_t k = 0; k < COUNT_OF(blocks); k++) release(blocks[k]);
}

void simulation_set_body(Simulation *sim, uint32_t index, uint32_t kind, double mass, double radius)
{
    const BodyKind *traits = &sim->setup->kinds[kind];
    if (kind != 0) sim->kinds[index] = kind;
    if (traits->growth != 0) sim->growths[index] = traits->growth;
    sim->shells[index].mass = mass;
    sim->shells[index].flags = (traits->fixed ? BODY_FIXED : 0) | (radius == 0 && traits->growth == 0 ? BODY_POINT : 0);
    sim->flights[index].radius = radius;
    flag_flight(sim, index);
}

static double packing_at(const Simulation *sim, double time)
{
    double volume = 0;
    for (uint32_t body = 0; body < sim->count; body++)
        volume += ball_volume(radius_at(sim, body, time), sim->dimension);
    return volume / setup_volume(sim->setup);
}

/* INFINITY if growth never gets there. The volume is a polynomial that only rises, so bisection is safe. */
static double time_of_packing(const Simulation *sim, double packing)
{
    if (packing_at(sim, 0) >= packing) return 0;
    if (!(sim->epoch.fastest_growth > 0 && setup_volume(sim->setup) > 0)) return INFINITY;
    double early = 0,
           late = vec3_length(vec3_sub(sim->setup->box.max, sim->setup->box.min)) / sim->epoch.fastest_growth;
    for (double middle; (middle = (early + late) / 2) > early && middle < late;)
        *(packing_at(sim, middle) >= packing ? &late : &early) = middle;
    return late;
}

/* The sum of the two largest radii. */
static double longest_reach_at(const Simulation *sim, double time)
{
    double largest = 0, second = 0;
    for (uint32_t body = 0; body < sim->count; body++) {
        const double radius = radius_at(sim, body, time);
        second = greater(lesser(radius, largest), second);
        largest = greater(radius, largest);
    }
    return largest + second;
}

/* The bodies' sizes must be as they were at time 0. */
static void size_up(Simulation *sim)
{
    double shortest = INFINITY;
    for (int k = 0; k < sim->dimension; k++)
        if (sim->period[k] > 0) shortest = lesser(sim->period[k], shortest);
    sim->packing_time = sim->setup->stop.packing > 0 ? time_of_packing(sim, sim->setup->stop.packing) : INFINITY;
    sim->outgrown_time = INFINITY;
    for (uint32_t body = 0; body < sim->count && sim->motion == MOTION_GROWING; body++)
        if (growth_of(sim, body) > 0)
            sim->outgrown_time =
                lesser((shortest / 2 - radius_at(sim, body, 0)) / growth_of(sim, body), sim->outgrown_time);

    const bool grows = sim->epoch.fastest_growth > 0 && sim->extent > 0;
    const double last = grows ? lesser(time_of_packing(sim, 1), sim->outgrown_time) : 0;
    sim->longest_reach = longest_reach_at(sim, last);
    sim->tight = sim->dimension == 1 ? sim->extent > 0 && sim->count <= 2 : sim->longest_reach > TIGHT_SHARE * shortest;
}

void simulation_guard_bodies(Simulation *sim)
{
    const StopRule *stop = &sim->setup->stop;
    for (uint32_t body = 0; body < sim->count; body++)
        if (sim->tight || (stop->on_contact && (stop->contact[0] == body || stop->contact[1] == body)))
            sim->shells[body].flags |= BODY_GUARDED;
}

/* Adding 0 turns -0 into 0, so that the copies of the fast loop that add other zeros agree with those that do not. */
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

/* From flights that all start with the epoch, and have no lasting contacts. */
static carom_status launch(Simulation *sim, Fault *fault)
{
    epoch_open(sim);
    stall_start(sim);
    if (sim->dimension == 1 && !shells_line_up(sim)) sim->out_of_memory = true;
    if (!sim->out_of_memory) tuning_start(sim);
    if (sim->out_of_memory) return fail_memory(fault);
    const carom_status status = resolve_start(sim, fault);
    schedule_all(sim);
    watch_start(sim);
    return status;
}

/* The scene's list is given back before the shells are first written, as the two together would set the peak of memory.
 */
static bool take_bodies(Simulation *sim, BodyList *bodies)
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
    for (uint32_t index = 0; index < sim->count; index++) {
        simulation_set_body(sim, index, sim->kinds[index], masses[index], sim->flights[index].radius);
        if (sim->setup->events.collapse_time > 0) sim->last_impacts[index] = -INFINITY;
    }
    release_aligned(masses);
    return true;
}

carom_status simulation_create(const Host *host, BodyList *bodies, Simulation **created, Fault *fault)
{
    Simulation *sim = simulation_allocate(host, bodies->count);
    carom_status status = sim != NULL && take_bodies(sim, bodies) ? CAROM_OK : fail_memory(fault);
    if (status == CAROM_OK) {
        epoch_derive(sim);
        size_up(sim);
        simulation_guard_bodies(sim);
        status = launch(sim, fault);
    }
    if (status != CAROM_OK) simulation_destroy(sim);
    *created = status == CAROM_OK ? sim : NULL;
    return status;
}

carom_status simulation_write(Simulation *sim, const BodyList *bodies, Fault *fault)
{
    epoch_close(sim, sim->clock);
    for (uint32_t index = 0; index < sim->count; index++) {
        drop_hold(sim, index);
        sim->shells[index].flags &= (uint8_t)~BODY_NOISY;
        set_state(sim, index, &bodies->items[index]);
    }
    return launch(sim, fault);
}
