/* Forces between grains.
 *
 * Contacts begin and end seldom, so they stay in their blocks from step to step and their histories need no gathering.
 * Blocks go through the stages a few at a time: within a stage they do not wait for one another's roots and divisions.
 */
#include "engines/spring/cohesion.h"
#include "engines/spring/deformation_lanes.h"
#include "engines/spring/kernels.h"
#include "engines/spring/layout.h"
#include "engines/spring/snug.h"
#include <float.h>
#include <stdlib.h>

enum { BLOCKS_AT_ONCE = 8, MANY_AT_ONCE = 1000 };

/* One block on its way through the stages. */
typedef struct {
    SpringTouch touch;
    Trial trial;
    Vec3Lanes separation;
    Lanes distance_squared, distance, inverse_distance, radius_difference, reach, radius;
    Lanes growth;              /* See add_growth. */
    unsigned touching, deeper; /* A bit for each lane. */
} Stage;

/* The same for its resistance to rolling. */
typedef struct {
    RollTrial trial;
    Lanes radius, per_radius_a, per_radius_b;
    Vec3Lanes torque;
    Lanes work;
} RollStage;

typedef struct {
    const Spring *spring;
    Slab *slab;
    const Ball *balls;
    const Motion *motions;
    Periods periods;
    double step, per_force_unit, deepest, touch_tolerance;
    SpringLawLanes *laws; /* For each stage. */
    size_t law_mask;      /* It is 0 if there is only one law, which is then the first. */
    Lanes work, virial;
    Vec3Lanes couple;
    bool flows, grows;
    DeformationLanes deformation;
} Pass;

ALWAYS_INLINE LaneMask are_touching(Lanes distance_squared, Lanes reach, double touch_tolerance)
{
    return lanes_below(distance_squared, reach * (reach - 2 * touch_tolerance));
}

/* No two pairs are equal, so an unstable sort gives one order. */
static int compare_pairs(const void *first, const void *second)
{
    const IndexPair *one = first, *other = second;
    return one->a != other->a ? (one->a > other->a) - (one->a < other->a) : (one->b > other->b) - (one->b < other->b);
}

/* New contacts are added in order of index, so the order of the neighbour list plays no part in any result. */
static NEVER_INLINE void begin_marked(const Spring *spring, Slab *slab, double step)
{
    PairList *neighbours = &slab->neighbours;
    const size_t count = slab->marked.count;
    for (size_t k = count; k-- > 0;) {
        const IndexPair pair = neighbours->items[slab->marked.items[k]];
        neighbours->items[slab->marked.items[k]] = neighbours->items[--neighbours->count];
        neighbours->items[neighbours->count] = pair;
    }
    IndexPair *touching = neighbours->items + neighbours->count;
    if (count > 1) qsort(touching, count, sizeof *touching, compare_pairs);
    slab->out_of_memory |= !contact_list_reserve(&slab->contacts, slab->contacts.count + count);
    for (size_t k = 0; k < count && !slab->out_of_memory; k++) {
        const Contact contact = contact_begin(spring, slab, touching[k].a, touching[k].b, NULL, step);
        book_joining(spring, slab, &contact, step);
        slab->out_of_memory |= !contact_list_add(&slab->contacts, &contact);
    }
    if (count > MANY_AT_ONCE && !slab->out_of_memory) slab->out_of_memory = !slab_trim(slab);
}

ALWAYS_INLINE void begin_contacts(const Pass *pass)
{
    Slab *slab = pass->slab;
    const Ball *balls = pass->balls;
    const IndexPair *neighbours = slab->neighbours.items;
    const size_t count = slab->neighbours.count, whole = count - count % LANE_COUNT;
    const Periods periods = pass->periods;
    const double touch_tolerance = pass->touch_tolerance;
    IndexPair last[LANE_COUNT] = {0};
    for (size_t k = whole; k < count; k++) last[k - whole] = neighbours[k];
    slab->marked.count = 0;
    for (size_t k = 0; k < count; k += LANE_COUNT) {
        Lanes reach;
        const Lanes distance_squared =
            pair_distances_squared(balls, &periods, k < whole ? neighbours + k : last, &reach);
        unsigned bits = lanes_bits(are_touching(distance_squared, reach, touch_tolerance));
        for (; UNLIKELY(bits != 0); bits &= bits - 1)
            if (k + __builtin_ctz(bits) < count) slab_mark(slab, k + __builtin_ctz(bits));
    }
    if (slab->marked.count > 0) begin_marked(pass->spring, slab, pass->step);
}

