#include "engines/impulse/planar/report.h"

#include "engines/impulse/explain.h"
#include "engines/impulse/planar/contacts.h"
#include "engines/impulse/planar/ties.h"
#include "space/geometry.h"
#include "working/eccentric.h"

static bool goes_before(const Planar *planar, uint32_t a, uint32_t b)
{
    return is_body(planar, a) == is_body(planar, b) ? a < b : is_body(planar, a);
}

void planar_sort_parties(const Planar *planar, Witnessed *parties, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const Witnessed own = parties[i];
        size_t place = i;
        for (; place > 0 && goes_before(planar, own.party, parties[place - 1].party); place--)
            parties[place] = parties[place - 1];
        parties[place] = own;
    }
}

static carom_party told_party(const Planar *planar, const Witnessed *seen, double t)
{
    carom_party told = {.id = planar->parties[seen->party].id};
    if (!is_body(planar, seen->party)) return told;
    const Pose pose = planar_pose_at(planar, seen->party, t, false);
    Body body = {.position = vec2_in_space(pose.position), .angle = pose.angle};
    if (planar->periodic) wrap_into_box(&planar->setup->box, &body);
    for (int after = 0; after < 2; after++) {
        const Twist twist = after ? pose.velocity : seen->before;
        body.velocity = vec2_in_space(twist.linear);
        body.spin = vec3(0, 0, twist.angular);
        *(after ? &told.after : &told.before) = body_state(&body);
    }
    return told;
}

static ImpactBody impact_body_of(const Party *party, const carom_state *state)
{
    return (ImpactBody){.velocity = vec3(state->velocity[0], state->velocity[1], 0),
                        .spin = vec3(0, 0, state->spin[2]),
                        .radius = party->shape == NULL ? party->radius : 0,
                        .inverse_mass = 1 / party->mass,
                        .inverse_inertia = party->inverse_inertia};
}

static Collider collider_of(const Planar *planar, const Witnessed *seen, double t)
{
    const Party *party = &planar->parties[seen->party];
    if (!is_free_body(planar, seen->party)) return (Collider){.id = party->id};
    const carom_party told = told_party(planar, seen, t);
    return (Collider){party->id, impact_body_of(party, &told.before), impact_body_of(party, &told.after)};
}

static void explain_outcome(Planar *planar, double t, const Witnessed *parties, size_t count, double loss)
{
    Colliders bodies = {0};
    for (size_t i = 0; i < count; i++) colliders_add(&bodies, collider_of(planar, &parties[i], t));
    say_net_changes(working_of(planar->journal, planar->setup), &bodies, loss);
}

/* Returns false unless it is an impact of two bodies, or of a body and a wall that stands still. */
static bool explain_point(Planar *planar, double t, const Witnessed *parties, size_t count,
                          const ImpactAccount *account)
{
    if (!account->is_alone || count != 2) return false;
    if (!is_body(planar, parties[1].party) && planar->parties[parties[1].party].stirs) return false;
    const Vec2 normal = account->normal.levers[0].linear, tangent = account->tangent.levers[0].linear;
    ContactPoint point = {.normal = vec2_in_space(normal), .tangent = vec2_in_space(tangent)};
    Collider sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side] = collider_of(planar, &parties[parties[0].party != account->normal.parties[side]], t);
        const double along = account->normal.levers[side].angular, across = account->tangent.levers[side].angular;
        const Vec3 lever = vec3(along * normal.y + across * tangent.y, -along * normal.x - across * tangent.x, 0);
        point.levers[side] = vec3_scale(lever, side == 0 ? 1 : -1);
    }
    point.pair = colliding_pair(sides[0], sides[1]);
    say_eccentric_impact(working_of(planar->journal, planar->setup), &point, account->point);
    return true;
}

/* A step leaves a link stretching or shortening a little, and its impulse does work on that. */
static void explain_loss_in_links(Working working, const ImpactAccount *account)
{
    const RouthPath path = routh_impact(&account->point);
    const double own = path.crushing_loss + path.friction_loss;
    const double scale = path.normal_impulse * fabs(account->point.normal_speed);
    if (agrees(own, account->loss) || without_round_off(account->loss - own, scale) == 0) return;
    derive(working, "The links give a little in a step, so their impulses take Ql", "Q + Ql", "J", "# + #", own,
           account->loss - own);
}

static void explain_impact(Planar *planar, double t, const Witnessed *parties, size_t count,
                           const ImpactAccount *account)
{
    const Working working = working_of(planar->journal, planar->setup);
    const double start = planar_time(planar);
    if (account->points != 1 || account->point.normal_speed == 0) {
        impulse_say_together(working, count, start, start + t);
        explain_outcome(planar, t, parties, count, account->loss);
        return;
    }
    const uint32_t *met = account->normal.parties;
    impulse_say_meeting(working, planar->parties[met[0]].id, planar->parties[met[1]].id,
                        (Instant){start, planar->span, t}, false);
    impulse_say_bounce(working);
    if (!explain_point(planar, t, parties, count, account)) {
        say_linked_impact(working, account->point);
        explain_loss_in_links(working, account);
        explain_outcome(planar, t, parties, count, account->loss);
    }
}

