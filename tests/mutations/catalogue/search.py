"""Contacts and impacts that a search misses."""

from ..edits import Edit, Mutation, before, on_entry, swap
from .models import ALL, EVENTS, HARD, IMPULSE, RIGID, SPRING


def hide_pairs(condition: str) -> list[Edit]:
    """Keep from each engine's search the pairs whose ids {a} and {b} meet a condition. A wall's id is negative."""

    def hidden(a: str, b: str) -> str:
        return f"(({condition.format(a=a, b=b)}) || ({condition.format(a=b, b=a)}))"

    in_lanes = hidden("(int64_t)body", "(int64_t)list.bodies[first + k]")
    on_line = hidden("(int64_t)body", "(int64_t)shell->neighbours[side]")
    in_events = hidden("partner_id(body)", "partner_id(partner)")
    in_rigid = hidden("rigid->parts[a].body.id", "rigid->parts[b].body.id")
    in_spring = hidden("id_of(spring, pair.a)", "id_of(spring, pair.b)")
    at_wall = hidden("id_of(lister->spring, lister->grain)", "wall_id(wall)")
    in_impulse = hidden("id_of(stepper, pair.a)", "id_of(stepper, pair.b)")
    return [
        before(
            EVENTS + "predict_lanes.h",
            "sieve->on_course = on_course;",
            f"for (uint32_t k = 0; k < count; k++) on_course &= ~((uint64_t){in_lanes} << k);",
        ),
        before(
            EVENTS + "predict_lanes.h",
            "const LaneMask obstacles =",
            f"for (int side = 0; side < 2; side++) if {on_line} closing[side] = 0;",
        ),
        on_entry(EVENTS + "predict.c", "offer_partner", f"if {in_events} return;"),
        before(RIGID + "broad_phase.c", "PartPair pair = pair_of_parts", f"if {in_rigid} return;"),
        before(SPRING + "lists.c", "close.items[kept] = pair;", f"if {in_spring} continue;"),
        before(
            SPRING + "near_walls.c",
            "if (lister->spring->setup->wall_set->of_wall[wall].piece_count",
            f"if {at_wall} return;",
        ),
        before(
            IMPULSE + "broad_phase.c", "if (is_free(stepper, pair.a) && !moves_as_one(", f"if {in_impulse} continue;"
        ),
        on_entry(IMPULSE + "stepper.c", "impulse_add_pair", f"if {in_impulse} return;"),
    ]


SEARCH = [
    Mutation("pair-missed", "The search misses the first two bodies' pair.", ALL,
             hide_pairs("{a} == 0 && {b} == 1"), large=True),
    Mutation("many-pairs-missed", "The search misses one pair in 16.", ALL,
             hide_pairs("{a} >= 0 && {b} > {a} && ({a} + {b}) % 16 == 1"), large=True),
    Mutation("wall-missed-by-one", "The search misses the first wall for the first body.", ALL,
             hide_pairs("{a} == 0 && {b} == -1"), large=True),
    Mutation("wall-missed", "The search misses the first wall.", ALL,
             hide_pairs("{b} == -1"), large=True),
    Mutation("periodic-image-missed", "The search does not look across a periodic side.", ALL, [
        swap(EVENTS + "predict_lanes.h", "at_frontier * `sim->inverse_period[k]`", "0"),
        swap(RIGID + "broad_phase.c", "&balls, `&rigid->setup->box`", "&(Box){0}"),
        on_entry("space/ball_lanes.h", "nearest_along", "return separation;"),
        swap(IMPULSE + "broad_phase.c", "stepper->bodies.count, `&setup->box`", "({ static Box open; &open; })"),
    ], large=True),
    Mutation("search-stale", "The search is not renewed when paths change.", ALL, [
        swap(EVENTS + "loop_kernel.c", "bodies[k], `&scans[k]`", "&(Scan){.prediction.time = INFINITY}"),
        on_entry(RIGID + "broad_phase.c", "find_near_tracked", "if (rigid->tally.collisions > 0) return true;"),
        on_entry(SPRING + "lists.c", "lists_are_stale", "travel /= 10;"),
        on_entry(IMPULSE + "swept.c", "look_ahead", "return false;"),
    ], large=True),
    Mutation("event-skipped", "The first impact that is found is dropped.", HARD, [
        before(EVENTS + "queue_loop.h", "sim->frontier = greater(event.time",
               "static double dropped = -1; if (dropped < 0 && is_body(event.partner)) dropped = event.time;"
               "if (event.time == dropped) continue;"),
        before(RIGID + "time_of_impact.c", "step_end_at(step, scan.from, CAUSE_GEOMETRY, pair);",
               "static int found; if (found++ == 0) return;"),
        before(IMPULSE + "swept.c", "if (event.pair.a == event.pair.b || !still_meets(",
               "static int found; if (found++ == 0) continue;"),
    ], large=True),
]  # fmt: skip
