/* Finding a body's next event, one partner at a time. It serves for all that the fast loop leaves out. */
#pragma once

#include "engines/events/simulation.h"

typedef struct {
    double time;
    uint32_t partner;
} Forecast;

/* Ties go to the lower number, as they do in the calendar. */
static inline void forecast_offer(Forecast *forecast, double time, uint32_t partner)
{
    if (time < forecast->time || (time == forecast->time && partner < forecast->partner))
        *forecast = (Forecast){time, partner};
}

Forecast forecast_carefully(const Simulation *sim, uint32_t body);

/* Offers the near walls, and the neighbours that do not fall freely. Returns whether the gap to any of them was
 * below `crowding` at the body's last event. */
bool forecast_obstacles(const Simulation *sim, uint32_t body, bool neighbours_too, double crowding, Forecast *forecast);

ALWAYS_INLINE void make_appointment(Simulation *sim, uint32_t body, Forecast forecast)
{
    if (LIKELY(forecast.time < INFINITY))
        calendar_add(&sim->calendar, (Appointment){forecast.time, body, forecast.partner, sim->serial});
}

/* Whether an appointment from the fast loop is a true impact, and not an approach that is lost in round-off. */
bool is_true_event(const Simulation *sim, const Appointment *event);
