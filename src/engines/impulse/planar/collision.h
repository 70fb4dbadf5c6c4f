/* The scratch of one impact: who takes part, and where they touch. */
#pragma once

#include "contact/joint_impact.h"
#include "engines/impulse/planar/books.h"
#include "engines/impulse/planar/report.h"

typedef struct {
    Twist before;
    Twist acceleration; /* As far as the impact allows for it. */
    uint32_t party, group;
    bool is_explored, is_struck, is_tied;
} Member;

/* An impact that reaches more taut strings than this strikes its bodies first, and the strings then snap. */
enum { MOST_HELD_STRINGS = 64 };

/* Two that touch, or a taut string. */
typedef struct {
    Row normals[2], tangents[2];
    double captures[2];
    double couple; /* Of the friction between two disks that overlap. */
    double growth, restitution, friction, static_friction;
    double impulse;     /* Along the normals so far. */
    Vec2 total_impulse; /* The same as a vector, with friction included. */
    uint32_t index, count;
    bool is_string, chosen[2];
    bool holds;       /* In this sweep: it is a string that keeps its length, and is chosen in case it must pull. */
    bool has_snapped; /* In some sweep it has approached. */
} Touch;

struct Collision {
    Planar *planar;
    double t;
    LIST_OF(Member) members;
    LIST_OF(Touch) touches;
    IndexList pairs, seen, chosen;
    LIST_OF(Witnessed) parties;
    Mechanism mechanism;
    CoulombProblem problem;
    size_t factored_rows, string_count;
    size_t strung_members; /* So many have had their strings looked at. */
    bool is_plastic, in_flight;
    bool collapses;          /* The pair that began it is running out of impacts for this step. */
    double booked_otherwise; /* What the step's `dissipated` holds that is not this impact's loss. */
    ImpactAccount account;
};

static inline Member *member_of(const Collision *collision, uint32_t party)
{
    return &collision->members.items[collision->planar->parties[party].mark];
}

static inline double parting_speed(const Collision *collision, const Touch *touch, uint32_t point)
{
    return row_rate(collision->planar->movers, &touch->normals[point]) - touch->growth;
}
