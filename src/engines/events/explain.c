#include "engines/events/explain.h"

#include "engines/events/edges/edge_time.h"
#include "engines/events/island.h"
#include "engines/events/motion.h"
#include "engines/events/partner.h"
#include "engines/events/pieces.h"
#include "engines/events/walls.h"
#include "working/meeting.h"
#include "working/pair.h"
#include "working/several.h"

enum { MOST_LISTED_BODIES = 12, MOST_LISTED_PAIRS = 4, MOST_LEGS = 1024 };

#define PARTNER_NAME(sim, code) NAME_AT((sim), partner_id(code))

/* Its text is NULL unless the journal wants it. */
static Working wanted_working(const Simulation *sim)
{
    Journal *journal = sim->host->journal;
    return journal_wants_explanations(journal) ? working_of(journal, sim->setup) : (Working){0};
}

/* ---- Which comes first ---- */

static double time_of_contact(const Simulation *sim, uint32_t body, uint32_t partner)
{
    if (!has_pieces(sim, partner)) return time_of_impact(sim, body, partner, INFINITY).time;
    const TimeOfImpact impact = time_of_piece_impact(sim, body, partner, INFINITY, MOST_LEGS);
    return impact.partner == RENEW_SHELL ? INFINITY : impact.time;
}

/* On a line, whether the body's neighbour stands between it and a plane that is `gap` away. */
static bool is_screened(const Simulation *sim, uint32_t body, uint32_t wall, double gap, double time)
{
    if (sim->dimension > 1 || is_body(wall) || has_pieces(sim, wall)) return false;
    const uint32_t neighbour = sim->shells[body].neighbours[wall_of(sim, wall)->normal.x < 0];
    if (neighbour == sim->nobody) return false;
    return is_free(sim, neighbour) || clearance_between(sim, body, neighbour, time).gap < gap;
}

static void visit_candidate(const Simulation *sim, uint32_t body, uint32_t partner, double time,
                            CandidateVisitor *visit, void *context)
{
    if (!is_free(sim, body) && !is_free(sim, partner)) return;
    if (sim->dimension == 1 && !is_body(partner) && sim->shells[body].near_walls == 0) return;
    const Clearance clearance = clearance_between(sim, body, partner, time);
    if (clearance.gap == INFINITY || is_screened(sim, body, partner, clearance.gap, time)) return;
    const bool rests = are_constrained(sim, body, partner);
    const double contact = rests && !has_pieces(sim, partner) ? INFINITY : time_of_contact(sim, body, partner);
    if (rests && contact == INFINITY) return;
    const Candidate candidate = {id_at(sim, body), id_at(sim, partner_id(partner)), greater(clearance.gap, 0),
                                 0 - clearance.rate, contact < INFINITY ? absolute_time(sim, contact) : INFINITY};
    visit(context, &candidate);
}

void visit_candidates_at(const Simulation *sim, double time, CandidateVisitor *visit, void *context)
{
    for (uint32_t body = 0; body < sim->count; body++) {
        for (uint32_t other = body + 1; other < sim->count; other++)
            visit_candidate(sim, body, other, time, visit, context);
        for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
            visit_candidate(sim, body, FIRST_WALL + wall, time, visit, context);
    }
}

/* The pairs that would touch soonest, in order. */
typedef struct {
    Candidate pairs[MOST_LISTED_PAIRS + 1];
    size_t count, touching, tied; /* All pairs, those that would ever touch, and those that touch at `end`. */
    double start, end;            /* Of the flights to the event, as a user counts time. */
} Shortlist;

static void add_to_shortlist(void *context, const Candidate *candidate)
{
    Shortlist *list = context;
    list->touching += candidate->time < INFINITY;
    list->tied += without_round_off(candidate->time - list->end, list->end - list->start) == 0;
    size_t place = list->count < MOST_LISTED_PAIRS ? list->count : MOST_LISTED_PAIRS;
    for (; place > 0 && candidate->time < list->pairs[place - 1].time; place--)
        list->pairs[place] = list->pairs[place - 1];
    list->pairs[place] = *candidate;
    list->count++;
}

