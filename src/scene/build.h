/* The steps from a scene's document to a setup and bodies. build.c calls them in order. */
#pragma once

#include "scene/reader.h"
#include "scene/scene.h"

typedef struct {
    Lattice lattice;
    double packing; /* 0 if not given. */
    bool has_min, has_max;
    Vec3 min, max;
    bool wraps[3];  /* The region is all of a periodic axis, so bodies may lie across its ends. */
    int64_t inside; /* The id of a closed wall that holds its bodies, or 0. */
    double share;   /* Of the region, that which is inside it. */
    Radii radii;
    double least_radius;
    double volume; /* Of all its bodies. */
    Place place;
} Fill;

typedef struct Layout Layout;

/* One item of `bodies`. */
typedef struct {
    const Node *node;
    int form;
    const char *name;
    Body body; /* What its bodies have in common. The radius is a fill's greatest, and NaN if not given. */
    double density;
    bool has_mass, has_temperature, repair;
    bool turns_at_random; /* It is of clumps, and says nothing of how they lie. */
    double temperature;
    double inertia_per_mass; /* Of a polygon whose inertia was not given. */
    Fill fill;
    const BodyTable *table;
    const Body *made; /* In place of a table, bodies that were made earlier. */
    int64_t first_id, count;
    int64_t skipped, kept; /* Only these rows are in memory, where a share needs no others. */
    Body *bodies;          /* The first kept row. */
    Body *own_rows;        /* Where its share belongs, while `bodies` holds all its rows apart. */
    Layout *layout;        /* Of a lattice, from which the rows that are not kept can be made again. */
    Wall *wall;            /* What its bodies become, if they are fixed and move. */
    bool placed;           /* Its bodies have their positions, and later fills must avoid them. */
    bool is_unshared;      /* Every share has had all its rows in memory. */
} Entry;

static inline bool is_shared_file(const Entry *entry)
{
    return entry->table && entry->table->share.stride > 0;
}

typedef struct Staging Staging;

typedef struct {
    const carom_scene *scene;
    Staging *staging;           /* NULL unless it adds a change's lists to a setup that is there already. */
    const FileReaders *readers; /* NULL where files cannot be read. */
    Reader reader;
    Fault *fault;
    Record root;
    Setup *setup;
    BodyList *bodies;
    Text *warnings;
    Share share;
    Partners *partners; /* Those that build the other shares. */
    int64_t first_id;   /* Of the bodies that are shared out. */
    bool skips_fills;   /* They are to be made from their recipes. */
    Entry *entries;
    size_t entry_count;
    size_t first_group; /* How many entries came before these. */
    BodyTable *files;
    size_t file_count;
    size_t kind_capacity;
    Dictionary material_names, names;
} Build;

/* What random numbers are for. With the entry's index, each has a stream of its own. */
typedef enum { DRAW_RADIUS, DRAW_VELOCITY, DRAW_POSITION, DRAW_ORIENTATION } Draw;

static inline uint32_t group_of(const Build *build, const Entry *entry)
{
    return (uint32_t)(build->first_group + (size_t)(entry - build->entries) + 1);
}

static inline uint64_t purpose_of(const Build *build, const Entry *entry, Draw draw)
{
    return (uint64_t)group_of(build, entry) << 32 | draw;
}

/* Sums over an entry go in blocks of this many rows, so that whole blocks can be shared out without changing a bit. */
enum { SUM_BLOCK = 4096 };

/* Adds a line to the warnings. `format` is translated. */
#define BUILD_WARN(build, ...) (text_say((build)->warnings, __VA_ARGS__), text_append((build)->warnings, "\n", 1))

/* build.c */
carom_status read_stop(Build *build, const Record *record, StopRule *stop);
carom_status read_model_options(Build *build);
void build_release(Build *build);

/* slips.c */
void warn_of_slips(Build *build, const StageList *stages);

/* stages.c */
carom_status read_stages(Build *build, StageList *stages);

/* stage_settings.c. Keeps in the setup what a later change must know of the document. */
carom_status keep_settings(const Document *document, Setup *setup, Fault *fault);

/* dimension.c */
carom_status find_dimension(Build *build);

/* materials.c */
carom_status read_materials(Build *build);
carom_status read_table_top(Build *build);
bool has_material(const Build *build, const char *name, uint32_t *material);
/* Makes `*material`, a number among those of `before`, the number of its namesake in this build. */
carom_status follow_material(const Build *build, const Setup *before, Place place, uint32_t *material);
carom_status material_called(const Build *build, const Node *node, uint32_t *material);
carom_status find_material(Build *build, const Record *record, int key, uint32_t *material);

/* box.c. The box comes from the scene, or else a file, or else a fill; `close_box` then checks it and adds its walls.
 */
carom_status read_box(Build *build, Record *record);
void box_set_bounds(Build *build, const Record *record, Vec3 min, Vec3 max, const bool *periodic);
carom_status close_box(Build *build, const Record *record);

/* box_motion.c. The first follows `close_box`. The second reads the keys of the box among a change's settings. */
carom_status read_box_motion(Build *build, const Record *record);
carom_status revise_box_motion(Build *build, const Node *set);

/* Refuses what a box that deforms cannot hold, once a scene or a change has all its parts. */
carom_status check_box_contents(const Build *build, Place place);

/* A run whose box deforms at any stage measures the stress and the box in all of them. */
void measure_deforming_box(Setup *setup, StageList *stages);

enum { MOST_BOX_WALLS = 6 };