static NEVER_INLINE void end_marked(const Spring *spring, Slab *slab, double step)
{
    PairList *neighbours = &slab->neighbours;
    slab->out_of_memory |= !RESERVE_SNUGLY(*neighbours, neighbours->count + slab->marked.count);
    for (size_t k = slab->marked.count; k-- > 0 && !slab->out_of_memory;) {
        const Contact contact = contact_list_take(&slab->contacts, slab->marked.items[k]);
        neighbours->items[neighbours->count++] = (IndexPair){(uint32_t)contact.a, (uint32_t)contact.b};
        contact_end(spring, slab, &contact, step);
    }
}

ALWAYS_INLINE Lanes reduced_radius(Lanes sum, Lanes difference)
{
    return (sum * sum - difference * difference) / (4 * sum);
}

ALWAYS_INLINE void measure_separation(const Pass *pass, const IndexPair pairs[LANE_COUNT], Stage *stage)
{
    const Ball *balls = pass->balls;
    Lanes centres[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++) centres[k] = ball_load(&balls[pairs[k].a]) - ball_load(&balls[pairs[k].b]);
    const Vec3Lanes separation =
        nearest_images(&pass->periods, vec3_lanes_from_rows(centres, &stage->radius_difference));
    /* Later stages need these, and in a large scene they are far away. The first grains come in order anyway. */
    for (int k = 0; k < LANE_COUNT; k++) {
        __builtin_prefetch(&pass->motions[pairs[k].b]);
        __builtin_prefetch(&pass->spring->grains.loads[pairs[k].b], 1);
    }
    stage->separation = separation;
    stage->distance_squared = vec3_lanes_dot(separation, separation);
}

/* Centres that coincide have no normal, and so no force. */
ALWAYS_INLINE void measure_distance(Stage *stage)
{
    stage->distance = lanes_sqrt(stage->distance_squared);
    stage->inverse_distance = 1 / lanes_greater(stage->distance, lanes_all(DBL_MIN));
}

ALWAYS_INLINE void measure_touch(const Pass *pass, const IndexPair pairs[LANE_COUNT], LaneMask present, Stage *stage)
{
    const Ball *balls = pass->balls;
    const Motion *motions = pass->motions;
    const Lanes adding_last = {1, 1, 1, -1};
    Lanes velocities[LANE_COUNT], rims[LANE_COUNT], inverse_mass, reach;
    for (int k = 0; k < LANE_COUNT; k++) {
        const size_t a = pairs[k].a, b = pairs[k].b;
        velocities[k] = load_row(&motions[a].velocity) - adding_last * load_row(&motions[b].velocity);
        rims[k] = load_row(&motions[a].spin) * balls[a].radius + load_row(&motions[b].spin) * balls[b].radius;
    }
    const Vec3Lanes velocity = vec3_lanes_from_rows(velocities, &inverse_mass),
                    rim = vec3_lanes_from_rows(rims, &reach);
    const Vec3Lanes normal = vec3_lanes_scale(stage->separation, stage->inverse_distance);
    const Lanes overlap = lanes_greater(reach - stage->distance, reach * 0x1p-60);
    const LaneMask touching = are_touching(stage->distance_squared, reach, pass->touch_tolerance) & present;
    const LaneMask deeper = lanes_below((reach - lanes_abs(stage->radius_difference)) * pass->deepest, overlap);
    const LaneMask crossed = lanes_below(stage->distance, vec3_lanes_dot(normal, velocity) * pass->step);
    stage->touching = lanes_bits(touching);
    stage->deeper = lanes_bits((deeper | crossed) & present);

    SpringTouch *touch = &stage->touch;
    touch->mass = 1 / inverse_mass;
    touch->normal = normal;
    touch->overlap = touch->compression = overlap;
    touch->velocity = vec3_lanes_sub(velocity, vec3_lanes_cross(rim, normal));
    touch->scale = lanes_keep(touching, lanes_all(1));
    stage->reach = reach;
}

