/* Each body has a ball that holds its path for some steps, and a pair for all that the ball meets. */
#pragma once

#include "engines/impulse/planar/flight.h"

/* A ball has room for about this many steps of its body's travel. */
enum { STEPS_IN_A_BALL = 3 };

/* It holds the body for at least `time`, and lies a little ahead of it. */
static inline Ball new_ball(const Planar *planar, uint32_t index, double time)
{
    const Party *party = &planar->parties[index];
    const Vec2 position = planar->stances[index].position;
    if (!party->free && party->growth == 0) return (Ball){vec2_in_space(position), party->radius};
    const double size = size_of_body(planar, party), step = planar->scales.step;
    const double ahead = STEPS_IN_A_BALL * travel_of(planar, index, step) + planar->usual_speed * step / 2;
    const double room = NEIGHBOUR_SKIN * size + lesser(ahead, size) + travel_of(planar, index, time);
    const double speed = rough_length(planar->movers[index].twist.linear);
    const double lead = speed > 0 ? lesser(STEPS_IN_A_BALL * step, size / speed) / 2 : 0;
    const Vec2 centre = vec2_add_scaled(position, planar->movers[index].twist.linear, lead);
    return (Ball){vec2_in_space(centre), party->radius + room - speed * lead / 2};
}

/* A body's ball, moved into the periodic box and with a margin for round-off. */
static inline Ball wrapped_ball(const Planar *planar, uint32_t index)
{
    const Ball ball = planar->parties[index].ball;
    const Vec2 laps = planar_laps_of(planar, vec2_of(ball.centre));
    return (Ball){vec3_sub(ball.centre, vec2_in_space(laps)), ball.radius * (1 + SEARCH_MARGIN)};
}
