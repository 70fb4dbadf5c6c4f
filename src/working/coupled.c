#include "working/coupled.h"

#include "math/linear.h"
#include "math/scalar.h"
#include <stdio.h>

/* A solver's answer counts as meeting a condition to within this share of the speeds. */
static const double SOLVED_WITHIN = 1e-8;

/* Two equations whose determinant is a smaller share than this say the same thing twice. */
static const double LEAST_DETERMINANT = 1e-6;

enum { SYMBOLS_SIZE = 64 };

/* In the form, ? stands for the number of impulse i, and ! for that of j. The text lives as long as the enclosing
 * block.
 */
#define NUMBERED(form, i, j) numbered((form), (i), (j), (char[SYMBOLS_SIZE]){0})

static const char *numbered(const char *form, size_t i, size_t j, char buffer[SYMBOLS_SIZE])
{
    size_t length = 0;
    for (; *form && length + 3 < SYMBOLS_SIZE; form++) {
        if (*form == '?' || *form == '!')
            length +=
                (size_t)snprintf(buffer + length, 3, "%u", (unsigned)((*form == '?' ? i : j) % MOST_IMPULSES + 1));
        else
            buffer[length++] = *form;
    }
    return buffer;
}

void coupled_add(CoupledImpulses *impulses, CoupledImpulse impulse)
{
    if (impulses->count < MOST_IMPULSES)
        impulses->listed[impulses->count++] = impulse;
    else
        impulses->omitted++;
}

static bool is_couple(const CoupledImpulse *impulse)
{
    return vec3_is_zero(impulse->directions[0]);
}

static const char *impulse_unit(const CoupledImpulse *impulse)
{
    return is_couple(impulse) ? "N m s" : "N s";
}

/* What a unit of an impulse gives one party. */
typedef struct {
    Vec3 direction, moment;
    int side;
} Share;

static Share share_of(const CoupledImpulse *impulse, const Collider *collider)
{
    const int side = impulse->ids[1] == collider->id;
    if (impulse->ids[side] != collider->id || (impulse->kind == IMPULSE_OF_FRICTION && collider->before.on_rails))
        return (Share){0};
    const Vec3 direction = impulse->directions[side], lever = impulse->levers[side];
    const Vec3 moment = is_couple(impulse) ? vec3(0, 0, side == 0 ? 1 : -1)
                                           : vector_without_round_off(vec3_cross(lever, direction), vec3_length(lever));
    return (Share){direction, can_be_turned(collider) ? moment : vec3(0, 0, 0), side};
}

/* ---- The speed against an impulse ---- */

static Arithmetic speed_against(Working working, const Colliders *colliders, const CoupledImpulse *impulse,
                                bool is_after)
{
    const int dimension = working.setup->dimension;
    Arithmetic speed = {0};
    for (size_t k = 0; k < colliders_listed(colliders); k++) {
        const Share share = share_of(impulse, &colliders->listed[k]);
        const ImpactBody *motion = is_after ? &colliders->listed[k].after : &colliders->listed[k].before;
        const bool moves = !vec3_is_zero(share.direction) && !vec3_is_zero(motion->velocity);
        if (moves && dimension == 1) arithmetic_add(&speed, share.direction.x > 0 ? " - @" : " + @", motion->velocity);
        if (moves && dimension > 1)
            arithmetic_add(&speed, share.side == 0 ? " - @ · @" : " + @ · @", motion->velocity,
                           vec3_scale(share.direction, share.side == 0 ? 1 : -1));
        if (vec3_dot(motion->spin, share.moment) != 0)
            arithmetic_add(&speed, dimension == 3 ? " - $ · $" : " - $ x $", motion->spin, share.moment);
    }
    if (impulse->drive != 0) arithmetic_add(&speed, " + #", impulse->drive);
    if (speed.length == 0) arithmetic_add(&speed, "0");
    return speed;
}

static double speed_of(Working working, const Colliders *colliders, const CoupledImpulse *impulse, bool is_after)
{
    const Arithmetic speed = speed_against(working, colliders, impulse, is_after);
    return work_out(working, &speed).number;
}

static double derive_speed(Working working, const Colliders *colliders, const CoupledImpulses *impulses, size_t i,
                           bool is_after)
{
    const Arithmetic speed = speed_against(working, colliders, &impulses->listed[i], is_after);
    return derive_from(working, NULL, NUMBERED(is_after ? "u?'" : "u?", i, 0),
                       is_couple(&impulses->listed[i]) ? "rad/s" : "m/s", &speed)
        .number;
}

