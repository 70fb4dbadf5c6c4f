#include "engines/impulse/planar/parties.h"

#include "math/elementary.h"
#include "space/geometry.h"
#include <string.h>

bool planar_grow_array(void *array, size_t count, size_t capacity, size_t size)
{
    void **old = array, *larger = allocate_aligned(capacity, size);
    if (larger == NULL) return false;
    if (count > 0) memcpy(larger, *old, count * size);
    release_aligned(*old);
    *old = larger;
    return true;
}

static bool reserve_parties(Planar *planar, size_t needed)
{
    if (needed <= planar->party_capacity) return true;
    const size_t had = planar->party_count, capacity = needed + had / 2, has_table = setup_has_table(planar->setup);
    if (capacity >= INT32_MAX / 64 || !planar_grow_array(&planar->parties, had, capacity, sizeof *planar->parties) ||
        !planar_grow_array(&planar->stances, had, capacity, sizeof *planar->stances) ||
        !planar_grow_array(&planar->movers, had, capacity, sizeof *planar->movers) ||
        !planar_grow_array(&planar->before, had, capacity, sizeof *planar->before) ||
        !planar_grow_array(&planar->paces, had, capacity, sizeof *planar->paces) ||
        !planar_grow_array(&planar->starts, had, capacity, sizeof *planar->starts) ||
        !planar_grow_array(&planar->table, has_table * had, 1 + has_table * capacity, sizeof *planar->table) ||
        !planar_grow_array(&planar->scratch, had, capacity, sizeof *planar->scratch))
        return false;
    planar->party_capacity = capacity;
    return true;
}

void planar_release_parties(Planar *planar)
{
    for (size_t k = 0; planar->kind_shapes != NULL && k < planar->kind_shape_count; k++)
        shape_release(&planar->kind_shapes[k]);
    for (size_t k = 0; planar->piece_shapes != NULL && k < planar->piece_shape_count; k++)
        shape_release(&planar->piece_shapes[k]);
    release(planar->kind_shapes);
    release(planar->piece_shapes);
    release(planar->piece_forms);
    void *const arrays[] = {planar->parties, planar->stances, planar->movers, planar->before,
                            planar->paces,   planar->starts,  planar->table,  planar->scratch};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) release_aligned(arrays[i]);
}

static Party *add_party(Planar *planar, int64_t id)
{
    const size_t index = planar->party_count++;
    planar->parties[index] = (Party){.id = id, .first_pair = NONE, .first_tie = NONE, .mark = NONE};
    planar->stances[index] = (Stance){.heading = {1, 0}};
    planar->movers[index] = planar->before[index] = (Mover){0};
    return &planar->parties[index];
}

/* ---- Walls ---- */

/* In the wall's frame, about its pivot. */
static bool make_piece(const Piece *piece, Vec3 pivot, Shape *shape, Placed *form)
{
    *form = (Placed){.form = FORM_POLYGON, .shape = shape};
    if (piece->kind == PIECE_SEGMENT && !piece->endless)
        return shape_make_polygon(
            shape, (Vec3[]){vec3_sub(piece->segment.from, pivot), vec3_sub(piece->segment.to, pivot)}, 2);
    if (piece->kind == PIECE_PLANE || piece->kind == PIECE_SEGMENT) {
        const bool is_plane = piece->kind == PIECE_PLANE;
        form->form = is_plane ? FORM_PLANE : FORM_LINE;
        if (!shape_make_half_space(shape, vec2_of(is_plane ? piece->plane.normal : piece->segment.left))) return false;
        shape->vertices[0] = vec2_of(vec3_sub(is_plane ? piece->plane.point : piece->segment.from, pivot));
        return true;
    }
    const bool is_arc = piece->kind == PIECE_ARC;
    form->radius = is_arc ? piece->arc.radius : piece->sphere.radius;
    form->form = piece->solid || form->radius == 0 ? FORM_DISK : FORM_RING;
    form->arc = is_arc ? piece : NULL;
    form->hub = vec2_of(vec3_sub(is_arc ? piece->arc.centre : piece->sphere.centre, pivot));
    return true;
}

static bool make_shapes(Planar *planar)
{
    const Setup *setup = planar->setup;
    const WallSet *set = setup->wall_set;
    planar->kind_shapes = allocate(planar->kind_shape_count = setup->kind_count, sizeof(Shape));
    planar->piece_shapes = allocate(planar->piece_shape_count = set->piece_count, sizeof(Shape));
    planar->piece_forms = allocate(set->piece_count, sizeof *planar->piece_forms);
    bool made = planar->kind_shapes != NULL && planar->piece_shapes != NULL && planar->piece_forms != NULL;
    for (size_t k = 0; made && k < setup->kind_count; k++) {
        const BodyKind *kind = &setup->kinds[k];
        made =
            kind->vertex_count == 0 || shape_make_polygon(&planar->kind_shapes[k], kind->vertices, kind->vertex_count);
    }
    for (size_t k = 0; made && k < set->piece_count; k++) {
        made = make_piece(&set->pieces[k], setup->walls[set->pieces[k].wall].pivot, &planar->piece_shapes[k],
                          &planar->piece_forms[k]);
    }
    return made;
}

