#include "audit/sheared.h"

#include "audit/impacts.h"
#include "audit/tolerances.h"
#include "base/memory.h"

/* Two flights are followed past each other in at most so many pieces, and an impact has at most so many parties. */
enum { MOST_PIECES = 16, MOST_PARTIES = 16 };

/* The latest known state of a body. Its velocity includes the flow. */
typedef struct {
    double time;
    Vec3 position, velocity, spin;
} Course;

typedef struct {
    AuditWindow *window;
    const Judge *judge;
    Vec3 sides;
    double speed;    /* Of the image above. */
    Course *courses; /* One for each body of the last snapshot. The time is NaN until one is known. */
    Finding *first;
} Shear;

/* ---- Images ---- */

/* What the image that is so many laps up gains in position and in velocity. */
typedef struct {
    Vec3 offset, velocity;
} Image;

/* The image of the second body that is nearest the first, given their separation. */
static Image nearest_at(const Shear *shear, Vec3 apart, double time)
{
    const Snapshot *last = &shear->window->last;
    const double slide = last->box.slide - shear->speed * (last->time - time), row = rint(apart.y / shear->sides.y);
    Image nearest = {0};
    double least = INFINITY;
    for (int step = 0; step < 3; step++) {
        const double laps = row + (step == 2 ? -1 : step);
        Vec3 offset = vec3(laps * slide, laps * shear->sides.y, 0);
        if (!(square(apart.y - offset.y) < least)) continue;
        offset.x += shear->sides.x * rint((apart.x - offset.x) / shear->sides.x);
        if (last->box.boundary[2] == BOUNDARY_PERIODIC) offset.z = shear->sides.z * rint(apart.z / shear->sides.z);
        const Vec3 left = vec3_sub(apart, offset);
        if (!(vec3_dot(left, left) < least)) continue;
        least = vec3_dot(left, left);
        nearest = (Image){offset, vec3(laps * shear->speed, 0, 0)};
    }
    return nearest;
}

static Vec3 position_at(const Course *course, double time)
{
    return vec3_add_scaled(course->position, course->velocity, time - course->time);
}

static double round_off_of(const Shear *shear, const Course *course, double time)
{
    const double speeds = fabs(shear->speed) + vec3_length(course->velocity);
    return POSITION_ROUND_OFF * (vec3_length(course->position) + fabs(shear->window->last.box.slide) + speeds * time);
}

/* ---- Flights ---- */

static void check_flight(const Shear *shear, const Body *body, const Course *from, const Course *to)
{
    const double span = to->time - from->time;
    const Vec3 apart = vec3_sub(position_at(from, to->time), to->position);
    const Image image = nearest_at(shear, apart, to->time);
    const double kick = vec3_length(vec3_sub(from->velocity, vec3_add(to->velocity, image.velocity))) +
                        body->radius * vec3_length(vec3_sub(to->spin, from->spin));
    const double departure = vec3_length(vec3_sub(apart, image.offset)) + kick * span;
    const double allowed = EXACT_FLIGHT_TOLERANCE * (vec3_length(from->velocity) * span + body->radius) +
                           ROUND_OFF_GROWTH * round_off_of(shear, from, to->time);
    if (departure > allowed)
        finding_note(shear->first, (Finding){FINDING_FLIGHT, to->time, {body->id, body->id}, departure, 0});
}

