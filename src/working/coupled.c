#include "working/coupled.h"

#include "math/linear.h"
#include "math/scalar.h"
#include <stdio.h>

/* A solver's answer counts as meeting a condition to within this share of the speeds. */
static const double SOLVED_WITHIN = 1e-8;

/* Two equations whose determinant is a smaller share than this say the same thing twice. */
static const double LEAST_DETERMINANT = 1e-6;

enum { SYMBOLS_SIZE = 64 };

/* In the form, ? stands for the number of blow i, and ! for that of j. The text lives as long as the enclosing block.
 */
#define NUMBERED(form, i, j) numbered((form), (i), (j), (char[SYMBOLS_SIZE]){0})

static const char *numbered(const char *form, size_t i, size_t j, char buffer[SYMBOLS_SIZE])
{
    size_t length = 0;
    for (; *form && length + 3 < SYMBOLS_SIZE; form++) {
        if (*form == '?' || *form == '!')
            length += (size_t)snprintf(buffer + length, 3, "%u", (unsigned)((*form == '?' ? i : j) % MOST_BLOWS + 1));
        else
            buffer[length++] = *form;
    }
    return buffer;
}

void blows_add(Blows *blows, Blow blow)
{
    if (blows->count < MOST_BLOWS)
        blows->listed[blows->count++] = blow;
    else
        blows->omitted++;
}

static bool is_couple(const Blow *blow)
{
    return vec3_is_zero(blow->directions[0]);
}

static const char *impulse_unit(const Blow *blow)
{
    return is_couple(blow) ? "N m s" : "N s";
}

/* What a unit of a blow gives one party. */
typedef struct {
    Vec3 direction, moment;
    int side;
} Share;

static Share share_of(const Blow *blow, const Collider *collider)
{
    const int side = blow->ids[1] == collider->id;
    if (blow->ids[side] != collider->id || (blow->kind == BLOW_FRICTION && collider->before.on_rails))
        return (Share){0};
    const Vec3 direction = blow->directions[side], lever = blow->levers[side];
    const Vec3 moment = is_couple(blow) ? vec3(0, 0, side == 0 ? 1 : -1)
                                        : vector_without_round_off(vec3_cross(lever, direction), vec3_length(lever));
    return (Share){direction, can_be_turned(collider) ? moment : vec3(0, 0, 0), side};
}

/* ---- The speed against a blow ---- */

static Arithmetic speed_against(Working working, const Colliders *colliders, const Blow *blow, bool is_after)
{
    const int dimension = working.setup->dimension;
    Arithmetic speed = {0};
    for (size_t k = 0; k < colliders_listed(colliders); k++) {
        const Share share = share_of(blow, &colliders->listed[k]);
        const ImpactBody *motion = is_after ? &colliders->listed[k].after : &colliders->listed[k].before;
        const bool moves = !vec3_is_zero(share.direction) && !vec3_is_zero(motion->velocity);
        if (moves && dimension == 1) arithmetic_add(&speed, share.direction.x > 0 ? " - @" : " + @", motion->velocity);
        if (moves && dimension > 1)
            arithmetic_add(&speed, share.side == 0 ? " - @ · @" : " + @ · @", motion->velocity,
                           vec3_scale(share.direction, share.side == 0 ? 1 : -1));
        if (vec3_dot(motion->spin, share.moment) != 0)
            arithmetic_add(&speed, dimension == 3 ? " - $ · $" : " - $ x $", motion->spin, share.moment);
    }
    if (blow->drive != 0) arithmetic_add(&speed, " + #", blow->drive);
    if (speed.length == 0) arithmetic_add(&speed, "0");
    return speed;
}

static double speed_of(Working working, const Colliders *colliders, const Blow *blow, bool is_after)
{
    const Arithmetic speed = speed_against(working, colliders, blow, is_after);
    return work_out(working, &speed).number;
}

