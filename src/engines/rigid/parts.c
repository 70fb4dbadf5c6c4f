#include "engines/rigid/parts.h"

#include "base/memory.h"
#include "space/geometry.h"

static void part_place(Rigid *rigid, size_t index, const Body *body)
{
    const Box *box = &rigid->setup->box;
    Vec3 position = body->position;
    for (int k = 0; k < 2; k++) {
        if (body->image[k] != 0) position.axis[k] += body->image[k] * (box->max.axis[k] - box->min.axis[k]);
    }
    Pose *pose = &rigid->poses[index];
    *pose = (Pose){.position = vec2_of(position), .angle = body->angle};
    if (rigid->parts[index].free) pose->velocity = (Twist){vec2_of(body->velocity), body->spin.z};
    pose_turn(pose, &rigid->parts[index].shape);
}

static bool make_body(Rigid *rigid, size_t index, const Body *body)
{
    const Setup *setup = rigid->setup;
    const BodyKind *kind = setup_kind(setup, body);
    Part *part = &rigid->parts[index];
    *part = (Part){.body = *body, .kind = kind, .material = kind->material, .free = !kind->fixed};
    const bool made = kind->vertex_count > 0 ? shape_make_polygon(&part->shape, kind->vertices, kind->vertex_count)
                                             : shape_make_disk(&part->shape, body->radius, setup->dimension);
    if (!made) return false;
    if (part->free) {
        rigid->free_mass += body->mass;
        part->inertia = body_inertia(body, kind, setup->dimension);
        part->inverse_mass = 1 / body->mass;
        part->inverse_inertia = part->inertia > 0 ? 1 / part->inertia : 0;
        part->pull = vec2_of(vec3_add_scaled(setup->gravity, kind->force, part->inverse_mass));
    }
    part_place(rigid, index, body);
    return true;
}

static Pose wall_pose(const Wall *wall, double time)
{
    return (Pose){.position = vec2_of(wall_point_at(wall, time)),
                  .heading = {1, 0},
                  .velocity = {vec2_of(wall_velocity_at(wall, time)), 0}};
}

static bool make_wall(Rigid *rigid, size_t wall_number)
{
    const size_t index = rigid->body_count + wall_number;
    const Wall *wall = &rigid->setup->walls[wall_number];
    Part *part = &rigid->parts[index];
    *part = (Part){.body = {.id = wall_id(wall_number)}, .wall = wall, .material = wall->material};
    if (wall->shape == WALL_HALF_SPACE) return shape_make_half_space(&part->shape, vec2_of(wall->normal));
    const Vec3 half = vec3_scale(vec3_sub(wall->to, wall->from), 0.5), ends[] = {vec3_scale(half, -1), half};
    rigid->poses[index] = (Pose){.position = vec2_of(vec3_add(wall->from, half)), .heading = {1, 0}};
    return shape_make_polygon(&part->shape, ends, 2);
}

static bool allocate_parts(Rigid *rigid, size_t count)
{
    rigid->parts = allocate(count, sizeof *rigid->parts);
    rigid->poses = allocate(2 * count, sizeof *rigid->poses);
    rigid->twists = allocate(2 * count, sizeof *rigid->twists);
    rigid->part_list = allocate(count, sizeof *rigid->part_list);
    rigid->parties = allocate(count, sizeof *rigid->parties);
    rigid->terms = allocate(rigid->term_count, sizeof *rigid->terms);
    rigid->new_terms = allocate(rigid->term_count, sizeof *rigid->new_terms);
    if (rigid->parts == NULL || rigid->poses == NULL || rigid->twists == NULL || rigid->part_list == NULL ||
        rigid->parties == NULL || rigid->terms == NULL || rigid->new_terms == NULL) {
        return false;
    }
    rigid->part_count = count;
    rigid->trial = rigid->poses + count;
    rigid->spare_twists = rigid->twists + count;
    return true;
}

bool parts_create(Rigid *rigid, const Body *bodies, size_t count)
{
    const Setup *setup = rigid->setup;
    rigid->body_count = count;
    rigid->term_count = TERM_WALLS + setup->wall_count;
    if (!allocate_parts(rigid, count + setup->wall_count)) return false;
    rigid->length = INFINITY;
    for (size_t i = 0; i < rigid->part_count; i++) {
        if (!(i < count ? make_body(rigid, i, &bodies[i]) : make_wall(rigid, i - count))) return false;
        if (rigid->parts[i].shape.reach > 0) rigid->length = lesser(rigid->length, 2 * rigid->parts[i].shape.reach);
    }
    parts_pose_half_spaces(rigid);
    if (isinf(rigid->length)) rigid->length = 1;
    rigid->periodic = isfinite(box_shortest_period(&setup->box));
    return true;
}

