/* Rebuilds the paths of a window's bodies from its snapshots and events, and looks along them for missed contacts. */
#include "audit/checks.h"
#include "audit/intrusion.h"
#include "audit/tolerances.h"
#include "base/memory.h"
#include "math/scalar.h"

/* One for each body of the last snapshot. */
typedef struct Track {
    Knot latest;
    bool has_begun; /* A body that was poured in the window has no knot yet. */
    const Leg *leg; /* The one that covers the time which the search has reached. */
} Track;

typedef struct {
    AuditWindow *window;
    const Judge *judge;
    PathRules rules;
    Finding *first;
} Paths;

static Knot knot_of_state(const carom_state *state, double time)
{
    const double *position = state->position, *velocity = state->velocity;
    return (Knot){time, vec3(position[0], position[1], position[2]), vec3(velocity[0], velocity[1], velocity[2]),
                  state->angle, state->spin[2]};
}

static void extend(Paths *paths, const Body *body, Knot knot)
{
    AuditWindow *window = paths->window;
    Track *track = &window->tracks[body - window->last.bodies.items];
    if (track->has_begun && knot.time < track->latest.time) return;
    if (track->has_begun && knot.time > track->latest.time) {
        Body then = *body;
        then.radius -= setup_kind(paths->judge->setup, body)->growth * (window->last.time - knot.time);
        window->legs[window->leg_count++] = leg_between(&paths->rules, &then, &track->latest, &knot);
    }
    track->latest = knot;
    track->has_begun = true;
}

static void add_event(Paths *paths, const WindowEvent *event)
{
    AuditWindow *window = paths->window;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = &window->parties[event->first_party + k];
        const Body *body = snapshot_find(&window->last, party->id);
        if (body == NULL || setup_kind(paths->judge->setup, body)->fixed) continue;
        extend(paths, body, knot_of_state(&party->before, event->time));
        extend(paths, body, knot_of_state(&party->after, event->time + event->duration));
    }
}

static void build_legs(Paths *paths)
{
    AuditWindow *window = paths->window;
    const Setup *setup = paths->judge->setup;
    const BodyList *bodies = &window->last.bodies;
    window->leg_count = 0;
    for (size_t w = 0; w < setup->wall_count; w++) {
        Leg *leg = &window->legs[window->leg_count++];
        *leg = leg_of_wall(setup, w, window->first.time, window->last.time);
        if (!wall_is_piston(leg->wall) || window->last.walls == NULL) continue;
        const WallState *first = window->first.walls != NULL ? window->first.walls : window->last.walls;
        leg_place_piston(leg, first[w].offset, window->last.walls[w].offset);
    }
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *earlier = snapshot_find(&window->first, bodies->items[i].id);
        window->tracks[i] = (Track){0};
        if (earlier != NULL) extend(paths, &bodies->items[i], knot_of(earlier, window->first.time));
    }
    for (size_t i = 0; i < window->event_count; i++) add_event(paths, &window->events[i]);
    for (size_t i = 0; i < bodies->count; i++) {
        const Track *track = &window->tracks[i];
        const Knot last = knot_of(&bodies->items[i], window->last.time);
        const bool has_span = track->has_begun && track->latest.time < last.time;
        window->legs[window->leg_count++] =
            leg_between(&paths->rules, &bodies->items[i], has_span ? &track->latest : &last, &last);
    }
}

/* Where walls meet, the contact with one of them may stand for all. */
static bool is_in_contact(const AuditWindow *window, const Setup *setup, const Leg *a, const Leg *b)
{
    if (!window->last.has_contacts || window_lists_pair(window, a->id, b->id)) return true;
    for (size_t w = 0; w < setup->wall_count && b->wall != NULL; w++) {
        const Wall *other = &setup->walls[w];
        const bool are_planes = b->wall->shape == WALL_HALF_SPACE && other->shape == WALL_HALF_SPACE;
        const bool may_share = !are_planes || vec3_dot(b->wall->normal, other->normal) > 0;
        if (may_share && window_lists_pair(window, a->id, wall_id(w))) return true;
    }
    return false;
}

