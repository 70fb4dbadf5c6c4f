/* Warnings for scenes that are valid, but probably not what their writer meant. They look at the entries and never at
 * single bodies, so a large scene pays nothing for them. */
#include "scene/build.h"
#include "scene/spelling.h"
#include "space/overlap.h"
#include <stddef.h>
#include <string.h>

/* A scene runs under one setup for each stage, or else under its own. */
static size_t phase_count(const StageList *stages)
{
    return stages->count > 0 ? stages->count : 1;
}

static const Setup *phase(const Build *build, const StageList *stages, size_t index)
{
    return stages->count > 0 ? &stages->items[index].change.setup : build->setup;
}

/* ---- Materials ---- */

/* Between two materials, each of these is the smaller of their values. */
static const struct {
    const char *key;
    size_t offset;
    int least_dimension;
} mixed_keys[] = {
    {"friction", offsetof(Material, friction), 2},
    {"static_friction", offsetof(Material, static_friction), 2},
    {"rolling_friction", offsetof(Material, rolling_friction), 2},
    {"twisting_friction", offsetof(Material, twisting_friction), 3},
    {"cohesion", offsetof(Material, cohesion), 1},
    {"restitution", offsetof(Material, restitution), 1},
};

/* What is made of one material. */
typedef struct {
    const Node *node;     /* Its keys, or NULL. */
    int64_t free_bodies;  /* A source counts as two. */
    bool is_of_obstacles; /* Walls or fixed bodies. */
} Use;

/* The last stage has the kinds of all before it, but not their walls. */
static void find_uses(const Build *build, const StageList *stages, Use *uses)
{
    const Setup *setup = phase(build, stages, phase_count(stages) - 1);
    const Document *document = build->reader.document;
    uses[0].node = build->root.values[SCENE_MATERIAL].node;
    for (size_t m = 1; m < setup->material_count; m++)
        uses[m].node = node_member(document, build->root.values[SCENE_MATERIALS].node, setup->materials[m].name);
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++) {
        Use *use = &uses[kind->material];
        use->is_of_obstacles |= kind->fixed;
        if (!kind->fixed) use->free_bodies += kind->group > 0 ? setup->groups[kind->group - 1].count : 2;
    }
    for (size_t k = 0; k < phase_count(stages); k++) {
        setup = phase(build, stages, k);
        for (size_t w = 0; w < setup->wall_count; w++) uses[setup->walls[w].material].is_of_obstacles = true;
    }
}

static double value_of(const Material *material, size_t key)
{
    return *(const double *)(const void *)((const char *)material + mixed_keys[key].offset);
}

static bool gives(const Build *build, const Use *use, size_t key)
{
    const Document *document = build->reader.document;
    const bool is_static = mixed_keys[key].offset == offsetof(Material, static_friction);
    return node_given(document, use->node, mixed_keys[key].key) ||
           (is_static && node_given(document, use->node, "friction"));
}

static bool has_pair_rule(const Setup *setup, size_t a, size_t b)
{
    for (const PairRule *rule = setup->pair_rules; rule < setup->pair_rules + setup->pair_rule_count; rule++)
        if ((rule->materials[0] == a && rule->materials[1] == b) ||
            (rule->materials[0] == b && rule->materials[1] == a))
            return true;
    return false;
}

/* Whether the value of `own` is lost against `other`, which does not give that key at all. A high value for a wall, or
 * a restitution of 1, is the usual way to leave the choice to the scene's `material`. */
static bool is_lost_against(const Build *build, const Use *uses, size_t own, size_t other, size_t key)
{
    const Material *materials = build->setup->materials;
    const double value = value_of(&materials[own], key);
    const bool defers = gives(build, &uses[0], key) && (uses[own].free_bodies == 0 || value >= 1);
    return value_of(&materials[other], key) < value && !defers && (other == 0 || !gives(build, &uses[other], key)) &&
           !has_pair_rule(build->setup, own, other);
}

