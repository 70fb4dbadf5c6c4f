/* Readers of the four engines' parts of a format-1 checkpoint. Each fills a state that state_init has made.
 *
 * The bytes that they read are frozen, so they include no engine and use none of an engine's constants. They need
 * check only what keeps their own reading safe: the state is checked as a whole afterwards. */
#pragma once

#include "model/state.h"

void format_1_read_events(Archive *archive, const Setup *setup, State *state);
void format_1_read_spring(Archive *archive, const Setup *setup, State *state);
void format_1_read_impulse(Archive *archive, const Setup *setup, State *state);

/* The state is that at the start of a step. The run had been paused within that step, at `*paused_at`. */
void format_1_read_rigid(Archive *archive, const Setup *setup, State *state, double *paused_at);