/* ---- Where they act ---- */

static void say_place(Working working, const CoupledImpulse *impulse, int number)
{
    const char *a = PARTY_NAME(working, impulse->ids[0]), *b = PARTY_NAME(working, impulse->ids[1]);
    if (impulse->link != NULL)
        text_say(working.text, "  J%d acts through link '%s'", number, impulse->link);
    else if (impulse->kind == IMPULSE_OF_HOLD)
        text_say(working.text, "  J%d acts through the weld of %s and %s", number, a, b);
    else if (impulse->kind == IMPULSE_OF_FRICTION)
        text_say(working.text, "  J%d is the friction between %s and %s", number, a, b);
    else
        text_say(working.text, "  J%d acts at the contact of %s and %s", number, a, b);
    if (is_couple(impulse))
        text_say(working.text, "; it is a couple on %s, with h = 1", a);
    else
        text_say(working.text, "; on %s along n = %s", a, VECTOR_TEXT(working, impulse->directions[0]));
    if (!vec3_is_zero(vec3_add(impulse->directions[0], impulse->directions[1])))
        text_say(working.text, "; on %s along n = %s", b, VECTOR_TEXT(working, impulse->directions[1]));
    if (impulse->kind == IMPULSE_OF_CONTACT || impulse->kind == IMPULSE_OF_STRING)
        text_format(working.text, "; e = %.6g", impulse->restitution);
    if (impulse->kind == IMPULSE_OF_FRICTION) text_format(working.text, "; mu = %.6g", impulse->friction);
    if (impulse->drive != 0)
        text_say(working.text, "; it is driven at %.6g %s", impulse->drive, is_couple(impulse) ? "rad/s" : "m/s");
    text_format(working.text, "\n");
}

static void say_places(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    text_say(working.text, "The impulses. The other party gets the opposite of each:\n");
    for (size_t i = 0; i < impulses->count; i++) {
        const CoupledImpulse *impulse = &impulses->listed[i];
        say_place(working, impulse, (int)i + 1);
        for (size_t k = 0; k < colliders_listed(colliders) && !is_couple(impulse); k++) {
            const Share share = share_of(impulse, &colliders->listed[k]);
            if (vec3_is_zero(share.moment)) continue;
            begin_line_of(working, colliders->listed[k].id);
            derive(working, "lever arm", NUMBERED("h? = r x n", i, 0), "m", "@ x @", impulse->levers[share.side],
                   share.direction);
        }
    }
    if (impulses->omitted > 0) text_say(working.text, "  and %lld more\n", (long long)impulses->omitted);
}

/* ---- Deriving them ---- */

static Arithmetic coupling_of(Working working, const Colliders *colliders, const CoupledImpulse *a,
                              const CoupledImpulse *b)
{
    Arithmetic sum = {0};
    for (const Collider *own = colliders->listed; own < colliders->listed + colliders->count; own++) {
        if (!can_be_moved(own)) continue;
        const Share one = share_of(a, own), other = share_of(b, own);
        const double along = without_round_off(vec3_dot(one.direction, other.direction), 1);
        if (without_round_off(fabs(along) - 1, 1) == 0)
            arithmetic_add(&sum, along > 0 ? " + 1 / #" : " - 1 / #", collider_mass(own));
        else if (along != 0)
            arithmetic_add(&sum, " + @ · @ / #", one.direction, other.direction, collider_mass(own));
        if (vec3_dot(one.moment, other.moment) != 0)
            arithmetic_add(&sum, working.setup->dimension == 3 ? " + $ · $ / #" : " + $ x $ / #", one.moment,
                           other.moment, collider_inertia(own));
    }
    return sum;
}

/* Each row is one impulse's: the sum of its couplings times the impulses is its target. */
typedef struct {
    double couplings[MOST_TERMS][MOST_TERMS], targets[MOST_TERMS];
} Equations;

