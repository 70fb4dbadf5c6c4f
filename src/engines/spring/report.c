#include "engines/spring/report.h"

#include "engines/spring/clumps.h"
#include "engines/spring/leap.h"
#include "engines/spring/links.h"
#include "engines/spring/precision.h"
#include "engines/spring/remedies.h"

void spring_tally(const Spring *spring, Tally *tally, double *wall_impulses)
{
    const double since_booked = spring->lag + time_in_leap(spring);
    *tally = spring->tally;
    tally->kinetic_integral += leap_kinetic_integral(spring);
    tally->virial_integral += spring->rates.virial * since_booked;
    for (size_t w = 0; w < spring->setup->wall_count; w++)
        wall_impulses[w] = spring->walls.impulses[w].push + spring->walls.loads[w].push * since_booked;
}

void spring_read_walls(const Spring *spring, WallState *walls)
{
    for (size_t w = 0; w < spring->setup->wall_count; w++) {
        Reaction impulse = spring->walls.impulses[w];
        reaction_add(&impulse, &spring->walls.loads[w], spring->lag + time_in_leap(spring));
        walls[w] = spring->walls.motions[w].inverse_mass > 0 ? present_piston(spring, w) : (WallState){0};
        walls[w].impulse = impulse.force;
        walls[w].angular_impulse = impulse.torque;
    }
}

typedef struct {
    const Spring *spring;
    Sum normal, shear, in_stride;
    double momentum_squared;
} EnergySums;

static void add_energy(void *context, const Contact *contact)
{
    EnergySums *sums = context;
    HeldEnergy held = energy_of_contact(sums->spring, contact);
    if (time_in_stride(sums->spring) > 0) {
        const Touch touch = touch_of_contact(sums->spring, contact);
        const StrideWork work = work_within_stride(sums->spring, contact, &touch);
        held.normal += work.stored;
        sum_add(&sums->in_stride, work.dissipated);
    }
    const double stored = sums->spring->terms.pulls ? held.normal : greater(held.normal, 0);
    sum_add(&sums->normal, stored);
    sums->momentum_squared += 2 * held.mass * fabs(stored);
    sum_add(&sums->shear, held.shear);
}

ElasticEnergy elastic_energy(const Spring *spring)
{
    if (spring->knows_elastic) return spring->elastic;
    const LinkEnergy links = link_energy(spring);
    EnergySums sums = {.spring = spring, .momentum_squared = links.momentum_squared};
    sum_add(&sums.normal, links.stored);
    sum_add(&sums.in_stride, links.lost_in_stride);
    each_contact(spring, add_energy, &sums);
    return (ElasticEnergy){sum_value(sums.normal), sum_value(sums.shear), sum_value(sums.in_stride),
                           sqrt(sums.momentum_squared)};
}

void remember_elastic_energy(Spring *spring)
{
    spring->elastic = elastic_energy(spring);
    spring->knows_elastic = spring->team == NULL;
}

/* Verlet's energy is off by about (rate x step)^2 / 4 in mid-contact. An impact leaves up to as much behind,
 * of either sign, as it begins and ends between steps; over very many, those errors add up to a slow warming. */
Tolerances spring_tolerances(const Spring *spring)
{
    const Settings *settings = &spring->settings;
    const double impacts = team_sum(spring->team, (double)spring->tally.collisions) / settings->bodies_sharing_energy;
    const double elastic = square(settings->frequency * settings->step);
    const double damped = square(
        greater(settings->damping_rate * settings->step, settings->damping_per_frequency * settings->impact_phase));
    const double of_links =
        spring->links != NULL ? LINK_ENERGY_TOLERANCE + square(spring->links->fastest_rate * holding_step(spring)) : 0;
    const double energy = (elastic * (1 + sqrt(impacts)) + damped) / 2 + square(elastic) * impacts / 8 +
                          LEAST_ENERGY_TOLERANCE + of_links;
    const double steps = lesser((double)spring->tally.steps, (double)spring->tally.effort);
    const double round_off = MOMENTUM_TOLERANCE + MOMENTUM_TOLERANCE_PER_STEP * steps;
    return (Tolerances){.energy = greater(lesser(energy, MOST_ENERGY_TOLERANCE), settings->earlier_tolerance),
                        .momentum = round_off,
                        .angular_momentum =
                            spring->has_applied_forces ? APPLIED_TORQUE_TOLERANCE + round_off : round_off,
                        .overlap = greater(1, 2 * settings->initial_overlap)};
}