static void say_candidate(Working working, const Candidate *candidate, double start, double size)
{
    const double delay = without_round_off(candidate->time - start, start);
    text_say(working.text, "  %s and %s: ", PARTY_NAME(working, candidate->a), PARTY_NAME(working, candidate->b));
    if (candidate->time == INFINITY && candidate->gap <= PRINTED_AS_ZERO * size)
        text_say(working.text, "they are in touch, but do not close\n");
    else if (candidate->time == INFINITY)
        text_say(working.text, "they would never touch\n");
    else if (delay == 0)
        text_say(working.text, "they touch already\n");
    else if (agrees(candidate->gap / candidate->closing_speed, delay))
        derive(working, NULL, translate(working.text->language, "gap / closing speed"), "s", "# / #", candidate->gap,
               candidate->closing_speed);
    else
        text_say(working.text, "they would touch after %.6g s\n", delay);
}

static void say_rivals(const Simulation *sim, Working working, const int64_t ids[2], double time)
{
    Shortlist list = {.start = absolute_time(sim, sim->last_event), .end = absolute_time(sim, time)};
    visit_candidates_at(sim, sim->last_event, add_to_shortlist, &list);
    const size_t listed = list.count <= MOST_LISTED_PAIRS     ? list.count
                          : list.touching < MOST_LISTED_PAIRS ? list.touching
                                                              : MOST_LISTED_PAIRS;
    if (listed < 2) return;
    text_say(working.text, "From t = %.6g s, if nothing else happened first:\n", list.start);
    for (size_t k = 0; k < listed; k++) say_candidate(working, &list.pairs[k], list.start, sim->epoch.largest_radius);
    if (list.touching > listed) text_say(working.text, "  and %lld more\n", (long long)(list.touching - listed));
    if (list.tied > 1)
        text_say(working.text, "It is a tie: %lld pairs touch at t = %.6g s.\n", (long long)list.tied, list.end);
    else
        text_say(working.text, "%s and %s come first.\n", PARTY_NAME(working, ids[0]), PARTY_NAME(working, ids[1]));
}

/* ---- When it comes ---- */

static Course course_of(const Simulation *sim, uint32_t code, double time)
{
    const Path path = path_of(sim, code, time);
    const PathPoint point = path_at(&path, 0);
    Course course = {id_at(sim, partner_id(code)), point.position, point.velocity, path.acceleration,
                     path.wave_count > 0 || (is_piston(sim, code) && wall_of(sim, code)->drag > 0)};
    if (!is_body(code) || sim->extent == 0) return course;
    const Body body = body_with_flow(&sim->setup->box, body_in_box(sim, code, time));
    course.position = body.position;
    course.velocity = body.velocity;
    return course;
}

/* The partner is taken as the image that the body meets. */
static Meeting meeting_of(const Simulation *sim, uint32_t body, uint32_t partner, const Path *relative, double time)
{
    Meeting meeting = {.courses = {course_of(sim, body, time), {.id = ANCHOR_ID}},
                       .start = absolute_time(sim, sim->last_event),
                       .delay = time - sim->last_event};
    const Course *own = &meeting.courses[0];
    Course *other = &meeting.courses[1];
    const PathPoint apart = path_at(relative, 0);
    if (partner != body) *other = course_of(sim, partner, time);
    other->position = vec3_sub(own->position, apart.position);
    other->velocity = vector_without_round_off(vec3_sub(own->velocity, apart.velocity), vec3_length(own->velocity));
    return meeting;
}

static double distance_from_touching(const Encounter *encounter)
{
    return fabs(path_clearance(&encounter->path, &encounter->obstacle, 0).gap);
}

/* As a zeroed one is: no body is its own partner. */
static bool is_blank(const Encounter *encounter)
{
    return encounter->body == encounter->partner;
}

/* Of periodic images it keeps the nearest to touching, and of a wall's pieces one that the body is closing on. */
static void keep_touching(void *context, const Encounter *encounter)
{
    Encounter *kept = context;
    const bool lands = path_clearance(&encounter->path, &encounter->obstacle, 0).rate < -encounter->least_speed;
    if (is_blank(kept) ||
        (encounter->piece.present ? lands : distance_from_touching(encounter) < distance_from_touching(kept)))
        *kept = *encounter;
}

static void say_time_of_contact(const Simulation *sim, Working working, uint32_t body, uint32_t partner, double time)
{
    Encounter encounter = {0};
    visit_encounters(sim, body, partner, time, time, keep_touching, &encounter);
    if (is_blank(&encounter)) return;
    Meeting meeting = meeting_of(sim, body, partner, &encounter.path, time);
    meeting.is_flat = encounter.obstacle.flat;
    meeting.normal = encounter.obstacle.normal;
    meeting.reach = radius_at(sim, body, time) + radius_at(sim, partner, time);
    meeting.growth = encounter.obstacle.growth;
    const Curvature *curvature = &encounter.piece.curvature;
    if (encounter.piece.present &&
        (curvature->along != 0 || curvature->across != 0 || wall_turns_shape(wall_of(sim, partner)))) {
        meeting.courses[1].is_irregular = true;
        meeting.is_flat = false;
    }
    say_meeting(working, &meeting);
}

