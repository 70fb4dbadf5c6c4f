/* The search for the modes of a planar Coulomb problem, shared by its two methods. */
#pragma once

#include "contact/coulomb_methods.h"

/* An active row's force is an unknown and its rate is 0. An idle row has no force. */
typedef enum { MODE_IDLE, MODE_ACTIVE, MODE_SLIDES_FORWARD, MODE_SLIDES_BACK } Mode;

typedef struct {
    CoulombProblem *problem;
    double *anchor, *softness, *unknowns, *factors;
    uint32_t *modes, *active_rows, *pivots;
    size_t active_count;
    double nudge;  /* For Lemke's method: see may_stick. */
    bool factored; /* The factors are those of the present modes. */
} Search;

static inline Mode sliding_mode(double direction)
{
    return direction > 0 ? MODE_SLIDES_FORWARD : MODE_SLIDES_BACK;
}

/* Gives the rows that are not active the forces that their modes call for, and updates the rates. */
void search_impose_modes(Search *search);

/* Solves and corrects the modes in turn: all that are wrong at first, and later only the worst.
 * Returns whether they came right. */
bool search_iterate_modes(Search *search, size_t block_changes);

/* Whether the forces obey every law, if less closely than round-off. */
bool search_is_nearly_lawful(const Search *search);

/* Finds the modes and forces by Lemke's method, whatever they were before. */
CoulombOutcome search_by_pivoting(Search *search);
