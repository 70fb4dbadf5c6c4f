#include "engines/events/events.h"

#include "engines/events/advance.h"
#include "engines/events/books.h"
#include "engines/events/checks.h"
#include "engines/events/explain.h"
#include "engines/events/lifetime.h"
#include "engines/events/motion.h"
#include "engines/events/store.h"
#include "math/elementary.h"

enum { MOST_BODIES_WITH_CANDIDATES = 256 };

static carom_status accepts_kind(const BodyKind *kind, Fault *fault)
{
    if (kind->vertex_count > 0)
        return refuse(fault, kind->place,
                      "the events model takes only round bodies; give this one a radius, or choose another model");
    if (!vec3_is_zero(kind->force) || kind->linear_drag != 0 || kind->quadratic_drag != 0)
        return refuse(fault, kind->place,
                      "the events model has no force or drag but gravity, as its flights are exact parabolas; take "
                      "them out, or choose another model");
    if (kind->growth < 0)
        return refuse(fault, kind->place, "the events model cannot shrink a body; give a growth of 0 or more");
    return CAROM_OK;
}

static carom_status accepts(const Setup *setup, Fault *fault)
{
    for (size_t k = 0; k < setup->kind_count; k++) TRY(accepts_kind(&setup->kinds[k], fault));
    if (setup->source_count + setup->sink_count > 0)
        return refuse(fault, setup->source_count > 0 ? setup->sources[0].place : setup->sinks[0].place,
                      "the events model has no sources or sinks; take them out, or choose another model");
    for (size_t w = 0; w < setup->wall_count; w++) {
        const Wall *wall = &setup->walls[w];
        for (int k = 0; k < setup->dimension && wall->shape == WALL_HALF_SPACE; k++)
            if (setup->box.boundary[k] == BOUNDARY_PERIODIC && wall->normal.axis[k] != 0)
                return refuse(fault, wall->place,
                              "wall %s cuts across a periodic axis; turn it, or make that axis open",
                              NAME_OF(setup, wall_id(w)));
    }
    return CAROM_OK;
}

static carom_status create(const Host *host, BodyList *bodies, Engine **engine, Fault *fault)
{
    Simulation *sim = NULL;
    const carom_status status = simulation_create(host, bodies, &sim, fault);
    *engine = (Engine *)sim;
    return status;
}

static void destroy(Engine *engine)
{
    simulation_destroy((Simulation *)engine);
}

static carom_status advance(Engine *engine, const Goal *goal, Halt *halt, Fault *fault)
{
    return advance_simulation((Simulation *)engine, goal, halt, fault);
}

static void tally(const Engine *engine, Tally *totals, double *wall_impulses)
{
    const Simulation *sim = (const Simulation *)engine;
    const Books books = books_at_clock(sim, wall_impulses);
    *totals = (Tally){.time = sim->absolute_clock,
                      .collisions = books.collisions,
                      .body_collisions = books.collisions - books.wall_collisions,
                      .effort = books_effort(&books),
                      .idle_effort = books.idle_effort,
                      .kinetic_integral = sum_value(books.kinetic_integral),
                      .virial_integral = sum_value(books.virial)};
}

static carom_status inspect(Engine *engine, Inspection *inspection, Fault *fault)
{
    return inspect_simulation((Simulation *)engine, inspection, fault);
}

static size_t body_count(const Engine *engine)
{
    return ((const Simulation *)engine)->count;
}

static void read_bodies(Engine *engine, size_t first, size_t count, Body *bodies)
{
    const Simulation *sim = (const Simulation *)engine;
    for (size_t k = 0; k < count; k++) bodies[k] = body_in_box(sim, (uint32_t)(first + k), sim->clock);
}

static carom_status write_bodies(Engine *engine, const BodyList *bodies, Fault *fault)
{
    return simulation_write((Simulation *)engine, bodies, fault);
}

static void save(Engine *engine, Archive *archive)
{
    simulation_save((Simulation *)engine, archive);
}

static Engine *restore(const Host *host, Archive *archive)
{
    return (Engine *)simulation_restore(host, archive);
}

static size_t figures(Engine *engine, Figure list[MAX_FIGURES])
{
    const Simulation *sim = (const Simulation *)engine;
    const Books *books = &sim->books;
    size_t count = 0;
    if (books->simultaneous > 0)
        list[count++] = (Figure){SECTION_COUNTS, "simultaneous_impacts", PHRASE("Impacts with several contacts"), "",
                                 (double)books->simultaneous};
    if (books->capped > 0)
        list[count++] = (Figure){SECTION_COUNTS, "capped_impacts", PHRASE("Impacts finished as plastic at the cap"), "",
                                 (double)books->capped};
    if (sim->setup->events.collapse_time > 0)
        list[count++] = (Figure){SECTION_COUNTS, "collapse_time_uses",
                                 PHRASE("Impacts made elastic by the collapse time"), "", (double)books->softened};
    return count;
}

static void visit_contacts(Engine *engine, ContactVisitor *visit, void *context)
{
    const Simulation *sim = (const Simulation *)engine;
    for (uint32_t index = 0; index < sim->count && sim->held_count > 0; index++) {
        const Hold *hold = sim->holds[index];
        if (hold == NULL) continue;
        const Body body = body_in_box(sim, index, sim->clock);
        const double sine = portable_sin(path_of(sim, index, sim->clock).waves[0].phase);
        for (size_t k = 0; k < hold->link_count; k++) {
            const Link *link = &hold->links[k];
            const ContactForce contact = {.a = index,
                                          .b = partner_id(link->partner),
                                          .point = vec3_add_scaled(body.position, link->normal, -body.radius),
                                          .normal = link->normal,
                                          .normal_force = link->force + link->sway_force * sine};
            visit(context, &contact);
        }
    }
}

static void visit_candidates(Engine *engine, CandidateVisitor *visit, void *context)
{
    const Simulation *sim = (const Simulation *)engine;
    if (sim->count <= MOST_BODIES_WITH_CANDIDATES) visit_candidates_at(sim, sim->clock, visit, context);
}

const EngineType events_engine = {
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
    .visit_candidates = visit_candidates,
};
