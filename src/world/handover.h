/* Under `model: auto` a run stays exact for as long as that is possible and affordable, and is then handed over.
 * The moment depends on the scene and on counted work alone, never on the clock, the samples or the end time. */
#pragma once

#include "world/world.h"

/* Tells the engine at which features another model waits to take over. Call it before the first one starts. */
void handover_prepare(carom_world *world);

/* Sets what a second of the run is worth, from the bodies at time 0. */
void handover_open_budget(carom_world *world, const BodyList *bodies);

/* Changes a new world from `events` to `rigid` if its bodies slide on a curve from the very start. */
carom_status handover_choose_start(carom_world *world, Fault *fault);

/* The effort at which the engine must pause for a review of the budget, or UINT64_MAX. */
uint64_t handover_next_review(const carom_world *world);

/* After a pause: reviews the budget if that is due, and hands the run over if it is spent. */
carom_status handover_review(carom_world *world, Fault *fault);

/* Changes the model, unless that one refuses. Fails only for lack of memory. */
carom_status handover_impose(carom_world *world, Model model, Fault *fault);

/* After the engine has failed with `fault`. Returns CAROM_OK if another model has taken over. If none has, it adds
 * to the message the models that could go on. */
carom_status handover_rescue(carom_world *world, Fault *fault);

/* What a second of a run with these bodies is worth, or 0 if it is worth any effort. */
double handover_budget_rate(const Setup *setup, const BodyList *bodies);

/* Before the model or the setup changes: inspects the engine, and settles the audit of the run so far. */
carom_status handover_close_audit(carom_world *world, Inspection *inspection, Fault *fault);

/* Lists a change of model that has just been made. */
void handover_note(carom_world *world, Model from, const char *reason);