static double derive_speed(Working working, const Colliders *colliders, const Blows *blows, size_t i, bool is_after)
{
    const Arithmetic speed = speed_against(working, colliders, &blows->listed[i], is_after);
    return derive_from(working, NULL, NUMBERED(is_after ? "u?'" : "u?", i, 0),
                       is_couple(&blows->listed[i]) ? "rad/s" : "m/s", &speed)
        .number;
}

/* ---- Where they act ---- */

static void say_place(Working working, const Blow *blow, int number)
{
    const char *a = PARTY_NAME(working, blow->ids[0]), *b = PARTY_NAME(working, blow->ids[1]);
    if (blow->link != NULL)
        text_say(working.text, "  J%d acts through link '%s'", number, blow->link);
    else if (blow->kind == BLOW_HOLD)
        text_say(working.text, "  J%d acts through the weld of %s and %s", number, a, b);
    else if (blow->kind == BLOW_FRICTION)
        text_say(working.text, "  J%d is the friction between %s and %s", number, a, b);
    else
        text_say(working.text, "  J%d acts at the contact of %s and %s", number, a, b);
    if (is_couple(blow))
        text_say(working.text, "; it is a couple on %s, with h = 1", a);
    else
        text_say(working.text, "; on %s along n = %s", a, VECTOR_TEXT(working, blow->directions[0]));
    if (!vec3_is_zero(vec3_add(blow->directions[0], blow->directions[1])))
        text_say(working.text, "; on %s along n = %s", b, VECTOR_TEXT(working, blow->directions[1]));
    if (blow->kind == BLOW_CONTACT || blow->kind == BLOW_STRING)
        text_format(working.text, "; e = %.6g", blow->restitution);
    if (blow->kind == BLOW_FRICTION) text_format(working.text, "; mu = %.6g", blow->friction);
    if (blow->drive != 0)
        text_say(working.text, "; it is driven at %.6g %s", blow->drive, is_couple(blow) ? "rad/s" : "m/s");
    text_format(working.text, "\n");
}

static void say_places(Working working, const Colliders *colliders, const Blows *blows)
{
    text_say(working.text, "The impulses. The other party gets the opposite of each:\n");
    for (size_t i = 0; i < blows->count; i++) {
        const Blow *blow = &blows->listed[i];
        say_place(working, blow, (int)i + 1);
        for (size_t k = 0; k < colliders_listed(colliders) && !is_couple(blow); k++) {
            const Share share = share_of(blow, &colliders->listed[k]);
            if (vec3_is_zero(share.moment)) continue;
            begin_line_of(working, colliders->listed[k].id);
            derive(working, "lever arm", NUMBERED("h? = r x n", i, 0), "m", "@ x @", blow->levers[share.side],
                   share.direction);
        }
    }
    if (blows->omitted > 0) text_say(working.text, "  and %lld more\n", (long long)blows->omitted);
}

/* ---- Deriving them ---- */

static Arithmetic coupling_of(Working working, const Colliders *colliders, const Blow *a, const Blow *b)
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

/* Each row is one blow's: the sum of its couplings times the impulses is its target. */
typedef struct {
    double couplings[MOST_TERMS][MOST_TERMS], targets[MOST_TERMS];
} Equations;

static Equations derive_equations(Working working, const Colliders *colliders, const Blows *blows)
{
    Equations equations = {0};
    text_say(working.text,
             "The speed against each is %s. It must become -e u, with e = 0 in a rigid link, so it falls by b:\n",
             "u = -sum(v · n + w h)");
    for (size_t i = 0; i < blows->count; i++) {
        const double speed = derive_speed(working, colliders, blows, i, false);
        equations.targets[i] =
            derive(working, NULL, NUMBERED("b? = (1 + e) u?", i, 0), is_couple(&blows->listed[i]) ? "rad/s" : "m/s",
                   "(1 + #) x #", blows->listed[i].restitution, speed)
                .number;
    }
    text_say(working.text, "A unit of Jj lowers ui by %s, over the bodies that both act on:\n",
             "Cij = Cji = sum(ni · nj / m + hi hj / I)");
    for (size_t i = 0; i < blows->count; i++) {
        for (size_t j = i; j < blows->count; j++) {
            const Blow *a = &blows->listed[i], *b = &blows->listed[j];
            Arithmetic sum = coupling_of(working, colliders, a, b);
            if (sum.length == 0) arithmetic_add(&sum, "0");
            const char *unit = is_couple(a) != is_couple(b) ? "1/(kg m)" : is_couple(a) ? "1/(kg m^2)" : "1/kg";
            equations.couplings[i][j] = equations.couplings[j][i] =
                derive_from(working, NULL, NUMBERED("C?!", i, j), unit, &sum).number;
        }
    }
    return equations;
}

