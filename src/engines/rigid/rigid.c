#include "engines/rigid/rigid.h"

#include "base/memory.h"
#include "engines/rigid/books.h"
#include "engines/rigid/checkpoint.h"
#include "engines/rigid/contacts.h"
#include "engines/rigid/dynamics.h"
#include "engines/rigid/facts.h"
#include "engines/rigid/parts.h"
#include "engines/rigid/rows.h"
#include "engines/rigid/settle.h"
#include "engines/rigid/step.h"
#include <string.h>

/* Every event costs time in proportion to the number of bodies. */
enum { MAX_BODIES = 2000 };

/* Bodies may start this many diameters inside one another, as they do when positions are typed to ten digits. */
static const double FIRST_OVERLAP = 1e-9;

/* ---- Starting ---- */

static carom_status accepts(const Setup *setup, Fault *fault)
{
    if (setup->dimension == 3)
        return refuse(fault, setup->model_place, "the rigid model is planar, and this scene is 3D; use another model");
    if (setup->source_count + setup->sink_count > 0) {
        return refuse(fault, setup->source_count > 0 ? setup->sources[0].place : setup->sinks[0].place,
                      "the rigid model has no sources or sinks; use another model");
    }
    for (size_t i = 0; i < setup->kind_count; i++) {
        if (setup->kinds[i].growth != 0)
            return refuse(fault, setup->kinds[i].place, "bodies cannot grow under the rigid model; use another model");
    }
    if (setup->stop.pressure > 0 || setup->stop.packing > 0) {
        return refuse(fault, setup->model_place,
                      "the rigid model cannot stop at a pressure or a packing; use another model");
    }
    if (setup->initial_body_count <= MAX_BODIES) return CAROM_OK;
    return refuse(fault, setup->model_place,
                  "the rigid model takes up to %d bodies, and this scene has %lld; use another model", MAX_BODIES,
                  (long long)setup->initial_body_count);
}

static void destroy(Engine *engine)
{
    Rigid *rigid = (Rigid *)engine;
    if (rigid == NULL) return;
    parts_release(rigid);
    rows_release_scratch(rigid);
    runge_kutta_release(&rigid->integrator);
    release(rigid->contacts);
    release(rigid->near);
    release(rigid->islands);
    release(rigid->members);
    release(rigid->margins);
    release(rigid);
}

static Place place_of(const Part *part)
{
    return part->wall != NULL ? part->wall->place : part->kind->place;
}

static carom_status check_periodic_room(const Rigid *rigid, Fault *fault)
{
    for (size_t i = 0; rigid->periodic && i < rigid->part_count; i++) {
        const Part *part = &rigid->parts[i];
        if (4.04 * part->shape.reach <= shortest_period(rigid->setup)) continue;
        return refuse(fault, place_of(part),
                      "%s spans half of the periodic box or more, which the rigid model cannot follow; use a larger "
                      "box, or another model",
                      NAME_OF(rigid->setup, part->body.id));
    }
    return CAROM_OK;
}

/* Refuses the present poses if anything overlaps, and lists the near pairs. */
static carom_status check_overlap(Rigid *rigid, Fault *fault)
{
    if (!find_near_pairs(rigid, 0)) return fail_memory(fault);
    const Penetration deepest = deepest_penetration(rigid, 0);
    if (deepest.depth <= FIRST_OVERLAP) return CAROM_OK;
    const Part *first = &rigid->parts[deepest.pair.part[0]], *second = &rigid->parts[deepest.pair.part[1]];
    return refuse(fault, place_of(second->free ? second : first), "%s and %s overlap by %.6g m; move them apart",
                  NAME_OF(rigid->setup, first->body.id), NAME_OF(rigid->setup, second->body.id),
                  deepest.depth * pair_size(rigid, deepest.pair.part));
}

static void warn_of_unused(const Rigid *rigid)
{
    for (size_t i = 0; i < rigid->setup->material_count * rigid->setup->material_count; i++) {
        if (rigid->setup->laws[i].rolling_friction > 0)
            journal_warn(rigid->journal, "the rigid model has no rolling friction, so rolling_friction has no effect");
    }
}

/* Gives the contacts their forces before the first advance. Whatever cannot be done quietly is left for that. */
static carom_status settle_start(Rigid *rigid, Fault *fault)
{
    for (size_t i = 0; i < rigid->contact_count; i++) {
        bool held_back;
        Fault later = {0};
        if (rigid->contacts[i].cause == CAUSE_NONE) continue;
        const carom_status status = settle_island_of(rigid, &rigid->contacts[i], SETTLE_QUIETLY, &held_back, &later);
        if (status == CAROM_NO_MEMORY) return fail_memory(fault);
        if (status != CAROM_OK) break;
    }
    return CAROM_OK;
}

