/* A change of model, and a checkpoint, while a body is in lasting contact with a curved, cut or moving wall. */
#include "math/scalar.h"
#include "model/advice.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/handover.h"

#define GRAVITY "gravity: [0, -10]\n"
#define ROUGH "material: {restitution: 0.5, friction: 0.8}\n"
#define SMOOTH "material: {restitution: 0.5}\n"

/* The first body's state at the end comes from a closed form. */
typedef struct {
    const char *name, *scene;
    Model first_model; /* The first in the succession that can run it. */
    double until;
    Vec3 position, velocity;
    double impulse_error; /* What `impulse` is allowed. Where the normal turns, it is of the first order in the step. */
} Case;

static const Case CASES[] = {
    /* Half the period of a pendulum of length 3/2 that starts at 60 degrees is 2 sqrt(0.15) K(m = 1/4). */
    {"rolling in a bowl",
     GRAVITY ROUGH "walls: [{center: [0, 0], radius: 1.1, arc: [pi, 2 * pi]}]\n"
                   "bodies: [{position: [sin(pi / 3), -0.5], radius: 0.1}]",
     MODEL_RIGID,
     2 * 0.3872983346207417 * 1.685750354812596,
     {{-0.8660254037844386, -0.5, 0}},
     {{0, 0, 0}},
     2e-3},
    {"whirling in a circle",
     SMOOTH "walls: [{center: [0, 0], radius: 1.1}]\nbodies: [{position: [1, 0], velocity: [0, pi], radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{-1, 0, 0}},
     {{0, -PI, 0}},
     2e-3},
    /* It rolls at two thirds of g sin, which is 4, and slides at 6. */
    {"rolling down a chain",
     GRAVITY ROUGH "walls: [{points: [[-0.8, 0.6], [0.1, -0.075], [0.4, -0.3], [0.8, -0.6], [4, -3]]}]\n"
                   "bodies: [{position: [0.06, 0.08], radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{1.66, -1.12, 0}},
     {{3.2, -2.4, 0}},
     2e-6},
    {"sliding down a chain",
     GRAVITY SMOOTH "walls: [{points: [[-0.8, 0.6], [0.1, -0.075], [0.4, -0.3], [0.8, -0.6], [4, -3]]}]\n"
                    "bodies: [{position: [0.06, 0.08], radius: 0.1}]",
     MODEL_EVENTS,
     1,
     {{2.46, -1.72, 0}},
     {{4.8, -3.6, 0}},
     2e-6},
    {"riding a shaken chain",
     GRAVITY SMOOTH "walls: [{points: [[-1, 0], [0.3, 0], [0.6, 0], [2, 0]], amplitude: [0, 0.1], frequency: 1}]\n"
                    "bodies: [{position: [0, 0.1], velocity: [1, 0.2 * pi], radius: 0.1}]",
     MODEL_EVENTS,
     1.25,
     {{1.25, 0.2, 0}},
     {{1, 0, 0}},
     2e-6},
    {"rolling at the bottom of a drum",
     GRAVITY ROUGH "walls: [{center: [0, 0], radius: 1, spin: 2}]\n"
                   "bodies: [{position: [0, -0.9], spin: 20, radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{0, -0.9, 0}},
     {{0, 0, 0}},
     2e-6},
    {"carried round by a drum",
     ROUGH "walls: [{center: [0, 0], radius: 1.1, spin: pi}]\n"
           "bodies: [{position: [1, 0], velocity: [0, pi], spin: pi, radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{-1, 0, 0}},
     {{0, -PI, 0}},
     2e-3},
    /* Its distance along the paddle grows as exp t. */
    {"flung by a paddle",
     SMOOTH "walls: [{from: [0, 0], to: [9, 0], spin: 1}]\n"
            "bodies: [{position: [1, 0.1], velocity: [0.9, 1], radius: 0.1}]",
     MODEL_RIGID,
     PI / 2,
     {{-0.1, 4.810477380965351, 0}},
     {{-4.810477380965351, 4.710477380965351, 0}},
     3e-2},
    {"pushed by a piston",
     ROUGH "walls: [{point: [0, 0], normal: [1, 0], mass: 3, force: 8}]\n"
           "bodies: [{position: [0.1, 0], radius: 0.1, mass: 1}]",
     MODEL_RIGID,
     1,
     {{1.1, 0, 0}},
     {{2, 0, 0}},
     2e-6},
    {"sliding under a piston",
     GRAVITY SMOOTH "walls: [{point: [0, 0], normal: [0, 1]}, {point: [0, 0.2], normal: [0, -1], mass: 3, force: 30}]\n"
                    "bodies: [{position: [0, 0.1], velocity: [1, 0], radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{1, 0.1, 0}},
     {{1, 0, 0}},
     2e-6},
    {"resting under a piston",
     GRAVITY ROUGH "walls: [{center: [0, 1], radius: 1}, {point: [0, 0.2], normal: [0, -1], mass: 3, force: 30}]\n"
                   "bodies: [{position: [0, 0.1], radius: 0.1}]",
     MODEL_RIGID,
     1,
     {{0, 0.1, 0}},
     {{0, 0, 0}},
     2e-6},
    {"carried by two fixed bodies",
     GRAVITY ROUGH "bodies:\n- {position: [0, 0.4], velocity: [1, 0.5], radius: 0.3}\n"
                   "- {position: [-0.3, 0], velocity: [1, 0.5], radius: 0.2, fixed: true}\n"
                   "- {position: [0.3, 0], velocity: [1, 0.5], radius: 0.2, fixed: true}",
     MODEL_EVENTS,
     1,
     {{1, 0.9, 0}},
     {{1, 0.5, 0}},
     2e-6},
    {"resting in a cone",
     "gravity: [0, 0, -10]\n" ROUGH "walls: [{from: [0, 0, 0], to: [0, 0, 4], radius: [0, 3], velocity: [0, 0, 1]}]\n"
     "bodies: [{position: [0, 0, 0.5], velocity: [0, 0, 1], radius: 0.3}]",
     MODEL_EVENTS,
     1,
     {{0, 0, 1.5}},
     {{0, 0, 1}},
     2e-6},
};

