#include "scene/build.h"

#include "base/memory.h"

/* Whether a thin wall does hold the bodies is known once they are placed. */
static bool may_have_volume(const Setup *setup)
{
    for (size_t w = 0; w < setup->wall_count; w++)
        if (setup->walls[w].shape > WALL_SEGMENT && !setup->walls[w].of_bodies) return true;
    return setup->box.present;
}

carom_status read_stop(Build *build, const Record *record, StopRule *stop)
{
    const Value *values = record->values;
    *stop = (StopRule){.collisions = (uint64_t)values[STOP_COLLISIONS].number,
                       .on_contact = given(record, STOP_CONTACT),
                       .rest = values[STOP_REST].number != 0,
                       .pressure = values[STOP_PRESSURE].number,
                       .packing = values[STOP_PACKING].number};
    if ((stop->pressure > 0 || stop->packing > 0) && !may_have_volume(build->setup))
        return refuse(build->fault, place_of(&build->reader, record->node),
                      "a stop on pressure or packing needs a volume; add a box");
    if (given(record, STOP_WHEN)) TRY(read_condition(build, values[STOP_WHEN].node, &stop->when));
    int64_t *party = stop->contact;
    FOR_EACH_CHILD(name, build->reader.document, values[STOP_CONTACT].node) TRY(find_party(build, name, party++));
    if (stop->on_contact && (stop->contact[0] == stop->contact[1] || (stop->contact[0] < 0 && stop->contact[1] < 0)))
        return refuse(build->fault, place_in(&build->reader, record, STOP_CONTACT),
                      "these two can never collide; name two different bodies, or a body and a wall");
    return CAROM_OK;
}

static carom_status read_measure(Build *build)
{
    Reader *reader = &build->reader;
    Setup *setup = build->setup;
    Record record;
    const Value *values = record.values;
    TRY(read_inner(reader, &build->root, SCENE_MEASURE, &record));
    setup->measure_after = values[MEASURE_AFTER].number;
    setup->measure.stress = values[MEASURE_STRESS].number != 0;
    setup->measure.stress_unasked = !given(&record, MEASURE_STRESS);
    setup->measure.by_material = values[MEASURE_BY_MATERIAL].number != 0;
    setup->measure.transport = values[MEASURE_TRANSPORT].number != 0;
    if (values[MEASURE_SLICES].number > MOST_SLICES)
        return refuse(build->fault, place_in(reader, &record, MEASURE_SLICES),
                      "these are too many slices; give at most %d", MOST_SLICES);
    setup->measure.slices = (int)values[MEASURE_SLICES].number;
    return CAROM_OK;
}

carom_status read_model_options(Build *build)
{
    Reader *reader = &build->reader;
    Setup *setup = build->setup;
    Record record;
    const Value *values = record.values;
    TRY(read_inner(reader, &build->root, SCENE_EVENTS, &record));
    setup->events = (EventsOptions){.in_order = values[EVENTS_SIMULTANEOUS].number != 0,
                                    .collapse_time = values[EVENTS_COLLAPSE_TIME].number,
                                    .thermostat = values[EVENTS_THERMOSTAT].number};
    TRY(read_inner(reader, &build->root, SCENE_RIGID, &record));
    setup->rigid = (RigidOptions){.rk4 = values[RIGID_INTEGRATOR].number != 0,
                                  .step = values[RIGID_STEP].number,
                                  .step_place = place_in(reader, &record, RIGID_STEP)};
    const Node *spring = build->root.values[SCENE_SPRING].node;
    if (spring && (spring->kind == NODE_LIST || node_member(reader->document, spring, "between")))
        return refuse_as_link(build->fault, place_of_key(reader, spring), "spring", "spring");
    TRY(read_inner(reader, &build->root, SCENE_SPRING, &record));
    setup->spring = (SpringOptions){.law = (ForceLaw)values[SPRING_LAW].number,
                                    .attraction = values[SPRING_ATTRACTION].number != 0,
                                    .stiffness = values[SPRING_STIFFNESS].number,
                                    .step = values[SPRING_STEP].number,
                                    .step_place = place_in(reader, &record, SPRING_STEP)};
    TRY(read_inner(reader, &build->root, SCENE_IMPULSE, &record));
    setup->impulse =
        (ImpulseOptions){.overlap_detection = values[IMPULSE_DETECTION].number != 0,
                         .stays_awake = values[IMPULSE_SLEEP].node != NULL && values[IMPULSE_SLEEP].number == 0,
                         .step = values[IMPULSE_STEP].number,
                         .step_place = place_in(reader, &record, IMPULSE_STEP)};
    return CAROM_OK;
}

