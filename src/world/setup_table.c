#include "world/setup_table.h"

#include "base/text.h"
#include "space/interior.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` names a field, and cannot stand in brackets. */
#define PLACE_COLUMNS(Row, member, name) \
    PLAIN_COLUMN(Row, member.line, name ".line"), PLAIN_COLUMN(Row, member.column, name ".column")
/* NOLINTEND(bugprone-macro-parentheses) */

static const Column material_columns[] = {
    TEXT_COLUMN(Material, name, "name"),
    PLACE_COLUMNS(Material, place, "place"),
    PLAIN_COLUMN(Material, restitution, "restitution"),
    PLAIN_COLUMN(Material, friction, "friction"),
    PLAIN_COLUMN(Material, static_friction, "static_friction"),
    PLAIN_COLUMN(Material, rolling_friction, "rolling_friction"),
    PLAIN_COLUMN(Material, twisting_friction, "twisting_friction"),
    FLAG_COLUMN(Material, sticky, "sticky"),
    PLAIN_COLUMN(Material, stiffness, "stiffness"),
    PLAIN_COLUMN(Material, tangential_stiffness, "tangential_stiffness"),
    PLAIN_COLUMN(Material, damping, "damping"),
    PLAIN_COLUMN(Material, tangential_damping, "tangential_damping"),
    PLAIN_COLUMN(Material, young, "young"),
    PLAIN_COLUMN(Material, poisson, "poisson"),
    PLAIN_COLUMN(Material, cohesion, "cohesion"),
    PLAIN_COLUMN(Material, well.range, "well_range"),
    PLAIN_COLUMN(Material, well.depth, "well_depth"),
};
static const Schema material_schema = SCHEMA(Material, material_columns);

static const Column law_columns[] = {
    PLAIN_COLUMN(ContactLaw, restitution, "restitution"),
    PLAIN_COLUMN(ContactLaw, friction, "friction"),
    PLAIN_COLUMN(ContactLaw, static_friction, "static_friction"),
    PLAIN_COLUMN(ContactLaw, rolling_friction, "rolling_friction"),
    PLAIN_COLUMN(ContactLaw, twisting_friction, "twisting_friction"),
    FLAG_COLUMN(ContactLaw, sticky, "sticky"),
    PLAIN_COLUMN(ContactLaw, stiffness, "stiffness"),
    PLAIN_COLUMN(ContactLaw, tangential_stiffness, "tangential_stiffness"),
    PLAIN_COLUMN(ContactLaw, damping, "damping"),
    PLAIN_COLUMN(ContactLaw, tangential_damping, "tangential_damping"),
    PLAIN_COLUMN(ContactLaw, effective_young, "effective_young"),
    PLAIN_COLUMN(ContactLaw, effective_shear, "effective_shear"),
    PLAIN_COLUMN(ContactLaw, cohesion, "cohesion"),
    PLAIN_COLUMN(ContactLaw, well.range, "well_range"),
    PLAIN_COLUMN(ContactLaw, well.depth, "well_depth"),
};
static const Schema law_schema = SCHEMA(ContactLaw, law_columns);

static const Column pair_rule_columns[] = {
    PLAIN_COLUMN(PairRule, materials, "materials"),
    PLAIN_COLUMN(PairRule, restitution, "restitution"),
    PLAIN_COLUMN(PairRule, friction, "friction"),
    PLAIN_COLUMN(PairRule, static_friction, "static_friction"),
    PLAIN_COLUMN(PairRule, twisting_friction, "twisting_friction"),
    PLAIN_COLUMN(PairRule, sticky, "sticky"),
    PLAIN_COLUMN(PairRule, cohesion, "cohesion"),
    PLAIN_COLUMN(PairRule, well.range, "well_range"),
    PLAIN_COLUMN(PairRule, well.depth, "well_depth"),
};
static const Schema pair_rule_schema = SCHEMA(PairRule, pair_rule_columns);

static const Column vertex_columns[] = {PLAIN_COLUMN(Vec3, axis, "position")};
static const Schema vertex_schema = SCHEMA(Vec3, vertex_columns);

