/* The outputs that log a run; docs/results.md and docs/measures.md list their columns. */
#pragma once

#include "io/output/output.h"

extern const OutputType events_output, binary_events_output, series_output;
extern const OutputType contacts_output, pvd_contacts, vtp_contacts;