static Equations derive_equations(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    Equations equations = {0};
    text_say(working.text,
             "The speed against each is %s. It must become -e u, with e = 0 in a rigid link, so it falls by b:\n",
             "u = -sum(v · n + w h)");
    for (size_t i = 0; i < impulses->count; i++) {
        const double speed = derive_speed(working, colliders, impulses, i, false);
        equations.targets[i] =
            derive(working, NULL, NUMBERED("b? = (1 + e) u?", i, 0), is_couple(&impulses->listed[i]) ? "rad/s" : "m/s",
                   "(1 + #) x #", impulses->listed[i].restitution, speed)
                .number;
    }
    text_say(working.text, "A unit of Jj lowers ui by %s, over the bodies that both act on:\n",
             "Cij = Cji = sum(ni · nj / m + hi hj / I)");
    for (size_t i = 0; i < impulses->count; i++) {
        for (size_t j = i; j < impulses->count; j++) {
            const CoupledImpulse *a = &impulses->listed[i], *b = &impulses->listed[j];
            Arithmetic sum = coupling_of(working, colliders, a, b);
            if (sum.length == 0) arithmetic_add(&sum, "0");
            const char *unit = is_couple(a) != is_couple(b) ? "1/(kg m)" : is_couple(a) ? "1/(kg m^2)" : "1/kg";
            equations.couplings[i][j] = equations.couplings[j][i] =
                derive_from(working, NULL, NUMBERED("C?!", i, j), unit, &sum).number;
        }
    }
    return equations;
}

static void state_amounts(Working working, const CoupledImpulses *impulses)
{
    for (size_t i = 0; i < impulses->count; i++)
        derive(working, NULL, NUMBERED("J?", i, 0), impulse_unit(&impulses->listed[i]), "#",
               impulses->listed[i].amount);
}

static void check_solution(Working working, const CoupledImpulses *impulses, const Equations *equations)
{
    text_say(working.text, "So the impulses solve the %d linear equations %s:\n", (int)impulses->count,
             "sum(Cij Jj) = bi");
    state_amounts(working, impulses);
    text_say(working.text, "To check that, put them back:\n");
    for (size_t i = 0; i < impulses->count; i++) {
        Arithmetic sum = {0};
        for (size_t j = 0; j < impulses->count; j++)
            if (equations->couplings[i][j] != 0)
                arithmetic_add(&sum, " + # x #", equations->couplings[i][j], impulses->listed[j].amount);
        derive_from(working, NULL, NUMBERED("b? = sum(C?j Jj)", i, 0),
                    is_couple(&impulses->listed[i]) ? "rad/s" : "m/s", &sum);
    }
}

static void derive_amounts(Working working, const CoupledImpulses *impulses, const Equations *equations)
{
    const double(*c)[MOST_TERMS] = equations->couplings, *b = equations->targets;
    bool are_coupled = false;
    for (size_t i = 0; i < impulses->count; i++)
        for (size_t j = 0; j < i; j++) are_coupled |= c[i][j] != 0;
    if (!are_coupled) {
        if (impulses->count > 1) text_say(working.text, "None changes the speed against another, so:\n");
        for (size_t i = 0; i < impulses->count; i++)
            derive(working, NULL, NUMBERED("J? = b? / C??", i, 0), impulse_unit(&impulses->listed[i]), "# / #", b[i],
                   c[i][i]);
    } else if (impulses->count == 2 && square(c[0][1]) < (1 - LEAST_DETERMINANT) * c[0][0] * c[1][1]) {
        text_say(working.text, "So %s and %s, which give:\n", "C11 J1 + C12 J2 = b1", "C12 J1 + C22 J2 = b2");
        for (size_t i = 0, j = 1; i < 2; i++, j--)
            derive(working, NULL, NUMBERED("J? = (C!! b? - C12 b!) / (C11 C22 - C12^2)", i, j),
                   impulse_unit(&impulses->listed[i]), "(# x # - # x #) / (# x # - #^2)", c[j][j], b[i], c[0][1], b[j],
                   c[0][0], c[1][1], c[0][1]);
    } else {
        check_solution(working, impulses, equations);
    }
}

/* ---- What they do ---- */

