/* Which other model a message may name. No message names one of its own accord: it asks here, so that the advice works
 * for the scene in hand. */
#pragma once

#include "base/text.h"
#include "model/features.h"

/* From the most exact to the most forgiving. A run only ever moves along it, and advice keeps its order. */
extern const Model model_succession[MODEL_COUNT];

/* Whether the model would leave out a key that `auto` must honour. */
bool model_drops_physics(const Setup *setup, FeatureSet features, Model model);

/* Whether `model` is not the scene's present one, takes all that is written in the scene, and has `need` in full.
 * `need` may be FEATURE_NONE. */
bool model_would_help(const Setup *setup, Model model, SceneFeature need);

/* Adds " (to go on, use model: a or model: b)" to a failure's message. Bit m of `models` stands for model m, and with
 * none the message stays as it is. */
void advise_models(unsigned models, Fault *fault);

/* The same with `model` alone, if that would help. Returns the fault's status. */
carom_status advise_model(const Setup *setup, Model model, SceneFeature need, Fault *fault);
