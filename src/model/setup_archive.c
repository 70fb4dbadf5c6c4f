/* The setup's part of a checkpoint. The order of the calls here is the stored format. */
#include "model/setup.h"

static void transfer_place(Archive *archive, const Setup *setup, Place *place)
{
    archive_int(archive, &place->line);
    archive_int(archive, &place->column);
    if (archive->loading) place->file = setup->file;
}

static void transfer_finite(Archive *archive, double *value)
{
    archive_double(archive, value);
    archive_require(archive, isfinite(*value));
}

static void transfer_size(Archive *archive, double *value)
{
    transfer_finite(archive, value);
    archive_require(archive, *value >= 0);
}

/* NaN stands for a value that the scene did not give. */
static void transfer_optional_size(Archive *archive, double *value)
{
    archive_double(archive, value);
    archive_require(archive, !isinf(*value) && !(*value < 0));
    if (isnan(*value)) *value = NAN;
}

static void transfer_vector(Archive *archive, Vec3 *vector)
{
    for (int k = 0; k < 3; k++) transfer_finite(archive, &vector->axis[k]);
}

static void transfer_name(Archive *archive, char **name)
{
    archive_text(archive, name);
    archive_require(archive, *name != NULL);
}

static void transfer_index(Archive *archive, uint32_t *index, size_t count)
{
    archive_u32(archive, index);
    archive_require(archive, *index < count);
}

static void transfer_box(Archive *archive, Box *box, int dimension)
{
    archive_bool(archive, &box->present);
    archive_doubles(archive, box->min.axis, 3);
    archive_doubles(archive, box->max.axis, 3);
    for (int k = 0; k < 3; k++) {
        box->boundary[k] = archive_choice(archive, box->boundary[k], BOUNDARY_COUNT);
        const double length = box->max.axis[k] - box->min.axis[k];
        archive_require(archive,
                        box->boundary[k] == BOUNDARY_OPEN || (k < dimension && length > 0 && isfinite(length)));
    }
}

static void transfer_law(Archive *archive, ContactLaw *law)
{
    double *const coefficients[] = {&law->restitution, &law->friction, &law->static_friction, &law->rolling_friction};
    double *const springs[] = {&law->stiffness,          &law->tangential_stiffness, &law->damping,
                               &law->tangential_damping, &law->effective_young,      &law->effective_shear};
    for (size_t k = 0; k < COUNT_OF(coefficients); k++) transfer_size(archive, coefficients[k]);
    for (size_t k = 0; k < COUNT_OF(springs); k++) transfer_optional_size(archive, springs[k]);
}

static void transfer_materials(Archive *archive, Setup *setup)
{
    ARCHIVE_ARRAY(archive, setup->materials, setup->material_count, 96);
    for (size_t i = 0; i < setup->material_count; i++) {
        Material *material = &setup->materials[i];
        archive_text(archive, &material->name);
        transfer_place(archive, setup, &material->place);
        double *const values[] = {&material->restitution,      &material->friction,  &material->static_friction,
                                  &material->rolling_friction, &material->stiffness, &material->tangential_stiffness,
                                  &material->damping,          &material->young,     &material->tangential_damping,
                                  &material->poisson};
        for (size_t k = 0; k < COUNT_OF(values); k++) archive_double(archive, values[k]);
    }
    const uint64_t pair_count = (uint64_t)setup->material_count * setup->material_count;
    size_t law_count = (size_t)pair_count;
    ARCHIVE_ARRAY(archive, setup->laws, law_count, 80);
    archive_require(archive, law_count == pair_count && law_count > 0);
    for (size_t i = 0; i < law_count; i++) transfer_law(archive, &setup->laws[i]);
}

static void transfer_kind(Archive *archive, const Setup *setup, BodyKind *kind)
{
    transfer_place(archive, setup, &kind->place);
    transfer_index(archive, &kind->material, setup->material_count);
    archive_bool(archive, &kind->fixed);
    archive_bool(archive, &kind->from_file);
    archive_bool(archive, &kind->has_size);
    transfer_size(archive, &kind->inertia);
    transfer_finite(archive, &kind->growth);
    transfer_vector(archive, &kind->force);
    transfer_size(archive, &kind->linear_drag);
    transfer_size(archive, &kind->quadratic_drag);
    ARCHIVE_ARRAY(archive, kind->vertices, kind->vertex_count, sizeof(Vec3));
    archive_require(archive, kind->vertex_count != 1);
    for (size_t i = 0; i < kind->vertex_count; i++) transfer_vector(archive, &kind->vertices[i]);
}

static void transfer_wall(Archive *archive, const Setup *setup, Wall *wall)
{
    transfer_name(archive, &wall->name);
    transfer_place(archive, setup, &wall->place);
    wall->shape = archive_choice(archive, wall->shape, WALL_SHAPE_COUNT);
    transfer_index(archive, &wall->material, setup->material_count);
    archive_bool(archive, &wall->of_box);
    Vec3 *const vectors[] = {&wall->point, &wall->normal, &wall->from, &wall->to, &wall->velocity};
    for (size_t k = 0; k < COUNT_OF(vectors); k++) transfer_vector(archive, vectors[k]);
    transfer_finite(archive, &wall->amplitude);
    transfer_finite(archive, &wall->frequency);
}

