/* Every impact of a large gas with friction, against the textbook's formulas. */
#include "math/scalar.h"
#include "math/vec3.h"
#include "support/check.h"
#include "support/worlds.h"

#define RESTITUTION 0.8
#define FRICTION 0.2

static void assert_same(Vec3 found, Vec3 expected)
{
    assert_near(vec3_length(vec3_sub(found, expected)), 0, 1e-9);
}

/* `gyration` is I / m R^2. Returns whether the slip was stopped. */
static bool check_impact(carom_world *world, const carom_party *parties[2], double side, double gyration)
{
    double masses[2], radii[2];
    Vec3 rims = {0};
    for (int k = 0; k < 2; k++) {
        masses[k] = body_of(world, (size_t)parties[k]->id).mass;
        radii[k] = body_of(world, (size_t)parties[k]->id).radius;
        rims = vec3_add_scaled(rims, vec3_of_array(parties[k]->before.spin), radii[k]);
    }
    Vec3 normal = vec3_sub(vec3_of_array(parties[0]->before.position), vec3_of_array(parties[1]->before.position));
    for (int k = 0; k < 3; k++) normal.axis[k] = remainder(normal.axis[k], side) / (radii[0] + radii[1]);
    const Vec3 velocity =
        vec3_sub(vec3_of_array(parties[0]->before.velocity), vec3_of_array(parties[1]->before.velocity));
    const double closing = -vec3_dot(velocity, normal), mass = masses[0] * masses[1] / (masses[0] + masses[1]);
    const Vec3 slip = vec3_sub(vec3_add_scaled(velocity, normal, closing), vec3_cross(rims, normal));

    const double push = (1 + RESTITUTION) * mass * closing, to_stop = mass * vec3_length(slip) / (1 + 1 / gyration);
    const Vec3 drag = vec3_scale(slip, -lesser(to_stop, FRICTION * push) / vec3_length(slip));
    for (int k = 0; k < 2; k++) {
        const carom_party *party = parties[k];
        assert_same(vec3_sub(vec3_of_array(party->after.velocity), vec3_of_array(party->before.velocity)),
                    vec3_scale(vec3_add_scaled(drag, normal, push), (k == 0 ? 1 : -1) / masses[k]));
        assert_same(vec3_sub(vec3_of_array(party->after.spin), vec3_of_array(party->before.spin)),
                    vec3_scale(vec3_cross(drag, normal), 1 / (gyration * masses[k] * radii[k])));
    }
    return to_stop < FRICTION * push;
}

static void check_gas(const char *corner, double side, double gyration)
{
    carom_world *world = world_from("model: events\nbox: {max: %s, boundary: periodic}\n"
                                    "material: {restitution: %g, friction: %g}\nbodies: [{fill: {count: 1200}, "
                                    "radius: {min: 0.3, max: 0.5}, density: 1, temperature: 1}]",
                                    corner, RESTITUTION, FRICTION);
    carom_world_record(world, CAROM_RECORD_EVENTS);
    advance_to(world, 2);
    assert_audit_passes(world);
    int counts[2] = {0};
    for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;)
        counts[check_impact(world, (const carom_party *[]){carom_event_party(event, 0), carom_event_party(event, 1)},
                            side, gyration)]++;
    assert_true(counts[0] > 100 && counts[1] > 100);
    carom_world_destroy(world);
}

TEST(rough_spheres_slide_or_stick)
{
    check_gas("[14, 14, 14]", 14, 0.4);
}

TEST(rough_disks_slide_or_stick)
{
    check_gas("[50, 50]", 50, 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rough_spheres_slide_or_stick),
        cmocka_unit_test(rough_disks_slide_or_stick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