/* Between two times, in pieces so short that only the image which is nearest at the middle can touch. */
static void check_pair(const Shear *shear, size_t i, size_t j, double from, double to)
{
    const Body *a = &shear->window->last.bodies.items[i], *b = &shear->window->last.bodies.items[j];
    const Course *one = &shear->courses[i], *other = &shear->courses[j];
    const double reach = a->radius + b->radius, diameter = smaller_size(2 * a->radius, 2 * b->radius);
    const Vec3 velocity = vec3_sub(one->velocity, other->velocity);
    const double across = one->position.y + one->velocity.y * (to - one->time) -
                          (other->position.y + other->velocity.y * (to - other->time));
    if (fabs(across - shear->sides.y * rint(across / shear->sides.y)) > reach + fabs(velocity.y) * (to - from)) return;

    const double travel = (vec3_length(velocity) + fabs(shear->speed)) * (to - from);
    const int pieces = 1 + (int)lesser(2 * travel / lesser(shear->sides.x, shear->sides.y), MOST_PIECES - 1);
    const double half = (to - from) / (2 * pieces);
    for (int n = 0; n < pieces; n++) {
        const double middle = from + (2 * n + 1) * half;
        const Vec3 apart = vec3_sub(position_at(one, middle), position_at(other, middle));
        const Image image = nearest_at(shear, apart, middle);
        const Vec3 separation = vec3_sub(apart, image.offset), passing = vec3_sub(velocity, image.velocity);
        const double closest =
            clamp(-vec3_dot(separation, passing) * inverse_or_zero(vec3_dot(passing, passing)), -half, half);
        const double depth = reach - vec3_length(vec3_add_scaled(separation, passing, closest));
        if (depth > EXACT_OVERLAP * diameter &&
            depth > EXACT_OVERLAP * diameter + round_off_of(shear, one, to) + round_off_of(shear, other, to))
            finding_note(
                shear->first,
                (Finding){FINDING_OVERLAP, middle + closest, {(i < j ? a : b)->id, (i < j ? b : a)->id}, depth, 0});
    }
}

/* Each pair is looked at for the time since either last changed course. A thermostat changes courses with no event. */
static void end_flight(const Shear *shear, size_t index, const Course *end)
{
    const BodyList *bodies = &shear->window->last.bodies;
    const Course *own = &shear->courses[index];
    if (!(end->time >= own->time) || has_thermostat(shear->judge->setup)) return;
    check_flight(shear, &bodies->items[index], own, end);
    for (size_t k = 0; k < bodies->count; k++)
        if (k != index && shear->courses[k].time < end->time)
            check_pair(shear, index, k, greater(own->time, shear->courses[k].time), end->time);
}

static Course course_of_body(const Snapshot *snapshot, const Body *body)
{
    const Vec3 flow = vec3(snapshot->box.shear_rate * (body->position.y - box_middle(&snapshot->box).y), 0, 0);
    return (Course){snapshot->time, body->position, vec3_add(body->velocity, flow), body->spin};
}

static Course course_of_state(const carom_state *state, double time)
{
    return (Course){time, vec3_of_array(state->position), vec3_of_array(state->velocity), vec3_of_array(state->spin)};
}

static void follow_event(const Shear *shear, const WindowEvent *event)
{
    const AuditWindow *window = shear->window;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = event_party(window, event, k);
        const Body *body = snapshot_find(&window->last, party->id);
        if (body == NULL) continue;
        const size_t index = (size_t)(body - window->last.bodies.items);
        const Course before = course_of_state(&party->before, event->time);
        end_flight(shear, index, &before);
        shear->courses[index] = course_of_state(&party->after, event->time);
    }
}

static void follow_flights(const Shear *shear)
{
    const AuditWindow *window = shear->window;
    const BodyList *bodies = &window->last.bodies;
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *start = snapshot_find(&window->first, bodies->items[i].id);
        shear->courses[i] = start != NULL ? course_of_body(&window->first, start) : (Course){.time = NAN};
    }
    for (size_t k = 0; k < window->event_count; k++) follow_event(shear, &window->events[k]);
    for (size_t i = 0; i < bodies->count; i++) {
        const Course end = course_of_body(&window->last, &bodies->items[i]);
        end_flight(shear, i, &end);
        shear->courses[i] = end;
        for (size_t k = 0; k < i; k++) check_pair(shear, i, k, end.time, end.time);
    }
}

/* ---- Impacts ---- */