ALWAYS_INLINE void gather_laws(SpringTerms terms, const Pass *pass, const IndexPair pairs[LANE_COUNT],
                               SpringLawLanes *law)
{
    const uint8_t *materials = pass->spring->grains.materials;
    const size_t count = pass->spring->setup->material_count;
    const SpringLaw *laws[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++)
        laws[k] = &pass->spring->laws[materials[pairs[k].a] * count + materials[pairs[k].b]];
    spring_law_lanes(terms, laws, law);
}

ALWAYS_INLINE const SpringLawLanes *law_of(const Pass *pass, size_t stage)
{
    return &pass->laws[stage & pass->law_mask];
}

/* A neck lives on across a gap, and the law's first part has found how wide that may be. */
ALWAYS_INLINE void keep_necks(const Pass *pass, LaneMask present, Stage *stage)
{
    SpringTouch *touch = &stage->touch;
    const LaneMask touching =
        are_touching(stage->distance_squared, stage->reach + touch->range, pass->touch_tolerance) & present;
    stage->touching = lanes_bits(touching);
    touch->scale = lanes_keep(touching, lanes_all(1));
    touch->overlap = stage->reach - stage->distance;
}

/* `kind` is a constant, so that each part is a loop of its own. */
ALWAYS_INLINE void press_blocks(const NormalLaw kind, SpringTerms terms, const Pass *pass, Stage *stages, size_t count,
                                LaneMask in_last)
{
    const LawTraits traits = law_traits(kind);
#pragma GCC unroll 8
    for (int part = 0; part < traits.parts; part++) {
        for (size_t k = 0; k < count; k++) {
            Stage *stage = &stages[k];
            if (part == 0) stage->radius = reduced_radius(stage->reach, stage->radius_difference);
            if (part == 0 && traits.pulls) spring_note_travel(&stage->touch, pass->step);
            law_press(kind, part, law_of(pass, k), stage->radius, &stage->touch);
            if (part == 0 && traits.history == REMEMBERS_NECK)
                keep_necks(pass, k + 1 < count ? ~(LaneMask){0} : in_last, stage);
        }
    }
    for (size_t k = 0; k < count && terms.root_damping; k++) spring_weigh_touch(kind, &stages[k].touch);
}

/* Every law has the default stiffness where contacts may be soft. */
ALWAYS_INLINE void soften_block(const Pass *pass, const ContactBlock *block, Stage *stage)
{
    const Spring *spring = pass->spring;
    soften(spring, block->tags, lanes_all(spring->settings.default_stiffness), pass->step, &stage->touch);
}

static NEVER_INLINE LaneMask find_sinking(const Spring *spring, const SpringLawLanes *law, const ContactBlock *block,
                                          const Stage *stage)
{
    Lanes pull = {0};
    for (int k = 0; k < LANE_COUNT; k++)
        if (is_laid_down(block->tags[k])) pull[k] = steady_pull(spring, block->pairs[k].a, block->pairs[k].b);
    return slips_only_by_sinking(spring->terms, law, &stage->touch, pull);
}

ALWAYS_INLINE void limit_block(SpringTerms terms, const Pass *pass, const SpringLawLanes *law, ContactBlock *block,
                               Stage *stage)
{
    if (terms.static_friction) {
        const LaneMask sinking = UNLIKELY(any_breaks_loose(law, block->tags, &stage->trial))
                                     ? find_sinking(pass->spring, law, block, stage)
                                     : (LaneMask){0};
        limit_static_friction(terms, law, &block->stretch, sinking, block->tags, pass->step, &stage->trial);
    } else {
        limit_friction(terms, law, &block->stretch, pass->step, &stage->trial);
    }
}

/* Stored contacts are read in bursts, which the processor does not foresee. */
ALWAYS_INLINE void fetch_block(const ContactBlock *block)
{
    __builtin_prefetch(block->pairs, 1);
    __builtin_prefetch(&block->stretch.y, 1);
    __builtin_prefetch(block->last_force, 1);
}

