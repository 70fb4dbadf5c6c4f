#include "engines/spring/near_walls.h"

#include "engines/spring/impacts.h"

/* ---- Listing ---- */

typedef struct {
    PieceCopy copy;
    uint32_t wall;
    PiecePoint nearest;
} Found;

typedef struct {
    const Spring *spring;
    WallLists *lists;
    struct {
        Found *items;
        size_t count, capacity;
    } found; /* For one grain, by wall. */
    bool good;
} Lister;

/* A search gives the copies of a wall, and the pieces of each, in an order that does not depend on where it looks. */
static void note_piece(void *context, const PieceCopy *copy, const PiecePoint *nearest)
{
    Lister *lister = context;
    const uint32_t wall = lister->spring->setup->wall_set->pieces[copy->piece].wall;
    size_t place = lister->found.count;
    if (place == lister->found.capacity)
        lister->good &= RESERVE(lister->found.items, lister->found.capacity, place + 1);
    if (!lister->good) return;
    Found *found = lister->found.items;
    for (; place > 0 && found[place - 1].wall > wall; place--) found[place] = found[place - 1];
    found[place] = (Found){*copy, wall, *nearest};
    lister->found.count++;
}

static void find_pieces(Lister *lister, const Ball *ball)
{
    const Spring *spring = lister->spring;
    const Walls *walls = &spring->walls;
    const WallSet *set = spring->setup->wall_set;
    const double reach = ball->radius + spring->skin;
    lister->found.count = 0;
    for (size_t k = 0; k < walls->half_spaces.count; k++) {
        const uint32_t wall = walls->half_spaces.items[k];
        const PieceCopy copy = {.piece = set->of_wall[wall].first_piece};
        const PiecePoint nearest = nearest_on_wall(spring, wall, &copy, ball->centre);
        if (nearest.distance < reach) note_piece(lister, &copy, &nearest);
    }
    if (walls->piece_count == 0) return;
    const Vicinity vicinity = vicinity_of(spring, ball->centre, reach);
    visit_nearby(set, &vicinity, note_piece, lister);
}

static bool is_same_copy(const Found *one, const Found *other)
{
    return one->wall == other->wall && vec3_is_zero(vec3_sub(one->copy.shift, other->copy.shift));
}

static void add_near_wall(const Lister *lister, uint32_t grain, const Found *first, const Found *end)
{
    const Spring *spring = lister->spring;
    const Ball *ball = &spring->grains.balls[grain];
    const WallPose *pose = &spring->walls.poses[first->wall];
    const Vec3 centre = pose_point_to_wall(pose, vec3_sub(ball->centre, first->copy.shift));
    const bool screens = !spring->walls.motions[first->wall].is_flat &&
                         piece_is_convex(&spring->setup->wall_set->pieces[first->copy.piece]);
    WallLists *lists = lister->lists;
    const uint32_t start = (uint32_t)lists->pieces.count;
    for (const Found *found = first; found < end; found++) {
        NearPiece *piece = &lists->pieces.items[lists->pieces.count++];
        *piece = (NearPiece){.level = INFINITY, .piece = found->copy.piece, .contact = NO_CONTACT};
        PiecePoint nearest = found->nearest;
        nearest.normal = pose_vector_to_wall(pose, nearest.normal);
        if (screens && nearest.distance >= ball->radius) screen_piece(piece, centre, ball->radius, &nearest);
    }
    lists->near.items[lists->near.count++] =
        (NearWall){grain, first->wall, start, (uint32_t)lists->pieces.count, first->copy.shift};
}