void explain_choice(const Simulation *sim, const Event *event)
{
    const Working working = wanted_working(sim);
    if (working.text == NULL) return;
    text_clear(working.text);
    if (event->partner == REVIEW_CONTACTS) return;
    const Event ordered = with_lower_owner(event);
    const uint32_t first = ordered.owner, second = ordered.partner;
    if (sim->count <= MOST_LISTED_BODIES)
        say_rivals(sim, working, (int64_t[]){id_at(sim, first), id_at(sim, partner_id(second))}, event->time);
    say_time_of_contact(sim, working, first, second, event->time);
}

void explain_time_of_edge(const Simulation *sim, const Event *event)
{
    const Working working = wanted_working(sim);
    if (working.text == NULL) return;
    text_clear(working.text);
    const Event ordered = with_lower_owner(event);
    const uint32_t a = ordered.owner, b = ordered.partner;
    const Tie *tether = tether_of_event(sim, &ordered);
    const PairMotion motion =
        tether != NULL ? tether_motion(sim, a, tether, event->time) : well_motion(sim, a, b, event->time);
    const Path path = path_of_pair(sim, &motion);
    const double range = tether != NULL ? 0 : well_between(sim, a, b).range;
    Meeting meeting = meeting_of(sim, a, b, &path, event->time);
    meeting.at_edge = true;
    meeting.is_flat = sim->dimension == 1;
    meeting.from_inside = tether != NULL || is_inside(sim, a, b);
    meeting.normal = vec3_unit(path_at(&path, 0).position);
    meeting.reach =
        tether != NULL ? tether->length : range * (radius_at(sim, a, event->time) + radius_at(sim, b, event->time));
    meeting.growth = range * (growth_of(sim, a) + growth_of(sim, b));
    say_meeting(working, &meeting);
}

/* ---- What the impact does ---- */

static void say_thermal_impact(const Simulation *sim, Working working, uint32_t body, uint32_t partner,
                               const PairImpact *impact)
{
    text_say(working.text, "%s sends %s off with a velocity drawn from the flux of a gas at kT = %.6g J.\n",
             PARTNER_NAME(sim, partner), PARTNER_NAME(sim, body), wall_of(sim, partner)->temperature);
    Colliders alone = {0};
    colliders_add(&alone, (Collider){id_at(sim, body), impact->before[0], impact->after[0]});
    say_net_changes(working, &alone, impact->outcome.dissipated);
}

/* The ledger has a piston outside the bodies. For a reader it is simpler as one of them. */
static Collider collider_of(const Simulation *sim, uint32_t code, ImpactBody before, ImpactBody after)
{
    if (is_piston(sim, code)) {
        before.inverse_mass = 1 / wall_of(sim, code)->mass;
        before.on_rails = true;
    }
    return (Collider){id_at(sim, partner_id(code)), before, after};
}

/* Under shear, `velocity` is what the body has just been given, as one of its images. Returns what the image in the
 * box has more along x. */
static double gain_in_box(const Simulation *sim, uint32_t body, Vec3 velocity)
{
    const double whole = body_with_flow(&sim->setup->box, body_in_box(sim, body, sim->last_event)).velocity.x;
    return sim->shear.rate != 0 ? sim->shear.speed * rint((whole - velocity.x) / sim->shear.speed) : 0;
}

static void say_image(const Simulation *sim, Text *text, uint32_t body, double gain)
{
    if (gain == 0) return;
    text_say(text, "%s takes part as its image across the sheared side, whose velocity along x differs by %.6g m/s.\n",
             PARTNER_NAME(sim, body), -gain);
}

/* The lower body is taken as it is in the box. */
static PairImpact as_seen_in_box(const Simulation *sim, Text *text, const uint32_t bodies[2], PairImpact impact)
{
    const int lower = bodies[1] < bodies[0];
    const double gain = gain_in_box(sim, bodies[lower], impact.after[lower].velocity);
    for (int k = 0; k < 2; k++) {
        impact.before[k].velocity.x += gain;
        impact.after[k].velocity.x += gain;
    }
    say_image(sim, text, bodies[!lower], gain_in_box(sim, bodies[!lower], impact.after[!lower].velocity));
    return impact;
}

