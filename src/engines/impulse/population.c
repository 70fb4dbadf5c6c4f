#include "engines/impulse/population.h"

#include "base/memory.h"
#include "engines/impulse/contacts.h"

enum { REMOVED = INT32_MAX };

static bool is_drained(const Stepper *stepper, size_t index)
{
    return is_free(stepper, (Party)index) && flow_is_in_sink(stepper->setup, stepper->bodies.items[index].position);
}

static void renumber_contacts(Stepper *stepper, const Party *new_index)
{
    ContactList *contacts = &stepper->contacts;
    size_t kept = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        Contact contact = contacts->items[i];
        contact.pair =
            (Pair){new_index[contact.pair.a], contact.pair.b >= 0 ? new_index[contact.pair.b] : contact.pair.b};
        if (contact.pair.a != REMOVED && contact.pair.b != REMOVED) contacts->items[kept++] = contact;
    }
    contacts->count = kept;
    impulse_unlink_contacts(stepper);
    impulse_link_contacts(stepper);
}

static void drain(Stepper *stepper)
{
    BodyList *bodies = &stepper->bodies;
    size_t first = 0, kept = 0;
    while (first < bodies->count && !is_drained(stepper, first)) first++;
    if (first == bodies->count) return;
    Party *new_index = stepper->scratch;
    for (size_t i = 0; i < bodies->count; i++) {
        if (i >= first && is_drained(stepper, i)) {
            ledger_book_body(&stepper->ledger, stepper->setup, &bodies->items[i], -1);
            stepper->flow.removed++;
            new_index[i] = REMOVED;
            continue;
        }
        bodies->items[kept] = bodies->items[i];
        stepper->motions[kept] = stepper->motions[i];
        new_index[i] = (Party)kept++;
    }
    bodies->count = kept;
    renumber_contacts(stepper, new_index);
    stepper->eventful = true;
}

/* Sinks see only the ends of steps. */
static void warn_of_thin_sinks(const Stepper *stepper)
{
    const Setup *setup = stepper->setup;
    double thinnest = INFINITY;
    for (const Sink *sink = setup->sinks; sink < setup->sinks + setup->sink_count; sink++) {
        for (int k = 0; k < setup->dimension; k++) thinnest = lesser(sink->max.axis[k] - sink->min.axis[k], thinnest);
    }
    if (stepper->peak_speed * stepper->scales.step <= thinnest) return;
    journal_warn(stepper->journal, "a body can cross a sink within one step, and so escape it; "
                                   "make the sink thicker, or the step shorter");
}

static bool append(BodyList *list, const Body *body)
{
    if (!RESERVE(list->items, list->capacity, list->count + 1)) return false;
    list->items[list->count++] = *body;
    return true;
}

/* `near` is for the bodies in the way of the sources, and then the new ones. */
static bool pour(Stepper *stepper, BodyList *near)
{
    BodyList *bodies = &stepper->bodies;
    const size_t had = bodies->count;
    for (size_t i = 0; i < had; i++) {
        const Body *body = &bodies->items[i];
        if (flow_is_near_source(stepper->setup, body->position, body->radius) && !append(near, body)) return false;
    }
    const size_t in_the_way = near->count;
    bool complete = flow_pour(&stepper->flow, stepper->setup, stepper->journal, stepper->tally.time, near);
    for (size_t i = in_the_way; complete && i < near->count; i++) complete = append(bodies, &near->items[i]);
    if (!complete || !impulse_admit_bodies(stepper, had)) {
        bodies->count = had;
        return false;
    }
    for (size_t i = had; i < bodies->count; i++)
        ledger_book_body(&stepper->ledger, stepper->setup, &bodies->items[i], 1);
    return true;
}

void impulse_drain_and_pour(Stepper *stepper)
{
    if (stepper->setup->sink_count > 0) {
        warn_of_thin_sinks(stepper);
        drain(stepper);
    }
    if (stepper->setup->source_count == 0 || flow_next_turn(&stepper->flow, stepper->setup) > stepper->tally.time)
        return;
    BodyList near = {0};
    stepper->out_of_memory |= !pour(stepper, &near);
    body_list_release(&near);
}
