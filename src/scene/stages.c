/* Stages. The changes of each are written into a copy of the scene, which is then read like any other. So every key
 * means in a stage what it means in the scene, and is checked by the same code before the run starts. */
#include "base/memory.h"
#include "scene/build.h"
#include "scene/path.h"
#include "scene/spelling.h"
#include <stdio.h>
#include <string.h>

/* How far the lists of the scene reach, with all that has been added and nothing taken out. */
typedef struct {
    size_t entries, walls, moving_entries, sources, sinks;
    int64_t bodies;
    uint32_t first_source_kind;
} Extent;

struct Staging {
    Build *base;
    carom_scene scene; /* The base's, but for a document of its own. The base's nodes keep their ids in it. */
    Stage *stage;
    size_t index;
    Record record; /* Of the stage, in the base's document. */
    Extent before;
    bool *removed_walls, *removed_sources, *removed_sinks;
    size_t edit_capacity;
};

static const Key *const stages_key = &(const Key){.name = "stages", .section = &stage_section};

static NodeId id_of(const Document *document, const Node *node)
{
    return (NodeId)(node - document->nodes);
}

static Extent extent_of(const Build *build)
{
    const Setup *setup = build->setup;
    Extent extent = {.entries = build->entry_count,
                     .walls = setup->wall_count,
                     .sources = setup->source_count,
                     .sinks = setup->sink_count,
                     .bodies = setup->initial_body_count,
                     .first_source_kind = (uint32_t)(setup->kind_count - setup->source_count)};
    for (size_t i = 0; i < build->entry_count; i++) extent.moving_entries += build->entries[i].wall != NULL;
    return extent;
}

/* ---- Writing a stage into the document ---- */

/* A node has one parent, so the scene gets a copy of the stage's. */
static bool copy_node(Document *document, NodeId original, NodeId *copy)
{
    if (!document_add(document, NODE_NULL, NULL, NULL, copy)) return false;
    document->nodes[*copy] = document->nodes[original];
    document->nodes[*copy].next = 0;
    return true;
}

static carom_status put_value(Staging *staging, Document *document, const char *key, const Node *value)
{
    Build *base = staging->base;
    NodeId copy;
    if (!copy_node(document, id_of(base->reader.document, value), &copy)) return fail_memory(base->fault);
    return document_set(document, key, copy, base->fault);
}

/* Its number follows those of all the walls so far. */
static bool name_wall(Document *document, NodeId wall, size_t number)
{
    if (document->nodes[wall].kind != NODE_MAP || node_given(document, &document->nodes[wall], "name")) return true;
    char name[NAME_NUMBER_SIZE + sizeof "wall"];
    snprintf(name, sizeof name, "wall%lld", (long long)number);
    NodeId member;
    if (!document_add(document, NODE_TEXT, "name", name, &member)) return false;
    /* It goes first, as the other members may be shared with an alias. */
    Node *map = &document->nodes[wall];
    document->nodes[member].next = map->first;
    map->first = member;
    if (map->count++ == 0) map->last = member;
    return true;
}

static carom_status write_additions(Staging *staging)
{
    Reader *reader = &staging->base->reader;
    Document *document = &staging->scene.document;
    Record add;
    TRY(read_inner(reader, &staging->record, STAGE_ADD, &add));
    size_t walls = staging->before.walls;
    for (int key = 0; key < add.section->count; key++) {
        FOR_EACH_ITEM(item, reader->document, add.values[key].node)
        {
            NodeId copy;
            if (!copy_node(document, id_of(reader->document, item), &copy) ||
                (key == ADD_WALLS && !name_wall(document, copy, ++walls)) ||
                !scene_link_entry(document, key_name(&add, key), copy))
                return fail_memory(reader->fault);
        }
    }
    return CAROM_OK;
}

/* One member of `set`. */
typedef struct {
    Path path;
    const char *list; /* The key at the top of the scene. */
    const char *key;  /* Of a body or wall, and else "". */
    NodeId item;
} Setting;

static bool is_setting_of(const Setting *setting, const char *list, const char *key)
{
    return strcmp(setting->list, list) == 0 && (!key || strcmp(setting->key, key) == 0);
}