static carom_status start(Rigid *rigid, const BodyList *bodies, Fault *fault)
{
    if (!parts_create(rigid, bodies->items, bodies->count)) return fail_memory(fault);
    TRY(check_periodic_room(rigid, fault));
    TRY(check_overlap(rigid, fault));
    if (!contacts_add_touching(rigid)) return fail_memory(fault);
    warn_of_unused(rigid);
    rigid->step_length = step_first_length(rigid);
    books_open(rigid);
    return settle_start(rigid, fault);
}

static Rigid *allocate_engine(const Host *host)
{
    Rigid *rigid = allocate(1, sizeof *rigid);
    if (rigid != NULL) *rigid = (Rigid){.setup = host->setup, .journal = host->journal};
    return rigid;
}

static carom_status create(const Host *host, BodyList *bodies, Engine **engine, Fault *fault)
{
    Rigid *rigid = allocate_engine(host);
    const carom_status status = rigid != NULL ? start(rigid, bodies, fault) : fail_memory(fault);
    if (status != CAROM_OK) destroy((Engine *)rigid);
    *engine = status == CAROM_OK ? (Engine *)rigid : NULL;
    return status;
}

/* ---- Running ---- */

static void pause_at(Rigid *rigid, double time)
{
    rigid->elapsed = clamp((time - rigid->clock.rounded) - rigid->clock.remainder, 0, rigid->step.length);
    rigid->tally.time = time;
}

/* Plans the next step and takes it, unless the run halts before its end. */
static carom_status take_step(Rigid *rigid, const Goal *goal, Halt *halt, Fault *fault)
{
    Step *step = &rigid->step;
    if (!step->planned) TRY(step_plan(rigid, fault));
    const RunFacts facts = rigid_facts(rigid);
    if (rigid->setup->stop.rest && run_is_at_rest(&facts)) {
        *halt = HALT_REST;
    } else if (goal->may_finish && !step->may_go_on && run_has_finished(&facts)) {
        *halt = HALT_FINISHED;
    } else if (step_end_time(rigid) > goal->time) {
        step->may_go_on |= goal->may_finish;
        pause_at(rigid, goal->time);
        *halt = HALT_ARRIVED;
    } else {
        return step_commit(rigid, fault);
    }
    return CAROM_OK;
}

static carom_status advance(Engine *engine, const Goal *goal, Halt *halt, Fault *fault)
{
    Rigid *rigid = (Rigid *)engine;
    const uint64_t recorded = rigid->journal->recorded;
    *halt = HALT_PAUSED;
    while (*halt == HALT_PAUSED && rigid->tally.collisions < goal->collisions && rigid->tally.effort < goal->effort &&
           !(goal->one_event && rigid->journal->recorded != recorded)) {
        const Contact *waiting = rigid->step.planned ? NULL : first_unsettled(rigid);
        bool held_back = false;
        TRY(waiting != NULL ? settle_island_of(rigid, waiting, SETTLE_FULLY, &held_back, fault)
                            : take_step(rigid, goal, halt, fault));
        if (held_back) *halt = HALT_CONTACT;
    }
    return CAROM_OK;
}

/* ---- Reading and writing ---- */

static void tally(const Engine *engine, Tally *tally, double *wall_impulses)
{
    const Rigid *rigid = (const Rigid *)engine;
    double terms[TERM_WALLS];
    terms_in_step(rigid, rigid->elapsed, terms, wall_impulses);
    for (size_t i = TERM_WALLS; i < rigid->term_count; i++) wall_impulses[i - TERM_WALLS] += sum_value(rigid->terms[i]);
    *tally = rigid->tally;
    tally->kinetic_integral = sum_value(rigid->terms[TERM_KINETIC]) + terms[TERM_KINETIC];
    tally->virial_integral = sum_value(rigid->terms[TERM_VIRIAL]) + terms[TERM_VIRIAL];
}

static size_t body_count(const Engine *engine)
{
    return ((const Rigid *)engine)->body_count;
}

static void read_bodies(Engine *engine, size_t first, size_t count, Body *bodies)
{
    const Rigid *rigid = (Rigid *)engine;
    for (size_t i = 0; i < count; i++) {
        const Pose pose = part_pose_at(rigid, first + i, rigid->elapsed);
        bodies[i] = part_body(rigid, first + i, &pose);
    }
}

static carom_status inspect(Engine *engine, Inspection *inspection, Fault *fault)
{
    Rigid *rigid = (Rigid *)engine;
    for (size_t i = 0; i < rigid->body_count; i++) {
        Body body;
        read_bodies(engine, i, 1, &body);
        inspection_add_body(inspection, rigid->setup, &body);
    }
    books_inspect(rigid, inspection);
    if (!rigid->step.planned && !find_near_pairs(rigid, 0)) return fail_memory(fault);
    const Penetration now = deepest_penetration(rigid, rigid->elapsed);
    const Penetration deepest = now.depth > rigid->books.deepest.depth ? now : rigid->books.deepest;
    inspection->max_overlap = deepest.depth;
    for (int side = 0; side < 2 && deepest.depth > 0; side++)
        inspection->overlap_pair[side] = rigid->parts[deepest.pair.part[side]].body.id;
    return CAROM_OK;
}

