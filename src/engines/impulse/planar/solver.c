#include "engines/impulse/planar/solver.h"

#include "engines/impulse/planar/batches.h"
#include "engines/impulse/planar/contacts.h"
#include "engines/impulse/planar/mechanism.h"
#include "engines/impulse/planar/table.h"

/* In sweeps of one batch: what a solve may spend, and how much of that it spends on reaching round-off. */
enum { BUDGET = 6000, BUDGET_FOR_ROUND_OFF = 200 };

/* A whole step gets at least so many sweeps in each solve, however large it is. */
enum { FEWEST_SWEEPS = 5, FEWEST_IN_A_PART = 2, MOST_SWEEPS = 2000, SWEEPS_AT_THE_START = 200 };

/* It goes on for this many times as long while a sweep still moves a contact far, as when a pile is hit. */
enum { FACTOR_WHILE_HIT = 16 };

/* A closing solve with momentum gets fewer. What it leaves moves no body, and the next solve takes it up. */
enum { FEWEST_CLOSING_SWEEPS = 3, CLOSING_FACTOR_WHILE_HIT = 3 };

/* The tolerance doubles after so many sweeps, and then grows with their square. */
enum { PATIENCE = 16 };

/* A small solve of contacts gathers momentum once it has given up on round-off, and has had the first number of sweeps.
 * A change then leaves a smaller error, so it needs less patience. At every so many, it looks whether it is wedged. */
enum { SWEEPS_BEFORE_MOMENTUM = 4, PATIENCE_WITH_MOMENTUM = 8, SWEEPS_BETWEEN_LOOKS = 4 };

/* The share of the greatest kinetic energy that a closing solve may add. The audit allows 200 times as much in all. */
static const double wedged_gain = 1e-4;

static size_t most_sweeps(const Planar *planar, SolveKind kind, size_t units, bool coasts)
{
    const size_t of_whole = coasts && kind == SOLVE_CLOSING ? FEWEST_CLOSING_SWEEPS : FEWEST_SWEEPS;
    const size_t of_step = (of_whole + planar->parts - 1) / planar->parts;
    const size_t fewest = of_step > FEWEST_IN_A_PART ? of_step : FEWEST_IN_A_PART;
    const size_t factor = kind == SOLVE_PROJECTION || kind == SOLVE_PRIMING ? SWEEPS_AT_THE_START : 1;
    const size_t sweeps = factor * (BUDGET / units > fewest ? BUDGET / units : fewest);
    return sweeps < MOST_SWEEPS ? sweeps : MOST_SWEEPS;
}

/* Plain sweeps spread a load through n layers in about n squared of them, and Nesterov's in about n. */
typedef struct {
    double sweeps, least_change; /* Since it last began afresh. */
    double setback;              /* It does so when the change grows by this factor, */
    double first_change;         /* or to twice this. So it cannot run away. */
} Momentum;

/* The share of the last sweep's change that is to be made again before the next. */
static double gather_momentum(Momentum *momentum, double change)
{
    if (momentum->first_change == 0) momentum->first_change = change;
    if (change > lesser(momentum->setback * momentum->least_change, 2 * momentum->first_change)) {
        momentum->sweeps = 0, momentum->least_change = change;
        return 0;
    }
    momentum->sweeps++;
    momentum->least_change = lesser(change, momentum->least_change);
    return lesser(momentum->sweeps / (momentum->sweeps + 3), MOST_MOMENTUM);
}

/* Momentum may overshoot, and first forces that were too strong would lift a pile with energy from nowhere. So they are
 * lessened by a share that is more than their error. */
static void hold_back(Planar *planar, double share)
{
    for (size_t i = 0; i < batch_count_of(&planar->contact_colours); i++) {
        for (int k = 0; k < 4; k++)
            for (int lane = 0; lane < BATCH_LANES; lane++) planar->contact_batches[i].impulses[k][lane] *= 1 - share;
    }
}

/* Links and the table keep no last impulses, so a solve with any of them goes without momentum. */
static bool lets_coast(Planar *planar, size_t units, Batches *batches)
{
    if (units != batch_count_of(&planar->contact_colours) ||
        !planar_reserve_batches(planar, &planar->last_movers.items, &planar->last_movers.capacity, planar->party_count,
                                sizeof(Mover)))
        return false;
    batches->last_movers = planar->last_movers.items;
    batches->coast = planar->kernel->coast;
    batches->relaxation = units >= FEWEST_BATCHES_TO_RELAX ? COASTING_RELAXATION : 1;
    batches->friction_relaxation = COASTING_FRICTION_RELAXATION;
    return true;
}