static bool can_be_set(const Setting *setting)
{
    static const char *const of_scene[] = {"gravity", "material", "materials", "pairs",   "model",
                                           "events",  "rigid",    "spring",    "impulse", NULL};
    static const char *const of_wall[] = {"velocity", "amplitude", "frequency",   "spin",     "pivot", "mass",
                                          "force",    "drag",      "temperature", "material", NULL};
    static const char *const of_body[] = {"velocity", "spin", "mass", "force", "torque", "fixed", NULL};
    if (is_setting_of(setting, "walls", NULL)) return word_find(of_wall, setting->key) >= 0;
    if (is_setting_of(setting, "bodies", NULL)) return word_find(of_body, setting->key) >= 0;
    return word_find(of_scene, setting->list) >= 0;
}

static carom_status find_setting(const Staging *staging, const Document *document, const Node *member, Setting *setting)
{
    const Reader *reader = &staging->base->reader;
    const char *dotted = node_key(reader->document, member);
    Fault inner = {.language = reader->fault->language};
    Path *path = &setting->path;
    *setting = (Setting){.list = "", .key = ""};
    if (path_follow(document, dotted, path, &inner) != CAROM_OK)
        return refuse(reader->fault, place_of_key(reader, member), "%s", inner.error.message);
    const int at = path->count > 1 && !path->steps[1].name ? 2 : 1;
    setting->list = path->steps[0].name;
    setting->key = at < path->count && path->steps[at].name ? path->steps[at].name : "";
    setting->item = path->steps[at - 1].node;
    if (can_be_set(setting) &&
        (setting->item || !(is_setting_of(setting, "walls", NULL) || is_setting_of(setting, "bodies", NULL))))
        return CAROM_OK;
    return refuse(reader->fault, place_of_key(reader, member),
                  "a stage cannot set '%s'; it can set gravity, materials, the model and its settings, a wall's "
                  "motion, and a body's velocity, spin, mass, force or fixed",
                  EXCERPT(dotted));
}

static bool sets_body_motion(const Setting *setting)
{
    return is_setting_of(setting, "bodies", "velocity") || is_setting_of(setting, "bodies", "spin");
}

/* With the motion that it started with, a body that is fixed later would be read as a wall. */
static carom_status forget_motion(Staging *staging, const Node *member, const Setting *setting)
{
    static const char *const keys[] = {"velocity", "spin", "temperature"};
    Value fixed = {0};
    TRY(read_value(&staging->base->reader, member, setting->path.key, &fixed));
    for (size_t k = 0; k < COUNT_OF(keys) && fixed.number != 0; k++)
        document_remove(&staging->scene.document, setting->item, keys[k]);
    return CAROM_OK;
}

static carom_status write_settings(Staging *staging)
{
    const Reader *reader = &staging->base->reader;
    Document *document = &staging->scene.document;
    const Node *set = staging->record.values[STAGE_SET].node;
    if (set && set->kind != NODE_MAP)
        return refuse(reader->fault, place_of(reader, set),
                      "'set' needs dotted keys with values; write it like {material.friction: 0.3}");
    FOR_EACH_CHILD(member, reader->document, set)
    {
        Setting setting;
        TRY(find_setting(staging, document, member, &setting));
        staging->stage->change.sets_model |= is_setting_of(&setting, "model", NULL);
        if (is_setting_of(&setting, "bodies", "fixed")) TRY(forget_motion(staging, member, &setting));
        if (!sets_body_motion(&setting)) TRY(put_value(staging, document, node_key(reader->document, member), member));
    }
    return CAROM_OK;
}