static Pose driven_pose(const Wall *wall, double time)
{
    Pose pose = {vec2_of(vec3_add_scaled(wall->pivot, wall->velocity, time)),
                 wall->spin.z * time,
                 {1, 0},
                 {vec2_of(wall_velocity_at(wall, time)), wall->spin.z}};
    if (wall->amplitude != 0)
        pose.position =
            vec2_add_scaled(pose.position, vec2_of(wall_stroke(wall)), portable_sin(wall_phase(wall, time)));
    if (pose.angle != 0) portable_sincos(pose.angle, &pose.heading.y, &pose.heading.x);
    return pose;
}

static Pose piston_pose(const Planar *planar, uint32_t index, double t)
{
    const Party *party = &planar->parties[index];
    const Wall *wall = wall_of(planar, index);
    const double time = t - party->clock, speed = planar->movers[index].twist.angular;
    const double gain = party->bound ? 0 : wall->force / wall->mass * time;
    const double offset = party->angle + (speed + gain / 2) * time;
    return (Pose){vec2_of(vec3_add_scaled(wall->pivot, wall->normal, offset)), offset, {1, 0}, {{0, 0}, speed + gain}};
}

void planar_pose_wall(Planar *planar, uint32_t party, double t)
{
    const Pose pose = planar->parties[party].free ? piston_pose(planar, party, t)
                                                  : driven_pose(wall_of(planar, party), planar_time(planar) + t);
    planar->stances[party] = (Stance){pose.position, pose.heading};
    planar->movers[party].twist = pose.velocity;
    planar->parties[party].angle = pose.angle;
    planar->parties[party].clock = t;
}

static void admit_wall(Planar *planar, size_t index)
{
    const Wall *wall = &planar->setup->walls[index];
    Party *party = add_party(planar, wall_id(index));
    party->material = wall->material;
    party->stirs = wall_moves(wall);
    party->free = wall_is_piston(wall);
    if (party->free) {
        party->mass = wall->mass;
        party->inverse_inertia = 1 / wall->mass;
        party->pull = vec2_scale(vec2_of(wall->normal), wall->force / wall->mass);
        party->angle = planar->walls[index].offset;
        planar->movers[index + 1].twist.angular = planar->walls[index].speed;
    }
    planar_pose_wall(planar, (uint32_t)index + 1, 0);
    planar->has_moving_walls |= party->stirs;
    planar->has_travelling_walls |= wall_changes_place(wall);
    const double lever = wall_turns_shape(wall) ? planar->setup->wall_set->of_wall[index].lever : 0;
    const double shaking = fabs(wall->amplitude) * square(2 * PI * wall->frequency);
    planar->wall_shaking = greater(shaking, planar->wall_shaking);
    planar->wall_swing = greater(shaking + square(wall->spin.z) * lever, planar->wall_swing);
}

bool planar_admit_walls(Planar *planar)
{
    if (!make_shapes(planar) || !reserve_parties(planar, planar->setup->wall_count + 1)) return false;
    add_party(planar, LINK_WORLD);
    for (size_t w = 0; w < planar->setup->wall_count; w++) admit_wall(planar, w);
    planar->first_body = planar->party_count;
    return true;
}

/* ---- Bodies ---- */

void planar_turn(Planar *planar, uint32_t party)
{
    Vec2 *heading = &planar->stances[party].heading;
    if (planar->parties[party].turns) portable_sincos(planar->parties[party].angle, &heading->y, &heading->x);
}

void planar_weigh(Planar *planar, uint32_t index)
{
    Party *party = &planar->parties[index];
    if (!party->free || planar->setup->dimension == 1) return;
    const double inertia =
        body_inertia(&(Body){.mass = party->mass, .radius = party->radius}, &planar->setup->kinds[party->kind], 2);
    party->inverse_inertia = 1 / (inertia > 0 ? inertia : party->mass * square(POINT_GYRATION * planar->scales.length));
}

