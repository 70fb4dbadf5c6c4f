/* Making and changing an engine, and its table. */
#include "engines/spring/spring.h"

#include "engines/spring/checkpoint.h"
#include "engines/spring/flight.h"
#include "engines/spring/layout.h"
#include "engines/spring/report.h"
#include "engines/spring/step.h"
#include "engines/spring/survey.h"

static carom_status accepts(const Setup *setup, Fault *fault)
{
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++) {
        if (kind->vertex_count > 0)
            return refuse(fault, kind->place, "the spring model has round bodies only; give this one a radius");
        if (kind->growth != 0)
            return refuse(fault, kind->place, "the spring model has no growing bodies; remove `growth`");
    }
    if (setup->stop.pressure > 0 || setup->stop.packing > 0)
        return refuse(fault, setup->model_place,
                      "the spring model cannot stop at a pressure or a packing; give an `until`");
    if (setup->events.thermostat > 0)
        return refuse(fault, setup->model_place, "the spring model has no thermostat; remove it");
    return CAROM_OK;
}

/* Those that do not depend on the stiffness. */
static void find_terms(Spring *spring)
{
    const Setup *setup = spring->setup;
    SpringTerms *terms = &spring->terms;
    *terms = (SpringTerms){.hertz = setup->spring.hertz, .attraction = setup->spring.attraction};
    for (size_t k = 0; k < setup->material_count * setup->material_count; k++) {
        const ContactLaw *law = &setup->laws[k];
        terms->root_damping |= isnan(law->damping) && law->restitution < 1;
        if (setup->dimension == 1) continue;
        terms->friction |= law->friction > 0 || law->static_friction > 0;
        terms->static_friction |= law->static_friction > law->friction;
        terms->rolling |= law->rolling_friction > 0;
    }
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++)
        spring->has_applied_forces |= !vec3_is_zero(kind->force) || kind->linear_drag != 0 || kind->quadratic_drag != 0;
    for (size_t w = 0; w < setup->wall_count; w++) spring->has_moving_walls |= wall_moves(&setup->walls[w]);
    spring->keeps_angular_momentum = setup->dimension > 1;
    for (int k = 0; k < 3; k++) spring->keeps_angular_momentum &= setup->box.boundary[k] != BOUNDARY_PERIODIC;
}

void spring_derive_laws(Spring *spring)
{
    const Setup *setup = spring->setup;
    for (size_t k = 0; k < setup->material_count * setup->material_count; k++)
        spring->laws[k] = spring_law(&setup->laws[k], spring->terms.hertz, spring->terms.attraction,
                                     spring->settings.default_stiffness);
    const uint32_t material = setup->kind_count > 0 ? setup->kinds[0].material : 0;
    spring->only_law = &spring->laws[material * setup->material_count + material];
    for (size_t k = 1; k < setup->kind_count; k++)
        if (setup->kinds[k].material != material) spring->only_law = NULL;
}

Spring *spring_allocate(const Host *host, Team *team)
{
    const Setup *setup = host->setup;
    Spring *spring = allocate(1, sizeof *spring);
    if (spring == NULL) return NULL;
    spring->host = host;
    spring->setup = setup;
    spring->team = team;
    spring->grains.has_angles = setup->dimension == 2;
    find_terms(spring);
    spring->laws = allocate(setup->material_count * setup->material_count, sizeof *spring->laws);
    spring->poses = allocate(setup->wall_count, sizeof *spring->poses);
    spring->wall_impulses = allocate(setup->wall_count, sizeof *spring->wall_impulses);
    spring->wall_forces = allocate(setup->wall_count, sizeof *spring->wall_forces);
    if (spring->laws && spring->poses && spring->wall_impulses && spring->wall_forces &&
        flow_init(&spring->flow, setup))
        return spring;
    spring_destroy(spring);
    return NULL;
}

void spring_destroy(Spring *spring)
{
    if (spring == NULL) return;
    for (size_t s = 0; s < spring->slab_count; s++) slab_release(&spring->slabs[s]);
    grains_release(&spring->grains);
    slab_grid_release(&spring->grid);
    flow_release(&spring->flow);
    void *const blocks[] = {spring->slabs,       spring->laws,         spring->poses, spring->wall_impulses,
                            spring->wall_forces, spring->outbox.items, spring};
    for (size_t k = 0; k < COUNT_OF(blocks); k++) release(blocks[k]);
}

/* The lists may be half built, so they go. What is left can be read, but not run or saved. */
carom_status spring_fail_memory(Spring *spring, Fault *fault)
{
    if (spring->team != NULL) spring->team->abandon(spring->team);
    while (spring->slab_count > 0) slab_release(&spring->slabs[--spring->slab_count]);
    spring->contact_count = 0;
    spring->lag = 0;
    spring->out_of_memory = true;
    return fail_memory(fault);
}

/* A force is booked by its power, which misses the work that it does in its first step on a body at rest. */
static double first_work_of_forces(const Spring *spring)
{
    double work = 0;
    for (size_t i = 0; spring->has_applied_forces && i < spring->grains.count; i++) {
        if (!is_own_and_free(spring, i)) continue;
        const Vec3 impulse = vec3_scale(kind_of(spring, i)->force, spring->settings.step);
        work += vec3_dot(impulse, impulse) * spring->grains.motions[i].inverse_mass / 2;
    }
    return work;
}

