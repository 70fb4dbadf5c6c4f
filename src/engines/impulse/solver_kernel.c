#include "engines/impulse/pieces.h"
#include "engines/impulse/solver_lanes.h"
#include "engines/impulse/walls.h"

/* Friction also turns the bodies, so for uniform disks it moves their surfaces this much more than a push does. */
static const double friction_weight = 3;

ALWAYS_INLINE double lanes_largest(Lanes values)
{
    return greater(greater(values[0], values[1]), greater(values[2], values[3]));
}

/* For round bodies the normal impulse changes no slip, and friction no closing speed, so one reading of the
 * velocities serves both. */
ALWAYS_INLINE SweepChange sweep_batches(const Solver *shared, size_t first, size_t end, const bool spatial,
                                        const bool rough, const bool railed)
{
    const Solver solver = {.fields = shared->fields,
                           .batches = shared->batches,
                           .restraints = shared->restraints,
                           .records = shared->records,
                           .stride = shared->stride,
                           .mixed = shared->mixed,
                           .friction = shared->friction,
                           .turning = shared->turning};
    const Lanes relaxation = lanes_all(shared->relaxation);
    Lanes largest = lanes_all(0), energy = lanes_all(0);
    for (size_t i = first; i < end; i++) {
        const Batch *batch = &solver.batches[i];
        const Restraints restraints = solver.restraints[i];
        double *fields = solver.fields + i * solver.stride;
        Side a = load_side(solver.records, batch->a, spatial), b = load_side(solver.records, batch->b, spatial);
        const Coefficients coefficients = coefficients_of(&solver, fields, spatial);
        const Vec3Lanes normal = normal_of(fields, spatial);
        const Lanes mobility = a.inverse_mass + b.inverse_mass, had = field(fields, FIELD_PRESSURE);
        Vec3Lanes slip, friction_change = {0};
        const Lanes shortfall = field(fields, FIELD_TARGET) - relative_motion(&a, &b, normal, &slip, spatial);
        const Lanes pressure = lanes_greater(had + relaxation / mobility * shortfall, lanes_all(0));
        Lanes change = lanes_abs(pressure - had), squares = change * change;
        set_field(fields, FIELD_PRESSURE, pressure);
        if (rough) {
            Lanes rim_mobility =
                mobility + (coefficients.turning_a * a.inverse_mass + coefficients.turning_b * b.inverse_mass);
            if (railed) {
                rim_mobility = lanes_select(lanes_of_bits(restraints.pistons),
                                            (1 + coefficients.turning_a) * a.inverse_mass, rim_mobility);
            }
            const Vec3Lanes held = friction_of(fields, spatial);
            const Vec3Lanes wanted =
                vec3_lanes_sub(held, vec3_lanes_scale(slip, shared->friction_relaxation / rim_mobility));
            const Vec3Lanes friction = limit_friction(wanted, coefficients.friction * pressure, spatial);
            set_friction(fields, friction, spatial);
            friction_change = vec3_lanes_sub(friction, held);
            change += lanes_abs(friction_change.x);
            squares += friction_weight * (spatial ? vec3_lanes_dot(friction_change, friction_change)
                                                  : friction_change.x * friction_change.x);
            if (spatial) change += lanes_abs(friction_change.y) + lanes_abs(friction_change.z);
        }
        largest = lanes_greater(change * mobility, largest);
        energy += squares * mobility;
        apply(&a, &b, &coefficients, normal, pressure - had, friction_change, spatial);
        if (railed) keep_on_rails(&b, restraints.pistons, normal, spatial);
        store_side(solver.records, batch->a, &a, 0, spatial);
        if (LIKELY(restraints.anchored == 0)) {
            store_side(solver.records, batch->b, &b, 0, spatial);
        } else {
            store_side(solver.records, batch->b, &b, restraints.anchored, spatial);
        }
    }
    return (SweepChange){lanes_largest(largest), lanes_sum(energy)};
}

ALWAYS_INLINE Vec3Lanes vector_field(const double *fields, int index)
{
    return (Vec3Lanes){field(fields, index), field(fields, index + 1), field(fields, index + 2)};
}

