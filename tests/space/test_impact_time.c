/* Times of impact, against closed forms and against sampling the flight. */
#include "space/boundary/impact_time.h"
#include "space/walls.h"

static PieceImpact first_impact(const Setup *setup, const Projectile *ball, double time, double limit)
{
    PieceImpact first = {.time = INFINITY};
    for (const Piece *piece = setup->wall_set->pieces; piece < setup->wall_set->pieces + setup->wall_set->piece_count;
         piece++) {
        const WallPose pose = wall_pose(&setup->walls[piece->wall], NULL, time);
        const PieceImpact impact = piece_impact(piece, &pose, ball, limit);
        if (impact.time < first.time) first = impact;
    }
    return first;
}

static double time_with(int dimension, const char *wall, Projectile ball)
{
    Setup setup = walls_from(dimension, "walls: [%s]", wall);
    const PieceImpact impact = first_impact(&setup, &ball, 0, INFINITY);
    assert_false(impact.unsettled);
    setup_release(&setup);
    return impact.time;
}

static Projectile thrown(Vec3 position, Vec3 velocity, Vec3 acceleration, double radius)
{
    return (Projectile){.position = position, .velocity = velocity, .acceleration = acceleration, .radius = radius};
}

static const Vec3 none = {{0, 0, 0}}, down = {{0, -10, 0}};
static const char *const circle = "{center: [0, 0], radius: 1.1}";

TEST(impacts_have_their_closed_forms)
{
    assert_near(time_with(2, circle, thrown(vec3(0, 0.6, 0), vec3(2, 0, 0), none, 0.1)), 0.4, 4e-16);
    assert_near(time_with(2, circle, thrown(vec3(0, 6.2, 0), none, down, 0.1)), 1, 4e-16);
    assert_near(time_with(2, circle, thrown(none, none, down, 0)), sqrt(0.22), 1e-14);
    assert_near(time_with(2, circle, (Projectile){.position = vec3(0.1, 0, 0), .growth = 0.5}), 2, 1e-15);
    assert_near(time_with(2, "{from: [0, 0], to: [1, 0], spin: 2}", thrown(vec3(0, 0.8, 0), none, none, 0.1)),
                acos(0.125) / 2, 4e-16);
    assert_near(time_with(2, "{from: [-1, 0], to: [1, 0], amplitude: [0, 1], frequency: 1}",
                          thrown(vec3(0, -0.6, 0), none, none, 0.1)),
                7.0 / 12, 4e-16);
    assert_near(time_with(1, "{point: 2, normal: -1, mass: 3, force: 1.5}", thrown(none, vec3(2, 0, 0), none, 0.1)),
                -4 + sqrt(16 + 7.6), 1e-15);
    assert_near(time_with(2, "{from: [-1, 0], to: [1, 0]}", thrown(vec3(0, 1e-3, 0), vec3(0, 5e3, 0), down, 0)),
                1e3 + 2e-7, 1e-12);
    const char *const cone = "{from: [0, 0, 0], to: [0, 0, 4], radius: [0, 3]}";
    assert_near(time_with(3, cone, thrown(vec3(0, 0, 3), vec3(0, 0, -1), none, 0.3)), 2.5, 1e-15);
    assert_near(time_with(3, cone, thrown(vec3(0, 2.7, 6), vec3(0, 0, -1), none, 0.5)), 1.6, 2e-15);
}

TEST(a_ball_that_touches_and_leaves_comes_back_when_it_should)
{
    assert_near(time_with(2, circle, thrown(vec3(0, -1, 0), vec3(0.6, 0.8, 0), none, 0.1)), 1.6, 1e-15);
    for (int k = 0; k < 14; k++) {
        const double speed = ldexp(1, -k), angle = speed / 2;
        assert_near(time_with(2, circle, thrown(vec3(0, -1, 0), vec3(0, speed, 0), down, 0.1)), speed / 5,
                    1e-15 / speed);
        assert_near(time_with(2, circle, thrown(vec3(0, -1, 0), vec3(cos(angle), sin(angle), 0), none, 0.1)),
                    2 * sin(angle), 1e-15 / angle);
    }
    assert_near(time_with(2, circle, thrown(vec3(0, -1 - 2e-16, 0), vec3(0, -1, 0), none, 0.1)), 0, 0);
    assert_below(time_with(2, circle, thrown(vec3(0, -1, 0), vec3(1, 0, 0), down, 0.1)), 1e-7);
}

