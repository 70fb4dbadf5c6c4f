/* Which engine runs a scene. */
#pragma once

#include "model/engine.h"

const EngineType *engine_type(Model model);

/* Whether `model` can express the scene, or else the reason. Making a world may still refuse its numbers. */
carom_status model_accepts(Model model, const Setup *setup, Fault *fault);

/* What `model: auto` stands for in this scene. */
Model model_by_default(const Setup *setup);

/* Adds the models that can express the scene to the message of a refusal. */
void suggest_models(const Setup *setup, Fault *fault);
