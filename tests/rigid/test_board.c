/* The board on the table's edge, against the equations that textbooks derive for it and against measurement. */
#include "base/random.h"
#include "math/scalar.h"
#include "rigid/runs.h"
#include <stdio.h>

#define LENGTH 0.102
#define PULL 9.8
#define TEXT_OF(number) written((char[32]){0}, (number))

static const char *written(char buffer[32], double number)
{
    snprintf(buffer, 32, "%.17g", number);
    return buffer;
}

/* The angle below the horizontal, the distance from the edge to the centre, their rates, and the time. */
enum { ANGLE, REACH, SPIN, SLIP, TIME, STATE_SIZE };

typedef struct {
    double value[STATE_SIZE];
} Board;

typedef struct {
    double static_friction, friction;
    bool sliding;
} Phase;

/* The normal force over m L^2. */
static double pressure(const double *y)
{
    return (PULL * cos(y[ANGLE]) - 2 * y[SLIP] * y[SPIN]) / (square(LENGTH) + 12 * square(y[REACH]));
}

static Board rates(const Phase *phase, Board board)
{
    const double *y = board.value;
    const double outwards =
        PULL * sin(y[ANGLE]) + y[REACH] * square(y[SPIN]) - phase->friction * square(LENGTH) * pressure(y);
    return (Board){{y[SPIN], y[SLIP], 12 * y[REACH] * pressure(y), phase->sliding ? outwards : 0, 1}};
}

static Board moved(Board board, Board rate, double time)
{
    for (int i = 0; i < STATE_SIZE; i++) board.value[i] += rate.value[i] * time;
    return board;
}

static Board stepped(const Phase *phase, Board board, double step)
{
    const Board a = rates(phase, board), b = rates(phase, moved(board, a, step / 2));
    const Board c = rates(phase, moved(board, b, step / 2)), d = rates(phase, moved(board, c, step));
    return moved(moved(moved(moved(board, a, step / 6), b, step / 3), c, step / 3), d, step / 6);
}

static bool is_over(const Phase *phase, Board board)
{
    const double *y = board.value;
    if (phase->sliding) return pressure(y) <= 0 || y[REACH] >= LENGTH / 2;
    return tan(y[ANGLE]) >= phase->static_friction * square(LENGTH) / (square(LENGTH) + 36 * square(y[REACH]));
}

/* Halves the step whenever it would pass the end of the phase. */
static Board end_of(const Phase *phase, Board board)
{
    for (double step = 5e-5; step > 1e-16;) {
        const Board next = stepped(phase, board, step);
        if (is_over(phase, next)) {
            step /= 2;
        } else {
            board = next;
        }
    }
    return board;
}

static carom_world *thin_board(double overhang, double static_friction, double friction)
{
    return example_with("board", "thickness", "0", "overhang", TEXT_OF(overhang), "static_friction",
                        TEXT_OF(static_friction), "friction", TEXT_OF(friction), NULL);
}

static void compare_with_reduced_equations(double overhang, double static_friction, double friction)
{
    carom_world *world = thin_board(overhang, static_friction, friction);
    const Board slipping = end_of(&(Phase){static_friction, friction, false}, (Board){{0, overhang, 0, 0, 0}});
    if (static_friction > 0) assert_near(time_of_next(world, CAROM_SLIP), slipping.value[TIME], 1e-10);

    const Board leaving = end_of(&(Phase){static_friction, friction, true}, slipping);
    const double *y = leaving.value, across = y[REACH] * y[SPIN];
    assert_near(time_of_next(world, CAROM_LIFTOFF), y[TIME], 1e-10);
    const Body board = body_of(world, 1);
    assert_near(board.angle, -y[ANGLE], 1e-9);
    assert_near(board.spin.z / y[SPIN], -1, 1e-9);
    assert_near(board.velocity.x, y[SLIP] * cos(y[ANGLE]) - across * sin(y[ANGLE]), 1e-9);
    assert_near(board.velocity.y, -y[SLIP] * sin(y[ANGLE]) - across * cos(y[ANGLE]), 1e-9);
    close_audited(world);
}

TEST(a_thin_board_follows_the_reduced_equations)
{
    Random random = random_stream(4, 0, 0);
    for (int row = 0; row < 12; row++) {
        for (int column = 0; column < 8; column++) {
            const double overhang = 0.0005 + 0.05 * (row + random_uniform(&random)) / 12;
            const double static_friction = column == 0 ? 0 : 0.15 * (column - random_uniform(&random));
            const double shares[] = {0, 1, random_uniform(&random)};
            compare_with_reduced_equations(overhang, static_friction, static_friction * shares[(row + column) % 3]);
        }
    }
}