static void list_for_grain(Lister *lister, uint32_t grain)
{
    WallLists *lists = lister->lists;
    find_pieces(lister, &lister->spring->grains.balls[grain]);
    const size_t count = lister->found.count;
    if (count == 0) return;
    lister->good = lister->good && lists->pieces.count + count < NO_CONTACT &&
                   RESERVE(lists->near.items, lists->near.capacity, lists->near.count + count) &&
                   RESERVE(lists->pieces.items, lists->pieces.capacity, lists->pieces.count + count);
    const Found *found = lister->found.items;
    for (size_t first = 0, end = 0; lister->good && first < count; first = end) {
        while (end < count && is_same_copy(&found[first], &found[end])) end++;
        add_near_wall(lister, grain, found + first, found + end);
    }
}

bool list_near_walls(const Spring *spring, size_t slab)
{
    Lister lister = {.spring = spring, .lists = &spring->slabs[slab].walls, .good = true};
    WallLists *lists = lister.lists;
    const uint32_t end = spring->setup->wall_count > 0 ? spring->grid.slab_start[slab + 1] : 0;
    for (uint32_t i = spring->grid.slab_start[slab]; i < end && lister.good; i++)
        if (is_own_and_free(spring, i)) list_for_grain(&lister, i);
    release(lister.found.items);
    return lister.good && RESERVE(lists->active.items, lists->active.capacity, lists->pieces.count);
}

WallContact *contact_with_piece(const Spring *spring, Slab *slab, const NearWall *near, NearPiece *piece)
{
    WallLists *lists = &slab->walls;
    if (piece->contact != NO_CONTACT) return &lists->contacts.items[piece->contact];
    slab->out_of_memory |= !RESERVE(lists->contacts.items, lists->contacts.capacity, lists->contacts.count + 1);
    if (slab->out_of_memory) return NULL;
    piece->contact = (uint32_t)lists->contacts.count;
    WallContact *contact = &lists->contacts.items[lists->contacts.count++];
    *contact = (WallContact){.grain = near->grain,
                             .wall = near->wall,
                             .copy = copy_of_piece(near, piece),
                             .radius = radius_against_piece(spring, near->grain, piece->piece)};
    return contact;
}

/* ---- Contacts that were there before ---- */

static const NearWall *first_near_wall(const WallLists *lists, uint32_t grain, uint32_t wall)
{
    size_t low = 0, high = lists->near.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const NearWall *near = &lists->near.items[middle];
        const bool earlier = near->grain < grain || (near->grain == grain && near->wall < wall);
        *(earlier ? &low : &high) = middle + earlier;
    }
    return lists->near.items + low;
}

/* The piece that a contact goes on with. */
typedef struct {
    const NearWall *near;
    NearPiece *piece;
    PiecePoint from;
    double turn; /* The square of the change in its normal. */
} Heir;

/* Among the copies of the contact's own piece, or among all the pieces of its wall. */
static Heir find_heir(const Spring *spring, const WallLists *lists, const Contact *contact, bool own_piece)
{
    const uint32_t grain = (uint32_t)contact->a, wall = (uint32_t)wall_index(contact->b);
    Heir best = {.turn = own_piece ? INFINITY : square(MOST_TURN_OF_CONTACT)};
    const NearWall *near = first_near_wall(lists, grain, wall), *end = lists->near.items + lists->near.count;
    for (; near < end && near->grain == grain && near->wall == wall; near++) {
        for (NearPiece *piece = lists->pieces.items + near->first; piece < lists->pieces.items + near->end; piece++) {
            if ((own_piece && piece->piece != contact->copy.piece) || piece_is_touched(lists, piece)) continue;
            const PieceCopy copy = copy_of_piece(near, piece);
            const PiecePoint from = nearest_on_wall(spring, wall, &copy, spring->grains.balls[grain].centre);
            const Vec3 change = vec3_sub(from.normal, contact->normal);
            const double turn = vec3_is_zero(contact->normal) ? 1 : vec3_dot(change, change);
            if (turn < best.turn || (turn == best.turn && from.distance < best.from.distance))
                best = (Heir){near, piece, from, turn};
        }
    }
    return best;
}

