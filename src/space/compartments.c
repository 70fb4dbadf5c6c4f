/* Segments and the box's outline are joined into sets as they touch. A segment that touches one set at two places
 * closes a loop. */
#include "space/compartments.h"

#include "base/memory.h"
#include "math/scalar.h"
#include "model/enclosure.h"

/* Fewer bodies are no gas, and more segments would take too long to try in pairs. */
enum { FEWEST_BODIES = 30, MOST_WALLS = 2000 };

/* As a share of the box. Ends that are closer are joined. */
static const double TOUCHING = 1e-9;

typedef struct {
    size_t parent;
    size_t touched_by; /* One more than the latest segment that touched this set, at `where`. */
    Vec3 where;
} Set;

typedef struct {
    const Setup *setup;
    Set *sets; /* One for each wall, and a last one for the outline. */
    double slack;
} Network;

static Set *set_of(const Network *network, size_t index)
{
    while (network->sets[index].parent != index) index = network->sets[index].parent;
    return &network->sets[index];
}

/* Returns whether that closes a loop. */
static bool touch(const Network *network, size_t segment, size_t other, Vec3 where)
{
    Set *set = set_of(network, other);
    if (set->touched_by == segment + 1) return vec3_length(vec3_sub(where, set->where)) > network->slack;
    set->touched_by = segment + 1;
    set->where = where;
    return false;
}

static bool is_inside(const Network *network, Vec3 point)
{
    const Setup *setup = network->setup;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++) {
        if (wall->shape == WALL_HALF_SPACE && vec3_dot(vec3_sub(point, wall->point), wall->normal) <= network->slack)
            return false;
    }
    return true;
}

static bool find_crossing(const Wall *a, const Wall *b, double slack, Vec3 *where)
{
    const Vec3 along_a = vec3_sub(a->to, a->from), along_b = vec3_sub(b->to, b->from), gap = vec3_sub(b->from, a->from);
    const double turn = vec3_cross(along_a, along_b).z;
    const double on_a = vec3_cross(gap, along_b).z / turn, on_b = vec3_cross(gap, along_a).z / turn;
    for (int k = 0; k < 4; k++) {
        *where = k % 2 ? a->to : a->from;
        if (vec3_length(vec3_sub(*where, k / 2 ? b->to : b->from)) <= slack) return true;
    }
    *where = vec3_add_scaled(a->from, along_a, on_a);
    return fabs(on_a - 0.5) <= 0.5 + slack / vec3_length(along_a) &&
           fabs(on_b - 0.5) <= 0.5 + slack / vec3_length(along_b);
}

static bool closes_loop(const Network *network, size_t index)
{
    const Wall *walls = network->setup->walls, *segment = &walls[index];
    const size_t outline = network->setup->wall_count;
    Vec3 where;
    if (!is_inside(network, vec3_scale(vec3_add(segment->from, segment->to), 0.5))) return false;
    if (!is_inside(network, segment->from) && touch(network, index, outline, segment->from)) return true;
    if (!is_inside(network, segment->to) && touch(network, index, outline, segment->to)) return true;
    for (size_t other = 0; other < index; other++) {
        if (walls[other].shape == WALL_SEGMENT && find_crossing(segment, &walls[other], network->slack, &where) &&
            is_inside(network, where) && touch(network, index, other, where))
            return true;
    }
    for (size_t other = 0; other <= outline; other++)
        if (network->sets[other].touched_by == index + 1) network->sets[other].parent = index;
    return false;
}

void warn_of_compartments(const Setup *setup, Journal *journal)
{
    if (setup->dimension != 2 || setup->initial_body_count < FEWEST_BODIES || setup->wall_count > MOST_WALLS) return;
    if (isnan(enclosure_volume(setup, instant(0)))) return;
    const Network network = {setup, allocate(setup->wall_count + 1, sizeof(Set)),
                             TOUCHING * vec3_length(vec3_sub(setup->box.max, setup->box.min))};
    journal->out_of_memory |= network.sets == NULL;
    if (network.sets == NULL) return;
    for (size_t i = 0; i <= setup->wall_count; i++) network.sets[i].parent = i;
    for (size_t i = 0; i < setup->wall_count; i++) {
        if (setup->walls[i].shape != WALL_SEGMENT || !closes_loop(&network, i)) continue;
        journal_warn(journal,
                     "%s closes off a part of the box, which pressure and packing still count as room; a wall with a "
                     "`point` and a `normal` takes that part away",
                     setup->walls[i].name);
        break;
    }
    release(network.sets);
}
