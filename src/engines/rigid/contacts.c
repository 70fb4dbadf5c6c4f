#include "engines/rigid/contacts.h"

#include "base/memory.h"
#include "engines/rigid/parts.h"
#include "space/geometry.h"
#include "space/pairs.h"
#include <float.h>
#include <string.h>

ShapePair pair_posed(const Rigid *rigid, const uint32_t part[2], Pose first, Pose second)
{
    const ShapePair pair = {{&rigid->parts[part[0]].shape, &rigid->parts[part[1]].shape}, {first, second}};
    if (!rigid->periodic || pair.shape[1]->half_space) return pair;
    const Vec3 separation = vec2_in_space(vec2_sub(first.position, second.position));
    second.position =
        vec2_add(second.position, vec2_of(vec3_sub(separation, nearest_image(&rigid->setup->box, separation))));
    return (ShapePair){{pair.shape[0], pair.shape[1]}, {first, second}};
}

ShapePair pair_at(const Rigid *rigid, const uint32_t part[2], double time)
{
    return pair_posed(rigid, part, part_pose_at(rigid, part[0], time), part_pose_at(rigid, part[1], time));
}

bool pair_can_touch(const Rigid *rigid, size_t a, size_t b)
{
    const Part *first = &rigid->parts[a], *second = &rigid->parts[b];
    const bool two_points =
        first->shape.reach + second->shape.reach == 0 && first->shape.edge_count + second->shape.edge_count == 0;
    return (first->free || second->free) && !two_points;
}

double pair_size(const Rigid *rigid, const uint32_t part[2])
{
    const Part *first = &rigid->parts[part[0]], *second = &rigid->parts[part[1]];
    if (first->shape.reach == 0) return part_size(rigid, second);
    return second->shape.reach == 0 ? part_size(rigid, first)
                                    : lesser(part_size(rigid, first), part_size(rigid, second));
}

double pair_touching_distance(const Rigid *rigid, const uint32_t part[2], const ShapePair *pair)
{
    double extent = 0;
    for (int side = 0; side < 2; side++) {
        const Part *one = &rigid->parts[part[side]];
        const Pose *pose = &pair->pose[side];
        const double turns = shape_has_corners(&one->shape) ? fabs(pose->angle) : 0;
        extent += fabs(pose->position.x) + fabs(pose->position.y) + one->shape.reach * (1 + turns);
        if (one->wall != NULL) extent += wall_swing_speed(one->wall) * rigid->clock.rounded;
    }
    return greater(TOUCHING_DISTANCE * pair_size(rigid, part), TOUCHING_ROUND_OFFS * DBL_EPSILON * extent);
}

double pair_round_off(const Rigid *rigid, const uint32_t part[2])
{
    const ShapePair pair = pair_at(rigid, part, 0);
    return pair_touching_distance(rigid, part, &pair) / pair_size(rigid, part);
}

ManifoldHints pair_hints(const Rigid *rigid, const uint32_t part[2], const ShapePair *pair, Vec2 last_normal)
{
    const Part *first = &rigid->parts[part[0]], *second = &rigid->parts[part[1]];
    return (ManifoldHints){
        .touching = pair_touching_distance(rigid, part, pair),
        .least_speed =
            MOTION_NOISE * (part_speed(first, pair->pose[0].velocity) + part_speed(second, pair->pose[1].velocity)),
        .last_normal = last_normal,
        .pull = vec2_sub(first->pull, second->pull),
        .thin_body = (first->free && shape_is_thin(&first->shape)) || (second->free && shape_is_thin(&second->shape)),
    };
}

/* ---- Near pairs ---- */

typedef struct {
    Rigid *rigid;
    double duration;
    bool out_of_memory;
} NearSearch;

/* The margin covers the touching distance, and the error of the bound on the speed. */
static double range_of(const NearSearch *search, size_t index)
{
    const Part *part = &search->rigid->parts[index];
    const Vec2 position = search->rigid->poses[index].position;
    const double range = part->shape.reach + part->top_speed * search->duration;
    return range * (1 + BROAD_PHASE_MARGIN) + BROAD_PHASE_MARGIN * search->rigid->length +
           BROAD_PHASE_ROUND_OFF * (fabs(position.x) + fabs(position.y));
}

