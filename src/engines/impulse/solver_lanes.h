/* The mechanics of four contacts at once, for the solver's kernels. */
#pragma once

#include "engines/impulse/solver_kernel.h"
#include "math/vec3_lanes.h"

/* One side of four contacts. In the plane only x and y of the velocity and z of the rim's are used. */
typedef struct {
    Vec3Lanes velocity, rim;
    Lanes inverse_mass;
} Side;

/* The coefficients of four contacts. */
typedef struct {
    Lanes friction, turning_a, turning_b;
} Coefficients;

ALWAYS_INLINE Lanes field(const double *fields, int index)
{
    return lanes_load(fields + index * LANE_COUNT);
}

ALWAYS_INLINE void set_field(double *fields, int index, Lanes value)
{
    lanes_store(fields + index * LANE_COUNT, value);
}

ALWAYS_INLINE Vec3Lanes normal_of(const double *fields, const bool spatial)
{
    return (Vec3Lanes){field(fields, FIELD_NORMAL), field(fields, FIELD_NORMAL + 1),
                       spatial ? field(fields, FIELD_NORMAL + 2) : lanes_all(0)};
}

/* The impulse of friction. In the plane it is kept in x, as its part along the normal turned left. */
ALWAYS_INLINE Vec3Lanes friction_of(const double *fields, const bool spatial)
{
    if (!spatial) return (Vec3Lanes){.x = field(fields, FIELD_NORMAL + 2)};
    return (Vec3Lanes){field(fields, FIELD_NORMAL + 3), field(fields, FIELD_NORMAL + 4),
                       field(fields, FIELD_NORMAL + 5)};
}

ALWAYS_INLINE void set_friction(double *fields, Vec3Lanes friction, const bool spatial)
{
    set_field(fields, FIELD_NORMAL + (spatial ? 3 : 2), friction.x);
    if (!spatial) return;
    set_field(fields, FIELD_NORMAL + 4, friction.y);
    set_field(fields, FIELD_NORMAL + 5, friction.z);
}

ALWAYS_INLINE Coefficients coefficients_of(const Solver *solver, const double *fields, const bool spatial)
{
    if (!solver->mixed)
        return (Coefficients){lanes_all(solver->friction), lanes_all(solver->turning), lanes_all(solver->turning)};
    const int mixed = spatial ? SPATIAL_FIELDS : PLANAR_FIELDS;
    return (Coefficients){field(fields, mixed + MIXED_FRICTION), field(fields, mixed + MIXED_TURNING_A),
                          field(fields, mixed + MIXED_TURNING_B)};
}

ALWAYS_INLINE Vec3Lanes gather(const double *const at[LANE_COUNT], int offset, Lanes *fourth)
{
    const Lanes front02 = lanes_load_pairs(at[0] + offset, at[2] + offset),
                back02 = lanes_load_pairs(at[0] + offset + 2, at[2] + offset + 2);
    const Lanes front13 = lanes_load_pairs(at[1] + offset, at[3] + offset),
                back13 = lanes_load_pairs(at[1] + offset + 2, at[3] + offset + 2);
    *fourth = lanes_odds(back02, back13);
    return (Vec3Lanes){lanes_evens(front02, front13), lanes_odds(front02, front13), lanes_evens(back02, back13)};
}

ALWAYS_INLINE Side load_side(const double *records, const Party parties[LANE_COUNT], const bool spatial)
{
    const double *at[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++) at[k] = records + (ptrdiff_t)parties[k] * (spatial ? 2 : 1) * LANE_COUNT;
    Side side;
    Lanes unused;
    side.velocity = gather(at, 0, &side.inverse_mass);
    side.rim = spatial ? gather(at, LANE_COUNT, &unused) : (Vec3Lanes){.z = side.velocity.z};
    return side;
}

ALWAYS_INLINE void store_side(double *records, const Party parties[LANE_COUNT], const Side *side, unsigned skipped,
                              const bool spatial)
{
    Lanes rows[LANE_COUNT] = {side->velocity.x, side->velocity.y, spatial ? side->velocity.z : side->rim.z,
                              side->inverse_mass};
    Lanes rim_rows[LANE_COUNT];
    lanes_transpose(rows);
    if (spatial) vec3_lanes_to_rows(side->rim, rim_rows);
    for (int k = 0; k < LANE_COUNT; k++) {
        if (UNLIKELY(skipped >> k & 1)) continue;
        double *record = records + (ptrdiff_t)parties[k] * (spatial ? 2 : 1) * LANE_COUNT;
        lanes_store(record, rows[k]);
        if (spatial) lanes_store(record + LANE_COUNT, rim_rows[k]);
    }
}

