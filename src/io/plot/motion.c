/* The paths of the free bodies, and their velocities. */
#include "io/plot/view.h"
#include "model/clump.h"

enum { STROBES = 14, MOST_NAMES = 10 };

static bool wraps_between(const Box *box, Vec3 from, Vec3 to)
{
    for (int k = 0; k < 3; k++) {
        const double length = box->max.axis[k] - box->min.axis[k];
        if (box->boundary[k] == BOUNDARY_PERIODIC && fabs(to.axis[k] - from.axis[k]) > length / 2) return true;
    }
    return false;
}

typedef enum { CURVE_PATH, CURVE_VELOCITY } Curve;

/* The track's first sample from that point on, or NULL. */
static const TracePoint *next_sample(const Trace *trace, const TracePoint *point, size_t track)
{
    for (; point < trace->points + trace->point_count; point++)
        if (point->track == track && !point->at_event) return point;
    return NULL;
}

/* An event keeps no radius, so it is taken from the samples on either side. */
static double radius_between(const TracePoint *earlier, const TracePoint *later, double time)
{
    if (later == NULL || !(later->time > earlier->time)) return earlier->radius;
    return earlier->radius + (later->radius - earlier->radius) * (time - earlier->time) / (later->time - earlier->time);
}

/* In 1D, a `side` of -1 or 1 draws that end of the body, and 0 its centre.
 * A soft impact is reported once it is over, so its first point may come too late, and is then left out. */
static void draw_curve(const View *view, size_t track, Curve curve, int side, Pen pen)
{
    const TracePoint *last = NULL, *earlier = &(TracePoint){.radius = view->trace->tracks[track].radius}, *later = NULL;
    chart_path_begin(view->chart, pen);
    for (const TracePoint *point = view->trace->points; point < view->trace->points + view->trace->point_count;
         point++) {
        if (point->track != track || (last != NULL && point->time < last->time)) continue;
        if (curve == CURVE_PATH && last != NULL && wraps_between(&view->setup->box, last->position, point->position)) {
            chart_path_add(view->chart, NAN, NAN);
        }
        if (curve == CURVE_VELOCITY) {
            chart_path_add(view->chart, point->time, point->velocity);
        } else if (view->setup->dimension == 1) {
            if (!point->at_event) {
                earlier = point;
                later = next_sample(view->trace, point + 1, track);
            }
            chart_path_add(view->chart, point->time,
                           point->position.x + side * radius_between(earlier, later, point->time));
        } else {
            chart_path_add(view->chart, point->position.axis[view->across], point->position.axis[view->up]);
        }
        last = point;
    }
    chart_path_end(view->chart, false);
}

/* In samples, or 0 for no strobes. */
static size_t strobe_interval(const Trace *trace)
{
    const size_t strobes = trace->is_crowd ? 0 : trace->track_count > 12 ? 1 : trace->track_count > 3 ? 4 : STROBES;
    return strobes > 0 ? (trace->row_count - 1) / strobes + 1 : 0;
}

static Pen strobe_pen(size_t track, bool is_last)
{
    return (Pen){(int)track, is_last ? 1.5 : 0.7, is_last ? 0.55 : 0.06, false};
}

/* Outlines at equal intervals of time, and the last one filled. */
static void draw_strobes(const View *view, size_t track)
{
    const Trace *trace = view->trace;
    const size_t interval = strobe_interval(trace);
    Body body = trace->tracks[track];
    size_t sample = 0;
    for (const TracePoint *point = trace->points; point < trace->points + trace->point_count; point++) {
        if (point->track != track || point->at_event) continue;
        body.position = point->position;
        body.angle = point->angle;
        body.radius = point->radius;
        const bool is_last = point->time == view->end_time, is_due = interval > 0 && sample++ % interval == 0;
        if (is_last || is_due) draw_body(view, &body, strobe_pen(track, is_last));
    }
}

static void draw_track(const View *view, carom_world *world, size_t track)
{
    const Body *first = &view->trace->tracks[track];
    if (view->setup->dimension > 1) {
        draw_curve(view, track, CURVE_PATH, 0, (Pen){.colour = (int)track, .width = 1.2});
        /* A trace does not keep how a clump lay in 3D, so that is drawn only as it stands at the end. */
        Body last;
        if (view->setup->dimension == 2 || !body_is_clump(view->setup, first))
            draw_strobes(view, track);
        else if (world_find_body(world, first->id, &last) != NULL)
            draw_body(view, &last, strobe_pen(track, true));
        return;
    }
    draw_curve(view, track, CURVE_PATH, 0, (Pen){.colour = (int)track, .width = 2});
    /* The body's two ends, which are what meet. */
    for (int side = -1; side <= 1 && view->trace->track_count <= MOST_NAMES; side += 2) {
        draw_curve(view, track, CURVE_PATH, side, (Pen){.colour = (int)track, .width = 0.5});
    }
}

static void finish_with_names(Chart *chart, const Trace *trace, const Setup *setup)
{
    chart_end(chart);
    for (size_t track = 0; chart->has_legend && trace->track_count <= MOST_NAMES && track < trace->track_count;
         track++) {
        chart_legend(chart, (Pen){.colour = (int)track}, NAME_OF(setup, trace->tracks[track].id));
    }
}

void draw_motion(Chart *chart, const Trace *trace, carom_world *world, Range x, Range y)
{
    static const char *const names[] = {"x", "y", "z"};
    const Setup *setup = &world->setup;
    View view = view_of(trace, world);
    view.chart = chart;
    chart->same_scale = setup->dimension > 1;
    chart->x = chart->same_scale ? (Axis){.range = x, .label = names[view.across], .unit = "m"}
                                 : time_axis(setup->language, x);
    chart->y = (Axis){.range = y, .unit = "m"};
    chart->y.label = chart->same_scale ? names[view.up] : translate(setup->language, "position");
    chart_begin(chart);
    draw_scenery(&view, world);
    for (size_t track = 0; track < trace->track_count; track++) draw_track(&view, world, track);
    const Projection projection = {chart->same_scale ? view.across : ACROSS_IS_TIME, view.up};
    draw_links(chart, trace, world, projection, strobe_interval(trace));
    finish_with_names(chart, trace, setup);
}

void draw_velocity_curves(Chart *chart, const Trace *trace, const Setup *setup)
{
    const View view = {.chart = chart, .trace = trace, .setup = setup};
    chart->x = time_axis(setup->language, range_empty());
    chart->y = (Axis){.range = {0, 0}, .label = translate(setup->language, "velocity"), .unit = "m/s"};
    for (size_t i = 0; i < trace->point_count; i++) {
        range_include(&chart->x.range, trace->points[i].time);
        range_include(&chart->y.range, trace->points[i].velocity);
    }
    chart_begin(chart);
    for (size_t track = 0; track < trace->track_count; track++) {
        draw_curve(&view, track, CURVE_VELOCITY, 0, (Pen){.colour = (int)track, .width = 2});
    }
    finish_with_names(chart, trace, setup);
}
