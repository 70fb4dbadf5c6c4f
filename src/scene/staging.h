/* What stages.c, stage_document.c and stage_edits.c share while they read one stage. */
#pragma once

#include "scene/build.h"
#include "scene/path.h"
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

static inline NodeId id_of(const Document *document, const Node *node)
{
    return (NodeId)(node - document->nodes);
}

/* One member of `set`. */
typedef struct {
    Path path;
    const char *list; /* The key at the top of the scene. */
    const char *key;  /* Of a body or wall, and else "". */
    NodeId item;
} Setting;

static inline bool is_setting_of(const Setting *setting, const char *list, const char *key)
{
    return strcmp(setting->list, list) == 0 && (!key || strcmp(setting->key, key) == 0);
}

static inline bool sets_body_motion(const Setting *setting)
{
    return is_setting_of(setting, "bodies", "velocity") || is_setting_of(setting, "bodies", "spin");
}

/* stage_document.c */
carom_status stage_write_additions(Staging *staging);
carom_status stage_write_settings(Staging *staging);
carom_status stage_write_stop(Staging *staging, Document *document);
carom_status stage_find_setting(const Staging *staging, const Document *document, const Node *member, Setting *setting);

/* stage_edits.c */
carom_status stage_read_edits(Staging *staging, Build *build);
carom_status stage_drop_removed(Staging *staging, Build *build);