/* Where the scene has the same key, the one that is met first stays. */
static carom_status write_stop(Staging *staging, Document *document)
{
    Reader *reader = &staging->base->reader;
    Stage *stage = staging->stage;
    Record own, scene;
    TRY(read_inner(reader, &staging->record, STAGE_STOP, &own));
    TRY(read_inner(reader, &staging->base->root, SCENE_STOP, &scene));
    stage->collisions = (uint64_t)own.values[STOP_COLLISIONS].number;
    stage->own_stops = allocate((size_t)own.section->count, sizeof *stage->own_stops);
    if (!stage->own_stops) return fail_memory(reader->fault);
    for (int key = 0; key < own.section->count; key++) {
        if (key == STOP_COLLISIONS || !given(&own, key)) continue;
        const KeyType type = own.section->keys[key].type;
        if (given(&scene, key) && type != KEY_NUMBER && type != KEY_FLAG)
            return refuse(reader->fault, place_in(reader, &own, key),
                          "the scene and a stage cannot both stop on '%s'; remove one", key_name(&own, key));
        if (scene.values[key].number > 0 && (type == KEY_FLAG || scene.values[key].number <= own.values[key].number))
            continue;
        char dotted[MAX_WORD_BYTES];
        snprintf(dotted, sizeof dotted, "stop.%s", key_name(&own, key));
        TRY(put_value(staging, document, dotted, own.values[key].node));
        char *name = duplicate_text(key_name(&own, key));
        if (!name) return fail_memory(reader->fault);
        stage->own_stops[stage->own_stop_count++] = name;
    }
    return CAROM_OK;
}

/* ---- What it does to bodies and walls ---- */

static bool is_removed(const Staging *staging, int64_t id)
{
    for (const Stage *stage = staging->stage - staging->index; stage <= staging->stage; stage++) {
        for (size_t i = 0; i < stage->change.body_edit_count; i++) {
            const BodyEdit *edit = &stage->change.body_edits[i];
            if (edit->kind == EDIT_REMOVE && id >= edit->first_id && id - edit->first_id < edit->count) return true;
        }
    }
    return false;
}

static carom_status refuse_absent(const Build *build, Place place, const char *name)
{
    return refuse(build->fault, place, "'%s' is not there at this stage; see that it has been added, and not removed",
                  EXCERPT(name));
}

static carom_status add_edit(Staging *staging, BodyEdit edit)
{
    Change *change = &staging->stage->change;
    if (!RESERVE(change->body_edits, staging->edit_capacity, change->body_edit_count + 1))
        return fail_memory(staging->base->fault);
    change->body_edits[change->body_edit_count++] = edit;
    return CAROM_OK;
}

static int64_t place_in_list(const Build *build, int list, const char *name)
{
    const Document *document = build->reader.document;
    int64_t index = 0;
    FOR_EACH_ITEM(item, document, build->root.values[list].node)
    {
        const Node *own = node_given(document, item, "name");
        if (own && strcmp(node_text(document, own), name) == 0) return index;
        index++;
    }
    return -1;
}

/* The flags are marked anew for each stage, as the places of walls change. Edits are made only for `is_present`. */
static carom_status read_removal(Staging *staging, Build *build, const Node *node, bool is_present)
{
    TRY(check_name(&staging->base->reader, node, "remove"));
    const Node *own = &build->reader.document->nodes[id_of(staging->base->reader.document, node)];
    const char *name = node_text(build->reader.document, own);
    const Place place = place_of(&build->reader, own);
    const int64_t source = place_in_list(build, SCENE_SOURCE, name), sink = place_in_list(build, SCENE_SINK, name);
    const int64_t entry = place_in_list(build, SCENE_BODIES, name);
    bool *removed = source >= 0 ? &staging->removed_sources[source] : sink >= 0 ? &staging->removed_sinks[sink] : NULL;
    BodyEdit edit = {.count = 1, .kind = EDIT_REMOVE};
    if (!removed && entry >= 0 && !build->entries[entry].wall) {
        edit.first_id = build->entries[entry].first_id;
        edit.count = build->entries[entry].count;
    } else if (!removed) {
        TRY(find_party(build, own, &edit.first_id));
    }
    if (edit.first_id < 0) {
        removed = &staging->removed_walls[wall_index(edit.first_id)];
        if (build->setup->walls[wall_index(edit.first_id)].of_box)
            return refuse(build->fault, place,
                          "a side of the box cannot be removed; make that boundary open, and use a wall of your own");
    }
    if (removed && *removed) return refuse_absent(build, place, name);
    if (removed) *removed = true;
    if (!is_present) return CAROM_OK;
    const Setup *before = staging->index > 0 ? &staging->stage[-1].change.setup : staging->base->setup;
    const bool is_absent = source >= 0         ? source >= (int64_t)staging->before.sources
                           : sink >= 0         ? sink >= (int64_t)staging->before.sinks
                           : edit.first_id < 0 ? setup_find_wall(before, NAME_OF(build->setup, edit.first_id)) < 0
                                               : edit.first_id >= staging->before.bodies ||
                                                     (edit.count == 1 && is_removed(staging, edit.first_id));
    if (is_absent) return refuse_absent(build, place, name);
    return removed ? CAROM_OK : add_edit(staging, edit);
}