/* Its new velocity or spin, or nothing if the listed impulses do not account for that. */
static Arithmetic new_motion(Working working, const Collider *collider, const CoupledImpulses *impulses, bool of_spin)
{
    const Vec3 before = of_spin ? collider->before.spin : collider->before.velocity;
    const Vec3 after = of_spin ? collider->after.spin : collider->after.velocity;
    const double inertia = of_spin ? collider_inertia(collider) : collider_mass(collider);
    double size = inertia * (vec3_length(before) + vec3_length(after));
    Vec3 unexplained = vec3_scale(vec3_sub(after, before), inertia);
    Arithmetic terms = {0}, sum = {0};
    for (const CoupledImpulse *impulse = impulses->listed; impulse < impulses->listed + impulses->count; impulse++) {
        const Share share = share_of(impulse, collider);
        const Vec3 way = of_spin ? share.moment : share.direction;
        if (vec3_is_zero(way)) continue;
        if (working.setup->dimension == 1)
            arithmetic_add(&terms, " + #", impulse->amount * way.x);
        else
            arithmetic_add(&terms, of_spin ? " + # x $" : " + # x @", impulse->amount, way);
        unexplained = vec3_add_scaled(unexplained, way, -impulse->amount);
        size += fabs(impulse->amount) * vec3_length(way);
    }
    if (terms.length == 0 || vec3_length(unexplained) > SOLVED_WITHIN * size) return sum;
    arithmetic_add(&sum, of_spin ? "$ + " : "@ + ", before);
    arithmetic_add_sum(&sum, &terms);
    arithmetic_add(&sum, " / #", inertia);
    return sum;
}

/* Returns whether the impulses account for every change. */
static bool account_for_changes(Working working, const Colliders *colliders, const CoupledImpulses *impulses,
                                bool aloud)
{
    bool all = true;
    for (size_t k = 0; k < 2 * colliders_listed(colliders); k++) {
        const Collider *collider = &colliders->listed[k / 2];
        const bool of_spin = k % 2 == 1;
        if (!(of_spin ? can_be_turned : can_be_moved)(collider)) continue;
        const Arithmetic sum = new_motion(working, collider, impulses, of_spin);
        all &= sum.length > 0 || !motion_changes(collider, of_spin);
        if (aloud && sum.length == 0) say_net_impulse(working, collider, of_spin);
        if (!aloud || sum.length == 0) continue;
        begin_line_of(working, collider->id);
        derive_from(working, NULL, of_spin ? "w' = w + sum(J h) / I" : "v' = v + sum(J n) / m",
                    of_spin ? "rad/s" : "m/s", &sum);
    }
    return all;
}

void say_work_of_impulses(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    Arithmetic work = {0};
    for (const CoupledImpulse *impulse = impulses->listed; impulse < impulses->listed + impulses->count; impulse++) {
        double drive = impulse->drive;
        for (const Collider *own = colliders->listed; own < colliders->listed + colliders_listed(colliders); own++)
            if (!can_be_moved(own)) drive -= vec3_dot(share_of(impulse, own).direction, own->before.velocity);
        if (without_round_off(drive, colliders->top_speed) != 0)
            arithmetic_add(&work, " + # x #", impulse->amount, drive);
    }
    if (work.length > 0 && impulses->omitted == 0)
        derive_from(working, PHRASE("Work, as impulse times driving speed"), "W", "J", &work);
}

/* ---- Which of those can be told ---- */

static bool are_all_listed(const Colliders *colliders, const CoupledImpulses *impulses)
{
    return impulses->omitted == 0 && colliders->count <= MOST_LISTED;
}

bool coupled_find_amounts(Working working, const Colliders *colliders, CoupledImpulses *impulses)
{
    const size_t count = impulses->count;
    double couplings[MOST_IMPULSES * MOST_IMPULSES], amounts[MOST_IMPULSES];
    bool independent[MOST_IMPULSES];
    if (!are_all_listed(colliders, impulses)) return false;
    for (size_t i = 0; i < count; i++) {
        const CoupledImpulse *impulse = &impulses->listed[i];
        amounts[i] = speed_of(working, colliders, impulse, false) - speed_of(working, colliders, impulse, true);
        for (size_t j = 0; j < count; j++) {
            const Arithmetic coupling = coupling_of(working, colliders, impulse, &impulses->listed[j]);
            couplings[i * count + j] = work_out(working, &coupling).number;
        }
    }
    mark_independent(couplings, count, 0, LEAST_DETERMINANT, independent);
    solve_independent(couplings, count, amounts);
    impulses->count = 0;
    for (size_t i = 0; i < count; i++) {
        CoupledImpulse impulse = impulses->listed[i];
        impulse.amount = without_round_off(amounts[i], colliders->top_momentum);
        if (impulse.amount < 0 && impulse.kind != IMPULSE_OF_HOLD) return false;
        if (impulse.amount != 0) coupled_add(impulses, impulse);
    }
    return impulses->count > 0 && account_for_changes(working, colliders, impulses, false);
}

