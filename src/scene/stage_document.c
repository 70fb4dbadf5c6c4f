/* Writes what a stage adds and sets, and its stop, into the copy of the scene. */
#include "base/memory.h"
#include "scene/spelling.h"
#include "scene/staging.h"
#include <stdio.h>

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

carom_status stage_write_additions(Staging *staging)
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

carom_status stage_find_setting(const Staging *staging, const Document *document, const Node *member, Setting *setting)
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

carom_status stage_write_settings(Staging *staging)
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
        TRY(stage_find_setting(staging, document, member, &setting));
        staging->stage->change.sets_model |= is_setting_of(&setting, "model", NULL);
        if (is_setting_of(&setting, "bodies", "fixed")) TRY(forget_motion(staging, member, &setting));
        if (!sets_body_motion(&setting)) TRY(put_value(staging, document, node_key(reader->document, member), member));
    }
    return CAROM_OK;
}

/* Where the scene has the same key, the one that is met first stays. */
carom_status stage_write_stop(Staging *staging, Document *document)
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
