/* A step is taken in parts where it is too long for the links, or for contacts that sink or spin. */
#pragma once

#include "engines/impulse/planar/state.h"

/* Links may take a step in up to the first number of parts, and contacts in up to the second. */
enum { MOST_PARTS = 64, MOST_PARTS_FOR_CONTACTS = 8 };

double planar_parts_needed(const Planar *planar);

/* Asks that the next step to be planned be taken in at least so many parts, up to MOST_PARTS_FOR_CONTACTS. */
void planar_ask_for_parts(Planar *planar, double parts);

/* After the sweep. The default step was chosen before any impact set a polygon spinning, so this asks for parts if one
 * that leans on something spins too fast for it. */
void planar_note_spinning_contacts(Planar *planar);

/* Chooses the parts of the step that begins at that time. */
void planar_plan_step(Planar *planar, double time);

/* For a run that arrives with its links pulled straight. The next function would notice that only after the first
 * solves, whose huge forces add energy and cut the steps into many parts. */
void planar_let_links_give(Planar *planar);

/* After an opening solve whose tension the part cannot hold, cuts the rest of the step finer and solves again. */
void planar_hold_tension(Planar *planar);
