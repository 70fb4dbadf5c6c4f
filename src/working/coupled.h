/* The working for impulses that act together, at several contacts or through links. */
#pragma once

#include "working/balance.h"

typedef enum { BLOW_CONTACT, BLOW_FRICTION, BLOW_STRING, BLOW_HOLD } BlowKind;

/* One of those impulses. A link may give several, and friction comes after the contacts of its pair. */
typedef struct {
    BlowKind kind;
    int64_t ids[2];
    const char *link;   /* NULL for a contact, and for a weld that was made by sticking. */
    Vec3 directions[2]; /* On each party. Both are 0 for a couple, which turns the first anticlockwise. */
    Vec3 levers[2];     /* From each centre to where it acts. */
    double drive;       /* The speed against it that comes from no listed party. */
    double restitution, friction;
    double amount;
} Blow;

enum { MOST_BLOWS = 16 };

/* It starts zeroed. */
typedef struct {
    Blow listed[MOST_BLOWS];
    size_t count, omitted;
} Blows;

void blows_add(Blows *blows, Blow blow);

/* Finds the amounts that account for the colliders' changes, and drops the blows that get none. Returns false if there
 * are no such amounts. */
bool blows_find_amounts(Working working, const Colliders *colliders, Blows *blows);

/* Derives the impulses where linear equations fix them, and else gives them with the conditions that they meet. Then
 * derives the new velocities. The colliders must be tidy. */
void say_blows(Working working, const Colliders *colliders, const Blows *blows);

/* Of those, only the work that is done by what drives them. It says nothing if there is none. */
void say_work_of_blows(Working working, const Colliders *colliders, const Blows *blows);
