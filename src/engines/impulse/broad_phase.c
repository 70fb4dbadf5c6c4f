#include "engines/impulse/broad_phase.h"

#include "engines/impulse/contacts.h"
#include "engines/impulse/ties.h"
#include "engines/impulse/wall_pairs.h"
#include "engines/impulse/walls.h"

/* How far from its centre a body's surface can get in `span`, with a margin for round-off. */
ALWAYS_INLINE double reach_within(const Stepper *stepper, Party index, double speed, double span)
{
    const double travel = (speed + growth_of(stepper, index) + stepper->scales.acceleration * span / 2) * span;
    return (stepper->bodies.items[index].radius + travel) * (1 + SEARCH_MARGIN) + POINT_SKIN * stepper->scales.length;
}

static void bound_paths(Stepper *stepper, size_t first, size_t end, Share *share)
{
    Ball *balls = stepper->scratch;
    const double step = stepper->scales.step, hop = stepper->scales.acceleration * square(step);
    double fastest = 0, total = 0;
    for (size_t i = first; i < end; i++) {
        const Body *body = &stepper->bodies.items[i];
        const double speed = vec3_length(body->velocity);
        /* The solver is about to change the path of a supported body a little. */
        const double leeway = stepper->motions[i].supported ? hop + 2 * GENTLE_OVERLAP * body->radius : 0;
        balls[i] = (Ball){body->position, reach_within(stepper, (Party)i, speed, step) + leeway};
        fastest = greater(speed, fastest);
        total += balls[i].radius + body->position.x + body->position.y + body->position.z;
    }
    share->largest = isfinite(total) ? fastest : INFINITY;
}

Ball impulse_path_ball(const Stepper *stepper, Party body, double span)
{
    const Body *state = &stepper->bodies.items[body];
    return (Ball){state->position, reach_within(stepper, body, vec3_length(state->velocity), span)};
}

/* On straight relative paths, the squared distance never falls faster than at first. */
static void drop_distant_pairs(const void *context, PairChunk *chunk)
{
    const Stepper *stepper = context;
    const Body *bodies = stepper->bodies.items;
    const double twice_the_step = 2 * (1 + STEP_GRACE) * stepper->scales.step,
                 skin = POINT_SKIN * stepper->scales.length;
    size_t kept = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const IndexPair pair = chunk->items[i];
        const Body *a = &bodies[pair.a], *b = &bodies[pair.b];
        Vec3 offset = vec3_sub(a->position, b->position);
        if (stepper->scales.periodic) offset = nearest_image(&stepper->setup->box, offset);
        const double along = greater(vec3_dot(offset, vec3_sub(b->velocity, a->velocity)), 0);
        chunk->items[kept] = pair;
        kept += vec3_dot(offset, offset) - twice_the_step * along <=
                square((1 + SEARCH_MARGIN) * (a->radius + b->radius + skin));
    }
    chunk->count = kept;
}

static void drop_held_pairs(const void *context, PairChunk *chunk)
{
    const Stepper *stepper = context;
    size_t kept = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const IndexPair pair = chunk->items[i];
        chunk->items[kept] = pair;
        kept += !is_held(find_contact(stepper, pair_of(stepper, (Party)pair.a, (Party)pair.b)));
    }
    chunk->count = kept;
}

bool impulse_box_is_narrow(const Stepper *stepper)
{
    const double period = box_shortest_period(&stepper->setup->box);
    for (int l = 0; l < stepper->grid.level_count; l++) {
        if (4 * stepper->grid.levels[l].reach >= period) return true;
    }
    return false;
}

static bool has_straight_pairs(const Stepper *stepper)
{
    const Scales *scales = &stepper->scales;
    for (size_t i = 0; scales->acceleration > 0 && i < stepper->setup->kind_count; i++) {
        if (stepper->setup->kinds[i].fixed || scales->has.forces) return false;
    }
    return !scales->has.growth && !impulse_box_is_narrow(stepper);
}

/* Where there are contacts, the solver is yet to change the paths. */
static PairSieve *choose_sieve(const Stepper *stepper)
{
    if (stepper->contacts.count > 0 || has_ties(stepper)) return drop_held_pairs;
    return has_straight_pairs(stepper) ? drop_distant_pairs : NULL;
}