/* A half-space is given no place, so that it pairs with nothing. */
static Ball ball_of(const void *context, size_t index)
{
    const NearSearch *search = context;
    if (search->rigid->parts[index].shape.half_space) return (Ball){vec3(NAN, NAN, NAN), 0};
    return (Ball){vec2_in_space(search->rigid->poses[index].position), range_of(search, index)};
}

static void note_pair(void *context, size_t a, size_t b, Vec3 separation)
{
    (void)separation;
    NearSearch *search = context;
    Rigid *rigid = search->rigid;
    if (!pair_can_touch(rigid, a, b)) return;
    search->out_of_memory |= !RESERVE(rigid->near, rigid->near_capacity, rigid->near_count + 1);
    if (!search->out_of_memory)
        rigid->near[rigid->near_count++] = (PartPair){{(uint32_t)(a < b ? a : b), (uint32_t)(a < b ? b : a)}};
}

bool find_near_pairs(Rigid *rigid, double duration)
{
    NearSearch search = {rigid, duration, false};
    const BallSet balls = {rigid->part_count, ball_of, &search};
    rigid->near_count = 0;
    if (!pairs_visit(&balls, &rigid->setup->box, rigid->setup->dimension, 0, note_pair, &search)) return false;
    for (size_t wall = rigid->body_count; wall < rigid->part_count; wall++) {
        const Shape *shape = &rigid->parts[wall].shape;
        for (size_t i = 0; shape->half_space && i < rigid->body_count; i++) {
            const double height =
                vec2_dot(shape->edges[0].normal, vec2_sub(rigid->poses[i].position, rigid->poses[wall].position));
            if (height <= range_of(&search, i) + range_of(&search, wall)) note_pair(&search, i, wall, vec3(0, 0, 0));
        }
    }
    return !search.out_of_memory;
}

/* Whether even the circles around them are well apart. */
static bool are_far_apart(const ShapePair *pair, double touching)
{
    const Vec2 separation = vec2_sub(pair->pose[0].position, pair->pose[1].position);
    const double reach = pair->shape[0]->reach + pair->shape[1]->reach + 4 * touching;
    if (pair->shape[1]->half_space) return vec2_dot(pair->shape[1]->edges[0].normal, separation) > reach;
    return vec2_dot(separation, separation) > square(reach);
}

bool pair_touches(const Rigid *rigid, const uint32_t part[2], double time, Vec2 last_normal, Manifold *manifold)
{
    const ShapePair pair = pair_at(rigid, part, time);
    const ManifoldHints hints = pair_hints(rigid, part, &pair, last_normal);
    if (are_far_apart(&pair, hints.touching)) return false;
    *manifold = manifold_find(&pair, &hints);
    return manifold->gap <= hints.touching;
}

void penetration_note(const Rigid *rigid, Penetration *deepest, const uint32_t part[2], double gap)
{
    const double depth = -gap / pair_size(rigid, part);
    if (depth > deepest->depth) *deepest = (Penetration){depth, {{part[0], part[1]}}};
}

Penetration deepest_penetration(const Rigid *rigid, double time)
{
    Penetration deepest = {0};
    for (size_t i = 0; i < rigid->near_count; i++) {
        Manifold manifold;
        const uint32_t *part = rigid->near[i].part;
        if (pair_touches(rigid, part, time, vec2(0, 0), &manifold))
            penetration_note(rigid, &deepest, part, manifold.gap);
    }
    return deepest;
}

/* ---- The list of contacts ---- */

