/* Fixed bodies that move are walls to an engine. Here they become bodies again, for results and trajectories. */
#pragma once

#include "model/setup.h"

typedef struct {
    /* Its id follows those of all other bodies, and is no engine's. The kind of a polygon has lost its vertices. */
    Body body;
    const char *name;
    size_t vertex_count;
} CarriedBody;

typedef void CarriedVisitor(void *context, const CarriedBody *carried);

size_t carried_body_count(const Setup *setup);

/* In the scene's order, as they are at that time. */
void visit_carried_bodies(const Setup *setup, double time, CarriedVisitor *visit, void *context);

double carried_body_volume(const Setup *setup, const Wall *wall);
