#include "engines/impulse/places.h"

#include "engines/impulse/contacts.h"
#include "space/seams.h"

/* A wall that moves is never part of another. A piece that the run stops at must be met, wherever it lies. */
static bool is_piece(const Stepper *stepper, Pair pair)
{
    return pair.b < 0 && !wall_moves(&stepper->setup->walls[wall_index(pair.b)]) &&
           !setup_stops_on_contact(stepper->setup, id_of(stepper, pair.a), pair.b);
}

Seam impulse_seam_between(const Stepper *stepper, Pair first, Pair second, double t)
{
    if (!stepper->scales.has_segments || first.a != second.a || first.b == second.b || !is_piece(stepper, first) ||
        !is_piece(stepper, second))
        return TWO_PLACES;
    const Vec3 centre = path_at(stepper, first.a, t).offset;
    double tolerance = touching_gap(stepper, first);
    PieceTouch touches[2];
    for (int i = 0; i < 2; i++) {
        const Wall *wall = &stepper->setup->walls[wall_index(i == 0 ? first.b : second.b)];
        touches[i] = piece_touch(wall, wall_distance(&stepper->setup->box, wall, centre, 0));
        tolerance += ROUND_OFF * (vec3_size(wall->point) + vec3_size(wall->from) + vec3_size(wall->to));
    }
    if (find_places(touches, 2, tolerance) == 2) return TWO_PLACES;
    return touches[0].place == 0 ? FIRST_STANDS : SECOND_STANDS;
}

Contact *impulse_held_at_same_place(const Stepper *stepper, Pair pair, double t, Seam *seam)
{
    if (pair.b >= 0 || !stepper->scales.has_segments) return NULL;
    Contact *contacts = stepper->contacts.items;
    for (uint32_t i = stepper->motions[pair.a].first_contact; i != NO_CONTACT; i = contacts[i].next) {
        if (!is_held(&contacts[i])) continue;
        *seam = impulse_seam_between(stepper, contacts[i].pair, pair, t);
        if (*seam != TWO_PLACES) return &contacts[i];
    }
    return NULL;
}

/* The old contact stays in the list until the review, which tells of both changes. */
static void pass_on(Stepper *stepper, Pair from, Pair to)
{
    const bool was_held = is_held(find_contact(stepper, to));
    Contact *next = impulse_set_contact(stepper, to, CONTACT_HELD), *last = find_contact(stepper, from);
    if (next == NULL) return;
    next->impulse = was_held ? vec3_add(next->impulse, last->impulse) : last->impulse;
    if (last->lasting && !next->lasting) next->taken_over = next->lasting = true;
    if (!was_held) {
        next->captured = last->captured;
        next->landing = last->landing;
        next->loaded = last->loaded;
        next->slipping = last->slipping;
        next->since_the_start = last->since_the_start;
    }
    last->state = CONTACT_LOOSE;
    last->impulse = vec3(0, 0, 0);
    last->lasting &= !last->taken_over;
}

static void follow_place(Stepper *stepper, Pair pair)
{
    Seam seam;
    const Contact *held = impulse_held_at_same_place(stepper, pair, 0, &seam);
    if (held == NULL) return;
    const Pair other = held->pair;
    if (seam == FIRST_STANDS) {
        if (is_held(find_contact(stepper, pair))) pass_on(stepper, pair, other);
    } else if (touch_at(stepper, pair, 0).gap <= widest_held_gap(stepper, size_of(stepper, pair), held->plastic)) {
        pass_on(stepper, other, pair);
    }
}

void impulse_follow_places(Stepper *stepper)
{
    if (!stepper->scales.has_segments) return;
    for (size_t i = 0; i < stepper->wall_pairs.count; i++) {
        const Pair pair = stepper->wall_pairs.items[i];
        if (is_supported(stepper, pair.a)) follow_place(stepper, pair);
    }
}