static void state_amounts(Working working, const Blows *blows)
{
    for (size_t i = 0; i < blows->count; i++)
        derive(working, NULL, NUMBERED("J?", i, 0), impulse_unit(&blows->listed[i]), "#", blows->listed[i].amount);
}

static void check_solution(Working working, const Blows *blows, const Equations *equations)
{
    text_say(working.text, "So the impulses solve the %d linear equations %s:\n", (int)blows->count,
             "sum(Cij Jj) = bi");
    state_amounts(working, blows);
    text_say(working.text, "To check that, put them back:\n");
    for (size_t i = 0; i < blows->count; i++) {
        Arithmetic sum = {0};
        for (size_t j = 0; j < blows->count; j++)
            if (equations->couplings[i][j] != 0)
                arithmetic_add(&sum, " + # x #", equations->couplings[i][j], blows->listed[j].amount);
        derive_from(working, NULL, NUMBERED("b? = sum(C?j Jj)", i, 0), is_couple(&blows->listed[i]) ? "rad/s" : "m/s",
                    &sum);
    }
}

static void derive_amounts(Working working, const Blows *blows, const Equations *equations)
{
    const double(*c)[MOST_TERMS] = equations->couplings, *b = equations->targets;
    bool are_coupled = false;
    for (size_t i = 0; i < blows->count; i++)
        for (size_t j = 0; j < i; j++) are_coupled |= c[i][j] != 0;
    if (!are_coupled) {
        if (blows->count > 1) text_say(working.text, "None changes the speed against another, so:\n");
        for (size_t i = 0; i < blows->count; i++)
            derive(working, NULL, NUMBERED("J? = b? / C??", i, 0), impulse_unit(&blows->listed[i]), "# / #", b[i],
                   c[i][i]);
    } else if (blows->count == 2 && square(c[0][1]) < (1 - LEAST_DETERMINANT) * c[0][0] * c[1][1]) {
        text_say(working.text, "So %s and %s, which give:\n", "C11 J1 + C12 J2 = b1", "C12 J1 + C22 J2 = b2");
        for (size_t i = 0, j = 1; i < 2; i++, j--)
            derive(working, NULL, NUMBERED("J? = (C!! b? - C12 b!) / (C11 C22 - C12^2)", i, j),
                   impulse_unit(&blows->listed[i]), "(# x # - # x #) / (# x # - #^2)", c[j][j], b[i], c[0][1], b[j],
                   c[0][0], c[1][1], c[0][1]);
    } else {
        check_solution(working, blows, equations);
    }
}

/* ---- What they do ---- */

/* Its new velocity or spin, or nothing if the listed blows do not account for that. */
static Arithmetic new_motion(Working working, const Collider *collider, const Blows *blows, bool of_spin)
{
    const Vec3 before = of_spin ? collider->before.spin : collider->before.velocity;
    const Vec3 after = of_spin ? collider->after.spin : collider->after.velocity;
    const double inertia = of_spin ? collider_inertia(collider) : collider_mass(collider);
    double size = inertia * (vec3_length(before) + vec3_length(after));
    Vec3 unexplained = vec3_scale(vec3_sub(after, before), inertia);
    Arithmetic terms = {0}, sum = {0};
    for (const Blow *blow = blows->listed; blow < blows->listed + blows->count; blow++) {
        const Share share = share_of(blow, collider);
        const Vec3 way = of_spin ? share.moment : share.direction;
        if (vec3_is_zero(way)) continue;
        if (working.setup->dimension == 1)
            arithmetic_add(&terms, " + #", blow->amount * way.x);
        else
            arithmetic_add(&terms, of_spin ? " + # x $" : " + # x @", blow->amount, way);
        unexplained = vec3_add_scaled(unexplained, way, -blow->amount);
        size += fabs(blow->amount) * vec3_length(way);
    }
    if (terms.length == 0 || vec3_length(unexplained) > SOLVED_WITHIN * size) return sum;
    arithmetic_add(&sum, of_spin ? "$ + " : "@ + ", before);
    arithmetic_add_sum(&sum, &terms);
    arithmetic_add(&sum, " / #", inertia);
    return sum;
}

