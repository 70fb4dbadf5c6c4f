#include "engines/impulse/planar/strike.h"

#include "contact/routh.h"
#include "engines/impulse/planar/mechanism.h"
#include "engines/impulse/planar/ties.h"

/* More coupled rows than this are taken point by point. Strings that hold are not counted. */
enum { MOST_ROWS = 48, MOST_ROWS_IN_A_PILE = 12, ROOM_FOR_ROWS = MOST_ROWS + MOST_HELD_STRINGS };

enum { MOST_OPERATIONS = 200000, OPERATIONS_FOR_A_STRING = 50000 };

/* Links that leave a row less than this share of its response have locked it. */
static const double locked_share = 1e-9;

typedef struct {
    Touch *touch;
    const Row *row;
    bool is_normal;
} ChosenRow;

/* Leaves in the mechanism's vector the impulses with which the links answer these. */
static void find_reactions(Collision *collision, const ChosenRow *rows, const double *impulses, size_t count)
{
    Mechanism *mechanism = &collision->mechanism;
    for (size_t j = 0; j < mechanism->count; j++) {
        mechanism->vector[j] = 0;
        for (size_t i = 0; i < count; i++)
            mechanism->vector[j] -= impulses[i] * row_coupling(collision->planar, &mechanism->rows[j].row, rows[i].row);
    }
    planar_solve_rows(mechanism, mechanism->vector);
    collision->planar->sums.effort += mechanism->count;
}

static void find_response(Collision *collision, const ChosenRow *rows, size_t count, double *response)
{
    const Mechanism *mechanism = &collision->mechanism;
    for (size_t i = 0; i < count; i++) {
        find_reactions(collision, rows + i, &(double){1}, 1);
        for (size_t k = 0; k <= i; k++) {
            double sum = row_coupling(collision->planar, rows[k].row, rows[i].row);
            for (size_t j = 0; j < mechanism->count; j++)
                sum += mechanism->vector[j] * row_coupling(collision->planar, rows[k].row, &mechanism->rows[j].row);
            response[i * count + k] = response[k * count + i] = sum;
        }
    }
}

bool collision_is_locked(Collision *collision, const Row *row)
{
    if (collision->mechanism.count == 0) return false;
    double response;
    find_response(collision, &(ChosenRow){.row = row}, 1, &response);
    return response <= locked_share * row_coupling(collision->planar, row, row);
}

static void strike(Collision *collision, const Kick *kick)
{
    if (kick->impulse == 0) return;
    planar_strike(collision->planar, kick);
    for (int side = 0; side < 2; side++) member_of(collision, kick->row.parties[side])->is_struck = true;
}

bool collision_break_links(Collision *collision, double scale)
{
    Planar *planar = collision->planar;
    Mechanism *mechanism = &collision->mechanism;
    bool any = false;
    for (size_t j = 0; j < mechanism->count; j++) {
        const TieRow *row = &mechanism->rows[j];
        if (row->index == TURNING || planar->ties.items[row->tie].broken ||
            !isfinite(link_of(planar, row->tie)->breaks_at) || fabs(mechanism->vector[j]) <= locked_share * scale)
            continue;
        planar_break(planar, row->tie, collision->t);
        any = true;
    }
    if (!any) return false;
    for (size_t j = 0; j < mechanism->count; j++)
        mechanism->rows[j].active = !planar->ties.items[mechanism->rows[j].tie].broken;
    planar_factor_rows(planar, mechanism);
    return true;
}

void collision_strike_links(Collision *collision)
{
    const Mechanism *mechanism = &collision->mechanism;
    for (size_t j = 0; j < mechanism->count; j++) {
        const Kick kick = planar_tie_kick(collision->planar, &mechanism->rows[j], mechanism->vector[j]);
        strike(collision, &kick);
    }
}

