/* Where a link is and how it moves, in any dimension. All places are unwrapped, so a periodic box changes nothing. */
#pragma once

#include "model/setup.h"

/* The motion of one party. A zeroed frame is the world's. */
typedef struct {
    Vec3 origin, velocity; /* Of a body's centre, or of a wall's pivot. */
    Vec3 spin;
    double angle; /* 0 but in 2D. */
} LinkFrame;

LinkFrame link_frame_of_body(const Box *box, const Body *body);

/* It turns with the wall's spin, even one that leaves the shape as it is. `state` is as for wall_pose. */
LinkFrame link_frame_of_wall(const Setup *setup, size_t wall, const WallState *state, double time);

/* The bodies and walls at one instant. `walls` may be NULL, which leaves pistons where they began. */
typedef struct {
    const Setup *setup;
    const BodyList *bodies;
    const WallState *walls;
    double time;
} LinkScene;

/* Returns false if one of its bodies is not there. */
bool link_frames(const Link *link, const LinkScene *scene, LinkFrame frames[2]);

/* ---- Making links ---- */

/* Ties a link as it was written to its parties as they are now, or refuses it as bad input. */
carom_status link_attach(Link *link, const LinkScene *scene, Fault *fault);

/* Welds the body `a` to the body or wall `b` as they lie. In a periodic box that is to the nearest image of `b`. */
Weld weld_as_they_lie(const Setup *setup, int64_t a, int64_t b, const LinkFrame frames[2], double time);

/* Leaves the link where it is, while the frame of its second party is replaced, as when a wall gets a new pivot. */
void link_replace_frame(Link *link, LinkState *state, int dimension, const LinkFrame *old, const LinkFrame *next);

/* ---- Geometry ---- */

/* All in the world's axes. A tension T pulls end k with the force -T directions[k], at arms[k] from its origin. */
typedef struct {
    Vec3 arms[2], ends[2], velocities[2];
    Vec3 directions[2];  /* Unit vectors, along which moving that end lengthens the path. 0 where there is none. */
    double length, rate; /* Of the whole path. */
    Vec3 axis;           /* Of a slider. */
    double turn;         /* In 2D, how far the first party has turned against the second since it was attached. */
    double turn_rate;
} LinkGeometry;

/* `state` is read only in 3D, for its arms. */
LinkGeometry link_geometry(const Link *link, const LinkState *state, int dimension, const LinkFrame frames[2]);

/* Takes the present span, and refuses a length that does not go with it. A length of NaN becomes the span. */
carom_status link_settle_length(Link *link, const LinkGeometry *geometry, Fault *fault);

/* In 3D: turns the arms as far as the frames' spins do in that time. */
void link_turn_arms(LinkState *state, const LinkFrame frames[2], double duration);

/* How far the ends are from where the link would have them, in metres. It is 0 for a spring and a slack string. */
double link_gap(const Link *link, const LinkGeometry *geometry);

/* In radians, how far `turn` is ahead of what a slider, weld or motor allows at that time. 0 for any other link. */
double link_turn_error(const Link *link, const LinkGeometry *geometry, double time);

/* ---- Pulleys ---- */

/* From the nearest point that a string runs over to that end. The string must run over one. */
static inline Vec3 link_leg(const Link *link, const LinkGeometry *geometry, int end)
{
    return vec3_sub(geometry->ends[end], link->over[end == 0 ? 0 : link->over_count - 1]);
}

/* No model can follow an end of a taut string through a point that it runs over. The first fails the run for that. The
 * second does so only if an end could get there within two steps. */
carom_status link_fail_overrun(const Link *link, double time, Fault *fault);
carom_status link_check_overrun(const Link *link, const LinkGeometry *geometry, double step, double time, Fault *fault);

/* ---- Springs. Each is 0 for a link that has none ---- */

/* With its damping, like the next. */
double link_spring_tension(const Link *link, const LinkGeometry *geometry);

/* Of a hinge's spring, on the first party. The second feels the opposite. */
double link_spring_torque(const Link *link, const LinkGeometry *geometry);

double link_spring_energy(const Link *link, const LinkGeometry *geometry);

/* The rate at which its damping dissipates energy. */
double link_damping_power(const Link *link, const LinkGeometry *geometry);
