#include "engines/rigid/places.h"

#include "engines/rigid/parts.h"
#include "engines/rigid/settle.h"

/* The side of the free body, if the other stands still; else -1. */
static int supported_side(const Rigid *rigid, const Contact *contact)
{
    for (int side = 0; side < 2; side++) {
        const Part *support = &rigid->parts[contact->part[1 - side]];
        if (!support->free && !part_is_driven(support)) return side;
    }
    return -1;
}

/* Where a point pushes its free body, and with what lever. */
typedef struct {
    uint32_t body;
    Vec2 direction;
    double arm;
} Push;

static bool find_push(const Rigid *rigid, const Contact *contact, int point, Push *push)
{
    const int side = supported_side(rigid, contact);
    if (side < 0 || !point_touches(contact, point)) return false;
    const Axis *normal = &contact->frame[point].normal;
    *push = (Push){contact->part[side], vec2_scale(normal->direction, side == 0 ? 1 : -1), normal->arm[side]};
    return true;
}

/* Point `index` of the island is point index % 2 of contact index / 2. Of two at one spot the earlier counts. A point
 * between two others is spare only if all are of one material. Sets `*joined` if an earlier contact shares its face. */
static bool is_spare(const Rigid *rigid, Island island, size_t index, bool *joined)
{
    const Contact *contact = island.contacts[index / 2];
    Push own, other;
    if (!find_push(rigid, contact, (int)(index % 2), &own)) return false;
    const double blur = SAME_PLACE * contact->touching, size = part_size(rigid, &rigid->parts[own.body]);
    bool repeated = false, before = false, behind = false;
    for (size_t i = 0; i < 2 * island.count; i++) {
        const Contact *rival = island.contacts[i / 2];
        if (rival->part[0] != own.body && rival->part[1] != own.body) continue;
        if (!find_push(rigid, rival, (int)(i % 2), &other)) continue;
        if (vec2_length(vec2_sub(own.direction, other.direction)) * size > blur) continue;
        *joined |= i / 2 < index / 2;
        repeated |= i < index && fabs(other.arm - own.arm) <= blur;
        if (contact_law(rigid, rival) != contact_law(rigid, contact)) continue;
        before |= other.arm < own.arm - blur;
        behind |= other.arm > own.arm + blur;
    }
    return repeated || (before && behind);
}

size_t mark_spare_points(const Rigid *rigid, Island island)
{
    size_t places = 0;
    for (size_t i = 0; i < island.count; i++) {
        bool joined = false;
        for (size_t point = 0; point < 2; point++)
            island.contacts[i]->spare[point] = island.count > 1 && is_spare(rigid, island, 2 * i + point, &joined);
        places += !joined;
    }
    return places;
}
