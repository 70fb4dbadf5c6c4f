/* The overlaps in a frame, and the energy that they may hold. The same search finds the paths that come near. */
#include "audit/frames/inside.h"

#include "audit/asked_law.h"
#include "audit/surface.h"
#include "base/memory.h"
#include "model/features.h"

typedef struct {
    FrameAuditor *auditor;
    double rounding;      /* Of a gap. */
    double known_energy;  /* In the contacts whose stiffness the scene gives. */
    size_t unknown_count; /* The others that are loaded. */
    bool has_old_contact; /* One of those may be older than the file. */
    bool out_of_memory;
} Contacts;

static Solid solid_now(const FrameAuditor *auditor, const Body *body)
{
    return solid_of_body(setup_kind(&auditor->setup, body), body->position, body->angle, body->radius);
}

static double distance_between(const FrameAuditor *auditor, const Body *a, const Body *b)
{
    return vec3_length(nearest_offset(auditor, a, b));
}

/* The normal and tangential springs hold at most twice the force times the depth. NaN if the stiffness is unknown. */
static double energy_bound(const Setup *setup, uint32_t material_a, uint32_t material_b, double depth, double diameter)
{
    if (setup->material_count == 0) return NAN;
    const double stiffness = asked_spring(setup, material_a, material_b).stiffness;
    switch (setup->spring.law) {
    case FORCE_LINEAR: return 2 * stiffness * square(depth);
    case FORCE_HERTZ: return 2 * stiffness * sqrt(depth * diameter / 2) * square(depth);
    }
    return NAN;
}

/* Bodies that touch in the first frame, as far as its digits show, were placed so. */
static bool may_be_loaded(const Contacts *contacts, double depth, double diameter)
{
    if (depth > contacts->rounding) return true;
    return depth > -contacts->rounding && contacts->rounding > EMPTY_CONTACT * diameter &&
           contacts->auditor->verdict.frames > 0;
}

static void note_load(Contacts *contacts, size_t a, size_t b, double energy)
{
    Track *tracks = contacts->auditor->now.tracks;
    tracks[a].loaded = tracks[b].loaded = true;
    if (!isnan(energy)) {
        contacts->known_energy += energy;
        return;
    }
    contacts->unknown_count++;
    contacts->has_old_contact |= !tracks[a].was_free || !tracks[b].was_free;
}

static void judge_depth(FrameAuditor *auditor, const SeenFrame *frame, double depth, const int64_t parties[2])
{
    auditor->verdict.max_overlap = greater(depth, auditor->verdict.max_overlap);
    if (depth > auditor->premises.allowed_overlap)
        observe(auditor, SEEN_OVERLAP, frame, depth, 2, parties);
    else if (depth > HARD_OVERLAP)
        observe(auditor, SEEN_DEEP, frame, depth, 2, parties);
}

static bool are_joined(const FrameAuditor *auditor, size_t a, size_t b, double earlier_distance)
{
    const Body *first = body_now(auditor, a), *second = body_now(auditor, b);
    const double play =
        2 * JOINT_PLAY * smaller_size(first->radius, second->radius) + 2 * gap_rounding(&auditor->now.seen);
    return fabs(distance_between(auditor, first, second) - earlier_distance) <= play;
}

/* Without a scene, two that have always overlapped alike are fixed, or parts of one rigid body. */
static bool is_excused(Contacts *contacts, uint32_t a, uint32_t b, double depth)
{
    FrameAuditor *auditor = contacts->auditor;
    if (auditor->premises.has_scene || depth <= lesser(auditor->premises.allowed_overlap, HARD_OVERLAP)) return false;
    if (auditor->now.tracks[a].earlier >= 0 && auditor->now.tracks[b].earlier >= 0)
        return are_joined(auditor, a, b, distance_between(auditor, body_before(auditor, a), body_before(auditor, b)));
    if (!auditor->now.seen.has_ids && !auditor->now.seen.keeps_order) return false;
    contacts->out_of_memory |= !RESERVE(auditor->suspects, auditor->suspect_capacity, auditor->suspect_count + 1);
    if (contacts->out_of_memory) return true;
    auditor->suspects[auditor->suspect_count++] =
        (Suspect){a, b, distance_between(auditor, body_now(auditor, a), body_now(auditor, b)), depth};
    return true;
}

static void judge_suspects(FrameAuditor *auditor)
{
    const SeenFrame *before = &auditor->before.seen;
    for (size_t n = 0; n < auditor->suspect_count; n++) {
        const Suspect *pair = &auditor->suspects[n];
        const int32_t a = auditor->later[pair->a], b = auditor->later[pair->b];
        const int64_t parties[] = {before->bodies.items[pair->a].id, before->bodies.items[pair->b].id};
        if (!auditor->is_linked) continue;
        if (a >= 0 && b >= 0 && are_joined(auditor, (size_t)a, (size_t)b, pair->distance))
            observe(auditor, SEEN_JOINED, before, pair->depth, 2, parties);
        else
            judge_depth(auditor, before, pair->depth, parties);
    }
    auditor->suspect_count = 0;
}

