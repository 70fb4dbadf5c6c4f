#include "working/eccentric.h"

/* The moments of a unit impulse about the two centres. */
typedef struct {
    double of[2];
} Arms;

static Arms derive_arms(Working working, const ContactPoint *point, Vec3 direction, const char *symbols)
{
    Arms arms = {0};
    for (int k = 0; k < 2; k++) {
        if (!can_be_turned(&point->pair.listed[k]) || vec3_is_zero(point->levers[k])) continue;
        begin_line_of(working, point->pair.listed[k].id);
        arms.of[k] = derive(working, "lever arm", symbols, "m", "@ x @", point->levers[k], direction).number;
    }
    return arms;
}

/* Adds each party's spin times its arm, with that sign for the first and the other for the second. */
static void add_turning(Arithmetic *speed, const Colliders *pair, Arms arms, bool first_adds)
{
    for (int k = 0; k < 2; k++) {
        const Vec3 spin = pair->listed[k].before.spin;
        if (arms.of[k] * spin.z != 0)
            arithmetic_add(speed, (k == 0) == first_adds ? " + $ x #" : " - $ x #", spin, arms.of[k]);
    }
}

static Arithmetic slip_of(Working working, const ContactPoint *point, Arms arms)
{
    const Collider *colliders = point->pair.listed;
    Arithmetic slip =
        difference_along(working, colliders[0].before.velocity, colliders[1].before.velocity, point->tangent);
    add_turning(&slip, &point->pair, arms, true);
    return slip;
}

static double derive_slip(Working working, const ContactPoint *point, Arms arms)
{
    const Arithmetic slip = slip_of(working, point, arms);
    return derive_from(working, PHRASE("Slip"), "s = (v1 - v2) · t + w1 k1 - w2 k2", "m/s", &slip).number;
}

static Arms derive_tangent(Working working, const ContactPoint *point)
{
    text_say(working.text, "  Tangent: t = %s\n", VECTOR_TEXT(working, point->tangent));
    return derive_arms(working, point, point->tangent, "k = r x t");
}

void say_slip(Working working, const ContactPoint *point)
{
    say_colliders(working, &point->pair, true);
    derive_slip(working, point, derive_tangent(working, point));
}

/* The same point, whose parties move as they did that long ago, or with `of_rates` at their accelerations. */
static ContactPoint point_earlier(const SteadySlip *slip, bool of_rates)
{
    ContactPoint point = slip->point;
    for (int k = 0; k < 2; k++) {
        ImpactBody *body = &point.pair.listed[k].before;
        const Vec3 gain = vec3_scale(slip->accelerations[k], slip->delay);
        const Vec3 spin_gain = vec3_scale(slip->spin_rates[k], slip->delay);
        body->velocity = of_rates ? slip->accelerations[k]
                                  : vector_without_round_off(vec3_sub(body->velocity, gain), vec3_length(gain));
        body->spin = of_rates ? slip->spin_rates[k]
                              : vector_without_round_off(vec3_sub(body->spin, spin_gain), vec3_length(spin_gain));
    }
    return point;
}

void say_end_of_slip(Working working, const SteadySlip *slip)
{
    const ContactPoint start = point_earlier(slip, false), rates = point_earlier(slip, true);
    const Collider *pair = start.pair.listed;
    text_say(working.text, "The time T from t = %.6g s until the slip between %s and %s ends:\n", slip->start,
             PARTY_NAME(working, pair[0].id), PARTY_NAME(working, pair[1].id));
    say_colliders(working, &start.pair, true);
    for (int k = 0; k < 2; k++) {
        if (!can_be_moved(&pair[k])) continue;
        begin_line_of(working, pair[k].id);
        text_format(working.text, "a = %s m/s^2; alpha = %s rad/s^2\n", VECTOR_TEXT(working, slip->accelerations[k]),
                    SPIN_TEXT(working, slip->spin_rates[k]));
    }
    const Arms arms = derive_tangent(working, &start);
    const double speed = derive_slip(working, &start, arms);
    const Arithmetic sum = slip_of(working, &rates, arms);
    const double rate = derive_from(working, PHRASE("Rate at which s grows"),
                                    "b = (a1 - a2) · t + alpha1 k1 - alpha2 k2", "m/s^2", &sum)
                            .number;
    const double delay = derive(working, NULL, "T = -s / b", "s", "# / #", -speed, rate).number;
    derive_end(working, slip->start, delay);
    for (int k = 0; k < 4; k++) {
        const Collider *own = &pair[k / 2];
        const Vec3 change = k % 2 ? slip->spin_rates[k / 2] : slip->accelerations[k / 2];
        if (vec3_is_zero(change)) continue;
        begin_line_of(working, own->id);
        if (k % 2)
            derive(working, NULL, "w' = w + alpha T", "rad/s", "$ + $ x #", own->before.spin, change, slip->delay);
        else
            derive(working, NULL, "v' = v + a T", "m/s", "@ + @ x #", own->before.velocity, change, slip->delay);
    }
}

