/* The working behind each event. Call these only if the journal wants explanations. */
#pragma once

#include "engines/rigid/impact_account.h"

/* These are of an impact whose new velocities are still in `twists`, and its loss in `new_terms`. `struck` is a contact
 * or string that took an impulse. */
void explain_impact(const Rigid *rigid, const Settling *settling, const Contact *struck, const ImpactAccount *account);
void explain_weld(const Rigid *rigid, const Settling *settling);

void explain_contact_change(const Rigid *rigid, const Settling *settling, const Contact *contact,
                            carom_event_kind kind);
