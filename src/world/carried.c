#include "world/carried.h"

#include "space/boundary/pose.h"
#include "space/geometry.h"
#include <stdio.h>
#include <string.h>

/* Where a source leaves no id free, theirs start here. Formats with 32-bit ids still hold them. */
enum { FIRST_ID_BEYOND_SOURCES = 2000000000 };

enum { MOST_PREFIX_BYTES = 1024 };

size_t carried_body_count(const Setup *setup)
{
    size_t count = 0;
    for (size_t w = 0; w < setup->wall_count; w++) count += setup->walls[w].ball_count;
    return count;
}

static Body body_of(const Setup *setup, const Wall *wall, const WallPose *pose, const WallBall *ball, double time)
{
    Body body = {.position = pose_point_to_world(pose, ball->centre),
                 .spin = wall->spin,
                 .angle = setup->dimension == 2 ? ball->angle + wall->spin.z * time : 0,
                 .radius = ball->radius,
                 .mass = ball->mass,
                 .kind = wall->kind};
    body.velocity = pose_velocity_at(pose, body.position);
    wrap_into_box(&setup->box, &body);
    return body;
}

void visit_carried_bodies(const Setup *setup, double time, CarriedVisitor *visit, void *context)
{
    int64_t id = setup->source_count > 0 || setup->is_staged ? FIRST_ID_BEYOND_SOURCES : setup->initial_body_count;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++) {
        if (wall->ball_count == 0) continue;
        const WallPose pose = wall_pose(wall, NULL, time);
        const size_t length = strlen(wall->name);
        const bool ends_in_digit = length > 0 && strchr("0123456789", wall->name[length - 1]) != NULL;
        for (size_t k = 0; k < wall->ball_count; k++) {
            char numbered[MOST_PREFIX_BYTES + NAME_NUMBER_SIZE];
            snprintf(numbered, sizeof numbered, "%.*s%s%lld", MOST_PREFIX_BYTES, wall->name, ends_in_digit ? "_" : "",
                     (long long)k + 1);
            CarriedBody carried = {body_of(setup, wall, &pose, &wall->balls[k], time),
                                   wall->ball_count > 1 ? numbered : wall->name, wall->vertex_count};
            carried.body.id = id++;
            visit(context, &carried);
        }
    }
}

double carried_body_volume(const Setup *setup, const Wall *wall)
{
    const BodyKind outline = {.vertices = wall->vertices, .vertex_count = wall->vertex_count};
    double volume = 0;
    for (const WallBall *ball = wall->balls; ball < wall->balls + wall->ball_count; ball++)
        volume += body_volume(&(Body){.radius = ball->radius}, &outline, setup->dimension);
    return volume;
}