/* Returns false if they broke a link instead. The next sweep then goes without it. */
static bool apply_impulses(Collision *collision, const ChosenRow *rows, const double *impulses, size_t count)
{
    Planar *planar = collision->planar;
    double scale = 0;
    for (size_t i = 0; i < count; i++) scale = greater(fabs(impulses[i]), scale);
    find_reactions(collision, rows, impulses, count);
    if (collision_break_links(collision, scale)) return false;
    for (size_t i = 0; i < count; i++) {
        Touch *touch = rows[i].touch;
        Kick kick = {.row = *rows[i].row, .impulse = impulses[i], .is_link = touch->is_string};
        if (touch->is_string) {
            kick.is_led = link_of(planar, touch->index)->over_count > 0;
        } else {
            kick.shift = planar->pairs.items[touch->index].shift;
            kick.drive = rows[i].is_normal ? touch->growth : 0;
            kick.pressure = rows[i].is_normal ? impulses[i] : 0;
            kick.couple = rows[i].is_normal ? 0 : touch->couple;
        }
        strike(collision, &kick);
        touch->impulse += rows[i].is_normal ? impulses[i] : 0;
        touch->total_impulse = vec2_add_scaled(touch->total_impulse, rows[i].row->levers[0].linear, impulses[i]);
    }
    collision_strike_links(collision);
    return true;
}

static void strike_point(Collision *collision, Touch *touch, uint32_t point)
{
    Planar *planar = collision->planar;
    const ChosenRow rows[] = {{touch, &touch->normals[point], true}, {touch, &touch->tangents[point], false}};
    const bool is_rough = touch->static_friction > 0 && !collision_is_locked(collision, rows[1].row);
    double response[4] = {0, 0, 0, 1};
    find_response(collision, rows, is_rough ? 2 : 1, response);
    const double slip = is_rough ? row_rate(planar->movers, rows[1].row) : 0;
    const PointImpact impact = {.normal_response = response[0],
                                .cross_response = response[1],
                                .sliding_response = response[3],
                                .normal_speed = parting_speed(collision, touch, point),
                                .sliding_speed = slip,
                                .restitution = collision->is_plastic ? 0 : touch->restitution,
                                .friction = is_rough ? touch->friction : 0,
                                .static_friction = is_rough ? touch->static_friction : 0};
    if (!(impact.normal_speed < 0)) return;
    const RouthPath path = routh_impact(&impact);
    const double dissipated = planar->sums.dissipated;
    if (!apply_impulses(collision, rows, (double[]){path.normal_impulse, path.friction_impulse}, is_rough ? 2 : 1))
        return;
    if (collision->mechanism.count == 0) planar->sums.dissipated = dissipated + path.crushing_loss + path.friction_loss;
    planar->sums.effort += 4;
    if (collision->account.points++ > 0) return;
    collision->account.point = impact;
    collision->account.normal = touch->normals[point];
    collision->account.tangent = touch->tangents[point];
    collision->account.is_alone = collision->mechanism.count == 0 && !touch->is_string && touch->growth == 0;
}

/* A string that holds has no rebound of its own. It takes the restitution of the fastest point, so that the little
 * by which a step leaves it stretching does not change the mix. */
static double leading_restitution(const Collision *collision, const uint32_t *chosen, size_t count)
{
    double fastest = 0, restitution = 0;
    for (size_t c = 0; c < count; c++) {
        const Touch *touch = &collision->touches.items[chosen[c]];
        const double closing = touch->holds ? 0 : -parting_speed(collision, touch, !touch->chosen[0]);
        if (closing > fastest) restitution = touch->restitution;
        fastest = greater(closing, fastest);
    }
    return restitution;
}

static size_t count_holding(const Collision *collision, const uint32_t *chosen, size_t count)
{
    size_t holding = 0;
    for (size_t c = 0; c < count && collision->string_count > 0; c++)
        holding += collision->touches.items[chosen[c]].holds;
    return holding;
}

