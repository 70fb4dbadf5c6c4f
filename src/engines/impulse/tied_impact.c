#include "engines/impulse/tied_impact.h"

#include "base/memory.h"
#include "engines/impulse/broad_phase.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/flight.h"
#include "engines/impulse/places.h"
#include "engines/impulse/respond.h"
#include "engines/impulse/tie_motion.h"
#include "engines/impulse/tie_solver.h"
#include "engines/impulse/tied_law.h"

/* A string that snaps more often than this in one step is left to the solver. */
enum { MOST_SNAPS = 16 };

void impulse_tied_impact_destroy(TiedImpact *impact)
{
    if (impact == NULL) return;
    impulse_rows_release(&impact->system);
    release(impact->moved.items);
    release(impact->motions);
    release(impact);
}

static TiedImpact *begin(Stepper *stepper, double t)
{
    Ties *ties = stepper->ties;
    if (ties->impact == NULL) ties->impact = allocate(1, sizeof *ties->impact);
    TiedImpact *hit = ties->impact;
    stepper->out_of_memory |= hit == NULL;
    if (hit == NULL) return NULL;
    impulse_rows_clear(&hit->system, ties->compliance);
    hit->system.analysed = hit->has_broken_a_tie = false;
    hit->meeting_count = hit->moved.count = hit->motion_count = 0;
    hit->cause = NULL;
    hit->t = t;
    ties->impact_count++;
    return hit;
}

/* ---- Gathering ---- */