/* With no frame to follow, only two that stand still among moving bodies are taken to be fixed. */
void judge_last_suspects(FrameAuditor *auditor)
{
    const Frame *now = &auditor->now;
    for (size_t n = 0; n < auditor->suspect_count; n++) {
        const Suspect *pair = &auditor->suspects[n];
        const int64_t parties[] = {body_now(auditor, pair->a)->id, body_now(auditor, pair->b)->id};
        const bool are_still = !now->tracks[pair->a].has_moved && !now->tracks[pair->b].has_moved && now->top_speed > 0;
        if (are_still || auditor->verdict.observations[SEEN_JOINED].seen)
            observe(auditor, SEEN_JOINED, &now->seen, pair->depth, 2, parties);
        else
            judge_depth(auditor, &now->seen, pair->depth, parties);
    }
    auditor->suspect_count = 0;
}

/* A polygon's corners are as uncertain as its angle. */
static double outline_rounding(const FrameAuditor *auditor, const Body *body)
{
    return setup_kind(&auditor->setup, body)->vertex_count > 0 ? body->radius * auditor->now.seen.rounding.angle : 0;
}

static double depth_of_pair(const FrameAuditor *auditor, const Body *a, const Body *b, Vec3 offset)
{
    if (setup_kind(&auditor->setup, a)->vertex_count + setup_kind(&auditor->setup, b)->vertex_count == 0)
        return a->radius + b->radius - vec3_length(offset);
    const Solid first = solid_now(auditor, a);
    Solid second = solid_now(auditor, b);
    second.centre = vec3_sub(a->position, offset);
    return -solid_separation(&first, &second).gap - outline_rounding(auditor, a) - outline_rounding(auditor, b);
}

static void visit_pair(void *context, uint32_t a, uint32_t b)
{
    Contacts *contacts = context;
    FrameAuditor *auditor = contacts->auditor;
    const Body *first = body_now(auditor, a), *second = body_now(auditor, b);
    const Vec3 offset = nearest_offset(auditor, first, second);
    const BodyKind *kinds[] = {setup_kind(&auditor->setup, first), setup_kind(&auditor->setup, second)};
    const double diameter = 2 * smaller_size(first->radius, second->radius);
    if ((kinds[0]->fixed && kinds[1]->fixed) || (diameter == 0 && auditor->setup.dimension > 1)) return;
    const double depth = depth_of_pair(auditor, first, second, offset),
                 certain = (depth - contacts->rounding) / diameter;
    if (diameter > 0 && may_be_loaded(contacts, depth, diameter)) {
        note_load(contacts, a, b,
                  energy_bound(&auditor->setup, kinds[0]->material, kinds[1]->material, depth + contacts->rounding,
                               diameter));
        if (certain > 0 && !is_excused(contacts, a, b, certain))
            judge_depth(auditor, &auditor->now.seen, certain, (int64_t[]){first->id, second->id});
    }
    if (auditor->now.tracks[a].followed && auditor->now.tracks[b].followed &&
        !(certain > auditor->premises.allowed_overlap))
        judge_passage(auditor, a, b);
}

/* A followed body's sphere holds its whole path. */
static bool find_spheres(FrameAuditor *auditor, double rounding)
{
    NearPairs *near = &auditor->near;
    const Frame *now = &auditor->now;
    if (!RESERVE(near->spheres, near->capacity, now->seen.bodies.count)) return false;
    const double sag = sag_of_fall(auditor);
    near->count = 0;
    for (uint32_t i = 0; i < now->seen.bodies.count; i++) {
        const Body *body = body_now(auditor, i);
        auditor->verdict.blind_spots[BLIND_SHAPELESS] |= body->kind == auditor->premises.shapeless;
        auditor->verdict.blind_spots[BLIND_COARSE] |=
            body->radius > 0 && rounding > greater(auditor->premises.allowed_overlap, EMPTY_CONTACT) * body->radius;
        if (body->kind == auditor->premises.shapeless) continue;
        Sphere sphere = {.centre = body->position, .radius = body->radius + rounding / 2, .body = i};
        if (now->tracks[i].followed) {
            sphere.centre = vec3_add_scaled(body->position, now->tracks[i].travel, -0.5);
            sphere.radius += vec3_length(now->tracks[i].travel) / 2 + sag;
        }
        near->spheres[near->count++] = sphere;
    }
    return true;
}

static double depth_in_wall(const FrameAuditor *auditor, const Body *body, Solid wall)
{
    Solid solid = solid_now(auditor, body);
    const Box *box = &auditor->setup.box;
    if (wall.shape == SOLID_SURFACE)
        return -surface_approach(&auditor->setup, &wall, &solid, body->radius / 2).separation.gap -
               outline_rounding(auditor, body);
    if (wall.shape == SOLID_SEGMENT) {
        solid.centre = vec3_add(wall.centre, shortest_image(box, vec3_sub(body->position, wall.centre)));
    } else {
        for (int k = 0; k < 3; k++) {
            const double period = box->max.axis[k] - box->min.axis[k];
            if (is_periodic(auditor, k) && wall.direction.axis[k] != 0)
                solid.centre.axis[k] -= period * floor((solid.centre.axis[k] - box->min.axis[k]) / period);
        }
    }
    return -solid_separation(&solid, &wall).gap - outline_rounding(auditor, body);
}