/* Finds the forces of a state that was given, rather than stepped to. */
static carom_status start_from_here(Spring *spring, Fault *fault)
{
    if (!find_forces(spring, 0)) return spring_fail_memory(spring, fault);
    Inspection held = {0};
    spring_inspect(spring, &held);
    const double energy = sum_value(held.kinetic) + sum_value(held.rotational) + held.elastic;
    spring->supply += team_sum(spring->team, energy + first_work_of_forces(spring));
    return CAROM_OK;
}

static carom_status set_up(Spring *spring, BodyList *bodies, Fault *fault)
{
    const double first_skin = 0.2; /* In radii. */
    if (!grains_reserve(&spring->grains, bodies->count)) return spring_fail_memory(spring, fault);
    for (size_t i = 0; i < bodies->count; i++) grains_append(&spring->grains, spring->setup, &bodies->items[i], 0);
    body_list_release(bodies);
    TRY(survey_sizes(spring, fault));
    spring->skin = first_skin * spring->settings.typical_radius;
    pose_walls(spring, 0);

    Survey survey = {0};
    const bool surveyed = lay_out(spring) && survey_bodies(spring, &survey);
    const carom_status status = surveyed ? choose_settings(spring, &survey, fault) : spring_fail_memory(spring, fault);
    release(survey.materials.items);
    TRY(status);
    TRY(start_from_here(spring, fault));
    /* Friction may start with a stretch, which no work went into. */
    sum_add(&spring->ledger.dissipated, elastic_energy(spring).shear);
    return CAROM_OK;
}

carom_status spring_create(const Host *host, Team *team, BodyList *bodies, Spring **spring, Fault *fault)
{
    *spring = spring_allocate(host, team);
    if (*spring == NULL) return fail_memory(fault);
    const carom_status status = set_up(*spring, bodies, fault);
    if (status == CAROM_OK) return CAROM_OK;
    spring_destroy(*spring);
    *spring = NULL;
    return status;
}

static carom_status create(const Host *host, BodyList *bodies, Engine **engine, Fault *fault)
{
    Spring *spring;
    TRY(spring_create(host, NULL, bodies, &spring, fault));
    *engine = (Engine *)spring;
    return CAROM_OK;
}

static void destroy(Engine *engine)
{
    spring_destroy((Spring *)engine);
}

static carom_status advance(Engine *engine, const Goal *goal, Halt *halt, Fault *fault)
{
    return spring_advance((Spring *)engine, goal, halt, fault);
}

static void tally(const Engine *engine, Tally *totals, double *wall_impulses)
{
    spring_tally((const Spring *)engine, totals, wall_impulses);
}

static carom_status inspect(Engine *engine, Inspection *inspection, Fault *fault)
{
    (void)fault;
    spring_inspect((Spring *)engine, inspection);
    return CAROM_OK;
}

static size_t body_count(const Engine *engine)
{
    return ((const Spring *)engine)->grains.count;
}

static void read_bodies(Engine *engine, size_t first, size_t count, Body *bodies)
{
    Spring *spring = (Spring *)engine;
    grains_order_by_id(&spring->grains);
    for (size_t k = 0; k < count; k++) bodies[k] = present_body(spring, spring->grains.by_id[first + k], NULL);
}

/* Contacts that still touch keep their friction. */
static carom_status write_bodies(Engine *engine, const BodyList *bodies, Fault *fault)
{
    Spring *spring = (Spring *)engine;
    if (spring->out_of_memory) return fail_memory(fault);
    const double shear_before = elastic_energy(spring).shear;
    if (is_flying(spring)) land(spring);
    catch_up(spring);
    grains_order_by_id(&spring->grains);
    for (size_t k = 0; k < bodies->count; k++)
        grains_set_state(&spring->grains, spring->grains.by_id[k], &bodies->items[k]);
    pose_walls(spring, spring->tally.time);
    if (!lay_out(spring)) return spring_fail_memory(spring, fault);
    TRY(start_from_here(spring, fault));
    sum_add(&spring->ledger.dissipated, elastic_energy(spring).shear - shear_before);
    return CAROM_OK;
}

static void save(Engine *engine, Archive *archive)
{
    spring_save((Spring *)engine, archive);
}

static Engine *restore(const Host *host, Archive *archive)
{
    return (Engine *)spring_restore(host, archive);
}

static size_t figures(Engine *engine, Figure list[MAX_FIGURES])
{
    return spring_figures((Spring *)engine, list);
}

static void visit_contacts(Engine *engine, ContactVisitor *visit, void *context)
{
    spring_visit_contacts((Spring *)engine, visit, context);
}

const EngineType spring_engine = {
    .accepts = accepts,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .tally = tally,
    .inspect = inspect,
    .body_count = body_count,
    .read = read_bodies,
    .write = write_bodies,
    .save = save,
    .restore = restore,
    .figures = figures,
    .visit_contacts = visit_contacts,
};