/* Returns whether the blows account for every change. */
static bool account_for_changes(Working working, const Colliders *colliders, const Blows *blows, bool aloud)
{
    bool all = true;
    for (size_t k = 0; k < 2 * colliders_listed(colliders); k++) {
        const Collider *collider = &colliders->listed[k / 2];
        const bool of_spin = k % 2 == 1;
        if (!(of_spin ? can_be_turned : can_be_moved)(collider)) continue;
        const Arithmetic sum = new_motion(working, collider, blows, of_spin);
        all &= sum.length > 0 || !motion_changes(collider, of_spin);
        if (aloud && sum.length == 0) say_net_impulse(working, collider, of_spin);
        if (!aloud || sum.length == 0) continue;
        begin_line_of(working, collider->id);
        derive_from(working, NULL, of_spin ? "w' = w + sum(J h) / I" : "v' = v + sum(J n) / m",
                    of_spin ? "rad/s" : "m/s", &sum);
    }
    return all;
}

void say_work_of_blows(Working working, const Colliders *colliders, const Blows *blows)
{
    Arithmetic work = {0};
    for (const Blow *blow = blows->listed; blow < blows->listed + blows->count; blow++) {
        double drive = blow->drive;
        for (const Collider *own = colliders->listed; own < colliders->listed + colliders_listed(colliders); own++)
            if (!can_be_moved(own)) drive -= vec3_dot(share_of(blow, own).direction, own->before.velocity);
        if (without_round_off(drive, colliders->top_speed) != 0) arithmetic_add(&work, " + # x #", blow->amount, drive);
    }
    if (work.length > 0 && blows->omitted == 0)
        derive_from(working, PHRASE("Work, as impulse times driving speed"), "W", "J", &work);
}

/* ---- Which of those can be told ---- */

static bool are_all_listed(const Colliders *colliders, const Blows *blows)
{
    return blows->omitted == 0 && colliders->count <= MOST_LISTED;
}

bool blows_find_amounts(Working working, const Colliders *colliders, Blows *blows)
{
    const size_t count = blows->count;
    double couplings[MOST_BLOWS * MOST_BLOWS], amounts[MOST_BLOWS];
    bool independent[MOST_BLOWS];
    if (!are_all_listed(colliders, blows)) return false;
    for (size_t i = 0; i < count; i++) {
        const Blow *blow = &blows->listed[i];
        amounts[i] = speed_of(working, colliders, blow, false) - speed_of(working, colliders, blow, true);
        for (size_t j = 0; j < count; j++) {
            const Arithmetic coupling = coupling_of(working, colliders, blow, &blows->listed[j]);
            couplings[i * count + j] = work_out(working, &coupling).number;
        }
    }
    mark_independent(couplings, count, 0, LEAST_DETERMINANT, independent);
    solve_independent(couplings, count, amounts);
    blows->count = 0;
    for (size_t i = 0; i < count; i++) {
        Blow blow = blows->listed[i];
        blow.amount = without_round_off(amounts[i], colliders->top_momentum);
        if (blow.amount < 0 && blow.kind != BLOW_HOLD) return false;
        if (blow.amount != 0) blows_add(blows, blow);
    }
    return blows->count > 0 && account_for_changes(working, colliders, blows, false);
}