/* Each party in turn goes to its image that is nearest to those already placed. */
static void join_parties(const Shear *shear, SeenImpact *impact)
{
    bool is_placed[MOST_PARTIES] = {true};
    for (size_t n = 1; n < impact->count; n++) {
        size_t chosen = 0;
        Image best = {0};
        double least = INFINITY;
        for (size_t pair = 0; pair < impact->count * impact->count; pair++) {
            const size_t i = pair / impact->count, j = pair % impact->count;
            if (!is_placed[i] || is_placed[j]) continue;
            const Solid *placed = &impact->before[i].solid, *solid = &impact->before[j].solid;
            const Vec3 apart = vec3_sub(placed->centre, solid->centre);
            const Image image = nearest_at(shear, apart, impact->time);
            const double gap = vec3_length(vec3_sub(apart, image.offset)) - placed->radius - solid->radius;
            if (!(gap < least)) continue;
            least = gap;
            chosen = j;
            best = image;
        }
        is_placed[chosen] = true;
        Party *const ends[] = {&impact->before[chosen], &impact->after[chosen]};
        for (size_t k = 0; k < COUNT_OF(ends); k++) {
            ends[k]->solid.centre = vec3_add(ends[k]->solid.centre, best.offset);
            ends[k]->velocity = vec3_add(ends[k]->velocity, best.velocity);
        }
    }
}

/* Among images that touch, it is an impact in open space. */
static void check_impact(const Shear *shear, const Judge *open_space, const WindowEvent *event, int *solves_left)
{
    const AuditWindow *window = shear->window;
    Party before[MOST_PARTIES], after[MOST_PARTIES];
    SeenImpact impact = {.time = event->time, .before = before, .after = after, .count = event->party_count};
    if (event->kind != CAROM_IMPACT || impact.count > MOST_PARTIES) return;
    for (size_t k = 0; k < impact.count; k++) {
        const carom_party *party = event_party(window, event, k);
        const Body *body = snapshot_find(&window->last, party->id);
        if (body == NULL) return;
        before[k] = party_of_body(open_space->setup, body, window->last.time, &party->before, event->time);
        after[k] = party_of_body(open_space->setup, body, window->last.time, &party->after, event->time);
    }
    join_parties(shear, &impact);
    impact.may_be_solved = impact.count > 2 && (*solves_left)-- > 0;
    check_hard_impact(open_space, &impact, shear->first);
}

/* The same for a pair at the edge of its well, which is shown to the usual check as a window of its own. */
static void check_crossing(const Shear *shear, const Judge *open_space, WindowEvent event)
{
    if (!is_well_event(&event) || event.party_count != 2) return;
    carom_party pair[] = {*event_party(shear->window, &event, 0), *event_party(shear->window, &event, 1)};
    const Image image = nearest_at(
        shear, vec3_sub(vec3_of_array(pair[0].before.position), vec3_of_array(pair[1].before.position)), event.time);
    carom_state *const ends[] = {&pair[1].before, &pair[1].after};
    for (size_t n = 0; n < COUNT_OF(ends); n++) {
        for (int k = 0; k < 3; k++) {
            ends[n]->position[k] += image.offset.axis[k];
            ends[n]->velocity[k] += image.velocity.axis[k];
        }
    }
    event.first_party = 0;
    const AuditWindow alone = {.first = shear->window->first,
                               .last = shear->window->last,
                               .events = &event,
                               .parties = pair,
                               .event_count = 1};
    check_edges(&alone, open_space, shear->first);
}

static void check_slide(const Shear *shear)
{
    const Snapshot *first = &shear->window->first, *last = &shear->window->last;
    const double due = first->box.slide + shear->speed * shear->judge->span;
    const double size = fabs(due) + shear->sides.x + fabs(shear->speed) * last->time;
    if (shear->judge->span > 0 && !(fabs(last->box.slide - due) <= POSITION_ROUND_OFF * size))
        finding_note(shear->first, (Finding){FINDING_BOX_SLIDE, last->time, {0, 0}, last->box.slide, due});
}

bool check_sheared(AuditWindow *window, const Judge *judge, Finding *first)
{
    const Box *box = &window->last.box;
    const Shear shear = {window,
                         judge,
                         box_sides(box),
                         box->shear_rate * box_sides(box).y,
                         allocate(window->last.bodies.count, sizeof(Course)),
                         first};
    if (shear.courses == NULL) return false;
    check_slide(&shear);
    follow_flights(&shear);
    release(shear.courses);

    Setup boundless = *judge->setup;
    boundless.box = (Box){0};
    Judge open_space = *judge;
    open_space.setup = &boundless;
    int solves_left = MOST_SOLVES;
    for (size_t k = 0; k < window->event_count; k++) {
        check_impact(&shear, &open_space, &window->events[k], &solves_left);
        check_crossing(&shear, &open_space, window->events[k]);
    }
    return true;
}