void parts_pose_half_spaces(Rigid *rigid)
{
    for (size_t i = rigid->body_count; i < rigid->part_count; i++) {
        if (rigid->parts[i].shape.half_space)
            rigid->poses[i] = wall_pose(rigid->parts[i].wall, sum_value(rigid->clock));
    }
}

int64_t part_with_id(const Rigid *rigid, const State *state, int64_t id)
{
    if (id >= 0) return state_find_body(state, id);
    return wall_index(id) < rigid->setup->wall_count ? (int64_t)(rigid->body_count + wall_index(id)) : -1;
}

void parts_release(Rigid *rigid)
{
    for (size_t i = 0; i < rigid->part_count; i++) shape_release(&rigid->parts[i].shape);
    release(rigid->parts);
    release(rigid->poses);
    release(rigid->twists);
    release(rigid->part_list);
    release(rigid->parties);
    release(rigid->terms);
    release(rigid->new_terms);
}

Pose part_pose_at(const Rigid *rigid, size_t index, double time)
{
    const Part *part = &rigid->parts[index];
    Pose pose = rigid->poses[index];
    if (time == 0 || part->motion == MOTION_STILL) return pose;
    if (part->motion == MOTION_DRIVEN) {
        Sum clock = rigid->clock;
        sum_add(&clock, time);
        return wall_pose(part->wall, sum_value(clock));
    }
    if (part->motion == MOTION_BALLISTIC) {
        pose.position =
            vec2_add_scaled(pose.position, vec2_add_scaled(pose.velocity.linear, part->pull, time / 2), time);
        pose.velocity.linear = vec2_add_scaled(pose.velocity.linear, part->pull, time);
        if (pose.velocity.angular == 0) return pose;
        pose.angle += pose.velocity.angular * time;
    } else {
        double state[POSE_NUMBERS];
        runge_kutta_read(&rigid->integrator, time, part->offset, POSE_NUMBERS, state);
        pose = pose_from_numbers(state);
    }
    pose_turn(&pose, &part->shape);
    return pose;
}

Body part_body(const Rigid *rigid, size_t index, const Pose *pose)
{
    Body body = rigid->parts[index].body;
    body.position = vec2_in_space(pose->position);
    body.velocity = vec2_in_space(pose->velocity.linear);
    body.spin = vec3(0, 0, pose->velocity.angular);
    body.angle = pose->angle;
    body.image[0] = body.image[1] = 0;
    if (rigid->periodic) wrap_into_box(&rigid->setup->box, &body);
    return body;
}

bool part_has_drag(const Part *part)
{
    return part->free && (part->kind->linear_drag > 0 || part->kind->quadratic_drag > 0);
}

static double drag_coefficient(const Part *part, Vec2 velocity)
{
    return part_has_drag(part) ? part->kind->linear_drag + part->kind->quadratic_drag * vec2_length(velocity) : 0;
}

Vec2 part_drag(const Part *part, Vec2 velocity)
{
    return vec2_scale(velocity, -drag_coefficient(part, velocity));
}

Twist part_free_acceleration(const Rigid *rigid, size_t index, const Pose *pose, double time)
{
    const Part *part = &rigid->parts[index];
    const double frequency = wall_angular_frequency(part->wall);
    if (frequency == 0) {
        return (Twist){vec2_add_scaled(part->pull, part_drag(part, pose->velocity.linear), part->inverse_mass), 0};
    }
    const Vec3 middle = vec3_add_scaled(part->wall->point, part->wall->velocity, sum_value(rigid->clock) + time);
    const Vec2 normal = vec2_of(part->wall->normal);
    return (Twist){vec2_scale(normal, -square(frequency) * vec2_dot(normal, vec2_sub(pose->position, vec2_of(middle)))),
                   0};
}

double part_size(const Rigid *rigid, const Part *part)
{
    return part->shape.reach > 0 ? 2 * part->shape.reach : rigid->length;
}

double part_speed(const Part *part, Twist velocity)
{
    return vec2_length(velocity.linear) + fabs(velocity.angular) * part->shape.reach;
}

double part_timescale(const Rigid *rigid, size_t index)
{
    const Part *part = &rigid->parts[index];
    const Twist velocity = rigid->poses[index].velocity;
    const double size = part_size(rigid, part);
    return 1 / (part_speed(part, velocity) / size + sqrt(vec2_length(part->pull) / size) +
                drag_coefficient(part, velocity.linear) * part->inverse_mass + wall_angular_frequency(part->wall));
}