/* A sphere turns as easily about any axis, so rolling and twisting do not disturb each other. */
static SweepChange resist_batches(const Solver *solver, size_t first, size_t end)
{
    const Lanes zero = lanes_all(0);
    Lanes largest = zero, energy = zero;
    for (size_t i = first; i < end; i++) {
        const Batch *batch = &solver->batches[i];
        double *fields = solver->fields + i * solver->stride,
               *own = fields + first_resistance_field(solver) * LANE_COUNT;
        Side a = load_side(solver->records, batch->a, true), b = load_side(solver->records, batch->b, true);
        const Coefficients coefficients = coefficients_of(solver, fields, true);
        const Lanes curvature_a = field(own, RESISTANCE_CURVATURE_A), curvature_b = field(own, RESISTANCE_CURVATURE_B);
        const Lanes response_a = coefficients.turning_a * a.inverse_mass * curvature_a,
                    response_b = coefficients.turning_b * b.inverse_mass * curvature_b;
        const Lanes mobility = response_a * curvature_a + response_b * curvature_b;
        const Vec3Lanes spin =
            vec3_lanes_sub(vec3_lanes_scale(a.rim, curvature_a),
                           vec3_lanes_add_scaled(vector_field(own, RESISTANCE_WALL_SPIN), b.rim, curvature_b));
        const Vec3Lanes held = vector_field(own, RESISTANCE_TORQUE), normal = normal_of(fields, true);
        const Vec3Lanes wanted =
            vec3_lanes_add_scaled(held, spin, lanes_keep(lanes_below(zero, mobility), -1 / mobility));
        const Lanes pressure = field(fields, FIELD_PRESSURE), most_twist = field(own, RESISTANCE_TWISTING) * pressure;
        const Vec3Lanes torque = vec3_lanes_add_scaled(
            limit_friction(vec3_lanes_across(wanted, normal), field(own, RESISTANCE_ROLLING) * pressure, true), normal,
            lanes_greater(lanes_lesser(vec3_lanes_dot(wanted, normal), most_twist), -most_twist));
        const Vec3Lanes change = vec3_lanes_sub(torque, held);
        set_field(own, RESISTANCE_TORQUE, torque.x);
        set_field(own, RESISTANCE_TORQUE + 1, torque.y);
        set_field(own, RESISTANCE_TORQUE + 2, torque.z);
        const Lanes size = lanes_abs(change.x) + lanes_abs(change.y) + lanes_abs(change.z);
        largest = lanes_greater(size * (response_a + response_b), largest);
        energy += vec3_lanes_dot(change, change) * mobility;
        a.rim = vec3_lanes_add_scaled(a.rim, change, response_a);
        b.rim = vec3_lanes_add_scaled(b.rim, change, -response_b);
        store_side(solver->records, batch->a, &a, 0, true);
        store_side(solver->records, batch->b, &b, solver->restraints[i].anchored, true);
    }
    return (SweepChange){lanes_largest(largest), lanes_sum(energy)};
}

ALWAYS_INLINE SweepChange sweep_contacts(const Solver *solver, size_t first, size_t end)
{
    if (UNLIKELY(solver->has_pistons && solver->with_friction))
        return solver->spatial ? sweep_batches(solver, first, end, true, true, true)
                               : sweep_batches(solver, first, end, false, true, true);
    if (solver->spatial)
        return solver->with_friction ? sweep_batches(solver, first, end, true, true, false)
                                     : sweep_batches(solver, first, end, true, false, false);
    return solver->with_friction ? sweep_batches(solver, first, end, false, true, false)
                                 : sweep_batches(solver, first, end, false, false, false);
}

ALWAYS_INLINE SweepChange sweep_range(const Solver *solver, size_t first, size_t end)
{
    const SweepChange change = sweep_contacts(solver, first, end);
    if (LIKELY(!solver->resists) || !solver->with_friction) return change;
    const SweepChange more = resist_batches(solver, first, end);
    return (SweepChange){greater(change.largest, more.largest), change.energy + more.energy};
}

static void sweep(Stepper *stepper, size_t first, size_t end, Share *share)
{
    const Solver *solver = stepper->solver;
    share->largest = sweep_range(solver, solver->first_batch + first, solver->first_batch + end).largest;
}

static void sweep_unmeasured(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    const Solver *solver = stepper->solver;
    sweep_range(solver, solver->first_batch + first, solver->first_batch + end);
}