static bool can_run(const Case *one, Model model)
{
    if (model == MODEL_RIGID) return one->position.z == 0;
    return model != MODEL_EVENTS || one->first_model == MODEL_EVENTS;
}

static carom_world *world_of(const Case *one, Model model)
{
    return world_from("model: %s\nuntil: 2\n%s", model_name(model), one->scene);
}

static void check_change(const Case *one, Model from, Model to)
{
    carom_world *world = world_of(one, from);
    advance_to(world, 0.4 * one->until);
    const uint64_t before = audit_of(world).collisions;
    Fault fault = {0};
    assert_ok(handover_impose(world, to, &fault), fault.error);
    assert_string_equal(carom_world_model(world), model_name(to));
    advance_to(world, one->until);
    const Body body = body_of(world, 0);
    const double error = greater(vec3_length(vec3_sub(body.position, one->position)),
                                 vec3_length(vec3_sub(body.velocity, one->velocity)));
    const double tolerance = to == MODEL_RIGID                              ? 1e-10
                             : from == MODEL_IMPULSE || to == MODEL_IMPULSE ? one->impulse_error
                                                                            : 2e-5;
    const int impacts = (int)(audit_of(world).collisions - before);
    /* `impulse` may leave a body just above a turning wall, so that it lands. */
    if (!(error < tolerance) || (impacts > 0 && model_is_exact(from)))
        fail_msg("%s, from %s to %s: an error of %g after %d impacts", one->name, model_name(from), model_name(to),
                 error, impacts);
    assert_audit_passes(world);
    carom_world_destroy(world);
}

TEST(a_change_of_model_keeps_the_contact_and_the_motion)
{
    for (const Case *one = CASES; one < CASES + COUNT_OF(CASES); one++) {
        for (size_t from = 0; from < MODEL_COUNT; from++) {
            for (size_t to = from + 1; to < MODEL_COUNT; to++) {
                if (can_run(one, model_succession[from]) && can_run(one, model_succession[to]))
                    check_change(one, model_succession[from], model_succession[to]);
            }
        }
    }
}

TEST(a_checkpoint_in_mid_contact_changes_no_bit)
{
    for (const Case *one = CASES; one < CASES + COUNT_OF(CASES); one++) {
        for (Model model = 0; model < (Model)MODEL_COUNT; model++) {
            if (!can_run(one, model)) continue;
            carom_world *whole = world_of(one, model), *broken = world_of(one, model);
            for (int save = 0; save < 7; save++) {
                advance_to(broken, one->until * save / 7);
                broken = through_checkpoint(broken);
            }
            advance_to(whole, one->until);
            advance_to(broken, one->until);
            assert_same_report(whole, broken);
            carom_world_destroy(whole);
            carom_world_destroy(broken);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_of_model_keeps_the_contact_and_the_motion),
        cmocka_unit_test(a_checkpoint_in_mid_contact_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
