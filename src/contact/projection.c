/* Minimises x.A x / 2 - u.x over impulses x >= 0, for closing speeds u and the mobility matrix A.
 *
 * It is a projected Newton method whose steps come from conjugate gradients. Those need no stored matrix, and
 * where contacts are redundant they share the load evenly, which keeps a symmetric problem symmetric. */
#include "contact/projection.h"

#include "math/scalar.h"
#include <float.h>

enum { MAX_ROUNDS = 400, MAX_HALVINGS = 60 };

/* Added to the diagonal, in proportion, so that a group with no solution gives a large step and not a NaN. */
static const double softening = 1e-14;

/* A pivot below this share of its diagonal entry, or a step below this share of the largest, is round-off. If it were
 * smaller, a chain that is wedged at both ends would be divided by noise. */
static const double negligible = 1e-13;

/* Conjugate gradients stop at this share of the first residual. The next round mends the rest, so it only sets the
 * pace. */
static const double step_accuracy = 1e-11;

/* An impulse that a step takes to within this share of 0 becomes 0. Otherwise its remnant would block the next step. */
static const double remnant = 1e-12;

/* Driven contacts have no solution if one impulse alone would give this many times the fastest closing speed. It must
 * stay below 1 / softening, and above the mass ratios that are to be solved. */
static const double runaway = 1e11;

/* A search that ends with a residual above this share of the fastest closing speed is reported as unfinished. If it
 * were smaller, searches that stall at round-off would be. */
static const double shortfall = 1e-9;

static const TouchingPair *pair_of(const Projection *projection, size_t row)
{
    return &projection->cluster->pairs[projection->rows[row].pair];
}

/* output = A input */
static void multiply(Projection *projection)
{
    const ImpactBody *bodies = projection->cluster->bodies;
    Vec3 *kicks = projection->kicks;
    projection->effort->spent += projection->count;
    for (size_t i = 0; i < projection->count; i++) {
        kicks[pair_of(projection, i)->a] = kicks[pair_of(projection, i)->b] = vec3(0, 0, 0);
    }
    for (size_t i = 0; i < projection->count; i++) {
        const TouchingPair *pair = pair_of(projection, i);
        const Vec3 impulse = vec3_scale(pair->law.normal, projection->rows[i].input);
        kicks[pair->a] = vec3_add_scaled(kicks[pair->a], impulse, bodies[pair->a].inverse_mass);
        kicks[pair->b] = vec3_add_scaled(kicks[pair->b], impulse, -bodies[pair->b].inverse_mass);
    }
    for (size_t i = 0; i < projection->count; i++) {
        const TouchingPair *pair = pair_of(projection, i);
        projection->rows[i].output = vec3_dot(vec3_sub(kicks[pair->a], kicks[pair->b]), pair->law.normal);
    }
}

/* The entry of A for two contacts. */
static double coupling(const ImpactBody *bodies, const TouchingPair *p, const TouchingPair *q)
{
    const double through_a = bodies[p->a].inverse_mass * ((p->a == q->a) - (p->a == q->b));
    const double through_b = bodies[p->b].inverse_mass * ((p->b == q->b) - (p->b == q->a));
    return (through_a + through_b) * vec3_dot(p->law.normal, q->law.normal);
}

/* The preconditioner is A's diagonal, or along a chain all of A, which solves it in one iteration. */
static void factorise(Projection *projection)
{
    ProjectionRow *rows = projection->rows;
    for (size_t i = 0; i < projection->count; i++) {
        rows[i].link = 0;
        rows[i].pivot = rows[i].mobility;
        if (!projection->is_chain || i == 0 || !rows[i].is_free || !rows[i - 1].is_free) continue;
        const double entry = coupling(projection->cluster->bodies, pair_of(projection, i), pair_of(projection, i - 1));
        const double link = entry / rows[i - 1].pivot, pivot = rows[i].mobility - link * entry;
        /* A chain that is wedged at both ends has no last pivot. */
        if (pivot < negligible * rows[i].mobility) continue;
        rows[i].link = link;
        rows[i].pivot = pivot;
    }
}

