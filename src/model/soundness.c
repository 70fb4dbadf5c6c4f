/* Checks of a setup and a state that came from a checkpoint. They keep hostile bytes from reaching an engine. */
#include "base/number.h"
#include "math/scalar.h"
#include "model/features.h"
#include "model/state.h"

/* Far enough from the end of 64 bits that counting on cannot overflow. */
static const uint64_t largest_count = UINT64_C(1) << 60;

static bool is_size(double value)
{
    return value >= 0 && isfinite(value);
}

/* What a scene may give. A run with larger numbers in its setup might never get past one instant. */
static bool is_in_range(double value)
{
    return fabs(value) <= MAX_MAGNITUDE;
}

static bool vector_is_in_range(Vec3 vector)
{
    return is_in_range(vector.x) && is_in_range(vector.y) && is_in_range(vector.z);
}

/* NaN stands for a value that the scene did not give. */
static bool is_optional_size(double value)
{
    return isnan(value) || is_size(value);
}

static bool box_is_sound(const Box *box, int dimension)
{
    for (int k = 0; k < 3; k++) {
        const double length = box->max.axis[k] - box->min.axis[k];
        if ((unsigned)box->boundary[k] >= BOUNDARY_COUNT) return false;
        if (box->boundary[k] != BOUNDARY_OPEN && !(k < dimension && length > 0 && isfinite(length))) return false;
        const bool is_moved = box_moves_along(box, k) || (k < 2 && box->is_sheared);
        if (!is_size(box->pressure.axis[k]) || (is_moved && box->boundary[k] != BOUNDARY_PERIODIC)) return false;
    }
    return isfinite(box->slide) && is_in_range(box->shear_rate) && vector_is_in_range(box->strain_rate) &&
           (box->is_sheared || (box->slide == 0 && box->shear_rate == 0));
}

static bool law_is_sound(const ContactLaw *law)
{
    return is_size(law->restitution) && is_size(law->friction) && is_size(law->static_friction) &&
           is_size(law->rolling_friction) && is_size(law->twisting_friction) && is_optional_size(law->stiffness) &&
           is_optional_size(law->tangential_stiffness) && is_optional_size(law->damping) &&
           is_optional_size(law->tangential_damping) && is_optional_size(law->effective_young) &&
           is_optional_size(law->effective_shear) && is_size(law->cohesion) && is_size(law->well.range) &&
           is_in_range(law->well.depth);
}

static bool kind_is_sound(const BodyKind *kind, const Setup *setup)
{
    for (size_t i = 0; i < kind->vertex_count; i++) {
        if (!vec3_is_finite(kind->vertices[i])) return false;
    }
    return kind->material < setup->material_count && is_size(kind->inertia) && is_size(kind->growth) &&
           is_size(kind->relative_growth) && is_size(kind->growing_since) && vector_is_in_range(kind->force) &&
           is_size(kind->linear_drag) && is_size(kind->quadratic_drag) && kind->vertex_count != 1 &&
           (kind->clump.count == 0 || (clump_is_sound(&kind->clump, setup->dimension) && !kind_grows(kind))) &&
           formula_is_sound(&kind->drive);
}

static bool is_unit(Vec3 vector)
{
    return fabs(vec3_dot(vector, vector) - 1) < 1e-9;
}

static bool wall_arrays_are_sound(const Wall *wall)
{
    bool sound = true;
    for (size_t i = 0; i < wall->vertex_count; i++)
        sound &= vec3_is_finite(wall->vertices[i]) && (wall->shape != WALL_TURNED || wall->vertices[i].y >= 0);
    for (size_t i = 0; i < wall->triangle_count; i++)
        for (int k = 0; k < 3; k++) sound &= wall->triangles[i].corners[k] < wall->vertex_count;
    for (size_t i = 0; i < wall->ball_count; i++)
        sound &= vec3_is_finite(wall->balls[i].centre) && is_size(wall->balls[i].radius);
    return sound;
}

static bool wall_shape_is_sound(const Wall *wall, int dimension)
{
    const double turn = wall->arc[1] - wall->arc[0];
    switch (wall->shape) {
    case WALL_HALF_SPACE:
    case WALL_SEGMENT:
    case WALL_BALLS: return true;
    case WALL_SPHERE: return dimension > 1 && wall->radius > 0;
    case WALL_ARC: return dimension == 2 && wall->radius > 0 && turn > 0 && turn < 2 * PI;
    case WALL_CHAIN: return dimension == 2 && wall->vertex_count > 1;
    case WALL_TURNED: return dimension == 3 && wall->vertex_count > 1 && is_unit(wall->axis);
    case WALL_MESH: return dimension == 3 && wall->triangle_count > 0;
    default: return false;
    }
}

