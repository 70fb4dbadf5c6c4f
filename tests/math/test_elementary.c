#include "math/elementary.h"
#include "math/scalar.h"
#include "support/check.h"
#include <float.h>

enum { SAMPLES = 50000 };

static void assert_within_ulps(double got, double wanted, double ulps)
{
    assert_near(got, wanted, ulps * DBL_EPSILON * fabs(wanted));
}

/* Spread evenly over orders of magnitude, with either sign. */
static double draw(Random *random, double least, double most)
{
    return exp(random_between(random, log(least), log(most))) * (random_bits(random) & 1 ? 1 : -1);
}

TEST(circular_functions_match_libm)
{
    Random random = random_stream(1, 0, 0);
    for (int i = 0; i < SAMPLES; i++) {
        const double angle = draw(&random, 1e-9, 1e8), y = draw(&random, 1e-4, 1e4), x = draw(&random, 1e-4, 1e4);
        const double cosine = draw(&random, 1e-3, 1);
        assert_within_ulps(portable_sin(angle), sin(angle), 2);
        assert_within_ulps(portable_cos(angle), cos(angle), 2);
        assert_within_ulps(portable_tan(angle), tan(angle), 4);
        assert_within_ulps(portable_atan2(y, x), atan2(y, x), 2);
        assert_within_ulps(portable_acos(cosine), acos(cosine), 3);
    }
}

TEST(powers_and_logarithms_match_libm)
{
    Random random = random_stream(2, 0, 0);
    for (int i = 0; i < SAMPLES; i++) {
        const double exponent = draw(&random, 1e-9, 700), x = draw(&random, 1e-300, 1e300);
        const double base = random_between(&random, 0.3, 3), power = random_between(&random, -3, 3);
        assert_within_ulps(portable_exp(exponent), exp(exponent), 2);
        assert_within_ulps(portable_log(fabs(x)), log(fabs(x)), 2);
        assert_within_ulps(portable_log(base), log(base), 2);
        assert_within_ulps(portable_cbrt(x), (double)cbrtl(x), 2);
        assert_within_ulps(portable_pow(base, power), pow(base, power), 6);
    }
}

TEST(exact_cases_are_exact)
{
    assert_near(portable_sin(0), 0, 0);
    assert_near(portable_cos(0), 1, 0);
    assert_near(portable_exp(0), 1, 0);
    assert_near(portable_log(1), 0, 0);
    assert_near(portable_pow(10, 22), 1e22, 0);
    assert_near(portable_pow(-2, -3), -0.125, 0);
    assert_near(portable_atan2(0, -1), PI, 0);
    for (int n = 1; n < 1000; n++) assert_near(portable_cbrt((double)n * n * n), n, 0);
    assert_near(portable_exp(1e3), INFINITY, 0);
    assert_near(portable_log(0), -INFINITY, 0);
    assert_true(isnan(portable_log(-1)) && isnan(portable_pow(-2, 0.3)) && isnan(portable_sin(INFINITY)));
}

TEST(normal_draws_have_the_right_moments)
{
    double sums[3] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        Random random = random_stream(3, 0, i);
        const double x = random_normal(&random);
        sums[0] += x;
        sums[1] += x * x;
        sums[2] += x * x * x * x;
    }
    /* Four standard errors each. */
    assert_near(sums[0] / SAMPLES, 0, 4 * sqrt(1. / SAMPLES));
    assert_near(sums[1] / SAMPLES, 1, 4 * sqrt(2. / SAMPLES));
    assert_near(sums[2] / SAMPLES, 3, 4 * sqrt(96. / SAMPLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circular_functions_match_libm),
        cmocka_unit_test(powers_and_logarithms_match_libm),
        cmocka_unit_test(exact_cases_are_exact),
        cmocka_unit_test(normal_draws_have_the_right_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
