/* The energy and momentum of linked bodies that touch nothing, from their states alone. Rigid links do no work, and
 * links between the bodies change neither their momentum nor their angular momentum. */
#include "audit/checks.h"
#include "audit/islands.h"
#include "audit/tolerances.h"
#include "model/drive.h"

static bool is_untouched(const Member *island)
{
    return island != NULL && island->has_link && !island->has_contact && !island->has_impact && !island->is_cut;
}

static const Snapshot *snapshot_at(const AuditWindow *window, int end)
{
    return end == 0 ? &window->first : &window->last;
}

static void add_table(IslandBooks *books, const Setup *setup, const Party ends[2], double travel, double span)
{
    const double friction = ends[0].mass * setup->table.friction * setup->table.gravity;
    const double kick = vec3_length(vec3_sub(ends[1].velocity, ends[0].velocity));
    books->may_lose = books->is_held = true;
    books->least_heat += friction * travel;
    books->heat += friction * travel;
    books->doubt_of_heat += friction * kick * span;
}

static void add_body(const AuditWindow *window, const Judge *judge, Member *island, int64_t id)
{
    const Setup *setup = judge->setup;
    IslandBooks *books = &island->books;
    Party ends[2];
    Vec3 places[2];
    for (int end = 0; end < 2; end++) {
        const Snapshot *snapshot = snapshot_at(window, end);
        const Body *root = snapshot_find(snapshot, window->last.bodies.items[island->root].id);
        const Party *party = &ends[end];
        books->is_unknown |= root == NULL || !snapshot_party(snapshot, setup, id, &ends[end]);
        if (books->is_unknown) return;
        places[end] = unwrapped_position(&setup->box, snapshot_find(snapshot, id));
        const Vec3 arm = vec3_sub(places[end], unwrapped_position(&setup->box, root));
        const Vec3 momentum = vec3_scale(party->velocity, party->mass);
        const Vec3 turning = vec3_add_scaled(vec3_cross(arm, momentum), party->spin, party->inertia);
        books->energy[end] += kinetic_energy(party);
        books->moment[end] = vec3_add_scaled(books->moment[end], arm, party->mass);
        books->momentum[end] = vec3_add(books->momentum[end], momentum);
        books->angular_momentum[end] = vec3_add(books->angular_momentum[end], turning);
        books->reach = greater(vec3_length(arm) + party->diameter / 2, books->reach);
    }
    const BodyKind *kind = setup_kind(setup, snapshot_find(&window->last, id));
    const Vec3 force = vec3_scale(ends[0].acceleration, ends[0].mass), travel = vec3_sub(places[1], places[0]);
    books->mass += ends[0].mass;
    books->force = vec3_add(books->force, force);
    books->work += vec3_dot(force, travel);
    books->energy_size += vec3_length(force) * vec3_length(travel);
    books->momentum_size += ends[0].mass * island->speed + vec3_length(force) * judge->span;
    books->is_turned |= !vec3_is_zero(kind->force);
    books->is_unknown |= kind_has_drive(kind) || kind->linear_drag > 0 || kind->quadratic_drag > 0 || kind_grows(kind);
    if (setup_has_table(setup)) add_table(books, setup, ends, vec3_length(travel), judge->span);
}

/* A damper's heat over a probe is that of a rate that changes steadily. */
static void add_damper(IslandBooks *books, const Link *link, const LinkShape shapes[2], double span)
{
    const bool turns = link->kind == LINK_HINGE;
    const double first = turns ? shapes[0].turn_rate : shapes[0].rate,
                 last = turns ? shapes[1].turn_rate : shapes[1].rate;
    const double travel = turns ? shapes[1].turn - shapes[0].turn : shapes[1].length - shapes[0].length;
    const double bend = fabs(travel / span - (first + last) / 2);
    books->may_lose = true;
    books->least_heat += link->damping * square(travel) / span;
    books->heat += link->damping * (square(travel) / span + square(last - first) * span / 12);
    books->doubt_of_heat += link->damping * (square(last - first) / 12 + square(4 * bend)) * span;
}

static void add_link(const AuditWindow *window, const Judge *judge, Member *island, const SeenLink *const seen[2])
{
    IslandBooks *books = &island->books;
    const Link *link = &seen[0]->link;
    LinkShape shapes[2];
    for (int end = 0; end < 2; end++) {
        const LinkShape *shape = &shapes[end];
        books->is_unknown |= !link_shape_in(snapshot_at(window, end), judge->setup, seen[end], &shapes[end]);
        if (books->is_unknown) return;
        if (!seen[end]->state.broken) books->energy[end] += asked_link_energy(link, shape);
        const double weight = books->mass * vec3_length(shape->parties[0].acceleration);
        books->energy_size += (fabs(seen[end]->state.force) + weight) * shape->size / 2;
        books->round_off += (fabs(seen[end]->state.force) + weight) * shape->round_off;
        books->stir = greater(shape->round_off * inverse_or_zero(judge->step), books->stir);
    }
    const Wall *wall = link_has_wall(link) ? &judge->setup->walls[wall_index(link->parties[1])] : NULL;
    books->is_held |= link->over_count > 0 || shapes[0].parties[0].mass == 0 || shapes[0].parties[1].mass == 0;
    books->is_driven |= link->has_motor || (wall != NULL && wall_moves(wall));
    if (link->damping > 0 && !seen[1]->state.broken) add_damper(books, link, shapes, judge->span);
}

