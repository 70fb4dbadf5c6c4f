/* The two tables that log a run; docs/results.md lists their columns. */
#pragma once

#include "io/output/output.h"

extern const OutputType events_output, binary_events_output, series_output;
