#include "engines/impulse/planar/impact_report.h"

#include "engines/impulse/planar/contacts.h"

static void list_the_struck(Collision *collision)
{
    collision->parties.count = 0;
    for (const Member *member = collision->members.items; member < collision->members.items + collision->members.count;
         member++)
        if (member->is_struck && member->party != GROUND)
            PUSH(collision->planar, collision->parties, ((Witnessed){member->party, member->before}));
}

static void report_two(Collision *collision, const uint32_t parties[2], carom_event_kind kind, int64_t link)
{
    Planar *planar = collision->planar;
    Witnessed ends[2];
    size_t count = 0;
    for (int side = 0; side < 2; side++)
        if (parties[side] != GROUND)
            ends[count++] = (Witnessed){parties[side], member_of(collision, parties[side])->before};
    if (journal_wants_explanations(planar->journal)) {
        list_the_struck(collision);
        planar_sort_parties(planar, collision->parties.items, collision->parties.count);
        collision->account.struck = collision->parties.items;
        collision->account.struck_count = collision->parties.count;
    }
    planar_report(planar, kind, collision->t, link, ends, count, &collision->account);
}

/* A pair that parts too slowly to bounce again is in lasting contact from now on. */
static void note_struck_pair(Collision *collision, const Touch *touch)
{
    Planar *planar = collision->planar;
    Pair *pair = &planar->pairs.items[touch->index];
    pair->struck = true;
    for (uint32_t k = 0; k < touch->count; k++)
        pair->captured |= touch->captures[k] > 2 * speed_round_off(planar) &&
                          parting_speed(collision, touch, k) <= touch->captures[k] / 2;
    if (pair->piece != NONE || !measures_stress(&planar->setup->measure)) return;
    const Vec2 centre = planar->stances[pair->parties[0]].position;
    const Vec2 apart = vec2_sub(centre, vec2_add(planar->stances[pair->parties[1]].position, pair->shift));
    impact_log_add(&planar->journal->impacts,
                   (PairImpulse){vec2_in_space(vec2_sub(centre, planar_laps_of(planar, centre))), vec2_in_space(apart),
                                 vec2_in_space(touch->total_impulse)});
}

/* Returns whether any two struck each other. */
static bool report_contacts(Collision *collision)
{
    Planar *planar = collision->planar;
    bool has_impact = false, between_bodies = false;
    for (const Touch *touch = collision->touches.items; touch < collision->touches.items + collision->touches.count;
         touch++) {
        if (touch->is_string || !(touch->impulse > 0)) continue;
        note_struck_pair(collision, touch);
        has_impact = true;
        between_bodies |= planar->pairs.items[touch->index].piece == NONE;
    }
    planar->totals.tally.collisions += has_impact;
    planar->totals.tally.body_collisions += between_bodies;
    if (has_impact && journal_wants_events(planar->journal)) {
        list_the_struck(collision);
        planar_report(planar, CAROM_IMPACT, collision->t, -1, collision->parties.items, collision->parties.count,
                      &collision->account);
    }
    return has_impact;
}

/* The loss goes to the first event alone. */
void planar_report_impact(Collision *collision)
{
    Planar *planar = collision->planar;
    const bool has_impact = report_contacts(collision);
    for (const Touch *touch = collision->touches.items; touch < collision->touches.items + collision->touches.count;
         touch++) {
        Tie *tie = touch->is_string && touch->impulse > 0 ? &planar->ties.items[touch->index] : NULL;
        if (tie == NULL || (!tie->slack && (has_impact || !touch->has_snapped))) continue;
        if (has_impact) collision->account.loss = 0;
        tie->slack = false;
        report_two(collision, tie->parties, CAROM_TAUT, touch->index);
        collision->account.loss = 0;
    }
}

void planar_report_weld(Collision *collision, const uint32_t parties[2])
{
    report_two(collision, parties, CAROM_WELD, -1);
}