/* Friction, and contacts that close again, make the impulses depend on more than the speeds at the start. */
static bool can_be_derived(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    if (!are_all_listed(colliders, impulses) || impulses->count > MOST_TERMS) return false;
    for (const CoupledImpulse *impulse = impulses->listed; impulse < impulses->listed + impulses->count; impulse++) {
        const double before = speed_of(working, colliders, impulse, false),
                     after = speed_of(working, colliders, impulse, true);
        const double scale = is_couple(impulse) ? fabs(before) : colliders->top_speed;
        if (impulse->kind == IMPULSE_OF_FRICTION || fabs(after + impulse->restitution * before) > SOLVED_WITHIN * scale)
            return false;
    }
    return account_for_changes(working, colliders, impulses, false);
}

static void derive_friction_limit(Working working, const CoupledImpulses *impulses, size_t i)
{
    const CoupledImpulse *friction = &impulses->listed[i];
    Arithmetic pressing = {0}, limit = {0};
    for (size_t k = i; k-- > 0 && impulses->listed[k].kind == IMPULSE_OF_CONTACT;) {
        if (impulses->listed[k].ids[0] != friction->ids[0] || impulses->listed[k].ids[1] != friction->ids[1]) break;
        arithmetic_add(&pressing, " + #", impulses->listed[k].amount);
    }
    arithmetic_add(&limit, "# x ", friction->friction);
    arithmetic_add_sum(&limit, &pressing);

    /* Static friction may have given more than the coefficient that is known here. */
    if (fabs(friction->amount) > (1 + SOLVED_WITHIN) * work_out(working, &limit).number) return;
    text_say(working.text, "  The limit of J%d: ", (int)i + 1);
    derive_from(working, NULL, "mu sum(J)", "N s", &limit);
}

/* A wall in pieces or a welded group can move in ways that the colliders do not tell. */
static bool meet_conditions(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    for (const CoupledImpulse *impulse = impulses->listed; impulse < impulses->listed + impulses->count; impulse++) {
        const double speed = speed_of(working, colliders, impulse, true);
        if (impulse->kind != IMPULSE_OF_FRICTION && !is_couple(impulse) &&
            (impulse->kind == IMPULSE_OF_HOLD ? fabs(speed) : speed) > SOLVED_WITHIN * colliders->top_speed)
            return false;
    }
    return are_all_listed(colliders, impulses);
}

static void say_conditions(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    text_say(working.text,
             "To check them, find the speed against each, %s, before and after. No contact still closes, no link "
             "gives way, and no friction is beyond its limit:\n",
             "u = -sum(v · n + w h)");
    for (size_t i = 0; i < impulses->count; i++) {
        derive_speed(working, colliders, impulses, i, false);
        derive_speed(working, colliders, impulses, i, true);
        if (impulses->listed[i].kind == IMPULSE_OF_FRICTION) derive_friction_limit(working, impulses, i);
    }
}

static bool any_turns(const Colliders *colliders, const CoupledImpulses *impulses)
{
    for (size_t k = 0; k < colliders_listed(colliders); k++)
        for (size_t i = 0; i < impulses->count; i++)
            if (!vec3_is_zero(share_of(&impulses->listed[i], &colliders->listed[k]).moment)) return true;
    return false;
}

void say_impulses(Working working, const Colliders *colliders, const CoupledImpulses *impulses)
{
    const bool derives = can_be_derived(working, colliders, impulses);
    say_colliders(working, colliders, any_turns(colliders, impulses));
    say_places(working, colliders, impulses);
    if (derives) {
        const Equations equations = derive_equations(working, colliders, impulses);
        derive_amounts(working, impulses, &equations);
    } else {
        text_say(working.text, "Their sizes in all, as the solver found them:\n");
        state_amounts(working, impulses);
    }
    text_say(working.text, "After it:\n");
    account_for_changes(working, colliders, impulses, true);
    say_work_of_impulses(working, colliders, impulses);
    if (!derives && meet_conditions(working, colliders, impulses)) say_conditions(working, colliders, impulses);
}
