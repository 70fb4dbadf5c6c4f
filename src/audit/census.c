#include "audit/census.h"

#include "audit/party.h"
#include "base/memory.h"
#include <string.h>

/* The search takes about 100 bytes a body, which would add too much to the peak of a larger world. */
enum { MOST_BODIES_PAIRED = 200000 };

/* Each body is tried against each wall. */
enum { MOST_WALLS = 16 };

bool census_begin(Census *census, const Setup *setup, double time, size_t body_count)
{
    *census = (Census){.setup = setup, .time = time};
    if (body_count > MOST_BODIES_PAIRED) return true;
    census->balls = allocate(body_count, sizeof *census->balls);
    return census->balls != NULL && RESERVE(census->near.spheres, census->near.capacity, body_count);
}

static void note(Census *census, double overlap, double diameter, Vec3 place)
{
    if (!(overlap > census->depth * diameter) || diameter == 0) return;
    census->depth = overlap / diameter;
    census->place = place;
}

static void add_wall(Census *census, const Wall *wall, const Body *bodies, size_t count)
{
    const Solid solid = solid_of_wall(wall, census->time);
    for (const Body *body = bodies; body < bodies + count; body++) {
        const Solid ball = {.shape = SOLID_BALL, .centre = body->position, .radius = body->radius};
        const double gap = solid.shape == SOLID_HALF_SPACE
                               ? vec3_dot(vec3_sub(ball.centre, solid.centre), solid.direction) - ball.radius
                               : solid_separation(&ball, &solid).gap;
        if (gap < 0 && !setup_kind(census->setup, body)->fixed) note(census, -gap, 2 * body->radius, body->position);
    }
}

/* A sphere's `cell` is the search's own, so in the census's copy it says whether the body is fixed. */
void census_add(Census *census, const Body *bodies, size_t count)
{
    const Setup *setup = census->setup;
    for (size_t w = 0; w < setup->wall_count && w < MOST_WALLS; w++) add_wall(census, &setup->walls[w], bodies, count);
    for (const Body *body = bodies; body < bodies + count && census->balls != NULL; body++) {
        if (!vec3_is_finite(body->position)) continue;
        census->balls[census->count] =
            (Sphere){body->position, body->radius, (uint32_t)census->count, setup_kind(setup, body)->fixed};
        census->count++;
    }
}

static void visit_pair(void *context, uint32_t first, uint32_t second)
{
    Census *census = context;
    const Sphere *a = &census->balls[first], *b = &census->balls[second];
    if (a->cell && b->cell) return;
    const double distance = vec3_length(shortest_image(&census->setup->box, vec3_sub(a->centre, b->centre)));
    note(census, a->radius + b->radius - distance, 2 * lesser(a->radius, b->radius),
         a->radius < b->radius ? a->centre : b->centre);
}

bool census_end(Census *census)
{
    census->near.count = census->count;
    if (census->count > 0) memcpy(census->near.spheres, census->balls, census->count * sizeof *census->balls);
    const bool had_memory =
        census->count == 0 || near_pairs_visit(&census->near, &census->setup->box, visit_pair, census);
    near_pairs_release(&census->near);
    release(census->balls);
    return had_memory;
}
