/* Finding grains that a step has carried right over something that they should have hit. */
#include "engines/spring/impacts.h"
#include "engines/spring/step.h"

enum { MOST_JUMPERS = 16 };

/* Whether two balls met well inside the last step, and touch at neither end of it. */
static bool jumped_over_grain(const Spring *spring, size_t a, size_t b)
{
    const Grains *grains = &spring->grains;
    const Vec3 travel =
        vec3_scale(vec3_sub(grains->motions[a].velocity, grains->motions[b].velocity), spring->settings.step);
    const Vec3 after = nearest_image(&spring->setup->box, vec3_sub(grains->balls[a].centre, grains->balls[b].centre));
    const double reach = grains->balls[a].radius + grains->balls[b].radius;
    const double back = clamp(vec3_dot(after, travel) / vec3_dot(travel, travel), 0, 1);
    return vec3_length(vec3_add_scaled(after, travel, -back)) < TUNNELLING_DEPTH * reach &&
           vec3_length(after) >= reach && vec3_length(vec3_sub(after, travel)) >= reach;
}

static bool jumped_over_segment(const Spring *spring, size_t grain, const Wall *wall)
{
    const Ball *ball = &spring->grains.balls[grain];
    const Vec3 travel = vec3_scale(spring->grains.motions[grain].velocity, spring->settings.step);
    const Vec3 span = vec3_sub(wall->to, wall->from), after = vec3_sub(ball->centre, wall->from);
    const double crossing = vec3_cross(span, travel).z;
    const double back = vec3_cross(span, after).z / crossing, along = vec3_cross(after, travel).z / crossing;
    return back > 0 && back <= 1 && along > 0 && along < 1 &&
           wall_distance(&spring->setup->box, wall, ball->centre, 0).distance >= ball->radius;
}

static bool is_jumper(const Spring *spring, size_t grain)
{
    const double travel = vec3_length(spring->grains.motions[grain].velocity) * spring->settings.step;
    return 2 * travel > spring->settings.smallest_radius;
}

/* Each is tried against every other grain, so only the first few are. One is enough to fail the audit. */
void look_for_jumps(Spring *spring)
{
    const Setup *setup = spring->setup;
    size_t jumpers = 0;
    for (size_t a = 0; a < spring->grains.count && jumpers < MOST_JUMPERS; a++) {
        if (!is_jumper(spring, a)) continue;
        jumpers++;
        for (size_t b = 0; b < spring->grains.count; b++) {
            const bool counted = b == a || (b < a && is_jumper(spring, b)) || !(is_own(spring, a) || is_own(spring, b));
            if (!counted && jumped_over_grain(spring, a, b))
                note_crossing(spring, spring->slabs, (int64_t)a, (int64_t)b);
        }
        for (size_t w = 0; w < setup->wall_count && is_own(spring, a); w++)
            if (setup->walls[w].shape == WALL_SEGMENT && jumped_over_segment(spring, a, &setup->walls[w]))
                note_crossing(spring, spring->slabs, (int64_t)a, wall_id(w));
    }
}
