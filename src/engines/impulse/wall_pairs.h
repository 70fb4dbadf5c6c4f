/* The broad phase for walls: which of them a body could touch. */
#pragma once

#include "engines/impulse/stepper.h"

/* Fills `wall_pairs`, from the balls in the scratch space that hold the bodies' paths. */
void impulse_find_wall_pairs(Stepper *stepper);

/* Adds to `neighbours` the walls that may come into a ball within `span` of the body's clock. */
void impulse_add_wall_neighbours(Stepper *stepper, Party body, Ball ball, double span);

/* After a piston's path has changed: adds to `neighbours` the bodies that it may meet in the step. */
void impulse_add_piston_neighbours(Stepper *stepper, Party piston);

/* Before bodies are renumbered. */
void impulse_forget_piston_neighbours(Stepper *stepper);

void impulse_piece_search_destroy(PieceSearch *search);