static carom_status read_removals(Staging *staging, Build *build, bool is_present)
{
    const Document *document = staging->base->reader.document;
    size_t index = 0;
    FOR_EACH_ITEM(stage, document, staging->base->root.values[SCENE_STAGES].node)
    {
        const bool is_due = is_present ? index == staging->index : index < staging->index;
        FOR_EACH_ITEM(name, document, is_due ? node_given(document, stage, "remove") : NULL)
        TRY(read_removal(staging, build, name, is_present));
        index++;
    }
    return CAROM_OK;
}

static carom_status refuse_moving_entry(const Build *build, Place place)
{
    return refuse(build->fault, place,
                  "a stage cannot start, stop or change the motion of a fixed body; use a wall, or set 'fixed: false'");
}

static carom_status read_body_setting(Staging *staging, Build *build, const Node *member, const Setting *setting)
{
    Reader *reader = &staging->base->reader;
    const Place place = place_of_key(reader, member);
    const Entry *entry = build->entries;
    while (id_of(build->reader.document, entry->node) != setting->item) entry++;
    if (entry->wall || (sets_body_motion(setting) && setup_kind(build->setup, &entry->body)->fixed))
        return refuse_moving_entry(build, place);
    if (entry->count == 1 && is_removed(staging, entry->first_id))
        return refuse_absent(build, place, NAME_OF(build->setup, entry->first_id));
    BodyEdit edit = {entry->first_id, entry->count, EDIT_MASS, ALL_AXES, vec3(entry->body.mass, 0, 0)};
    if (!sets_body_motion(setting)) return strcmp(setting->key, "mass") == 0 ? add_edit(staging, edit) : CAROM_OK;

    edit.kind = strcmp(setting->key, "spin") == 0 ? EDIT_SPIN : EDIT_VELOCITY;
    const int axis = setting->path.steps[setting->path.count - 1].component;
    if (axis < 0) {
        Value value = {0};
        TRY(read_value(reader, member, setting->path.key, &value));
        edit.value = value.vector;
        return add_edit(staging, edit);
    }
    if (edit.kind == EDIT_SPIN ? reader->dimension < (axis == 2 ? 2 : 3) : axis >= reader->dimension)
        return refuse(build->fault, place, "'%s' has no such component in %dD; give its whole value", setting->key,
                      reader->dimension);
    edit.axis = (uint32_t)axis;
    TRY(read_number(reader, member, setting->path.key, &edit.value.axis[axis]));
    return add_edit(staging, edit);
}

static carom_status read_wall_setting(Staging *staging, Build *build, const Node *member, const Setting *setting)
{
    const Document *document = build->reader.document;
    Change *change = &staging->stage->change;
    size_t index = 0;
    FOR_EACH_ITEM(item, document, build->root.values[SCENE_WALLS].node)
    {
        if (id_of(document, item) == setting->item) break;
        index++;
    }
    const char *name = build->setup->walls[index].name;
    if (staging->removed_walls[index]) return refuse_absent(build, place_of_key(&staging->base->reader, member), name);
    WallEdit *edit = &change->wall_edits[change->wall_edit_count++];
    *edit = (WallEdit){duplicate_text(name), strcmp(setting->key, "velocity") == 0, strcmp(setting->key, "pivot") == 0};
    return edit->wall ? CAROM_OK : fail_memory(build->fault);
}

