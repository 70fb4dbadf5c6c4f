#include "engines/events/forecast.h"

#include "engines/events/encounter.h"
#include "engines/events/motion.h"
#include "engines/events/shells.h"

typedef struct {
    const Simulation *sim;
    Forecast *forecast;
    double crowding;
    bool crowded;
} Outlook;

static void offer_partner(void *context, uint32_t body, uint32_t partner)
{
    Outlook *outlook = context;
    const Contact contact = next_contact(outlook->sim, body, partner, outlook->forecast->time);
    outlook->crowded |= contact.first_gap <= outlook->crowding;
    forecast_offer(outlook->forecast, contact.time, contact.unsettled ? REVIEW_CONTACTS : partner);
}

static double time_of_renewal(const Simulation *sim, uint32_t body)
{
    const Shell *shell = &sim->shells[body];
    if (sim->dimension == 1 || shell->radius == INFINITY) return INFINITY;
    const Path path = path_of(sim, body, sim->frontier);
    const PathPoint point = path_at(&path, 0);
    const Lanes offset = nearest_copy(sim, lanes_of(vec3_sub(point.position, shell->centre)));
    const double room = shell->radius - radius_at(sim, body, sim->frontier);
    if (sim->motion == MOTION_STRAIGHT)
        return sim->frontier + time_within(offset, lanes_of(point.velocity), STRAIGHT_SHARE * room);
    /* A wave strays from the tangent, not from the chord, and so four times as far. */
    const double bending = vec3_length(path.acceleration) + 4 * path_wobble(&path);
    return sim->frontier + time_within_bent(offset, lanes_of(point.velocity), lanes_of(path.acceleration), bending,
                                            growth_of(sim, body), room);
}

Forecast forecast_carefully(const Simulation *sim, uint32_t body)
{
    /* A body that never changes can leave the forecasts to its partners. */
    if (has_flag(sim, body, BODY_FIXED) && growth_of(sim, body) == 0) return (Forecast){INFINITY, RENEW_SHELL};
    Forecast forecast = {time_of_renewal(sim, body), RENEW_SHELL};
    if (has_flag(sim, body, BODY_HELD)) forecast_offer(&forecast, sim->holds[body]->review, REVIEW_CONTACTS);
    Outlook outlook = {sim, &forecast, 0, false};
    visit_near_partners(sim, body, offer_partner, &outlook);
    return forecast;
}

bool forecast_obstacles(const Simulation *sim, uint32_t body, bool neighbours_too, double crowding, Forecast *forecast)
{
    Outlook outlook = {sim, forecast, crowding, false};
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    for (uint32_t k = 0; neighbours_too && k < list.count; k++)
        if (signbit(sim->flights[list.bodies[k]].radius)) offer_partner(&outlook, body, list.bodies[k]);
    visit_near_walls(sim, body, offer_partner, &outlook);
    return outlook.crowded;
}

bool is_true_event(const Simulation *sim, const Appointment *event)
{
    if (!is_body(event->partner)) return true;
    if (signbit(sim->flights[event->owner].radius) || signbit(sim->flights[event->partner].radius)) return true;
    return next_contact(sim, event->owner, event->partner, INFINITY).time == event->time;
}