static SweepChange sweep_all(const Solver *solver)
{
    return sweep_range(solver, 0, batch_count(solver));
}

static double alignment(const Solver *solver)
{
    Lanes sum = lanes_all(0);
    for (size_t i = 0; i < solver->impulse_unknowns; i++) {
        const Unknown *unknown = &solver->unknowns[i];
        sum += (lanes_load(unknown->lanes) - lanes_load(unknown->previous)) * lanes_load(unknown->direction);
    }
    return lanes_sum(sum);
}

static void extrapolate(const Solver *solver, double momentum)
{
    Unknown *const end = solver->unknowns + solver->unknown_count;
    for (Unknown *unknown = solver->unknowns; unknown < end; unknown++) {
        const Lanes next = lanes_load(unknown->lanes) + momentum * lanes_load(unknown->direction);
        lanes_store(unknown->direction, next - lanes_load(unknown->previous));
        lanes_store(unknown->previous, next);
        lanes_store(unknown->lanes, next);
    }
}

/* How four contacts stand. */
typedef struct {
    Vec3Lanes normal;
    Lanes gap, size, curving;
    Lanes distance; /* Between centres; 0 at a wall. */
} ContactGeometry;

ALWAYS_INLINE ContactGeometry measure_balls(const Stepper *stepper, const Body *const a[LANE_COUNT],
                                            const Body *const b[LANE_COUNT])
{
    const double *of_a[LANE_COUNT], *of_b[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++) of_a[k] = (const double *)a[k], of_b[k] = (const double *)b[k];
    enum { POSITION = offsetof(Body, position) / sizeof(double), VELOCITY = offsetof(Body, velocity) / sizeof(double) };
    Lanes unused;
    Vec3Lanes apart = vec3_lanes_sub(gather(of_a, POSITION, &unused), gather(of_b, POSITION, &unused));
    const Vec3 period = stepper->grid.period;
    if (period.x > 0) apart.x -= period.x * lanes_round(apart.x / period.x);
    if (period.y > 0) apart.y -= period.y * lanes_round(apart.y / period.y);
    if (period.z > 0) apart.z -= period.z * lanes_round(apart.z / period.z);
    const Lanes radius_a = {a[0]->radius, a[1]->radius, a[2]->radius, a[3]->radius};
    const Lanes radius_b = {b[0]->radius, b[1]->radius, b[2]->radius, b[3]->radius};
    const Lanes distance = lanes_sqrt(vec3_lanes_dot(apart, apart)), zero = lanes_all(0);
    const Lanes inverse = lanes_keep(lanes_below(zero, distance), 1 / distance),
                smaller = lanes_lesser(radius_a, radius_b);
    const Lanes radius = lanes_select(lanes_below(zero, smaller), smaller, radius_a + radius_b);
    ContactGeometry geometry = {
        .normal = vec3_lanes_scale(apart, inverse),
        .distance = distance,
        .gap = distance - lanes_greater(radius_a + radius_b, lanes_all(POINT_SKIN * stepper->scales.length)),
        .size = lanes_select(lanes_below(zero, radius), 2 * radius, lanes_all(stepper->scales.length)),
    };
    if (stepper->solver->at_start) {
        const Vec3Lanes velocity = vec3_lanes_sub(gather(of_a, VELOCITY, &unused), gather(of_b, VELOCITY, &unused));
        const Vec3Lanes sideways = vec3_lanes_across(velocity, geometry.normal);
        geometry.curving = vec3_lanes_dot(sideways, sideways) * inverse;
    }
    return geometry;
}

/* For a contact that has a record of its own, which this writes. */
static WallCourse follow_wall(const Stepper *stepper, Contact *contact, Party record, const Touch *touch)
{
    WallCourse course = {0};
    if (stepper->solver->at_start) {
        course = impulse_wall_course(stepper, contact, touch);
        contact->short_hop = course.swerves;
    } else {
        course.surface =
            impulse_wall_body(stepper, contact->pair, touch->normal, stepper->tally.time + stepper->duration).velocity;
    }
    write_record(stepper->solver, record, course.surface, vec3(0, 0, 0), 0);
    return course;
}

