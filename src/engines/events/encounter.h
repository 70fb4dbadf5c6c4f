/* The ways in which a body can meet one partner: one for each periodic image, and for a segment each face and end. */
#pragma once

#include "engines/events/simulation.h"

typedef enum { NOT_A_SEGMENT, SEGMENT_START, SEGMENT_FACE, SEGMENT_END } SegmentPart;

typedef struct {
    uint32_t body, partner;
    double origin; /* The path's time 0. */
    Path path;     /* Of the body relative to the partner. */
    Obstacle obstacle;
    double touching;    /* The gap at or below which they touch. */
    double least_speed; /* The speed at or below which they neither approach nor part. */
    SegmentPart part;
    double length; /* Of a segment, along `tangent`. */
    Vec3 tangent;
} Encounter;

typedef void EncounterVisitor(void *context, const Encounter *encounter);

/* Visits the encounters with the images that are near at `when`. */
void visit_encounters(const Simulation *sim, uint32_t body, uint32_t partner, double origin, double when,
                      EncounterVisitor *visit, void *context);

/* The time from which neither has changed course. */
double shared_origin(const Simulation *sim, uint32_t body, uint32_t partner);

/* A quick test that spares most neighbours the full one. The body is at `position`. */
bool are_clearly_apart(const Simulation *sim, uint32_t body, Vec3 position, uint32_t partner, double now);

/* The widest gap that a lasting contact can have. */
double lasting_gap(const Encounter *encounter);

/* Whether the pair has a lasting contact. */
bool are_constrained(const Simulation *sim, uint32_t body, uint32_t partner);

/* Whether this is the encounter in which a pair with a lasting contact touches. */
bool encounter_is_lasting(const Simulation *sim, const Encounter *encounter);

/* How far along a segment the body is, at a time counted from the origin. */
double encounter_along(const Encounter *encounter, double time);

/* False for the parts of a segment that are not the nearest to the body at the origin. */
bool encounter_is_nearest(const Encounter *encounter);

typedef struct {
    double time;
    bool unsettled;   /* As in Arrival. */
    double first_gap; /* At their shared origin. */
} TimeOfImpact;

/* When a body next meets a partner, among the periodic images that are near at the frontier. Approaches that are
 * lost in round-off, and contacts that last, do not count. */
TimeOfImpact time_of_impact(const Simulation *sim, uint32_t body, uint32_t partner, double limit);

/* The smallest gap between the two at `time`. */
Clearance clearance_between(const Simulation *sim, uint32_t body, uint32_t partner, double time);

/* Calls `visit` with each neighbour of a body and each wall that it may reach before its shell is renewed. */
typedef void PartnerVisitor(void *context, uint32_t body, uint32_t partner);
void visit_near_walls(const Simulation *sim, uint32_t body, PartnerVisitor *visit, void *context);
void visit_near_partners(const Simulation *sim, uint32_t body, PartnerVisitor *visit, void *context);