/* Under gravity what counts is the floor. Otherwise it is all that the material can touch. */
static bool is_lost_everywhere(const Build *build, const Use *uses, size_t own, size_t key, size_t *culprit)
{
    const Setup *setup = build->setup;
    bool has_obstacles = false;
    for (size_t m = 0; m < setup->material_count; m++) has_obstacles |= uses[m].is_of_obstacles;
    const bool is_free = uses[own].free_bodies > 0;
    const bool rests = is_free && has_obstacles && !vec3_is_zero(setup->gravity) && !gives(build, &uses[0], key) &&
                       mixed_keys[key].least_dimension > 1;
    *culprit = own;
    for (size_t m = 0; m < setup->material_count; m++) {
        const bool meets_bodies = !rests && uses[m].free_bodies > (m == own && !uses[own].is_of_obstacles);
        if (!meets_bodies && !(is_free && uses[m].is_of_obstacles)) continue;
        if (!is_lost_against(build, uses, own, m, key)) return false;
        *culprit = m;
    }
    return *culprit != own;
}

static void warn_of_lost_key(Build *build, const Use *uses, size_t own)
{
    const Setup *setup = build->setup;
    for (size_t key = 0, other; key < COUNT_OF(mixed_keys); key++) {
        const char *word = mixed_keys[key].key;
        if (setup->dimension < mixed_keys[key].least_dimension ||
            !node_given(build->reader.document, uses[own].node, word) ||
            !is_lost_everywhere(build, uses, own, key, &other))
            continue;
        const char *name = EXCERPT(setup->materials[own].name);
        const double smaller = value_of(&setup->materials[other], key);
        if (other == 0)
            BUILD_WARN(build,
                       "the %s of '%s' has no effect against walls and bodies that name no material, as a contact "
                       "takes the smaller of its two values, and theirs is %g; give them 'material: %s' too",
                       word, name, smaller, name);
        else
            BUILD_WARN(build,
                       "the %s of '%s' has no effect against '%s', as a contact takes the smaller of its two values, "
                       "and that one's is %g; give it a '%s' too",
                       word, name, EXCERPT(setup->materials[other].name), smaller, word);
        return;
    }
}

static bool keeps_materials(const Setup *before, const Setup *after)
{
    if (after->material_count != before->material_count || after->pair_rule_count != before->pair_rule_count ||
        after->table.friction != before->table.friction)
        return false;
    for (size_t m = 0; m < before->material_count; m++) {
        if (m > 0 && strcmp(after->materials[m].name, before->materials[m].name) != 0) return false;
        for (size_t key = 0; key < COUNT_OF(mixed_keys); key++)
            if (value_of(&after->materials[m], key) != value_of(&before->materials[m], key)) return false;
    }
    return true;
}

/* A stage that changes the materials may bring whatever seems to be missing. */
static void warn_of_materials(Build *build, const StageList *stages)
{
    const Setup *setup = build->setup;
    for (size_t k = 0; k < stages->count; k++)
        if (!keeps_materials(setup, phase(build, stages, k))) return;
    Use uses[1 + MAX_MATERIALS] = {0};
    find_uses(build, stages, uses);
    bool names_any = false, is_rough = false;
    for (size_t m = 0; m < setup->material_count; m++) {
        if (uses[m].free_bodies == 0 && !uses[m].is_of_obstacles) continue;
        names_any |= m > 0;
        is_rough |= setup->materials[m].static_friction > 0;
        if (m > 0) warn_of_lost_key(build, uses, m);
    }
    if (setup->material_count > 1 && !names_any)
        BUILD_WARN(build, "nothing is made of '%s', so it has no effect; add 'material: %s' to a body or wall",
                   EXCERPT(setup->materials[1].name), EXCERPT(setup->materials[1].name));
    if (is_rough && setup->dimension == 1 && !given(&build->root, SCENE_TABLE))
        BUILD_WARN(build,
                   "a material's friction has no effect in 1D; for a rough track, write 'table: {friction: 0.2}'");
}

