#include "engines/rigid/parts.h"

#include "base/memory.h"
#include "model/drive.h"
#include "space/boundary/nearby.h"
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
        part->linear_drag = kind->linear_drag;
        part->quadratic_drag = kind->quadratic_drag;
        part->table_pull = setup->table.static_friction * setup->table.gravity;
        part->has_drive = kind_has_drive(kind);
        rigid->has_drives |= part->has_drive;
    }
    part_place(rigid, index, body);
    return true;
}

/* ---- Walls ---- */

/* A half-space that does not turn needs only one point. */
static Pose driven_pose(const Part *part, double time)
{
    const Wall *wall = part->wall;
    if (part->shape.half_space && vec3_is_zero(wall->spin)) {
        return (Pose){.position = vec2_of(wall_point_at(wall, time)),
                      .heading = {1, 0},
                      .velocity = {vec2_of(wall_velocity_at(wall, time)), 0}};
    }
    const WallPose pose = wall_pose(wall, NULL, time);
    const Vec3 origin = pose_point_to_world(&pose, vec2_in_space(part->home));
    return (Pose){.position = vec2_of(origin),
                  .heading = vec2_of(pose_vector_to_world(&pose, vec3(1, 0, 0))),
                  .velocity = {vec2_of(pose_velocity_at(&pose, origin)), wall->spin.z}};
}

static Twist driven_acceleration(const Wall *wall, const Pose *pose, double time)
{
    if (wall->shape == WALL_HALF_SPACE && vec3_is_zero(wall->spin) && vec3_is_zero(wall->shake)) {
        const Vec2 middle = vec2_of(vec3_add_scaled(wall->point, wall->velocity, time)), normal = vec2_of(wall->normal);
        const double stiffness = square(wall_angular_frequency(wall));
        return (Twist){vec2_scale(normal, -stiffness * vec2_dot(normal, vec2_sub(pose->position, middle))), 0};
    }
    const WallPose whole = wall_pose(wall, NULL, time);
    return (Twist){vec2_of(pose_acceleration_at(&whole, vec2_in_space(pose->position))), 0};
}

static bool make_piece_shape(Part *part, const Piece *piece, int dimension)
{
    Shape *shape = &part->shape;
    if (piece->kind == PIECE_PLANE) {
        part->home = vec2_of(piece->plane.point);
        return shape_make_half_space(shape, vec2_of(piece->plane.normal));
    }
    if (piece->kind == PIECE_SEGMENT) {
        const Vec3 half = vec3_scale(vec3_sub(piece->segment.to, piece->segment.from), 0.5);
        part->home = vec2_of(vec3_add(piece->segment.from, half));
        return shape_make_polygon(shape, (Vec3[]){vec3_scale(half, -1), half}, 2);
    }
    if (piece->kind == PIECE_ARC) {
        const Vec2 ends[] = {vec2_of(piece->arc.first), vec2_of(piece->arc.last)};
        part->home = vec2_of(piece->arc.centre);
        return shape_make_arc(shape, piece->arc.radius, ends, piece->arc.major, vec2_length(part->home));
    }
    part->home = vec2_of(piece->sphere.centre);
    return part->wall->shape == WALL_BALLS ? shape_make_disk(shape, piece->sphere.radius, dimension)
                                           : shape_make_circle(shape, piece->sphere.radius);
}

static void make_piston(Part *part, Pose *pose, const WallState *state)
{
    const Wall *wall = part->wall;
    const Vec2 normal = vec2_of(wall->normal);
    part->free = true;
    part->body.mass = wall->mass;
    part->inverse_mass = 1 / wall->mass;
    part->pull = vec2_scale(normal, wall->force / wall->mass);
    part->linear_drag = wall->drag;
    pose->position = vec2_add_scaled(part->home, normal, state->offset);
    pose->velocity.linear = vec2_scale(normal, state->speed);
}

