/* Taking links over from a state: the plastic impact of the velocities that they forbid, and their first tensions. */
#include "engines/spring/links.h"

/* The sweeps of a solve end when they change this share of what the first did, or after so many visits to a link.
 * The links' dashpots take what is left. */
static const double convergence = 1e-9;
enum { MOST_VISITS = 2000000, FEWEST_SWEEPS = 50 };

_Static_assert(sizeof(LinkMemory) == offsetof(LinkMemory, before) + 2 * sizeof(carom_state) &&
                   sizeof(LinkMemory) == sizeof((LinkMemory){0}.values),
               "`values` covers a link's memory");

bool import_links(Spring *spring, const State *state)
{
    const Setup *setup = spring->setup;
    if (setup->link_count == 0) return true;
    Links *links = spring->links =
        allocate(1, sizeof(Links) + setup->link_count * (sizeof(SoftLink) + sizeof(LinkState)));
    if (links == NULL) return false;
    links->told = memcpy(links->items + setup->link_count, state->links, setup->link_count * sizeof(LinkState));
    for (; links->count < setup->link_count; links->count++) {
        const LinkState *given = &state->links[links->count];
        links->items[links->count] =
            (SoftLink){.link = &setup->links[links->count],
                       .broken = given->broken,
                       .slack = given->slack,
                       .grains = {NO_GRAIN, NO_GRAIN},
                       .memory = {.force = given->broken ? 0 : given->force, .arms = {given->arms[0], given->arms[1]}}};
        links->whole += !given->broken;
    }
    return true;
}

void transfer_links(Archive *cache, Spring *spring)
{
    for (size_t i = 0; spring->links != NULL && i < spring->links->count; i++) {
        LinkMemory *memory = &spring->links->items[i].memory;
        archive_doubles(cache, memory->values, COUNT_OF(memory->values));
        for (size_t k = 0; k < COUNT_OF(memory->values); k++) archive_require(cache, isfinite(memory->values[k]));
    }
    if (spring->links != NULL) archive_double(cache, &spring->links->fastest_rate);
}

/* ---- Solving for all rods and strings together ---- */

/* The same solve serves impulses against rates, and tensions against accelerations. */
typedef struct {
    double excess; /* How fast the link would lengthen with no help from any. */
    double pull;
} Row;

typedef struct {
    Vec3 linear, angular;
} Change;

typedef struct {
    Spring *spring;
    Row *rows;       /* One for each link. */
    Change *changes; /* One for each grain: what the pulls do to it. */
} Solve;

static bool holds(const SoftLink *own)
{
    return !own->broken && !own->slack && is_stiff(own) && own->mass > 0;
}

static void add_pull(const Solve *solve, size_t index, double pull)
{
    const Spring *spring = solve->spring;
    const SoftLink *own = &spring->links->items[index];
    solve->rows[index].pull += pull;
    for (int end = 0; end < 2; end++) {
        if (!has_free_end(spring, own, end)) continue;
        const uint32_t grain = own->grains[end];
        const Vec3 force = vec3_scale(own->geometry.directions[end], -pull);
        Change *change = &solve->changes[grain];
        change->linear = vec3_add_scaled(change->linear, force, spring->grains.motions[grain].inverse_mass);
        change->angular = vec3_add_scaled(change->angular, vec3_cross(own->geometry.arms[end], force),
                                          inverse_inertia(spring, grain));
    }
}

/* Returns what is left of its excess, and gives how much of that a unit of pull takes away. */
static double excess_left(const Solve *solve, size_t index, double *mobility)
{
    const Spring *spring = solve->spring;
    const SoftLink *own = &spring->links->items[index];
    double excess = solve->rows[index].excess;
    *mobility = 0;
    for (int end = 0; end < 2; end++) {
        if (!has_free_end(spring, own, end)) continue;
        const uint32_t grain = own->grains[end];
        const Vec3 direction = own->geometry.directions[end], lever = vec3_cross(own->geometry.arms[end], direction);
        excess += vec3_dot(direction, solve->changes[grain].linear) + vec3_dot(lever, solve->changes[grain].angular);
        *mobility +=
            spring->grains.motions[grain].inverse_mass + vec3_dot(lever, lever) * inverse_inertia(spring, grain);
    }
    return excess;
}

/* Gauss-Seidel, in which a string never pushes. */
static void solve_pulls(const Solve *solve)
{
    const Links *links = solve->spring->links;
    double first_change = 0;
    for (size_t sweep = 0; sweep < FEWEST_SWEEPS + MOST_VISITS / links->count; sweep++) {
        double change = 0;
        for (size_t i = 0; i < links->count; i++) {
            if (!holds(&links->items[i])) continue;
            double mobility, more = excess_left(solve, i, &mobility);
            more /= mobility;
            if (links->items[i].link->kind == LINK_STRING) more = greater(more, -solve->rows[i].pull);
            add_pull(solve, i, more);
            change = greater(fabs(more) * mobility, change);
        }
        if (sweep == 0) first_change = change;
        if (!(change > convergence * first_change)) return;
    }
}

