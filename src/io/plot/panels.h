/* The charts of a run. The caller sets each chart's stream, frame and title. */
#pragma once

#include "io/output/output.h"
#include "io/plot/chart.h"
#include "io/plot/trace.h"

/* ---- motion.c ---- */

/* Widens the two ranges, which start empty, to hold the run's picture. Several runs may share them. */
void motion_extent(const Trace *trace, carom_world *world, Range *x, Range *y);

/* A space-time diagram in 1D, paths with strobed outlines in 2D, and their projection in 3D.
 * The world is at the trace's end. */
void draw_motion(Chart *chart, const Trace *trace, carom_world *world, Range x, Range y);

/* Velocity along x against time. */
void draw_velocity_curves(Chart *chart, const Trace *trace, const Setup *setup);

/* ---- run_plot.c ---- */

extern const OutputType plot_output;
