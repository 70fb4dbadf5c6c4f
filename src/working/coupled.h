/* The working for impulses that act together, at several contacts or through links. */
#pragma once

#include "working/balance.h"

typedef enum { IMPULSE_OF_CONTACT, IMPULSE_OF_FRICTION, IMPULSE_OF_STRING, IMPULSE_OF_HOLD } ImpulseKind;

/* One of those impulses. A link may give several, and friction comes after the contacts of its pair. */
typedef struct {
    ImpulseKind kind;
    int64_t ids[2];
    const char *link;   /* NULL for a contact, and for a weld that was made by sticking. */
    Vec3 directions[2]; /* On each party. Both are 0 for a couple, which turns the first anticlockwise. */
    Vec3 levers[2];     /* From each centre to where it acts. */
    double drive;       /* The speed against it that comes from no listed party. */
    double restitution, friction;
    double amount;
} CoupledImpulse;

enum { MOST_IMPULSES = 16 };

/* It starts zeroed. */
typedef struct {
    CoupledImpulse listed[MOST_IMPULSES];
    size_t count, omitted;
} CoupledImpulses;

void coupled_add(CoupledImpulses *impulses, CoupledImpulse impulse);

/* Finds the amounts that account for the colliders' changes, and drops the impulses that get none. Returns false if
 * there are no such amounts. */
bool coupled_find_amounts(Working working, const Colliders *colliders, CoupledImpulses *impulses);

/* Derives the impulses where linear equations fix them, and else gives them with the conditions that they meet. Then
 * derives the new velocities. The colliders must be tidy. */
void say_impulses(Working working, const Colliders *colliders, const CoupledImpulses *impulses);

/* Of those, only the work that is done by what drives them. It says nothing if there is none. */
void say_work_of_impulses(Working working, const Colliders *colliders, const CoupledImpulses *impulses);