static void transfer_source(Archive *archive, const Setup *setup, Source *source)
{
    transfer_place(archive, setup, &source->place);
    transfer_vector(archive, &source->min);
    transfer_vector(archive, &source->max);
    transfer_vector(archive, &source->velocity);
    double *const sizes[] = {&source->rate, &source->min_radius, &source->max_radius, &source->mass, &source->density};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) transfer_size(archive, sizes[k]);
    archive_u64(archive, &source->count);
    transfer_index(archive, &source->kind, setup->kind_count);
}

static void transfer_lists(Archive *archive, Setup *setup)
{
    ARCHIVE_ARRAY(archive, setup->kinds, setup->kind_count, 64);
    for (size_t i = 0; i < setup->kind_count; i++) transfer_kind(archive, setup, &setup->kinds[i]);

    ARCHIVE_ARRAY(archive, setup->walls, setup->wall_count, 128);
    for (size_t i = 0; i < setup->wall_count; i++) transfer_wall(archive, setup, &setup->walls[i]);

    ARCHIVE_ARRAY(archive, setup->sources, setup->source_count, 128);
    for (size_t i = 0; i < setup->source_count; i++) transfer_source(archive, setup, &setup->sources[i]);

    ARCHIVE_ARRAY(archive, setup->sinks, setup->sink_count, 56);
    for (size_t i = 0; i < setup->sink_count; i++) {
        transfer_place(archive, setup, &setup->sinks[i].place);
        archive_doubles(archive, setup->sinks[i].min.axis, 3);
        archive_doubles(archive, setup->sinks[i].max.axis, 3);
    }

    ARCHIVE_ARRAY(archive, setup->parameters, setup->parameter_count, 16);
    for (size_t i = 0; i < setup->parameter_count; i++) {
        transfer_name(archive, &setup->parameters[i].name);
        archive_double(archive, &setup->parameters[i].value);
    }

    ARCHIVE_ARRAY(archive, setup->input_paths, setup->input_path_count, 8);
    for (size_t i = 0; i < setup->input_path_count; i++) transfer_name(archive, &setup->input_paths[i]);
}

static void transfer_stop(Archive *archive, StopRule *stop)
{
    archive_u64(archive, &stop->collisions);
    archive_bool(archive, &stop->on_contact);
    archive_i64(archive, &stop->contact[0]);
    archive_i64(archive, &stop->contact[1]);
    archive_bool(archive, &stop->rest);
    transfer_size(archive, &stop->pressure);
    transfer_size(archive, &stop->packing);
}

static void transfer_options(Archive *archive, Setup *setup)
{
    archive_bool(archive, &setup->events.in_order);
    transfer_size(archive, &setup->events.collapse_time);
    transfer_size(archive, &setup->events.thermostat);

    archive_bool(archive, &setup->rigid.rk4);
    transfer_size(archive, &setup->rigid.step);
    transfer_place(archive, setup, &setup->rigid.step_place);

    archive_bool(archive, &setup->spring.hertz);
    archive_bool(archive, &setup->spring.attraction);
    transfer_size(archive, &setup->spring.step);
    transfer_place(archive, setup, &setup->spring.step_place);

    archive_bool(archive, &setup->impulse.overlap_detection);
    transfer_size(archive, &setup->impulse.step);
    transfer_place(archive, setup, &setup->impulse.step_place);
}

static bool names_a_party(const Setup *setup, int64_t id)
{
    return id >= 0 ? id < setup->initial_body_count : (uint64_t)(-1 - id) < setup->wall_count;
}

void setup_transfer(Archive *archive, Setup *setup)
{
    archive_text(archive, &setup->title);
    archive_text(archive, &setup->file);
    setup->language = archive_choice(archive, setup->language, LANGUAGE_COUNT);
    setup->dimension = archive_choice(archive, setup->dimension, 4);
    setup->model = archive_choice(archive, setup->model, MODEL_COUNT);
    transfer_place(archive, setup, &setup->model_place);
    archive_double(archive, &setup->until);
    transfer_size(archive, &setup->measure_after);
    transfer_stop(archive, &setup->stop);
    archive_u64(archive, &setup->seed);
    transfer_vector(archive, &setup->gravity);
    transfer_box(archive, &setup->box, setup->dimension);
    transfer_materials(archive, setup);
    transfer_lists(archive, setup);
    archive_i64(archive, &setup->initial_body_count);
    names_transfer(archive, &setup->names);
    transfer_options(archive, setup);

    archive_require(archive, setup->dimension >= 1 && setup->until >= 0 && setup->initial_body_count >= 0);
    archive_require(archive, !setup->stop.on_contact || (names_a_party(setup, setup->stop.contact[0]) &&
                                                         names_a_party(setup, setup->stop.contact[1])));
}
