/* Whether segments close off a part of the box, which the measures of a gas would wrongly count as its room. */
#pragma once

#include "model/journal.h"
#include "model/setup.h"

void warn_of_compartments(const Setup *setup, Journal *journal);