/* Its bounds hold for every step. */
static void make_driven(Part *part, const Pose *pose)
{
    const Wall *wall = part->wall;
    part->motion = MOTION_DRIVEN;
    part->top_spin = wall_turns_shape(wall) ? fabs(wall->spin.z) : 0;
    part->top_speed =
        vec3_length(wall->velocity) + wall_swing_speed(wall) + part->top_spin * vec2_length(part_lever(part, pose));
}

static bool make_piece(Rigid *rigid, size_t index, const State *state)
{
    const Piece *piece = &rigid->setup->wall_set->pieces[index - rigid->body_count];
    const Wall *wall = &rigid->setup->walls[piece->wall];
    Part *part = &rigid->parts[index];
    Pose *pose = &rigid->poses[index];
    *part = (Part){.body = {.id = wall_id(piece->wall)}, .wall = wall, .material = wall->material};
    if (!make_piece_shape(part, piece, rigid->setup->dimension)) return false;
    *pose = (Pose){.position = part->home, .heading = {1, 0}};
    if (wall_is_piston(wall)) {
        make_piston(part, pose, &state->walls[piece->wall]);
    } else if (wall_moves(wall)) {
        make_driven(part, pose);
    }
    part_pose_driven(rigid, index);
    return true;
}

void part_pose_driven(Rigid *rigid, size_t index)
{
    const Part *part = &rigid->parts[index];
    if (part_is_driven(part)) rigid->poses[index] = driven_pose(part, sum_value(rigid->clock));
}

uint32_t part_piece(const Rigid *rigid, size_t index)
{
    return index < rigid->body_count ? 0
                                     : piece_within_wall(rigid->setup->wall_set, (uint32_t)(index - rigid->body_count));
}

size_t part_of_piston(const Rigid *rigid, size_t wall)
{
    return rigid->body_count + piece_within_set(rigid->setup->wall_set, wall, 0);
}

void part_read_piston(const Rigid *rigid, size_t wall, double time, WallState *state)
{
    const size_t index = part_of_piston(rigid, wall);
    const Pose pose = part_pose_at(rigid, index, time);
    const Vec2 normal = vec2_of(rigid->setup->walls[wall].normal);
    state->offset = vec2_dot(vec2_sub(pose.position, rigid->parts[index].home), normal);
    state->speed = vec2_dot(pose.velocity.linear, normal);
}

/* ---- Joints ---- */

typedef struct {
    const Rigid *rigid;
    const Part *part;
    Vec2 point, *direction;
    double blur;
} JointSearch;

static void note_joint(void *context, const PieceCopy *copy, const PiecePoint *nearest)
{
    (void)nearest;
    const JointSearch *search = context;
    const Part *other = &search->rigid->parts[search->rigid->body_count + copy->piece];
    const Arc *arc = other->shape.arc;
    if (other == search->part || !wall_shapes_move_as_one(other->wall, search->part->wall)) return;
    for (int end = 0; end < 2 && (arc != NULL ? !arc->closed : other->shape.vertex_count == 2); end++) {
        const Vec2 own = arc != NULL ? arc->tips[end].vertices[0] : other->shape.vertices[end];
        const Vec2 point = vec2_add(vec2_add(other->home, own), vec2_of(copy->shift));
        if (vec2_length(vec2_sub(point, search->point)) > search->blur) continue;
        *search->direction = arc != NULL ? arc->inward[end] : vec2_perpendicular(other->shape.edges[end].normal);
    }
}

/* Only thin bodies need to know where a segment is joined to another piece. */
static void find_joints(Rigid *rigid)
{
    bool needed = false;
    for (size_t i = 0; i < rigid->body_count; i++)
        needed |= rigid->parts[i].free && shape_is_thin(&rigid->parts[i].shape);
    for (Part *part = rigid->parts + rigid->body_count; needed && part < rigid->parts + rigid->part_count; part++) {
        for (int end = 0; end < 2 && part->shape.vertex_count == 2; end++) {
            const Vec2 point = vec2_add(part->home, part->shape.vertices[end]);
            const double blur = TOUCHING_DISTANCE * (vec2_length(point) + part->shape.reach);
            JointSearch search = {rigid, part, point, &part->shape.joints[end], blur};
            visit_nearby(rigid->setup->wall_set, &(Vicinity){.centre = vec2_in_space(point), .reach = blur}, note_joint,
                         &search);
        }
    }
}

