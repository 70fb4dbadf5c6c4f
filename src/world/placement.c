#include "world/placement.h"

#include "model/advice.h"
#include "space/geometry.h"
#include "space/overlap.h"

/* In diameters. For the exact models it is what twelve typed digits leave, and far below their audits' limits. */
static double overlap_allowed(Model model)
{
    return model == MODEL_IMPULSE ? 0.1 : 1e-11;
}

/* In diameters. So deep an overlap suggests that a key or its unit was misunderstood. */
static const double GROSS_OVERLAP = 0.1;

static carom_status refuse_overlap(const Setup *setup, const Overlap *overlap, Place place, Fault *fault)
{
    const bool is_gross = overlap->relative > GROSS_OVERLAP && place.line > 0;
    const char *hint = is_gross ? translate(fault->language, " (a `position` is the centre and a `radius` is half the "
                                                             "width, in metres unless they have a unit such as cm)")
                                : "";
    if (overlap->b < 0) {
        return refuse(fault, place, "body %s overlaps wall %s by %.6g m; move it to the wall's free side%s",
                      NAME_OF(setup, overlap->a), NAME_OF(setup, overlap->b), overlap->depth, hint);
    }
    if (setup->kinds[overlap->kind].from_file && place.line > 0) {
        refuse(fault, place,
               "bodies %s and %s overlap by %.6g m; if the file's numbers were rounded, add `repair: true` to "
               "this entry to shrink its radii just enough",
               NAME_OF(setup, overlap->a), NAME_OF(setup, overlap->b), overlap->depth);
        return advise_model(setup, MODEL_SPRING, FEATURE_NONE, fault);
    }
    return refuse(fault, place, "bodies %s and %s overlap by %.6g m; move them apart or make them smaller%s",
                  NAME_OF(setup, overlap->a), NAME_OF(setup, overlap->b), overlap->depth, hint);
}

/* A wall that faces the wrong way has every body behind it, so the first free one tells. */
static carom_status check_walls_face_bodies(const Setup *setup, const BodyList *bodies, Fault *fault)
{
    const Body *body = bodies->items, *const end = body + bodies->count;
    while (body < end && setup_kind(setup, body)->fixed) body++;
    const Wall *wall = body < end ? wall_that_hides(setup, body) : NULL;
    if (wall == NULL) return CAROM_OK;
    return refuse(fault, setup_kind(setup, body)->place,
                  "body %s overlaps wall %s, and lies wholly behind it; move it, or reverse the wall's `normal`, which "
                  "must point to the bodies",
                  NAME_OF(setup, body->id), wall->name);
}

static carom_status check_fit_in_period(const Setup *setup, const BodyList *bodies, Fault *fault)
{
    const double period = box_shortest_period(&setup->box);
    for (size_t i = 0; isfinite(period) && i < bodies->count; i++) {
        const Body *body = &bodies->items[i];
        if (2 * body->radius <= period || setup_kind(setup, body)->vertex_count > 0) continue;
        return refuse(fault, setup_kind(setup, body)->place,
                      "body %s is wider than the periodic box, so it overlaps itself; make the box larger",
                      NAME_OF(setup, body->id));
    }
    return CAROM_OK;
}

carom_status check_placement(const Setup *setup, const BodyList *bodies, const State *state, double time, Fault *fault)
{
    static const State first = {0};
    TRY(check_fit_in_period(setup, bodies, fault));
    if (setup->model == MODEL_SPRING) return CAROM_OK;

    if (state == NULL && time == 0 && bodies->count > 0) TRY(check_walls_face_bodies(setup, bodies, fault));
    if (state == NULL) state = &first;
    JoinedPairs joined = {0};
    BodySet set = body_set_of(bodies);
    set.walls = state->walls;
    set.joined = &joined;
    Overlap overlap;
    const bool searched = joined_pairs_gather(&joined, setup, state->links, state->welds, state->weld_count) &&
                          overlap_deepest(setup, &set, time, &overlap);
    joined_pairs_release(&joined);
    if (!searched) return fail_memory(fault);
    if (overlap.relative <= overlap_allowed(setup->model)) return CAROM_OK;
    return refuse_overlap(setup, &overlap, time == 0 ? setup->kinds[overlap.kind].place : (Place){0}, fault);
}