void impulse_find_pairs(Stepper *stepper)
{
    const Setup *setup = stepper->setup;
    const size_t shares = impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, bound_paths);
    for (size_t i = 0; i < shares; i++) stepper->peak_speed = greater(stepper->shares[i].largest, stepper->peak_speed);
    stepper->wall_pairs.count = stepper->grid.chunk_count = 0;
    if (stepper->out_of_memory || stepper->peak_speed == INFINITY) return;
    if (!grid_build(&stepper->grid, stepper->scratch, stepper->bodies.count, &setup->box, setup->dimension) ||
        !grid_sift_pairs(&stepper->grid, stepper->host->simd, stepper->host->threads, choose_sieve(stepper), stepper)) {
        stepper->out_of_memory = true;
        return;
    }
    impulse_pose_walls(stepper);
    impulse_find_wall_pairs(stepper);
}

void impulse_visit_pairs(Stepper *stepper, PairAction *action)
{
    const size_t lookahead = 8;
    for (size_t i = 0; i < stepper->wall_pairs.count; i++) {
        if (!moves_as_one(stepper, stepper->wall_pairs.items[i])) action(stepper, stepper->wall_pairs.items[i]);
    }
    for (size_t c = 0; c < stepper->grid.chunk_count; c++) {
        const PairChunk *chunk = &stepper->grid.chunks[c];
        for (size_t i = 0; i < chunk->count; i++) {
            if (i + lookahead < chunk->count) {
                prefetch_body(stepper, (Party)chunk->items[i + lookahead].a);
                prefetch_body(stepper, (Party)chunk->items[i + lookahead].b);
            }
            const Pair pair = pair_of(stepper, (Party)chunk->items[i].a, (Party)chunk->items[i].b);
            if (is_free(stepper, pair.a) && !moves_as_one(stepper, pair)) action(stepper, pair);
        }
    }
}

bool impulse_cover_path(Stepper *stepper, Party body)
{
    Motion *motion = &stepper->motions[body];
    if (motion->escaped) return true;
    const Body *state = &stepper->bodies.items[body];
    const Ball ball = grid_ball(&stepper->grid, body);
    const double needed = vec3_length(vec3_sub(state->position, ball.centre)) +
                          reach_within(stepper, body, vec3_length(state->velocity), stepper->duration - motion->clock);
    if (needed <= ball.radius) return false;
    if (grid_widen(&stepper->grid, body, needed)) return true;
    motion->escaped = true;
    impulse_add_party(stepper, &stepper->escapees, body);
    return true;
}

static void list_neighbours(Stepper *stepper, Party body, double span)
{
    PairList *neighbours = &stepper->neighbours;
    neighbours->count = 0;
    if (body < 0) {
        impulse_add_piston_neighbours(stepper, body);
        return;
    }
    const Ball ball = impulse_path_ball(stepper, body, span);
    stepper->out_of_memory |= !grid_find_near(&stepper->grid, stepper->host->simd, ball, &stepper->found);
    for (size_t i = 0; i < stepper->found.count; i++) {
        const Party other = (Party)stepper->found.items[i];
        if (other != body && !stepper->motions[other].escaped)
            impulse_add_pair(stepper, neighbours, pair_of(stepper, body, other));
    }
    for (size_t i = 0; i < stepper->escapees.count; i++) {
        const Party other = stepper->escapees.items[i];
        const Body *escapee = &stepper->bodies.items[other];
        const double left = stepper->duration - stepper->motions[other].clock;
        const double range = ball.radius + reach_within(stepper, other, taxicab_length(escapee->velocity), left);
        const Vec3 apart = nearest_image(&stepper->setup->box, vec3_sub(escapee->position, ball.centre));
        if (other != body && vec3_dot(apart, apart) <= square(range)) {
            impulse_add_pair(stepper, neighbours, pair_of(stepper, body, other));
        }
    }
    impulse_add_wall_neighbours(stepper, body, ball, span);
}

void impulse_find_neighbours(Stepper *stepper, Party body, double span)
{
    list_neighbours(stepper, body, span);
    if (!has_ties(stepper)) return;
    PairList *neighbours = &stepper->neighbours;
    size_t kept = 0;
    for (size_t n = 0; n < neighbours->count; n++) {
        if (!moves_as_one(stepper, neighbours->items[n])) neighbours->items[kept++] = neighbours->items[n];
    }
    neighbours->count = kept;
}