/* An empty lane measures a body against itself, and so has no normal and no effect. `lift` is as in WallCourse. */
ALWAYS_INLINE ContactGeometry measure(const Stepper *stepper, const Batch *batch, Lanes *lift)
{
    const Body *bodies = stepper->bodies.items, *a[LANE_COUNT], *b[LANE_COUNT];
    bool plain = !stepper->keeps_order;
    for (int k = 0; k < LANE_COUNT; k++) {
        const bool of_balls = batch->contact[k] != NO_CONTACT && batch->b[k] >= 0;
        a[k] = &bodies[of_balls ? batch->a[k] : 0];
        b[k] = &bodies[of_balls ? batch->b[k] : 0];
        plain &= of_balls;
    }
    ContactGeometry geometry = measure_balls(stepper, a, b);
    if (LIKELY(plain)) return geometry;
    for (int k = 0; k < LANE_COUNT; k++) {
        if (batch->contact[k] == NO_CONTACT) geometry.gap[k] = 0;
        if (batch->contact[k] == NO_CONTACT || (batch->b[k] >= 0 && !stepper->keeps_order)) continue;
        Contact *contact = &stepper->contacts.items[batch->contact[k]];
        const Pair pair = contact->pair;
        const Approach approach =
            stepper->solver->at_start ? impulse_approach(stepper, pair, 0) : approach_at_end(stepper, pair);
        const Touch touch = impulse_touch(stepper, &approach, 0);
        WallCourse course = {.curving = touch.curving};
        if (is_record_of_a_contact(stepper, batch->b[k])) course = follow_wall(stepper, contact, batch->b[k], &touch);
        vec3_lanes_set(&geometry.normal, k, touch.normal);
        geometry.gap[k] = touch.gap;
        geometry.curving[k] = course.curving;
        (*lift)[k] = course.lift;
        geometry.size[k] = size_of(stepper, pair);
    }
    return geometry;
}

static void load_lane_by_lane(const Stepper *stepper, const Batch *batch, double *fields)
{
    const Solver *solver = stepper->solver;
    double *mixed = fields + (solver->spatial ? SPATIAL_FIELDS : PLANAR_FIELDS) * LANE_COUNT;
    for (int k = 0; k < LANE_COUNT; k++) {
        const bool empty = batch->contact[k] == NO_CONTACT;
        const Pair pair = empty ? (Pair){-1, -1} : stepper->contacts.items[batch->contact[k]].pair;
        fields[FIELD_TARGET * LANE_COUNT + k] += growth_of_pair(stepper, pair);
        if (!solver->mixed) continue;
        const ContactLaw *law = empty ? stepper->setup->laws : law_of(stepper, pair);
        const bool slipping = empty || stepper->contacts.items[batch->contact[k]].slipping;
        mixed[MIXED_FRICTION * LANE_COUNT + k] =
            solver->friction_share * (slipping ? law->friction : law->static_friction);
        mixed[MIXED_TURNING_A * LANE_COUNT + k] = turning_of(stepper, pair.a);
        mixed[MIXED_TURNING_B * LANE_COUNT + k] = turning_of(stepper, pair.b);
    }
}

ALWAYS_INLINE void warm_start(const Solver *solver, size_t index, double *fields, Vec3Lanes impulse, const bool spatial)
{
    const Batch *batch = &solver->batches[index];
    const Restraints restraints = solver->restraints[index];
    Side a = load_side(solver->records, batch->a, spatial), b = load_side(solver->records, batch->b, spatial);
    const Coefficients coefficients = coefficients_of(solver, fields, spatial);
    const Vec3Lanes normal = normal_of(fields, spatial);
    const Lanes pressure = lanes_greater(vec3_lanes_dot(impulse, normal), lanes_all(0));
    const Vec3Lanes across =
        spatial ? vec3_lanes_across(impulse, normal) : (Vec3Lanes){.x = impulse.y * normal.x - impulse.x * normal.y};
    const Vec3Lanes friction = limit_friction(across, coefficients.friction * pressure, spatial);
    set_field(fields, FIELD_PRESSURE, pressure);
    set_friction(fields, friction, spatial);
    apply(&a, &b, &coefficients, normal, pressure, friction, spatial);
    if (UNLIKELY(restraints.pistons != 0)) keep_on_rails(&b, restraints.pistons, normal, spatial);
    store_side(solver->records, batch->a, &a, 0, spatial);
    store_side(solver->records, batch->b, &b, restraints.anchored, spatial);
}

