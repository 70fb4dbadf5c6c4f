/* The working for an impact at several contacts between round bodies. */
#pragma once

#include "working/coupled.h"

typedef struct {
    int64_t ids[2];
    ImpactLaw law;
    Vec3 impulse; /* On the first, in all. */
} ListedContact;

/* It starts zeroed. Contacts go in the order in which they would be taken one at a time. */
typedef struct {
    Colliders colliders;
    ListedContact contacts[MOST_LISTED];
    size_t contact_count;
    double work;
} SeveralContacts;

void several_add(SeveralContacts *several, ListedContact contact);

typedef enum {
    TAKEN_IN_ORDER,
    TAKEN_TOGETHER,
    TAKEN_OTHERWISE /* More than the law of impact has acted, so the pairs cannot be followed one by one. */
} ContactOrder;

void say_several_contacts(Working working, SeveralContacts *several, ContactOrder order);

/* The same, balances and all, for impulses. It says nothing and returns false unless each is at a smooth contact of two
 * of the bodies, and passes through their centres. */
bool say_central_impulses(Working working, const Colliders *bodies, const CoupledImpulses *impulses);

/* For an impact of which the outcome is known, and where impulses could act. If those do not account for it, as when
 * there is friction, it gives the net changes. */
void say_changes_by(Working working, Colliders *bodies, CoupledImpulses *possible, double lost);