static const Column instruction_columns[] = {
    PLAIN_COLUMN(Instruction, operation, "operation"),
    PLAIN_COLUMN(Instruction, number, "number"),
};
static const Schema instruction_schema = SCHEMA(Instruction, instruction_columns);

static const Column sphere_columns[] = {
    PLAIN_COLUMN(ClumpSphere, centre, "centre"),
    PLAIN_COLUMN(ClumpSphere, radius, "radius"),
};
static const Schema sphere_schema = SCHEMA(ClumpSphere, sphere_columns);

static const Column kind_columns[] = {
    PLACE_COLUMNS(BodyKind, place, "place"),
    PLAIN_COLUMN(BodyKind, material, "material"),
    PLAIN_COLUMN(BodyKind, group, "group"),
    FLAG_COLUMN(BodyKind, fixed, "fixed"),
    FLAG_COLUMN(BodyKind, from_file, "from_file"),
    FLAG_COLUMN(BodyKind, has_size, "has_size"),
    FLAG_COLUMN(BodyKind, shows_vertices, "shows_vertices"),
    PLAIN_COLUMN(BodyKind, inertia, "inertia"),
    PLAIN_COLUMN(BodyKind, inertia_per_mass, "inertia_per_mass"),
    PLAIN_COLUMN(BodyKind, growth, "growth"),
    PLAIN_COLUMN(BodyKind, relative_growth, "relative_growth"),
    PLAIN_COLUMN(BodyKind, growing_since, "growing_since"),
    PLAIN_COLUMN(BodyKind, force, "force"),
    PLAIN_COLUMN(BodyKind, linear_drag, "linear_drag"),
    PLAIN_COLUMN(BodyKind, quadratic_drag, "quadratic_drag"),
    LIST_COLUMN(BodyKind, vertices, vertex_count, vertex_schema, "vertices"),
    LIST_COLUMN(BodyKind, drive.code, drive.length, instruction_schema, "drive"),
    LIST_COLUMN(BodyKind, clump.spheres, clump.count, sphere_schema, "clump.spheres"),
    PLAIN_COLUMN(BodyKind, clump.reach, "clump.reach"),
    PLAIN_COLUMN(BodyKind, clump.volume, "clump.volume"),
    PLAIN_COLUMN(BodyKind, clump.gyration, "clump.gyration"),
    PLAIN_COLUMN(BodyKind, clump.axes, "clump.axes"),
};
static const Schema kind_schema = SCHEMA(BodyKind, kind_columns);

static const Column triangle_columns[] = {PLAIN_COLUMN(WallTriangle, corners, "corners")};
static const Schema triangle_schema = SCHEMA(WallTriangle, triangle_columns);

static const Column ball_columns[] = {
    PLAIN_COLUMN(WallBall, centre, "centre"),
    PLAIN_COLUMN(WallBall, radius, "radius"),
    PLAIN_COLUMN(WallBall, mass, "mass"),
    PLAIN_COLUMN(WallBall, angle, "angle"),
};
static const Schema ball_schema = SCHEMA(WallBall, ball_columns);

