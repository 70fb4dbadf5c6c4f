/* Starting from a state alone: choosing the settings, and finding the first forces. */
#pragma once

#include "engines/spring/state.h"

/* From a scene as it was written. The state's bodies are this rank's share, from anywhere in space. */
carom_status spring_start_scene(const Host *host, Team *team, State *state, Spring **spring, Fault *fault);

/* The two halves of any start, between which the lists are built. The engine has its grains and the state's totals. */
carom_status start_before_lists(Spring *spring, Fault *fault);
carom_status start_after_lists(Spring *spring, const State *state, Fault *fault);
