/* Events, and their explanations. */
#pragma once

#include "contact/routh.h"
#include "engines/impulse/planar/parties.h"

/* A party to an event, which now has the twist that it leaves with. */
typedef struct {
    uint32_t party;
    Twist before;
} Witnessed;

/* What an impact did. The last four are of its first point. */
typedef struct {
    size_t sweeps, points;
    double closing_speed, loss;
    const Witnessed *struck; /* All that took an impulse. The event of a link names only its two ends. */
    size_t struck_count;
    PointImpact point; /* Its normal speed is 0 if it was solved together with other points. */
    Row normal, tangent;
    bool is_alone; /* Its two parties keep their sizes, and no link acts. */
} ImpactAccount;

/* Puts the bodies first, in order of id, and then the walls. */
void planar_sort_parties(const Planar *planar, Witnessed *parties, size_t count);

/* It sorts the parties. */
void planar_report(Planar *planar, carom_event_kind kind, double t, int64_t link, Witnessed *parties, size_t count,
                   const ImpactAccount *account);

void planar_report_link(Planar *planar, uint32_t tie, carom_event_kind kind, double t, double loss);

/* At the end of a step: the landings, and the contacts that began, ended, stuck or slipped. */
void planar_report_changes(Planar *planar);