/* It leaves the loop where its parabola has the loop's own curvature, and lands at three times the angle. */
TEST(a_ball_that_falls_out_of_a_loop_lands_where_it_should)
{
    for (int degrees = 10; degrees < 90; degrees += 10) {
        const double sine = sin(degrees * PI / 180), cosine = cos(degrees * PI / 180), speed = sqrt(10 * cosine);
        const Projectile ball = thrown(vec3(sine, cosine, 0), vec3(-speed * cosine, speed * sine, 0), down, 0.1);
        assert_near(time_with(2, circle, ball), 4 * sine / speed * cosine, 1e-13);
        assert_near(time_with(3, "{from: [0, 0, -1], to: [0, 0, 1], radius: 1.1}", ball), 4 * sine / speed * cosine,
                    1e-13);
    }
}

TEST(a_ball_that_glides_or_has_gone_never_arrives)
{
    const Projectile gliding = thrown(vec3(-0.9, 0.1, 0), vec3(1, 0, 0), vec3(1, 0, 0), 0.1);
    const Projectile gone = thrown(vec3(0, 0.5, 0), vec3(0, 9, 0), none, 0.1);
    assert_true(time_with(2, "{points: [[-1, 0], [0, 0], [0.3, 0], [1, -1]]}", gliding) == INFINITY);
    assert_true(time_with(2, "{point: [0, 0], normal: [0, 1], amplitude: [1, 0], frequency: 50}", gliding) == INFINITY);
    assert_true(time_with(2, "{from: [0, 0], to: [1, 0], spin: 2}", gone) == INFINITY);
    assert_true(time_with(2, "{from: [-1, 0], to: [1, 0], amplitude: [0, 0.1], frequency: 1e4}", gone) == INFINITY);
    assert_true(time_with(2, "{point: [0, 0], normal: [0, 1], mass: 1, force: 1, drag: 1}", gone) == INFINITY);
    assert_true(time_with(3, "{mesh: 4, scale: 1e-90}", thrown(vec3(-0.9, -0.3, 0.1), vec3(1, 0.6, 0), none, 0.1)) ==
                INFINITY);
    assert_true(time_with(3, "{from: [0, 0, 0], to: [0, 0, 1], radius: 0.5}",
                          thrown(vec3(0.4, 0, -1), vec3(0, 0, 1), vec3(0, 0, 1), 0.1)) == INFINITY);
}

static double gap_at(const Setup *setup, const Projectile *ball, double start, double t)
{
    const Sinusoid *wave = &ball->oscillation;
    Vec3 centre = vec3_add_scaled(vec3_add_scaled(ball->position, ball->velocity, t), ball->acceleration, t * t / 2);
    centre = vec3_add_scaled(centre, wave->stroke, sin(wave->phase + wave->angular_frequency * t));
    centre = seen_from_wall(setup->walls, centre, start + t);
    double least = INFINITY;
    for (uint32_t i = 0; i < setup->wall_set->piece_count; i++)
        least = fmin(piece_nearest(&setup->wall_set->pieces[i], centre).distance, least);
    return least - ball->radius - ball->growth * t;
}

static int count_checked_impacts(const Setup *setup, uint64_t *draws)
{
    enum { TRIALS = 60, SAMPLES = 300 };
    const double limit = 2;
    int impacts = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Projectile ball = {.position = vector_within(draws, setup->dimension, 1), .radius = trial % 3 ? 0.1 : 0};
        ball.velocity = vector_within(draws, setup->dimension, 1.5);
        ball.acceleration = vector_within(draws, setup->dimension, trial % 2 * 3);
        ball.growth = trial % 5 ? 0 : 0.05;
        if (trial % 7 == 0) ball.oscillation = (Sinusoid){vector_within(draws, setup->dimension, 0.1), 11, 1};
        const double start = wall_is_piston(setup->walls) ? 0 : between(draws, 0, 1);
        if (gap_at(setup, &ball, start, 0) <= 0) continue;
        const PieceImpact impact = first_impact(setup, &ball, start, limit);
        assert_false(impact.unsettled);
        for (int k = 0; k < SAMPLES; k++)
            assert_true(gap_at(setup, &ball, start, fmin(impact.time, limit) * k / SAMPLES) > 0);

        /* Sampling cannot see a point cross a thin wall, but it would pass through a slightly larger ball's impact. */
        Projectile larger = ball;
        larger.radius += 1e-9;
        assert_near(fmin(first_impact(setup, &larger, start, limit).time, limit), fmin(impact.time, limit), 1e-6);
        if (impact.time > limit) continue;
        assert_near(gap_at(setup, &ball, start, impact.time), 0, ball.radius > 0 ? 2e-14 : 2e-13);
        assert_near(first_impact(setup, &ball, start, impact.time).time, impact.time, 0);
        impacts++;
    }
    return impacts;
}