/* The change in a speed for a unit of impulse along it. */
static Arithmetic response_of(const ContactPoint *point, Arms arms, bool is_across)
{
    Arithmetic response = {0};
    for (int k = 0; k < 2; k++) {
        const Collider *collider = &point->pair.listed[k];
        if (!can_be_moved(collider) || (is_across && collider->before.on_rails)) continue;
        if (point->pins[k] == NULL) arithmetic_add(&response, " + 1 / #", collider_mass(collider));
        if (arms.of[k] != 0) arithmetic_add(&response, " + #^2 / #", arms.of[k], collider_inertia(collider));
    }
    if (response.length == 0) arithmetic_add(&response, "0");
    return response;
}

static double derive_cross_response(Working working, const Colliders *pair, Arms along, Arms across)
{
    Arithmetic response = {0};
    for (int k = 0; k < 2; k++)
        if (along.of[k] * across.of[k] != 0)
            arithmetic_add(&response, " + # x # / #", along.of[k], across.of[k], collider_inertia(&pair->listed[k]));
    if (response.length == 0) arithmetic_add(&response, "0");
    return derive_from(working, PHRASE("Coupling of u and s"), "Cx = sum(h k / I)", "1/kg", &response).number;
}

/* ---- The impulses ---- */

typedef struct {
    double along, across;
} Impulses;

static Impulses derive_smooth(Working working, const PointImpact *law)
{
    const double closing = -law->normal_speed, e = law->restitution;
    const double mass = derive(working, "Effective mass", "m* = 1 / Cn", "kg", "1 / #", law->normal_response).number;
    const double impulse =
        derive(working, "Impulse", "J = (1 + e) m* u", "N s", "(1 + #) x # x #", e, mass, closing).number;
    derive(working, "Energy lost", "Q = (1 - e^2) m* u^2 / 2", "J", "(1 - #^2) x # x #^2 / 2", e, mass, closing);
    return (Impulses){impulse, 0};
}

/* Says why friction has that ratio to the normal impulse. */
static void say_ratio(Working working, const PointImpact *law, const RouthLeg *leg, double slip)
{
    if (slip != 0) {
        text_say(working.text, "  It slides, so friction is f = %.6g times the normal impulse.\n", leg->slope);
        return;
    }
    derive(working, "To grip takes the ratio", "-Cx / Ct", "", "# / #", -law->cross_response, law->sliding_response);
    if (leg->grips)
        text_say(working.text, "  Static friction %.6g allows that, so it grips, with f = %.6g.\n",
                 law->static_friction, without_round_off(leg->slope, 1));
    else
        text_say(working.text, "  Static friction %.6g is too weak for that, so it slides, with f = %.6g.\n",
                 law->static_friction, leg->slope);
}

/* How far the impact has come. */
typedef struct {
    double closing, slip, stored;
    double ratio, closing_rate, slip_rate;
    Arithmetic along, across, lost;
} Progress;

static void derive_rates(Working working, const PointImpact *law, const RouthLeg *leg, Progress *now)
{
    say_ratio(working, law, leg, now->slip);
    now->ratio = without_round_off(leg->slope, 1);
    now->closing_rate = derive(working, "Rate at which u falls", "a = Cn + f Cx", "1/kg", "# + # x #",
                               law->normal_response, now->ratio, law->cross_response)
                            .number;
    now->slip_rate = leg->grips ? 0
                                : derive(working, "Rate at which s grows", "b = Cx + f Ct", "1/kg", "# + # x #",
                                         law->cross_response, now->ratio, law->sliding_response)
                                      .number;
}

