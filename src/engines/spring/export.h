/* The engine's present, in the terms of the portable state, and back. */
#pragma once

#include "engines/spring/impacts.h"

/* All ranks of a team call it together. Each gets its own share of the totals that ranks add up. */
void spring_export_totals(const Spring *spring, State *state);
void spring_import_totals(Spring *spring, const State *state);

/* For a rank whose team has one copy of the totals already: zeroes those that ranks add up. */
void spring_clear_share(Spring *spring);

/* This rank's, in the order in which their forces are added. */
void spring_export_contacts(const Spring *spring, HistoryVisitor *visit, void *context);

/* The contact is by id, and has no trace. */
Contact spring_import_contact(const Setup *setup, const ContactHistory *history);
ImpactTrace spring_import_impact(const OpenImpact *impact);
