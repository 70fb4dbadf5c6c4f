#include "engines/rigid/explain.h"

#include "engines/rigid/explain_parts.h"
#include "engines/rigid/explain_time.h"
#include "engines/rigid/parts.h"
#include "engines/rigid/rows.h"
#include "engines/rigid/tie_rows.h"
#include "working/coupled.h"
#include "working/several.h"
#include "working/weld.h"

/* ---- What took part in an impact ---- */

typedef struct {
    CoupledImpulses impulses;
    Row rows[MOST_IMPULSES]; /* Those of the impulses. */
    Colliders bodies;        /* The free parts that they act on. */
    Vec3 centres[MOST_LISTED];
    bool has_piston;
} Outcome;

static CoupledImpulse impulse_of(const Rigid *rigid, Row row)
{
    const Contact *contact = row.contact;
    const ContactLaw *law = contact_law(rigid, contact);
    const Axis *axis = row_axis(row);
    const double unit = vec2_length(axis->direction) > 0 ? 1 : axis->arm[0]; /* A couple's row is that of an arc. */
    CoupledImpulse impulse = {.kind = contact->kind == CONTACT_HOLD     ? IMPULSE_OF_HOLD
                                      : contact->kind == CONTACT_STRING ? IMPULSE_OF_STRING
                                      : row.slot == FRICTION            ? IMPULSE_OF_FRICTION
                                                                        : IMPULSE_OF_CONTACT,
                              .link = contact->kind == CONTACT_TOUCH ? NULL : tie_of(rigid, contact)->link.name,
                              .drive = contact->target / unit,
                              .restitution = contact->kind == CONTACT_HOLD ? 0 : law->restitution,
                              .friction = law->static_friction,
                              .amount = contact->impulse[row.slot] * unit};
    for (int side = 0; side < 2; side++) {
        const Twist velocity = rigid->poses[contact->part[side]].velocity;
        const Vec2 direction = vec2_scale(row_direction(row, side), side == 0 ? 1 : -1);
        impulse.ids[side] = id_of_part(rigid, contact->part[side]);
        impulse.directions[side] = vec2_in_space(direction);
        impulse.levers[side] =
            lever_of(rigid, contact, row.slot == FRICTION ? (int)contact->friction_point : row.slot, side);
        if (rigid->parts[contact->part[side]].free) continue;
        const double drive = vec2_dot(direction, velocity.linear) + axis->arm[side] * velocity.angular;
        impulse.drive -= without_round_off(drive, vec2_length(velocity.linear)) / unit;
    }
    return impulse;
}

static bool takes_part(const Rigid *rigid, const Outcome *outcome, uint32_t index)
{
    for (size_t i = 0; i < outcome->impulses.count; i++)
        if (outcome->rows[i].contact->part[0] == index || outcome->rows[i].contact->part[1] == index) return true;
    const Collider collider = collider_of_part(rigid, index);
    return outcome->impulses.omitted > 0 && (motion_changes(&collider, false) || motion_changes(&collider, true));
}

static void gather_outcome(const Rigid *rigid, const Settling *settling, Outcome *outcome)
{
    const Island island = settling->island;
    double greatest = 0;
    for (size_t i = 0; i < SLOT_COUNT * island.count; i++)
        greatest = greater(fabs(island.contacts[i / SLOT_COUNT]->impulse[i % SLOT_COUNT]), greatest);
    for (int is_tie = 0; is_tie < 2; is_tie++) {
        for (size_t i = 0; i < SLOT_COUNT * island.count; i++) {
            const Row row = island_slot(island, i);
            if ((row.contact->kind != CONTACT_TOUCH) != is_tie) continue;
            if (without_round_off(row.contact->impulse[row.slot], greatest) == 0) continue;
            if (outcome->impulses.count < MOST_IMPULSES) outcome->rows[outcome->impulses.count] = row;
            coupled_add(&outcome->impulses, impulse_of(rigid, row));
        }
    }
    for (size_t i = 0; i < settling->part_count; i++) {
        const uint32_t index = settling->parts[i];
        if (!rigid->parts[index].free || !takes_part(rigid, outcome, index)) continue;
        if (outcome->bodies.count < MOST_LISTED)
            outcome->centres[outcome->bodies.count] = place_shown(rigid, rigid->poses[index].position);
        outcome->has_piston |= rigid->parts[index].wall != NULL;
        colliders_add(&outcome->bodies, collider_of_part(rigid, index));
    }
    colliders_tidy(&outcome->bodies);
}

/* Whether it is a row of a hinge that lets its one free body turn about a point that stands still. */
static bool is_pin(const Rigid *rigid, const Contact *row)
{
    if (row->kind != CONTACT_HOLD) return false;
    const Tie *tie = tie_of(rigid, row);
    const Part *other = &rigid->parts[row->part[rigid->parts[row->part[0]].free]];
    return tie->link.kind == LINK_HINGE && !tie->holds_angle && !other->free && !part_is_driven(other);
}

