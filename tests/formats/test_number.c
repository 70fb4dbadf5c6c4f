/* The C library's strtod and printf, which round correctly, are the reference. */
#include "base/number.h"
#include "support/check.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 40000 };

static uint64_t next_bits(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed ^ (*seed >> 29);
}

static double any_double(uint64_t *seed)
{
    const uint64_t bits = next_bits(seed) >> (next_bits(seed) % 8 == 0 ? next_bits(seed) % 64 : 0);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1;
}

static void expect_read(const char *text)
{
    char *wanted_end;
    const double wanted = strtod(text, &wanted_end);
    double got = 0;
    assert_ptr_equal(number_scan(text, text + strlen(text), &got), wanted_end);
    if (got != wanted || signbit(got) != signbit(wanted)) fail_msg("%s was read as %.17g", text, got);
}

static int significant_digits(const char *text)
{
    int count = 0, zeros = 0;
    for (; *text != '\0' && *text != 'e'; text++) {
        if (*text == '0' && count > 0) zeros++;
        if (*text < '1' || *text > '9') continue;
        count += zeros + 1;
        zeros = 0;
    }
    return count;
}

static void expect_shortest(double value)
{
    char text[NUMBER_TEXT_SIZE], shorter[64];
    const size_t length = number_format(value, text);
    assert_int_equal(length, strlen(text));
    if (strtod(text, NULL) != value) fail_msg("%.17g was written as %s", value, text);
    expect_read(text);
    if (significant_digits(text) < 2) return;
    snprintf(shorter, sizeof shorter, "%.*e", significant_digits(text) - 2, value);
    if (strtod(shorter, NULL) == value) fail_msg("%s is longer than %s", text, shorter);
}

TEST(writes_familiar_forms)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},          {-0.0, "-0"},        {4, "4"},           {-0.4, "-0.4"},
                 {1200, "1200"},    {1e-4, "0.0001"},    {1.5e-5, "1.5e-5"}, {1e15, "1000000000000000"},
                 {1e16, "1e16"},    {1e23, "1e23"},      {5e-324, "5e-324"}, {0.1 + 0.2, "0.30000000000000004"},
                 {INFINITY, "inf"}, {-INFINITY, "-inf"}, {NAN, "nan"},       {-DBL_MAX, "-1.7976931348623157e308"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[NUMBER_TEXT_SIZE];
        number_format(cases[i].value, text);
        assert_string_equal(text, cases[i].text);
    }
}

TEST(writes_the_shortest_text_that_reads_back)
{
    uint64_t seed = 1;
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        expect_shortest(ldexp(1, exponent));
        expect_shortest(nextafter(ldexp(1, exponent), 0));
    }
    for (int i = 0; i < TRIALS; i++) {
        expect_shortest(any_double(&seed));
        expect_shortest((double)(next_bits(&seed) % 100000000) / 1000);
    }
}

TEST(reads_edge_cases)
{
    static const char *const cases[] = {"",
                                        "-",
                                        ".",
                                        "e5",
                                        "+4",
                                        "1E-3",
                                        ".5",
                                        "5.",
                                        "1e",
                                        "1e+",
                                        "1.5.2",
                                        "-0",
                                        "0e999999999999999999999",
                                        "1e309",
                                        "1e-400",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1e-342",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "9007199254740993",
                                        "9007199254740993.00000000000000000000001",
                                        "0.000000000000000000000000000012",
                                        "18446744073709551616",
                                        "2.2250738585072011e-308"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) expect_read(cases[i]);
}

TEST(reads_any_number_of_digits)
{
    uint64_t seed = 2;
    char text[64];
    for (int i = 0; i < TRIALS; i++) {
        snprintf(text, sizeof text, "%.*e", (int)(next_bits(&seed) % 30), any_double(&seed));
        expect_read(text);
    }
}

TEST(rounds_at_and_beside_halfway_points)
{
    uint64_t seed = 3;
    char text[1024];
    for (int i = 0; i < TRIALS / 20; i++) {
        const double below = any_double(&seed);
        const long double halfway = ((long double)below + nextafter(below, 0)) / 2;
        snprintf(text, sizeof text, "%.*Le", (int)(next_bits(&seed) % 800), halfway);
        expect_read(text);
        snprintf(text, sizeof text, "%.900Le", halfway);
        expect_read(text);
        strchr(text, 'e')[-1] = '1';
        expect_read(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(writes_familiar_forms),
                                       cmocka_unit_test(writes_the_shortest_text_that_reads_back),
                                       cmocka_unit_test(reads_edge_cases), cmocka_unit_test(reads_any_number_of_digits),
                                       cmocka_unit_test(rounds_at_and_beside_halfway_points)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