/* With one ratio throughout, the energetic restitution is Newton's. */
static Impulses derive_steady(Working working, const PointImpact *law, const RouthLeg *leg, Progress *now)
{
    const double e = law->restitution, closing = now->closing;
    derive_rates(working, law, leg, now);
    const double along =
        derive(working, "Impulse", "J = (1 + e) u / a", "N s", "(1 + #) x # / #", e, closing, now->closing_rate).number;
    const double across = derive(working, "Friction's impulse", "F = f J", "N s", "# x #", now->ratio, along).number;
    const double crushed =
        derive(working, "Lost along the normal", "Qn = (1 - e) u J / 2", "J", "(1 - #) x # x # / 2", e, closing, along)
            .number;
    const double rubbed = leg->grips ? 0
                                     : derive(working, "Lost to friction", "Qf = -F (s + b J / 2)", "J",
                                              "# x (# + # x # / 2)", -across, now->slip, now->slip_rate, along)
                                           .number;
    derive(working, "Energy lost", "Q = Qn + Qf", "J", "# + #", crushed, rubbed);
    return (Impulses){along, across};
}

static double derive_leg_impulse(Working working, const RouthLeg *leg, const Progress *now)
{
    const double closing = now->closing, rate = now->closing_rate;
    if (leg->stops_slip)
        return derive(working, "Impulse until the slip stops", "j = -s / b", "N s", "# / #", -now->slip, now->slip_rate)
            .number;
    if (leg->compresses)
        return derive(working, "Impulse until they stop closing", "j = u / a", "N s", "# / #", closing, rate).number;
    return derive(working, "Impulse until E is given back", "j = (u + sqrt(u^2 + 2 a E)) / a", "N s",
                  "(# + sqrt(#^2 + 2 x # x #)) / #", closing, closing, rate, now->stored, rate)
        .number;
}

static void derive_leg(Working working, const PointImpact *law, const RouthLeg *leg, Progress *now)
{
    const double impulse = derive_leg_impulse(working, leg, now), closing = now->closing, slip = now->slip;
    arithmetic_add(&now->along, " + #", impulse);
    arithmetic_add(&now->across, " + # x #", now->ratio, impulse);
    now->closing =
        !leg->stops_slip
            ? 0
            : derive(working, NULL, "u' = u - a j", "m/s", "# - # x #", closing, now->closing_rate, impulse).number;
    now->slip = leg->stops_slip || leg->grips
                    ? 0
                    : derive(working, NULL, "s' = s + b j", "m/s", "# + # x #", slip, now->slip_rate, impulse).number;
    if (leg->stops_slip || leg->compresses) derive(working, NULL, leg->stops_slip ? "s'" : "u'", "m/s", "0");
    if (!leg->grips)
        arithmetic_add(&now->lost, " + #",
                       derive(working, "Lost to friction", "-f j (s + s') / 2", "J", "# x # x (# + #) / 2", -now->ratio,
                              impulse, slip, now->slip)
                           .number);
    if (!leg->compresses && !leg->stops_slip) return;
    now->stored = derive(working, "Energy stored", "E' = E + j (u + u') / 2", "J", "# + # x (# + #) / 2", now->stored,
                         impulse, closing, now->closing)
                      .number;
    if (leg->stops_slip) return;
    const double e = law->restitution;
    arithmetic_add(
        &now->lost, " + #",
        derive(working, "Lost along the normal", "(1 - e^2) E'", "J", "(1 - #^2) x #", e, now->stored).number);
    if (e > 0)
        now->stored = derive(working, "Left for the rebound", "E = e^2 E'", "J", "#^2 x #", e, now->stored).number;
}

static Impulses derive_rough(Working working, const PointImpact *law)
{
    RouthLeg legs[MOST_ROUTH_LEGS] = {0};
    routh_impact_in_legs(law, legs);
    Progress now = {.closing = -law->normal_speed, .slip = law->sliding_speed};
    if (!legs[0].stops_slip && !legs[1].stops_slip) return derive_steady(working, law, legs, &now);
    text_say(working.text, "The slip stops during the impact, so it is followed in stages. E is the energy stored.\n");
    for (int k = 0; k < MOST_ROUTH_LEGS && legs[k].impulse > 0; k++) {
        if (legs[k].compresses)
            text_say(working.text, "Stage %d, compression:\n", k + 1);
        else
            text_say(working.text, "Stage %d, rebound:\n", k + 1);
        text_say(working.text, "  At its start: u = %.6g m/s; s = %.6g m/s; E = %.6g J\n", now.closing + 0,
                 now.slip + 0, now.stored);
        if (k == 0 || legs[k - 1].stops_slip) derive_rates(working, law, &legs[k], &now);
        derive_leg(working, law, &legs[k], &now);
    }
    text_say(working.text, "The stages together:\n");
    const double along = derive_from(working, PHRASE("Impulse"), "J = sum(j)", "N s", &now.along).number;
    const double across = derive_from(working, PHRASE("Friction's impulse"), "F = sum(f j)", "N s", &now.across).number;
    derive_from(working, PHRASE("Energy lost"), "Q", "J", &now.lost);
    return (Impulses){along, across};
}

