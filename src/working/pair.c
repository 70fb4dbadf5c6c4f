#include "working/pair.h"

#include "math/scalar.h"

Colliders colliding_pair(Collider first, Collider second)
{
    Colliders pair = {0};
    colliders_add(&pair, first);
    colliders_add(&pair, second);
    colliders_tidy(&pair);
    return pair;
}

Arithmetic closing_of_centres(Working working, const Colliders *pair, Vec3 normal)
{
    return difference_along(working, pair->listed[1].before.velocity, pair->listed[0].before.velocity, normal);
}

double derive_reduced_mass(Working working, const Colliders *pair)
{
    const Collider *a = &pair->listed[0], *b = &pair->listed[1];
    if (can_be_moved(a) && can_be_moved(b))
        return derive(working, "Reduced mass", "m*", "kg", "# x # / (# + #)", collider_mass(a), collider_mass(b),
                      collider_mass(a), collider_mass(b))
            .number;
    const double mass = collider_mass(can_be_moved(a) ? a : b);
    text_say(working.text, "  No impulse changes the motion of %s, so the reduced mass is m* = %.6g kg.\n",
             PARTY_NAME(working, (can_be_moved(a) ? b : a)->id), mass);
    return mass;
}

static void derive_velocity(Working working, const Collider *collider, bool is_first, PointImpulse impulse, Vec3 whole)
{
    const Vec3 velocity = collider->before.velocity;
    begin_line_of(working, collider->id);
    if (working.setup->dimension == 1) {
        const bool gains = is_first == (impulse.normal.x > 0);
        derive(working, NULL, gains ? "v' = v + J / m" : "v' = v - J / m", "m/s", gains ? "@ + # / #" : "@ - # / #",
               velocity, impulse.along, collider_mass(collider));
    } else if (impulse.across == 0 || collider->before.on_rails) {
        derive(working, NULL, is_first ? "v' = v + J n / m" : "v' = v - J n / m", "m/s",
               is_first ? "@ + # x @ / #" : "@ - # x @ / #", velocity, impulse.along, impulse.normal,
               collider_mass(collider));
    } else {
        derive(working, NULL, is_first ? "v' = v + P / m" : "v' = v - P / m", "m/s",
               is_first ? "@ + @ / #" : "@ - @ / #", velocity, whole, collider_mass(collider));
    }
}

Vec3 derive_velocities(Working working, const Colliders *pair, PointImpulse impulse)
{
    Vec3 whole = vec3_scale(impulse.normal, impulse.along);
    if (impulse.across != 0)
        whole = derive(working, "Whole impulse", "P = J n + F t", "N s", "# x @ + # x @", impulse.along, impulse.normal,
                       impulse.across, impulse.tangent)
                    .vector;
    for (int k = 0; k < 2; k++)
        if (can_be_moved(&pair->listed[k])) derive_velocity(working, &pair->listed[k], k == 0, impulse, whole);
    return whole;
}

double derive_work(Working working, const Colliders *pair, Vec3 impulse, double growth, double normal_impulse)
{
    Arithmetic work = {0};
    for (int k = 0; k < 2; k++) {
        const Collider *driver = &pair->listed[k];
        if (can_be_moved(driver) || vec3_is_zero(driver->before.velocity)) continue;
        arithmetic_add(&work, working.setup->dimension == 1 ? " + @ x @" : " + @ · @",
                       vec3_scale(impulse, k == 0 ? -1 : 1), driver->before.velocity);
    }
    if (growth != 0) arithmetic_add(&work, " + # x #", normal_impulse, growth);
    if (work.length == 0) return 0;
    return derive_from(working, PHRASE("Work, as impulse times driving speed"), "W", "J", &work).number;
}

/* ---- Friction ---- */

typedef struct {
    Vec3 tangent;
    double slip, mass, impulse; /* The first and last are along the tangent. */
} Friction;

static void derive_slip(Working working, const Colliders *pair, Vec3 normal, Friction *friction)
{
    const ImpactBody *a = &pair->listed[0].before, *b = &pair->listed[1].before;
    Arithmetic slip = {0};
    if (working.setup->dimension == 2) {
        friction->tangent = vec3(-normal.y, normal.x, 0);
        text_say(working.text, "  Tangent: t = %s\n", VECTOR_TEXT(working, friction->tangent));
        slip = difference_along(working, a->velocity, b->velocity, friction->tangent);
        for (const ImpactBody *body = a; body != NULL; body = body == a ? b : NULL)
            if (body->radius * body->spin.z != 0) arithmetic_add(&slip, " - # x $", body->radius, body->spin);
        friction->slip = derive_from(working, PHRASE("Slip"), "s = (v1 - v2) · t - R1 w1 - R2 w2", "m/s", &slip).number;
        return;
    }
    const Vec3 relative = derive(working, "Relative velocity", "v", "m/s", "@ - @", a->velocity, b->velocity).vector;
    const double along = without_round_off(vec3_dot(relative, normal), vec3_length(relative));
    arithmetic_add(&slip, "@ + # x @", relative, -along, normal);
    for (const ImpactBody *body = a; body != NULL; body = body == a ? b : NULL)
        if (body->radius > 0 && !vec3_is_zero(body->spin))
            arithmetic_add(&slip, " - # x $ x @", body->radius, body->spin, normal);
    const Vec3 velocity =
        derive_from(working, PHRASE("Slip"), "v - (v · n) n - (R1 w1 + R2 w2) x n", "m/s", &slip).vector;
    if (vec3_is_zero(velocity)) return;
    friction->slip = derive(working, "Speed of the slip", "s", "m/s", "|@|", velocity).number;
    friction->tangent = derive(working, "Its direction", "t", "", "@ / #", velocity, friction->slip).vector;
}