static void judge_wall_contact(Contacts *contacts, size_t index, size_t wall, const Solid *solid, double rounding)
{
    FrameAuditor *auditor = contacts->auditor;
    const Body *body = body_now(auditor, index);
    const BodyKind *kind = setup_kind(&auditor->setup, body);
    if (kind->fixed) return;
    Body known = *body; /* Of a body with no known outline, the centre at least must stay out. */
    if (body->kind == auditor->premises.shapeless) known.radius = 0;
    const double depth = depth_in_wall(auditor, &known, *solid), diameter = 2 * body->radius;
    const int64_t parties[] = {body->id, wall_id(wall)};
    if (diameter == 0 && depth > rounding) observe(auditor, SEEN_PASSAGE, &auditor->now.seen, 0, 2, parties);
    if (diameter == 0 || !may_be_loaded(contacts, depth, diameter)) return;
    note_load(
        contacts, index, index,
        energy_bound(&auditor->setup, kind->material, auditor->setup.walls[wall].material, depth + rounding, diameter));
    if (depth > rounding) judge_depth(auditor, &auditor->now.seen, (depth - rounding) / diameter, parties);
}

static void judge_wall(Contacts *contacts, size_t index)
{
    FrameAuditor *auditor = contacts->auditor;
    const SeenFrame *now = &auditor->now.seen;
    const Wall *wall = &auditor->setup.walls[index];
    if (wall_is_piston(wall) || (wall_moves(wall) && isnan(now->time))) return;
    const Solid solid = solid_of_wall(wall, wall_moves(wall) ? now->time : 0);
    const double speed = surface_speed_at(wall, wall->pivot, 0) +
                         (wall_turns_shape(wall) ? vec3_length(wall->spin) * surface_size(&auditor->setup, wall) : 0);
    const double rounding = contacts->rounding + speed * now->rounding.time, half_length = vec3_length(solid.direction);
    bool has_images = false;
    for (int k = 0; k < 3; k++) has_images |= is_periodic(auditor, k) && solid.direction.axis[k] != 0;
    for (size_t i = 0; i < now->bodies.count; i++) {
        const Body *body = body_now(auditor, i);
        const Vec3 offset = vec3_sub(body->position, solid.centre);
        if (solid.shape == SOLID_HALF_SPACE) {
            if (has_images || vec3_dot(offset, solid.direction) < body->radius + rounding)
                judge_wall_contact(contacts, i, index, &solid, rounding);
            continue;
        }
        const Vec3 nearest = shortest_image(&auditor->setup.box, offset);
        const double reach = (solid.shape == SOLID_SURFACE ? INFINITY : half_length) + body->radius + rounding +
                             (auditor->now.tracks[i].followed ? 2 * auditor->now.top_travel : 0);
        if (vec3_dot(nearest, nearest) > square(reach)) continue;
        judge_wall_contact(contacts, i, index, &solid, rounding);
        if (auditor->now.tracks[i].followed) judge_wall_passage(auditor, i, index);
    }
}

/* In a gas, a contact that formed during the file holds what two bodies brought to it. */
static double elastic_energy(const Contacts *contacts)
{
    const FrameAuditor *auditor = contacts->auditor;
    if (contacts->unknown_count == 0) return contacts->known_energy;
    const bool is_gas = BODIES_PER_CONTACT_IN_GAS * contacts->unknown_count <= auditor->now.seen.bodies.count;
    if (!is_gas || contacts->has_old_contact) return INFINITY;
    return contacts->known_energy + CONTACT_ENERGY_MARGIN * auditor->books.body_peak * (double)contacts->unknown_count;
}

bool judge_contacts(FrameAuditor *auditor)
{
    Frame *now = &auditor->now;
    Contacts contacts = {.auditor = auditor, .rounding = gap_rounding(&now->seen)};
    judge_suspects(auditor);
    if (now->seen.has_radii) {
        if (!find_spheres(auditor, contacts.rounding) ||
            !near_pairs_visit(&auditor->near, &auditor->setup.box, visit_pair, &contacts))
            return false;
        if (auditor->near.gave_up) observe(auditor, SEEN_CROWDED, &now->seen, 0, 0, NULL);
    }
    for (size_t w = 0; w < auditor->setup.wall_count; w++) judge_wall(&contacts, w);
    now->elastic_energy = now->seen.has_radii && !auditor->near.gave_up ? elastic_energy(&contacts) : INFINITY;
    if (auditor->premises.has_scene && scene_is_cohesive(&auditor->setup)) {
        /* No frame shows which pairs a neck holds across a gap. */
        now->elastic_energy = INFINITY;
        for (size_t i = 0; i < now->seen.bodies.count; i++) now->tracks[i].loaded = true;
    }
    for (size_t i = 0; i < now->seen.bodies.count; i++) now->tracks[i].was_free |= !now->tracks[i].loaded;
    return !contacts.out_of_memory;
}
