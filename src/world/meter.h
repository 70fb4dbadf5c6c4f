/* Time averages, with error bars from blocking (Flyvbjerg and Petersen 1989).
 *
 * The meter notes the engine's running totals at evenly spaced marks. When it has too many it drops every
 * other one, so its memory is bounded and the marks do not depend on when the run will end. */
#pragma once

#include "model/enclosure.h"
#include "model/ledger.h"

/* NaN where there is no such quantity, or for the error too little data. */
typedef struct {
    double mean, error;
} Estimate;

typedef struct {
    Estimate temperature, pressure, compressibility, collision_rate;
} Averages;

/* The running totals in a row. The walls' impulses come last. */
enum { METER_TIME, METER_KINETIC, METER_VIRIAL, METER_COLLISIONS, METER_BODIES, METER_BODY_TIME, METER_FIRST_WALL };

enum { METER_MAX_BLOCKS = 128 };

typedef struct {
    double start, spacing;
    size_t columns;    /* Numbers in a row. */
    size_t mark_count; /* Rows kept. One more row holds the present. */
    double *rows;
} Meter;

bool meter_init(Meter *meter, const Setup *setup, double spacing);
void meter_release(Meter *meter);

double meter_next_mark(const Meter *meter);

/* Notes the present totals, and if `is_mark` keeps them. */
void meter_note(Meter *meter, const Tally *tally, const double *wall_impulses, double free_bodies, bool is_mark);

/* The time that the averages are over. */
Interval meter_interval(const Meter *meter);

Averages meter_averages(const Meter *meter, const Setup *setup);
Estimate meter_wall_force(const Meter *meter, size_t wall);