static bool wall_motion_is_sound(const Wall *wall)
{
    const bool slides = wall->shape == WALL_HALF_SPACE && wall->amplitude == 0 && vec3_is_zero(wall->spin);
    return vector_is_in_range(wall->velocity) && is_in_range(wall->amplitude) && is_size(wall->frequency) &&
           is_in_range(wall->frequency) && is_in_range(wall->phase) && vector_is_in_range(wall->idle_stroke) &&
           is_size(wall->idle_frequency) && (vec3_is_zero(wall->shake) || is_unit(wall->shake)) &&
           vector_is_in_range(wall->spin) && vec3_is_finite(wall->pivot) && is_size(wall->mass) &&
           is_in_range(wall->force) && is_size(wall->drag) && (slides || !wall_is_piston(wall));
}

static bool wall_is_sound(const Wall *wall, const Setup *setup)
{
    return wall->name != NULL && wall->material < setup->material_count && vec3_is_finite(wall->point) &&
           vec3_is_finite(wall->normal) && vec3_is_finite(wall->from) && vec3_is_finite(wall->to) &&
           is_size(wall->radius) && is_size(wall->temperature) && wall_shape_is_sound(wall, setup->dimension) &&
           wall_arrays_are_sound(wall) && wall_motion_is_sound(wall) && (unsigned)wall->side <= SIDE_OUTSIDE &&
           (wall->ball_count == 0 || wall->kind < setup->kind_count);
}

static bool source_is_sound(const Source *source, const Setup *setup)
{
    return vec3_is_finite(source->min) && vec3_is_finite(source->max) && vec3_is_finite(source->velocity) &&
           is_size(source->rate) && radii_are_sound(&source->radii) && is_size(source->mass) &&
           is_size(source->density) && source->kind < setup->kind_count && setup_has_party(setup, source->inside, 1);
}

/* Parts beyond the scene's dimension would take a body out of its line or plane. */
static bool is_point(Vec3 point, int dimension)
{
    return vec3_is_finite(point) && (dimension > 1 || point.y == 0) && (dimension > 2 || point.z == 0);
}

static bool link_geometry_is_sound(const Link *link, int dimension)
{
    bool sound = link->over_count == 0 || link->kind == LINK_STRING;
    for (size_t i = 0; i < link->over_count; i++) sound &= is_point(link->over[i], dimension);
    const bool is_planar = link->kind == LINK_HINGE || link->kind == LINK_SLIDER;
    const bool has_length = is_size(link->length) && (link->length > 0 || link->kind >= LINK_SPRING);
    return sound && (dimension == 2 || !is_planar) && is_point(link->anchors[0], dimension) &&
           is_point(link->anchors[1], dimension) && is_point(link->shift, dimension) &&
           is_point(link->axis, dimension) &&
           (link->kind == LINK_SLIDER ? is_unit(link->axis) : vec3_is_zero(link->axis)) && isfinite(link->angle) &&
           is_size(link->span) && (link->attached ? has_length : is_optional_size(link->length));
}

static bool link_law_is_sound(const Link *link)
{
    const bool has_spring = link->kind == LINK_SPRING || link->kind == LINK_HINGE;
    return is_size(link->stiffness) && is_size(link->damping) && is_in_range(link->stiffness) &&
           is_in_range(link->damping) && (has_spring || link->stiffness + link->damping == 0) &&
           is_size(link->restitution) && link->restitution <= 1 && is_in_range(link->spin) &&
           (link->has_motor ? link->kind == LINK_HINGE : link->spin == 0) && link->breaks_at > 0;
}

static bool link_is_sound(const Link *link, const Setup *setup, int64_t bodies)
{
    const int64_t a = link->parties[0], b = link->parties[1];
    return (unsigned)link->kind < LINK_KIND_COUNT && a >= 0 && a < bodies && a != b &&
           (b == LINK_WORLD || setup_has_party(setup, b, bodies)) && is_size(link->time) &&
           link_geometry_is_sound(link, setup->dimension) && link_law_is_sound(link);
}

static bool table_is_sound(const Setup *setup)
{
    const TableTop *table = &setup->table;
    return is_size(table->friction) && table->static_friction >= table->friction &&
           is_in_range(table->static_friction) && is_in_range(table->gravity) &&
           (!setup_has_table(setup) || (table->gravity > 0 && setup->dimension < 3));
}

