/* Grains that come and go, and those that jump over what they should have hit. */
#include "engines/spring/sources.h"

#include "engines/spring/layout.h"
#include "engines/spring/step.h"

enum { MOST_JUMPERS = 16 };

typedef struct {
    Spring *spring;
    double since_last; /* The time since sources and sinks last acted. */
} Traffic;

/* The interval is shorter than a contact, so a straight line is close to the path. A ghost has its owner's velocity,
 * so every rank finds the same of it. */
static void view_grain(void *context, size_t grain, FlowView *view)
{
    const Traffic *traffic = context;
    const Grains *grains = &traffic->spring->grains;
    *view = (FlowView){.path = {.position = grains->balls[grain].centre,
                                .velocity = grains->motions[grain].velocity,
                                .duration = traffic->since_last},
                       .radius = grains->balls[grain].radius,
                       .fixed = grains->roles[grain] & ROLE_FIXED,
                       .ghost = grains->roles[grain] & ROLE_GHOST};
}

static Body read_grain(void *context, size_t grain)
{
    return grains_body(&((const Traffic *)context)->spring->grains, grain);
}

/* What their springs held leaves with them. */
static bool drop_grains(void *context, const size_t *leaving, size_t count)
{
    Spring *spring = ((Traffic *)context)->spring;
    for (size_t k = 0; k < count; k++) spring->grains.roles[leaving[k]] |= ROLE_LEAVING;
    Contacts broken = {0};
    const bool good = take_contacts(spring, ROLE_LEAVING, &broken);
    for (size_t k = 0; k < broken.count; k++) {
        Touch touch = touch_between(spring, broken.items[k].a, broken.items[k].b);
        touch.overlap -= touch.closing_speed * spring->lag;
        sum_add(&spring->ledger.work, -normal_energy(spring, &touch));
    }
    contacts_release(&broken);
    return good;
}

/* The leader takes them all, and the next sort hands them to their owners. */
static bool add_grains(void *context, const Body *bodies, size_t count)
{
    Spring *spring = ((Traffic *)context)->spring;
    if (!grains_reserve(&spring->grains, spring->grains.count + count)) return false;
    for (const Body *body = bodies; body < bodies + count; body++) {
        spring->supply += body->mass * vec3_dot(body->velocity, body->velocity) / 2;
        if (team_leads(spring->team)) grains_append(&spring->grains, spring->setup, body, 0);
    }
    return true;
}

static void gather_bodies(void *context, BodyList *bodies)
{
    TEAM_GATHER(((Traffic *)context)->spring->team, *bodies);
}

static double sum_over_ranks(void *context, double value)
{
    return team_sum(((Traffic *)context)->spring->team, value);
}

bool pour_and_drain(Spring *spring, bool *changed)
{
    const uint64_t steps = spring->tally.steps, taken = steps - spring->clock.start_steps;
    const uint64_t last = steps - (taken < STEPS_PER_POUR ? taken : STEPS_PER_POUR);
    Traffic traffic = {spring, spring->tally.time - time_of_step(spring, last)};
    const FlowAccess access = {.setup = spring->setup,
                               .journal = spring->host->journal,
                               .flow = &spring->flow,
                               .ledger = &spring->ledger,
                               .time = spring->tally.time,
                               .lag = spring->lag,
                               .engine = &traffic,
                               .body_count = spring->grains.count,
                               .view = view_grain,
                               .read = read_grain,
                               .drop = drop_grains,
                               .add = add_grains,
                               .gather = gather_bodies,
                               .sum = sum_over_ranks,
                               .follower = !team_leads(spring->team)};
    return flow_apply(&access, changed);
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
