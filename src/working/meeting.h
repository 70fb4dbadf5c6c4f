/* The working for the time at which two parties meet. */
#pragma once

#include "working/equation.h"

/* A party's motion at the instant of the meeting. A wall's position is a point of its surface. */
typedef struct {
    int64_t id;
    Vec3 position, velocity, acceleration;
    bool is_irregular; /* It did not come there on a parabola, or is the point of contact on a curved wall. */
} Course;

typedef struct {
    Course courses[2];
    bool is_flat;         /* The distance is measured along the normal: to a plane, or on a line. */
    bool has_corners;     /* One is not round, so `reach` is no sum of radii. */
    bool at_edge;         /* They come to the edge of a well or the end of a tether, and do not touch. */
    bool from_inside;     /* The distance grows to `reach`, as in a well or on a tether. */
    Vec3 normal;          /* From the second to the first. */
    double reach, growth; /* The distance at which they meet, and how fast that grows. */
    double start, delay;  /* They meet so long after that time. */
} Meeting;

/* Derives the time where a linear or quadratic equation gives it, and else shows how to check it. */
void say_meeting(Working working, const Meeting *meeting);

/* Derives where a body is, and how fast, that long after the start. */
void say_flight(Working working, Course course, double start, double delay);