static size_t place_in_list(const Rigid *rigid, const uint32_t part[2])
{
    size_t low = 0, high = rigid->contact_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (pair_precedes(rigid->contacts[middle].part, part)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Contact *contact_between(const Rigid *rigid, const uint32_t part[2])
{
    const size_t place = place_in_list(rigid, part);
    if (place == rigid->contact_count) return NULL;
    Contact *contact = &rigid->contacts[place];
    return contact->part[0] == part[0] && contact->part[1] == part[1] ? contact : NULL;
}

/* Thin shapes that lie together at the start are taken to be pressed together. */
static Vec2 first_normal(const Rigid *rigid, const uint32_t part[2])
{
    const Part *first = &rigid->parts[part[0]], *second = &rigid->parts[part[1]];
    const Vec2 push = vec2_sub(second->pull, first->pull);
    const bool thin = shape_is_thin(&first->shape) && shape_is_thin(&second->shape);
    return thin && rigid->tally.time == 0 && vec2_length(push) > 0 ? vec2_scale(push, 1 / vec2_length(push))
                                                                   : vec2(0, 0);
}

Contact *contact_add(Rigid *rigid, const uint32_t part[2], const Manifold *manifold)
{
    if (!RESERVE(rigid->contacts, rigid->contact_capacity, rigid->contact_count + 1)) return NULL;
    const size_t place = place_in_list(rigid, part);
    Contact *contact = &rigid->contacts[place];
    memmove(contact + 1, contact, (rigid->contact_count++ - place) * sizeof *contact);
    *contact = (Contact){.part = {part[0], part[1]}, .manifold = *manifold, .cause = CAUSE_TOUCH};
    return contact;
}

bool contacts_add_touching(Rigid *rigid)
{
    for (size_t i = 0; i < rigid->near_count; i++) {
        const uint32_t *part = rigid->near[i].part;
        Manifold manifold;
        if (contact_between(rigid, part) != NULL || !pair_touches(rigid, part, 0, first_normal(rigid, part), &manifold))
            continue;
        if (contact_add(rigid, part, &manifold) == NULL) return false;
    }
    return true;
}

void contacts_drop_parted(Rigid *rigid)
{
    size_t kept = 0;
    for (size_t i = 0; i < rigid->contact_count; i++) {
        Contact *contact = &rigid->contacts[i];
        const bool moves = rigid->parts[contact->part[0]].motion != MOTION_STILL ||
                           rigid->parts[contact->part[1]].motion != MOTION_STILL;
        if (moves && !contact_lasts(contact) &&
            !pair_touches(rigid, contact->part, 0, contact->manifold.normal, &contact->manifold))
            continue;
        if (kept != i) rigid->contacts[kept] = *contact;
        kept++;
    }
    rigid->contact_count = kept;
}

void contact_measure(const Rigid *rigid, Contact *contact, const Pose *poses)
{
    const ShapePair pair = pair_posed(rigid, contact->part, poses[contact->part[0]], poses[contact->part[1]]);
    contact->separation = vec2_sub(pair.pose[0].position, pair.pose[1].position);
    for (uint32_t k = 0; k < contact->manifold.count; k++) {
        const Gauge gauge = feature_gauge(&contact->manifold.features[k], pair.shape);
        contact->frame[k] = gauge_frame(&gauge, pair.pose);
    }
    contact_choose_friction_point(contact);
}

/* ---- Islands ---- */

static uint32_t root_of(Part *parts, uint32_t index)
{
    while (parts[index].root != index) index = parts[index].root = parts[parts[index].root].root;
    return index;
}

void sort_into_islands(Rigid *rigid, Contact **contacts, size_t count)
{
    Part *parts = rigid->parts;
    for (size_t i = 0; i < 2 * count; i++) {
        const uint32_t index = contacts[i / 2]->part[i % 2];
        parts[index].root = index;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t *part = contacts[i]->part;
        if (!parts[part[0]].free || !parts[part[1]].free) continue;
        const uint32_t first = root_of(parts, part[0]), second = root_of(parts, part[1]);
        parts[first].root = parts[second].root = first < second ? first : second;
    }
    /* Insertion keeps the order within each island, and the list is close to sorted already. */
    for (size_t i = 0; i < count; i++) {
        Contact *contact = contacts[i];
        contact->label = root_of(parts, contact->part[parts[contact->part[0]].free ? 0 : 1]);
        size_t place = i;
        for (; place > 0 && contacts[place - 1]->label > contact->label; place--) contacts[place] = contacts[place - 1];
        contacts[place] = contact;
    }
}

Island leading_island(Contact **contacts, size_t count)
{
    Island island = {contacts, 1};
    while (island.count < count && contacts[island.count]->label == contacts[0]->label) island.count++;
    return island;
}
