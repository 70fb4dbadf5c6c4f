/* The energy ledger changes at the instant of an impact, which lies between two samples. So a run that is traced pauses
 * just after each event. The audit then gives the ledger after it, and the event's own states give the one before. */
#include "base/memory.h"
#include "io/plot/trace.h"
#include "math/scalar.h"

/* Each costs an audit, and this many are about a pixel apart. */
enum { MOST_EVENTS = 500 };

bool trace_pauses_at_events(const Trace *trace, const carom_world *world)
{
    return trace->row_count > 0 && !trace->is_crowd && trace->paused_events < MOST_EVENTS && world->shared_io == NULL;
}

static void add_energies(LedgerRow *row, const Setup *setup, Body body, const carom_state *state, double sign)
{
    Inspection held = {0};
    body.position = vec3_of_array(state->position);
    body.velocity = vec3_of_array(state->velocity);
    body.spin = vec3_of_array(state->spin);
    inspection_add_body(&held, setup, &body);
    row->terms[TERM_KINETIC] += sign * sum_value(held.kinetic);
    row->terms[TERM_ROTATIONAL] += sign * sum_value(held.rotational);
    row->terms[TERM_POTENTIAL] += sign * sum_value(held.potential);
}

/* A body that has left the world is known from its track. */
static void add_party(LedgerRow *change, const Trace *trace, carom_world *world, const carom_party *party, bool leaves)
{
    Body present;
    const size_t track = trace_track_of(trace, party->id);
    const Body *body = world_find_body(world, party->id, &present);
    if (body == NULL && track < trace->track_count) body = &trace->tracks[track];
    if (body == NULL || body->kind >= world->setup.kind_count) return;
    add_energies(change, &world->setup, *body, &party->before, -1);
    if (!leaves) add_energies(change, &world->setup, *body, &party->after, 1);
}

/* The term that makes up for what the parties gain or lose. Where no work is done, that is only a model's own error. */
static LedgerTerm balancing_term(const carom_event *event, const LedgerRow *after)
{
    if (event->kind == CAROM_ENTER || event->kind == CAROM_LEAVE) return TERM_POTENTIAL;
    if (event->kind == CAROM_BREAK) return TERM_ELASTIC;
    return after->terms[TERM_WORK] != 0 ? TERM_WORK : TERM_KINETIC;
}

static LedgerRow change_in(const Trace *trace, carom_world *world, const carom_event *event, const LedgerRow *after)
{
    LedgerRow change = {.terms[TERM_DISSIPATED] = event->energy_lost};
    for (size_t k = 0; k < event->party_count; k++)
        add_party(&change, trace, world, carom_event_party(event, k), event->kind == CAROM_SINK);
    const LedgerTerm term = balancing_term(event, after);
    change.terms[term] += term == TERM_WORK ? ledger_balance(&change) : -ledger_balance(&change);
    return change;
}

/* The new jump starts with the earlier of the two, and holds the changes of both. */
static void merge_into(Jump *jump, const Jump *earlier)
{
    jump->before.time = lesser(earlier->before.time, jump->before.time);
    for (LedgerTerm term = 0; term < TERM_COUNT; term++)
        jump->before.terms[term] -= earlier->after.terms[term] - earlier->before.terms[term];
}

/* The samples themselves show a soft contact that lasts through two of them. */
static bool is_resolved(const Trace *trace, double start)
{
    return trace->row_count > 1 && trace->rows[trace->row_count - 2].time > start;
}

carom_status trace_jump(Trace *trace, carom_world *world, const carom_event *event, Fault *fault)
{
    if (!trace_pauses_at_events(trace, world)) return CAROM_OK;
    trace->paused_events++;
    const double start = world->tally.time - (event->duration > 0 ? event->duration : 0);
    if (is_resolved(trace, start)) return CAROM_OK;

    Jump jump = {.before.time = start};
    TRY(ledger_row_read(world, &jump.after, fault));
    const LedgerRow change = change_in(trace, world, event, &jump.after);
    for (LedgerTerm term = 0; term < TERM_COUNT; term++)
        jump.before.terms[term] = jump.after.terms[term] - change.terms[term];
    while (trace->jump_count > 0 && trace->jumps[trace->jump_count - 1].after.time >= start)
        merge_into(&jump, &trace->jumps[--trace->jump_count]);
    if (is_resolved(trace, jump.before.time)) return CAROM_OK;

    if (!RESERVE(trace->jumps, trace->jump_capacity, trace->jump_count + 1)) return fail_memory(fault);
    trace->jumps[trace->jump_count++] = jump;
    return CAROM_OK;
}

/* At one time the samples come after the jumps, but for the first, which is taken before anything happens. */
const LedgerRow *trace_next_row(const Trace *trace, LedgerCursor *cursor)
{
    const LedgerRow *sample = cursor->samples < trace->row_count ? &trace->rows[cursor->samples] : NULL;
    if (cursor->samples > 0 && cursor->corners < 2 * trace->jump_count) {
        const Jump *jump = &trace->jumps[cursor->corners / 2];
        const LedgerRow *corner = cursor->corners % 2 == 0 ? &jump->before : &jump->after;
        if (sample == NULL || corner->time <= sample->time) {
            cursor->corners++;
            return corner;
        }
    }
    cursor->samples += sample != NULL;
    return sample;
}

void trace_transfer_jumps(Archive *archive, Trace *trace)
{
    archive_u64(archive, &trace->paused_events);
    ARCHIVE_ARRAY(archive, trace->jumps, trace->jump_count, sizeof(Jump));
    for (size_t i = 0; i < trace->jump_count; i++) {
        ledger_row_transfer(archive, &trace->jumps[i].before);
        ledger_row_transfer(archive, &trace->jumps[i].after);
    }
    if (archive->loading) trace->jump_capacity = trace->jump_count;
}