ALWAYS_INLINE void fetch_roll(SpringTerms terms, const RollBlock *roll)
{
    __builtin_prefetch(&roll->stretch.x, 1);
    __builtin_prefetch(&roll->stretch.z, 1);
    __builtin_prefetch(&roll->last_force.y, 1);
    if (terms.twisting) __builtin_prefetch(&roll->twist, 1);
}

ALWAYS_INLINE void measure_rolling(const Pass *pass, const IndexPair pairs[LANE_COUNT], RollStage *roll)
{
    Lanes spins[LANE_COUNT], radius_a, radius_b, unused;
    for (int k = 0; k < LANE_COUNT; k++) {
        spins[k] = load_row(&pass->motions[pairs[k].a].spin) - load_row(&pass->motions[pairs[k].b].spin);
        radius_a[k] = pass->balls[pairs[k].a].radius;
        radius_b[k] = pass->balls[pairs[k].b].radius;
    }
    roll->trial.spin = vec3_lanes_from_rows(spins, &unused);
    roll->radius = radius_a * radius_b / (radius_a + radius_b);
    roll->per_radius_a = lanes_keep(lanes_below(lanes_all(0), radius_a), 1 / radius_a);
    roll->per_radius_b = lanes_keep(lanes_below(lanes_all(0), radius_b), -1 / radius_b);
}

/* Finds the torques of `count` blocks from `first` on, and their work. */
static NEVER_INLINE void roll_blocks(const Pass *pass, size_t first, size_t count, const Stage *stages,
                                     RollStage *rolls)
{
    const SpringTerms terms = pass->spring->terms;
    const ContactBlock *blocks = &pass->slab->contacts.blocks[first];
    RollBlock *stored = &pass->slab->contacts.rolls[first];
    const double step = pass->step;
    for (size_t k = 0; k < count; k++) measure_rolling(pass, blocks[k].pairs, &rolls[k]);
    for (size_t k = 0; k < count; k++)
        try_rolling(terms, law_of(pass, k), &stages[k].touch, rolls[k].radius, step, &stored[k], &rolls[k].trial);
    for (size_t k = 0; k < count; k++) limit_rolling(law_of(pass, k), &stages[k].trial, &rolls[k].trial);
    for (size_t k = 0; k < count; k++) {
        Lanes work = lanes_all(0);
        rolls[k].torque = apply_rolling(terms, law_of(pass, k), &stages[k].touch, &stages[k].trial, &rolls[k].trial,
                                        rolls[k].radius, step, &stored[k], &work);
        rolls[k].work = work;
    }
}

ALWAYS_INLINE void add_rolling_torques(Load *loads, const IndexPair pairs[LANE_COUNT], const RollStage *roll)
{
    Lanes torques[LANE_COUNT];
    vec3_lanes_to_rows(roll->torque, torques);
    for (int k = 0; k < LANE_COUNT; k++) {
        add_to_row(&loads[pairs[k].a].twist, torques[k] * roll->per_radius_a[k]);
        add_to_row(&loads[pairs[k].b].twist, torques[k] * roll->per_radius_b[k]);
    }
}

static bool has_parted(const Spring *spring, IndexPair pair, uint32_t tag)
{
    if (!(tag & CONTACT_AWAITED)) return true;
    const Touch touch = touch_between(spring, pair.a, pair.b, NULL);
    return !holds_across_gap(spring, tag, &touch);
}