TEST(no_impact_is_missed_for_any_shape_in_any_motion)
{
    static const char *const shapes[2][6] = {
        {"point: [0, -0.8], normal: [0.2, 1]", "from: [-0.7, 0.2], to: [0.9, -0.4]", "center: [0.1, 0.2], radius: 0.8",
         "center: [0.1, 0.2], radius: 0.8, arc: [1, 3]", "center: [0.1, 0.2], radius: 0.8, arc: [2, 1]",
         "points: [[0, 0], [1, 0], [0.2, 0.3], [0.5, 1], [-1, 0.4]], closed: true"},
        {"point: [0, 0, -0.8], normal: [0.2, 0, 1]", "center: [0.1, 0.2, 0], radius: 0.9",
         "from: [-0.5, 0.1, 0], to: [0.6, 0.4, 0.3], radius: 0.7",
         "from: [0, 0, -0.9], to: [0.2, 0.1, 0.7], radius: [0, 1]",
         "point: [0, 0, 0], axis: [1, 2, 2], profile: [[-0.5, 0.2], [-0.5, 0.7], [0.5, 0.9], [0.8, 0.2]]", "mesh: 2"}};
    static const char *const motions[2][3] = {
        {", velocity: [0.3, -0.2]", ", amplitude: [0.1, 0.2], frequency: 2.3", ", spin: 3, pivot: [0.3, 0.1]"},
        {", velocity: [0.3, -0.2, 0.1]", ", amplitude: [0.1, 0.2, 0.1], frequency: 2.3",
         ", spin: [1, -2, 1.5], pivot: [0.3, 0.1, 0]"}};
    uint64_t draws = 0;
    for (int i = 0; i < 2 * 6 * 8; i++) {
        const int space = i / 48;
        const char *const *motion = motions[space];
        Setup setup = walls_from(2 + space, "walls: {%s%s%s%s}", shapes[space][i / 8 % 6], i & 1 ? motion[0] : "",
                                 i & 2 ? motion[1] : "", i & 4 ? motion[2] : "");
        assert_true(count_checked_impacts(&setup, &draws) > 3);
        setup_release(&setup);
    }
    for (int drag = 0; drag < 4; drag++) {
        Setup setup = walls_from(
            2, "walls: {point: [0, -1], normal: [0, 1], velocity: [0, -1], mass: 1, force: 3, drag: %d}", drag);
        assert_true(count_checked_impacts(&setup, &draws) > 3);
        setup_release(&setup);
    }
}

/* Each flight starts in touch, to round-off, and some pass through corners. */
TEST(a_bouncing_ball_or_point_never_leaves_a_closed_wall)
{
    static const char *const vessels[] = {
        "{points: [[-1, -1], [1, -1], [1, 1], [-1, 1]], closed: true, spin: 0.7}",
        "{center: [0, 0], radius: 1, arc: [0, 1]}, {center: [0, 0], radius: 1, arc: [1, 0]}",
        "{point: [0, 0, 0], axis: [0, 1, 0], profile: [[-1, 0], [0, 1], [1, 1], [1, 0]]}"};
    for (int run = 0; run < 6; run++) {
        Setup setup = walls_from(run < 4 ? 2 : 3, "walls: [%s]", vessels[run / 2]);
        Projectile ball = thrown(vec3(0.1, 0.2, 0), vec3(2, 3, run < 4 ? 0 : 1), down, run % 2 * 0.1);
        double time = 0;
        for (int bounce = 0; bounce < 3000; bounce++) {
            const PieceImpact impact = first_impact(&setup, &ball, time, 10);
            const double t = impact.time;
            assert_below(t, 10);
            ball.position = vec3_add_scaled(ball.position, vec3_add_scaled(ball.velocity, down, t / 2), t);
            ball.velocity = vec3_add_scaled(ball.velocity, down, t);
            time += t;
            ball.touching = 1e-14 * (1 + time);
            const WallPose pose = wall_pose(setup.walls, NULL, time);
            const double closing =
                vec3_dot(vec3_sub(pose_velocity_at(&pose, ball.position), ball.velocity), impact.normal);
            ball.velocity = vec3_add_scaled(ball.velocity, impact.normal, 2 * fmax(closing, 0));
            assert_below(vec3_length(ball.position), 1.42);
        }
        assert_true(time > 100);
        setup_release(&setup);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impacts_have_their_closed_forms),
        cmocka_unit_test(a_ball_that_touches_and_leaves_comes_back_when_it_should),
        cmocka_unit_test(a_ball_that_falls_out_of_a_loop_lands_where_it_should),
        cmocka_unit_test(a_ball_that_glides_or_has_gone_never_arrives),
        cmocka_unit_test(no_impact_is_missed_for_any_shape_in_any_motion),
        cmocka_unit_test(a_bouncing_ball_or_point_never_leaves_a_closed_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
