#include "engines/impulse/planar/nets.h"

#include "engines/impulse/planar/batches.h"
#include <string.h>

/* A string in a batch has no impacts of its own, so it cannot rebound. */
bool planar_can_batch(const Planar *planar, uint32_t tie)
{
    const Link *link = link_of(planar, tie);
    return link->kind != LINK_SLIDER && link->over_count == 0 &&
           !(link->kind == LINK_STRING && link->restitution > 0) &&
           !is_piston(planar, planar->ties.items[tie].parties[1]);
}

void planar_unbatch_ties(Planar *planar)
{
    for (uint32_t i = 0; batch_count_of(&planar->tie_colours) > 0 && i < planar->ties.count; i++) {
        planar_tie_forces(planar, i, planar->ties.items[i].forces);
        planar->ties.items[i].slot = NONE;
    }
    colours_begin(&planar->tie_colours, 0, 0);
}

static void fill_lane(Planar *planar, uint32_t index)
{
    const Tie *tie = &planar->ties.items[index];
    const Link *link = link_of(planar, index);
    TieBatch *batch = &planar->tie_batches[tie->slot / BATCH_LANES];
    TieDetails *details = &planar->tie_details[tie->slot / BATCH_LANES];
    const uint32_t lane = tie->slot % BATCH_LANES;
    const bool turns = planar->setup->dimension == 2 && (link->kind == LINK_WELD || link->has_motor);
    const bool are_free = planar->parties[tie->parties[0]].free && planar->parties[tie->parties[1]].free;
    for (uint32_t side = 0; side < 2; side++) {
        batch->ends.parties[side][lane] = tie->parties[side];
        batch->ends.movable |= (uint32_t)planar->parties[tie->parties[side]].free << (BATCH_LANES * side + lane);
        for (int k = 0; k < 2; k++) details->anchors[side][k][lane] = link->anchors[side].axis[k];
        details->shift[side][lane] = link->shift.axis[side];
        batch->ends.inverse_inertias[side][lane] = planar->parties[tie->parties[side]].inverse_inertia;
    }
    batch->ends.rolls |= turns;
    batch->most[lane] = link->kind == LINK_STRING ? 0 : -NO_TARGET;
    details->length[lane] = link_is_joint(link) ? 0 : link->length;
    details->is_string[lane] = link->kind == LINK_STRING;
    details->turns[lane] = turns;
    details->spin[lane] = link->spin;
    details->shakiness[lane] = tie->shakiness;
    details->counts[lane] = are_free;
    details->inverse_area[lane] = 1 / square(planar_tie_size(planar, index));
    for (int k = 0; k < 3; k++) details->forces[k][lane] = tie->forces[k];
    if (!are_free || link->has_motor) PUSH(planar, planar->driven, index);
    planar->nets_turn |= turns;
}

/* Its regions divide the bodies that have such ties, whatever others come or go. */
static void colour_ties(Planar *planar, Colours *colours)
{
    Tie *const ties = planar->ties.items;
    size_t first = planar->party_count, end = 0;
    for (size_t i = 0; i < planar->ties.count; i++) {
        for (int side = 0; side < 2 && ties[i].slot != NONE; side++) {
            const uint32_t party = ties[i].parties[side];
            if (!is_free_body(planar, party)) continue;
            first = party < first ? party : first;
            end = party >= end ? party + 1 : end;
        }
    }
    colours_begin(colours, first < end ? first : end, end);
    ColourCounts counts[MOST_REGIONS + 1] = {{{0}}};
    for (int in_seam = 0; in_seam < 2; in_seam++) {
        memset(planar->scratch, 0, planar->party_count * sizeof *planar->scratch);
        for (size_t i = 0; i < planar->ties.count; i++) {
            if (ties[i].slot == NONE) continue;
            const uint8_t zone = zone_of(planar, colours, ties[i].parties);
            if ((zone == SEAM) == in_seam) ties[i].slot = take_colour(planar, ties[i].parties, &counts[zone]);
        }
    }
    colours_lay_out(colours, counts);
}

