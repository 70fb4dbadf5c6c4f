#include "base/random.h"
#include "math/scalar.h"
#include "scenes.h"

static double value_of(const char *text)
{
    Fault fault = {0};
    double value;
    assert_ok(scene_read_number(text, NULL, &value, &fault), fault.error);
    return value;
}

TEST(arithmetic_follows_algebra)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1+2*3", 7},     {"(1+2)*3", 9},       {"-2^2", -4},    {"2^3^2", 512},    {"2^-1", 0.5},
                 {"8/4/2", 1},     {"1-2-3", -4},        {"+4", 4},       {"1E-3", 0.001},   {"−3", -3},
                 {"0,5", 0.5},     {"2*1,25", 2.5},      {".5", 0.5},     {" 3 × 4 ", 12},   {"SQRT(16)", 4},
                 {"2*Pi", 2 * PI}, {"sin(30*deg)", 0.5}, {"cos(pi)", -1}, {"tan(45*deg)", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_near(value_of(cases[i].text), cases[i].value, 1e-15);
}

TEST(units_give_the_same_double_as_the_si_number)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"10.2 cm", 0.102},  {"20g", 0.02},      {"3.6 km/h", 1},   {"2,7 g/cm^3", 2700}, {"1 g/cm³", 1000},
                 {"1.5e1 MM", 0.015}, {"48 GPa", 4.8e10}, {"9.8 m/s2", 9.8}, {"2 kg·m²", 2},       {"5 µs", 5e-6},
                 {"80 %", 0.8},       {"180°", PI},       {"3 m s^-1", 3},   {"50 /s", 50},        {"2\u00a0dm", 0.2},
                 {"2 rev/s", 4 * PI}, {"7 1/s", 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_near(value_of(cases[i].text), cases[i].value, 0);
}

/* Writes a random expression with every bracket in place, and returns its value. */
static double write_expression(Text *text, Random *random, int depth)
{
    const int symbol = depth == 0 ? 'n' : "+-*/n"[random_bits(random) % 5];
    if (symbol == 'n') {
        const double number = random_between(random, -9, 9);
        text_format(text, "%.17g", number);
        return number;
    }
    text_format(text, "(");
    const double a = write_expression(text, random, depth - 1);
    text_format(text, random_bits(random) % 2 ? "%c" : " %c ", symbol);
    const double b = write_expression(text, random, depth - 1);
    text_format(text, ")");
    return symbol == '+' ? a + b : symbol == '-' ? a - b : symbol == '*' ? a * b : a / b;
}

TEST(random_expressions_agree_with_c)
{
    Random random = {3};
    for (int trial = 0; trial < 2000; trial++) {
        Text text = {0};
        const double wanted = write_expression(&text, &random, 5);
        assert_near(value_of(text_string(&text)), wanted, 0);
        text_release(&text);
    }
}

TEST(parameters_use_one_another_in_any_order)
{
    BuiltScene built = built_from("parameters: {far: 2*Near, near: 50 cm, m: 3, M: 4}\n"
                                  "bodies: {position: far, radius: near, mass: M/m, velocity: 1/m}");
    assert_near(built.bodies.items[0].position.x, 1, 0);
    assert_near(built.bodies.items[0].mass, 4.0 / 3, 0);
    assert_near(built.bodies.items[0].velocity.x, 1.0 / 3, 0);
    assert_string_equal(built.setup.parameters[1].name, "near");
    built_scene_release(&built);
}

TEST(bad_numbers_are_refused_with_their_cause)
{
    static const char *const cases[][2] = {
        {"2 cm", "use one such as kg"}, {"1/0", "not a finite"},   {".nan", "not a finite"}, {"nan", "finite"},
        {"sqrt(-1)", "not a finite"},   {"1e999", "not a finite"}, {"1e200", "limit"},       {"(1", "ends too soon"},
        {"2 pi", "* to multiply"},      {"1.000,5", "thousands"},  {"sin 2", "function"},    {"lenght", "'length'"},
        {"length", "does not fit"},     {"0", "positive"},         {"[1, 2]", "one number"}, {"", "no value"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const carom_error error =
            build_refusal("parameters: {length: 2 m}\nbodies:\n- position: 0\n  radius: 1\n  mass: %s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 5);
    }
    assert_contains(build_refusal("parameters: {a: b, b: 1 + a}").message, "depends on itself");
    assert_contains(build_refusal("parameters: {pi: 3}").message, "cannot name");
    assert_contains(build_refusal("seed: 10,000").message, "thousands");
}

TEST(depth_is_limited_through_parameters_too)
{
    Text text = {0};
    for (int i = 0; i < 500; i++) text_format(&text, "p%d: p%d, ", i, i + 1);
    assert_contains(build_refusal("parameters: {%s p500: 1}", text_string(&text)).message, "limit");
    text_clear(&text);
    for (int i = 0; i < 500; i++) text_format(&text, "(");
    assert_contains(build_refusal("until: %s1", text_string(&text)).message, "limit");
    text_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_algebra),
        cmocka_unit_test(units_give_the_same_double_as_the_si_number),
        cmocka_unit_test(random_expressions_agree_with_c),
        cmocka_unit_test(parameters_use_one_another_in_any_order),
        cmocka_unit_test(bad_numbers_are_refused_with_their_cause),
        cmocka_unit_test(depth_is_limited_through_parameters_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
