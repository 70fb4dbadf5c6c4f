/* The bodies that are in touch with an event, directly or through one another, at its instant.
 * An event is worked out here in full before anything in the simulation changes. */
#pragma once

#include "engines/events/encounter.h"

/* A free body, or a fixed body or wall that one touches. */
typedef struct {
    uint32_t code;             /* As for a partner. */
    Body start;                /* Of a wall, only the velocity. */
    ImpactBody before, struck; /* Around the impact. The group's `bodies` go on to the end of the event. */
    bool took_part;
    double noise;
    bool held, sways;
    Vec3 acceleration, sway;
    Hold *hold; /* Its new one. */
    size_t link_count;
} Member;

typedef struct {
    uint32_t body, partner; /* `body` is free, and the lower of two free bodies. */
    uint32_t a, b;          /* The same, as members. */
    Vec3 normal;
    double gap, reach, diameter, touching, stillness;
    bool curved;
    SegmentPart part;
    double along, length;
    Vec3 tangent;
    ImpactLaw law;
    ImpactOutcome impact, capture;
    bool was_lasting, lasting;
    Link link;
} Touch;

struct Group {
    double time;
    Member *members; /* By code. */
    Touch *touches;  /* By the numbers of their bodies. */
    size_t member_count, touch_count;
    bool found_trigger, out_of_memory;
    bool impact, order_dependent;
    bool at_start; /* It is being settled as the engine starts, which is no event. */
    bool unsolved; /* The solver found no impulses or forces that satisfy the contacts. */
    ClusterOutcome outcome;
    double review;
    uint32_t sway_wall;

    /* For the solver and the journal, each as long as `members` or `touches`. */
    ImpactBody *bodies, *trial;
    TouchingPair *pairs;
    uint32_t *touch_of_pair;
    carom_party *parties;
    size_t member_capacity, touch_capacity, body_capacity, trial_capacity, pair_capacity, index_capacity,
        party_capacity;
};

void group_destroy(Group *group);

/* Gathers what touches `body`, which is free, and its partner if that is a body or wall. False for want of memory. */
bool group_gather(Simulation *sim, uint32_t body, uint32_t partner, double time);

/* What the event has cost since it was gathered. */
uint64_t group_effort(const Simulation *sim);

static inline double touch_closing(const Touch *touch, const ImpactBody *bodies)
{
    return closing_speed(&bodies[touch->a], &bodies[touch->b], &touch->law);
}

/* Adds a touch to a problem for the solver. */
static inline TouchingPair *cluster_add_touch(Cluster *cluster, Group *group, size_t index)
{
    const Touch *touch = &group->touches[index];
    group->touch_of_pair[cluster->pair_count] = (uint32_t)index;
    cluster->pairs[cluster->pair_count] = (TouchingPair){.a = touch->a, .b = touch->b, .law = touch->law};
    return &cluster->pairs[cluster->pair_count++];
}

static inline Cluster empty_cluster(const Group *group, ImpactBody *bodies)
{
    return (Cluster){bodies, group->pairs, group->member_count, 0};
}

void outcome_add(ImpactOutcome *sum, const ImpactOutcome *part);

/* The impact of a group with one touch. */
static inline Blow touch_blow(const Group *group, const Touch *touch)
{
    const Member *a = &group->members[touch->a], *b = &group->members[touch->b];
    return (Blow){{a->before, b->before}, {a->struck, b->struck}, touch->law, touch->impact};
}
