#include "engines/impulse/planar/population.h"

#include "engines/impulse/planar/distant.h"
#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/neighbours.h"
#include "engines/impulse/planar/nets.h"
#include "engines/impulse/planar/sleep.h"
#include "engines/impulse/planar/widening.h"
#include "space/flow.h"

void planar_read_walls(const Planar *planar, WallState *walls)
{
    for (size_t w = 0; w < planar->setup->wall_count; w++) {
        walls[w] = planar->walls[w];
        if (!planar->parties[w + 1].free) continue;
        walls[w].offset = planar->parties[w + 1].angle;
        walls[w].speed = planar->movers[w + 1].twist.angular;
    }
}

static Body read_body(void *engine, size_t index)
{
    const Planar *planar = engine;
    return planar_body(planar, (uint32_t)(planar->first_body + index));
}

/* Each flight has been tested against the sinks as it ended. */
static void view_body(void *engine, size_t index, FlowView *view)
{
    const Planar *planar = engine;
    const Party *party = &planar->parties[planar->first_body + index];
    *view = (FlowView){.path.position = read_body(engine, index).position,
                       .radius = party->radius,
                       .fixed = !party->free,
                       .entered_sink = party->entered_sink};
}

static void cut_loose(Planar *planar, uint32_t body)
{
    planar_wake(planar, body, 0);
    for (uint32_t i = planar->parties[body].first_tie, next; i != NONE; i = next) {
        next = next_tie_of(planar, i, body);
        if (i < planar->setup->link_count) planar_break(planar, i, 0);
    }
}

static void renumber(Planar *planar, const uint32_t *new_index)
{
    size_t kept = 0;
    planar_record_separations(planar);
    for (size_t i = 0; i < planar->pairs.count; i++) {
        Pair pair = planar->pairs.items[i];
        for (int side = 0; side < 2; side++) pair.parties[side] = new_index[pair.parties[side]];
        if (pair.parties[0] != NONE && pair.parties[1] != NONE) planar->pairs.items[kept++] = pair;
    }
    planar->pairs.count = kept;
    for (Tie *tie = planar->ties.items; tie < planar->ties.items + planar->ties.count; tie++) {
        for (int side = 0; side < 2; side++)
            if (tie->parties[side] != NONE) tie->parties[side] = new_index[tie->parties[side]];
    }
}

static bool drop_bodies(void *engine, const size_t *indices, size_t count)
{
    Planar *planar = engine;
    for (size_t k = 0; k < count; k++) cut_loose(planar, (uint32_t)(planar->first_body + indices[k]));
    uint32_t *new_index = planar->scratch, kept = 0;
    for (size_t i = 0, dropped = 0; i < planar->party_count; i++) {
        const bool goes = dropped < count && planar->first_body + indices[dropped] == i;
        dropped += goes;
        new_index[i] = goes ? NONE : kept;
        if (goes) continue;
        planar->parties[kept] = planar->parties[i];
        planar->stances[kept] = planar->stances[i];
        planar->movers[kept] = planar->movers[i];
        if (setup_has_table(planar->setup)) planar->table[kept].force = planar->table[i].force;
        kept++;
    }
    planar->party_count = kept;
    renumber(planar, new_index);
    planar_relink_ties(planar);
    planar_index_pairs(planar);
    planar_count_bodies(planar);
    planar->joints_have_broken = false;
    planar->eventful = true;
    return !planar->out_of_memory;
}

static bool add_bodies(void *engine, const Body *bodies, size_t count)
{
    Planar *planar = engine;
    const size_t first = planar->party_count;
    if (!planar_admit_bodies(planar, bodies, count)) return false;
    for (size_t i = first; i < planar->party_count; i++) planar_widen(planar, (uint32_t)i, planar->next_span);
    return !planar->out_of_memory;
}

void planar_drain_and_pour(Planar *planar)
{
    if (planar->setup->source_count + planar->setup->sink_count == 0) return;
    planar_read_walls(planar, planar->walls);
    const FlowAccess access = {.setup = planar->setup,
                               .journal = planar->journal,
                               .flow = &planar->flow,
                               .ledger = &planar->totals.ledger,
                               .time = planar_time(planar),
                               .walls = planar->walls,
                               .engine = planar,
                               .body_count = body_count_of(planar),
                               .view = view_body,
                               .read = read_body,
                               .drop = drop_bodies,
                               .add = add_bodies};
    bool changed;
    had_memory(planar, flow_apply(&access, &changed));
}