static void explain_link(Planar *planar, carom_event_kind kind, int64_t link, const ImpactAccount *account)
{
    Text *text = &planar->journal->explanation;
    if (kind == CAROM_WELD) {
        text_say(text, "They are sticky, so they are welded as they lie. %.6g J is lost.\n", account->loss);
    } else if (kind == CAROM_BREAK) {
        text_say(text, "An impact, or a force of %.6g N or more, has broken the link.\n",
                 link_of(planar, (size_t)link)->breaks_at);
    } else if (kind == CAROM_SLACK) {
        text_say(text, "The string bears no force at the end of this step, and its ends have come nearer.\n");
    } else {
        text_say(text, "The string reaches its length while it stretches at %.6g m/s. %.6g J is lost.\n",
                 account->closing_speed, account->loss);
    }
}

void planar_report(Planar *planar, carom_event_kind kind, double t, int64_t link, Witnessed *parties, size_t count,
                   const ImpactAccount *account)
{
    Journal *journal = planar->journal;
    if (!journal_wants_events(journal) || count == 0) return;
    planar_sort_parties(planar, parties, count);
    carom_party two[2], *told = count <= COUNT_OF(two) ? two : allocate(count, sizeof *told);
    if (!had_memory(planar, told != NULL)) return;
    for (size_t i = 0; i < count; i++) told[i] = told_party(planar, &parties[i], t);
    if (journal_wants_explanations(journal) && account != NULL) {
        if (kind == CAROM_IMPACT) {
            explain_impact(planar, t, parties, count, account);
        } else {
            explain_link(planar, kind, link, account);
            if (account->struck_count > 0 && account->loss > 0)
                explain_outcome(planar, t, account->struck, account->struck_count, account->loss);
        }
    }
    carom_event event = event_at(planar_time(planar) + t, kind);
    event.party_count = count;
    event.energy_lost = account != NULL ? account->loss : 0;
    event.link = link;
    journal_add(journal, &event, told);
    if (told != two) release(told);
}

void planar_report_link(Planar *planar, uint32_t tie, carom_event_kind kind, double t, double loss)
{
    Witnessed parties[2];
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        const uint32_t party = planar->ties.items[tie].parties[side];
        if (party != GROUND) parties[count++] = (Witnessed){party, planar_pose_at(planar, party, t, false).velocity};
    }
    planar_report(planar, kind, t, tie, parties, count, &(ImpactAccount){.loss = loss});
}

/* ---- Lasting contacts ---- */

static void explain_pair(Planar *planar, carom_event_kind kind, double force)
{
    const Working working = working_of(planar->journal, planar->setup);
    if (kind == CAROM_IMPACT)
        text_say(working.text,
                 "The gap closes in this step with no bounce, and is solved together with the "
                 "lasting contacts. It ends with a force of %.6g N.\n",
                 force);
    else
        impulse_say_change(working, kind, force);
}

static void report_pair(Planar *planar, const Pair *pair, carom_event_kind kind, double force)
{
    Witnessed parties[2];
    for (int side = 0; side < 2; side++) {
        const Mover *movers = kind == CAROM_IMPACT ? planar->before : planar->movers;
        parties[side] = (Witnessed){pair->parties[side], movers[pair->parties[side]].twist};
    }
    if (journal_wants_explanations(planar->journal)) explain_pair(planar, kind, force);
    planar_report(planar, kind, 0, -1, parties, 2, NULL);
}

static bool has_changed(const Pair *pair)
{
    return pair->lasting != pair->was_lasting || (pair->lasting && pair->slipping != pair->was_slipping);
}

/* Events belong to two parties, in however many places they touch. The first pair that has changed tells for all. */
static void report_change(Planar *planar, uint32_t index)
{
    const Pair *pair = &planar->pairs.items[index];
    bool lasts = false, lasted = false, slips = false, slipped = false;
    double force = 0;
    FOR_PAIRS_OF(i, planar, pair->parties[0])
    {
        const Pair *other = &planar->pairs.items[i];
        if (other->parties[1] != pair->parties[1]) continue;
        if (i < index && has_changed(other)) return;
        lasts |= other->lasting, lasted |= other->was_lasting;
        slips |= other->lasting && other->slipping, slipped |= other->was_lasting && other->was_slipping;
        force += other->forces[0] + other->forces[1];
    }
    if (lasts != lasted) {
        report_pair(planar, pair, lasts ? CAROM_REST : CAROM_LIFTOFF, force);
    } else if (slips != slipped && planar->setup->dimension == 2 && law_of(planar, pair)->static_friction > 0) {
        report_pair(planar, pair, slips ? CAROM_SLIP : CAROM_STICK, force);
    }
}

void planar_report_changes(Planar *planar)
{
    Tally *tally = &planar->totals.tally;
    for (size_t share = 0; share < planar->shares.count; share++) {
        const Sums *sums = &planar->shares.items[share];
        tally->collisions += sums->landings;
        tally->body_collisions += sums->body_landings;
        for (size_t i = share * PAIR_SHARE;
             sums->flagged > 0 && i < (share + 1) * PAIR_SHARE && i < planar->pairs.count; i++) {
            if (!journal_wants_events(planar->journal)) break;
            const Pair *pair = &planar->pairs.items[i];
            if (!pair->landed && !has_changed(pair)) continue;
            if (!journal_wants_event_of(planar->journal, planar->parties[pair->parties[0]].id,
                                        planar->parties[pair->parties[1]].id))
                continue;
            if (pair->landed) report_pair(planar, pair, CAROM_IMPACT, pair->forces[0] + pair->forces[1]);
            if (has_changed(pair)) report_change(planar, (uint32_t)i);
        }
    }
}
