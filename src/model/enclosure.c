/* The room is a convex polytope. Its volume is the sum, over its faces, of area x distance from a point / dimension,
 * and each area is found in the same way (Lasserre 1983). */
#include "model/enclosure.h"

#include "math/elementary.h"
#include "math/scalar.h"

/* Planes that meet at a smaller angle are parallel, and those closer than this share of the box are one.
 * A smaller value would let round-off count one face twice. */
static const double SAME_PLANE = 1e-9;

/* The volume is a cubic in time until a wall passes a corner, and two Gauss points in a panel integrate that exactly.
 */
enum { PANELS = 8 };

enum { BOUND_COUNT = 6 };

/* Its planes are numbered: first the bounds, low and high along each axis, and then the walls. */
typedef struct {
    const Setup *setup;
    Vec3 min, max;
    bool is_bounded[3];
    Interval interval;
    double time; /* Within the interval. */
} Room;

typedef struct {
    Vec3 point, normal; /* The normal points into the room. */
} Plane;

/* A space, plane, line or point, with orthonormal axes. */
typedef struct {
    Vec3 origin, axes[3];
    int dimension;
} Flat;

static bool is_cutting(const Wall *wall)
{
    return wall->shape == WALL_HALF_SPACE && !wall->of_box;
}

/* Shaking counts by its mean over the whole interval, as no few times could follow it. */
static Vec3 wall_place(const Wall *wall, Interval interval, double time)
{
    const Vec3 steady = vec3_add_scaled(wall->point, wall->velocity, time);
    if (wall->amplitude == 0 || interval.ignores_shaking) return steady;
    const double middle = (interval.from + interval.to) / 2;
    const double half_phase = PI * wall->frequency * (interval.to - interval.from);
    const Vec3 shake = vec3_sub(wall_point_at(wall, middle), vec3_add_scaled(wall->point, wall->velocity, middle));
    return vec3_add_scaled(steady, shake, half_phase != 0 ? portable_sin(half_phase) / half_phase : 1);
}

static size_t plane_count(const Room *room)
{
    return BOUND_COUNT + room->setup->wall_count;
}

static bool get_plane(const Room *room, size_t index, Plane *plane)
{
    if (index < BOUND_COUNT) {
        *plane = (Plane){.point = index % 2 ? room->max : room->min};
        plane->normal.axis[index / 2] = index % 2 ? -1 : 1;
        return room->is_bounded[index / 2];
    }
    const Wall *wall = &room->setup->walls[index - BOUND_COUNT];
    if (!is_cutting(wall)) return false;
    *plane = (Plane){wall_place(wall, room->interval, room->time), wall->normal};
    return true;
}

/* The part of a vector that lies in the flat. */
static Vec3 project(const Flat *flat, Vec3 vector)
{
    Vec3 part = {0};
    for (int k = 0; k < flat->dimension; k++)
        part = vec3_add_scaled(part, flat->axes[k], vec3_dot(vector, flat->axes[k]));
    return part;
}

static double height_above(Plane plane, Vec3 point)
{
    return vec3_dot(vec3_sub(point, plane.point), plane.normal);
}

/* Where a plane that is not parallel to the flat meets it. `*inward` is the direction in the flat that is lost. */
static Flat meet(const Flat *flat, Plane plane, Vec3 *inward)
{
    const Vec3 slope = project(flat, plane.normal);
    *inward = vec3_scale(slope, 1 / vec3_length(slope));
    Flat face = {.origin =
                     vec3_add_scaled(flat->origin, *inward, -height_above(plane, flat->origin) / vec3_length(slope)),
                 .dimension = flat->dimension - 1};
    if (face.dimension == 1) face.axes[0] = vec3_cross(vec3_cross(flat->axes[0], flat->axes[1]), *inward);
    if (face.dimension == 2) {
        const Vec3 across = vec3_cross(*inward, fabs(inward->x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0));
        face.axes[0] = vec3_scale(across, 1 / vec3_length(across));
        face.axes[1] = vec3_cross(*inward, face.axes[0]);
    }
    return face;
}

static bool is_parallel(const Flat *flat, Plane plane)
{
    return vec3_length(project(flat, plane.normal)) < SAME_PLANE;
}

/* Whether the face lies behind a plane parallel to it, or on one that faces the same way and comes before `first`. */
static bool is_hidden(const Room *room, const Flat *face, Vec3 inward, size_t first)
{
    const double slack = SAME_PLANE * vec3_length(vec3_sub(room->max, room->min));
    Plane plane;
    for (size_t i = 0; i < plane_count(room); i++) {
        if (!get_plane(room, i, &plane) || !is_parallel(face, plane)) continue;
        const double slope = vec3_dot(plane.normal, inward), height = height_above(plane, face->origin);
        if (fabs(slope) < SAME_PLANE) continue;
        if (height < -slack * fabs(slope) || (i < first && slope > 0 && height <= slack * slope)) return true;
    }
    return false;
}