static void begin_solve(const Solve *solve)
{
    Spring *spring = solve->spring;
    memset(solve->changes, 0, spring->grains.count * sizeof *solve->changes);
    for (size_t i = 0; i < spring->links->count; i++) {
        SoftLink *own = &spring->links->items[i];
        LinkFrame frames[2];
        solve->rows[i] = (Row){0};
        if (own->broken) continue;
        stored_frames(spring, own, frames);
        own->geometry = geometry_between(spring, own->link, own->memory.arms, frames);
    }
}

/* ---- The impact ---- */

static void book_impulse(const Solve *solve, size_t index)
{
    Spring *spring = solve->spring;
    const SoftLink *own = &spring->links->items[index];
    const Row *row = &solve->rows[index];
    Rates given = {0};
    const Reaction on_wall = add_link_rates(spring, own, row->pull, &given);
    given.drag_power = row->pull * (row->excess + excess_left(solve, index, &(double){0})) / 2;
    book_rates(&spring->ledger, &given, 1);
    spring->tally.virial_integral += given.virial;
    if (link_has_wall(own->link)) reaction_add(&spring->walls.impulses[wall_index(own->link->parties[1])], &on_wall, 1);
}

static void remove_forbidden_velocities(const Solve *solve)
{
    Spring *spring = solve->spring;
    begin_solve(solve);
    for (size_t i = 0; i < spring->links->count; i++) {
        SoftLink *own = &spring->links->items[i];
        if (own->broken) continue;
        const double shortest = own->link->length * (1 - (own->memory.force > 0 ? WARNED_STRAIN : SLACK_STRAIN));
        own->slack = own->link->kind == LINK_STRING && own->geometry.length < shortest;
        solve->rows[i].excess = own->geometry.rate;
    }
    solve_pulls(solve);
    for (size_t i = 0; i < spring->links->count; i++)
        if (solve->rows[i].pull != 0) book_impulse(solve, i);
    for (size_t i = 0; i < spring->grains.count; i++) {
        Motion *motion = &spring->grains.motions[i];
        motion->velocity = vec3_add(motion->velocity, solve->changes[i].linear);
        motion->spin = vec3_add(motion->spin, solve->changes[i].angular);
    }
}

/* ---- The first tensions ---- */

/* Of its length, from the steady forces and from turning. */
static double free_acceleration(const Spring *spring, const SoftLink *own)
{
    const Link *link = own->link;
    const LinkGeometry *geometry = &own->geometry;
    LinkFrame frames[2];
    stored_frames(spring, own, frames);
    double acceleration = 0;
    for (int end = 0; end < 2; end++) {
        const Vec3 direction = geometry->directions[end], spin = frames[end].spin;
        const Vec3 of_origin = own->grains[end] != NO_GRAIN ? steady_acceleration(spring, own->grains[end])
                               : link_has_wall(link) ? spring->walls.poses[wall_index(link->parties[1])].acceleration
                                                     : vec3(0, 0, 0);
        acceleration +=
            vec3_dot(direction, vec3_add(of_origin, vec3_cross(spin, vec3_cross(spin, geometry->arms[end]))));

        const bool has_pulleys = link->over_count > 0;
        const Vec3 past =
            vec3_sub(geometry->velocities[end], has_pulleys ? vec3(0, 0, 0) : geometry->velocities[1 - end]);
        const Vec3 swing = vec3_across(past, direction);
        const double leg = vec3_length(has_pulleys ? link_leg(link, geometry, end)
                                                   : vec3_sub(geometry->ends[end], geometry->ends[1 - end]));
        if (leg > 0 && (has_pulleys || end == 0)) acceleration += vec3_dot(swing, swing) / leg;
    }
    return acceleration;
}

static void find_first_tensions(const Solve *solve)
{
    const Spring *spring = solve->spring;
    for (size_t i = 0; i < spring->links->count; i++) {
        const SoftLink *own = &spring->links->items[i];
        if (holds(own)) solve->rows[i].excess = free_acceleration(spring, own);
        if (!own->broken && !is_stiff(own)) add_pull(solve, i, link_spring_tension(own->link, &own->geometry));
    }
    solve_pulls(solve);
    for (size_t i = 0; i < spring->links->count; i++) spring->links->items[i].memory.force = solve->rows[i].pull;
}

/* Each rod and string starts with the give at which it bears its tension, so it does not ring. */
static void preload(const Spring *spring, SoftLink *own)
{
    const double stretch = own->geometry.length - own->link->length;
    own->memory.give = stretch - own->memory.force / holding_stiffness(own, holding_step(spring));
    if (own->link->kind == LINK_STRING && !(own->memory.force > 0)) own->memory.give = greater(stretch, 0);
}

bool start_links(Spring *spring, bool knows_forces)
{
    const Solve solve = {spring, allocate(spring->links->count, sizeof(Row)),
                         allocate(spring->grains.count, sizeof(Change))};
    const bool has_memory = solve.rows != NULL && solve.changes != NULL;
    if (has_memory) {
        remove_forbidden_velocities(&solve);
        begin_solve(&solve);
        if (!knows_forces) find_first_tensions(&solve);
        for (size_t i = 0; i < spring->links->count; i++)
            if (holds(&spring->links->items[i])) preload(spring, &spring->links->items[i]);
    }
    release(solve.rows);
    release(solve.changes);
    return has_memory;
}
