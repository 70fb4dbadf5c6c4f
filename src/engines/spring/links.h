/* Rods, strings and springs.
 *
 * A rod or string is a damped spring, as stiff as the step allows. Under the adaptive step it is set for the longest
 * stride, and a second spring braces it in shorter ones, so it is far stiffer than a contact whenever there is an
 * impact. Links are taken one by one in the scene's order, on one thread. */
#pragma once

#include "engines/spring/scales.h"
#include "space/linkage.h"

/* What the same bits need of a link, beyond whether it is broken or slack. */
typedef union {
    struct {
        double force, damping_force; /* The second is a spring's. */
        double length, rate;         /* The rate is the mean over the last step. */
        double energy;
        double give; /* For now a rod or string is longer by this, as after a snap. It is taken up under load. */
        double brace, brace_stiffness; /* The first is its force. */
        double curvature;              /* See book_links. */
        Vec3 arms[2];                  /* As in LinkState. */

        /* While a string snaps taut. The speed is 0 at any other time. */
        double snap_time, snap_speed, snap_loss, snap_excess;
        carom_state before[2];
    };
    double values[39];
} LinkMemory;

typedef struct {
    const Link *link;
    bool broken, slack;
    uint32_t grains[2]; /* Where its bodies were last found, or NO_GRAIN for a wall or the world. */
    double mass;        /* Reduced, with each body's shared among its links, so that no mode is faster than one link. */
    LinkMemory memory;
    LinkGeometry geometry; /* As of the last forces. It is not saved. */
} SoftLink;

struct Links {
    size_t count, whole; /* The second leaves out the broken ones. */
    double fastest_rate; /* Of any spring: its frequency and its damping rate together. */
    LinkState *told;     /* For the rules, which read only `broken`. It lies behind the items. */
    SoftLink items[];
};

static inline bool has_whole_links(const Spring *spring)
{
    return spring->links != NULL && spring->links->whole > 0;
}

static inline void mark_broken(Links *links, SoftLink *own)
{
    own->broken = links->told[own - links->items].broken = true;
    own->memory.force = own->memory.energy = own->memory.snap_speed = 0;
    links->whole--;
}

static inline bool is_stiff(const SoftLink *own)
{
    return own->link->kind != LINK_SPRING;
}

static inline bool has_free_end(const Spring *spring, const SoftLink *own, int end)
{
    return own->grains[end] != NO_GRAIN && is_own_and_free(spring, own->grains[end]);
}

static inline double inverse_inertia(const Spring *spring, size_t grain)
{
    const double response = spring->grains.anchors[grain].spin_response;
    return response > 0 && spring->setup->dimension > 1 ? response / spring->grains.balls[grain].radius : 0;
}

/* The longest step that the run takes, which its rods and strings are set for. */
static inline double holding_step(const Spring *spring)
{
    return is_adaptive(spring) ? greater(spring->settings.longest_step, spring->settings.step) : spring->settings.step;
}

static inline double holding_stiffness(const SoftLink *own, double step)
{
    return own->mass * square(LINK_PHASE_PER_STEP / step);
}

/* ---- link_ends.c ---- */

/* Brings its `grains` up to date. Returns false if one of its bodies is gone. */
bool find_link_ends(Spring *spring, SoftLink *own);

/* As the grains are stored, with their velocities lagging. */
void stored_frames(const Spring *spring, const SoftLink *own, LinkFrame frames[2]);
LinkGeometry geometry_between(const Spring *spring, const Link *link, const Vec3 arms[2], const LinkFrame frames[2]);

/* Adds what a tension gives the run from outside to `rates`, and returns what it exerts on the link's wall, if any. */
Reaction add_link_rates(const Spring *spring, const SoftLink *own, double tension, Rates *rates);

void spring_read_link(Spring *spring, size_t index, LinkState *state);

/* The second is what they have dissipated in the part of a stride that has passed. */
typedef struct {
    double stored, lost_in_stride, momentum_squared;
} LinkEnergy;

LinkEnergy link_energy(const Spring *spring);

/* The least energy that counts as having moved. Bodies that only hang or stand move none but that of their sag. */
double least_link_energy(const Spring *spring);

/* ---- link_forces.c ---- */

/* Adds the tensions to the loads. `step` is how far the grains have just moved. */
void pull_links(Spring *spring, double step);

/* Once the loads are complete, and those on walls are about their pivots. */
void book_links(Spring *spring, double step);

/* Once the forces are found. */
carom_status check_pulleys(const Spring *spring, Fault *fault);

void explain_link_event(const Spring *spring, const PendingEvent *pending, Text *text);

/* ---- link_scales.c ---- */

/* Once the grains are there: finds the links' masses, and refuses an end that could not turn its body. */
carom_status weigh_links(Spring *spring, Fault *fault);

/* The first sets the drop and speed that links can give a body. The second sets the steps, from the other scales. Both
 * return false when out of memory. */
bool measure_link_reach(const Spring *spring, LinkScales *scales);
bool measure_link_steps(const Spring *spring, Scales *scales);

/* ---- link_start.c ---- */

/* These two return false when out of memory. The second needs the settings, and comes before the first forces. */
bool import_links(Spring *spring, const State *state);
bool start_links(Spring *spring, bool knows_forces);

void transfer_links(Archive *cache, Spring *spring);
