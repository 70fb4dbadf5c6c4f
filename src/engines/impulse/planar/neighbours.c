#include "engines/impulse/planar/neighbours.h"

#include "engines/impulse/planar/balls.h"
#include "engines/impulse/planar/pair_list.h"
#include "space/boundary/nearby.h"

/* Walls that travel are looked for this many steps ahead. */
enum { STEPS_OF_A_LIST = 12 };

/* Along each periodic axis. A step that would need more ends the run. */
enum { MOST_IMAGES = 64 };

/* A run of at least SHORTEST_RUN bodies, all within RADII_OF_A_RUN ball radii of the first, gets one search for walls.
 */
enum { SHORTEST_RUN = 3, RADII_OF_A_RUN = 5 };

/* Bodies that outrun a step have pairs with all others. Beyond this many, the run ends. */
enum { MOST_PAIRS = 100000, MOST_PAIRS_FOR_A_BODY = 100 };

typedef struct {
    Planar *planar;
    uint32_t body;
    bool afresh; /* The whole list is being made, so a pair that is found goes to `keys` for now. */
} Listing;

/* Several periodic copies of a plane may be one and the same. */
static bool repeats_a_wall(const Planar *planar, const PairKey *key)
{
    for (size_t i = planar->keys.count; planar->periodic && key->piece != NONE && i-- > 0;) {
        const PairKey *other = &planar->keys.items[i];
        if (other->parties[0] != key->parties[0]) break;
        if (other->piece == key->piece && other->site == key->site && other->shift.x == key->shift.x &&
            other->shift.y == key->shift.y)
            return true;
    }
    return false;
}

ALWAYS_INLINE void note_pair(const Listing *listing, uint32_t a, uint32_t b, uint32_t piece, uint32_t site, Vec2 shift)
{
    Planar *planar = listing->planar;
    const Party *own = &planar->parties[a], *other = &planar->parties[b];
    const bool was_joined = planar->ties.count > 0 && are_joined(&planar->ever_joined, own->id, other->id);
    if (was_joined && are_joined(&planar->joined, own->id, other->id)) return;
    const PairKey key = {{a, b}, piece, NONE, (uint16_t)site, was_joined && listing->afresh, shift};
    if (listing->afresh) {
        if (!repeats_a_wall(planar, &key)) PUSH(planar, planar->keys, key);
    } else {
        planar_add_pair(planar, &key);
    }
}

static bool has_room_for(const Listing *listing, uint32_t one, uint32_t other)
{
    Planar *planar = listing->planar;
    const size_t count = listing->afresh ? planar->keys.count : planar->pairs.count;
    if (count <= MOST_PAIRS + MOST_PAIRS_FOR_A_BODY * body_count_of(planar)) return true;
    planar->meets_too_many =
        planar->meets_too_many || (outruns_the_step(planar, one) && outruns_the_step(planar, other));
    return !planar->meets_too_many;
}

/* Each periodic image of `b` that is within reach makes a pair of its own. */
static void note_images(const Listing *listing, uint32_t a, uint32_t b, Vec3 apart, double reach)
{
    Planar *planar = listing->planar;
    const Box *box = &planar->setup->box;
    const Vec3 period = vec3_sub(box->max, box->min);
    double lowest[2] = {0, 0}, counts[2] = {1, 1};
    for (int k = 0; k < 2; k++) {
        if (box->boundary[k] != BOUNDARY_PERIODIC) continue;
        lowest[k] = ceil((apart.axis[k] - reach) / period.axis[k]);
        counts[k] = floor((apart.axis[k] + reach) / period.axis[k]) - lowest[k] + 1;
        planar->laps_too_often |= !(counts[k] <= MOST_IMAGES);
    }
    for (int i = 0; !planar->laps_too_often && i < counts[0]; i++) {
        for (int j = 0; j < counts[1]; j++) {
            const Vec2 shift = vec2((lowest[0] + i) * period.x, (lowest[1] + j) * period.y);
            if (square(apart.x - shift.x) + square(apart.y - shift.y) <= square(reach))
                note_pair(listing, a, b, NONE, 0, shift);
        }
    }
}

static void note_bodies(const Listing *listing, uint32_t one, uint32_t other)
{
    Planar *planar = listing->planar;
    const bool swap = planar->parties[other].free & ((other < one) | !planar->parties[one].free);
    const uint32_t a = swap ? other : one, b = swap ? one : other;
    const Party *first = &planar->parties[a], *second = &planar->parties[b];
    const bool are_points = first->radius + second->radius + first->growth + second->growth == 0;
    if (a == b || !first->free || (are_points && planar->setup->dimension == 2) || !has_room_for(listing, a, b)) return;
    const Vec3 apart = vec3_sub(first->ball.centre, second->ball.centre);
    const double reach = first->ball.radius + second->ball.radius;
    if (planar->periodic) {
        note_images(listing, a, b, apart, reach);
    } else if (square(apart.x) + square(apart.y) <= square(reach)) {
        note_pair(listing, a, b, NONE, 0, vec2(0, 0));
    }
}