void planar_batch_ties(Planar *planar)
{
    Colours colours = {0};
    colour_ties(planar, &colours);
    const size_t count = batch_count_of(&colours);
    planar->driven.count = 0;
    planar->nets_turn = false;
    if (count == 0) return;
    const bool has_room =
        planar_reserve_batches(planar, &planar->tie_batches, &planar->tie_batch_capacity, count, sizeof(TieBatch)) &&
        planar_reserve_batches(planar, &planar->tie_details, &planar->tie_detail_capacity, count, sizeof(TieDetails));
    if (has_room) {
        planar->tie_colours = colours;
        memset(planar->tie_batches, 0, count * sizeof(TieBatch));
        memset(planar->tie_details, 0, count * sizeof(TieDetails));
    }
    for (uint32_t i = 0; i < planar->ties.count; i++) {
        Tie *tie = &planar->ties.items[i];
        if (tie->slot == NONE) continue;
        tie->slot = has_room ? lane_of(&colours, zone_of(planar, &colours, tie->parties), tie->slot) : NONE;
        if (has_room) fill_lane(planar, i);
    }
}

static void pose_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    const Batches batches = planar_batches(planar, false);
    planar->kernel->pose_ties(&batches, first, end);
    sums->effort += end - first;
}

/* The kernel has headings, and no angles. Inertias change as disks grow. */
static void update_lane(Planar *planar, uint32_t index)
{
    const Tie *tie = &planar->ties.items[index];
    const Link *link = link_of(planar, index);
    const size_t batch = tie->slot / BATCH_LANES, lane = tie->slot % BATCH_LANES;
    const Party *a = &planar->parties[tie->parties[0]], *b = &planar->parties[tie->parties[1]];
    planar->tie_details[batch].errors[TURNING][lane] =
        link_turn_error(link, &(LinkGeometry){.turn = a->angle - b->angle - link->angle}, planar_time(planar));
    planar->tie_batches[batch].ends.inverse_inertias[0][lane] = a->inverse_inertia;
    planar->tie_batches[batch].ends.inverse_inertias[1][lane] = b->inverse_inertia;
}

void planar_pose_nets(Planar *planar)
{
    if (batch_count_of(&planar->tie_colours) == 0) return;
    for (uint32_t i = 0; (planar->nets_turn || planar->has.growth) && i < planar->ties.count; i++)
        if (planar->ties.items[i].slot != NONE) update_lane(planar, i);
    planar_share_out(planar, batch_count_of(&planar->tie_colours), BATCH_SHARE, pose_share);
}

static void sum_lanes(Planar *planar, size_t first, size_t end, bool keeps_forces, Sums *sums)
{
    Batches batches = planar_batches(planar, false);
    batches.keeps_forces = keeps_forces;
    TieSums own = {0};
    planar->kernel->sum_ties(&batches, first, end, &own);
    *sums = (Sums){.dissipated = -own.work,
                   .virial = own.virial,
                   .angular_impulse = own.couple,
                   .largest = own.shaking,
                   .strain = own.strain};
}

static void sum_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    sum_lanes(planar, first, end, false, sums);
}

static void sum_and_keep_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    sum_lanes(planar, first, end, true, sums);
}

static void book_driven(Planar *planar, uint32_t index)
{
    const Tie *tie = &planar->ties.items[index];
    const TieBatch *batch = &planar->tie_batches[tie->slot / BATCH_LANES];
    const uint32_t lane = tie->slot % BATCH_LANES;
    const Vec2 along = vec2(batch->direction[0][lane], batch->direction[1][lane]);
    for (uint32_t k = 0; k < 3; k++) {
        const Vec2 direction = k == 0 ? along : vec2_perpendicular(along);
        TieRow row = {.row = turning_row(planar, tie->parties), .drive = link_of(planar, index)->spin, .tie = index};
        if (k != TURNING) {
            row.drive = 0;
            row.row.levers[0] = (Twist){direction, batch->arms[k][0][lane]};
            row.row.levers[1] = (Twist){vec2_scale(direction, -1), batch->arms[k][1][lane]};
        }
        const Kick kick = planar_tie_kick(planar, &row, batch->impulses[k][lane]);
        planar_book_anchor(planar, &kick);
    }
}

void planar_book_nets(Planar *planar, bool keeps_forces)
{
    const size_t count = batch_count_of(&planar->tie_colours);
    if (count == 0) return;
    const Sums sums = planar_share_out(planar, count, BATCH_SHARE, keeps_forces ? sum_and_keep_share : sum_share);
    planar->shaking = greater(sums.largest / square(SWEPT_SWING), planar->shaking);
    planar->strain_now = greater(sums.strain, planar->strain_now);
    for (size_t i = 0; i < planar->driven.count; i++) book_driven(planar, planar->driven.items[i]);
}