/* Returns how many rows, or more than `most` if there are too many. */
static size_t pose_problem(Collision *collision, const uint32_t *chosen, size_t count, size_t most, ChosenRow *rows)
{
    CoulombProblem *problem = &collision->problem;
    CoulombContact contacts[ROOM_FOR_ROWS];
    const size_t holding = count_holding(collision, chosen, count);
    const double leading = holding > 0 ? leading_restitution(collision, chosen, count) : 0;
    size_t row_count = 0;
    for (size_t c = 0; c < count; c++) {
        if (row_count + 3 > most) return most + 1;
        Touch *touch = &collision->touches.items[chosen[c]];
        const Row *tangent = &touch->tangents[!touch->chosen[0]];
        const bool is_rough = touch->static_friction > 0 && !collision_is_locked(collision, tangent);
        const bool slips = is_rough && fabs(row_rate(collision->planar->movers, tangent)) > touch->captures[0];
        const double restitution = touch->holds ? leading : touch->restitution;
        contacts[c] = (CoulombContact){.first_row = (uint32_t)row_count,
                                       .normal_count = touch->chosen[0] + touch->chosen[1],
                                       .rough = is_rough,
                                       .friction = slips ? touch->friction : touch->static_friction,
                                       .kinetic_friction = touch->friction,
                                       .restitution = collision->is_plastic ? 0 : restitution};
        for (int k = 0; k < 2; k++)
            if (touch->chosen[k]) rows[row_count++] = (ChosenRow){touch, &touch->normals[k], true};
        if (is_rough) rows[row_count++] = (ChosenRow){touch, tangent, false};
    }
    if (!had_memory(collision->planar, coulomb_resize(problem, row_count))) return most + 1;
    problem->contact_count = count;
    for (size_t c = 0; c < count; c++) problem->contacts[c] = contacts[c];
    find_response(collision, rows, row_count, problem->response);
    problem->least_response = INFINITY;
    for (size_t i = 0; i < row_count; i++) {
        problem->free_rate[i] =
            row_rate(collision->planar->movers, rows[i].row) - (rows[i].is_normal ? rows[i].touch->growth : 0);
        problem->force[i] = 0;
        problem->least_response = lesser(problem->response[i * row_count + i], problem->least_response);
    }
    problem->rate_scale = collision->account.closing_speed / 64;
    problem->harmless_rate = RESIDUAL_CLOSING * collision->account.closing_speed / 4;
    problem->operations = problem->fallbacks = 0;
    problem->most_operations = MOST_OPERATIONS + OPERATIONS_FOR_A_STRING * holding;
    return row_count;
}

/* Bodies that are wedged can be stopped together only by huge impulses that all but cancel. Their round-off would be
 * energy from nowhere. */
static bool is_wedged(const Collision *collision, const double *impulses, size_t count)
{
    double mass = 0, greatest = 0;
    for (size_t k = 0; k < collision->members.count; k++) {
        const Party *party = &collision->planar->parties[collision->members.items[k].party];
        if (party->free) mass += party->mass;
    }
    for (size_t i = 0; i < count; i++) greatest = greater(fabs(impulses[i]), greatest);
    return greatest > WEDGED_LEVERAGE * mass * collision->account.closing_speed;
}

/* A string that an impact is square to gets only what a step leaves of its rate. */
static bool is_nil(const Collision *collision, const ChosenRow *row, double impulse)
{
    if (!row->touch->holds) return !(impulse > 0);
    return impulse * row_coupling(collision->planar, row->row, row->row) <= row->touch->captures[0] / 2;
}

static double strain_of(const Collision *collision, const ChosenRow *row, double impulse)
{
    if (!row->touch->holds || is_nil(collision, row, impulse)) return 0;
    return impulse / link_of(collision->planar, row->touch->index)->breaks_at;
}