/* How far a sweep must still move a contact for the solve to go on past its usual number. */
static double depth_of_a_hit(const Planar *planar, bool coasts)
{
    return GENTLE_OVERLAP * planar->scales.length *
           (planar->overlap_now > SINKING_OVERLAP ? 0.25
            : coasts                              ? 2
                                                  : 2 / 3.);
}

/* Whether the impulses of the last sweep cancel on every body. Bodies that are wedged cannot all be parted, so their
 * forces would grow with each further sweep, and move nothing. */
static bool only_wedges(const Planar *planar, double change)
{
    double lightest = INFINITY, kick = 0;
    for (uint32_t i = 1; i < planar->party_count; i++) {
        const Party *party = &planar->parties[i];
        if (!is_awake(party)) continue;
        const Twist gain = twist_add_scaled(planar->movers[i].twist, planar->last_movers.items[i].twist, -1);
        const double speed = rough_length(gain.linear) + fabs(gain.angular) * (is_body(planar, i) ? party->radius : 1);
        kick = greater(party->mass * speed, kick);
        lightest = lesser(party->mass, lightest);
    }
    return kick < UNCANCELLED_SHARE * lightest * change;
}

/* One solve as it goes on. */
typedef struct {
    SolveKind kind;
    const Colours *contacts;
    bool opening, has_table;
    size_t units; /* The work of one sweep, in batches. */
    size_t sweeps;
    Batches batches;
    Momentum momentum;
    bool coasts, coasts_late; /* It has had momentum from its first sweep, or since a later one. */
} Solve;

static bool is_in_a_step(const Solve *solve)
{
    return solve->kind == SOLVE_OPENING || solve->kind == SOLVE_CLOSING;
}

/* Applies the impulses of the last forces. Returns false if there is nothing to solve. */
static bool begin_solve(Planar *planar, SolveKind kind, Solve *solve)
{
    static const Colours none;
    const bool only_links = kind == SOLVE_PROJECTION;
    solve->kind = kind;
    solve->contacts = only_links ? &none : &planar->contact_colours;
    solve->opening = kind == SOLVE_OPENING || kind == SOLVE_PRIMING;
    solve->has_table = !only_links && setup_has_table(planar->setup);
    solve->units = batch_count_of(solve->contacts) + batch_count_of(&planar->tie_colours) + planar->mechanism.count +
                   (solve->has_table ? 1 + planar->awake_count / 2 : 0);
    if (solve->units == 0 || planar->out_of_memory) return false;

    Batches *batches = &solve->batches;
    *batches = planar_batches(planar, solve->opening);
    if (kind == SOLVE_PRIMING && batches->relaxation > 1)
        batches->relaxation = batches->tie_relaxation = FIRST_RELAXATION;
    colours_run(&planar->tie_colours, planar->host->threads, planar->kernel->start_ties, batches);
    colours_run(solve->contacts, planar->host->threads, planar->kernel->start_contacts, batches);
    planar_start_mechanism(planar, solve->opening);
    if (solve->has_table) planar_start_table(planar);

    solve->sweeps = 0;
    solve->momentum = (Momentum){.least_change = INFINITY, .setback = kind == SOLVE_PRIMING ? 10 : 2};
    solve->coasts = !only_links && solve->units >= FEWEST_BATCHES_TO_RELAX && lets_coast(planar, solve->units, batches);
    solve->coasts_late = false;
    return true;
}

/* Returns the greatest change of a speed, and in `pressed` the greatest at a contact. */
static double sweep_once(Planar *planar, Solve *solve, double *pressed)
{
    const int threads = planar->host->threads;
    double change = colours_run(&planar->tie_colours, threads, planar->kernel->sweep_ties, &solve->batches);
    *pressed = colours_run(solve->contacts, threads, planar->kernel->sweep_contacts, &solve->batches);
    change = greater(*pressed, change);
    if (planar->mechanism.count > 0)
        change = greater(planar_relax_mechanism(planar, solve->opening, solve->sweeps), change);
    if (solve->has_table) change = greater(planar_sweep_table(planar), change);
    solve->sweeps++;
    if (solve->coasts || solve->coasts_late) solve->batches.momentum = gather_momentum(&solve->momentum, change);
    return change;
}