/* Returns remainder . preconditioned. */
static double precondition(Projection *projection)
{
    ProjectionRow *rows = projection->rows;
    double carried = 0, product = 0;
    for (size_t i = 0; i < projection->count; i++) {
        carried = rows[i].remainder - rows[i].link * carried;
        rows[i].preconditioned = carried / rows[i].pivot;
    }
    carried = 0;
    for (size_t i = projection->count; i-- > 0;) {
        rows[i].preconditioned -= carried;
        carried = rows[i].link * rows[i].preconditioned;
        product += rows[i].remainder * rows[i].preconditioned;
    }
    return product;
}

/* Moves along `direction` to the lowest point, and returns the largest remainder. */
static double descend(Projection *projection, double product)
{
    ProjectionRow *rows = projection->rows;
    for (size_t i = 0; i < projection->count; i++) rows[i].input = rows[i].direction;
    multiply(projection);
    double curvature = 0, largest = 0;
    for (size_t i = 0; i < projection->count; i++) {
        rows[i].output = rows[i].is_free ? rows[i].output + softening * rows[i].mobility * rows[i].direction : 0;
        curvature += rows[i].direction * rows[i].output;
    }
    if (!(curvature > 0)) return 0;
    for (size_t i = 0; i < projection->count; i++) {
        rows[i].step += product / curvature * rows[i].direction;
        rows[i].remainder -= product / curvature * rows[i].output;
        largest = greater(fabs(rows[i].remainder), largest);
    }
    return largest;
}

/* Solves A step = residual on the free rows. */
static void find_newton_step(Projection *projection, double tolerance)
{
    ProjectionRow *rows = projection->rows;
    double largest = 0, previous = 1;
    for (size_t i = 0; i < projection->count; i++) {
        rows[i].step = rows[i].direction = 0;
        rows[i].remainder = rows[i].is_free ? rows[i].residual : 0;
        largest = greater(fabs(rows[i].remainder), largest);
    }
    factorise(projection);
    const double enough = greater(step_accuracy * largest, tolerance / 2);
    for (size_t iteration = 0; iteration < 3 * projection->count + 20 && largest > enough; iteration++) {
        projection->effort->spent += 2 * projection->count;
        const double product = precondition(projection);
        if (!(product > 0)) return;
        for (size_t i = 0; i < projection->count; i++) {
            rows[i].direction = rows[i].preconditioned + product / previous * rows[i].direction;
        }
        largest = descend(projection, product);
        previous = product;
    }
}

/* Holds at zero the idle rows that the step would make pull. Returns whether there were any. */
static bool hold_pulling_rows(Projection *projection)
{
    double largest = 0;
    bool any = false;
    for (size_t i = 0; i < projection->count; i++) largest = greater(fabs(projection->rows[i].step), largest);
    for (size_t i = 0; i < projection->count; i++) {
        ProjectionRow *row = &projection->rows[i];
        if (!row->is_free || row->may_pull || row->impulse > 0 || row->step >= -negligible * largest) continue;
        row->is_free = false;
        any = true;
    }
    return any;
}

/* Takes that fraction of the step, cut off at zero impulse, if it lowers the objective. */
static bool try_step(Projection *projection, double fraction)
{
    ProjectionRow *rows = projection->rows;
    for (size_t i = 0; i < projection->count; i++) {
        const double change = fraction * rows[i].step;
        rows[i].input = rows[i].may_pull || change > -rows[i].impulse * (1 - remnant) ? change : -rows[i].impulse;
    }
    multiply(projection);
    double gain = 0;
    for (size_t i = 0; i < projection->count; i++) gain += rows[i].input * (rows[i].residual - rows[i].output / 2);
    if (!(gain > 0)) return false;
    for (size_t i = 0; i < projection->count; i++) rows[i].impulse += rows[i].input;
    return true;
}