static Vec3 any_tangent(Vec3 normal)
{
    return vec3_unit(vec3_cross(normal, fabs(normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
}

static void add_meeting_rows(Stepper *stepper, TiedImpact *hit, const Impact *impact)
{
    RowSystem *system = &hit->system;
    const Pair pair = impact->pair;
    const Vec3 normal = impact->law.normal, tangent = any_tangent(normal);
    const Vec3 directions[] = {normal, tangent, vec3_cross(normal, tangent)};
    Row row = {.owner = (uint32_t)hit->meeting_count, .nodes[0] = impulse_node_of(stepper, system, pair.a, hit->t)};
    row.nodes[1] = can_move(stepper, pair.b)
                       ? impulse_node_of(stepper, system, pair.b, hit->t)
                       : impulse_add_fixed_node(system, (NodeMotion){.velocity = impact->before[1].velocity});
    for (int r = 0; r < 3; r++) {
        row.kind = r == 0 ? ROW_NORMAL : ROW_FRICTION;
        for (int k = 0; k < 2; k++) {
            row.linear[k] = vec3_scale(directions[r], 1 - 2 * k);
            row.angular[k] = vec3_scale(vec3_cross(directions[r], normal), impact->before[k].radius);
        }
        impulse_rows_add(system, row);
    }
}

static void add_meeting(Stepper *stepper, TiedImpact *hit, Pair pair)
{
    if (!impulse_rows_reserve(&hit->system, 3)) return;
    Meeting meeting = {.impact = impulse_compute_impact(stepper, pair, hit->t), .row = (uint32_t)hit->system.row_count};
    meeting.impact.law.restitution = law_of(stepper, pair)->restitution;
    meeting.impact.outcome = (ImpactOutcome){0};
    add_meeting_rows(stepper, hit, &meeting.impact);
    hit->meetings[hit->meeting_count++] = meeting;
}

static bool is_in_a_pile(const Stepper *stepper, Party party)
{
    return motion_of(stepper, party)->stacked && !is_tied(stepper, party);
}

/* Whatever is left out has an impact of its own straight after, if it then closes. */
static bool takes_part(const Stepper *stepper, const TiedImpact *hit, Pair pair)
{
    if (hit->meeting_count == MOST_MEETINGS || is_in_a_pile(stepper, pair.a) || is_in_a_pile(stepper, pair.b) ||
        is_sticky(stepper, pair) || touch_at(stepper, pair, hit->t).gap > touching_gap(stepper, pair) ||
        stops_the_run(stepper, pair))
        return false;
    for (size_t m = 0; m < hit->meeting_count; m++) {
        const Pair other = hit->meetings[m].impact.pair;
        if (same_pair(other, pair) || impulse_seam_between(stepper, other, pair, hit->t) != TWO_PLACES) return false;
    }
    return impulse_held_at_same_place(stepper, pair, hit->t, &(Seam){0}) == NULL;
}

static void add_tie(Stepper *stepper, TiedImpact *hit, Tie *tie)
{
    tie->impact = stepper->ties->impact_count;
    tie->held = true;
    tie->pulled = false;
    impulse_add_tie_rows(stepper, &hit->system, tie, hit->t);
}

/* A spring gives its impulses at the ends of a step, so in between the body's velocity is ahead of the true one or
 * behind it. This row makes up for that during the impact. Its `least` holds the impulse. */
static void add_lag(Stepper *stepper, TiedImpact *hit, uint32_t node, uint32_t end)
{
    if (stepper->cuts > 0 || !impulse_rows_reserve(&hit->system, 1)) return;
    const Tie *spring = tie_at(stepper, end);
    const LinkGeometry geometry = impulse_tie_geometry(stepper, spring, hit->t);
    const Vec3 pull = vec3_scale(geometry.directions[end % 2], -1);
    const uint32_t nothing = impulse_add_fixed_node(&hit->system, (NodeMotion){0});
    Row row = {.kind = ROW_LAG, .nodes = {node, nothing}};
    row.linear[0] = pull;
    row.angular[0] = vec3_cross(geometry.arms[end % 2], pull);
    row.least = link_spring_tension(spring->link, &geometry) * (hit->t - stepper->span / 2);
    impulse_rows_add(&hit->system, row);
}

static bool is_at_its_length(const Stepper *stepper, const Tie *string, double t)
{
    const LinkGeometry geometry = impulse_tie_geometry(stepper, string, t);
    return string->link->length - geometry.length <= impulse_string_round_off(string, &geometry);
}

static void gather_at(Stepper *stepper, TiedImpact *hit, uint32_t node)
{
    const Party party = hit->system.nodes[node].party;
    impulse_add_party(stepper, &hit->moved, party);
    for (uint32_t end = knot_of(stepper, party)->first_end; end != NO_END; end = next_end(stepper, end)) {
        Tie *tie = tie_at(stepper, end);
        if (tie->link->kind == LINK_SPRING) {
            add_lag(stepper, hit, node, end);
        } else if (tie->impact != stepper->ties->impact_count &&
                   (tie->held || is_at_its_length(stepper, tie, hit->t))) {
            add_tie(stepper, hit, tie);
        }
    }
    if (is_in_a_pile(stepper, party)) return;
    impulse_find_neighbours(stepper, party, 0);
    for (size_t n = 0; n < stepper->neighbours.count; n++) {
        if (takes_part(stepper, hit, stepper->neighbours.items[n]))
            add_meeting(stepper, hit, stepper->neighbours.items[n]);
    }
}

/* ---- Hops ---- */

static void apply_lags(RowSystem *system, double sign)
{
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        if (row->kind == ROW_LAG) row_apply(system, row, sign * row->least);
    }
}

/* The two lags of a spring cancel, so only their work is booked. */
static void book_hops(Stepper *stepper, TiedImpact *hit)
{
    const RowSystem *system = &hit->system;
    double lost = 0;
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        if (row->kind == ROW_LAG) lost -= row_work(system, row, 0);
    }
    stepper->sums.dissipated += lost;
    lost += impulse_book_ties(stepper, system, false);
    for (size_t m = 0; m < hit->meeting_count; m++)
        lost += impulse_book_meeting(stepper, hit, &hit->meetings[m]).dissipated;
    stepper->contact_loss += lost;
}

/* A taut string may push here, as it only takes back part of its own first impulse. */
static void end_hops(Stepper *stepper, TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    apply_lags(system, 1);
    for (Row *row = system->rows; row < system->rows + system->row_count; row++) {
        const Tie *tie = row->kind == ROW_TIE ? owner_of(stepper, row) : NULL;
        if (tie != NULL && tie != hit->cause && !tie->state->slack) impulse_row_switch_on(system, row, 0, -INFINITY);
    }
    impulse_rows_solve(system);
    book_hops(stepper, hit);
}

/* No pair that touches is left closing, so the sweep cannot meet it again at once. One that is pressed shut makes a hop
 * of its own. */
static void begin_hops(Stepper *stepper, TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    const double left = stepper->span - hit->t;
    impulse_rows_start_afresh(system);
    impulse_hold_rates(stepper, system, 0);
    impulse_aim_ties(stepper, system, hit->t, left);
    apply_lags(system, -1);
    for (const Meeting *meeting = hit->meetings; meeting < hit->meetings + hit->meeting_count; meeting++) {
        const Touch *touch = &meeting->impact.touch;
        const double hop = meeting->captured ? greater(touch->pressing, 0) * hop_time(touch, left) / 2 : 0;
        impulse_row_switch_on(system, &system->rows[meeting->row], meeting->impact.law.growth + hop, 0);
    }
    impulse_solve_aimed(stepper, system, hit->t, left);
    book_hops(stepper, hit);
}

/* As for any impact of a supported body, part of the loss may be energy that its contacts had lent it. */
static void return_hop_energy(Stepper *stepper, const TiedImpact *hit, double lost)
{
    double mass = 0;
    for (size_t i = 0; i < hit->moved.count; i++) mass += 1 / inverse_mass_of(stepper, hit->moved.items[i]);
    stepper->contact_loss += clamp(lost, 0, mass * square(stepper->scales.acceleration * stepper->span / 2) / 2);
}

/* ---- What has happened ---- */

static void read_ends(const RowSystem *system, const Row *row, ImpactBody ends[2])
{
    for (int k = 0; k < 2; k++) {
        ends[k].velocity = system->nodes[row->nodes[k]].now.velocity;
        ends[k].spin = system->nodes[row->nodes[k]].now.spin;
    }
}

static void note_motions(TiedImpact *hit, bool after)
{
    const RowSystem *system = &hit->system;
    for (Meeting *meeting = hit->meetings; meeting < hit->meetings + hit->meeting_count; meeting++) {
        Impact *impact = &meeting->impact;
        read_ends(system, &system->rows[meeting->row], after ? impact->after : impact->before);
        if (!after) impact->touch.closing = closing_speed(&impact->before[0], &impact->before[1], &impact->law);
    }
}

static void keep_node_motions(Stepper *stepper, TiedImpact *hit)
{
    const RowSystem *system = &hit->system;
    if (!RESERVE(hit->motions, hit->motion_capacity, system->node_count)) {
        stepper->out_of_memory = true;
        return;
    }
    hit->motion_count = system->node_count;
    for (size_t k = 0; k < hit->motion_count; k++) hit->motions[k] = system->nodes[k].now;
}

/* The bodies whose motions were kept, before and now. */
static Colliders colliders_of(const Stepper *stepper, const TiedImpact *hit)
{
    Colliders colliders = {0};
    for (size_t k = 0; k < hit->motion_count; k++) {
        const Party party = hit->system.nodes[k].party;
        if (party == NO_PARTY || party < 0) continue;
        const ImpactBody now = impulse_impact_body(stepper, party);
        Collider collider = {id_of(stepper, party), now, now};
        collider.before.velocity = hit->motions[k].velocity;
        collider.before.spin = hit->motions[k].spin;
        colliders_add(&colliders, collider);
    }
    return colliders;
}

static CoupledImpulse impulse_of(const Stepper *stepper, const TiedImpact *hit, const Row *row)
{
    const Tie *tie = row->kind == ROW_TIE ? owner_of(stepper, row) : NULL;
    const Impact *impact = tie == NULL ? &hit->meetings[row->owner].impact : NULL;
    CoupledImpulse impulse =
        tie == NULL ? (CoupledImpulse){.ids = {id_of(stepper, impact->pair.a), id_of(stepper, impact->pair.b)},
                                       .drive = impact->law.growth,
                                       .restitution = impact->law.restitution}
                    : (CoupledImpulse){.kind = is_string(tie) ? IMPULSE_OF_STRING : IMPULSE_OF_HOLD,
                                       .ids = {tie->link->parties[0], tie->link->parties[1]},
                                       .link = tie->link->name,
                                       .restitution = is_string(tie) ? tie->link->restitution : 0};
    for (int k = 0; k < 2; k++) {
        const Node *node = &hit->system.nodes[row->nodes[k]];
        impulse.directions[k] = row->linear[k];
        impulse.levers[k] = tie != NULL ? tie->geometry.arms[k] : vec3_scale(row->linear[k], -impact->before[k].radius);
        if (node->party == NO_PARTY) impulse.drive -= rate_of_side(row, k, &node->now);
    }
    return impulse;
}

/* There are none if a weld or a piston takes part. */
static CoupledImpulses impulses_of(const Stepper *stepper, const TiedImpact *hit)
{
    const RowSystem *system = &hit->system;
    CoupledImpulses impulses = {0};
    for (size_t k = 0; k < 2 * system->row_count; k++) {
        const Row *row = &system->rows[k % system->row_count];
        if (row->kind != (k < system->row_count ? ROW_NORMAL : ROW_TIE)) continue;
        if (row->kind == ROW_TIE && owner_of(stepper, row)->link->kind == LINK_WELD) return (CoupledImpulses){0};
        if (!vec3_is_zero(system->nodes[row->nodes[1]].rail)) return (CoupledImpulses){0};
        coupled_add(&impulses, impulse_of(stepper, hit, row));
    }
    return impulses;
}

static bool is_struck(const TiedImpact *hit, const Meeting *meeting)
{
    return meeting->impact.outcome.normal_impulse * hit->system.rows[meeting->row].mobility > rows_noise(&hit->system);
}

static double exit_speed_of(const Meeting *meeting)
{
    return -closing_speed(&meeting->impact.after[0], &meeting->impact.after[1], &meeting->impact.law);
}

static bool comes_to_rest(const Stepper *stepper, const Meeting *meeting)
{
    return meeting->captured && impulse_pressing(stepper, meeting->impact.pair, &meeting->impact.touch) > 0;
}

static void judge_captures(TiedImpact *hit)
{
    for (Meeting *meeting = hit->meetings; meeting < hit->meetings + hit->meeting_count; meeting++) {
        const bool met = meeting == hit->meetings && hit->cause == NULL;
        const bool stays = !is_struck(hit, meeting) || exit_speed_of(meeting) <= 2 * rows_noise(&hit->system);
        meeting->captured = (met || is_struck(hit, meeting)) && is_capture(&meeting->impact) && stays;
    }
}

/* Returns whether there was an impact to tell of. */
static bool report_meetings(Stepper *stepper, const TiedImpact *hit, double lost, Moved *moved)
{
    Party parties[2 * MOST_MEETINGS];
    ImpactBody *motions = allocate(4 * hit->meeting_count, sizeof *motions), *after = motions + 2 * hit->meeting_count;
    stepper->out_of_memory |= motions == NULL;
    carom_event event = event_at(stepper->tally.time + hit->t, CAROM_IMPACT);
    bool bounces = false, between_bodies = false;
    for (size_t m = 0; m < hit->meeting_count && motions != NULL; m++) {
        const Impact *impact = &hit->meetings[m].impact;
        if (!is_struck(hit, &hit->meetings[m])) continue;
        bounces |= !comes_to_rest(stepper, &hit->meetings[m]);
        between_bodies |= impact->pair.b >= 0;
        for (int k = 0; k < 2; k++, event.party_count++) {
            parties[event.party_count] = k == 0 ? impact->pair.a : impact->pair.b;
            motions[event.party_count] = impact->before[k];
            after[event.party_count] = impact->after[k];
        }
    }
    event.energy_lost = lost;
    stepper->tally.collisions += bounces;
    stepper->tally.body_collisions += bounces && between_bodies;
    if (bounces && journal_wants_events(stepper->journal))
        impulse_report_through_ties(stepper, event, parties, motions, after, moved);
    release(motions);
    return bounces;
}

/* `row` is the tie's first. */
static void report_tie(Stepper *stepper, const TiedImpact *hit, const Row *row, double lost, Moved *moved)
{
    Tie *tie = owner_of(stepper, row);
    const bool welds = !is_string(tie);
    ImpactBody ends[2] = {0};
    for (int k = 0; k < 2 && hit->motion_count > 0; k++) {
        ends[k].velocity = hit->motions[row->nodes[k]].velocity;
        ends[k].spin = hit->motions[row->nodes[k]].spin;
    }
    impulse_report_tie(stepper, tie, welds ? CAROM_WELD : CAROM_TAUT, hit->t, lost, ends, moved);
    tie->state->slack = false;
    stepper->tally.collisions += welds;
    stepper->tally.body_collisions += welds && tie->parties[1] >= 0;
}

static bool has_snapped_taut(const Stepper *stepper, const Row *row)
{
    const Tie *tie = row->kind == ROW_TIE ? owner_of(stepper, row) : NULL;
    return tie != NULL && tie->pulled && tie->state->slack && !tie->state->broken;
}

/* The events are those of the cause, of the contacts, and of any other string that has snapped taut. The loss and the
 * balances go to the first of them alone. Returns whether the contacts had an impact to tell of. */
static bool report(Stepper *stepper, const TiedImpact *hit, double lost)
{
    const RowSystem *system = &hit->system;
    Moved all, *moved = NULL;
    if (journal_wants_explanations(stepper->journal)) {
        all = (Moved){colliders_of(stepper, hit), impulses_of(stepper, hit)};
        moved = &all;
    }
    if (hit->cause != NULL && !hit->cause->state->broken) {
        report_tie(stepper, hit, system->rows, lost, moved);
        lost = 0;
        moved = NULL;
    }
    const bool told = report_meetings(stepper, hit, lost, moved);
    if (told) {
        lost = 0;
        moved = NULL;
    }
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        if (!has_snapped_taut(stepper, row)) continue;
        report_tie(stepper, hit, row, lost, moved);
        lost = 0;
        moved = NULL;
    }
    return told;
}