static carom_status read_settings(Staging *staging, Build *build)
{
    const Node *set = staging->record.values[STAGE_SET].node;
    Change *change = &staging->stage->change;
    change->wall_edits = allocate(set ? set->count : 0, sizeof *change->wall_edits);
    if (!change->wall_edits) return fail_memory(build->fault);
    FOR_EACH_CHILD(member, staging->base->reader.document, set)
    {
        Setting setting;
        TRY(find_setting(staging, build->reader.document, member, &setting));
        if (is_setting_of(&setting, "bodies", NULL)) TRY(read_body_setting(staging, build, member, &setting));
        if (is_setting_of(&setting, "walls", NULL)) TRY(read_wall_setting(staging, build, member, &setting));
    }
    size_t moving = 0;
    for (size_t i = 0; i < staging->before.entries; i++) moving += build->entries[i].wall != NULL;
    return moving == staging->before.moving_entries ? CAROM_OK
                                                    : refuse_moving_entry(build, place_of(&staging->base->reader, set));
}

static carom_status read_explosion(Staging *staging, Build *build)
{
    Reader *reader = &staging->base->reader;
    Change *change = &staging->stage->change;
    Record record;
    TRY(read_inner(reader, &staging->record, STAGE_EXPLODE, &record));
    if (!record.node) return CAROM_OK;
    int64_t *id = change->exploded;
    FOR_EACH_CHILD(name, reader->document, record.values[EXPLODE_BETWEEN].node)
    {
        TRY(find_party(build, &build->reader.document->nodes[id_of(reader->document, name)], id));
        if (is_removed(staging, *id++))
            return refuse_absent(build, place_of(reader, name), node_text(reader->document, name));
    }
    change->explosion_energy = record.values[EXPLODE_ENERGY].number;
    if (change->exploded[0] >= 0 && change->exploded[1] >= 0 && change->exploded[0] != change->exploded[1])
        return CAROM_OK;
    return refuse(build->fault, place_in(reader, &record, EXPLODE_BETWEEN),
                  "an explosion is between two different bodies; name two, and no wall");
}

/* ---- Leaving out what is gone ---- */

/* The id of a wall once the removed ones are left out, or 0 if it is one of them. */
static int64_t remaining_id(const Staging *staging, int64_t id)
{
    size_t index = 0;
    for (size_t w = 0; w < wall_index(id); w++) index += !staging->removed_walls[w];
    return staging->removed_walls[wall_index(id)] ? 0 : wall_id(index);
}

/* A stop of the scene that names what is gone can no longer be met. One of the stage is a slip. */
static carom_status settle_stop(Staging *staging, Build *build)
{
    const Document *document = staging->base->reader.document;
    const Node *own_stop = staging->record.values[STAGE_STOP].node;
    StopRule *stop = &build->setup->stop;
    if (stop->when.quantity != WATCH_NOTHING && is_removed(staging, stop->when.body)) {
        const Node *own = node_given(document, own_stop, "when");
        if (own) return refuse_absent(build, place_of(&build->reader, own), NAME_OF(build->setup, stop->when.body));
        stop->when = (Condition){0};
    }
    for (int k = 0; k < 2 && stop->on_contact; k++) {
        const int64_t id = stop->contact[k];
        if (id < 0) stop->contact[k] = remaining_id(staging, id);
        if (id < 0 ? stop->contact[k] < 0 : !is_removed(staging, id)) continue;
        const Node *own = node_given(document, own_stop, "contact");
        if (own) return refuse_absent(build, place_of(&build->reader, own), NAME_OF(build->setup, id));
        stop->on_contact = false;
    }
    return CAROM_OK;
}

