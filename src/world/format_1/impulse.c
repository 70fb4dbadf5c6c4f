#include "world/format_1/engines.h"

#include "world/format_1/parts.h"

enum { CONTACT_BYTES = 36 };

static void skip_doubles(Archive *archive, int count)
{
    for (int i = 0; i < count; i++) archive_double(archive, &(double){0});
}

static void skip_flags(Archive *archive, int count)
{
    for (int i = 0; i < count; i++) archive_bool(archive, &(bool){false});
}

static void read_totals(Archive *archive, const Setup *setup, State *state)
{
    Totals *totals = &state->totals;
    archive_double(archive, &state->record.step);
    skip_doubles(archive, 2); /* The scene's length and acceleration. */
    skip_flags(archive, 1);
    format_1_read_tally(archive, &totals->tally);
    format_1_read_ledger(archive, &totals->ledger);
    format_1_read_flow(archive, setup, &state->flow);
    archive_doubles(archive, state->wall_impulses, setup->wall_count);
    archive_u64(archive, &state->record.sweeps);
    skip_doubles(archive, 1); /* The greatest speed. */
    archive_double(archive, &totals->peak_energy);
    skip_doubles(archive, 3); /* The noise in speeds, and two parts of the dissipated energy. */
    archive_double(archive, &totals->max_overlap);
    skip_flags(archive, 5); /* Whether the last step had an event or met the stop, and three warnings given. */
    for (int i = 0; i < 2; i++) archive_i64(archive, &totals->overlap_pair[i]);
    archive_require(archive, state->record.step > 0);
}

static void read_bodies(Archive *archive, BodyList *bodies)
{
    ARCHIVE_ARRAY(archive, bodies->items, bodies->count, FORMAT_1_BODY_BYTES);
    bodies->capacity = bodies->count;
    for (size_t i = 0; i < bodies->count && archive_good(archive); i++) format_1_read_body(archive, &bodies->items[i]);
}

/* A party was stored as a place in the list of bodies, or as a wall's id. */
static int64_t read_party(Archive *archive, const BodyList *bodies)
{
    int party;
    archive_int(archive, &party);
    if (party < 0) return party;
    return archive_require(archive, (size_t)party < bodies->count) ? bodies->items[party].id : 0;
}

/* One that was not held had just bounced, and has no history. An impulse is that of half a step. */
static void read_contact(Archive *archive, State *state)
{
    ContactHistory contact = {0};
    bool held, since_the_start;
    contact.a = read_party(archive, &state->bodies);
    contact.b = read_party(archive, &state->bodies);
    archive_doubles(archive, contact.force.axis, 3);
    archive_bool(archive, &held);
    archive_bool(archive, &contact.lasting);
    archive_bool(archive, &contact.slipping);
    archive_bool(archive, &since_the_start);
    if (!held || !archive_good(archive)) return;
    contact.force = vec3_scale(contact.force, 2 / state->record.step);
    contact.lasting |= since_the_start;
    archive_allocated(archive, state_add_contact(state, &contact, NULL));
}

void format_1_read_impulse(Archive *archive, const Setup *setup, State *state)
{
    size_t contacts;
    read_totals(archive, setup, state);
    read_bodies(archive, &state->bodies);
    archive_count(archive, &contacts, CONTACT_BYTES);
    for (size_t i = 0; i < contacts && archive_good(archive); i++) read_contact(archive, state);
    state->under_way = true;
}
