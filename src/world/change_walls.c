/* A wall's place is a function of time since 0. One that is added or given a new motion is therefore moved to where it
 * would have had to start. */
#include "base/memory.h"
#include "world/change.h"
#include <string.h>

typedef struct {
    WallPose from, to;
} Rebase;

static Vec3 rebased_point(const Rebase *rebase, Vec3 point)
{
    return pose_point_to_wall(&rebase->to, pose_point_to_world(&rebase->from, point));
}

static Vec3 rebased_vector(const Rebase *rebase, Vec3 vector)
{
    return pose_vector_to_wall(&rebase->to, pose_vector_to_world(&rebase->from, vector));
}

static double angle_of(const WallPose *pose, double time)
{
    return pose->turned ? pose->spin.z * time : 0;
}

static void move_shape(Wall *wall, const Rebase *rebase, double time)
{
    wall->shift = vec3_add(wall->shift, vec3_sub(rebase->from.offset, rebase->to.offset));
    if (wall->shape == WALL_SEGMENT) {
        wall->from = rebased_point(rebase, wall->from);
        wall->to = rebased_point(rebase, wall->to);
    }
    wall->point = rebased_point(rebase, wall->point);
    wall->normal = rebased_vector(rebase, wall->normal);
    wall->axis = rebased_vector(rebase, wall->axis);
    for (size_t i = 0; i < wall->vertex_count && wall->shape != WALL_TURNED; i++)
        wall->vertices[i] = rebased_point(rebase, wall->vertices[i]);
    for (size_t i = 0; i < wall->ball_count; i++) wall->balls[i].centre = rebased_point(rebase, wall->balls[i].centre);
    for (int k = 0; k < 2 && wall->shape == WALL_ARC; k++)
        wall->arc[k] += angle_of(&rebase->from, time) - angle_of(&rebase->to, time);
}

/* The wall has its new motion, and its pivot is where that is now. `from` is the pose of its shape until now.
 * Whether a spin moves the shape depends on where that lies, so it is put in place before it is turned back. */
static void rebase_wall(Wall *wall, WallPose from, double time)
{
    const Vec3 offset = wall_pose(wall, NULL, time).offset;
    wall->pivot = vec3_sub(wall->pivot, offset);
    move_shape(wall, &(Rebase){from, {.offset = offset}}, time);
    Rebase turn = {.to = wall_pose(wall, NULL, time)};
    turn.to.offset = vec3(0, 0, 0);
    move_shape(wall, &turn, time);
}

static void take_motion(Wall *wall, const Wall *driven)
{
    wall->velocity = driven->velocity;
    wall->amplitude = driven->amplitude;
    wall->frequency = driven->frequency;
    wall->shake = driven->shake;
    wall->spin = driven->spin;
    wall->mass = driven->mass;
    wall->force = driven->force;
    wall->drag = driven->drag;
}

/* All that the change sets of one wall. `wall` is NULL if that is nothing. */
static WallEdit edit_of(const Change *change, const char *name)
{
    WallEdit all = {0};
    for (size_t i = 0; i < change->wall_edit_count; i++) {
        const WallEdit *edit = &change->wall_edits[i];
        if (strcmp(edit->wall, name) != 0) continue;
        all = (WallEdit){edit->wall, all.sets_velocity || edit->sets_velocity, all.sets_pivot || edit->sets_pivot};
    }
    return all;
}

/* `wall` is the running one, and `written` the scene's. */
static void drive_anew(Wall *wall, const Wall *written, WallEdit edit, WallState *state, double time)
{
    const WallPose pose = wall_pose(wall, state, time);
    const bool coasts = wall_is_piston(written) && !edit.sets_velocity;
    const Vec3 velocity = wall->velocity;
    const bool was_piston = wall_is_piston(wall);
    take_motion(wall, written);
    if (!edit.sets_velocity) wall->velocity = was_piston ? vec3(0, 0, 0) : velocity;
    wall->pivot = edit.sets_pivot ? written->pivot : vec3_add(wall->pivot, pose.offset);
    rebase_wall(wall, pose, time);
    state->offset = 0;
    state->speed = wall_is_piston(wall) ? vec3_dot(coasts ? pose.velocity : wall->velocity, wall->normal) : 0;
}

static carom_status list_former_walls(const Setup *running, Setup *next, Fault *fault)
{
    const size_t count = running->wall_count + running->former_wall_count;
    release(next->former_walls);
    next->former_walls = allocate(count, sizeof *next->former_walls);
    if (next->former_walls == NULL) return fail_memory(fault);
    for (size_t w = 0; w < count; w++) {
        const char *name = NAME_OF(running, wall_id(w));
        if (setup_find_wall(next, name) >= 0) continue;
        char *copy = duplicate_text(name);
        if (copy == NULL) return fail_memory(fault);
        next->former_walls[next->former_wall_count++] = copy;
    }
    return CAROM_OK;
}

carom_status carry_walls(const Change *change, Setup *running, const State *now, Setup *next, State *state,
                         Fault *fault)
{
    const double time = now->totals.tally.time;
    TRY(list_former_walls(running, next, fault));
    for (size_t w = 0; w < next->wall_count; w++) {
        Wall *wall = &next->walls[w];
        const int64_t origin = setup_find_wall(running, wall->name);
        if (origin < 0 || (size_t)origin >= running->wall_count) {
            if (wall_moves(wall)) rebase_wall(wall, (WallPose){0}, time);
            continue;
        }
        const Wall written = *wall;
        *wall = running->walls[origin];
        running->walls[origin] = written;
        wall->material = written.material;
        wall->temperature = written.temperature;
        state->walls[w] = now->walls[origin];
        state->wall_impulses[w] = now->wall_impulses[origin];
        const WallEdit edit = edit_of(change, wall->name);
        if (edit.wall != NULL) drive_anew(wall, &written, edit, &state->walls[w], time);
    }
    setup_link_places(next);
    return CAROM_OK;
}