/* Only the worst break, as that may relieve the others. Returns whether any has. The next sweep goes without them. */
static bool break_holding_strings(Collision *collision, const ChosenRow *rows, const double *impulses, size_t count)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++) worst = greater(strain_of(collision, &rows[i], impulses[i]), worst);
    for (size_t i = 0; i < count && worst > 0; i++) {
        if (strain_of(collision, &rows[i], impulses[i]) < (1 - SAME_OVERLOAD) * worst) continue;
        planar_break(collision->planar, rows[i].touch->index, collision->t);
        rows[i].touch->count = 0;
    }
    return worst > 0;
}

/* Returns false if the points must be taken one by one. */
static bool strike_together(Collision *collision, const uint32_t *chosen, size_t count)
{
    Planar *planar = collision->planar;
    ChosenRow rows[ROOM_FOR_ROWS];
    rows[0] = (ChosenRow){0};
    const size_t most =
        count_holding(collision, chosen, count) +
        (collision->in_flight || body_count_of(planar) <= MOST_ROWS_IN_A_PILE ? MOST_ROWS : MOST_ROWS_IN_A_PILE);
    const size_t row_count = pose_problem(collision, chosen, count, most, rows);
    if (row_count > most) return false;
    double impulses[2 * ROOM_FOR_ROWS], restitution;
    const CoulombOutcome outcome = joint_impact(&collision->problem, impulses, &restitution);
    planar->sums.effort += 10 + collision->problem.operations / OPERATIONS_PER_EFFORT;
    if (!had_memory(planar, outcome != COULOMB_NO_MEMORY) || outcome != COULOMB_SOLVED ||
        collision->problem.fallbacks & fallback_bit(FALLBACK_DROPPED_FRICTION) ||
        is_wedged(collision, impulses, row_count))
        return false;
    if (collision->string_count > 0 && break_holding_strings(collision, rows, impulses, row_count)) return true;
    journal_note_fallbacks(planar->journal, collision->problem.fallbacks & fallback_bit(FALLBACK_SCALED_REBOUND));

    /* A point that parts the others by itself has the impact that it would have without them. */
    size_t struck = 0, last = 0;
    for (size_t i = 0; i < row_count; i++)
        if (rows[i].is_normal && !is_nil(collision, &rows[i], impulses[i])) struck++, last = i;
    if (struck == 1 && !rows[last].touch->holds) {
        strike_point(collision, rows[last].touch, (uint32_t)(rows[last].row - rows[last].touch->normals));
    } else if (apply_impulses(collision, rows, impulses, row_count)) {
        collision->account.points += struck;
    }
    return true;
}

static void strike_approaching(Collision *collision, const uint32_t *chosen, size_t count)
{
    const Touch *first = &collision->touches.items[chosen[0]];
    const bool is_one_point = count == 1 && first->chosen[0] != first->chosen[1];
    if (!is_one_point && strike_together(collision, chosen, count)) return;
    if (count > 1 && collision->in_flight && !collision->is_plastic)
        journal_note_fallback(collision->planar->journal, FALLBACK_PAIRWISE_IMPACT);
    for (size_t c = 0; c < count; c++) {
        Touch *touch = &collision->touches.items[chosen[c]];
        if (count > 1 && touch->chosen[0] && touch->chosen[1] && strike_together(collision, chosen + c, 1)) continue;
        for (uint32_t k = 0; k < 2; k++)
            if (touch->chosen[k]) strike_point(collision, touch, k);
    }
}

/* Where the strings cannot be solved with the rest, they are left to snap in the next sweep. */
void collision_strike_group(Collision *collision, uint32_t *chosen, size_t count)
{
    const size_t holding = count_holding(collision, chosen, count);
    if (holding == count || (holding > 0 && strike_together(collision, chosen, count))) return;
    if (holding > 0) journal_note_fallback(collision->planar->journal, FALLBACK_PAIRWISE_IMPACT);
    for (size_t c = 0, kept = 0; c < count && holding > 0; c++)
        if (!collision->touches.items[chosen[c]].holds) chosen[kept++] = chosen[c];
    strike_approaching(collision, chosen, count - holding);
}
