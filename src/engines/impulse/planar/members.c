#include "engines/impulse/planar/members.h"

#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/mechanism.h"
#include "engines/impulse/planar/narrow_phase.h"
#include "engines/impulse/planar/pair_list.h"
#include "engines/impulse/planar/sleep.h"
#include "engines/impulse/planar/ties.h"

/* Bodies in flight that touch are taken in at once, up to this many. */
enum { MOST_MEMBERS_AT_ONCE = 128 };

static bool add_member(Collision *collision, uint32_t party)
{
    Planar *planar = collision->planar;
    if (planar->parties[party].mark != NONE) return true;
    planar_wake(planar, party, collision->t);
    /* Flight books the work of a bound body's weight as dissipated, and the ends of the step take that back. */
    const double dissipated = planar->sums.dissipated;
    planar_fly(planar, party, collision->t, &planar->sums);
    collision->booked_otherwise += planar->sums.dissipated - dissipated;
    if (!PUSH(planar, collision->members, ((Member){.before = planar->movers[party].twist, .party = party})))
        return false;
    planar->parties[party].mark = (uint32_t)collision->members.count - 1;
    collision->in_flight &= !planar->parties[party].supported;
    return true;
}

bool collision_enlist(Collision *collision, uint32_t party)
{
    Planar *planar = collision->planar;
    size_t next = collision->members.count;
    if (!add_member(collision, party)) return false;
    for (; next < collision->members.count; next++) {
        const uint32_t body = collision->members.items[next].party;
        FOR_TIES_OF(i, planar, body)
        {
            Tie *tie = &planar->ties.items[i];
            if (tie->marked || tie->slot != NONE || tie->kind == LINK_STRING || tie->kind == LINK_SPRING) continue;
            if (!add_member(collision, other_of(tie->parties, body))) return false;
            tie->marked = true;
            for (int side = 0; side < 2; side++) member_of(collision, tie->parties[side])->is_tied = true;
            planar_add_rows(planar, &collision->mechanism, i, collision->t);
        }
    }
    return !planar->out_of_memory;
}

/* Two disks rub at their full radii, however they overlap. */
static void add_point(const Planar *planar, const Pair *pair, const Placed placed[2], const Patch *patch, uint32_t k,
                      Touch *touch)
{
    const bool are_disks = placed[0].form == FORM_DISK && placed[1].form == FORM_DISK;
    const Vec2 normal = patch->normal, offset = vec2_sub(placed[0].origin, placed[1].origin);
    const Vec2 arm = are_disks ? vec2_scale(normal, -placed[0].radius) : patch->points[k];
    const Vec2 other_arm = are_disks ? vec2_add_scaled(placed[1].hub, normal, placed[1].radius) : vec2_add(arm, offset);
    touch->couple = are_disks ? patch->separation : 0;
    touch->normals[touch->count] = row_along(planar, pair->parties, normal, arm, other_arm);
    touch->tangents[touch->count] = row_along(planar, pair->parties, vec2_perpendicular(normal), arm, other_arm);
    touch->captures[touch->count++] = planar_capture_speed(planar, pair, placed, patch, k);
}

void collision_add_pair(Collision *collision, uint32_t index)
{
    Planar *planar = collision->planar;
    Pair *pair = &planar->pairs.items[index];
    if (pair->in_impact || pair->joined || pair->passing || !PUSH(planar, collision->seen, index)) return;
    pair->in_impact = true;
    PatchHints hints = pair_hints(planar, pair, planar->span);
    const double reach = pair->lasting || pair->loaded
                             ? hints.touching + planar->scales.acceleration * square(planar->span) / 8
                             : hints.touching;
    hints.far = reach;
    Placed placed[2];
    Patch patch;
    Parting parting = pair->parting;
    pair_place_at(planar, pair, collision->t, placed);
    patch_find(placed, &hints, &parting, &patch);
    planar->sums.effort += 4;
    const ContactLaw *law = law_of(planar, pair);
    const bool is_rough = planar->setup->dimension == 2;
    Touch touch = {.growth = growth_of(planar, pair),
                   .restitution = law->restitution,
                   .friction = is_rough ? law->friction : 0,
                   .static_friction = is_rough ? law->static_friction : 0,
                   .index = index};
    for (uint32_t k = 0; k < patch.count; k++)
        if (patch.gaps[k] <= reach) add_point(planar, pair, placed, &patch, k, &touch);
    /* A pair that would stick or stop the run has an event of its own. */
    if (touch.count == 0 || law->sticky || pair_stops_the_run(planar, pair)) return;
    pair->normal = patch.normal;
    pair->is_turned = true;
    if (collision_enlist(collision, pair->parties[0]) && collision_enlist(collision, pair->parties[1]))
        PUSH(planar, collision->touches, touch);
}

void collision_add_string(Collision *collision, uint32_t index)
{
    Planar *planar = collision->planar;
    Tie *tie = &planar->ties.items[index];
    if (tie->kind != LINK_STRING || tie->marked || tie->slot != NONE) return;
    const Link *link = link_of(planar, index);
    const StringLook look = planar_look_at_string(planar, index, collision->t);
    if (look.excess < -TAUT_STRAIN * link->length - (tie->loaded ? look.capture * planar->span : 0)) return;
    if (!collision_enlist(collision, tie->parties[0]) || !collision_enlist(collision, tie->parties[1])) return;
    const LinkGeometry geometry = planar_tie_geometry(planar, index, planar->movers);
    Touch touch = {.normals = {path_row(tie->parties, &geometry)},
                   .captures = {look.capture},
                   .restitution = link->restitution,
                   .index = index,
                   .count = 1,
                   .is_string = true};
    for (int side = 0; side < 2; side++)
        touch.normals[0].levers[side] = twist_add_scaled((Twist){0}, touch.normals[0].levers[side], -1);
    tie->marked = PUSH(planar, collision->touches, touch);
    collision->string_count += tie->marked;
}

void collision_follow_strings(Collision *collision)
{
    Planar *planar = collision->planar;
    while (planar->ties.count > 0 && collision->strung_members < collision->members.count &&
           collision->string_count <= MOST_HELD_STRINGS) {
        const uint32_t party = collision->members.items[collision->strung_members++].party;
        FOR_TIES_OF(i, planar, party) collision_add_string(collision, i);
    }
    if (collision->factored_rows == collision->mechanism.count) return;
    planar_factor_rows(planar, &collision->mechanism);
    collision->factored_rows = collision->mechanism.count;
    planar->sums.effort += 4 * collision->mechanism.count;
}

void collision_explore(Collision *collision)
{
    Planar *planar = collision->planar;
    for (size_t k = 0; k < collision->members.count && !planar->out_of_memory; k++) {
        Member *member = &collision->members.items[k];
        const uint32_t party = member->party;
        const bool at_once =
            k < 2 || (collision->members.count < MOST_MEMBERS_AT_ONCE && !planar->parties[party].supported);
        if (member->is_explored || !planar->parties[party].free || !(member->is_struck || at_once)) continue;
        member->is_explored = true;
        planar_pairs_of(planar, party, &collision->pairs);
        for (size_t i = 0; i < collision->pairs.count; i++) collision_add_pair(collision, collision->pairs.items[i]);
        FOR_TIES_OF(i, planar, party) collision_add_string(collision, i);
    }
    collision_follow_strings(collision);
}
