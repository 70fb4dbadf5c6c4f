#include "engines/events/record.h"

#include "engines/events/explain.h"
#include "engines/events/group.h"
#include "engines/events/motion.h"

static carom_party party_of(const Simulation *sim, uint32_t code, const ImpactBody *before, const ImpactBody *after)
{
    carom_party party = {.id = partner_id(code)};
    if (!is_body(code)) return party;
    Body body = body_in_box(sim, code, sim->last_event);
    party.before = party.after = body_state(&body);
    if (!is_free(sim, code)) return party;
    for (int k = 0; k < 3; k++) {
        party.before.velocity[k] = before->velocity.axis[k];
        party.before.spin[k] = before->spin.axis[k];
        party.after.velocity[k] = after->velocity.axis[k];
    }
    return party;
}

static void add_event(Simulation *sim, carom_event_kind kind, double energy_lost, const carom_party *parties,
                      size_t count)
{
    carom_event event = event_at(absolute_time(sim, sim->last_event), kind);
    event.party_count = count;
    event.energy_lost = energy_lost;
    event.order_dependent = kind == CAROM_IMPACT && count > 2 && sim->group->order_dependent;
    journal_add(sim->host->journal, &event, parties);
}

void record_blow(Simulation *sim, const Appointment *event, const Blow *blow)
{
    if (!journal_wants_events(sim->host->journal)) return;
    const uint32_t bodies[2] = {event->owner, event->partner};
    carom_party parties[2];
    for (int k = 0; k < 2; k++) {
        const ImpactBody after = {.velocity = sim->flights[bodies[k]].velocity};
        parties[bodies[k] > bodies[1 - k]] = party_of(sim, bodies[k], &blow->before[k], &after);
    }
    explain_blow(sim, event->owner, event->partner, blow);
    add_event(sim, CAROM_IMPACT, blow->outcome.dissipated, parties, 2);
}

/* Unless a capture followed, the bodies left the impact as they ended the event, with round-off cleaned away. */
static const ImpactBody *after_impact(const Group *group, size_t member)
{
    return group->members[member].held ? &group->members[member].struck : &group->bodies[member];
}

static void record_impact(Simulation *sim)
{
    Group *group = sim->group;
    size_t count = 0;
    double lost = 0;
    for (size_t k = 0; k < group->member_count; k++) {
        const Member *member = &group->members[k];
        if (member->took_part)
            group->parties[count++] = party_of(sim, member->code, &member->before, after_impact(group, k));
    }
    for (size_t k = 0; k < group->touch_count; k++) lost += group->touches[k].impact.dissipated;
    if (group->touch_count == 1) {
        const Blow blow = touch_blow(group, group->touches);
        explain_blow(sim, group->touches->body, group->touches->partner, &blow);
    } else {
        explain_group(sim);
    }
    add_event(sim, CAROM_IMPACT, lost, group->parties, count);
}

static void record_change(Simulation *sim, const Touch *touch, bool closes, double lost)
{
    const Group *group = sim->group;
    const uint32_t members[2] = {touch->a < touch->b ? touch->a : touch->b, touch->a < touch->b ? touch->b : touch->a};
    carom_party parties[2];
    for (int k = 0; k < 2; k++)
        parties[k] =
            party_of(sim, group->members[members[k]].code, after_impact(group, members[k]), &group->bodies[members[k]]);
    explain_change(sim, touch->body, touch->partner, closes, touch->link.force);
    add_event(sim, closes ? CAROM_REST : CAROM_LIFTOFF, lost, parties, 2);
}

void record_group(Simulation *sim)
{
    const Group *group = sim->group;
    if (!journal_wants_events(sim->host->journal)) return;
    if (group->impact) record_impact(sim);
    double lost = 0;
    for (size_t k = 0; k < group->touch_count; k++) lost += group->touches[k].capture.dissipated;

    /* One pair can touch in several places, which are next to each other in the list. */
    for (size_t first = 0, end; first < group->touch_count; first = end) {
        const Touch *touch = &group->touches[first];
        bool was_lasting = false, lasting = false;
        for (end = first;
             end < group->touch_count && group->touches[end].a == touch->a && group->touches[end].b == touch->b;
             end++) {
            was_lasting |= group->touches[end].was_lasting;
            lasting |= group->touches[end].lasting;
        }
        if (lasting == was_lasting) continue;
        record_change(sim, touch, lasting, lasting ? lost : 0);
        if (lasting) lost = 0;
    }
}
