/* Puts a coupled group of round bodies with friction to the law of joint_impact.h. */
#pragma once

#include "contact/coulomb.h"
#include "contact/projection.h"

typedef struct {
    Vec3 tangents[2];
    ImpactOutcome outcome;
} RoughContact;

/* Working space. It starts zeroed. */
typedef struct {
    CoulombProblem problem;
    const Projection *group;
    RoughContact *contacts; /* One for each row of the group. */
    ImpactBody *changes;    /* One for each body of the cluster. */
    double *numbers;
    size_t contact_capacity, change_capacity, number_capacity;
} RoughGroup;

void rough_group_release(RoughGroup *rough);

/* False if no contact has friction, or if they lie along one line and none slips. */
bool friction_acts_in(const Projection *group);

/* If it is solved, changes the bodies and sets each contact's outcome. A slip below `least_slip` counts as none. */
CoulombOutcome rough_group_resolve(RoughGroup *rough, const Projection *group, bool plastic, double least_slip);