static carom_status drop_removed(Staging *staging, Build *build)
{
    Setup *setup = build->setup;
    Change *change = &staging->stage->change;
    TRY(settle_stop(staging, build));
    size_t kept = 0;
    for (size_t s = 0; s < setup->source_count; s++) {
        Source source = setup->sources[s];
        if (staging->removed_sources[s]) continue;
        if (source.inside < 0 && remaining_id(staging, source.inside) == 0)
            return refuse_absent(build, source.place, NAME_OF(setup, source.inside));
        if (source.inside < 0) source.inside = remaining_id(staging, source.inside);
        change->source_origins[kept] = change->source_origins[s];
        setup->sources[kept++] = source;
    }
    setup->source_count = change->source_count = kept;
    kept = 0;
    for (size_t s = 0; s < setup->sink_count; s++)
        if (!staging->removed_sinks[s]) setup->sinks[kept++] = setup->sinks[s];
    setup->sink_count = kept;
    kept = 0;
    for (size_t w = 0; w < setup->wall_count; w++) {
        if (staging->removed_walls[w]) wall_release(&setup->walls[w]);
        if (!staging->removed_walls[w]) setup->walls[kept++] = setup->walls[w];
    }
    setup->wall_count = kept;
    return index_walls(build);
}

/* ---- One stage ---- */

static carom_status check_box(const Staging *staging, const Build *build)
{
    const Box *box = &build->setup->box, *first = &staging->base->setup->box;
    if (box->present == first->present && vec3_is_zero(vec3_sub(box->min, first->min)) &&
        vec3_is_zero(vec3_sub(box->max, first->max)))
        return CAROM_OK;
    return refuse(build->fault, staging->stage->place,
                  "the bodies that this stage adds would change the box; give the box its 'min' and 'max'");
}

static carom_status read_edits(Staging *staging, Build *build)
{
    const Setup *setup = build->setup;
    Change *change = &staging->stage->change;
    change->source_origins = allocate(setup->source_count, sizeof *change->source_origins);
    if (!change->source_origins) return fail_memory(build->fault);
    TRY(check_box(staging, build));
    TRY(read_removals(staging, build, false));
    int64_t running = 0;
    for (size_t s = 0; s < setup->source_count; s++)
        change->source_origins[s] = s < staging->before.sources && !staging->removed_sources[s] ? running++ : -1;
    TRY(read_removals(staging, build, true));
    TRY(read_settings(staging, build));
    return read_explosion(staging, build);
}

/* The bodies of earlier entries are elsewhere by then, so they are not made again, and no fill avoids them. */
static carom_status make_added_bodies(const Staging *staging, Build *build)
{
    for (Entry *entry = build->entries; entry < build->entries + staging->before.entries; entry++)
        if (!entry->wall) *entry = (Entry){.node = entry->node, .form = FORM_SINGLE};
    return make_bodies(build);
}

carom_status finish_stage(Staging *staging, Build *build)
{
    const Extent extent = extent_of(build);
    Change *change = &staging->stage->change;
    change->first_source_kind = staging->before.first_source_kind;
    change->added_kinds = extent.first_source_kind - staging->before.first_source_kind;
    bool *flags = allocate(extent.walls + extent.sources + extent.sinks, sizeof *flags);
    if (!flags) return fail_memory(build->fault);
    staging->removed_walls = flags;
    staging->removed_sources = flags + extent.walls;
    staging->removed_sinks = flags + extent.walls + extent.sources;
    carom_status status = read_edits(staging, build);
    if (status == CAROM_OK) status = make_added_bodies(staging, build);
    if (status == CAROM_OK) status = drop_removed(staging, build);
    release(flags);
    staging->before = extent;
    return status;
}

static carom_status read_name_and_end(Staging *staging, bool is_last)
{
    const Reader *reader = &staging->base->reader;
    const Record *record = &staging->record;
    Stage *stage = staging->stage;
    char numbered[NAME_NUMBER_SIZE + sizeof "stage"];
    snprintf(numbered, sizeof numbered, "stage%lld", (long long)staging->index + 1);
    stage->name = duplicate_text(given(record, STAGE_NAME) ? text_in(reader, record, STAGE_NAME) : numbered);
    if (!stage->name) return fail_memory(reader->fault);
    stage->place = place_of(reader, record->node);
    stage->duration = record->values[STAGE_DURATION].number;
    stage->until = record->values[STAGE_UNTIL].number;
    for (const Stage *earlier = stage - staging->index; earlier < stage; earlier++)
        if (strcmp(earlier->name, stage->name) == 0)
            return refuse(reader->fault, place_in(reader, record, STAGE_NAME),
                          "two stages are called '%s'; give each a name of its own", EXCERPT(stage->name));
    const Node *stop = record->values[STAGE_STOP].node;
    if (is_last || isfinite(stage->duration) || isfinite(stage->until) || (stop && stop->count > 0)) return CAROM_OK;
    return refuse(reader->fault, stage->place,
                  "this stage never ends, so the next cannot begin; give it a 'duration', 'until' or 'stop'");
}