/* Contacts that have parted, are traced, or may be the deepest yet. */
static NEVER_INLINE void examine(const Pass *pass, size_t index, const Stage *stage, const Lanes *push,
                                 const Lanes *work)
{
    Slab *slab = pass->slab;
    const ContactBlock *block = &slab->contacts.blocks[index];
    const SpringTouch *touch = &stage->touch;
    const Lanes closing_speed = -vec3_lanes_dot(touch->velocity, touch->normal);
    for (size_t lane = 0; lane < LANE_COUNT && index * LANE_COUNT + lane < slab->contacts.count; lane++) {
        ImpactTrace *trace = contact_trace(&slab->contacts, block->tags[lane]);
        if (trace != NULL)
            trace_step(pass->spring, trace, touch->overlap[lane], closing_speed[lane], (*push)[lane],
                       (*work)[lane] * -pass->step / 2);
        const IndexPair pair = block->pairs[lane];
        if (!(stage->touching >> lane & 1) && has_parted(pass->spring, pair, block->tags[lane]))
            slab_mark(slab, index * LANE_COUNT + lane);
        if (!(stage->deeper >> lane & 1)) continue;
        const Touch exact = touch_between(pass->spring, pair.a, pair.b, NULL);
        note_overlap_of_contact(pass->spring, slab, pair.a, pair.b, block->tags[lane], exact);
        if (exact.distance < -exact.closing_speed * pass->step) note_crossing(pass->spring, slab, pair.a, pair.b);
    }
}

ALWAYS_INLINE Lanes widen(FloatLanes narrow, double unit)
{
    return (Lanes){narrow[0], narrow[1], narrow[2], narrow[3]} * unit;
}

ALWAYS_INLINE void apply_block(SpringTerms terms, Pass *pass, const SpringLawLanes *law, size_t index,
                               const Stage *stage, const RollStage *roll)
{
    const ContactList *list = &pass->slab->contacts;
    ContactBlock *block = &list->blocks[index];
    const double unit = list->force_unit, per_unit = pass->per_force_unit;
    FloatLanes *stored = block->last_force;
    Vec3Lanes last_force = {widen(stored[0], unit), widen(stored[1], unit), widen(stored[2], unit)};
    Response response = apply_law(terms, law, &stage->touch, &stage->trial, &block->stretch, &last_force);
    stored[0] = __builtin_convertvector(last_force.x * per_unit, FloatLanes);
    stored[1] = __builtin_convertvector(last_force.y * per_unit, FloatLanes);
    stored[2] = __builtin_convertvector(last_force.z * per_unit, FloatLanes);

    /* Both lever arms reach the other's surface, so together they are longer than the distance by the overlap. */
    if (terms.friction && pass->spring->keeps_angular_momentum)
        pass->couple = vec3_lanes_add_scaled(pass->couple, response.twist, stage->touch.overlap);
    pass->virial += response.push * stage->distance;
    if (pass->flows) add_stress(&pass->deformation, stage->separation, response.force);
    if (UNLIKELY(pass->grows)) pass->deformation.growth_power += response.push * stage->growth;

    Load *loads = pass->spring->grains.loads;
    Lanes forces[LANE_COUNT], twists[LANE_COUNT];
    vec3_lanes_to_rows(response.force, forces);
    vec3_lanes_to_rows(response.twist, twists);
    for (int k = 0; k < LANE_COUNT; k++) {
        const IndexPair pair = block->pairs[k];
        Load *a = &loads[pair.a], *b = &loads[pair.b];
        add_to_row(&a->force, forces[k]);
        lanes_store((double *)&b->force, load_row(&b->force) - forces[k]);
        if (!terms.friction) continue;
        add_to_row(&a->twist, twists[k]);
        add_to_row(&b->twist, twists[k]);
    }
    if (terms.rolling) {
        add_rolling_torques(loads, block->pairs, roll);
        response.work += roll->work;
    }
    pass->work += response.work;

    const uint32_t *tags = block->tags;
    const bool traced = (tags[0] | tags[1] | tags[2] | tags[3]) > CONTACT_FLAGS;
    if (UNLIKELY(((stage->touching ^ 0xf) | stage->deeper | traced) != 0))
        examine(pass, index, stage, &(Lanes[]){response.push}[0], &(Lanes[]){response.work}[0]);
}

