/* Proofs that two things stay apart for ever. Each looks for a separating plane that neither will cross, and answers
 * "may" if it finds none. */
#pragma once

#include "rules/trajectory.h"

/* `body` is a body, and `other` a body or a wall. A contact that goes on as it is does not count as meeting. */
bool may_meet(const Setup *setup, const Trajectory *body, const Trajectory *other);

bool may_enter_sink(const Setup *setup, const Trajectory *body, const Sink *sink);