static bool lists_are_sound(const Setup *setup)
{
    bool sound = setup->material_count > 0 && names_are_sound(&setup->names);
    for (size_t i = 0; i < setup->material_count * setup->material_count; i++) sound &= law_is_sound(&setup->laws[i]);
    for (size_t i = 0; i < setup->kind_count; i++) sound &= kind_is_sound(&setup->kinds[i], setup);
    for (size_t i = 0; i < setup->wall_count; i++) sound &= wall_is_sound(&setup->walls[i], setup);
    for (size_t i = 0; i < setup->source_count; i++) sound &= source_is_sound(&setup->sources[i], setup);
    for (const Link *link = setup->links; link < setup->links + setup->link_count; link++) {
        /* A change may tie bodies that were poured, which only the state knows of. */
        const bool is_later = !link->attached || link->time > 0;
        sound &= link->name != NULL && link_is_sound(link, setup, is_later ? INT64_MAX : setup->initial_body_count);
    }
    for (size_t i = 0; i < setup->kind_count; i++)
        sound &= setup->kinds[i].group <= setup->group_count && is_size(setup->kinds[i].inertia_per_mass);
    for (size_t i = 0; i < setup->group_count; i++)
        sound &=
            (uint64_t)setup->groups[i].first_id < largest_count && (uint64_t)setup->groups[i].count < largest_count;
    for (size_t i = 0; i < setup->former_wall_count; i++) sound &= setup->former_walls[i] != NULL;
    for (size_t i = 0; i < setup->parameter_count; i++) sound &= setup->parameters[i].name != NULL;
    for (size_t i = 0; i < setup->input_path_count; i++) sound &= setup->input_paths[i] != NULL;
    return sound;
}

static bool condition_is_sound(const Condition *when, const Setup *setup)
{
    return when->quantity == WATCH_NOTHING ||
           ((unsigned)when->quantity <= WATCH_SPIN && (unsigned)when->axis < 3 && isfinite(when->level) &&
            when->body >= 0 && when->body < setup->initial_body_count);
}

static bool stop_is_sound(const StopRule *stop, const Setup *setup)
{
    const bool names_parties = setup_has_party(setup, stop->contact[0], setup->initial_body_count) &&
                               setup_has_party(setup, stop->contact[1], setup->initial_body_count);
    return is_size(stop->pressure) && is_size(stop->packing) && (!stop->on_contact || names_parties) &&
           condition_is_sound(&stop->when, setup);
}

static bool options_are_sound(const Setup *setup)
{
    return setup->measure.slices >= 0 && setup->measure.slices <= MOST_SLICES && is_size(setup->events.collapse_time) &&
           is_size(setup->events.thermostat) && is_size(setup->rigid.step) && is_size(setup->spring.step) &&
           is_size(setup->spring.stiffness) && is_size(setup->impulse.step);
}

bool setup_is_sound(const Setup *setup)
{
    return (unsigned)setup->language < LANGUAGE_COUNT && setup->dimension >= 1 && setup->dimension <= 3 &&
           (unsigned)setup->model < MODEL_COUNT && setup->until >= 0 && is_size(setup->measure_after) &&
           is_size(setup->changed_at) && (uint64_t)setup->initial_body_count < largest_count &&
           vector_is_in_range(setup->gravity) && box_is_sound(&setup->box, setup->dimension) &&
           stop_is_sound(&setup->stop, setup) && table_is_sound(setup) && options_are_sound(setup) &&
           (unsigned)setup->spring.law < FORCE_LAW_COUNT && lists_are_sound(setup);
}

static bool is_party(const Setup *setup, int64_t id, uint64_t poured)
{
    return setup_has_party(setup, id, setup->initial_body_count + (int64_t)poured);
}

static bool flow_is_sound(const Flow *flow, const Setup *setup)
{
    uint64_t poured = 0;
    for (size_t s = 0; s < setup->source_count && poured < largest_count; s++) {
        const SourceProgress *progress = &flow->sources[s];
        if (progress->poured > progress->turns || progress->turns > 2 * largest_count) return false;
        poured += progress->poured;
    }
    return poured <= flow->poured && flow->poured < largest_count && flow->removed < largest_count;
}

bool state_totals_are_sound(const State *state, const Setup *setup)
{
    const Totals *totals = &state->totals;
    const Tally *tally = &totals->tally;
    const ModelRecord *record = &state->record;
    if (!flow_is_sound(&state->flow, setup)) return false;
    for (size_t w = 0; w < setup->wall_count; w++) {
        if (!isfinite(state->walls[w].offset) || !isfinite(state->walls[w].speed)) return false;
    }
    for (int k = 0; k < 2; k++) {
        const int64_t id = totals->overlap_pair[k];
        if (id != 0 && !is_party(setup, id, state->flow.poured)) return false;
    }
    return is_size(tally->time) && tally->collisions < largest_count && tally->body_collisions <= tally->collisions &&
           tally->steps < 8 * largest_count && tally->effort < 8 * largest_count &&
           tally->idle_effort <= tally->effort && is_size(record->step) && is_size(record->stiffness) &&
           is_size(record->soft_frequency) && is_size(record->initial_overlap) &&
           record->events_since_reading < largest_count;
}