static void let_strings_go(Stepper *stepper, const TiedImpact *hit)
{
    const RowSystem *system = &hit->system;
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        Tie *tie = row->kind == ROW_TIE ? owner_of(stepper, row) : NULL;
        if (tie == NULL || !is_string(tie) || !tie->held) continue;
        if (!(row_rate(system, row) > impulse_string_capture_speed(stepper, tie) + 2 * rows_noise(system))) continue;
        tie->held = false;
        if (!tie->state->slack) impulse_report_tie(stepper, tie, CAROM_SLACK, hit->t, 0, NULL, NULL);
        tie->state->slack = true;
        tie->state->force = 0;
    }
}

static void tend_contact(Stepper *stepper, const TiedImpact *hit, Meeting *meeting, bool told)
{
    const RowSystem *system = &hit->system;
    const Impact *impact = &meeting->impact;
    const double hop = system->impulses[meeting->row];
    meeting->captured |= hop * system->rows[meeting->row].mobility > rows_noise(system);
    if (!meeting->captured) {
        if (is_struck(hit, meeting))
            impulse_note_bounce(stepper, impact->pair, hit->t, impact->touch.gap, exit_speed_of(meeting));
        return;
    }
    const Contact *earlier = find_contact(stepper, impact->pair);
    const bool rests = !told && comes_to_rest(stepper, meeting);
    if (rests && (earlier == NULL || !earlier->lasting) && journal_wants_events(stepper->journal))
        impulse_report_impact(stepper, impact, CAROM_REST);
    Contact *contact = impulse_capture(stepper, impact, rests);
    if (contact != NULL && !contact->loaded) set_contact_impulse(stepper, contact, vec3_scale(impact->law.normal, hop));
}

