#include "world/format_1/world.h"

/* The numbers of the choices that format 1 had. */
enum { LANGUAGES = 2, MODELS = 4, BOUNDARIES = 3, WALL_SHAPES = 2 };

static void read_place(Archive *archive, Place *place)
{
    archive_int(archive, &place->line);
    archive_int(archive, &place->column);
}

static void read_vector(Archive *archive, Vec3 *vector)
{
    archive_doubles(archive, vector->axis, 3);
}

static void read_numbers(Archive *archive, double *const *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) archive_double(archive, numbers[k]);
}

static void read_box(Archive *archive, Box *box)
{
    archive_bool(archive, &box->present);
    read_vector(archive, &box->min);
    read_vector(archive, &box->max);
    for (int k = 0; k < 3; k++) box->boundary[k] = archive_choice(archive, 0, BOUNDARIES);
}

static void read_material(Archive *archive, Material *material)
{
    archive_text(archive, &material->name);
    read_place(archive, &material->place);
    double *const numbers[] = {&material->restitution,      &material->friction,  &material->static_friction,
                               &material->rolling_friction, &material->stiffness, &material->tangential_stiffness,
                               &material->damping,          &material->young,     &material->tangential_damping,
                               &material->poisson};
    read_numbers(archive, numbers, COUNT_OF(numbers));
}

static void read_law(Archive *archive, ContactLaw *law)
{
    double *const numbers[] = {&law->restitution,      &law->friction,           &law->static_friction,
                               &law->rolling_friction, &law->stiffness,          &law->tangential_stiffness,
                               &law->damping,          &law->tangential_damping, &law->effective_young,
                               &law->effective_shear};
    read_numbers(archive, numbers, COUNT_OF(numbers));
}

static void read_materials(Archive *archive, Setup *setup)
{
    ARCHIVE_ARRAY(archive, setup->materials, setup->material_count, 96);
    for (size_t i = 0; i < setup->material_count; i++) read_material(archive, &setup->materials[i]);
    size_t law_count = 0;
    ARCHIVE_ARRAY(archive, setup->laws, law_count, 80);
    archive_require(archive, law_count == (uint64_t)setup->material_count * setup->material_count);
    for (size_t i = 0; i < law_count; i++) read_law(archive, &setup->laws[i]);
}

static void read_kind(Archive *archive, BodyKind *kind)
{
    read_place(archive, &kind->place);
    archive_u32(archive, &kind->material);
    archive_bool(archive, &kind->fixed);
    archive_bool(archive, &kind->from_file);
    archive_bool(archive, &kind->has_size);
    archive_double(archive, &kind->inertia);
    archive_double(archive, &kind->growth);
    read_vector(archive, &kind->force);
    archive_double(archive, &kind->linear_drag);
    archive_double(archive, &kind->quadratic_drag);
    ARCHIVE_ARRAY(archive, kind->vertices, kind->vertex_count, 24);
    for (size_t i = 0; i < kind->vertex_count; i++) read_vector(archive, &kind->vertices[i]);
}

static void read_wall(Archive *archive, Wall *wall)
{
    archive_text(archive, &wall->name);
    read_place(archive, &wall->place);
    wall->shape = archive_choice(archive, 0, WALL_SHAPES);
    archive_u32(archive, &wall->material);
    archive_bool(archive, &wall->of_box);
    Vec3 *const vectors[] = {&wall->point, &wall->normal, &wall->from, &wall->to, &wall->velocity};
    for (size_t k = 0; k < COUNT_OF(vectors); k++) read_vector(archive, vectors[k]);
    archive_double(archive, &wall->amplitude);
    archive_double(archive, &wall->frequency);
}

static void read_source(Archive *archive, Source *source)
{
    read_place(archive, &source->place);
    read_vector(archive, &source->min);
    read_vector(archive, &source->max);
    read_vector(archive, &source->velocity);
    double *const numbers[] = {&source->rate, &source->radii.min, &source->radii.max, &source->mass, &source->density};
    read_numbers(archive, numbers, COUNT_OF(numbers));
    archive_u64(archive, &source->count);
    archive_u32(archive, &source->kind);
}