static Pivot pivot_of(const Rigid *rigid, const Contact *row)
{
    const Tie *tie = tie_of(rigid, row);
    return (Pivot){tie->link.name, place_shown(rigid, vec2_of(tie_geometry_at(rigid, tie, 0).ends[0]))};
}

/* The one hinge that holds the bodies to the world. Its link is NULL if anything else outside them takes part. */
static Pivot only_pivot(const Rigid *rigid, const Outcome *outcome)
{
    const Contact *pin = NULL;
    for (const Row *row = outcome->rows; row < outcome->rows + outcome->impulses.count; row++) {
        const Contact *own = row->contact;
        if (part_is_free_body(&rigid->parts[own->part[0]]) && part_is_free_body(&rigid->parts[own->part[1]])) continue;
        if (!is_pin(rigid, own) || (pin != NULL && pin->tie != own->tie)) return (Pivot){0};
        pin = own;
    }
    return pin != NULL && outcome->impulses.omitted == 0 ? pivot_of(rigid, pin) : (Pivot){0};
}

static void say_outcome_balances(const Rigid *rigid, const Outcome *outcome)
{
    say_balances(rigid_working(rigid), &outcome->bodies, outcome->has_piston ? NAN : rigid->new_terms[TERM_WORK],
                 rigid->new_terms[TERM_DISSIPATED]);
}

void explain_weld(const Rigid *rigid, const Settling *settling)
{
    const Working working = rigid_working(rigid);
    Outcome outcome = {0};
    gather_outcome(rigid, settling, &outcome);
    const Pivot pivot = only_pivot(rigid, &outcome);
    if (!say_common_motion(working, &outcome.bodies, outcome.centres, pivot.link != NULL ? &pivot : NULL))
        say_impulses(working, &outcome.bodies, &outcome.impulses);
    say_outcome_balances(rigid, &outcome);
}

/* ---- Impacts ---- */

static void explain_sweeps(const Rigid *rigid, const ImpactAccount *account)
{
    Text *text = &rigid->journal->explanation;
    if (account->by_friction) {
        text_say(text, "No finite force is consistent with this sliding (Painleve's paradox), so friction stops the "
                       "slip with a jolt.\n");
        return;
    }
    text_say(text, "Several points take part; the fastest closes at %.6g m/s, with restitution e = %.6g.\n",
             account->closing_speed, account->restitution);
    text_say(text, "Each sweep resolves together the points that approach. Sweeps made: %lld.\n",
             (long long)account->sweeps);
    if (account->capped)
        text_say(
            text,
            "The sweeps were dying away without end, so one plastic impact at all touching points finished them.\n");
    if (account->order_dependent)
        text_say(text, "Taken one pair at a time, the outcome would depend on their order.\n");
}

/* The contacts and strings that took an impulse, at how many points. */
static size_t count_points(const Outcome *outcome)
{
    size_t count = outcome->impulses.omitted;
    for (const CoupledImpulse *impulse = outcome->impulses.listed;
         impulse < outcome->impulses.listed + outcome->impulses.count; impulse++)
        count += impulse->kind == IMPULSE_OF_CONTACT || impulse->kind == IMPULSE_OF_STRING;
    return count;
}

static void find_pins(const Rigid *rigid, Island island, const Contact *struck, ContactPoint *point)
{
    for (size_t i = 0; i < 2 * island.count; i++) {
        const Contact *row = island.contacts[i / 2];
        const uint32_t index = struck->part[i % 2];
        if (!is_pin(rigid, row) || (row->part[0] != index && row->part[1] != index)) continue;
        if (!can_be_turned(&point->pair.listed[i % 2])) continue;
        point->pins[i % 2] = tie_of(rigid, row)->link.name;
        point->offsets[i % 2] = vec3_scale(lever_of(rigid, row, 0, row->part[1] == index), -1);
    }
}

static bool has_only_pins(const Outcome *outcome, const ContactPoint *point)
{
    for (const CoupledImpulse *impulse = outcome->impulses.listed;
         impulse < outcome->impulses.listed + outcome->impulses.count; impulse++)
        if (impulse->kind == IMPULSE_OF_HOLD &&
            (impulse->link == NULL || (impulse->link != point->pins[0] && impulse->link != point->pins[1])))
            return false;
    return true;
}