void spring_inspect(const Spring *spring, Inspection *inspection)
{
    Ledger *ledger = &inspection->ledger;
    *ledger = spring->ledger;
    book_rates(ledger, &spring->rates, spring->lag + time_in_stride(spring));
    for (size_t i = 0; i < spring->grains.count; i++) {
        if (!is_own(spring, i)) continue;
        const Body body = present_body(spring, i, ledger);
        inspection_add_body(inspection, spring->setup, &body);
    }
    const ElasticEnergy elastic = elastic_energy(spring);
    inspection->elastic = elastic.normal + elastic.shear;
    sum_add(&ledger->dissipated, elastic.lost_in_stride - elastic.shear);

    const Deepest deepest = deepest_overall(spring, spring->deepest);
    inspection->max_overlap = deepest.depth;
    memcpy(inspection->overlap_pair, deepest.pair, sizeof deepest.pair);
    inspection->peak_energy = greater(least_link_energy(spring), spring->peak_kinetic);
    /* Springs that balance pass momentum to and fro, with round-off, though nothing moves. */
    inspection->peak_momentum =
        greater(sqrt(2 * spring->settings.lightest_mass * spring->peak_kinetic), elastic.momentum);
    inspection->poured = spring->flow.poured;
    inspection->removed = spring->flow.removed;
    inspection->tolerances = spring_tolerances(spring);
    inspection->advised_step = step_for_failed_audit(spring);
}

static const char *stiffness_unit(ForceLaw force)
{
    switch (force) {
    case FORCE_LINEAR: return "N/m";
    case FORCE_HERTZ: return "Pa";
    }
    __builtin_unreachable();
}

size_t spring_figures(const Spring *spring, Figure figures[MAX_FIGURES])
{
    const uint8_t *roles = spring->grains.roles;
    size_t both_free = 0, own_free = 0;
    for (const Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (size_t k = 0; k < slab->contacts.count; k++) {
            const IndexPair pair = *contact_pair(&slab->contacts, k);
            both_free += !((roles[pair.a] | roles[pair.b]) & ROLE_FIXED);
        }
    }
    for (size_t i = 0; i < spring->grains.count; i++) own_free += is_own_and_free(spring, i);
    double counts[] = {(double)spring->contact_count, (double)(spring->contact_count + both_free), (double)own_free};
    team_reduce(spring->team, counts, COUNT_OF(counts), 0);
    const double contacts = counts[0], sides = counts[1], free_grains = counts[2];

    const Settings *settings = &spring->settings;
    const Figure all[] = {
        {SECTION_SETTINGS, "step", PHRASE("Step"), "s", settings->step},
        {SECTION_SETTINGS, "stiffness", PHRASE("Stiffness"), stiffness_unit(spring->setup->spring.law),
         settings->stiffness},
        {SECTION_SETTINGS, "contact_time", PHRASE("Shortest contact"), "s", settings->contact_time},
        {SECTION_COUNTS, "contacts", PHRASE("Contacts"), "", contacts},
        {SECTION_MEASURES, "contacts_per_grain", PHRASE("Contacts per grain"), "", sides / greater(free_grains, 1)},
    };
    memcpy(figures, all, sizeof all);
    return COUNT_OF(all);
}

typedef struct {
    const Spring *spring;
    bool precise;
    ContactVisitor *visit;
    void *context;
} Visit;

static void visit_force(void *context, const Contact *contact)
{
    const Visit *visit = context;
    const ContactForce force = (visit->precise ? precise_contact_force : contact_force)(visit->spring, contact);
    visit->visit(visit->context, &force);
}

void spring_visit_contacts(const Spring *spring, bool precise, ContactVisitor *visit, void *context)
{
    each_contact(spring, visit_force, &(Visit){spring, precise, visit, context});
}

/* Of the normal spring between two grains that are that far apart. */
static double push_between(const Spring *spring, const Contact *contact, double distance)
{
    if (spring->terms.soft || spring->terms.law != LAW_linear) {
        const Touch touch = touch_of_contact(spring, contact);
        return elastic_force(spring, &touch);
    }
    const double overlap = spring->grains.balls[contact->a].radius + spring->grains.balls[contact->b].radius - distance;
    return law_between(spring, contact->a, contact->b)->stiffness * greater(overlap, 0);
}

uint64_t spring_sample_stress(const Spring *spring, Tensor *sum)
{
    const Ball *balls = spring->grains.balls;
    Tensor total = {0};
    for (size_t i = 0; i < spring->grains.count; i++) {
        if (is_member(&spring->grains, (int64_t)i)) continue;
        const Body body = present_body(spring, i, NULL);
        tensor_add_outer(&total, body.velocity, body.velocity, body.mass);
    }
    for (const Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (size_t k = 0; k < slab->contacts.count; k++) {
            const Contact contact = contact_list_get(&slab->contacts, k);
            const Vec3 apart =
                nearest_image(&spring->setup->box, vec3_sub(balls[contact.a].centre, balls[contact.b].centre));
            const double distance = vec3_length(apart);
            const double per_length = distance > 0 ? push_between(spring, &contact, distance) / distance : 0;
            const Vec3 between_bodies = vec3_sub(apart, vec3_sub(arm_of(spring, contact.a), arm_of(spring, contact.b)));
            tensor_add_outer(&total, between_bodies, vec3_add_scaled(contact.history.last_force, apart, per_length), 1);
        }
    }
    *sum = total;
    return (spring->grains.count + spring->contact_count) / 2;
}