static double spin_on_leaving(carom_world *world)
{
    time_of_next(world, CAROM_LIFTOFF);
    const double spin = -body_of(world, 1).spin.z;
    close_audited(world);
    return spin;
}

TEST(only_a_thick_board_fits_the_measured_spins)
{
    /* Bacon, Heald and James (2001): overhang, spin and its deviation. */
    static const double measured[][3] = {{0.0010, 6.93, 0.26},  {0.0030, 8.80, 0.24},  {0.0055, 10.03, 0.34},
                                         {0.0085, 10.90, 0.36}, {0.0110, 11.57, 0.37}, {0.0130, 12.20, 0.67},
                                         {0.0160, 12.47, 0.62}, {0.0185, 12.57, 0.37}, {0.0210, 12.17, 0.31},
                                         {0.0230, 12.43, 0.55}};
    int thin_misses = 0;
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        const double *point = measured[i];
        assert_near(spin_on_leaving(example_with("board", "overhang", TEXT_OF(point[0]), NULL)), point[1],
                    2 * point[2]);
        thin_misses += fabs(spin_on_leaving(thin_board(point[0], 0.32, 0.24)) - point[1]) > 2 * point[2];
    }
    assert_true(thin_misses > 0);
}

TEST(it_lands_top_side_down_in_the_measured_ranges)
{
    static const double overhangs[] = {0.001, 0.004, 0.007, 0.012, 0.018, 0.024, 0.031, 0.04, 0.05};
    for (size_t i = 0; i < COUNT_OF(overhangs); i++) {
        carom_world *world = example_with("board", "overhang", TEXT_OF(overhangs[i]), NULL);
        run_to_end(world);
        assert_string_equal(carom_world_stopped_by(world), "contact");
        assert_int_equal(cos(body_of(world, 1).angle) < 0, overhangs[i] < 0.008 || overhangs[i] > 0.027);
        close_audited(world);
    }
}

TEST(a_pushed_board_stops_short_or_goes_over)
{
    carom_world *world = example_with("board", "overhang", "-0.03", "push", "0.3", NULL);
    run_to_end(world);
    assert_string_equal(carom_world_stopped_by(world), "finished");
    assert_near(body_of(world, 1).position.x, -0.03 + square(0.3) / (2 * 0.24 * PULL), 1e-12);
    close_audited(world);

    world = example_with("board", "overhang", "-0.03", "push", "0.6", NULL);
    run_to_end(world);
    assert_string_equal(carom_world_stopped_by(world), "contact");
    close_audited(world);
}

TEST(a_board_balanced_on_the_edge_stays)
{
    carom_world *world = example_with("board", "overhang", "0", "until", "100", NULL);
    run_to_end(world);
    assert_near(body_of(world, 1).angle, 0, 1e-14);
    close_audited(world);
}

/* The error in the angle while it slides, from the start, with no friction. */
static double classical_error(double step)
{
    const Phase phase = {0, 0, true};
    Board exact = {{0, 0.0055, 0, 0, 0}};
    for (int i = 0; i < 4000; i++) exact = stepped(&phase, exact, 0.128 / 4000);
    carom_world *world = example_with("board", "thickness", "0", "static_friction", "0", "friction", "0",
                                      "rigid.integrator", "rk4", "rigid.step", TEXT_OF(step), NULL);
    advance_to(world, 0.128);
    const double error = fabs(body_of(world, 1).angle + exact.value[ANGLE]);
    close_audited(world);
    return error;
}

TEST(the_classical_method_has_order_four)
{
    for (int halvings = 0; halvings < 3; halvings++) {
        const double step = 0.004 / (1 << halvings);
        assert_near(log2(classical_error(step) / classical_error(step / 2)), 4, 0.2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thin_board_follows_the_reduced_equations),
        cmocka_unit_test(only_a_thick_board_fits_the_measured_spins),
        cmocka_unit_test(it_lands_top_side_down_in_the_measured_ranges),
        cmocka_unit_test(a_pushed_board_stops_short_or_goes_over),
        cmocka_unit_test(a_board_balanced_on_the_edge_stays),
        cmocka_unit_test(the_classical_method_has_order_four),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