/* ---- All parts ---- */

/* The count includes the world. */
static bool allocate_parts(Rigid *rigid, size_t count)
{
    const size_t wall_count = rigid->setup->wall_count, term_count = TERM_WALLS + WALL_TERM_COUNT * wall_count;
    rigid->parts = allocate(count, sizeof *rigid->parts);
    rigid->poses = allocate(2 * count, sizeof *rigid->poses);
    rigid->twists = allocate(2 * count, sizeof *rigid->twists);
    rigid->tracked = allocate(2 * count + wall_count, sizeof *rigid->tracked);
    rigid->parties = allocate(rigid->body_count + wall_count, sizeof *rigid->parties);
    rigid->terms = allocate(term_count, sizeof *rigid->terms);
    rigid->new_terms = allocate(term_count, sizeof *rigid->new_terms);
    rigid->wall_terms = allocate(wall_count, sizeof *rigid->wall_terms);
    if (rigid->parts == NULL || rigid->poses == NULL || rigid->twists == NULL || rigid->tracked == NULL ||
        rigid->parties == NULL || rigid->terms == NULL || rigid->new_terms == NULL || rigid->wall_terms == NULL) {
        return false;
    }
    rigid->part_count = count - 1;
    rigid->parts[world_part(rigid)].body.id = LINK_WORLD;
    rigid->term_count = TERM_WALLS;
    rigid->trial = rigid->poses + count;
    rigid->spare_twists = rigid->twists + count;
    rigid->part_list = rigid->tracked + count;
    rigid->loaded_walls = rigid->part_list + count;
    return true;
}

static void sort_parts(Rigid *rigid)
{
    ThinPieces *thin = &rigid->thin;
    thin->timescale = INFINITY;
    for (uint32_t i = 0; i < rigid->part_count; i++) {
        const Part *part = &rigid->parts[i];
        if (part->wall == NULL || part->shape.half_space) {
            rigid->tracked[rigid->tracked_count++] = i;
            continue;
        }
        thin->count++;
        thin->reach = greater(thin->reach, part->shape.reach);
        thin->speed = greater(thin->speed, part->top_speed + part->top_spin * part->shape.reach);
        thin->timescale = lesser(thin->timescale, part_timescale(rigid, i));
    }
}

/* How finely a wall is cut sets no scale. */
static double smallest_diameter(const Rigid *rigid)
{
    double smallest = INFINITY;
    for (const Part *part = rigid->parts; part < rigid->parts + rigid->part_count; part++) {
        const bool of_chain = part->wall != NULL && part->wall->shape == WALL_CHAIN;
        if (part->shape.reach > 0 && !of_chain) smallest = lesser(smallest, 2 * part->shape.reach);
    }
    return isinf(smallest) ? 1 : smallest;
}

bool parts_create(Rigid *rigid, const State *state)
{
    const size_t count = rigid->body_count = state->bodies.count;
    if (!allocate_parts(rigid, count + rigid->setup->wall_set->piece_count + 1)) return false;
    for (size_t i = 0; i < rigid->part_count; i++) {
        if (!(i < count ? make_body(rigid, i, &state->bodies.items[i]) : make_piece(rigid, i, state))) return false;
        rigid->parts[i].settled_place = rigid->poses[i].position;
        rigid->parts[i].settled_velocity = rigid->poses[i].velocity;
    }
    rigid->started_at = state->totals.tally.time;
    rigid->length = smallest_diameter(rigid);
    rigid->periodic = isfinite(box_shortest_period(&rigid->setup->box));
    sort_parts(rigid);
    find_joints(rigid);
    return true;
}

