/* Whether a lasting contact will go on for ever with the force that it has now. */
#pragma once

#include "rules/ending.h"

bool contact_is_steady(const RunFacts *facts, const ContactFacts *contact);