static carom_status read_parameters(Build *build)
{
    Reader *reader = &build->reader;
    Setup *setup = build->setup;
    setup->parameters = allocate(reader->parameter_count, sizeof *setup->parameters);
    if (!setup->parameters) return fail_memory(build->fault);
    for (size_t i = 0; i < reader->parameter_count; i++) {
        Amount amount;
        TRY(read_parameter(reader, i, &amount));
        char *name = duplicate_text(node_key(reader->document, reader->parameters[i].node));
        if (!name) return fail_memory(build->fault);
        setup->parameters[setup->parameter_count++] = (Parameter){name, amount.value};
    }
    return CAROM_OK;
}

static carom_status read_root(Build *build)
{
    Reader *reader = &build->reader;
    Setup *setup = build->setup;
    const Record *root = &build->root;
    const Key owner = {.name = "scene", .section = &scene_section};
    TRY(read_record(reader, reader->document->nodes, &owner, &build->root));
    if (given(root, SCENE_TITLE)) {
        setup->title = duplicate_text(text_in(reader, root, SCENE_TITLE));
        if (!setup->title) return fail_memory(build->fault);
    }
    setup->model = (Model)root->values[SCENE_MODEL].number;
    setup->model_place = place_of(reader, root->values[SCENE_MODEL].node);
    setup->until = root->values[SCENE_UNTIL].number;
    setup->is_staged = item_count(root->values[SCENE_STAGES].node) > 0;
    setup->seed = (uint64_t)root->values[SCENE_SEED].number;
    setup->gravity = root->values[SCENE_GRAVITY].vector;
    TRY(read_measure(build));
    return read_model_options(build);
}

static carom_status run_steps(Build *build, BuiltScene *built)
{
    Record box, stop;
    TRY(reader_open(&build->reader, &build->scene->document, build->setup->file, build->fault));
    build->reader.warnings = &built->doubt;
    TRY(read_parameters(build));
    TRY(load_files(build));
    TRY(find_dimension(build));
    TRY(read_root(build));
    TRY(read_materials(build));
    TRY(read_table_top(build));
    TRY(read_box(build, &box));
    TRY(read_walls(build));
    TRY(read_entries(build));
    TRY(read_sources(build));
    TRY(read_sinks(build));
    TRY(make_box_for_fill(build, &box));
    TRY(close_box(build, &box));
    TRY(read_box_motion(build, &box));
    TRY(index_walls(build));
    TRY(plan_fills(build));
    TRY(check_sources_inside(build, 0));
    TRY(name_bodies(build));
    TRY(read_inner(&build->reader, &build->root, SCENE_STOP, &stop));
    TRY(read_stop(build, &stop, &build->setup->stop));
    TRY(make_bodies(build));
    TRY(read_links(build));
    TRY(check_box_contents(build, place_of(&build->reader, box.node)));
    warn_of_mesh_units(build);
    TRY(keep_settings(build->reader.document, build->setup, build->fault));
    TRY(read_stages(build, &built->stages));
    warn_of_slips(build, &built->stages);
    measure_deforming_box(build->setup, &built->stages);
    return built->warnings.failed || built->doubt.failed ? fail_memory(build->fault) : CAROM_OK;
}

void build_release(Build *build)
{
    for (size_t i = 0; i < build->file_count; i++) body_table_release(&build->files[i]);
    release(build->files);
    for (size_t i = 0; build->entries && i < build->entry_count; i++) release(build->entries[i].fill.radii.sieve);
    release(build->entries);
    dictionary_release(&build->material_names);
    dictionary_release(&build->names);
    reader_release(&build->reader);
}

carom_status scene_build(const carom_scene *scene, const FileReaders *readers, Share share, BuiltScene *built,
                         Fault *fault)
{
    return scene_build_with(scene, readers, share, NULL, built, fault);
}

carom_status scene_build_with(const carom_scene *scene, const FileReaders *readers, Share share, Partners *partners,
                              BuiltScene *built, Fault *fault)
{
    *built = (BuiltScene){
        .setup.language = scene->language, .warnings.language = scene->language, .doubt.language = scene->language};
    if (scene->name) {
        built->setup.file = duplicate_text(scene->name);
        if (!built->setup.file) return fail_memory(fault);
    }
    Build build = {.scene = scene,
                   .readers = readers,
                   .fault = fault,
                   .setup = &built->setup,
                   .bodies = &built->bodies,
                   .warnings = &built->warnings,
                   .share = share,
                   .partners = partners};
    const carom_status status = run_steps(&build, built);
    build_release(&build);
    return status;
}

void built_scene_release(BuiltScene *built)
{
    stage_list_release(&built->stages);
    setup_release(&built->setup);
    body_list_release(&built->bodies);
    text_release(&built->warnings);
    text_release(&built->doubt);
}