/* The grain may have been wrapped since its copy of the piece was noted. */
static void end_lost_contact(const Spring *spring, Slab *slab, Contact contact)
{
    const Piece *piece = &spring->setup->wall_set->pieces[contact.copy.piece];
    const WallPose *pose = &spring->walls.poses[piece->wall];
    if (spring->setup->walls[piece->wall].shape != WALL_HALF_SPACE) {
        const Vec3 middle = pose_point_to_world(pose, aabb_middle(piece_bounds(piece)));
        const Vec3 apart = vec3_sub(spring->grains.balls[contact.a].centre, middle);
        contact.copy.shift = vec3_sub(apart, nearest_image(&spring->setup->box, apart));
    }
    contact_end(spring, slab, &contact, 2 * spring->lag);
}

static void rejoin_wall(Spring *spring, const Contact *contact)
{
    Slab *slab = &spring->slabs[slab_of_ball(&spring->grid, (uint32_t)contact->a)];
    Heir heir = find_heir(spring, &slab->walls, contact, true);
    if (heir.piece == NULL) heir = find_heir(spring, &slab->walls, contact, false);
    WallContact *joined = heir.piece != NULL ? contact_with_piece(spring, slab, heir.near, heir.piece) : NULL;
    if (joined == NULL) {
        end_lost_contact(spring, slab, *contact);
        return;
    }
    heir.piece->level = INFINITY;
    joined->touching = true;
    joined->from = heir.from;
    joined->history = contact->history;
    joined->trace = contact->trace;
}

bool rejoin_walls(Spring *spring, Contacts *loose)
{
    for (size_t k = 0; k < loose->count; k++) rejoin_wall(spring, &loose->items[k]);
    loose->count = 0;
    for (Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        WallLists *lists = &slab->walls;
        for (size_t k = 0; lists->active.count < lists->contacts.count; k++)
            if (lists->pieces.items[k].contact != NO_CONTACT)
                lists->active.items[lists->active.count++] = lists->pieces.items[k].contact;
    }
    return slabs_have_memory(spring);
}

/* ---- For how long the lists hold ---- */

void anchor_walls(Spring *spring)
{
    Walls *walls = &spring->walls;
    bool turns_half_space = false;
    for (size_t k = 0; k < walls->moving.count; k++) {
        const uint32_t wall = walls->moving.items[k];
        turns_half_space |= walls->poses[wall].turned && spring->setup->walls[wall].shape == WALL_HALF_SPACE;
    }
    for (size_t w = 0; w < spring->setup->wall_count; w++) walls->motions[w].anchored_point = walls->motions[w].point;
    if (turns_half_space) walls->grain_bounds = bounds_of_grains(spring);
}

static double gain_of_wall(const Spring *spring, uint32_t index, Vec3 shift)
{
    const WallMotion *motion = &spring->walls.motions[index];
    const Vec3 moved = vec3_sub(vec3_sub(motion->point, motion->anchored_point), shift);
    if (motion->is_flat) return vec3_dot(moved, spring->setup->walls[index].normal);
    const WallPose *pose = &spring->walls.poses[index];
    if (!pose->turned) return vec3_length(moved);
    const double angle = vec3_length(pose->spin) * (spring->tally.time - time_of_step(spring, spring->anchored_at));
    return vec3_length(moved) + angle * lever_of_wall(spring, index, vec3_length(shift));
}

bool wall_lists_are_stale(const Spring *spring, double travel, Vec3 shift, double skin)
{
    const Walls *walls = &spring->walls;
    for (size_t k = 0; k < walls->moving.count; k++)
        if (travel + gain_of_wall(spring, walls->moving.items[k], shift) >= skin) return true;
    if (square(skin - travel) > vec3_dot(shift, shift)) return false;
    for (size_t k = 0; k < walls->half_spaces.count; k++)
        if (travel + gain_of_wall(spring, walls->half_spaces.items[k], shift) >= skin) return true;
    return walls->piece_count > 0;
}