void say_linked_impact(Working working, PointImpact law)
{
    Text *text = working.text;
    text_say(text, "The impact, with restitution e = %.6g:\n", law.restitution);
    text_say(text, "  Closing speed: u = %.6g m/s\n", -law.normal_speed);
    text_say(text, "  The solver gives the change of speed for each unit of impulse: Cn = %.6g 1/kg",
             law.normal_response);
    if (law.static_friction == 0) {
        text_format(text, "\n");
        derive_smooth(working, &law);
        return;
    }
    law.cross_response = without_round_off(law.cross_response, law.normal_response);
    law.sliding_response = without_round_off(law.sliding_response, law.normal_response);
    text_format(text, "; Cx = %.6g 1/kg; Ct = %.6g 1/kg\n", law.cross_response, law.sliding_response);
    text_say(text, "  Slip: s = %.6g m/s\n", law.sliding_speed);
    if (law.sliding_speed == 0 && law.cross_response == 0)
        derive_smooth(working, &law);
    else
        derive_rough(working, &law);
}

/* ---- Pins ---- */

static Arithmetic inertia_about_pin(const ContactPoint *point, int k)
{
    const Collider *collider = &point->pair.listed[k];
    Arithmetic inertia = {0};
    arithmetic_add(&inertia, "# + # x @^2", collider_inertia(collider), collider_mass(collider), point->offsets[k]);
    return inertia;
}

/* A pinned party is taken about its pin, which stands still. */
static ContactPoint about_pins(Working working, ContactPoint point)
{
    for (int k = 0; k < 2; k++) {
        if (point.pins[k] == NULL) continue;
        const Arithmetic inertia = inertia_about_pin(&point, k);
        point.levers[k] = vec3_add(point.levers[k], point.offsets[k]);
        point.pair.listed[k].before.inverse_inertia = 1 / work_out(working, &inertia).number;
        point.pair.listed[k].before.velocity = vec3(0, 0, 0);
    }
    return point;
}

bool responses_agree(Working working, const ContactPoint *point, const PointImpact *law)
{
    const ContactPoint pinned = about_pins(working, *point);
    for (int is_across = 0; is_across <= (law->static_friction > 0); is_across++) {
        Arms arms = {0};
        for (int k = 0; k < 2; k++)
            if (can_be_turned(&pinned.pair.listed[k]))
                arms.of[k] = vec3_cross(pinned.levers[k], is_across ? point->tangent : point->normal).z;
        const Arithmetic response = response_of(&pinned, arms, is_across);
        if (!agrees(work_out(working, &response).number, is_across ? law->sliding_response : law->normal_response))
            return false;
    }
    return true;
}

static void say_pins(Working working, const ContactPoint *point)
{
    for (int k = 0; k < 2; k++) {
        if (point->pins[k] == NULL) continue;
        text_say(working.text,
                 "  Link '%s' lets %s only turn. So take its r and I about the pin, and leave out its v and 1 / m.\n",
                 point->pins[k], PARTY_NAME(working, point->pair.listed[k].id));
        if (vec3_is_zero(point->offsets[k])) continue;
        const Arithmetic inertia = inertia_about_pin(point, k);
        derive(working, "From the pin to its centre", "d", "m", "@", point->offsets[k]);
        derive_from(working, PHRASE("About the pin"), "I + m |d|^2", "kg m^2", &inertia);
    }
}

/* `whole` is the contact's impulse on the first party. */
static void derive_pin_impulses(Working working, const ContactPoint *point, Vec3 whole)
{
    for (int k = 0; k < 2; k++) {
        if (point->pins[k] == NULL) continue;
        const Collider *own = &point->pair.listed[k];
        const Vec3 offset = point->offsets[k];
        begin_line_of(working, own->id);
        const Vec3 velocity =
            derive(working, NULL, "v' = w' (-dy, dx)", "m/s", "$ x @", own->after.spin, vec3(-offset.y, offset.x, 0))
                .vector;
        derive(working, "Impulse from the pin", k == 0 ? "m (v' - v) - P" : "m (v' - v) + P", "N s",
               k == 0 ? "# x (@ - @) - @" : "# x (@ - @) + @", collider_mass(own), velocity, own->before.velocity,
               whole);
    }
}