static void note_piece(void *context, const PieceCopy *copy, const PiecePoint *nearest)
{
    (void)nearest;
    const Listing *listing = context;
    const Planar *planar = listing->planar;
    const Party *body = &planar->parties[listing->body];
    const Piece *piece = &planar->setup->wall_set->pieces[copy->piece];
    const Placed *form = &planar->piece_forms[copy->piece];
    const Vec2 laps = planar_laps_of(planar, vec2_of(body->ball.centre));
    Vec2 shift = vec2_add(vec2_of(copy->shift), laps);
    if (form->form == FORM_PLANE || form->form == FORM_LINE) {
        const Vec2 normal = form->shape->edges[0].normal;
        const bool turns = wall_turns_shape(&planar->setup->walls[piece->wall]);
        shift = vec2(normal.x != 0 || turns ? shift.x : 0, normal.y != 0 || turns ? shift.y : 0);
    }
    /* A copy must have the same bits from whichever lap it is found. */
    const Vec3 period = vec3_sub(planar->setup->box.max, planar->setup->box.min);
    if (shift.x != 0) shift.x = period.x * rint(shift.x / period.x);
    if (shift.y != 0) shift.y = period.y * rint(shift.y / period.y);
    const uint32_t sites = form->form != FORM_RING ? 1 : SITE_VERTICES + (body->shape ? body->shape->vertex_count : 0);
    for (uint32_t site = 0; site < sites; site++) {
        if (form->arc != NULL || (site != SITE_FIRST_END && site != SITE_LAST_END))
            note_pair(listing, listing->body, piece->wall + 1, copy->piece, site, shift);
    }
}

static void visit_walls(const Planar *planar, Ball ball, PieceVisitor *visit, void *context)
{
    const double time = planar_time(planar);
    const double span = planar->has_travelling_walls ? greater(planar->lists_until - time, 0) + planar->scales.step : 0;
    visit_nearby(planar->setup->wall_set, &(Vicinity){ball.centre, ball.radius, time, span, .states = planar->walls},
                 visit, context);
}

static void note_walls(Listing *listing)
{
    const Planar *planar = listing->planar;
    if (planar->setup->wall_count > 0 && planar->parties[listing->body].free)
        visit_walls(planar, wrapped_ball(planar, listing->body), note_piece, listing);
}

static void raise_flag(void *flag, const PieceCopy *copy, const PiecePoint *nearest)
{
    (void)copy, (void)nearest;
    *(bool *)flag = true;
}

static bool nears_a_wall(const Planar *planar, Ball ball)
{
    bool is_near = false;
    visit_walls(planar, ball, raise_flag, &is_near);
    return is_near;
}

/* The end of the run of the grid's slots whose balls are inside `about`. */
static size_t end_of_run(const Grid *grid, size_t slot, size_t end, Ball about)
{
    for (slot++; slot < end; slot++) {
        const Ball ball = grid_ball(grid, grid->index_of[slot]);
        if (!(vec3_length(vec3_sub(ball.centre, about.centre)) + ball.radius <= about.radius)) break;
    }
    return slot;
}

/* Bodies in nearby slots of the grid are near each other, so one search can clear a run of them. */
static void wall_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    const Grid *grid = &planar->grid;
    for (size_t slot = first; slot < end;) {
        Ball about = grid_ball(grid, grid->index_of[slot]);
        about.radius *= RADII_OF_A_RUN;
        const size_t last = end_of_run(grid, slot, end, about);
        const bool is_clear = last - slot >= SHORTEST_RUN && !nears_a_wall(planar, about);
        for (; !is_clear && slot < last; slot++) {
            const uint32_t body = (uint32_t)planar->first_body + grid->index_of[slot];
            Party *party = &planar->parties[body];
            party->nears_a_wall = party->free && nears_a_wall(planar, wrapped_ball(planar, body));
        }
        slot = last;
    }
}

static void ball_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    for (uint32_t i = (uint32_t)(planar->first_body + first); i < planar->first_body + end; i++) {
        Party *party = &planar->parties[i];
        party->ball = new_ball(planar, i, planar->next_span);
        party->escaped = party->nears_a_wall = false;
    }
}

static void build_grid(Planar *planar)
{
    const size_t count = body_count_of(planar);
    Ball *balls = allocate(count, sizeof *balls);
    for (size_t i = 0; balls != NULL && i < count; i++)
        balls[i] = wrapped_ball(planar, (uint32_t)(planar->first_body + i));
    planar->out_of_memory |=
        balls == NULL || !grid_build(&planar->grid, balls, count, &planar->setup->box, planar->setup->dimension);
    planar->escapees.count = 0;
    release(balls);
}

void planar_index_pairs(Planar *planar)
{
    build_grid(planar);
    planar_relink_pairs(planar);
}

void planar_list_pairs(Planar *planar)
{
    planar->lists_until = planar_time(planar) + STEPS_OF_A_LIST * planar->scales.step;
    planar->escapes = 0;
    planar_share_out(planar, body_count_of(planar), PARTY_SHARE, ball_share);
    build_grid(planar);
    planar->out_of_memory =
        planar->out_of_memory || !grid_find_pairs(&planar->grid, planar->host->simd, planar->host->threads);
    if (planar->out_of_memory) return;
    if (planar->setup->wall_count > 0) planar_share_out(planar, body_count_of(planar), PARTY_SHARE, wall_share);
    Listing listing = {.planar = planar, .afresh = true};
    const uint32_t first = (uint32_t)planar->first_body;
    planar->keys.count = 0;
    for (const PairChunk *chunk = planar->grid.chunks; chunk < planar->grid.chunks + planar->grid.chunk_count; chunk++)
        for (size_t i = 0; i < chunk->count; i++)
            note_bodies(&listing, first + chunk->items[i].a, first + chunk->items[i].b);
    for (listing.body = first; listing.body < planar->party_count; listing.body++)
        if (planar->parties[listing.body].nears_a_wall) note_walls(&listing);
    planar_renew_pairs(planar);
    planar->sums.effort += 2 * (body_count_of(planar) + planar->pairs.count);
}

void planar_add_pairs_of(Planar *planar, uint32_t body, const IndexList *near)
{
    Listing listing = {planar, body, false};
    for (size_t i = 0; i < near->count; i++) note_bodies(&listing, body, (uint32_t)planar->first_body + near->items[i]);
    note_walls(&listing);
}
