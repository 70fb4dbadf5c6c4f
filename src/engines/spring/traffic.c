/* Grains that come and go, and those that jump over what they should have hit. */
#include "engines/spring/layout.h"
#include "engines/spring/step.h"

enum { MOST_JUMPERS = 16 };

/* After a drift the velocities are those of half a step ago, so the ledger takes a body where it was then. */
static void book_midway(Spring *spring, Body body, double sign)
{
    body.position = vec3_add_scaled(body.position, body.velocity, -spring->lag);
    ledger_book_body(&spring->ledger, spring->setup, &body, sign);
}

/* Every rank finds the same of a ghost as its owner does. */
static bool drain(Spring *spring, double *removed)
{
    Grains *grains = &spring->grains;
    bool any = false;
    for (size_t i = 0; i < grains->count && spring->setup->sink_count > 0; i++) {
        if (grains->roles[i] & ROLE_FIXED || !flow_is_in_sink(spring->setup, grains->balls[i].centre)) continue;
        if (is_own(spring, i)) book_midway(spring, grains_body(grains, i), -1);
        *removed += is_own(spring, i);
        grains->roles[i] |= ROLE_LEAVING;
        any = true;
    }
    Contacts broken = {0};
    const bool good = !any || take_contacts(spring, ROLE_LEAVING, &broken);
    for (size_t k = 0; k < broken.count; k++) {
        Touch touch = touch_between(spring, broken.items[k].a, broken.items[k].b);
        touch.overlap -= touch.closing_speed * spring->lag;
        sum_add(&spring->ledger.work, -normal_energy(spring, &touch));
    }
    contacts_release(&broken);
    return good;
}

static bool list_near_sources(const Spring *spring, BodyList *near)
{
    const Grains *grains = &spring->grains;
    for (size_t i = 0; i < grains->count; i++) {
        if (grains->roles[i] & (ROLE_GHOST | ROLE_LEAVING)) continue;
        if (!flow_is_near_source(spring->setup, grains->balls[i].centre, grains->balls[i].radius)) continue;
        if (!RESERVE(near->items, near->capacity, near->count + 1)) return false;
        near->items[near->count] = grains_body(grains, i);
        wrap_into_box(&spring->setup->box, &near->items[near->count++]);
    }
    TEAM_GATHER(spring->team, *near);
    return true;
}

static void admit(Spring *spring, Body body)
{
    const Vec3 acceleration =
        vec3_add_scaled(spring->setup->gravity, setup_kind(spring->setup, &body)->force, 1 / body.mass);
    body.velocity = vec3_add_scaled(body.velocity, acceleration, -spring->lag);
    spring->supply += body.mass * vec3_dot(body.velocity, body.velocity) / 2;
    if (!team_leads(spring->team)) return;
    book_midway(spring, body, 1);
    grains_append(&spring->grains, spring->setup, &body, 0);
}

static bool pour(Spring *spring, bool *changed)
{
    if (flow_next_turn(&spring->flow, spring->setup) > spring->tally.time) return true;
    BodyList bodies = {0};
    bool good = list_near_sources(spring, &bodies);
    const size_t first = bodies.count;
    good = good && flow_pour(&spring->flow, spring->setup, spring->host->journal, spring->tally.time, &bodies) &&
           grains_reserve(&spring->grains, spring->grains.count + bodies.count - first);
    for (size_t k = first; good && k < bodies.count; k++) admit(spring, bodies.items[k]);
    *changed |= bodies.count > first;
    body_list_release(&bodies);
    return good;
}

bool pour_and_drain(Spring *spring, bool *changed)
{
    double removed = 0;
    if (!drain(spring, &removed)) return false;
    removed = team_sum(spring->team, removed);
    spring->flow.removed += (uint64_t)removed;
    *changed = removed > 0;
    return pour(spring, changed);
}

/* Whether two balls met well inside the last step, and touch at neither end of it. */
static bool jumped_over_grain(const Spring *spring, size_t a, size_t b)
{
    const Grains *grains = &spring->grains;
    const Vec3 travel =
        vec3_scale(vec3_sub(grains->motions[a].velocity, grains->motions[b].velocity), spring->settings.step);
    const Vec3 after = nearest_image(&spring->setup->box, vec3_sub(grains->balls[a].centre, grains->balls[b].centre));
    const double reach = grains->balls[a].radius + grains->balls[b].radius;
    const double back = clamp(vec3_dot(after, travel) / vec3_dot(travel, travel), 0, 1);
    return vec3_length(vec3_add_scaled(after, travel, -back)) < 0.9 * reach && vec3_length(after) >= reach &&
           vec3_length(vec3_sub(after, travel)) >= reach;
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
