/* Each sweep resolves the points that approach, in groups that are coupled. An impact takes in more bodies as it
 * spreads. */
#include "engines/impulse/planar/impact.h"

#include "engines/impulse/planar/chords.h"
#include "engines/impulse/planar/impact_report.h"
#include "engines/impulse/planar/mechanism.h"
#include "engines/impulse/planar/members.h"
#include "engines/impulse/planar/strike.h"
#include "engines/impulse/planar/ties.h"

/* The sweeps of an impact are finished as plastic after the first number and so many for each point, if they have
 * faded; or else after the cap for each point. As many plastic ones may follow. */
enum { FREE_SWEEPS = 12, FREE_SWEEPS_PER_TOUCH = 3, CAP_PER_TOUCH = 10, CAP_IN_FLIGHT = 5000, PLASTIC_SWEEPS = 12 };

void planar_collision_destroy(Collision *collision)
{
    if (collision == NULL) return;
    void *const lists[] = {collision->members.items, collision->touches.items, collision->pairs.items,
                           collision->seen.items,    collision->chosen.items,  collision->parties.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) release(lists[i]);
    planar_release_rows(&collision->mechanism);
    coulomb_release(&collision->problem);
    release(collision);
}

/* ---- Sweeps ---- */

static uint32_t root_of(Member *members, uint32_t member)
{
    while (members[member].group != member) member = members[member].group = members[members[member].group].group;
    return member;
}

static uint32_t group_of(const Collision *collision, const Touch *touch)
{
    const uint32_t *parties = touch->normals[0].parties;
    const Party *own = &collision->planar->parties[parties[0]];
    return root_of(collision->members.items, own->free ? own->mark : collision->planar->parties[parties[1]].mark);
}

static bool keeps_its_length(Collision *collision, const Touch *touch, double residue)
{
    return touch->is_string && touch->count > 0 && collision->string_count <= MOST_HELD_STRINGS &&
           fabs(parting_speed(collision, touch, 0)) <= greater(touch->captures[0], residue) &&
           !collision_is_locked(collision, &touch->normals[0]);
}

/* Lists the touches that approach and the strings that hold, or with `all` every one, and returns the fastest closing
 * speed. None is listed if strings that hold would be the only ones. */
static double choose(Collision *collision, bool all)
{
    Planar *planar = collision->planar;
    const double residue = RESIDUAL_CLOSING * collision->account.closing_speed;
    double fastest = 0;
    size_t holding = 0;
    collision->chosen.count = 0;
    for (uint32_t i = 0; i < collision->touches.count; i++) {
        Touch *touch = &collision->touches.items[i];
        for (uint32_t k = 0; k < 2; k++) {
            const double closing = k < touch->count ? -parting_speed(collision, touch, k) : 0;
            const bool approaches = k < touch->count && closing > greater(touch->captures[k], residue);
            touch->chosen[k] =
                (approaches || (all && k < touch->count)) && !collision_is_locked(collision, &touch->normals[k]);
            if (approaches && touch->chosen[k]) fastest = greater(closing, fastest);
        }
        if (touch->is_string && touch->chosen[0] && isfinite(link_of(planar, touch->index)->breaks_at) && !all) {
            planar_break(planar, touch->index, collision->t);
            touch->count = touch->chosen[0] = 0;
        }
        touch->has_snapped |= touch->chosen[0];
        touch->holds = !all && keeps_its_length(collision, touch, residue);
        touch->chosen[0] |= touch->holds;
        holding += touch->holds;
        if (touch->chosen[0] || touch->chosen[1]) PUSH(planar, collision->chosen, i);
    }
    if (holding == collision->chosen.count) collision->chosen.count = 0;
    planar->sums.effort += 1 + collision->touches.count / 2;
    return fastest;
}

/* Touches are coupled through free parties, and through links. */
static void strike_chosen(Collision *collision)
{
    const Party *parties = collision->planar->parties;
    Member *members = collision->members.items;
    uint32_t *chosen = collision->chosen.items, tied = NONE;
    const size_t count = collision->chosen.count;
    for (uint32_t k = 0; k < collision->members.count; k++) {
        if (members[k].is_tied && tied == NONE) tied = k;
        members[k].group = members[k].is_tied ? tied : k;
    }
    for (size_t c = 0; c < count; c++) {
        const uint32_t *ends = collision->touches.items[chosen[c]].normals[0].parties;
        if (parties[ends[0]].free && parties[ends[1]].free)
            members[root_of(members, parties[ends[0]].mark)].group = root_of(members, parties[ends[1]].mark);
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const uint32_t group = group_of(collision, &collision->touches.items[chosen[first]]);
        for (size_t c = end; c < count; c++) {
            const uint32_t touch = chosen[c];
            if (group_of(collision, &collision->touches.items[touch]) != group) continue;
            chosen[c] = chosen[end];
            chosen[end++] = touch;
        }
        collision_strike_group(collision, chosen + first, end - first);
    }
}