static int64_t body_with_id(const Rigid *rigid, int64_t id)
{
    size_t low = 0, high = rigid->body_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (rigid->parts[middle].body.id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < rigid->body_count && rigid->parts[low].body.id == id ? (int64_t)low : -1;
}

int64_t part_with_id(const Rigid *rigid, int64_t id, uint32_t piece)
{
    if (id >= 0) return body_with_id(rigid, id);
    const WallSet *set = rigid->setup->wall_set;
    const size_t wall = wall_index(id);
    if (wall >= set->wall_count || piece >= set->of_wall[wall].piece_count) return -1;
    return (int64_t)(rigid->body_count + piece_within_set(set, wall, piece));
}

void parts_release(Rigid *rigid)
{
    for (size_t i = 0; i < rigid->part_count; i++) shape_release(&rigid->parts[i].shape);
    release(rigid->parts);
    release(rigid->poses);
    release(rigid->twists);
    release(rigid->tracked);
    release(rigid->parties);
    release(rigid->terms);
    release(rigid->new_terms);
    release(rigid->wall_terms);
}

Pose part_pose_at(const Rigid *rigid, size_t index, double time)
{
    const Part *part = &rigid->parts[index];
    Pose pose = rigid->poses[index];
    if (part->motion == MOTION_DRIVEN && (time != 0 || !part->shape.half_space))
        return driven_pose(part, clock_after(rigid, time));
    if (time == 0 || part->motion == MOTION_STILL) return pose;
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
    return part->linear_drag > 0 || part->quadratic_drag > 0;
}

static double drag_coefficient(const Part *part, Vec2 velocity)
{
    return part_has_drag(part) ? part->linear_drag + part->quadratic_drag * vec2_length(velocity) : 0;
}

Vec2 part_drag(const Part *part, Vec2 velocity)
{
    /* Drag on the round-off across a piston's rails would be a stiff mode, which long steps amplify. */
    if (part->wall != NULL) {
        const Vec2 rails = vec2_of(part->wall->normal);
        velocity = vec2_scale(rails, vec2_dot(velocity, rails));
    }
    return vec2_scale(velocity, -drag_coefficient(part, velocity));
}

Twist part_free_acceleration(const Rigid *rigid, size_t index, const Pose *pose, double time)
{
    const Part *part = &rigid->parts[index];
    if (part_is_driven(part)) return driven_acceleration(part->wall, pose, sum_value(rigid->clock) + time);
    const Vec2 linear = vec2_add_scaled(part->pull, part_drag(part, pose->velocity.linear), part->inverse_mass);
    if (!part->has_drive) return (Twist){linear, 0};
    const Wrench drive = drive_at(part->kind, sum_value(rigid->clock) + time);
    return (Twist){vec2_add_scaled(linear, vec2_of(drive.force), part->inverse_mass),
                   drive.torque.z * (part->inertia > 0 ? part->inverse_inertia : 0)};
}

double part_size(const Rigid *rigid, const Part *part)
{
    return part->shape.reach > 0 ? 2 * part->shape.reach : rigid->length;
}

double part_fall_speed(const Rigid *rigid, const Part *part)
{
    return sqrt((vec2_length(part->pull) + part->table_pull) * part_size(rigid, part));
}

double part_speed(const Part *part, Twist velocity)
{
    return vec2_length(velocity.linear) + fabs(velocity.angular) * greater(part->shape.reach, part->lever);
}

double part_timescale(const Rigid *rigid, size_t index)
{
    const Part *part = &rigid->parts[index];
    const Twist velocity = rigid->poses[index].velocity;
    const double size = part_size(rigid, part);
    if (part->wall != NULL && (!part->shape.half_space || velocity.angular != 0)) {
        const double turning = fabs(velocity.angular) + wall_angular_frequency(part->wall);
        return 1 / (part->top_speed / greater(size, rigid->length) + turning);
    }
    return 1 / (part_speed(part, velocity) / size + sqrt((vec2_length(part->pull) + part->table_pull) / size) +
                part->spring_rate + drag_coefficient(part, velocity.linear) * part->inverse_mass +
                wall_angular_frequency(part->wall));
}