static bool flies_freely(const Leg *leg)
{
    return leg->wall == NULL && !leg->kind->fixed && leg->in_free_flight;
}

static bool overlap_at_last_snapshot(const Paths *paths, const Leg *a, const Leg *b)
{
    const double time = paths->window->last.time;
    if (a->end < time || b->end < time) return false;
    Party first = {.solid = leg_solid_at(a, time), .diameter = 2 * a->radius},
          second = {.solid = leg_solid_at(b, time)};
    return bring_together(paths->judge->setup, &first, &second).gap < -UNNOTICED_OVERLAP * legs_diameter(a, b);
}

/* Whether a spring may have acted between two that overlapped. */
static bool may_have_pushed(const Paths *paths, const Leg *a, const Leg *b)
{
    const Setup *setup = paths->judge->setup;
    if (is_in_contact(paths->window, setup, a, b)) return true;
    return !flies_freely(a) && !flies_freely(b) && !overlap_at_last_snapshot(paths, a, b) &&
           !find_intrusion(setup, a, b, UNLISTED_OVERLAP, &(Intrusion){0});
}

double allowed_overlap(const Judge *judge)
{
    const Setup *setup = judge->setup;
    if (setup->model == MODEL_SPRING) return UNNOTICED_OVERLAP;
    if (!judge->is_exact) return IMPULSE_OVERLAP;
    return setup->model == MODEL_RIGID && setup->rigid.rk4 ? RK4_OVERLAP : EXACT_OVERLAP;
}

/* `impulse` keeps the overlaps that it has. In a small scene whose solver converges, it adds next to nothing to them.
 */
static double least_overlap_to_look_for(const AuditWindow *window, const Judge *judge)
{
    const Setup *setup = judge->setup;
    const bool converges = setup->model == MODEL_IMPULSE && !setup->impulse.overlap_detection &&
                           judge->fallbacks == 0 && window->last.has_every_body;
    return converges && !judge->is_exact ? CONVERGED_OVERLAP : allowed_overlap(judge);
}

static double offset_on_line(const Snapshot *snapshot, const Box *box, const Leg *a, const Leg *b)
{
    const Body *one = snapshot_find(snapshot, a->id), *other = snapshot_find(snapshot, b->id);
    return one != NULL && other != NULL ? unwrapped_position(box, one).x - unwrapped_position(box, other).x : 0;
}

/* Points have no diameter to measure an overlap by. Those that `impulse` holds may sink by the hop of a step, and on a
 * line may be out of order within one. */
static bool is_error_of_held_points(const Paths *paths, const Leg *a, const Leg *b, const Intrusion *found)
{
    const Judge *judge = paths->judge;
    const Setup *setup = judge->setup;
    if (legs_diameter(a, b) > 0 || judge->is_exact) return false;
    if (setup->dimension == 1 && b->wall == NULL)
        return offset_on_line(&paths->window->first, &setup->box, a, b) *
                   offset_on_line(&paths->window->last, &setup->box, a, b) >=
               0;
    return found->depth > 0 && found->depth < vec3_length(setup->gravity) * square(judge->step);
}

static double first_overlap(const Paths *paths, const Leg *a, const Leg *b)
{
    const Setup *setup = paths->judge->setup;
    Party one, other;
    if (!snapshot_party(&paths->window->first, setup, a->id, &one) ||
        !snapshot_party(&paths->window->first, setup, b->id, &other))
        return INFINITY;
    return greater(-bring_together(setup, &one, &other).gap, 0) * inverse_or_zero(legs_diameter(a, b));
}

