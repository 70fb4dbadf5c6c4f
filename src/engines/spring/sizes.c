#include "engines/spring/sizes.h"

#include "engines/spring/census.h"
#include "math/elementary.h"
#include "model/advice.h"
#include "model/clump.h"
#include "space/geometry.h"
#include <float.h>

/* The sums come first, and then the maxima, so that a team can reduce it as an array. */
typedef struct {
    const Setup *setup;
    union {
        struct {
            double count, radius_sum, points, free_points;
            double largest, less_smallest, extent, a_point;
        };
        double values[8];
    };
} Sizes;

static void add_size(void *context, const Body *body, double count)
{
    Sizes *sizes = context;
    sizes->count += count;
    sizes->radius_sum += count * body->radius;
    sizes->largest = greater(body->radius, sizes->largest);
    sizes->extent = greater(vec3_length(body->position), sizes->extent);
    if (body->radius > 0) {
        sizes->less_smallest = greater(-body->radius, sizes->less_smallest);
        return;
    }
    sizes->points += count;
    sizes->free_points += setup_kind(sizes->setup, body)->fixed ? 0 : count;
    sizes->a_point = greater((double)body->id, sizes->a_point);
}

static carom_status check_sizes(const Spring *spring, const Sizes *sizes, double second_largest, Fault *fault)
{
    const Setup *setup = spring->setup;
    const Place place = place_of_model(setup);
    const int64_t point = (int64_t)sizes->a_point;
    if (sizes->free_points > 0 && (spring->walls.has_thin_walls || (setup->dimension == 1 && sizes->points > 1))) {
        refuse(fault, place,
               "body %s has radius 0, so it has no room to press a spring against a thin wall or another point; "
               "give it a radius",
               NAME_OF(setup, point));
        return advise_model(setup, MODEL_EVENTS, FEATURE_NONE, fault);
    }
    if (sizes->points > 0 && setup->spring.law == FORCE_HERTZ) {
        return refuse(fault, place,
                      "body %s has radius 0, so under Hertz's law it would feel no force; give it a radius, "
                      "or use the linear law",
                      NAME_OF(setup, point));
    }
    for (int k = 0; k < setup->dimension && sizes->count > 1; k++) {
        const double length = setup->box.max.axis[k] - setup->box.min.axis[k];
        const double least = 2 * (sizes->largest + second_largest);
        if (setup->box.boundary[k] != BOUNDARY_PERIODIC || length >= least) continue;
        return refuse(fault, place,
                      "the periodic box is so narrow that two bodies could touch on both sides at once; "
                      "for the spring model make it at least %.6g m across",
                      round_up(least));
    }
    return CAROM_OK;
}

typedef struct {
    double largest, as_large, next;
} SecondLargest;

static void find_second_largest(void *context, const Body *body, double count)
{
    SecondLargest *search = context;
    if (body->radius == search->largest) search->as_large += count;
    if (body->radius < search->largest) search->next = greater(body->radius, search->next);
}

typedef struct {
    const Setup *setup;
    double radius, kind;
} Widest;

static void find_widest_clump(void *context, const Body *body, double count)
{
    (void)count;
    Widest *widest = context;
    if (body_is_clump(widest->setup, body) && body->radius > widest->radius)
        *widest = (Widest){widest->setup, body->radius, body->kind};
}

static carom_status check_clump_widths(const Spring *spring, Fault *fault)
{
    const Setup *setup = spring->setup;
    Widest own = {.setup = setup};
    each_body(spring, find_widest_clump, &own);
    const double width = 2 * team_greatest(spring->team, own.radius), period = box_shortest_period(&setup->box);
    const size_t kind = (size_t)team_greatest(spring->team, 2 * own.radius == width ? own.kind : 0);
    if (!(2 * width > period)) return CAROM_OK;
    return refuse(fault, setup->kinds[kind].place,
                  "this clump sweeps %.6g m across as it turns, which is more than half the periodic box; make the box "
                  "at least %.6g m across",
                  width, round_up(2 * width));
}

double round_up(double value)
{
    const double unit = portable_pow(10, floor(portable_log10(value)) - 1);
    return ceil(value / unit * (1 - 1e-9)) * unit;
}

carom_status measure_sizes(Spring *spring, Fault *fault)
{
    Sizes sizes = {.setup = spring->setup, .less_smallest = -INFINITY};
    if (has_clumps(&spring->grains)) TRY(check_clump_widths(spring, fault));
    each_sphere(spring, add_size, &sizes);
    team_reduce(spring->team, sizes.values, 4, 4);
    SecondLargest second = {.largest = sizes.largest};
    each_sphere(spring, find_second_largest, &second);
    const bool tied = team_sum(spring->team, second.as_large) > 1;
    TRY(check_sizes(spring, &sizes, team_greatest(spring->team, tied ? sizes.largest : second.next), fault));

    /* If every body is a point, a hundredth of the scene's extent stands in for the radius. */
    const double borrowed = round_up(sizes.extent > 0 ? sizes.extent / 100 : 0.01);
    Settings *settings = &spring->settings;
    settings->largest_radius = sizes.largest;
    settings->smallest_radius = sizes.largest > 0 ? -sizes.less_smallest : borrowed;
    settings->typical_radius = sizes.largest > 0 ? round_up(sizes.radius_sum / sizes.count) : borrowed;
    settings->touch_tolerance =
        lesser(4 * DBL_EPSILON * (sizes.extent + sizes.largest), MOST_TOUCH_TOLERANCE * settings->smallest_radius);
    return CAROM_OK;
}