/* ---- Gravity ---- */

/* The one axis that a vector lies along, or -1. */
static int axis_of(Vec3 vector)
{
    const int count = (vector.x != 0) + (vector.y != 0) + (vector.z != 0);
    return count != 1 ? -1 : vector.x != 0 ? 0 : vector.y != 0 ? 1 : 2;
}

typedef enum { GRAVITY_PLAUSIBLE, GRAVITY_UPWARDS, GRAVITY_SIDEWAYS } GravitySlip;

/* Pictures have the last axis pointing up. A wall of the scene's own that holds the bodies against gravity shows that
 * another direction is meant. */
static GravitySlip gravity_slip(const Setup *setup)
{
    const int axis = axis_of(setup->gravity), up = setup->dimension - 1;
    if (axis < 0 || setup->box.boundary[axis] == BOUNDARY_PERIODIC) return GRAVITY_PLAUSIBLE;
    bool has_floor = false, may_be_held = setup->link_count > 0;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++) {
        const bool is_plane = wall->shape == WALL_HALF_SPACE;
        const bool is_lid_of_box = wall->of_box && axis == up && up > 0;
        if (is_plane && vec3_dot(wall->normal, setup->gravity) < 0 && !is_lid_of_box) return GRAVITY_PLAUSIBLE;
        has_floor |= is_plane && axis_of(wall->normal) == up && wall->normal.axis[up] > 0;
        may_be_held |= !is_plane;
    }
    if (axis == up) return setup->gravity.axis[up] > 0 && (up > 0 || has_floor) ? GRAVITY_UPWARDS : GRAVITY_PLAUSIBLE;
    return has_floor && !may_be_held ? GRAVITY_SIDEWAYS : GRAVITY_PLAUSIBLE;
}

/* One stage with a plausible gravity shows that the writer knows its sign, and turns it on purpose in the others. */
static void warn_of_gravity(Build *build, const StageList *stages)
{
    const Setup *setup = NULL;
    for (size_t k = 0; k < phase_count(stages); k++) {
        if (vec3_is_zero(phase(build, stages, k)->gravity)) continue;
        setup = phase(build, stages, k);
        if (gravity_slip(setup) == GRAVITY_PLAUSIBLE) return;
    }
    if (!setup) return;
    const int up = setup->dimension - 1;
    if (gravity_slip(setup) == GRAVITY_UPWARDS)
        BUILD_WARN(build,
                   "gravity is positive, so bodies fall upwards, along +%c; to make them fall down, write it like %s",
                   "xyz"[up], gravity_example(setup->dimension));
    else
        BUILD_WARN(build,
                   "gravity acts along %c, but the floor faces %c; to make bodies fall on it, write gravity like %s",
                   "xyz"[axis_of(setup->gravity)], "xyz"[up], gravity_example(setup->dimension));
}

/* ---- Walls ---- */

/* Hard bodies are refused for this. Soft ones are shot out of the wall. */
static void warn_of_reversed_wall(Build *build, const Setup *setup)
{
    const Entry *entry = build->entries;
    while (entry < build->entries + build->entry_count &&
           (entry->form != FORM_SINGLE || setup_kind(setup, &entry->body)->fixed))
        entry++;
    const Wall *wall = entry < build->entries + build->entry_count ? wall_that_hides(setup, &entry->body) : NULL;
    if (wall)
        BUILD_WARN(build, "body %s starts behind wall %s; reverse the wall's 'normal', which must point to the bodies",
                   NAME_OF(setup, entry->first_id), EXCERPT(wall->name));
}

void warn_of_slips(Build *build, const StageList *stages)
{
    if (build->scene->may_be_empty) return;
    warn_of_materials(build, stages);
    warn_of_gravity(build, stages);
    warn_of_reversed_wall(build, phase(build, stages, 0));
}