/* Returns false if links other than pins change what the impulse does. */
static bool explain_point(const Rigid *rigid, Island island, const Outcome *outcome, const Contact *struck,
                          const PointImpact *law)
{
    const Working working = rigid_working(rigid);
    ContactPoint point = contact_point_of(rigid, struck, struck->impulse[1] > struck->impulse[0]);
    find_pins(rigid, island, struck, &point);
    if (struck->bent || !has_only_pins(outcome, &point) || !responses_agree(working, &point, law)) return false;
    bool is_central = struck->kind == CONTACT_TOUCH;
    for (int side = 0; side < 2; side++) {
        const Part *part = &rigid->parts[struck->part[side]];
        is_central &= !part_is_free_body(part) || part_is_round(part) || rigid->setup->dimension == 1;
        is_central &= point.pins[side] == NULL;
    }
    if (is_central)
        say_round_impact(working, point.pair.listed[0], point.pair.listed[1],
                         (ImpactLaw){point.normal, 0, law->restitution, law->friction});
    else
        say_eccentric_impact(working, &point, *law);
    return true;
}

/* Whether all the impulses are normal ones at contacts, and no body that has corners turns. */
static bool is_smooth_and_central(const Outcome *outcome)
{
    for (size_t i = 0; i < outcome->impulses.count; i++)
        if (outcome->impulses.listed[i].kind != IMPULSE_OF_CONTACT) return false;
    for (size_t k = 0; k < colliders_listed(&outcome->bodies); k++) {
        const Collider *body = &outcome->bodies.listed[k];
        if (motion_changes(body, true) || (body->before.radius == 0 && !vec3_is_zero(body->before.spin))) return false;
    }
    return outcome->impulses.omitted == 0 && outcome->bodies.count <= MOST_LISTED;
}

static void explain_flat_impact(const Rigid *rigid, const Contact *contact)
{
    const ContactPoint point = contact_point_of(rigid, contact, 0);
    text_say(&rigid->journal->explanation, "Their faces meet flat and neither turns, so the two ends act as one.\n");
    say_round_impact(rigid_working(rigid), point.pair.listed[0], point.pair.listed[1],
                     (ImpactLaw){point.normal, 0, contact_law(rigid, contact)->restitution, 0});
}

/* The contact whose meeting is the event: the others may have been in touch before. */
static const Contact *fastest_contact(const Rigid *rigid, Island island)
{
    const Contact *fastest = NULL;
    double speed = 0;
    for (size_t i = 0; i < island.count; i++) {
        const Contact *contact = island.contacts[i];
        if (!contact_has_impulse(contact)) continue;
        const double closing = point_closing_speed(rigid, contact, fastest_point(rigid, contact));
        if (closing <= greater(speed, contact->least_speed)) continue;
        fastest = contact;
        speed = closing;
    }
    return fastest;
}

static void explain_coupled(const Rigid *rigid, const Outcome *outcome, const ImpactAccount *account, bool is_one_point)
{
    const Working working = rigid_working(rigid);
    const bool is_plain = is_smooth_and_central(outcome) && !account->capped && !account->by_friction;
    if (is_plain && account->sweeps == 1 && outcome->impulses.count == 2 &&
        outcome->rows[0].contact == outcome->rows[1].contact) {
        explain_flat_impact(rigid, outcome->rows[0].contact);
        return;
    }
    if (!is_one_point)
        explain_sweeps(rigid, account);
    else if (account->point.static_friction > 0 && outcome->impulses.count > 1 &&
             outcome->impulses.listed[1].kind == IMPULSE_OF_FRICTION)
        say_linked_impact(working, account->point);
    else
        text_say(working.text, "Links pass the impact on:\n");
    if (is_plain && !outcome->has_piston && say_central_impulses(working, &outcome->bodies, &outcome->impulses)) return;
    say_impulses(working, &outcome->bodies, &outcome->impulses);
    say_outcome_balances(rigid, outcome);
}

void explain_impact(const Rigid *rigid, const Settling *settling, const Contact *struck, const ImpactAccount *account)
{
    Outcome outcome = {0};
    gather_outcome(rigid, settling, &outcome);
    const bool is_one_point =
        account->sweeps == 1 && account->points == 1 && !account->joint && count_points(&outcome) == 1;
    const Contact *met = fastest_contact(rigid, settling->island);
    if (met != NULL && !account->by_friction) explain_time_of_contact(rigid, settling->island, met);
    if (!is_one_point || !explain_point(rigid, settling->island, &outcome, struck, &account->point))
        explain_coupled(rigid, &outcome, account, is_one_point);
    const Pivot pivot = only_pivot(rigid, &outcome);
    if (pivot.link != NULL) say_balance_about_pivot(rigid_working(rigid), &outcome.bodies, outcome.centres, &pivot);
}

/* ---- Changes of contact ---- */

typedef struct {
    const char *first, *second;
    char buffers[2][NAME_NUMBER_SIZE];
} PairNames;

