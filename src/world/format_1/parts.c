#include "world/format_1/parts.h"

void format_1_read_sum(Archive *archive, Sum *sum)
{
    archive_double(archive, &sum->rounded);
    archive_double(archive, &sum->remainder);
}

void format_1_read_body(Archive *archive, Body *body)
{
    archive_doubles(archive, body->position.axis, 3);
    archive_doubles(archive, body->velocity.axis, 3);
    archive_doubles(archive, body->spin.axis, 3);
    archive_double(archive, &body->angle);
    archive_double(archive, &body->radius);
    archive_double(archive, &body->mass);
    archive_i64(archive, &body->id);
    archive_u32(archive, &body->kind);
    archive_u32s(archive, (uint32_t *)body->image, 3);
}

void format_1_read_tally(Archive *archive, Tally *tally)
{
    archive_double(archive, &tally->time);
    archive_u64(archive, &tally->collisions);
    archive_u64(archive, &tally->body_collisions);
    archive_u64(archive, &tally->steps);
    archive_u64(archive, &tally->effort);
    archive_double(archive, &tally->kinetic_integral);
    archive_double(archive, &tally->virial_integral);
}

void format_1_read_ledger(Archive *archive, Ledger *ledger)
{
    format_1_read_sum(archive, &ledger->dissipated);
    format_1_read_sum(archive, &ledger->work);
    for (int k = 0; k < 3; k++) format_1_read_sum(archive, &ledger->impulse.axis[k]);
    for (int k = 0; k < 3; k++) format_1_read_sum(archive, &ledger->angular_impulse.axis[k]);
    archive_u64(archive, &ledger->tunnelled);
    archive_u64(archive, &ledger->order_dependent);
}

void format_1_read_flow(Archive *archive, const Setup *setup, Flow *flow)
{
    for (size_t s = 0; s < setup->source_count; s++) {
        archive_u64(archive, &flow->sources[s].turns);
        archive_u64(archive, &flow->sources[s].poured);
        flow->poured += flow->sources[s].poured;
    }
    archive_u64(archive, &flow->removed);
}

void format_1_read_party_state(Archive *archive, carom_state *state)
{
    archive_doubles(archive, state->position, 3);
    archive_doubles(archive, state->velocity, 3);
    archive_doubles(archive, state->spin, 3);
    archive_double(archive, &state->angle);
}