void explain_pair_impact(const Simulation *sim, uint32_t body, uint32_t partner, const PairImpact *impact)
{
    const Working working = wanted_working(sim);
    if (working.text == NULL) return;
    const PairImpact shown =
        sim->shear.present ? as_seen_in_box(sim, working.text, (uint32_t[]){body, partner}, *impact) : *impact;
    if (is_thermal(sim, partner)) {
        say_thermal_impact(sim, working, body, partner, impact);
        return;
    }
    if (impact->law.restitution != law_between(sim, body, partner)->restitution)
        text_say(working.text, "One of them had an impact less than the collapse time ago, so e = 1.\n");
    say_round_impact(working, collider_of(sim, body, shown.before[0], shown.after[0]),
                     collider_of(sim, partner, shown.before[1], shown.after[1]), impact->law);
}

void explain_orders(const Simulation *sim, const ImpactBody *forward, const ImpactBody *reverse)
{
    const Working working = wanted_working(sim);
    const Island *island = sim->island;
    if (working.text == NULL) return;
    text_say(working.text,
             "Several contacts close at this instant, and taken one pair at a time their order would matter:\n");
    double speed = 0;
    for (size_t k = 0; k < island->member_count; k++) speed = greater(vec3_length(island->bodies[k].velocity), speed);
    for (size_t k = 0; k < island->member_count && k < MOST_LISTED; k++)
        if (is_free(sim, island->members[k].code))
            text_say(working.text,
                     "  %s would leave at %s m/s with the pairs in order, and at %s m/s in reverse order\n",
                     PARTNER_NAME(sim, island->members[k].code),
                     VECTOR_TEXT(working, vector_without_round_off(forward[k].velocity, speed)),
                     VECTOR_TEXT(working, vector_without_round_off(reverse[k].velocity, speed)));
}

static void gather_contacts(const Simulation *sim, SeveralContacts *several)
{
    const Island *island = sim->island;
    for (const Member *member = island->members; member < island->members + island->member_count; member++)
        colliders_add(&several->colliders,
                      (Collider){id_at(sim, partner_id(member->code)), member->before, member->struck});
    for (const Contact *contact = island->contacts; contact < island->contacts + island->contact_count; contact++) {
        several_add(several, (ListedContact){{id_at(sim, contact->body), id_at(sim, partner_id(contact->partner))},
                                             contact->law,
                                             contact->impact.impulse});
        several->work += contact->impact.work;
    }
}

void explain_island(const Simulation *sim)
{
    const Working working = wanted_working(sim);
    const Island *island = sim->island;
    if (working.text == NULL) return;
    if (sim->setup->events.in_order)
        text_say(working.text,
                 "The %lld contacts in touch are taken one at a time, by body number, until none closes:\n",
                 (long long)island->contact_count);
    else
        text_say(working.text,
                 "The %lld contacts in touch are resolved together: all that close get (1 + e) times the impulse that "
                 "would stop them, again and again until none closes:\n",
                 (long long)island->contact_count);
    bool is_plain = !island->heated;
    for (size_t k = 0; k < island->member_count; k++) {
        const Member *member = &island->members[k];
        is_plain &= !member->is_surface && !is_piston(sim, member->code);
        if (sim->shear.present && k < MOST_LISTED)
            say_image(sim, working.text, member->code, gain_in_box(sim, member->code, island->bodies[k].velocity));
    }
    SeveralContacts several = {0};
    gather_contacts(sim, &several);
    say_several_contacts(working, &several,
                         !is_plain                     ? TAKEN_OTHERWISE
                         : sim->setup->events.in_order ? TAKEN_IN_ORDER
                                                       : TAKEN_TOGETHER);
}

void explain_change(const Simulation *sim, uint32_t body, uint32_t partner, bool closes, double force)
{
    Text *text = wanted_working(sim).text;
    if (text == NULL) return;
    if (closes)
        text_say(
            text,
            "Another bounce would be too low to tell from touching, so %s and %s stay in contact, pressed by %.6g N.\n",
            PARTNER_NAME(sim, body), PARTNER_NAME(sim, partner), force);
    else
        text_say(text, "Nothing presses %s and %s together any more, so their contact opens.\n",
                 PARTNER_NAME(sim, body), PARTNER_NAME(sim, partner));
}