ALWAYS_INLINE void add_forces(SpringTerms terms, Pass *pass)
{
    const ContactList *list = &pass->slab->contacts;
    const size_t blocks = (list->count + LANE_COUNT - 1) / LANE_COUNT;
    const LaneMask all = ~(LaneMask){0};
    const LaneMask in_last =
        lanes_below((Lanes){0, 1, 2, 3}, lanes_all((double)(list->count + LANE_COUNT - blocks * LANE_COUNT)));
    Stage stages[BLOCKS_AT_ONCE];
    RollStage rolls[BLOCKS_AT_ONCE];
    for (size_t first = 0; first < blocks; first += BLOCKS_AT_ONCE) {
        const size_t count = blocks - first < BLOCKS_AT_ONCE ? blocks - first : BLOCKS_AT_ONCE;
        ContactBlock *block = &list->blocks[first];
        for (size_t k = 0; k < count; k++) measure_separation(pass, block[k].pairs, &stages[k]);
        for (size_t k = 0; k < count; k++) measure_distance(&stages[k]);
        for (size_t k = 0; k < count; k++)
            measure_touch(pass, block[k].pairs, first + k + 1 < blocks ? all : in_last, &stages[k]);
        for (size_t k = 0; k < count && pass->flows; k++)
            add_flow(&pass->spring->setup->box, stages[k].separation, &stages[k].touch);
        for (size_t k = 0; k < count && pass->grows; k++)
            stages[k].growth = add_growth(pass->spring, block[k].pairs, &stages[k].touch);
        for (size_t k = 0; k < count && pass->law_mask != 0; k++)
            gather_laws(terms, pass, block[k].pairs, &pass->laws[k]);
#define PRESS(name)                                                                                   \
    case LAW_##name:                                                                                  \
        press_blocks(LAW_##name, terms, pass, stages, count, first + count < blocks ? all : in_last); \
        break;
        switch (terms.law) {
            EACH_NORMAL_LAW(PRESS)
        }
#undef PRESS
        for (size_t k = 0; k < count && terms.soft; k++) soften_block(pass, &block[k], &stages[k]);
        for (size_t k = 0; k < count; k++) {
            if (terms.rolling) fetch_roll(terms, &list->rolls[first + k]);
            try_law(terms, law_of(pass, k), &stages[k].touch, block[k].stretch, pass->step, &stages[k].trial);
        }
        for (size_t k = 0; k < count && terms.friction; k++) {
            if (first + BLOCKS_AT_ONCE + k < blocks) fetch_block(&block[BLOCKS_AT_ONCE + k]);
            limit_block(terms, pass, law_of(pass, k), &block[k], &stages[k]);
        }
        if (terms.rolling) roll_blocks(pass, first, count, stages, rolls);
        for (size_t k = 0; k < count; k++) apply_block(terms, pass, law_of(pass, k), first + k, &stages[k], &rolls[k]);
    }
}

void KERNEL(spring_pair_forces)(const Spring *spring, Slab *slab, double step)
{
    if (slab->neighbours.count == 0 && slab->contacts.count == 0) return;
    Pass pass = {.spring = spring, .slab = slab, .periods = spring->grid.periods, .step = step};
    pass.touch_tolerance = spring->settings.touch_tolerance;
    pass.balls = spring->grains.balls;
    pass.motions = spring->grains.motions;
    pass.flows = spring->deformation.moves;
    pass.grows = spring->deformation.grows;
    pass.deepest = slab->forces.deepest.depth;
    pass.per_force_unit = 1 / slab->contacts.force_unit;
    begin_contacts(&pass);
    if (slab->contacts.count == 0 || slab->out_of_memory) return;

    const SpringLaw *only = spring->only_law;
    SpringLawLanes laws[BLOCKS_AT_ONCE];
    pass.laws = laws;
    pass.law_mask = only != NULL ? 0 : SIZE_MAX;
    if (only != NULL) spring_law_lanes(spring->terms, (const SpringLaw *const[]){only, only, only, only}, laws);
    contact_list_pad(&slab->contacts);
    slab->marked.count = 0;
    add_forces(spring->terms, &pass);
    if (slab->marked.count > 0) end_marked(spring, slab, step);

    ForceSums *sums = &slab->forces;
    sums->inelastic_work += lanes_sum(pass.work) * step / 2;
    sums->rates.virial += lanes_sum(pass.virial);
    if (is_deforming(spring)) book_stress(&spring->setup->box, &pass.deformation, sums);
    sums->rates.torque = vec3_add(sums->rates.torque, vec3_lanes_sum(&pass.couple));
}