/* Friction, and contacts that close again, make the impulses depend on more than the speeds at the start. */
static bool can_be_derived(Working working, const Colliders *colliders, const Blows *blows)
{
    if (!are_all_listed(colliders, blows) || blows->count > MOST_TERMS) return false;
    for (const Blow *blow = blows->listed; blow < blows->listed + blows->count; blow++) {
        const double before = speed_of(working, colliders, blow, false),
                     after = speed_of(working, colliders, blow, true);
        const double scale = is_couple(blow) ? fabs(before) : colliders->top_speed;
        if (blow->kind == BLOW_FRICTION || fabs(after + blow->restitution * before) > SOLVED_WITHIN * scale)
            return false;
    }
    return account_for_changes(working, colliders, blows, false);
}

static void derive_friction_limit(Working working, const Blows *blows, size_t i)
{
    const Blow *friction = &blows->listed[i];
    Arithmetic pressing = {0}, limit = {0};
    for (size_t k = i; k-- > 0 && blows->listed[k].kind == BLOW_CONTACT;) {
        if (blows->listed[k].ids[0] != friction->ids[0] || blows->listed[k].ids[1] != friction->ids[1]) break;
        arithmetic_add(&pressing, " + #", blows->listed[k].amount);
    }
    arithmetic_add(&limit, "# x ", friction->friction);
    arithmetic_add_sum(&limit, &pressing);

    /* Static friction may have given more than the coefficient that is known here. */
    if (fabs(friction->amount) > (1 + SOLVED_WITHIN) * work_out(working, &limit).number) return;
    text_say(working.text, "  The limit of J%d: ", (int)i + 1);
    derive_from(working, NULL, "mu sum(J)", "N s", &limit);
}

/* A wall in pieces or a welded group can move in ways that the colliders do not tell. */
static bool meet_conditions(Working working, const Colliders *colliders, const Blows *blows)
{
    for (const Blow *blow = blows->listed; blow < blows->listed + blows->count; blow++) {
        const double speed = speed_of(working, colliders, blow, true);
        if (blow->kind != BLOW_FRICTION && !is_couple(blow) &&
            (blow->kind == BLOW_HOLD ? fabs(speed) : speed) > SOLVED_WITHIN * colliders->top_speed)
            return false;
    }
    return are_all_listed(colliders, blows);
}

static void say_conditions(Working working, const Colliders *colliders, const Blows *blows)
{
    text_say(working.text,
             "To check them, find the speed against each, %s, before and after. No contact still closes, no link "
             "gives way, and no friction is beyond its limit:\n",
             "u = -sum(v · n + w h)");
    for (size_t i = 0; i < blows->count; i++) {
        derive_speed(working, colliders, blows, i, false);
        derive_speed(working, colliders, blows, i, true);
        if (blows->listed[i].kind == BLOW_FRICTION) derive_friction_limit(working, blows, i);
    }
}

static bool any_turns(const Colliders *colliders, const Blows *blows)
{
    for (size_t k = 0; k < colliders_listed(colliders); k++)
        for (size_t i = 0; i < blows->count; i++)
            if (!vec3_is_zero(share_of(&blows->listed[i], &colliders->listed[k]).moment)) return true;
    return false;
}

void say_blows(Working working, const Colliders *colliders, const Blows *blows)
{
    const bool derives = can_be_derived(working, colliders, blows);
    say_colliders(working, colliders, any_turns(colliders, blows));
    say_places(working, colliders, blows);
    if (derives) {
        const Equations equations = derive_equations(working, colliders, blows);
        derive_amounts(working, blows, &equations);
    } else {
        text_say(working.text, "Their sizes in all, as the solver found them:\n");
        state_amounts(working, blows);
    }
    text_say(working.text, "After it:\n");
    account_for_changes(working, colliders, blows, true);
    say_work_of_blows(working, colliders, blows);
    if (!derives && meet_conditions(working, colliders, blows)) say_conditions(working, colliders, blows);
}
