/* The forces on single bodies, as both steppers apply them. */
#pragma once

#include "engines/impulse/tolerances.h"
#include "math/elementary.h"
#include "model/drive.h"

/* What acts on any body of a scene, beside gravity. A step skips the rest. */
typedef struct {
    bool forces; /* Steady ones or drives. */
    bool drives, growth;
    bool drag; /* That on a piston counts too. */
} Influences;

static inline Influences influences_of(const Setup *setup)
{
    Influences has = {0};
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++) {
        has.drives |= kind_has_drive(kind);
        has.forces |= !vec3_is_zero(kind->force) || kind_has_drive(kind);
        has.drag |= kind->linear_drag != 0 || kind->quadratic_drag != 0;
        has.growth |= kind->growth != 0;
    }
    for (size_t w = 0; w < setup->wall_count; w++) has.drag |= setup->walls[w].drag != 0;
    return has;
}

/* Gives each kind its steady force plus its drive at that time. */
static inline void set_applied_wrenches(const Setup *setup, double time, Wrench *applied)
{
    for (size_t k = 0; k < setup->kind_count; k++) {
        const BodyKind *kind = &setup->kinds[k];
        applied[k] = (Wrench){.force = kind->force};
        if (!kind_has_drive(kind)) continue;
        applied[k] = drive_at(kind, time);
        applied[k].force = vec3_add(applied[k].force, kind->force);
    }
}

/* The part of its speed that is left after a time, from v' = -(b + c v) v. `linear` is b t and `quadratic` c v t. */
static inline double speed_kept(double linear, double quadratic)
{
    if (linear == 0) return 1 / (1 + quadratic);
    const double decay = portable_exp(-linear);
    const double mean_decay = linear < SLIGHT_DRAG ? 1 - linear / 2 + square(linear) / 6 : (1 - decay) / linear;
    return decay / (1 + quadratic * mean_decay);
}
