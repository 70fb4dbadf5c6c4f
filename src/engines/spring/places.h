/* A grain that reaches several walls at once: which of them are contacts, and what each remembers. See space/seams.h.
 */
#pragma once

#include "engines/spring/impacts.h"

static inline void begin_wall_contact(const Spring *spring, Slab *slab, WallContact *contact, double step)
{
    const Contact begun = contact_begin(spring, slab, contact->grain, wall_id(contact->wall), step);
    contact->touching = true;
    contact->history = begun.history;
    contact->trace = begun.trace;
}

/* For the walls near one grain, once `from` and `reaches` are set. A hidden wall no longer reaches, and its contact
 * goes on with the wall that hides it. Sets what contacts have in common. */
void join_seams(const Spring *spring, Slab *slab, WallContact *near, size_t count, double step);

/* Sets `from`, `reaches` and `common` for every wall near a grain. A second call at the same positions changes nothing.
 */
static inline void find_reach(const Spring *spring, Slab *slab, double step)
{
    const WallContacts *walls = &slab->walls;
    for (size_t first = 0, end = 0; first < walls->count; first = end) {
        const uint32_t grain = walls->items[first].grain;
        const Ball ball = spring->grains.balls[grain];
        size_t reached = 0;
        for (; end < walls->count && walls->items[end].grain == grain; end++) {
            WallContact *contact = &walls->items[end];
            contact->from = distance_to_wall(spring, contact->wall, ball.centre);
            contact->reaches = contact->from.distance < ball.radius - spring->settings.touch_tolerance;
            contact->common = (CommonShare){0};
            reached += contact->reaches | contact->touching;
        }
        if (reached > 1) join_seams(spring, slab, walls->items + first, end - first, step);
    }
}