/* Notes which contacts have opened, by the rule of widest_held_gap, and the deepest overlap. */
ALWAYS_INLINE void note_gaps(const Stepper *stepper, const ContactGeometry *geometry,
                             Contact *const contacts[LANE_COUNT], Share *share)
{
    const Lanes widest = OPEN_GAP * geometry->size, hop = lanes_all(hop_height(&stepper->scales));
    const unsigned far = lanes_bits(lanes_below(widest, geometry->gap));
    const unsigned clear = lanes_bits(lanes_below(lanes_greater(hop, LEAST_OPEN_GAP * geometry->size), geometry->gap));
    for (int k = 0; k < LANE_COUNT; k++) contacts[k]->open = (far | (contacts[k]->plastic ? 0 : clear)) >> k & 1;
    if (LIKELY(lanes_bits(lanes_below(share->largest * geometry->size, -geometry->gap)) == 0)) return;
    for (int k = 0; k < LANE_COUNT; k++) {
        if (-geometry->gap[k] / geometry->size[k] <= share->largest) continue;
        share->largest = -geometry->gap[k] / geometry->size[k];
        share->deepest = contacts[k]->pair;
    }
}

ALWAYS_INLINE Vec3Lanes last_impulses(const Stepper *stepper, const Batch *batch, Contact *const contacts[LANE_COUNT],
                                      const bool spatial)
{
    const Lanes even = lanes_load_pairs(contacts[0]->planar_impulse, contacts[2]->planar_impulse),
                odd = lanes_load_pairs(contacts[1]->planar_impulse, contacts[3]->planar_impulse);
    double z[LANE_COUNT] = {0};
    for (int k = 0; spatial && k < LANE_COUNT; k++) {
        if (batch->contact[k] != NO_CONTACT) z[k] = extras_of(stepper, contacts[k])[EXTRA_IMPULSE_Z];
    }
    return (Vec3Lanes){lanes_evens(even, odd), lanes_odds(even, odd), {z[0], z[1], z[2], z[3]}};
}

ALWAYS_INLINE void load_batch(const Stepper *stepper, size_t index, Share *share, const bool spatial)
{
    const Solver *solver = stepper->solver;
    const Batch *batch = &solver->batches[index];
    double *fields = solver->fields + index * solver->stride;
    Contact spare = {0}, *contacts[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++) {
        contacts[k] = batch->contact[k] != NO_CONTACT ? &stepper->contacts.items[batch->contact[k]] : &spare;
    }
    Lanes lift = lanes_all(0);
    const ContactGeometry geometry = measure(stepper, batch, &lift);
    const double step = solver->at_start ? stepper->span : stepper->scales.step;
    Lanes room = lanes_greater(geometry.gap, lanes_all(0));
    if (solver->at_start) {
        /* A body that rolls round another must fall inside the tangent to stay on it. */
        const Lanes lasting = {contacts[0]->lasting, contacts[1]->lasting, contacts[2]->lasting, contacts[3]->lasting};
        room += lasting * lanes_lesser(geometry.curving * (step * step / 2), GENTLE_OVERLAP / 4 * geometry.size);
        room -= lift * step;
    } else {
        note_gaps(stepper, &geometry, contacts, share);
    }
    set_field(fields, FIELD_TARGET, room * ((solver->at_start ? -1 : -2) / step));
    set_field(fields, FIELD_NORMAL, geometry.normal.x);
    set_field(fields, FIELD_NORMAL + 1, geometry.normal.y);
    if (spatial) set_field(fields, FIELD_NORMAL + 2, geometry.normal.z);
    if (solver->mixed || stepper->scales.has.growth) load_lane_by_lane(stepper, batch, fields);
    warm_start(solver, index, fields, last_impulses(stepper, batch, contacts, spatial), spatial);
    for (int k = 0; k < LANE_COUNT; k++) *gap_in_solver(contacts[k]) = geometry.gap[k];
    /* The virial takes each impulse when it comes back as a warm start, as the distance is at hand here. */
    share->sums.virial += lanes_sum(geometry.distance * field(fields, FIELD_PRESSURE));
}

static void load(Stepper *stepper, size_t first, size_t end, Share *share)
{
    const Solver *solver = stepper->solver;
    for (size_t i = solver->first_batch + first; i < solver->first_batch + end; i++) {
        if (solver->spatial) {
            load_batch(stepper, i, share, true);
        } else {
            load_batch(stepper, i, share, false);
        }
    }
}

