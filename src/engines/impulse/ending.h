/* Whether a run has come to its natural end. Both only read the state. */
#pragma once

#include "engines/impulse/stepper.h"

/* No free body moves or is about to. Spin does not count, as a ball can turn on the spot for ever. */
bool impulse_at_rest(Stepper *stepper);

/* Nothing more can ever touch, land, lift off, be poured or be removed. It errs towards false. */
bool impulse_has_finished(Stepper *stepper);