static double length_along(const Room *room, const Flat *line)
{
    double low = -INFINITY, high = INFINITY;
    Plane plane;
    for (size_t i = 0; i < plane_count(room); i++) {
        if (!get_plane(room, i, &plane)) continue;
        const double slope = vec3_dot(plane.normal, line->axes[0]), height = height_above(plane, line->origin);
        if (slope >= SAME_PLANE) low = greater(-height / slope, low);
        if (slope <= -SAME_PLANE) high = lesser(-height / slope, high);
    }
    return greater(high - low, 0);
}

/* The size of the part of the flat that is in the room. It is not finite if that has no end. */
static double measure(const Room *room, const Flat *flat)
{
    if (flat->dimension <= 1) return flat->dimension == 1 ? length_along(room, flat) : 1;
    double sum = 0;
    bool has_face = false;
    Plane plane;
    for (size_t i = 0; i < plane_count(room); i++) {
        if (!get_plane(room, i, &plane) || is_parallel(flat, plane)) continue;
        Vec3 inward;
        const Flat face = meet(flat, plane, &inward);
        has_face = true;
        if (!is_hidden(room, &face, inward, i))
            sum += measure(room, &face) * vec3_dot(vec3_sub(flat->origin, face.origin), inward);
    }
    return has_face ? sum / flat->dimension : INFINITY;
}

/* The room's volume, or the area of the face of `wall` if that is not NULL. */
static double measure_now(const Room *room, const Wall *wall)
{
    const Flat space = {vec3_scale(vec3_add(room->min, room->max), 0.5),
                        {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)},
                        room->setup->dimension};
    if (wall == NULL) return measure(room, &space);
    Vec3 inward;
    const Flat face = meet(&space, (Plane){wall_place(wall, room->interval, room->time), wall->normal}, &inward);
    return is_hidden(room, &face, inward, 0) ? 0 : measure(room, &face);
}

/* A box that no wall cuts is a plain product, which is exact. */
static double measure_box(const Room *room, const Wall *wall)
{
    double size = 1;
    for (int k = 0; k < room->setup->dimension; k++) {
        if (wall == NULL || wall->normal.axis[k] == 0)
            size *= room->is_bounded[k] ? room->max.axis[k] - room->min.axis[k] : INFINITY;
    }
    return size;
}

static double measure_mean(Room *room, const Wall *wall)
{
    const Setup *setup = room->setup;
    const double span = room->interval.to - room->interval.from;
    bool is_cut = false, drifts = false;
    for (size_t i = 0; i < setup->wall_count; i++) {
        is_cut |= is_cutting(&setup->walls[i]);
        drifts |= vec3_dot(setup->walls[i].velocity, setup->walls[i].normal) != 0;
    }
    room->time = room->interval.from;
    if (!is_cut) return measure_box(room, wall);
    if (!drifts || span == 0) return measure_now(room, wall);
    double sum = 0;
    for (int panel = 0; panel < PANELS; panel++) {
        for (int side = -1; side <= 1; side += 2) {
            room->time = room->interval.from + span * (panel + 0.5 + side / sqrt(12)) / PANELS;
            sum += measure_now(room, wall);
        }
    }
    return sum / (2 * PANELS);
}

static double measure_room(Room room, bool bounds_every_axis, const Wall *wall)
{
    const Box *box = &room.setup->box;
    if (!box->present) return NAN;
    for (int k = 0; k < room.setup->dimension; k++)
        room.is_bounded[k] = bounds_every_axis || box->boundary[k] != BOUNDARY_OPEN;
    const double size = measure_mean(&room, wall);
    return isfinite(size) ? greater(size, 0) : NAN;
}

static Room whole_room(const Setup *setup, Interval interval)
{
    return (Room){.setup = setup, .min = setup->box.min, .max = setup->box.max, .interval = interval};
}

double enclosure_volume(const Setup *setup, Interval interval)
{
    return measure_room(whole_room(setup, interval), false, NULL);
}

double enclosure_volume_within(const Setup *setup, Vec3 min, Vec3 max, Interval interval)
{
    return measure_room((Room){.setup = setup, .min = min, .max = max, .interval = interval}, true, NULL);
}

double enclosure_wall_area(const Setup *setup, size_t wall, Interval interval)
{
    if (setup->walls[wall].shape != WALL_HALF_SPACE) return NAN;
    const double area = measure_room(whole_room(setup, interval), false, &setup->walls[wall]);
    return area > 0 ? area : NAN;
}

void enclosure_bounds(const Setup *setup, double time, Vec3 *min, Vec3 *max)
{
    *min = setup->box.min;
    *max = setup->box.max;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++) {
        for (int k = 0; k < setup->dimension && is_cutting(wall); k++) {
            const double place = wall_point_at(wall, time).axis[k];
            if (wall->normal.axis[k] == 1) min->axis[k] = greater(place, min->axis[k]);
            if (wall->normal.axis[k] == -1) max->axis[k] = lesser(place, max->axis[k]);
        }
    }
}