static bool take_step(Projection *projection)
{
    double unblocked = 1;
    for (size_t i = 0; i < projection->count; i++) {
        const ProjectionRow *row = &projection->rows[i];
        if (row->may_pull) continue;
        if (row->impulse > 0 && row->step < 0) unblocked = lesser(row->impulse / -row->step, unblocked);
    }
    double fraction = 1;
    for (int halvings = 0; halvings < MAX_HALVINGS && fraction > unblocked; halvings++, fraction /= 2) {
        if (try_step(projection, fraction)) return true;
    }
    return try_step(projection, unblocked);
}

/* Returns the largest speed that one impulse alone would give, which sets the round-off of the residuals. */
static double update_residuals(Projection *projection)
{
    ProjectionRow *rows = projection->rows;
    double largest = 0;
    for (size_t i = 0; i < projection->count; i++) rows[i].input = rows[i].impulse;
    multiply(projection);
    for (size_t i = 0; i < projection->count; i++) {
        rows[i].residual = rows[i].closing - rows[i].output;
        largest = greater(fabs(rows[i].impulse) * rows[i].mobility, largest);
    }
    return largest;
}

/* Chooses the rows whose impulses may change, and returns whether any is unsolved. Rows that only touch are among
 * them, so that a push reaches the end of a long chain in one round. */
static bool free_rows_unless_solved(Projection *projection, double tolerance)
{
    bool unsolved = false;
    for (size_t i = 0; i < projection->count; i++) {
        ProjectionRow *row = &projection->rows[i];
        row->is_free = row->may_pull || row->impulse > 0 || row->residual > -tolerance;
        unsolved |= row->is_free && fabs(row->residual) > tolerance;
    }
    return unsolved;
}

/* At the solution x.A x = u.x, which is what keeps an impact from adding energy. This makes it hold
 * even if the search was cut short. */
static void balance_energy(Projection *projection)
{
    double along = 0, excess = 0;
    update_residuals(projection);
    for (size_t i = 0; i < projection->count; i++) {
        along += projection->rows[i].impulse * projection->rows[i].output;
        excess += projection->rows[i].impulse * projection->rows[i].residual;
    }
    if (!(along > 0)) return;
    for (size_t i = 0; i < projection->count; i++) projection->rows[i].impulse *= greater(1 + excess / along, 0);
}

bool projection_solve(Projection *projection)
{
    const ImpactBody *bodies = projection->cluster->bodies;
    double fastest = 0, round_off = 0;
    bool driven = false, solved = false;
    for (size_t i = 0; i < projection->count; i++) {
        const TouchingPair *pair = pair_of(projection, i);
        const ImpactBody *a = &bodies[pair->a], *b = &bodies[pair->b];
        ProjectionRow *row = &projection->rows[i];
        row->closing = closing_speed(a, b, &pair->law);
        row->mobility = a->inverse_mass + b->inverse_mass;
        row->impulse = 0;
        row->may_pull = pair->bilateral;
        fastest = greater(row->may_pull ? fabs(row->closing) : row->closing, fastest);
        round_off = greater(closing_round_off(a, b, &pair->law), round_off);
        driven |= pair->law.growth != 0 || driven_work(a, b, pair->law.normal) != 0;
    }
    for (int round = 0; round < MAX_ROUNDS && !is_over_limit(projection->effort); round++) {
        const double largest_kick = update_residuals(projection);
        if (driven && largest_kick > runaway * fastest) return false;
        const double tolerance = 16 * DBL_EPSILON * (fastest + largest_kick) + lesser(round_off, fastest) / 2;
        solved = !free_rows_unless_solved(projection, tolerance);
        if (solved) break;
        do {
            find_newton_step(projection, tolerance);
        } while (hold_pulling_rows(projection) && !is_over_limit(projection->effort));
        if (!take_step(projection)) break;
    }
    balance_energy(projection);
    projection->stopped_short = !solved && free_rows_unless_solved(projection, shortfall * fastest + round_off);
    return true;
}
