/* cmocka, with assertions for doubles: its own assert_float_equal is single precision. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <carom/base.h>

/* The library has a fail() of its own. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

/* A test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(got, wanted, tolerance) check_near((got), (wanted), (tolerance), #got, __FILE__, __LINE__)
#define assert_below(got, bound) check_below((got), (bound), #got, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* For a call that fills in `error`, whose message is shown if it fails. */
#define assert_ok(call, error) check_ok((call), &(error), __FILE__, __LINE__)

void check_near(double got, double wanted, double tolerance, const char *what, const char *file, int line);
void check_below(double got, double bound, const char *what, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(carom_status status, const carom_error *error, const char *file, int line);