/* ---- The whole impact ---- */

static void derive_spins(Working working, const Colliders *pair, Arms along, Arms across, Impulses impulses)
{
    for (int k = 0; k < 2; k++) {
        const Collider *collider = &pair->listed[k];
        if (along.of[k] == 0 && across.of[k] * impulses.across == 0) continue;
        begin_line_of(working, collider->id);
        if (impulses.across == 0)
            derive(working, NULL, k == 0 ? "w' = w + h J / I" : "w' = w - h J / I", "rad/s",
                   k == 0 ? "$ + # x # / #" : "$ - # x # / #", collider->before.spin, along.of[k], impulses.along,
                   collider_inertia(collider));
        else
            derive(working, NULL, k == 0 ? "w' = w + (h J + k F) / I" : "w' = w - (h J + k F) / I", "rad/s",
                   k == 0 ? "$ + (# x # + # x #) / #" : "$ - (# x # + # x #) / #", collider->before.spin, along.of[k],
                   impulses.along, across.of[k], impulses.across, collider_inertia(collider));
    }
}

static void say_outcome(Working working, const ContactPoint *given, const ContactPoint *point, const Arms arms[2],
                        Impulses impulses)
{
    Colliders unpinned = point->pair;
    for (int k = 0; k < 2; k++)
        if (point->pins[k] != NULL) unpinned.listed[k].before.inverse_mass = 0;
    text_say(working.text, "After it:\n");
    const Vec3 whole = derive_velocities(
        working, &unpinned, (PointImpulse){point->normal, point->tangent, impulses.along, impulses.across});
    derive_spins(working, &point->pair, arms[0], arms[1], impulses);
    if ((point->pins[0] != NULL || point->pins[1] != NULL) && impulses.across == 0)
        derive(working, "Whole impulse", "P = J n", "N s", "# x @", impulses.along, point->normal);
    derive_pin_impulses(working, given, whole);
    say_balances(working, &given->pair, derive_work(working, &unpinned, whole, 0, 0), NAN);
}

void say_eccentric_impact(Working working, const ContactPoint *given, PointImpact law)
{
    const ContactPoint pinned = about_pins(working, *given), *point = &pinned;
    const Colliders *pair = &point->pair;
    text_say(working.text, "The impact, with restitution e = %.6g:\n", law.restitution);
    const bool has_levers = !vec3_is_zero(point->levers[0]) || !vec3_is_zero(point->levers[1]);
    say_colliders(working, &given->pair, has_levers);
    say_pins(working, given);
    if (working.setup->dimension > 1)
        text_say(working.text, "  Direction of the impulse on %s (v1) from %s (v2): n = %s\n",
                 PARTY_NAME(working, pair->listed[0].id), PARTY_NAME(working, pair->listed[1].id),
                 VECTOR_TEXT(working, point->normal));
    const Arms along = derive_arms(working, point, point->normal, "h = r x n");
    Arithmetic sum = closing_of_centres(working, pair, point->normal);
    add_turning(&sum, pair, along, false);
    const char *symbols = working.setup->dimension == 1 ? "u"
                          : has_levers                  ? "u = (v2 - v1) · n - w1 h1 + w2 h2"
                                                        : "u = (v2 - v1) · n";
    law.normal_speed = -derive_from(working, PHRASE("Speed against n"), symbols, "m/s", &sum).number;
    sum = response_of(point, along, false);
    derive_from(working, PHRASE("Change of u for each unit of impulse"), "Cn = sum(1 / m + h^2 / I)", "1/kg", &sum);

    Arms across = {0};
    if (law.static_friction > 0) {
        text_say(working.text, "Friction, with mu = %.6g:\n", law.friction);
        across = derive_tangent(working, point);
        law.sliding_speed = derive_slip(working, point, across);
        law.cross_response = derive_cross_response(working, pair, along, across);
        sum = response_of(point, across, true);
        derive_from(working, PHRASE("Change of s for each unit of impulse"), "Ct = sum(1 / m + k^2 / I)", "1/kg", &sum);
    }
    const Impulses impulses = law.static_friction > 0 ? derive_rough(working, &law) : derive_smooth(working, &law);
    say_outcome(working, given, point, (Arms[]){along, across}, impulses);
}