/* walls.c. `index_walls` comes once the box is closed, and `warn_of_mesh_units` once there are bodies. */
carom_status read_walls(Build *build);
carom_status add_wall(Build *build, const char *name, Place name_place, Wall wall);
carom_status index_walls(Build *build);
void warn_of_mesh_units(Build *build);

/* wall_shapes.c. What it allocates belongs to the wall, even after a failure. */
carom_status read_wall_shape(Build *build, const Record *record, Wall *wall);

/* wall_motion.c. A fixed entry that moves is placed like any other, and `bodies_to_walls` then takes its bodies. */
carom_status read_wall_motion(Build *build, const Record *record, Wall *wall);
carom_status read_entry_motion(Build *build, const Record *record, Entry *entry);
carom_status bodies_to_walls(Build *build);

/* The two halves of `read_wall_motion`. The first puts an amplitude that is a list into its value's vector. */
carom_status read_stroke(Build *build, Record *record);
carom_status set_wall_motion(Build *build, const Record *record, Wall *wall);

/* flow.c */
carom_status read_sources(Build *build);
carom_status read_sinks(Build *build);

/* links.c. The links come once the bodies have their places. */
carom_status read_links(Build *build);

/* Adds the scene's links to the setup's, unattached. Those with no name are numbered on from `first_number`. */
carom_status add_links(Build *build, size_t first_number);

/* Sets one of a link's numbers, by its key, to the value of a member. */
carom_status revise_link(Build *build, const Node *member, const char *word, Link *link);
carom_status refuse_link_name(const Build *build, const char *name, Place place);

/* entries.c */
carom_status read_entries(Build *build);
carom_status read_growth(Build *build, const Value *value, BodyKind *kind);
carom_status add_kind(Build *build, BodyKind kind, uint32_t *index);

/* The same for a variant of another kind, which gets its own copy of the drive. */
carom_status add_variant_kind(Build *build, BodyKind kind, uint32_t *index);
carom_status check_body_count(const Build *build, Place place, double count);

/* radii.c. What it allocates belongs to `radii`, even after a failure. */
carom_status read_radii(Build *build, const Record *owner, int key, bool has_density, Radii *radii);

/* polygon.c. Sets the kind's outline and the entry's radius, and gives the centroid of the vertices as written. */
carom_status read_polygon(Build *build, const Record *record, Entry *entry, BodyKind *kind, Vec3 *centroid);

/* clump.c. What they allocate belongs to the shape, even after a failure. The centroid is of the spheres as written. */
carom_status read_clump(Build *build, const Record *record, int key, ClumpShape *shape, Vec3 *centroid);
carom_status read_clump_entry(Build *build, const Record *record, Entry *entry);

/* Gives the clumps of a table their shapes. The kinds from `first_variant` on are the entry's too. */
carom_status assign_clumps(Build *build, const Entry *entry, size_t first_variant);

/* file_entry.c */
carom_status load_files(Build *build);
carom_status note_input_beside_scene(Build *build, const char *path, const char **joined);
carom_status read_file_entry(Build *build, const Record *record, Entry *entry);
carom_status copy_table(Build *build, const Entry *entry);

/* file_kinds.c. Gives the bodies of a table their materials, and fixes some. */
carom_status assign_kinds(Build *build, const Entry *entry);

/* fill.c */
carom_status read_fill(Build *build, const Record *record, Entry *entry);
carom_status make_box_for_fill(Build *build, const Record *box);
carom_status plan_fills(Build *build);
Body fill_body(const Build *build, const Entry *entry, int64_t row);
carom_status refuse_fill(const Build *build, const Entry *entry);

/* inside.c. All but the first come after `index_walls`. */
carom_status read_inside(Build *build, const Record *record, int key, int64_t *id);
carom_status bound_fill_by_wall(Build *build, Fill *fill, Place place);
carom_status find_share_inside(const Build *build, Fill *fill, Place place);
carom_status check_sources_inside(Build *build, size_t first);
bool fill_holds(const Setup *setup, const Fill *fill, Vec3 centre);

/* bodies.c */
carom_status make_bodies(Build *build);

/* Which share keeps a body. */
int share_of_id(const Build *build, int64_t id);

/* Brings all the rows of a fill into memory, whatever the share, until the bodies are made. */
carom_status hold_all_rows(Build *build, Entry *entry);

/* Warns of the memory that it takes, if there are other shares and the count is large. */
void warn_of_unshared(Build *build, int64_t count);

/* Shows the bodies of a placed entry in order: all of a lattice's, and of any other those that are kept. */
typedef void PlacedVisitor(void *context, const Body *body);
void visit_placed(const Entry *entry, PlacedVisitor *visit, void *context);

/* naming.c */
carom_status claim_name(Build *build, const char *name, Place place, int64_t id);
carom_status refuse_second_use(const Build *build, const char *name, Place place);
carom_status enter_wall_names(Build *build); /* The former ones too. */
carom_status name_bodies(Build *build);
carom_status find_party(const Build *build, const Node *name, int64_t *id);
carom_status find_party_called(const Build *build, const char *typed, Place place, int64_t *id);

/* drive.c. What it allocates belongs to the kind, even after a failure. */
carom_status read_drive(Build *build, const Record *record, const Entry *entry, BodyKind *kind);

/* Replaces a force or a torque, or unless `axis` is -1 one component of it. `key` says which. */
carom_status revise_drive(Build *build, const Node *value, int key, int axis, BodyKind *kind);

/* condition.c */
carom_status read_condition(Build *build, const Node *node, Condition *when);

/* thermal.c */
void draw_velocities(const Build *build, const Entry *entry);

/* repair.c */
carom_status repair_overlaps(Build *build);