static double derive_slip_mass(Working working, const Colliders *pair)
{
    Arithmetic mass = {0};
    for (const Collider *collider = pair->listed; collider < pair->listed + 2; collider++) {
        if (!can_be_moved(collider) || collider->before.on_rails) continue;
        arithmetic_add(&mass, mass.length == 0 ? "1 / (1 / #" : " + 1 / #", collider_mass(collider));
        if (can_be_turned(collider))
            arithmetic_add(&mass, " + #^2 / #", collider->before.radius, collider_inertia(collider));
    }
    arithmetic_add(&mass, ")");
    return derive_from(working, PHRASE("Effective mass for slip"), "mt = 1 / sum(1 / m + R^2 / I)", "kg", &mass).number;
}

static Friction derive_friction(Working working, const Colliders *pair, const ImpactLaw *law, double normal_impulse)
{
    Friction friction = {0};
    text_say(working.text, "Friction, with mu = %.6g:\n", law->friction);
    derive_slip(working, pair, law->normal, &friction);
    if (friction.slip == 0) {
        text_say(working.text, "  Nothing slips, so friction gives no impulse.\n");
        return friction;
    }
    friction.mass = derive_slip_mass(working, pair);
    const double needed =
        derive(working, "To stop the slip", "mt |s|", "N s", "# x #", friction.mass, fabs(friction.slip)).number;
    const double limit =
        derive(working, "The most that friction can give", "mu J", "N s", "# x #", law->friction, normal_impulse)
            .number;
    friction.impulse = -copysign(lesser(needed, limit), friction.slip);
    if (needed <= limit)
        text_say(working.text, "  That is enough, so the surfaces grip: F = %.6g N s along t.\n", friction.impulse);
    else
        text_say(working.text, "  That is too little, so they slide throughout: F = %.6g N s along t.\n",
                 friction.impulse);
    return friction;
}

static void derive_spins(Working working, const Colliders *pair, Vec3 normal, const Friction *friction)
{
    for (const Collider *collider = pair->listed; collider < pair->listed + 2; collider++) {
        if (!can_be_turned(collider)) continue;
        const ImpactBody *body = &collider->before;
        begin_line_of(working, collider->id);
        if (working.setup->dimension == 2)
            derive(working, NULL, "w' = w - R F / I", "rad/s", "$ - # x # / #", body->spin, body->radius,
                   friction->impulse, collider_inertia(collider));
        else
            derive(working, NULL, "w' = w + R F (t x n) / I", "rad/s", "$ + # x # x (@ x @) / #", body->spin,
                   body->radius, friction->impulse, friction->tangent, normal, collider_inertia(collider));
    }
}

/* ---- The whole impact ---- */

static void derive_losses(Working working, double mass, double e, double closing, const Friction *friction)
{
    const char *pattern = "(1 - #^2) x # x #^2 / 2";
    if (friction->impulse == 0) {
        derive(working, "Energy lost", "Q = (1 - e^2) m* u^2 / 2", "J", pattern, e, mass, closing);
        return;
    }
    const double crushed =
        derive(working, "Lost along the normal", "Qn = (1 - e^2) m* u^2 / 2", "J", pattern, e, mass, closing).number;
    const double rubbed = derive(working, "Lost to friction", "Qf = |F s| - F^2 / (2 mt)", "J", "# x # - #^2 / (2 x #)",
                                 fabs(friction->impulse), fabs(friction->slip), fabs(friction->impulse), friction->mass)
                              .number;
    derive(working, "Energy lost", "Q = Qn + Qf", "J", "# + #", crushed, rubbed);
}

static void say_normal(Working working, const Colliders *pair, Vec3 normal)
{
    if (working.setup->dimension == 1) return;
    text_say(working.text, "  Normal, from %s (v2) to %s (v1): n = %s\n", PARTY_NAME(working, pair->listed[1].id),
             PARTY_NAME(working, pair->listed[0].id), VECTOR_TEXT(working, normal));
}

void say_round_impact(Working working, Collider first, Collider second, ImpactLaw law)
{
    const bool swaps = can_be_moved(&second) && second.id >= 0 && (second.id < first.id || !can_be_moved(&first));
    const Colliders pair = swaps ? colliding_pair(second, first) : colliding_pair(first, second);
    const bool is_rough = working.setup->dimension > 1 && law.friction > 0;
    if (swaps) law.normal = vec3_scale(law.normal, -1);
    text_say(working.text, "The impact, with restitution e = %.6g:\n", law.restitution);
    say_colliders(working, &pair, is_rough);
    say_normal(working, &pair, law.normal);
    Arithmetic speed = closing_of_centres(working, &pair, law.normal);
    if (law.growth != 0) arithmetic_add(&speed, " + #", law.growth);
    const char *symbols = working.setup->dimension == 1 ? "u"
                          : law.growth != 0             ? "u = (v2 - v1) · n + D'"
                                                        : "u = (v2 - v1) · n";
    const double closing = derive_from(working, PHRASE("Closing speed"), symbols, "m/s", &speed).number;
    const double mass = derive_reduced_mass(working, &pair);
    const double impulse =
        derive(working, "Impulse", "J = (1 + e) m* u", "N s", "(1 + #) x # x #", law.restitution, mass, closing).number;
    const Friction friction = is_rough ? derive_friction(working, &pair, &law, impulse) : (Friction){0};

    text_say(working.text, "After it:\n");
    const Vec3 whole =
        derive_velocities(working, &pair, (PointImpulse){law.normal, friction.tangent, impulse, friction.impulse});
    if (friction.impulse != 0) derive_spins(working, &pair, law.normal, &friction);
    derive_losses(working, mass, law.restitution, closing, &friction);
    say_balances(working, &pair, derive_work(working, &pair, whole, law.growth, impulse), NAN);
}