static const Column wall_columns[] = {
    TEXT_COLUMN(Wall, name, "name"),
    PLACE_COLUMNS(Wall, place, "place"),
    PLAIN_COLUMN(Wall, number, "number"),
    PLAIN_COLUMN(Wall, shape, "shape"),
    PLAIN_COLUMN(Wall, material, "material"),
    FLAG_COLUMN(Wall, of_box, "of_box"),
    PLAIN_COLUMN(Wall, point, "point"),
    PLAIN_COLUMN(Wall, normal, "normal"),
    PLAIN_COLUMN(Wall, from, "from"),
    PLAIN_COLUMN(Wall, to, "to"),
    PLAIN_COLUMN(Wall, velocity, "velocity"),
    PLAIN_COLUMN(Wall, amplitude, "amplitude"),
    PLAIN_COLUMN(Wall, frequency, "frequency"),
    PLAIN_COLUMN(Wall, phase, "phase"),
    PLAIN_COLUMN(Wall, idle_stroke, "idle_stroke"),
    PLAIN_COLUMN(Wall, idle_frequency, "idle_frequency"),
    FLAG_COLUMN(Wall, has_travelled, "has_travelled"),
    PLAIN_COLUMN(Wall, shake, "shake"),
    PLAIN_COLUMN(Wall, spin, "spin"),
    PLAIN_COLUMN(Wall, pivot, "pivot"),
    PLAIN_COLUMN(Wall, shift, "shift"),
    PLAIN_COLUMN(Wall, mass, "mass"),
    PLAIN_COLUMN(Wall, force, "force"),
    PLAIN_COLUMN(Wall, drag, "drag"),
    PLAIN_COLUMN(Wall, temperature, "temperature"),
    PLAIN_COLUMN(Wall, axis, "axis"),
    PLAIN_COLUMN(Wall, radius, "radius"),
    PLAIN_COLUMN(Wall, arc, "arc"),
    FLAG_COLUMN(Wall, closed, "closed"),
    FLAG_COLUMN(Wall, of_bodies, "of_bodies"),
    PLAIN_COLUMN(Wall, kind, "kind"),
    PLAIN_COLUMN(Wall, side, "side"),
    LIST_COLUMN(Wall, vertices, vertex_count, vertex_schema, "vertices"),
    LIST_COLUMN(Wall, triangles, triangle_count, triangle_schema, "triangles"),
    LIST_COLUMN(Wall, balls, ball_count, ball_schema, "balls"),
};
static const Schema wall_schema = SCHEMA(Wall, wall_columns);

static const Column sieve_columns[] = {
    PLAIN_COLUMN(SieveRow, radius, "radius"),
    PLAIN_COLUMN(SieveRow, cumulative, "cumulative"),
};
const Schema sieve_schema = SCHEMA(SieveRow, sieve_columns);

static const Column source_columns[] = {
    PLACE_COLUMNS(Source, place, "place"),
    PLAIN_COLUMN(Source, min, "min"),
    PLAIN_COLUMN(Source, max, "max"),
    PLAIN_COLUMN(Source, velocity, "velocity"),
    PLAIN_COLUMN(Source, rate, "rate"),
    PLAIN_COLUMN(Source, count, "count"),
    RADII_COLUMNS(Source),
    PLAIN_COLUMN(Source, mass, "mass"),
    PLAIN_COLUMN(Source, density, "density"),
    PLAIN_COLUMN(Source, kind, "kind"),
    PLAIN_COLUMN(Source, inside, "inside"),
    TEXT_COLUMN(Source, name, "name"),
};
static const Schema source_schema = SCHEMA(Source, source_columns);

static const Column sink_columns[] = {
    PLACE_COLUMNS(Sink, place, "place"),
    PLAIN_COLUMN(Sink, min, "min"),
    PLAIN_COLUMN(Sink, max, "max"),
    TEXT_COLUMN(Sink, name, "name"),
};
static const Schema sink_schema = SCHEMA(Sink, sink_columns);

static const Column link_columns[] = {
    TEXT_COLUMN(Link, name, "name"),
    PLACE_COLUMNS(Link, place, "place"),
    PLAIN_COLUMN(Link, kind, "kind"),
    PLAIN_COLUMN(Link, parties, "parties"),
    FLAG_COLUMN(Link, attached, "attached"),
    FLAG_COLUMN(Link, removed, "removed"),
    FLAG_COLUMN(Link, has_anchor[0], "has_from"),
    FLAG_COLUMN(Link, has_anchor[1], "has_to"),
    PLAIN_COLUMN(Link, time, "time"),
    PLAIN_COLUMN(Link, anchors, "anchors"),
    PLAIN_COLUMN(Link, shift, "shift"),
    PLAIN_COLUMN(Link, axis, "axis"),
    PLAIN_COLUMN(Link, angle, "angle"),
    PLAIN_COLUMN(Link, span, "span"),
    PLAIN_COLUMN(Link, length, "length"),
    PLAIN_COLUMN(Link, stiffness, "stiffness"),
    PLAIN_COLUMN(Link, damping, "damping"),
    PLAIN_COLUMN(Link, restitution, "restitution"),
    FLAG_COLUMN(Link, has_motor, "has_motor"),
    FLAG_COLUMN(Link, is_reversed, "reversed"),
    PLAIN_COLUMN(Link, spin, "spin"),
    PLAIN_COLUMN(Link, breaks_at, "breaks_at"),
    LIST_COLUMN(Link, over, over_count, vertex_schema, "over"),
};
static const Schema link_schema = SCHEMA(Link, link_columns);

