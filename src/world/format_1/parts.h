/* The pieces that several parts of a format-1 checkpoint share. */
#pragma once

#include "model/state.h"

enum { FORMAT_1_BODY_BYTES = 120 };

void format_1_read_sum(Archive *archive, Sum *sum);
void format_1_read_body(Archive *archive, Body *body);
void format_1_read_tally(Archive *archive, Tally *tally);
void format_1_read_ledger(Archive *archive, Ledger *ledger);
void format_1_read_flow(Archive *archive, const Setup *setup, Flow *flow);
void format_1_read_party_state(Archive *archive, carom_state *state);
