#include "engines/impulse/order.h"

#include "base/memory.h"
#include "engines/impulse/push.h"
#include "space/geometry.h"
#include <stdlib.h>

/* Where a body was at the start of the step. */
typedef struct {
    double position;
    int32_t image;
    Party body;
} Origin;

/* Neighbours that are put back in order together. Positions are unwrapped, less a spacing for each place in the row. */
typedef struct {
    double centre, mass;
    size_t first;
} Block;

struct Order {
    Origin *by_body, *row;
    Block *blocks;
    size_t count, capacities[3];
};

void impulse_order_destroy(Order *order)
{
    if (order == NULL) return;
    release(order->by_body);
    release(order->row);
    release(order->blocks);
    release(order);
}

static int compare_origins(const void *one, const void *other)
{
    const Origin *a = one, *b = other;
    return a->position != b->position ? (a->position > b->position ? 1 : -1) : a->body - b->body;
}

static bool make_room(Stepper *stepper)
{
    if (stepper->order == NULL) stepper->order = allocate(1, sizeof *stepper->order);
    Order *order = stepper->order;
    const size_t count = stepper->bodies.count;
    return order != NULL && RESERVE(order->by_body, order->capacities[0], count) &&
           RESERVE(order->row, order->capacities[1], count) && RESERVE(order->blocks, order->capacities[2], count);
}

/* Under `overlap`, bodies that pass through each other are the method's own error, which the audit reports. */
void impulse_note_order(Stepper *stepper)
{
    const size_t count = stepper->bodies.count;
    if (stepper->setup->dimension > 1 || !stepper->scales.has_points || stepper->setup->impulse.overlap_detection ||
        count < 2)
        return;
    stepper->keeps_order = make_room(stepper);
    stepper->out_of_memory |= !stepper->keeps_order;
    if (!stepper->keeps_order) return;
    Order *order = stepper->order;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        const Party body = order->count == count ? order->row[i].body : (Party)i;
        const Body *state = &stepper->bodies.items[body];
        order->row[i] = order->by_body[body] = (Origin){state->position.x, state->image[0], body};
        sorted &= i == 0 || compare_origins(&order->row[i - 1], &order->row[i]) < 0;
    }
    order->count = count;
    if (!sorted) qsort(order->row, count, sizeof *order->row, compare_origins);
}

/* Well within the distance at which points touch, so that those that rest on each other are left alone. */
static double least_spacing(const Stepper *stepper)
{
    return POINT_SKIN * stepper->scales.length / 4;
}

static double period_of(const Stepper *stepper)
{
    return stepper->scales.periodic ? box_shortest_period(&stepper->setup->box) : 0;
}

/* With the laps that the body has made in this step. */
static double unwrapped(const Stepper *stepper, Party body, double position)
{
    return position + period_of(stepper) * (stepper->bodies.items[body].image[0] - stepper->order->by_body[body].image);
}

double impulse_offset_in_order(const Stepper *stepper, Pair pair, double a_position, double b_position, double offset)
{
    const double side =
        compare_origins(&stepper->order->by_body[pair.a], &stepper->order->by_body[pair.b]) > 0 ? 1 : -1;
    const double apart = side * (unwrapped(stepper, pair.a, a_position) - unwrapped(stepper, pair.b, b_position));
    const double least = least_spacing(stepper);
    if (apart < least) return side * least;
    return stepper->scales.periodic && apart > period_of(stepper) - least ? -side * least : offset;
}

/* The row, which in periodic space goes on into the next lap. */
static Party body_at(const Stepper *stepper, size_t place)
{
    return stepper->order->row[place % stepper->order->count].body;
}

static double position_at(const Stepper *stepper, size_t place)
{
    const Party body = body_at(stepper, place);
    const double position = unwrapped(stepper, body, stepper->bodies.items[body].position.x);
    return place < stepper->order->count ? position : position + period_of(stepper);
}

/* A ring is cut open where it has most room. */
static size_t first_place(const Stepper *stepper)
{
    size_t first = 0;
    double widest = -INFINITY;
    for (size_t place = 1; stepper->scales.periodic && place <= stepper->order->count; place++) {
        const double gap = position_at(stepper, place) - position_at(stepper, place - 1);
        if (gap > widest) first = place % stepper->order->count;
        widest = greater(gap, widest);
    }
    return first;
}

static void merge(Block *block, const Block *next)
{
    const double share = isinf(next->mass) ? 1 : next->mass / (block->mass + next->mass);
    block->centre += share * (next->centre - block->centre);
    block->mass += next->mass;
}

/* Pooling adjacent violators gives the nearest row that is in order, by mass-weighted least squares. */
static size_t find_blocks(const Stepper *stepper, size_t first, double spacing)
{
    Block *blocks = stepper->order->blocks;
    size_t count = 0;
    for (size_t place = first; place < first + stepper->order->count; place++) {
        const double mass = 1 / inverse_mass_of(stepper, body_at(stepper, place));
        blocks[count++] = (Block){position_at(stepper, place) - spacing * (double)place, mass, place};
        for (; count > 1 && blocks[count - 1].centre < blocks[count - 2].centre; count--)
            merge(&blocks[count - 2], &blocks[count - 1]);
    }
    return count;
}

void impulse_restore_order(Stepper *stepper)
{
    if (!stepper->keeps_order) return;
    stepper->keeps_order = false;
    const size_t first = first_place(stepper), end = first + stepper->order->count;
    const double farthest = greater(fabs(position_at(stepper, first)), fabs(position_at(stepper, end - 1)));
    const double spacing = greater(least_spacing(stepper), ROUND_OFF * farthest);
    const size_t count = find_blocks(stepper, first, spacing);
    const Block *blocks = stepper->order->blocks;
    for (size_t i = 0; i < count; i++) {
        const size_t next = i + 1 < count ? blocks[i + 1].first : end;
        for (size_t place = blocks[i].first; place < next && next - blocks[i].first > 1; place++) {
            const double shift = blocks[i].centre + spacing * (double)place - position_at(stepper, place);
            if (is_free(stepper, body_at(stepper, place)))
                impulse_shift_body(stepper, body_at(stepper, place), vec3(shift, 0, 0), &stepper->sums);
        }
    }
}
