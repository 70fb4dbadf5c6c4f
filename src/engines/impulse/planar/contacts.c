#include "engines/impulse/planar/contacts.h"

#include "engines/impulse/planar/batches.h"
#include "engines/impulse/planar/distant.h"
#include "engines/impulse/planar/report.h"

ALWAYS_INLINE double friction_of(const Planar *planar, const Pair *pair)
{
    const ContactLaw *law = law_of(planar, pair);
    return planar->setup->dimension == 1 ? 0 : (double[]){law->static_friction, law->friction}[pair->slipping];
}

void planar_load_lane(const Planar *planar, const Pair *pair, bool opening, double span)
{
    ContactBatch *batch = &planar->contact_batches[pair->slot / BATCH_LANES];
    const uint32_t lane = pair->slot % BATCH_LANES, acts = opening ? pair->held : pair->closed;
    for (uint32_t k = 0; k < 2; k++) {
        const double targets[] = {NO_TARGET, opening ? pair->targets[k] : growth_of(planar, pair)};
        batch->targets[k][lane] = targets[acts >> k & 1U];
    }
    batch->targets[FRICTION][lane] = opening ? pair->targets[FRICTION] : 0;
    batch->friction[lane] = friction_of(planar, pair);
    for (int k = 0; k < 4; k++) batch->impulses[k][lane] = pair->forces[k] * span / 2;
}

ALWAYS_INLINE Row total_row(const Planar *planar, const Pair *pair, const double amounts[4])
{
    const Vec2 force = vec2_add_scaled(vec2_scale(pair->normal, amounts[0] + amounts[1]),
                                       vec2_perpendicular(pair->normal), amounts[FRICTION]);
    double torques[2];
    for (int side = 0; side < 2; side++) {
        torques[side] = pair->arms[0][side] * amounts[0] + pair->arms[1][side] * amounts[1] +
                        pair->arms[FRICTION][side] * amounts[FRICTION];
    }
    const double reaction = is_piston(planar, pair->parties[1]) ? 0 : amounts[ROLLING];
    return (Row){{pair->parties[0], pair->parties[1]},
                 {{force, torques[0] + amounts[ROLLING]}, {vec2_scale(force, -1), torques[1] - reaction}}};
}

Kick planar_pair_kick(const Planar *planar, const Pair *pair, const double amounts[4])
{
    return (Kick){.row = total_row(planar, pair, amounts),
                  .impulse = 1,
                  .pressure = amounts[0] + amounts[1],
                  .shift = pair->shift};
}

ALWAYS_INLINE void read_lane(const Planar *planar, const Pair *pair, double impulses[4])
{
    for (int k = 0; k < 4; k++)
        impulses[k] = planar->contact_batches[pair->slot / BATCH_LANES].impulses[k][pair->slot % BATCH_LANES];
}

void planar_sum_contacts(Planar *planar, size_t first, size_t end, Sums *sums)
{
    const Batches batches = planar_batches(planar, false);
    ContactSums own = {planar->outcomes.items, (uint32_t)planar->first_body, 10 * speed_round_off(planar), 0, 0};
    planar->kernel->sum_contacts(&batches, first, end, &own);
    sums->dissipated -= own.work;
    sums->virial += own.virial;
}

static void book_growth(const Planar *planar, const Pair *pair, Sums *sums)
{
    double impulses[4];
    read_lane(planar, pair, impulses);
    const double growing = (impulses[0] + impulses[1]) * growth_of(planar, pair);
    sums->dissipated += growing;
    sums->work += growing;
}

void planar_take_outcome(const Planar *planar, Pair *pair, bool opening, Sums *sums)
{
    const Outcome outcome = planar->outcomes.items[pair->slot / BATCH_LANES];
    const uint32_t lane = pair->slot % BATCH_LANES;
    if (planar->has.growth) book_growth(planar, pair, sums);
    pair->loaded = (uint8_t)((outcome.loaded[0] >> lane & 1) | (outcome.loaded[1] >> lane & 1) << 1);
    pair->slipping = ((outcome.pressed & outcome.slips) | (~outcome.pressed & pair->slipping << lane)) >> lane & 1;
    if (!(opening & !pair->lasting & (pair->loaded != 0)) || !pair_lands(planar, pair)) return;
    const double hop = CAPTURE_STEPS * planar->scales.acceleration * square(planar->span);
    pair->landed = pair->gaps[0] > greater(LANDING_GAP * size_of(planar, pair), hop);
}

void planar_book_contacts(Planar *planar)
{
    planar_share_out(planar, batch_count_of(&planar->contact_colours), BATCH_SHARE, planar_sum_contacts);
    for (size_t i = 0; i < planar->anchored.count; i++) {
        const Pair *pair = &planar->pairs.items[planar->anchored.items[i]];
        double impulses[4];
        read_lane(planar, pair, impulses);
        if (impulses[0] + impulses[1] == 0) continue;
        const Kick kick = planar_pair_kick(planar, pair, impulses);
        planar_book_anchor(planar, &kick);
    }
}

static void keep_share(Planar *planar, size_t first, size_t end, Sums *total)
{
    const double per_time = 2 / planar->span;
    const bool keeps_forces = planar->span >= SLIVER_OF_A_STEP * planar->next_span;
    Sums sums = *total;
    Pick near;
    planar_pick_near(planar, first, end, &near);
    for (size_t i = 0; i < near.count; i++) {
        Pair *pair = picked_pair(planar, &near, i, sizeof(Pair));
        if (pair->slot != NONE) {
            double impulses[4];
            prefetch_next_batch(planar, pair->slot, offsetof(ContactBatch, targets),
                                offsetof(ContactBatch, last_impulses));
            read_lane(planar, pair, impulses);
            planar_take_outcome(planar, pair, false, &sums);
            for (int k = 0; k < 4 && keeps_forces; k++) pair->forces[k] = impulses[k] * per_time;
            pair->lasting |= pair->loaded != 0;
            planar_load_lane(planar, pair, true, planar->next_span);
        }
        const bool has_changed =
            (pair->lasting != pair->was_lasting) | (pair->lasting & (pair->slipping != pair->was_slipping));
        sums.flagged += has_changed | pair->landed;
        sums.landings += pair->landed;
        sums.body_landings += pair->landed & (pair->piece == NONE);
    }
    *total = sums;
}

void planar_review_pairs(Planar *planar)
{
    planar_book_contacts(planar);
    const Sums sums = planar_share_out(planar, planar->pairs.count, PAIR_SHARE, keep_share);
    planar->eventful |= sums.flagged > 0;
    if (sums.flagged > 0) planar_report_changes(planar);
}