ALWAYS_INLINE double gap_in_lane(const Stepper *stepper, const Batch *batch, int lane)
{
    return batch->contact[lane] != NO_CONTACT ? *gap_in_solver(&stepper->contacts.items[batch->contact[lane]]) : 0;
}

ALWAYS_INLINE void keep_impulses(const Stepper *stepper, const Batch *batch, const Vec3Lanes *impulse, unsigned loaded,
                                 unsigned slipping, Share *share)
{
    Lanes rows[LANE_COUNT];
    vec3_lanes_to_rows(*impulse, rows);
    for (int k = 0; k < LANE_COUNT && batch->contact[k] != NO_CONTACT; k++) {
        Contact *contact = &stepper->contacts.items[batch->contact[k]];
        set_contact_impulse(stepper, contact, vec3(rows[k][0], rows[k][1], rows[k][2]));
        contact->loaded = loaded >> k & 1;
        /* With no load there is no friction to tell by, and a slip must not meet static friction when the load returns.
         */
        contact->slipping = (slipping >> k & 1) | (contact->slipping & !contact->loaded);
        if (LIKELY(!contact->landing) || !contact->loaded) continue;
        contact->landing = false;
        share->landings++;
        share->body_landings += contact->pair.b >= 0;
    }
}

/* Each impulse works on the mean of the relative velocities before and after it. */
ALWAYS_INLINE void store_batches(const Stepper *stepper, size_t first, size_t end, Share *share, const bool spatial)
{
    const Solver *solver = stepper->solver;
    Lanes gained = lanes_all(0);
    Vec3Lanes couple = {0};
    for (size_t i = first; i < end; i++) {
        const Batch *batch = &solver->batches[i];
        double *fields = solver->fields + i * solver->stride;
        const Lanes gap = {gap_in_lane(stepper, batch, 0), gap_in_lane(stepper, batch, 1),
                           gap_in_lane(stepper, batch, 2), gap_in_lane(stepper, batch, 3)};
        if (!solver->at_start) set_field(fields, FIELD_GAP, gap);
        const Side a = load_side(solver->records, batch->a, spatial), b = load_side(solver->records, batch->b, spatial);
        const Vec3Lanes normal = normal_of(fields, spatial), friction = friction_of(fields, spatial);
        const Lanes pressure = field(fields, FIELD_PRESSURE),
                    limit = coefficients_of(solver, fields, spatial).friction * pressure;
        Vec3Lanes slip;
        gained += pressure * relative_motion(&a, &b, normal, &slip, spatial);
        gained += spatial ? vec3_lanes_dot(friction, slip) : friction.x * slip.x;
        /* Across a gap, the friction on two free bodies is a couple. */
        Lanes arm = lanes_keep(lanes_below(lanes_all(0), b.inverse_mass), gap);
        const unsigned pistons = solver->restraints[i].pistons;
        if (UNLIKELY(pistons != 0)) arm = lanes_select(lanes_of_bits(pistons), lanes_all(0), arm);
        couple = vec3_lanes_add_scaled(
            couple, spatial ? vec3_lanes_cross(normal, friction) : (Vec3Lanes){.z = friction.x}, arm);
        const Vec3Lanes impulse = whole_impulse(normal, pressure, friction, spatial);
        keep_impulses(
            stepper, batch, &impulse,
            lanes_bits(lanes_below(lanes_all(solver->least_load), pressure * (a.inverse_mass + b.inverse_mass))),
            lanes_bits(lanes_below((1 - NEGLIGIBLE_SHARE) * limit, friction_size(friction, spatial))), share);
    }
    share->sums.dissipated = -lanes_sum(gained);
    share->sums.angular_impulse = vec3_lanes_sum(&couple);
}

static void store(Stepper *stepper, size_t first, size_t end, Share *share)
{
    if (stepper->solver->spatial) {
        store_batches(stepper, first, end, share, true);
    } else {
        store_batches(stepper, first, end, share, false);
    }
}

const SolverKernel KERNEL(impulse_solver_kernel) = {load,      sweep,     sweep_unmeasured, store,
                                                    sweep_all, alignment, extrapolate};