/* How fast the surfaces part, and in `slip` how they slide, in the form of friction_of. */
ALWAYS_INLINE Lanes relative_motion(const Side *a, const Side *b, Vec3Lanes normal, Vec3Lanes *slip, const bool spatial)
{
    const Vec3Lanes velocity = vec3_lanes_sub(a->velocity, b->velocity), rim = vec3_lanes_add(a->rim, b->rim);
    if (!spatial) {
        *slip = (Vec3Lanes){.x = velocity.y * normal.x - velocity.x * normal.y - rim.z};
        return velocity.x * normal.x + velocity.y * normal.y;
    }
    *slip = vec3_lanes_sub(vec3_lanes_across(velocity, normal), vec3_lanes_cross(rim, normal));
    return vec3_lanes_dot(velocity, normal);
}

ALWAYS_INLINE Vec3Lanes whole_impulse(Vec3Lanes normal, Lanes pressure, Vec3Lanes friction, const bool spatial)
{
    if (spatial) return vec3_lanes_add_scaled(friction, normal, pressure);
    return (Vec3Lanes){.x = normal.x * pressure - normal.y * friction.x,
                       .y = normal.y * pressure + normal.x * friction.x};
}

ALWAYS_INLINE void apply(Side *a, Side *b, const Coefficients *coefficients, Vec3Lanes normal, Lanes pressure,
                         Vec3Lanes friction, const bool spatial)
{
    const Vec3Lanes impulse = whole_impulse(normal, pressure, friction, spatial);
    const Vec3Lanes twist = spatial ? vec3_lanes_cross(normal, friction) : (Vec3Lanes){.z = friction.x};
    a->velocity = vec3_lanes_add_scaled(a->velocity, impulse, a->inverse_mass);
    b->velocity = vec3_lanes_sub(b->velocity, vec3_lanes_scale(impulse, b->inverse_mass));
    a->rim = vec3_lanes_sub(a->rim, vec3_lanes_scale(twist, coefficients->turning_a * a->inverse_mass));
    b->rim = vec3_lanes_sub(b->rim, vec3_lanes_scale(twist, coefficients->turning_b * b->inverse_mass));
}

ALWAYS_INLINE LaneMask lanes_of_bits(unsigned bits)
{
    return lanes_below(lanes_all(0), (Lanes){bits & 1U, bits & 2U, bits & 4U, bits & 8U});
}

/* Takes back what friction has done to the pistons among `b`. */
ALWAYS_INLINE void keep_on_rails(Side *b, unsigned pistons, Vec3Lanes normal, const bool spatial)
{
    const LaneMask railed = lanes_of_bits(pistons);
    const Lanes speed =
        spatial ? vec3_lanes_dot(b->velocity, normal) : b->velocity.x * normal.x + b->velocity.y * normal.y;
    b->velocity = (Vec3Lanes){lanes_select(railed, speed * normal.x, b->velocity.x),
                              lanes_select(railed, speed * normal.y, b->velocity.y),
                              lanes_select(railed, speed * normal.z, b->velocity.z)};
    b->rim = vec3_lanes_scale(b->rim, lanes_select(railed, lanes_all(0), lanes_all(1)));
}

ALWAYS_INLINE Lanes friction_size(Vec3Lanes friction, const bool spatial)
{
    return spatial ? lanes_sqrt(vec3_lanes_dot(friction, friction)) : lanes_abs(friction.x);
}

ALWAYS_INLINE Vec3Lanes limit_friction(Vec3Lanes friction, Lanes limit, const bool spatial)
{
    if (!spatial) return (Vec3Lanes){.x = lanes_greater(lanes_lesser(friction.x, limit), -limit)};
    const Lanes size = friction_size(friction, true);
    return vec3_lanes_scale(friction, lanes_select(lanes_below(limit, size), limit / size, lanes_all(1)));
}
