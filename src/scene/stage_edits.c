/* What a stage does to the bodies, walls, sources and sinks, once the copy of the scene has been read. */
#include "base/memory.h"
#include "scene/spelling.h"
#include "scene/staging.h"

/* ---- Removals, settings and explosions ---- */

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
        TRY(stage_find_setting(staging, build->reader.document, member, &setting));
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

static carom_status check_box(const Staging *staging, const Build *build)
{
    const Box *box = &build->setup->box, *first = &staging->base->setup->box;
    if (box->present == first->present && vec3_is_zero(vec3_sub(box->min, first->min)) &&
        vec3_is_zero(vec3_sub(box->max, first->max)))
        return CAROM_OK;
    return refuse(build->fault, staging->stage->place,
                  "the bodies that this stage adds would change the box; give the box its 'min' and 'max'");
}

carom_status stage_read_edits(Staging *staging, Build *build)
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

carom_status stage_drop_removed(Staging *staging, Build *build)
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