/* Checks new poses with the walls where they are now, and leaves the state and the step as they were. */
static carom_status check_new_poses(Rigid *rigid, const BodyList *bodies, Fault *fault)
{
    Rigid trial = *rigid;
    trial.near = NULL;
    trial.near_capacity = 0;
    trial.poses = rigid->trial;
    for (size_t i = rigid->body_count; i < rigid->part_count; i++)
        trial.poses[i] = part_pose_at(rigid, i, rigid->elapsed);
    for (size_t i = 0; i < rigid->body_count; i++) part_place(&trial, i, &bodies->items[i]);
    const carom_status status = check_overlap(&trial, fault);
    release(trial.near);
    return status;
}

static carom_status write_bodies(Engine *engine, const BodyList *bodies, Fault *fault)
{
    Rigid *rigid = (Rigid *)engine;
    TRY(check_new_poses(rigid, bodies, fault));
    step_rebase(rigid, rigid->elapsed);
    const double energy = books_energy(rigid);
    for (size_t i = 0; i < rigid->body_count; i++) part_place(rigid, i, &bodies->items[i]);
    rigid->books.energy += books_energy(rigid) - energy;
    books_note_step(rigid);
    for (size_t i = 0; i < rigid->contact_count; i++) rigid->contacts[i].cause = CAUSE_TOUCH;
    rigid->step_length = rigid->setup->rigid.rk4 ? rigid->step_length : step_first_length(rigid);
    return find_near_pairs(rigid, 0) && contacts_add_touching(rigid) ? CAROM_OK : fail_memory(fault);
}

static void visit_contact(const Rigid *rigid, const Contact *contact, const double *force, ContactVisitor *visit,
                          void *context)
{
    const double load = force[0] + force[1];
    for (int point = 0; point < 2; point++) {
        if (contact->role[point] == ROLE_OPEN || !(force[point] > 0)) continue;

        /* A face's friction is shown shared between its ends as its load is. */
        const ContactFrame *frame = &contact->frame[point];
        const double share = force[1 - point] > 0 ? force[point] / load : 1;
        const ContactForce found = {
            .a = contact_id(rigid, contact, 0),
            .b = contact_id(rigid, contact, 1),
            .point = vec2_in_space(frame->point),
            .normal = vec2_in_space(frame->normal.direction),
            .normal_force = force[point],
            .friction_force = vec2_in_space(vec2_scale(frame->tangent.direction, share * force[FRICTION])),
            .slipping = contact->sliding != 0 || (!contact_is_rough(rigid, contact) && fabs(frame->tangent.speed) > 0)};
        visit(context, &found);
    }
}

/* Where no step is planned, the forces are those that the last event or step left. */
static void visit_contacts(Engine *engine, ContactVisitor *visit, void *context)
{
    Rigid *rigid = (Rigid *)engine;
    const bool within_step = rigid->elapsed > 0;
    for (size_t g = 0; within_step && g < rigid->step.island_count; g++)
        dynamics_measure_island(rigid, rigid->islands[g], rigid->elapsed);
    for (size_t i = 0; i < rigid->contact_count; i++) {
        Contact *contact = &rigid->contacts[i];
        if (!contact_lasts(contact)) continue;
        const bool live =
            within_step && !rigid->parts[contact->part[0]].asleep && !rigid->parts[contact->part[1]].asleep;
        if (!live) contact_measure(rigid, contact, rigid->poses);
        visit_contact(rigid, contact, live ? contact->live_force : contact->force, visit, context);
    }
}

static size_t figures(Engine *engine, Figure figures[MAX_FIGURES])
{
    const Rigid *rigid = (Rigid *)engine;
    size_t count = 0;
    if (rigid->setup->rigid.rk4)
        figures[count++] = (Figure){SECTION_SETTINGS, "step", PHRASE("Step"), "s", rigid->step_length};
    if (rigid->capped_impacts > 0) {
        figures[count++] =
            (Figure){SECTION_COUNTS, "capped_impacts", PHRASE("Impacts finished by a plastic projection"), "",
                     (double)rigid->capped_impacts};
    }
    return count;
}

/* ---- Checkpoints ---- */

static void save(Engine *engine, Archive *archive)
{
    rigid_transfer(archive, (Rigid *)engine);
}

static Engine *restore(const Host *host, Archive *archive)
{
    Rigid *rigid = allocate_engine(host);
    if (archive_allocated(archive, rigid != NULL)) rigid_transfer(archive, rigid);
    Fault fault = {0};
    if (archive_good(archive)) archive_require(archive, check_periodic_room(rigid, &fault) == CAROM_OK);
    if (archive_good(archive) && rigid->elapsed > 0) {
        const carom_status status = step_plan(rigid, &fault);
        archive_allocated(archive, status != CAROM_NO_MEMORY);
        archive_require(archive, status == CAROM_OK && rigid->elapsed <= rigid->step.length);
    }
    if (archive_good(archive)) return (Engine *)rigid;
    destroy((Engine *)rigid);
    return NULL;
}

const EngineType rigid_engine = {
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