static void check_legs(const Paths *paths, const Leg *a, const Leg *b)
{
    static const FindingKind kinds[] = {[INTRUSION_OVERLAP] = FINDING_OVERLAP,
                                        [INTRUSION_CROSSING] = FINDING_CROSSING,
                                        [INTRUSION_WRAPPED] = FINDING_WRAPPED};
    const Setup *setup = paths->judge->setup;
    Intrusion found;
    const double allowed = least_overlap_to_look_for(paths->window, paths->judge);
    if (!find_intrusion(setup, a, b, allowed, &found) || is_error_of_held_points(paths, a, b, &found)) return;
    const double hop = paths->judge->is_exact ? 0
                                              : 2 * vec3_length(setup->gravity) * square(paths->judge->step) *
                                                    inverse_or_zero(legs_diameter(a, b));
    if (setup->model == MODEL_IMPULSE &&
        !find_intrusion(setup, a, b, lesser(allowed + hop + first_overlap(paths, a, b), IMPULSE_OVERLAP), &found))
        return;
    if (setup->model == MODEL_SPRING && found.kind != INTRUSION_WRAPPED && may_have_pushed(paths, a, b)) return;
    const bool turned = b->id >= 0 && b->id < a->id;
    finding_note(
        paths->first,
        (Finding){kinds[found.kind], found.time, {turned ? b->id : a->id, turned ? a->id : b->id}, found.depth, 0});
}

/* Going back in time, each leg meets the legs that the other bodies are on when it ends. */
static void search_legs(const Paths *paths)
{
    AuditWindow *window = paths->window;
    const Setup *setup = paths->judge->setup;
    const BodyList *bodies = &window->last.bodies;
    for (size_t n = window->leg_count; n-- > setup->wall_count;) {
        const Leg *leg = &window->legs[n];
        Track *own = &window->tracks[snapshot_find(&window->last, leg->id) - bodies->items];
        own->leg = NULL;
        for (size_t i = 0; i < bodies->count; i++) {
            const Leg *other = window->tracks[i].leg;
            if (other != NULL && bounds_meet(&setup->box, &leg->bounds, &other->bounds)) check_legs(paths, leg, other);
        }
        for (size_t w = 0; w < setup->wall_count; w++)
            if (leg_may_reach_wall(setup, leg, &window->legs[w])) check_legs(paths, leg, &window->legs[w]);
        own->leg = leg;
    }
}

static Leg widened(Leg leg, double margin)
{
    for (int k = 0; k < 3; k++) {
        leg.bounds.min.axis[k] -= margin;
        leg.bounds.max.axis[k] += margin;
    }
    return leg;
}

static bool is_near(const Setup *setup, const Leg *leg, const Leg *other)
{
    const Leg near = widened(*leg, 2 * (leg->uncertainty + other->uncertainty) + (leg->radius + other->radius) / 4);
    return other->wall != NULL ? leg_may_reach_wall(setup, &near, other)
                               : bounds_meet(&setup->box, &near.bounds, &other->bounds);
}

bool leg_is_alone(const AuditWindow *window, const Setup *setup, const Leg *leg, int64_t partner)
{
    for (const Leg *other = window->legs; other < window->legs + window->leg_count; other++)
        if (other->id != leg->id && other->id != partner && is_near(setup, leg, other)) return false;
    return window->first.has_every_body && window->last.has_every_body;
}

bool was_alone(const AuditWindow *window, const Setup *setup, int64_t id, int64_t partner)
{
    for (const Leg *leg = window->legs; leg < window->legs + window->leg_count; leg++)
        if (leg->id == id && !leg_is_alone(window, setup, leg, partner)) return false;

    /* One that came or went has left no path. */
    return window->first.bodies.count == window->last.bodies.count &&
           (setup->source_count == 0 || setup->sink_count == 0);
}

bool check_paths(AuditWindow *window, const Judge *judge, Finding *first)
{
    const Setup *setup = judge->setup;
    const size_t most_legs = setup->wall_count + window->last.bodies.count + 2 * window->party_count;
    if (!RESERVE(window->legs, window->leg_capacity, most_legs) ||
        !RESERVE(window->tracks, window->track_capacity, window->last.bodies.count))
        return false;
    const bool knows_every_impact = judge->is_exact && !(setup->events.thermostat > 0);
    Paths paths = {window, judge, path_rules(setup, knows_every_impact), first};
    build_legs(&paths);
    search_legs(&paths);
    return true;
}
