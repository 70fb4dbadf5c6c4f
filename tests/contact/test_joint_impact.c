#include "base/random.h"
#include "contact/joint_impact.h"
#include "math/elementary.h"
#include "support/check.h"
#include <math.h>

enum { CONTACTS = 3, ROWS = 2 * CONTACTS, FREEDOMS = 5 };

/* Contacts with any levers, on unit masses. Returns through `rows` how each row's speed follows from the velocities. */
static void pose(CoulombProblem *problem, Random *random, double rows[ROWS][FREEDOMS], const double *velocity)
{
    assert_true(coulomb_resize(problem, ROWS));
    for (size_t i = 0; i < ROWS; i++) {
        problem->free_rate[i] = problem->force[i] = 0;
        for (size_t k = 0; k < FREEDOMS; k++) {
            rows[i][k] = random_normal(random);
            problem->free_rate[i] += rows[i][k] * velocity[k];
        }
    }
    for (size_t i = 0; i < (size_t)ROWS * ROWS; i++) {
        problem->response[i] = 0;
        for (size_t k = 0; k < FREEDOMS; k++) problem->response[i] += rows[i / ROWS][k] * rows[i % ROWS][k];
    }
    for (uint32_t c = 0; c < CONTACTS; c++) {
        const double friction = random_between(random, 0, 1);
        problem->contacts[c] = (CoulombContact){.first_row = 2 * c,
                                                .normal_count = 1,
                                                .rough = true,
                                                .friction = friction,
                                                .kinetic_friction = friction,
                                                .restitution = 1};
    }
    problem->contact_count = CONTACTS;
    problem->least_response = 1;
    problem->rate_scale = 0;
    problem->fallbacks = 0;
}

TEST(an_elastic_impact_with_friction_keeps_to_its_cones_and_adds_no_energy)
{
    CoulombProblem problem = {0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = random_stream(seed, 0, 0);
        double rows[ROWS][FREEDOMS], velocity[FREEDOMS], impulses[2 * ROWS], restitution, before = 0, after = 0;
        for (size_t k = 0; k < FREEDOMS; k++) velocity[k] = random_normal(&random);
        pose(&problem, &random, rows, velocity);
        assert_int_equal(joint_impact(&problem, impulses, &restitution), COULOMB_SOLVED);
        for (size_t k = 0; k < FREEDOMS; k++) {
            before += velocity[k] * velocity[k];
            for (size_t i = 0; i < ROWS; i++) velocity[k] += rows[i][k] * impulses[i];
            after += velocity[k] * velocity[k];
        }
        assert_below(after, before * (1 + 1e-10));
        for (size_t c = 0; c < CONTACTS; c++)
            assert_below(fabs(impulses[2 * c + 1]), problem.contacts[c].kinetic_friction * impulses[2 * c] + 1e-9);
    }
    coulomb_release(&problem);
}

/* A unit mass that closes at 1 gets an impulse of 3. A share s of that changes its energy by -3 s + 4.5 s^2. */
TEST(impulses_that_would_add_energy_are_scaled_down)
{
    assert_near(passive_share(-3, 6, 0), 2 / 3., 1e-15);
    assert_near(passive_share(-3, 6, 0.625), 5 / 6., 1e-15);
    assert_near(passive_share(-3, 6, 2), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_impact_with_friction_keeps_to_its_cones_and_adds_no_energy),
        cmocka_unit_test(impulses_that_would_add_energy_are_scaled_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
