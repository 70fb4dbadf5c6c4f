#include "world/format_1/engines.h"
#include "world/format_1/parts.h"
#include "world/format_1/world.h"

/* The numbers of the choices that format 1 had, and the totals in a row of its meter before the walls'. */
enum { EVENT_KINDS = 5, ENDINGS = 11, FAILING_STATUSES = 5, MOST_MARKS = 128, METER_TOTALS = 6 };

_Static_assert((int)METER_TOTALS == METER_FIRST_WALL && (int)MOST_MARKS <= METER_MAX_BLOCKS,
               "the meter's rows are read as they lie");

static void read_event(Archive *archive, Journal *journal)
{
    carom_event event = {0};
    archive_double(archive, &event.time);
    event.kind = archive_choice(archive, 0, EVENT_KINDS);
    archive_bool(archive, &event.order_dependent);
    double *const numbers[] = {&event.energy_lost, &event.duration, &event.peak_force, &event.peak_overlap,
                               &event.restitution};
    for (size_t k = 0; k < COUNT_OF(numbers); k++) archive_double(archive, numbers[k]);
    archive_count(archive, &event.party_count, 168);

    Entry *entry = journal_restore_event(journal, &event);
    if (!archive_allocated(archive, entry != NULL)) return;
    for (size_t i = 0; i < event.party_count; i++) {
        archive_i64(archive, &entry->parties[i].id);
        format_1_read_party_state(archive, &entry->parties[i].before);
        format_1_read_party_state(archive, &entry->parties[i].after);
    }
}

static void read_journal(Archive *archive, Journal *journal)
{
    size_t events = 0;
    archive_count(archive, &events, 58);
    for (size_t i = 0; i < events && archive_good(archive); i++) read_event(archive, journal);
    archive_bool(archive, &journal->history_cut);
    ARCHIVE_ARRAY(archive, journal->warnings, journal->warning_count, 8);
    journal->warning_capacity = journal->warning_count;
    for (size_t i = 0; i < journal->warning_count; i++) archive_text(archive, &journal->warnings[i]);
    archive_text(archive, &journal->first_failure);
}

static void read_moment(Archive *archive, Moment *moment)
{
    archive_double(archive, &moment->time);
    archive_u64(archive, &moment->collisions);
}

static void read_balance(Archive *archive, Balance *balance)
{
    archive_double(archive, &balance->worst);
    archive_double(archive, &balance->scale);
    archive_bool(archive, &balance->failing);
    read_moment(archive, &balance->since);
}

static void read_auditor(Archive *archive, Auditor *auditor)
{
    archive_double(archive, &auditor->initial_energy);
    archive_double(archive, &auditor->initial_potential);
    archive_doubles(archive, auditor->initial_momentum.axis, 3);
    archive_doubles(archive, auditor->initial_angular_momentum.axis, 3);
    archive_u64(archive, &auditor->initial_bodies);
    archive_u64(archive, &auditor->fixed_bodies);
    format_1_read_ledger(archive, &auditor->edits);
    read_balance(archive, &auditor->energy);
    read_balance(archive, &auditor->momentum);
    read_balance(archive, &auditor->angular_momentum);
    archive_double(archive, &auditor->max_overlap);
    archive_i64(archive, &auditor->overlap_pair[0]);
    archive_i64(archive, &auditor->overlap_pair[1]);
    read_moment(archive, &auditor->overlap_seen);
    archive_u64(archive, &auditor->inspected_at_effort);
}

static void read_meter(Archive *archive, Meter *meter, const Setup *setup)
{
    if (!archive_allocated(archive, meter_init(meter, setup, 0))) return;
    archive_double(archive, &meter->spacing);
    meter->mark_count = (size_t)archive_choice(archive, 0, MOST_MARKS + 1);
    archive_doubles(archive, meter->rows, (meter->mark_count + 1) * meter->columns);
}

static void read_failure(Archive *archive, carom_error *failure)
{
    failure->status = archive_choice(archive, 0, FAILING_STATUSES);
    size_t length = 0;
    archive_count(archive, &length, 1);
    if (archive_require(archive, length < sizeof failure->message)) archive_bytes(archive, failure->message, length);
}

void format_1_read_books(Archive *archive, carom_world *world)
{
    read_journal(archive, &world->journal);
    read_auditor(archive, &world->auditor);
    read_meter(archive, &world->meter, &world->setup);
    archive_double(archive, &world->time_scale);
    world->ending = archive_choice(archive, 0, ENDINGS);
    if (world->ending == ENDING_FAILURE) read_failure(archive, &world->failure);
}

void format_1_read_state(Archive *archive, const Setup *setup, State *state, double *saved_at)
{
    *saved_at = 0;
    *state = (State){0};
    if (!archive_require(archive, last_impact_count(setup) <= archive_left(archive))) return;
    if (!archive_allocated(archive, state_init(state, setup))) return;
    state->under_way = true;
    if (setup->model == MODEL_EVENTS) format_1_read_events(archive, setup, state);
    if (setup->model == MODEL_RIGID) format_1_read_rigid(archive, setup, state, saved_at);
    if (setup->model == MODEL_SPRING) format_1_read_spring(archive, setup, state);
    if (setup->model == MODEL_IMPULSE) format_1_read_impulse(archive, setup, state);
}