static const Column parameter_columns[] = {
    TEXT_COLUMN(Parameter, name, "name"),
    PLAIN_COLUMN(Parameter, value, "value"),
};
static const Schema parameter_schema = SCHEMA(Parameter, parameter_columns);

static const Column name_columns[] = {
    PLAIN_COLUMN(NameRun, first_id, "first_id"),
    PLAIN_COLUMN(NameRun, count, "count"),
    PLAIN_COLUMN(NameRun, first_number, "first_number"),
    TEXT_COLUMN(NameRun, text, "text"),
};
static const Schema name_schema = SCHEMA(NameRun, name_columns);

static const Column group_columns[] = {
    TEXT_COLUMN(BodyGroup, name, "name"),
    PLAIN_COLUMN(BodyGroup, first_id, "first_id"),
    PLAIN_COLUMN(BodyGroup, count, "count"),
    FLAG_COLUMN(BodyGroup, are_points, "are_points"),
};
static const Schema group_schema = SCHEMA(BodyGroup, group_columns);

typedef struct {
    Setup setup;
    size_t law_count;
} StoredSetup;

_Static_assert(sizeof(Model) == 4 && sizeof(ForceLaw) == 4 && sizeof(int) == 4,
               "enums and ints are stored in four bytes");

static const Column setup_columns[] = {
    TEXT_COLUMN(StoredSetup, setup.title, "title"),
    TEXT_COLUMN(StoredSetup, setup.file, "file"),
    PLAIN_COLUMN(StoredSetup, setup.language, "language"),
    PLAIN_COLUMN(StoredSetup, setup.dimension, "dimension"),
    PLAIN_COLUMN(StoredSetup, setup.model, "model"),
    FLAG_COLUMN(StoredSetup, setup.automatic, "automatic"),
    FLAG_COLUMN(StoredSetup, setup.is_staged, "is_staged"),
    FLAG_COLUMN(StoredSetup, setup.lacks_groups, "lacks_groups"),
    FLAG_COLUMN(StoredSetup, setup.inherits_welds, "inherits_welds"),
    PLACE_COLUMNS(StoredSetup, setup.model_place, "model_place"),
    PLAIN_COLUMN(StoredSetup, setup.until, "until"),
    PLAIN_COLUMN(StoredSetup, setup.measure_after, "measure_after"),
    PLAIN_COLUMN(StoredSetup, setup.changed_at, "changed_at"),
    FLAG_COLUMN(StoredSetup, setup.measure.stress, "measure.stress"),
    FLAG_COLUMN(StoredSetup, setup.measure.stress_unasked, "measure.stress_unasked"),
    FLAG_COLUMN(StoredSetup, setup.measure.by_material, "measure.by_material"),
    FLAG_COLUMN(StoredSetup, setup.measure.transport, "measure.transport"),
    FLAG_COLUMN(StoredSetup, setup.measure.box, "measure.box"),
    PLAIN_COLUMN(StoredSetup, setup.measure.slices, "measure.slices"),
    PLAIN_COLUMN(StoredSetup, setup.stop.collisions, "stop.collisions"),
    FLAG_COLUMN(StoredSetup, setup.stop.on_contact, "stop.on_contact"),
    PLAIN_COLUMN(StoredSetup, setup.stop.contact, "stop.contact"),
    FLAG_COLUMN(StoredSetup, setup.stop.rest, "stop.rest"),
    PLAIN_COLUMN(StoredSetup, setup.stop.pressure, "stop.pressure"),
    PLAIN_COLUMN(StoredSetup, setup.stop.packing, "stop.packing"),
    PLAIN_COLUMN(StoredSetup, setup.stop.when.quantity, "stop.when.quantity"),
    PLAIN_COLUMN(StoredSetup, setup.stop.when.axis, "stop.when.axis"),
    PLAIN_COLUMN(StoredSetup, setup.stop.when.body, "stop.when.body"),
    FLAG_COLUMN(StoredSetup, setup.stop.when.above, "stop.when.above"),
    PLAIN_COLUMN(StoredSetup, setup.stop.when.level, "stop.when.level"),
    PLAIN_COLUMN(StoredSetup, setup.seed, "seed"),
    PLAIN_COLUMN(StoredSetup, setup.gravity, "gravity"),
    FLAG_COLUMN(StoredSetup, setup.box.present, "box.present"),
    PLAIN_COLUMN(StoredSetup, setup.box.min, "box.min"),
    PLAIN_COLUMN(StoredSetup, setup.box.max, "box.max"),
    PLAIN_COLUMN(StoredSetup, setup.box.boundary, "box.boundary"),
    PLAIN_COLUMN(StoredSetup, setup.box.slide, "box.slide"),
    PLAIN_COLUMN(StoredSetup, setup.box.shear_rate, "box.shear_rate"),
    PLAIN_COLUMN(StoredSetup, setup.box.strain_rate, "box.strain_rate"),
    PLAIN_COLUMN(StoredSetup, setup.box.pressure, "box.pressure"),
    FLAG_COLUMN(StoredSetup, setup.box.has_one_pressure, "box.has_one_pressure"),
    FLAG_COLUMN(StoredSetup, setup.box.is_sheared, "box.is_sheared"),
    FLAG_COLUMN(StoredSetup, setup.box.has_deformed, "box.has_deformed"),
    PLACE_COLUMNS(StoredSetup, setup.table.place, "table.place"),
    PLAIN_COLUMN(StoredSetup, setup.table.friction, "table.friction"),
    PLAIN_COLUMN(StoredSetup, setup.table.static_friction, "table.static_friction"),
    PLAIN_COLUMN(StoredSetup, setup.table.gravity, "table.gravity"),
    FLAG_COLUMN(StoredSetup, setup.room_is_unknown, "room_is_unknown"),
    FLAG_COLUMN(StoredSetup, setup.events.in_order, "events.in_order"),
    PLAIN_COLUMN(StoredSetup, setup.events.collapse_time, "events.collapse_time"),
    PLAIN_COLUMN(StoredSetup, setup.events.thermostat, "events.thermostat"),
    FLAG_COLUMN(StoredSetup, setup.rigid.rk4, "rigid.rk4"),
    PLAIN_COLUMN(StoredSetup, setup.rigid.step, "rigid.step"),
    PLACE_COLUMNS(StoredSetup, setup.rigid.step_place, "rigid.step_place"),
    PLAIN_COLUMN(StoredSetup, setup.spring.law, "spring.hertz"), /* It holds any ForceLaw, of which 1 is Hertz's. */
    FLAG_COLUMN(StoredSetup, setup.spring.attraction, "spring.attraction"),
    PLAIN_COLUMN(StoredSetup, setup.spring.stiffness, "spring.stiffness"),
    PLAIN_COLUMN(StoredSetup, setup.spring.step, "spring.step"),
    PLACE_COLUMNS(StoredSetup, setup.spring.step_place, "spring.step_place"),
    FLAG_COLUMN(StoredSetup, setup.impulse.overlap_detection, "impulse.overlap_detection"),
    FLAG_COLUMN(StoredSetup, setup.impulse.stays_awake, "impulse.stays_awake"),
    PLAIN_COLUMN(StoredSetup, setup.impulse.step, "impulse.step"),
    PLACE_COLUMNS(StoredSetup, setup.impulse.step_place, "impulse.step_place"),
    LIST_COLUMN(StoredSetup, setup.materials, setup.material_count, material_schema, "materials"),
    LIST_COLUMN(StoredSetup, setup.laws, law_count, law_schema, "laws"),
    LIST_COLUMN(StoredSetup, setup.pair_rules, setup.pair_rule_count, pair_rule_schema, "pairs"),
    LIST_COLUMN(StoredSetup, setup.kinds, setup.kind_count, kind_schema, "kinds"),
    LIST_COLUMN(StoredSetup, setup.walls, setup.wall_count, wall_schema, "walls"),
    LIST_COLUMN(StoredSetup, setup.former_walls, setup.former_wall_count, text_schema, "former_walls"),
    LIST_COLUMN(StoredSetup, setup.sources, setup.source_count, source_schema, "sources"),
    LIST_COLUMN(StoredSetup, setup.sinks, setup.sink_count, sink_schema, "sinks"),
    LIST_COLUMN(StoredSetup, setup.links, setup.link_count, link_schema, "links"),
    LIST_COLUMN(StoredSetup, setup.parameters, setup.parameter_count, parameter_schema, "parameters"),
    LIST_COLUMN(StoredSetup, setup.settings.bytes, setup.settings.length, byte_schema, "settings"),
    /* The roster comes last. */
    PLAIN_COLUMN(StoredSetup, setup.initial_body_count, "initial_body_count"),
    PLAIN_COLUMN(StoredSetup, setup.last_wall_number, "last_wall_number"),
    LIST_COLUMN(StoredSetup, setup.input_paths, setup.input_path_count, text_schema, "input_paths"),
    LIST_COLUMN(StoredSetup, setup.names.runs, setup.names.count, name_schema, "names"),
    LIST_COLUMN(StoredSetup, setup.groups, setup.group_count, group_schema, "groups"),
};
static const Schema setup_schema = SCHEMA(StoredSetup, setup_columns);

