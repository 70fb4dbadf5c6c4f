#include "engines/events/commit.h"

#include "base/memory.h"
#include "engines/events/books.h"
#include "engines/events/group.h"
#include "engines/events/motion.h"

static void raise_noise(Member *member, double noise)
{
    member->noise = greater(noise, member->noise);
}

/* Where velocities have all but cancelled, what is left of them is round-off. Each body remembers how much of that
 * it may have, so that it is not taken for a new approach. */
static void note_noise(Group *group)
{
    const bool clean = group->impact && group->touch_count == 1 && !group->touches[0].lasting &&
                       group->touches[0].law.restitution >= NEARLY_PLASTIC;
    for (size_t k = 0; k < group->member_count; k++)
        if (group->members[k].took_part) group->members[k].noise = 0;
    for (size_t k = 0; k < group->touch_count && !clean; k++) {
        const Touch *touch = &group->touches[k];
        if (touch->impact.normal_impulse == 0 && touch->capture.normal_impulse == 0) continue;
        const ImpactBody *a = &group->members[touch->a].before, *b = &group->members[touch->b].before;
        const double kick = (touch->impact.normal_impulse + fabs(touch->capture.normal_impulse));
        const double speeds = taxicab_length(a->velocity) + taxicab_length(b->velocity);
        raise_noise(&group->members[touch->a],
                    SPEED_ROUND_OFF * lesser(kick * a->inverse_mass, speeds + kick * b->inverse_mass));
        raise_noise(&group->members[touch->b],
                    SPEED_ROUND_OFF * lesser(kick * b->inverse_mass, speeds + kick * a->inverse_mass));
    }
    for (size_t k = 0; k < group->member_count; k++) {
        const Member *member = &group->members[k];
        for (int axis = 0; axis < 3; axis++) {
            double *velocity = &group->bodies[k].velocity.axis[axis];
            const double cancelled = CANCELLED_VELOCITY * fabs(*velocity - member->before.velocity.axis[axis]);
            if (fabs(*velocity) <= greater(cancelled, member->noise / 4) && (cancelled > 0 || *velocity == 0))
                *velocity = 0;
        }
    }
    for (size_t k = 0; k < group->touch_count && group->impact && !clean; k++) {
        const Touch *touch = &group->touches[k];
        const double left = touch_closing(touch, group->bodies);
        if (!touch->lasting && left > 0) raise_noise(&group->members[touch->a], 2 * left);
    }
}

static bool prepare_holds(Simulation *sim)
{
    Group *group = sim->group;
    bool prepared = true;
    for (size_t k = 0; k < group->touch_count; k++)
        group->members[group->touches[k].a].link_count += group->touches[k].lasting;
    for (size_t k = 0; k < group->member_count && prepared; k++) {
        Member *member = &group->members[k];
        if (!member->held) continue;
        member->hold = allocate(1, sizeof(Hold) + member->link_count * sizeof(Link));
        prepared = member->hold != NULL;
        if (prepared)
            *member->hold = (Hold){member->acceleration, member->sway,  member->sways ? group->sway_wall : 0,
                                   member->sways,        group->review, 0};
    }
    for (size_t k = 0; k < group->member_count && !prepared; k++) release(group->members[k].hold);
    for (size_t k = 0; k < group->touch_count && prepared; k++) {
        const Touch *touch = &group->touches[k];
        Hold *hold = group->members[touch->a].hold;
        if (touch->lasting) hold->links[hold->link_count++] = touch->link;
    }
    return prepared;
}

static void start_flight(Simulation *sim, const Member *member, const ImpactBody *after)
{
    const uint32_t body = member->code;
    const double now = sim->group->time;
    Shell *shell = &sim->shells[body];
    Flight *flight = &sim->flights[body];
    drop_hold(sim, body);
    *flight = (Flight){member->start.position, now, after->velocity, flight->radius};
    shell->flags = (uint8_t)((shell->flags & ~BODY_NOISY) | (member->noise > 0 ? BODY_NOISY : 0));
    shell->changed = sim->serial;
    if (member->noise > 0) sim->noise[body] = member->noise;
    if (member->took_part) set_spin(sim, body, after->spin, now);
    if (member->took_part && sim->setup->events.collapse_time > 0) sim->last_impacts[body] = now;
    if (member->hold == NULL) return;

    set_hold(sim, body, member->hold);
    /* A flight holds the middle of the sway. */
    Path sway = path_of(sim, body, now);
    sway.position = sway.velocity = vec3(0, 0, 0);
    const PathPoint offset = path_at(&sway, 0);
    flight->position = vec3_sub(flight->position, offset.position);
    flight->velocity = vec3_sub(flight->velocity, offset.velocity);
}

static void book_touches(Simulation *sim)
{
    const Group *group = sim->group;
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        const Body *body = &group->members[touch->a].start;
        ImpactOutcome outcome = touch->impact;
        outcome_add(&outcome, &touch->capture);
        books_add_impulse(sim, touch->partner, vec3_add_scaled(body->position, touch->normal, -body->radius),
                          touch->reach, &outcome);
    }
}

/* A point has no diameter to measure round-off against, so what little has put it behind a surface is taken back. */
static void lift_points(Group *group)
{
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        if (touch->diameter > 0 || touch->gap >= 0 || -touch->gap > TRIGGER_SLACK * touch->touching) continue;
        Vec3 *position = &group->members[touch->a].start.position;
        *position = vec3_add_scaled(*position, touch->normal, -touch->gap);
    }
}

carom_status commit_group(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    note_noise(group);
    lift_points(group);
    if (!prepare_holds(sim)) return fail_memory(fault);
    books_advance(sim, &sim->books, group->time);
    book_touches(sim);
    sim->serial++;
    for (size_t k = 0; k < group->member_count && is_body(group->members[k].code); k++) {
        const Member *member = &group->members[k];
        if (!is_free(sim, member->code)) continue;
        books_close_flight(sim, &sim->books, member->code);
        start_flight(sim, member, &group->bodies[k]);
        books_open_flight(sim, &sim->books, member->code);
    }
    return CAROM_OK;
}

void count_group_event(Simulation *sim)
{
    const Group *group = sim->group;
    Books *books = &sim->books;
    bool between_bodies = false;
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        if (touch->impact.normal_impulse == 0) continue;
        between_bodies |= is_body(touch->partner);
        books->softened += touch->law.restitution != law_between(sim, touch->body, touch->partner)->restitution;
    }
    books->collisions += group->impact;
    books->other_events += !group->impact;
    books->wall_collisions += group->impact && !between_bodies;
    books->simultaneous += group->impact && group->touch_count > 1;
    books->ledger.order_dependent += group->order_dependent;
    books->capped += group->outcome.capped;
    books->extra_effort += group_effort(sim);
    sim->last_event = group->time;
    if (group->outcome.capped)
        journal_warn(sim->host->journal, "some simultaneous impacts did not end within the cap on sweeps, and were "
                                         "finished as plastic; counts.capped_impacts says how many");
}