bool planar_admit_bodies(Planar *planar, const Body *bodies, size_t count)
{
    const Setup *setup = planar->setup;
    if (!reserve_parties(planar, planar->party_count + count)) return false;
    for (const Body *body = bodies; body < bodies + count; body++) {
        const BodyKind *kind = setup_kind(setup, body);
        const uint32_t index = (uint32_t)planar->party_count;
        Party *party = add_party(planar, body->id);
        party->turns = kind->vertex_count > 0;
        party->shape = party->turns ? &planar->kind_shapes[body->kind] : NULL;
        party->radius = body->radius, party->mass = body->mass, party->angle = body->angle;
        party->kind = body->kind, party->material = kind->material, party->growth = kind->growth;
        party->free = !kind->fixed;
        party->stirs = party->free || party->growth > 0;
        party->supported = party->free && setup_has_table(setup);
        planar->stances[index].position = vec2_of(unwrapped_position(&setup->box, body));
        if (setup_has_table(setup)) planar->table[index].force = vec2(0, 0);
        planar_turn(planar, index);
        planar_weigh(planar, index);
        if (!party->free) continue;
        party->pull = vec2_of(vec3_add_scaled(setup->gravity, planar->applied[body->kind].force, 1 / body->mass));
        planar->movers[index] = (Mover){{vec2_of(body->velocity), body->spin.z}, 1 / body->mass};
        planar->before[index] = planar->movers[index];
    }
    planar_count_bodies(planar);
    return true;
}

void planar_count_bodies(Planar *planar)
{
    planar->free_mass = 0;
    planar->awake_count = 0;
    for (const Party *party = planar->parties + planar->first_body; party < planar->parties + planar->party_count;
         party++) {
        planar->free_mass += party->free ? party->mass : 0;
        planar->awake_count += party->stirs;
    }
    planar->sole_material = planar->parties[planar->party_count - 1].material;
    for (size_t i = GROUND + 1; i < planar->party_count; i++)
        if (planar->parties[i].material != planar->sole_material) planar->sole_material = NONE;
}

Body planar_body(const Planar *planar, uint32_t index)
{
    const Party *party = &planar->parties[index];
    const Twist twist = planar->movers[index].twist;
    Body body = {.position = vec2_in_space(planar->stances[index].position),
                 .velocity = vec2_in_space(twist.linear),
                 .spin = vec3(0, 0, twist.angular),
                 .angle = party->angle,
                 .radius = party->radius,
                 .mass = party->mass,
                 .id = party->id,
                 .kind = party->kind};
    if (planar->periodic) wrap_into_box(&planar->setup->box, &body);
    return body;
}

uint32_t planar_party_of(const Planar *planar, int64_t id)
{
    if (id == LINK_WORLD) return GROUND;
    if (id < 0) return wall_index(id) < planar->setup->wall_count ? (uint32_t)wall_index(id) + 1 : NONE;
    size_t low = planar->first_body, high = planar->party_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (planar->parties[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < planar->party_count && planar->parties[low].id == id ? (uint32_t)low : NONE;
}

/* ---- Within a step ---- */

Pose planar_pose_at(const Planar *planar, uint32_t index, double t, bool with_heading)
{
    const Party *party = &planar->parties[index];
    Pose pose = {planar->stances[index].position, party->angle, planar->stances[index].heading,
                 planar->movers[index].twist};
    if (!party->stirs) return pose;
    if (!is_body(planar, index))
        return party->free ? piston_pose(planar, index, t)
                           : driven_pose(wall_of(planar, index), planar_time(planar) + t);
    const double time = t - party->clock;
    if (time == 0 || !party->free) return pose;
    const Vec2 gain = vec2_scale(acceleration_in_step(party), time);
    pose.position = vec2_add_scaled(pose.position, vec2_add_scaled(pose.velocity.linear, gain, 0.5), time);
    pose.velocity.linear = vec2_add(pose.velocity.linear, gain);
    if (planar->setup->dimension == 1 || pose.velocity.angular == 0) return pose;
    pose.angle += pose.velocity.angular * time;
    if (with_heading && party->turns) portable_sincos(pose.angle, &pose.heading.y, &pose.heading.x);
    return pose;
}

void pair_place_at(const Planar *planar, const Pair *pair, double t, Placed placed[2])
{
    pair_place(planar, pair, placed);
    for (int side = 0; side < 2; side++) {
        const uint32_t index = pair->parties[side];
        const Party *party = &planar->parties[index];
        if (!party->stirs) continue;
        const Pose pose = planar_pose_at(planar, index, t, party->shape != NULL);
        Placed *own = &placed[side];
        own->origin = side == 0 ? pose.position : vec2_add(pose.position, pair->shift);
        own->heading = pose.heading;
        own->twist = pose.velocity;
        own->radius += party->growth * (t - party->clock);
        if (is_body(planar, index)) continue;
        own->hub = vec2_rotate(planar->piece_forms[pair->piece].hub, pose.heading);
        if (party->free) own->twist = (Twist){vec2_scale(own->shape->edges[0].normal, pose.velocity.angular), 0};
    }
}
