/* Sinks that are thinner than the way that a body goes between two looks at them. */
#include "springs.h"

/* The ball goes 0.2 m between two looks, and the sink is put at every part of that. One ball leaps up to the sink; a
 * second that rests on a wall keeps the run stepping. */
TEST(no_body_slips_through_a_thin_sink)
{
    for (int k = 0; k < 40; k++) {
        const double at = 5 + 0.005 * k;
        const size_t others = k % 2;
        carom_world *world = world_after_run(
            "model: spring\nuntil: 1\nspring: {step: 1e-3}\nmaterial: {stiffness: 1e3, restitution: 0.5}\n"
            "sink: {min: [%g, 0], max: [%g, 9]}\nwalls: [{point: [0, -5], normal: [0, 1]}]\n"
            "bodies:\n- {position: [0, 1], velocity: [10, 0], radius: 0.5}\n%s",
            at + 0.002, at + 0.003, others ? "- {position: [0, -4.51], force: [0, -10], radius: 0.5}" : "");
        assert_int_equal(carom_world_body_count(world), others);
        assert_int_equal(spring_of(world)->flow.removed, 1);
        finish(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_body_slips_through_a_thin_sink)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
