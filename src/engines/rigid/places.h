/* A body has one contact for each place where it touches, however the walls are cut into pieces. */
#pragma once

#include "engines/rigid/state.h"

/* Marks as `spare` each touching point that adds nothing to the others between the same body and supports that move as
 * one: it lies on one of them, or on a flat stretch between two. Returns how many contacts the island would have if the
 * pieces of each such stretch were one. */
size_t mark_spare_points(const Rigid *rigid, Island island);

/* Marks as `hidden` the points that do not count as touching at all. Just before a smooth joint, the next piece is
 * within the touching distance and still closes, though the body will only meet it tangentially. And a face that lies
 * across the joints of one wall rests only on its two outermost points. */
void mark_hidden_points(const Rigid *rigid, Island island);

/* Whether the body comes to this contact along an arc that it was pressed to. */
bool continues_an_arc(const Rigid *rigid, Island island, const Contact *contact);

/* Where pieces of one wall have the same lasting point, as at a bend in a chain, gives all its load to the first. */
void merge_repeated_loads(const Rigid *rigid, Island island);

/* Whether the engine has started with the body at a smooth joint between what it lay on and this arc. Another model
 * finds such a joint a little late, and the slow approach that this leaves is no impact. */
bool enters_an_arc(const Rigid *rigid, Island island, const Contact *contact);