bool body_is_sound(const Body *body, const Setup *setup, uint64_t poured)
{
    return body->id >= 0 && is_party(setup, body->id, poured) && body->kind < setup->kind_count &&
           vec3_is_finite(body->position) && vec3_is_finite(body->velocity) && vec3_is_finite(body->spin) &&
           isfinite(body->angle) && isfinite(body->radius) && !signbit(body->radius) && body->mass > 0 &&
           isfinite(body->mass) && isfinite(square(body->tilt[0]) + square(body->tilt[1])) &&
           (body->radius > 0 || setup_kind(setup, body)->clump.count == 0);
}

static bool names_a_piece(const ContactHistory *contact, const Setup *setup)
{
    return contact->piece < (contact->b < 0 ? wall_piece_count(&setup->walls[wall_index(contact->b)]) : 1);
}

bool contact_is_sound(const ContactHistory *contact, const Setup *setup, uint64_t poured)
{
    return contact->a >= 0 && contact->a != contact->b && is_party(setup, contact->a, poured) &&
           is_party(setup, contact->b, poured) && vec3_is_finite(contact->normal) && vec3_is_finite(contact->force) &&
           vec3_is_finite(contact->stretch) && vec3_is_finite(contact->roll) && isfinite(contact->twist) &&
           names_a_piece(contact, setup) && contact->spheres[0] <= MOST_CLUMP_SPHERES &&
           contact->spheres[1] <= (contact->b < 0 ? 0 : MOST_CLUMP_SPHERES);
}

bool impact_is_sound(const OpenImpact *impact, const Setup *setup, uint64_t poured)
{
    return is_party(setup, impact->ids[0], poured) && is_party(setup, impact->ids[1], poured);
}

/* Ids ascend, and sinks and stages leave gaps among them. */
static bool bodies_are_sound(const State *state, const Setup *setup)
{
    const Flow *flow = &state->flow;
    const Body *bodies = state->bodies.items;
    for (size_t i = 0; i < state->bodies.count; i++) {
        if (!body_is_sound(&bodies[i], setup, flow->poured) || (i > 0 && bodies[i].id <= bodies[i - 1].id))
            return false;
    }
    return setup->sink_count > 0 || setup->is_staged ||
           state->bodies.count == (uint64_t)setup->initial_body_count + flow->poured;
}

static bool link_state_is_sound(const State *state, const Link *link, const LinkState *now)
{
    for (int k = 0; k < 2; k++) {
        if (!vec3_is_finite(now->arms[k])) return false;
        if (!now->broken && link->parties[k] >= 0 && state_find_body(state, link->parties[k]) < 0) return false;
    }
    return link->attached && (now->broken || !link->removed) && isfinite(now->force) &&
           (!now->slack || link->kind == LINK_STRING);
}

static bool links_are_sound(const State *state, const Setup *setup)
{
    bool sound = state->weld_count == 0 || scene_is_sticky(setup);
    for (size_t i = 0; i < setup->link_count; i++)
        sound &= link_state_is_sound(state, &setup->links[i], &state->links[i]);
    for (size_t i = 0; i < state->weld_count; i++) {
        const Link *link = &state->welds[i].link;
        sound &= link->kind == LINK_WELD && link->parties[1] != LINK_WORLD && !state->welds[i].state.broken &&
                 link_is_sound(link, setup, setup->initial_body_count + (int64_t)state->flow.poured) &&
                 link_state_is_sound(state, link, &state->welds[i].state);
    }
    return sound;
}

bool state_is_sound(const State *state, const Setup *setup)
{
    if (!state_totals_are_sound(state, setup) || !bodies_are_sound(state, setup) || !links_are_sound(state, setup))
        return false;
    for (size_t i = 0; i < state->contact_count; i++) {
        const ContactHistory *contact = &state->contacts[i];
        if (!contact_is_sound(contact, setup, state->flow.poured) || state_find_body(state, contact->a) < 0 ||
            (contact->b >= 0 && state_find_body(state, contact->b) < 0))
            return false;
    }
    for (size_t i = 0; i < state->impact_count; i++) {
        const OpenImpact *impact = &state->impacts[i];
        if (!impact_is_sound(impact, setup, state->flow.poured) || impact->contact >= state->contact_count ||
            (i > 0 && impact->contact <= impact[-1].contact))
            return false;
    }
    return true;
}