/* ---- The whole ---- */

static void resolve(Stepper *stepper, TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    for (uint32_t node = 0; node < system->node_count; node++) {
        if (system->nodes[node].party != NO_PARTY) gather_at(stepper, hit, node);
    }
    stepper->out_of_memory |= system->out_of_memory;
    if (stepper->out_of_memory) return;
    end_hops(stepper, hit);
    note_motions(hit, false);
    if (journal_wants_events(stepper->journal)) keep_node_motions(stepper, hit);
    const double lost = impulse_sweep_through_ties(stepper, hit);
    note_motions(hit, true);
    impulse_set_nodes(stepper, system);
    return_hop_energy(stepper, hit, lost);
    judge_captures(hit);

    const bool told = report(stepper, hit, lost);
    let_strings_go(stepper, hit);
    begin_hops(stepper, hit);
    impulse_set_nodes(stepper, system);
    for (size_t m = 0; m < hit->meeting_count; m++) tend_contact(stepper, hit, &hit->meetings[m], told);
    if (hit->has_broken_a_tie) impulse_index_ties(stepper);
    stepper->speed_noise = greater(2 * rows_noise(system), stepper->speed_noise);
    stepper->eventful = true;
    stepper->ties->impact_effort += impulse_effort_of_rows(stepper, system);
}