enum { ROSTER_COLUMNS = 5 };
static const Schema roster_schema = {setup_columns + COUNT_OF(setup_columns) - ROSTER_COLUMNS, ROSTER_COLUMNS,
                                     sizeof(StoredSetup)};

static StoredSetup stored_form(const Setup *setup)
{
    return (StoredSetup){*setup, setup->material_count * setup->material_count};
}

uint64_t setup_table_size(const Setup *setup)
{
    const StoredSetup stored = stored_form(setup);
    return table_size(&setup_schema, &stored, 1);
}

void setup_table_write(Archive *archive, const Setup *setup)
{
    const StoredSetup stored = stored_form(setup);
    table_write(archive, &setup_schema, &stored, 1);
}

void setup_table_read(Archive *archive, Setup *setup)
{
    StoredSetup stored = {0};
    table_read_record(archive, &setup_schema, &stored);
    *setup = stored.setup;
    setup->names.capacity = setup->names.count;
    setup_link_places(setup);
    if (archive_require(archive, stored.law_count == (uint64_t)setup->material_count * setup->material_count))
        archive_require(archive, setup_is_sound(setup));
    if (archive_good(archive)) archive_allocated(archive, wall_set_build(setup) && interior_set_build(setup));
}

/* Fills in the fields of `copy` that the schema has. */
static bool copy_columns(const Schema *schema, const Setup *setup, Setup *copy)
{
    const StoredSetup original = stored_form(setup);
    StoredSetup stored = {.setup = *copy};
    Text bytes = {0};
    Archive writer = archive_writer(text_write, &bytes);
    table_write(&writer, schema, &original, 1);
    archive_close(&writer);
    Archive reader = archive_reader(text_string(&bytes), bytes.length);
    table_read_record(&reader, schema, &stored);
    *copy = stored.setup;
    copy->names.capacity = copy->names.count;
    text_release(&bytes);
    return archive_good(&writer) && archive_good(&reader);
}

bool setup_copy(const Setup *setup, Setup *copy)
{
    *copy = (Setup){0};
    const bool copied = copy_columns(&setup_schema, setup, copy);
    setup_link_places(copy);
    return copied;
}

bool setup_copy_roster(const Setup *from, Setup *to)
{
    setup_release_roster(to);
    return copy_columns(&roster_schema, from, to);
}
