/* Making and destroying an engine, and its table. */
#include "engines/spring/spring.h"

#include "engines/spring/cohesion.h"
#include "engines/spring/export.h"
#include "engines/spring/layout.h"
#include "engines/spring/leap.h"
#include "engines/spring/links.h"
#include "engines/spring/report.h"
#include "engines/spring/restore.h"
#include "engines/spring/start.h"
#include "engines/spring/step.h"
#include "model/clump.h"
#include "model/drive.h"
#include "model/features.h"

/* How heavy a given damping is depends on the masses. With attraction it is LAMMPS's law, which is followed as it is.
 */
static bool may_be_heavily_damped(const SpringTerms *terms, const ContactLaw *law)
{
    if (!terms->attraction && (law->damping > 0 || law->tangential_damping > 0)) return true;
    return isnan(law->damping) &&
           law->restitution < (law_traits(terms->law).scaled ? 1 : SPRING_HEAVILY_DAMPED_RESTITUTION);
}

/* Those that do not depend on the stiffness. */
static void find_terms(Spring *spring)
{
    const Setup *setup = spring->setup;
    SpringTerms *terms = &spring->terms;
    *terms = (SpringTerms){.attraction = setup->spring.attraction};
    terms->law = choose_normal_law(setup->spring.law, scene_is_cohesive(setup));
    terms->pulls = law_traits(terms->law).pulls;
    terms->has_necks = law_traits(terms->law).history == REMEMBERS_NECK;
    for (size_t k = 0; k < law_count(setup); k++) {
        const ContactLaw *law = &setup->laws[k];
        terms->root_damping |= isnan(law->damping) && law->restitution < 1;
        terms->yields_in_proportion |= may_be_heavily_damped(terms, law);
        if (setup->dimension == 1) continue;
        terms->friction |= law->friction > 0 || law->static_friction > 0;
        terms->static_friction |= law->static_friction > law->friction;
        terms->twisting |= setup->dimension == 3 && law->twisting_friction > 0;
        terms->rolling |= law->rolling_friction > 0 || terms->twisting;
    }
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++)
        spring->has_applied_forces |= !vec3_is_zero(kind->force) || kind->linear_drag != 0 || kind->quadratic_drag != 0;
    spring->has_drives = setup_has_drives(setup);
    spring->has_applied_forces |= spring->has_drives;
    spring->keeps_angular_momentum = setup->dimension > 1;
    for (int k = 0; k < 3; k++) spring->keeps_angular_momentum &= setup->box.boundary[k] != BOUNDARY_PERIODIC;
}

void spring_derive_laws(Spring *spring)
{
    const Setup *setup = spring->setup;
    for (size_t k = 0; k < law_count(setup); k++)
        spring->laws[k] = spring_law(&setup->laws[k], setup->spring.law, spring->terms.attraction,
                                     spring->settings.default_stiffness);
    const uint32_t material = setup->kind_count > 0 ? setup->kinds[0].material : 0;
    spring->only_law = &spring->laws[material * setup->material_count + material];
    if (spring->grains.has_materials) spring->only_law = NULL;

    /* A longer range is that of a material that nothing is made of, or the scene is refused. */
    const Adhesion adhesion = strongest_adhesion(spring, spring->settings.largest_radius);
    spring->range = lesser(adhesion.range, spring->settings.smallest_radius);
    spring->bond_energy = adhesion.energy;
}

Spring *spring_allocate(const Host *host, Team *team)
{
    const Setup *setup = host->setup;
    Spring *spring = allocate(1, sizeof *spring);
    if (spring == NULL) return NULL;
    spring->host = host;
    spring->setup = setup;
    spring->team = team;
    spring->deformation =
        (Deformation){.moves = box_moves(&setup->box), .grows = setup_has_growth(setup), .listed = setup->box};
    spring->grains.has_angles = setup->dimension == 2;
    spring->grains.clumps.setup = setup_has_clumps(setup) ? setup : NULL;
    for (size_t k = 1; k < setup->kind_count; k++)
        spring->grains.has_materials |= setup->kinds[k].material != setup->kinds[0].material;
    find_terms(spring);
    spring->laws = allocate(law_count(setup), sizeof *spring->laws);
    if (spring->laws && walls_init(&spring->walls, setup) && flow_init(&spring->flow, setup)) return spring;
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
    walls_release(&spring->walls);
    void *const blocks[] = {spring->slabs, spring->laws, spring->links, spring->outbox.items, spring};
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

static carom_status start(const Host *host, State *state, Engine **engine, Fault *fault)
{
    Spring *spring;
    TRY(state->under_way ? spring_restore(host, state, NULL, &spring, fault)
                         : spring_start_scene(host, NULL, state, &spring, fault));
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

static void read_walls(const Engine *engine, WallState *walls)
{
    spring_read_walls((const Spring *)engine, walls);
}

static void read_link(Engine *engine, size_t index, LinkState *link)
{
    spring_read_link((Spring *)engine, index, link);
}

static carom_status inspect(Engine *engine, Inspection *inspection, Fault *fault)
{
    (void)fault;
    remember_elastic_energy((Spring *)engine);
    spring_inspect((Spring *)engine, inspection);
    return CAROM_OK;
}

static size_t body_count(const Engine *engine)
{
    return grains_body_count(&((const Spring *)engine)->grains);
}

static void read_bodies(Engine *engine, size_t first, size_t count, Body *bodies)
{
    Spring *spring = (Spring *)engine;
    grains_order_by_id(&spring->grains);
    for (size_t k = 0; k < count; k++) bodies[k] = present_body(spring, spring->grains.by_id[first + k], NULL);
}

static void export_totals(Engine *engine, State *state)
{
    Spring *spring = (Spring *)engine;
    if (spring->terms.friction) remember_elastic_energy(spring);
    spring_export_totals(spring, state);
}

static void export_contacts(Engine *engine, HistoryVisitor *visit, void *context)
{
    spring_export_contacts((Spring *)engine, visit, context);
}

static void save_cache(Engine *engine, Archive *cache)
{
    spring_save_cache((Spring *)engine, cache);
}

/* With a cache nothing is refused, so the only failure is a lack of memory. */
static Engine *resume(const Host *host, State *state, Archive *cache)
{
    Spring *spring;
    archive_allocated(cache, spring_restore(host, state, cache, &spring, &(Fault){0}) == CAROM_OK);
    return (Engine *)spring;
}

static size_t figures(Engine *engine, Figure list[MAX_FIGURES])
{
    return spring_figures((Spring *)engine, list);
}

static void visit_contacts(Engine *engine, ContactVisitor *visit, void *context)
{
    spring_visit_contacts((Spring *)engine, false, visit, context);
}

static void visit_precise_contacts(Engine *engine, ContactVisitor *visit, void *context)
{
    spring_visit_contacts((Spring *)engine, true, visit, context);
}

static uint64_t sample_stress(Engine *engine, Tensor *sum)
{
    return spring_sample_stress((Spring *)engine, sum);
}

const EngineType spring_engine = {
    .start = start,
    .destroy = destroy,
    .export_totals = export_totals,
    .export_contacts = export_contacts,
    .revision = SPRING_REVISION,
    .save_cache = save_cache,
    .resume = resume,
    .advance = advance,
    .tally = tally,
    .read_walls = read_walls,
    .read_link = read_link,
    .inspect = inspect,
    .body_count = body_count,
    .read = read_bodies,
    .figures = figures,
    .visit_contacts = visit_contacts,
    .visit_precise_contacts = visit_precise_contacts,
    .sample_stress = sample_stress,
};