static const PartyList nobody = {0};

const PartyList *impulse_meet_through_ties(Stepper *stepper, Pair pair, double t)
{
    TiedImpact *hit = begin(stepper, t);
    if (hit == NULL) return &nobody;
    const Impact impact = impulse_compute_impact(stepper, pair, t);
    if (impulse_stops_before(stepper, pair, t)) return &nobody;
    Contact *contact = find_contact(stepper, pair);
    const bool hits = is_held(contact) ? !is_capture(&impact) : impact.touch.closing > stepper->speed_noise;
    if (hits && is_sticky(stepper, pair)) {
        hit->cause = impulse_add_weld(stepper, pair, t);
        if (hit->cause == NULL) return &nobody;
        impulse_drop_welded_contacts(stepper);
        add_tie(stepper, hit, hit->cause);
    } else {
        add_meeting(stepper, hit, pair);
    }
    resolve(stepper, hit);
    return &hit->moved;
}

const PartyList *impulse_snap_string(Stepper *stepper, Tie *string, double t)
{
    string->held = true;
    TiedImpact *hit = string->snaps++ < MOST_SNAPS ? begin(stepper, t) : NULL;
    if (hit == NULL) return &nobody;
    add_tie(stepper, hit, hit->cause = string);
    resolve(stepper, hit);
    return &hit->moved;
}