/* Sweeps that only die away would converge on a plastic impact. */
static FallbackKind reason_to_finish(const Collision *collision, size_t sweeps, double fastest)
{
    const size_t touches = collision->touches.count;
    const size_t free_sweeps = FREE_SWEEPS + FREE_SWEEPS_PER_TOUCH * touches;
    if (collision->collapses) return FALLBACK_STOPPED_COLLAPSE;
    if (!collision->in_flight && is_crowd(collision->planar) && sweeps > FREE_SWEEPS &&
        fastest < collision->account.closing_speed / 2)
        return FALLBACK_FADED_IMPACT;
    if (sweeps <= free_sweeps) return FALLBACK_COUNT;
    if (fastest < FADED_CLOSING * collision->account.closing_speed) return FALLBACK_FADED_IMPACT;
    if (collision->in_flight) return sweeps > free_sweeps + CAP_IN_FLIGHT ? FALLBACK_CAPPED_IMPACT : FALLBACK_COUNT;
    return sweeps > free_sweeps + CAP_PER_TOUCH * touches ? FALLBACK_STOPPED_COLLAPSE : FALLBACK_COUNT;
}

/* An impact that thousands of sweeps could not end would only begin again, as between walls that close in. */
static void stop_bouncing(Collision *collision)
{
    Planar *planar = collision->planar;
    for (const Touch *touch = collision->touches.items; touch < collision->touches.items + collision->touches.count;
         touch++) {
        if (touch->is_string) continue;
        Pair *pair = &planar->pairs.items[touch->index];
        const int last = chatter_limit(planar, pair) + EVENTS_PAST_THE_LIMIT * CHATTER_OF_A_BOUNCE;
        set_chatter(planar, pair, (int)greater(last - 2 * CHATTER_OF_A_BOUNCE, pair->chatter));
    }
}

static void sweep(Collision *collision)
{
    ImpactAccount *account = &collision->account;
    for (size_t plastic_sweeps = 0; plastic_sweeps < PLASTIC_SWEEPS && !collision->planar->out_of_memory;
         account->sweeps++) {
        collision_explore(collision);
        const double fastest = choose(collision, false);
        if (collision->chosen.count == 0) return;
        if (account->sweeps == 0) account->closing_speed = fastest;
        const FallbackKind reason =
            collision->is_plastic ? FALLBACK_COUNT : reason_to_finish(collision, account->sweeps, fastest);
        if (reason != FALLBACK_COUNT) {
            journal_note_fallback(collision->planar->journal, reason);
            if (reason == FALLBACK_CAPPED_IMPACT) stop_bouncing(collision);
            collision->is_plastic = true;
            choose(collision, true);
        }
        plastic_sweeps += collision->is_plastic;
        strike_chosen(collision);
    }
}

/* ---- Beginning and end ---- */

static Collision *begin(Planar *planar, double t)
{
    if (planar->collision == NULL) planar->collision = allocate(1, sizeof *planar->collision);
    Collision *collision = planar->collision;
    if (!had_memory(planar, collision != NULL)) return NULL;
    collision->planar = planar;
    collision->t = t;
    collision->members.count = collision->touches.count = collision->seen.count = 0;
    collision->mechanism.count = collision->factored_rows = 0;
    collision->string_count = collision->strung_members = 0;
    /* Links that give may be stretching. If they were rigid in the impact, their huge impulses would work on that. */
    collision->mechanism.softness = link_softness(planar);
    collision->is_plastic = collision->collapses = false;
    collision->in_flight = true;
    collision->account = (ImpactAccount){0};
    collision->booked_otherwise = planar->sums.dissipated;
    return collision;
}