/* A stepped model loses energy in its links, and none may gain any. */
static double energy_error(const AuditWindow *window, const Judge *judge, const Member *island)
{
    const IslandBooks *books = &island->books;
    const bool is_exact = holds_links_exactly(judge->setup);
    if (books->is_driven || (!is_exact && island->has_link_event)) return 0;
    const double lost = books->energy[0] + books->work - books->energy[1];
    const double slack = (is_exact ? EXACT_ISLAND_TOLERANCE : STEPPED_ISLAND_TOLERANCE) *
                             (books->energy[0] + books->energy[1] + books->energy_size + books->heat) +
                         books->round_off + books->mass * square(books->stir);
    const double least = is_exact ? books->least_heat : books->least_heat / 2;
    if (lost < least - slack) return least - lost;
    const bool knows_heat = !books->may_lose || (window->is_probe && window->link_pace * judge->span < MOST_TURN);
    if (!is_exact || !knows_heat || island->has_link_event || may_be_fresh(window)) return 0;
    return lost > (1 + HEAT_TOLERANCE) * books->heat + books->doubt_of_heat + slack ? lost - books->heat : 0;
}

/* As a share of what they have. */
static double momentum_error(const Judge *judge, const Member *island)
{
    const IslandBooks *books = &island->books;
    if (books->is_held) return 0;
    const Vec3 gain = vec3_sub(books->momentum[1], books->momentum[0]);
    double error = vec3_length(vec3_add_scaled(gain, books->force, -judge->span));
    if (!books->is_turned && !has_periodic_axis(&judge->setup->box)) {
        Vec3 about_centre[2];
        for (int end = 0; end < 2; end++)
            about_centre[end] = vec3_add_scaled(books->angular_momentum[end],
                                                vec3_cross(books->moment[end], books->momentum[end]), -1 / books->mass);
        error += vec3_length(vec3_sub(about_centre[1], about_centre[0])) * inverse_or_zero(books->reach);
    }
    if (error <= books->mass * books->stir) return 0;
    error *= inverse_or_zero(books->momentum_size);
    return error > (holds_links_exactly(judge->setup) ? EXACT_ISLAND_TOLERANCE : STEPPED_ISLAND_TOLERANCE) ? error : 0;
}

/* Under a stepped model a slight touch has no event. */
static bool surely_touched_nothing(const AuditWindow *window, const Judge *judge, const Member *island)
{
    for (size_t i = 0; i < window->last.bodies.count && !model_is_exact(judge->setup->model); i++) {
        const int64_t id = window->last.bodies.items[i].id;
        if (island_of(window, id) == island && !was_alone(window, judge->setup, id, id)) return false;
    }
    return true;
}

static void judge_island(const AuditWindow *window, const Judge *judge, const Member *island, Finding *first)
{
    const int64_t id = window->last.bodies.items[island->root].id;
    const double energy = energy_error(window, judge, island), momentum = momentum_error(judge, island);
    if ((energy == 0 && momentum == 0) || !surely_touched_nothing(window, judge, island)) return;
    const FindingKind kind = momentum > 0 ? FINDING_ISLAND_MOMENTUM : FINDING_ISLAND_ENERGY;
    finding_note(first, (Finding){kind, window->last.time, {id, id}, momentum > 0 ? momentum : energy, 0});
}

/* Both snapshots list the same links in the same order, unless a body has gone. Any new welds come last. */
void check_islands(const AuditWindow *window, const Judge *judge, Finding *first)
{
    const Snapshot *last = &window->last;
    if (!window->has_links || !(judge->span > 0) || judge->has_warned || !last->has_contacts) return;
    if (has_thermostat(judge->setup)) return;
    if (window->first.link_count > last->link_count || window->first.bodies.count != last->bodies.count) return;
    for (size_t i = 0; i < last->bodies.count; i++) {
        Member *island = island_of(window, last->bodies.items[i].id);
        if (is_untouched(island)) add_body(window, judge, island, last->bodies.items[i].id);
    }
    for (size_t i = 0; i < window->first.link_count; i++) {
        const SeenLink *const seen[] = {&window->first.links[i], &last->links[i]};
        if (seen[0]->index != seen[1]->index || seen[0]->link.parties[0] != seen[1]->link.parties[0]) return;
        Member *island = island_of_link(window, judge->setup, &seen[0]->link);
        if (is_untouched(island) && !seen[0]->state.broken) add_link(window, judge, island, seen);
    }
    for (size_t i = 0; i < last->bodies.count; i++) {
        const Member *island = &window->members[i];
        if (island->root == i && is_untouched(island) && !island->books.is_unknown && island->books.mass > 0)
            judge_island(window, judge, island, first);
    }
}