static void read_lists(Archive *archive, Setup *setup)
{
    ARCHIVE_ARRAY(archive, setup->kinds, setup->kind_count, 64);
    for (size_t i = 0; i < setup->kind_count; i++) read_kind(archive, &setup->kinds[i]);

    ARCHIVE_ARRAY(archive, setup->walls, setup->wall_count, 128);
    for (size_t i = 0; i < setup->wall_count; i++) read_wall(archive, &setup->walls[i]);

    ARCHIVE_ARRAY(archive, setup->sources, setup->source_count, 128);
    for (size_t i = 0; i < setup->source_count; i++) read_source(archive, &setup->sources[i]);

    ARCHIVE_ARRAY(archive, setup->sinks, setup->sink_count, 56);
    for (size_t i = 0; i < setup->sink_count; i++) {
        read_place(archive, &setup->sinks[i].place);
        read_vector(archive, &setup->sinks[i].min);
        read_vector(archive, &setup->sinks[i].max);
    }

    ARCHIVE_ARRAY(archive, setup->parameters, setup->parameter_count, 16);
    for (size_t i = 0; i < setup->parameter_count; i++) {
        archive_text(archive, &setup->parameters[i].name);
        archive_double(archive, &setup->parameters[i].value);
    }

    ARCHIVE_ARRAY(archive, setup->input_paths, setup->input_path_count, 8);
    for (size_t i = 0; i < setup->input_path_count; i++) archive_text(archive, &setup->input_paths[i]);
}

static void read_names(Archive *archive, Names *names)
{
    ARCHIVE_ARRAY(archive, names->runs, names->count, 32);
    names->capacity = names->count;
    for (size_t i = 0; i < names->count; i++) {
        archive_i64(archive, &names->runs[i].first_id);
        archive_i64(archive, &names->runs[i].count);
        archive_i64(archive, &names->runs[i].first_number);
        archive_text(archive, &names->runs[i].text);
    }
}

static void read_stop(Archive *archive, StopRule *stop)
{
    archive_u64(archive, &stop->collisions);
    archive_bool(archive, &stop->on_contact);
    archive_i64(archive, &stop->contact[0]);
    archive_i64(archive, &stop->contact[1]);
    archive_bool(archive, &stop->rest);
    archive_double(archive, &stop->pressure);
    archive_double(archive, &stop->packing);
}

static void read_options(Archive *archive, Setup *setup)
{
    archive_bool(archive, &setup->events.in_order);
    archive_double(archive, &setup->events.collapse_time);
    archive_double(archive, &setup->events.thermostat);

    archive_bool(archive, &setup->rigid.rk4);
    archive_double(archive, &setup->rigid.step);
    read_place(archive, &setup->rigid.step_place);

    bool hertz = false;
    archive_bool(archive, &hertz);
    setup->spring.law = hertz ? FORCE_HERTZ : FORCE_LINEAR;
    archive_bool(archive, &setup->spring.attraction);
    archive_double(archive, &setup->spring.step);
    read_place(archive, &setup->spring.step_place);

    archive_bool(archive, &setup->impulse.overlap_detection);
    archive_double(archive, &setup->impulse.step);
    read_place(archive, &setup->impulse.step_place);
}

/* Format 1 does not say whether the scene named its model, so the run keeps the one that it has. */
void format_1_read_setup(Archive *archive, Setup *setup)
{
    archive_text(archive, &setup->title);
    archive_text(archive, &setup->file);
    setup->language = archive_choice(archive, 0, LANGUAGES);
    setup->dimension = archive_choice(archive, 0, 4);
    setup->model = archive_choice(archive, 0, MODELS);
    read_place(archive, &setup->model_place);
    archive_double(archive, &setup->until);
    archive_double(archive, &setup->measure_after);
    read_stop(archive, &setup->stop);
    archive_u64(archive, &setup->seed);
    read_vector(archive, &setup->gravity);
    read_box(archive, &setup->box);
    read_materials(archive, setup);
    read_lists(archive, setup);
    archive_i64(archive, &setup->initial_body_count);
    read_names(archive, &setup->names);
    read_options(archive, setup);
    setup_link_places(setup);
    if (archive_good(archive)) archive_require(archive, setup_is_sound(setup));
}