static void end(Collision *collision)
{
    Planar *planar = collision->planar;
    for (const Member *member = collision->members.items; member < collision->members.items + collision->members.count;
         member++) {
        planar->parties[member->party].mark = NONE;
        if (member->is_struck && planar->parties[member->party].free) PUSH(planar, planar->deflected, member->party);
    }
    for (size_t i = 0; i < collision->seen.count; i++) planar->pairs.items[collision->seen.items[i]].in_impact = false;
    for (size_t j = 0; j < collision->mechanism.count; j++)
        planar->ties.items[collision->mechanism.rows[j].tie].marked = false;
    for (size_t i = 0; i < collision->touches.count; i++)
        if (collision->touches.items[i].is_string) planar->ties.items[collision->touches.items[i].index].marked = false;
    if (collision->string_count > MOST_HELD_STRINGS) journal_note_fallback(planar->journal, FALLBACK_PAIRWISE_IMPACT);
    planar->eventful = true;
}

static void resolve(Collision *collision)
{
    Planar *planar = collision->planar;
    const bool touches = collision->touches.count > 0;
    if (touches) collision_explore(collision);
    const bool is_smooth = touches && collision_moves_smoothly(collision);
    const double past_middle = collision->t - planar->span / 2;
    const double gained = is_smooth ? collision_leave_chords(collision, past_middle) : 0;
    if (touches) sweep(collision);
    collision->account.loss = planar->sums.dissipated - collision->booked_otherwise;
    if (collision->in_flight) planar->solver_loss -= collision->account.loss;
    if (!planar->out_of_memory) planar_report_impact(collision);
    if (is_smooth) planar->sums.dissipated -= gained + collision_accelerate(collision, -past_middle);
    end(collision);
}

void planar_collide(Planar *planar, uint32_t pair, double t)
{
    Collision *collision = begin(planar, t);
    if (collision == NULL) return;
    const Pair *first = &planar->pairs.items[pair];
    collision->collapses =
        first->chatter >= chatter_limit(planar, first) + EVENTS_PAST_THE_LIMIT / 2 * CHATTER_OF_A_BOUNCE;
    collision_add_pair(collision, pair);
    resolve(collision);
}

void planar_snap(Planar *planar, uint32_t string, double t)
{
    Collision *collision = begin(planar, t);
    if (collision == NULL) return;
    collision_add_string(collision, string);
    resolve(collision);
}

/* Keeps only the strings that are taut already. Any other has a snap of its own. */
static void gather_holding_strings(Collision *collision)
{
    collision_follow_strings(collision);
    for (Touch *touch = collision->touches.items; touch < collision->touches.items + collision->touches.count; touch++)
        touch->count = keeps_its_length(collision, touch, 0);
}

static void stop_stretching(Collision *collision)
{
    collision->is_plastic = true;
    for (size_t sweeps = 0; sweeps < PLASTIC_SWEEPS && collision->touches.count > 0; sweeps++) {
        const double fastest = choose(collision, false);
        if (collision->chosen.count == 0) return;
        if (sweeps == 0) collision->account.closing_speed = fastest;
        strike_chosen(collision);
    }
}

/* The new weld stops all motion between the two, while the other links keep their rates and taut strings hold. */
void planar_stick(Planar *planar, uint32_t index, double t)
{
    Collision *collision = begin(planar, t);
    if (collision == NULL) return;
    const Pair *pair = &planar->pairs.items[index];
    Mechanism *mechanism = &collision->mechanism;
    const bool is_ready =
        collision_enlist(collision, pair->parties[0]) && collision_enlist(collision, pair->parties[1]);
    if (is_ready && planar->setup->link_count > 0) gather_holding_strings(collision);
    const size_t old_rows = mechanism->count;
    const uint32_t weld = is_ready ? planar_weld(planar, pair, t) : NONE;
    if (weld != NONE) {
        planar_add_rows(planar, mechanism, weld, t);
        planar_factor_rows(planar, mechanism);
        double scale;
        do {
            for (size_t j = 0; j < mechanism->count; j++)
                mechanism->vector[j] = j < old_rows ? 0 : -row_rate(planar->movers, &mechanism->rows[j].row);
            planar_solve_rows(mechanism, mechanism->vector);
            scale = old_rows < mechanism->count
                        ? vec2_length(vec2(mechanism->vector[old_rows], mechanism->vector[old_rows + 1]))
                        : 0;
        } while (collision_break_links(collision, scale));
        collision_strike_links(collision);
        stop_stretching(collision);
        collision->account.loss = planar->sums.dissipated - collision->booked_otherwise;
        planar_report_weld(collision, pair->parties);
        planar->sums.effort += 10 + 4 * mechanism->count;
    }
    end(collision);
}
