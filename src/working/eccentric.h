/* The working for an impact at one point in the plane, whose impulse need not pass through the centres. */
#pragma once

#include "contact/routh.h"
#include "working/pair.h"

/* A point of contact, or a string with its ends. A party that cannot be moved has the velocity of that point. */
typedef struct {
    Colliders pair;
    Vec3 normal, tangent;
    Vec3 levers[2];      /* From each centre to the point. */
    const char *pins[2]; /* The hinge that holds each to the world, or NULL. */
    Vec3 offsets[2];     /* From that pin to the centre. */
} ContactPoint;

/* Whether the law's responses are those of the two parties, with nothing but their pins to hold them. */
bool responses_agree(Working working, const ContactPoint *point, const PointImpact *law);

/* The whole of it, if they are. */
void say_eccentric_impact(Working working, const ContactPoint *given, PointImpact law);

/* Only its impulses and its loss, for a point whose responses come from a mechanism. */
void say_linked_impact(Working working, PointImpact law);

/* How fast the point slips along its tangent. */
void say_slip(Working working, const ContactPoint *point);

/* A slip that has just ended, after steady accelerations that lasted that long from the start. */
typedef struct {
    ContactPoint point;
    Vec3 accelerations[2], spin_rates[2];
    double start, delay;
} SteadySlip;

void say_end_of_slip(Working working, const SteadySlip *slip);
