/* Holding impacts and lasting contacts to the laws that the scene asked for. Each check notes what it finds. */
#pragma once

#include "audit/finding.h"
#include "audit/party.h"
#include "audit/window.h"

typedef struct {
    double time, duration; /* The duration is 0 between hard bodies. */
    Party *before, *after; /* Bodies first, then walls. */
    size_t count;
    bool is_unsupported; /* None of them is known to have had another contact. */
} SeenImpact;

/* These may reorder the parties and move them to other periodic images. */
void check_hard_impact(const Judge *judge, SeenImpact *impact, Finding *first);

/* Of two that touched nothing else meanwhile. */
void check_soft_impact(const Judge *judge, SeenImpact *impact, Finding *first);

/* `force` is the sum over the points at which the two touch with one normal. */
Finding check_contact(const Judge *judge, double time, Party a, Party b, const ContactForce *force);

static inline Finding impact_finding(const SeenImpact *impact, FindingKind kind, double seen, double expected)
{
    return (Finding){kind, impact->time, {impact->before[0].id, impact->before[1].id}, seen, expected};
}

/* Of the two parties of an impact, puts one that can move first. */
static inline void put_free_party_first(SeenImpact *impact)
{
    if (impact->before[0].mass > 0 || impact->before[1].id < 0) return;
    Party *const lists[] = {impact->before, impact->after};
    for (int k = 0; k < 2; k++) {
        const Party fixed = lists[k][0];
        lists[k][0] = lists[k][1];
        lists[k][1] = fixed;
    }
}

/* The overlap that the model may reach, in diameters. */
double allowed_overlap(const Setup *setup);