static bool seeks_round_off(const Solve *solve)
{
    return solve->sweeps * solve->units <= BUDGET_FOR_ROUND_OFF && solve->sweeps <= PATIENCE;
}

static void coast_if_slow(Planar *planar, Solve *solve)
{
    if (solve->coasts || solve->coasts_late || !is_in_a_step(solve) || seeks_round_off(solve) ||
        solve->sweeps < SWEEPS_BEFORE_MOMENTUM)
        return;
    solve->coasts_late = lets_coast(planar, solve->units, &solve->batches);
    solve->momentum = (Momentum){.sweeps = 2, .least_change = INFINITY, .setback = LATE_SETBACK};
}

static double tolerance_of(const Solve *solve, double precise, double coarse)
{
    if (seeks_round_off(solve)) return precise;
    if (!is_in_a_step(solve)) return coarse / 10;
    const double patience = solve->coasts_late ? PATIENCE_WITH_MOMENTUM : PATIENCE;
    return coarse * (1 + square((double)solve->sweeps / patience));
}

/* Returns the number of sweeps. */
static size_t iterate(Planar *planar, SolveKind kind)
{
    Solve solve;
    if (!begin_solve(planar, kind, &solve)) return 0;
    const double hop = planar->scales.acceleration * planar->scales.step;
    const double precise = PRECISE_SOLVE * greater(planar->peak_speed, hop);
    const double coarse = COARSE_SOLVE * greater(hop, UNPRESSED_SPEED * planar->peak_speed);
    const double hit_depth = depth_of_a_hit(planar, solve.coasts);
    const size_t most = most_sweeps(planar, kind, solve.units, solve.coasts);
    const size_t most_while_hit = most * (solve.coasts && !solve.opening ? CLOSING_FACTOR_WHILE_HIT : FACTOR_WHILE_HIT);
    double change, pressed;
    do {
        change = sweep_once(planar, &solve, &pressed);
        if (solve.coasts_late && solve.sweeps % SWEEPS_BETWEEN_LOOKS == 0 && only_wedges(planar, change)) break;
        coast_if_slow(planar, &solve);
    } while (change > tolerance_of(&solve, precise, coarse) &&
             solve.sweeps < (pressed * planar->span > hit_depth ? most_while_hit : most));

    if (kind == SOLVE_PRIMING && solve.coasts && change > 0)
        hold_back(planar, lesser(HELD_BACK_CHANGES * change / hop, MOST_HELD_BACK));
    planar->sweeps += solve.sweeps;
    planar->sums.effort += (solve.sweeps + 1) * (solve.units + 1) / 2;
    planar->fell_short |= change > 10 * coarse;
    return solve.sweeps;
}

static double energy_added_by_contacts(Planar *planar)
{
    Sums sums = {0};
    planar_sum_contacts(planar, 0, batch_count_of(&planar->contact_colours), &sums);
    for (size_t i = 0; i < planar->pairs.count; i++) {
        Pair pair = planar->pairs.items[i];
        if (pair.slot != NONE) planar_take_outcome(planar, &pair, false, &sums);
    }
    return -sums.dissipated;
}

/* Wedged bodies can bear any forces that cancel, and each solve hands those on to the next. Once the bodies tilt, the
 * forces no longer cancel, and buckle them like a loaded spring. An exact closing solve of contacts alone adds no
 * energy, so one that does is begun again from no forces. */
static void shed_wedged_forces(Planar *planar)
{
    if (is_crowd(planar) || planar->ties.count > 0 ||
        !(energy_added_by_contacts(planar) > wedged_gain * planar->totals.peak_energy))
        return;
    for (size_t i = 0; i < planar->party_count; i++)
        if (planar->parties[i].free) planar->movers[i].twist = planar->before[i].twist;
    hold_back(planar, 1);
    iterate(planar, SOLVE_CLOSING);
}

void planar_solve(Planar *planar, SolveKind kind)
{
    const size_t sweeps = iterate(planar, kind);
    if (kind == SOLVE_CLOSING && sweeps > PATIENCE) shed_wedged_forces(planar);
}