/* A free body is named first, as it is the one that does something. */
static void name_pair(const Rigid *rigid, const Contact *contact, PairNames *names)
{
    const int first = rigid->parts[contact->part[0]].free ? 0 : 1;
    names->first = setup_name(rigid->setup, contact_id(rigid, contact, first), names->buffers[0]);
    names->second = setup_name(rigid->setup, contact_id(rigid, contact, 1 - first), names->buffers[1]);
}

static void explain_liftoff(const Rigid *rigid, const Settling *settling, const Contact *contact,
                            const PairNames *names)
{
    Text *text = &rigid->journal->explanation;
    const double parting = without_round_off(greater(contact->frame[0].normal.speed, 0), settling->speed);
    if (settling->struck) {
        text_say(text, "The impact parts %s from %s, which had pressed on it with %.6g N.\n", names->first,
                 names->second, contact->previous.load);
    } else if (contact->cause == CAUSE_GEOMETRY) {
        text_say(text,
                 "The contact of %s with %s runs off the end of an edge while it still presses with N = %.6g N; they "
                 "part at %.6g m/s.\n",
                 names->first, names->second, contact->previous.load, parting);
    } else if (contact->cause == CAUSE_FORCE && contact->previous.load <= 0) {
        text_say(text,
                 "The normal force between %s and %s falls to 0 at %s m. To stay in contact it would have to pull, so "
                 "they part.\n",
                 names->first, names->second,
                 VECTOR_TEXT(rigid_working(rigid), place_shown(rigid, contact->frame[0].point)));
    } else {
        text_say(text,
                 "The forces change at once: %s pressed on %s with N = %.6g N, and to stay in contact would now have "
                 "to pull, so they part.\n",
                 names->first, names->second, greater(contact->previous.load, 0));
    }
}

static void derive_limit(const Rigid *rigid, const Contact *contact, double load)
{
    derive(rigid_working(rigid), "Static friction times the normal force", "mu N", "N", "# x #",
           contact_law(rigid, contact)->static_friction, load);
}

static void explain_stick(const Rigid *rigid, Island island, const Contact *contact, const PairNames *names)
{
    Text *text = &rigid->journal->explanation;
    const double load = contact->force[0] + contact->force[1];
    if (!explain_time_of_stick(rigid, island, contact)) {
        const ContactPoint point = contact_point_of(rigid, contact, (int)contact->friction_point);
        text_say(text, "The slip of %s on %s reaches 0. To check that:\n", names->first, names->second);
        say_slip(rigid_working(rigid), &point);
    }
    text_say(text, "Holding it takes %.6g N of friction, which is within the limit:\n",
             without_round_off(fabs(contact->force[FRICTION]), load));
    derive_limit(rigid, contact, load);
}

static void explain_slip(const Rigid *rigid, const Settling *settling, const Contact *contact, const PairNames *names)
{
    Text *text = &rigid->journal->explanation;
    const ContactLaw *law = contact_law(rigid, contact);
    const double load = contact->force[0] + contact->force[1], limit = law->static_friction * contact->previous.load;
    if (settling->struck) {
        text_say(text, "The impact sets %s sliding on %s at %.6g m/s.\n", names->first, names->second,
                 fabs(contact_axis(contact, FRICTION)->speed));
    } else if (fabs(contact->previous.friction) >= limit * (1 - AT_FRICTION_LIMIT)) {
        text_say(text, "The friction that holds %s on %s, %.6g N, reaches its limit:\n", names->first, names->second,
                 fabs(contact->previous.friction));
        derive_limit(rigid, contact, contact->previous.load);
    } else {
        text_say(text, "The forces change at once, and static friction %.6g can no longer hold %s on %s.\n",
                 law->static_friction, names->first, names->second);
    }
    derive(rigid_working(rigid), "From here it slides against kinetic friction", "mu N", "N", "# x #", law->friction,
           load);
}

void explain_contact_change(const Rigid *rigid, const Settling *settling, const Contact *contact, carom_event_kind kind)
{
    Text *text = &rigid->journal->explanation;
    const double load = contact->force[0] + contact->force[1];
    PairNames names;
    name_pair(rigid, contact, &names);
    if (kind == CAROM_LIFTOFF) explain_liftoff(rigid, settling, contact, &names);
    if (kind == CAROM_SLIP) explain_slip(rigid, settling, contact, &names);
    if (kind == CAROM_STICK) explain_stick(rigid, settling->island, contact, &names);
    if (kind == CAROM_REST) {
        text_say(text,
                 "%s stays on %s: a parting speed of %.3g m/s is too low to open a gap of %.3g m. The normal force is "
                 "%.6g N.\n",
                 names.first, names.second, without_round_off(contact->captured_speed, settling->speed),
                 contact->touching, load);
    }
}