static carom_status read_stage(Staging *staging, const Node *node, bool is_last)
{
    Build *base = staging->base;
    Change *change = &staging->stage->change;
    const Record *record = &staging->record;
    TRY(read_record(&base->reader, node, stages_key, &staging->record));
    TRY(read_name_and_end(staging, is_last));
    change->is_empty = !given(record, STAGE_REMOVE) && !given(record, STAGE_ADD) && !given(record, STAGE_SET) &&
                       !given(record, STAGE_EXPLODE);
    TRY(write_additions(staging));
    TRY(write_settings(staging));

    carom_scene with_stop = staging->scene;
    BuiltScene built = {0};
    carom_status status =
        document_copy(&staging->scene.document, &with_stop.document) ? CAROM_OK : fail_memory(base->fault);
    if (status == CAROM_OK) status = write_stop(staging, &with_stop.document);
    if (status == CAROM_OK) status = build_stage(&with_stop, base->readers, staging, &built, base->fault);
    document_release(&with_stop.document);
    change->setup = built.setup;
    change->added = built.bodies;
    text_append(base->warnings, text_string(&built.warnings), built.warnings.length);
    text_release(&built.warnings);
    return status;
}

/* Ids are set aside for all that stages add, and no output may overwrite a file that any of them reads. */
static void share_with_base(Setup *base, StageList *stages)
{
    Setup *last = &stages->items[stages->count - 1].change.setup;
    const Setup first = *base;
    base->initial_body_count = last->initial_body_count;
    for (size_t k = 0; k < stages->count; k++)
        stages->items[k].change.setup.initial_body_count = last->initial_body_count;
    base->input_paths = last->input_paths;
    base->input_path_count = last->input_path_count;
    last->input_paths = first.input_paths;
    last->input_path_count = first.input_path_count;
}

static carom_status read_each_stage(Staging *staging, const Node *list, StageList *stages)
{
    Build *base = staging->base;
    if (!document_copy(base->reader.document, &staging->scene.document)) return fail_memory(base->fault);
    TRY(scene_set_number(&staging->scene, "dimension", base->setup->dimension, base->fault));
    FOR_EACH_ITEM(node, base->reader.document, list)
    {
        staging->index = stages->count++;
        staging->stage = &stages->items[staging->index];
        staging->edit_capacity = 0;
        TRY(read_stage(staging, node, stages->count == item_count(list)));
    }
    share_with_base(base->setup, stages);
    return CAROM_OK;
}

carom_status read_stages(Build *build, StageList *stages)
{
    const Node *list = build->root.values[SCENE_STAGES].node;
    if (item_count(list) == 0) return CAROM_OK;
    const Place place = place_of_key(&build->reader, list);
    if (build->share.parts > 1)
        return refuse(build->fault, place, "a run on many ranks cannot have stages; run it in one process");
    if (build->scene->may_be_empty)
        return refuse(build->fault, place, "a trajectory cannot be audited against stages; give a scene without them");
    if (item_count(list) > MAX_STAGES)
        return refuse(build->fault, place, "there are more than %d stages, which is the limit; use fewer", MAX_STAGES);
    stages->items = allocate(item_count(list), sizeof *stages->items);
    if (!stages->items) return fail_memory(build->fault);
    Staging staging = {.base = build, .scene = *build->scene, .before = extent_of(build)};
    const carom_status status = read_each_stage(&staging, list, stages);
    document_release(&staging.scene.document);
    return status;
}
