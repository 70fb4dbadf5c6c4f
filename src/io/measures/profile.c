/* Density, flow and temperature in slices of the box, across each of its axes in turn. */
#include "io/measures/measures.h"
#include "math/scalar.h"

enum { SLICES = 100 };

/* Sums over the bodies whose centres were in it, and over samples. */
typedef struct {
    double count, mass, volume;
    Vec3 flow;   /* The velocity of their centre of mass. */
    double heat; /* The sum of mass x |velocity - flow|^2. */
} Slice;

typedef struct {
    double samples;
    Slice slices[3][SLICES];
} Profile;

static carom_status accepts(const Output *output, Fault *fault)
{
    if (output->world->setup.box.present) return CAROM_OK;
    return refuse(
        fault, (Place){.file = output->world->setup.file},
        "a profile is taken across the scene's box; add a `box`, with `boundary: open` for one without walls");
}

/* Updating the mean as it goes keeps a small temperature exact in a fast flow. */
static void slice_add(Slice *slice, const Body *body, double volume)
{
    const Vec3 relative = vec3_sub(body->velocity, slice->flow);
    const double share = body->mass / (slice->mass + body->mass);
    slice->flow = vec3_add_scaled(slice->flow, relative, share);
    slice->heat += slice->mass * share * vec3_dot(relative, relative);
    slice->count++;
    slice->mass += body->mass;
    slice->volume += volume;
}

static carom_status add_body(void *context, const Body *body)
{
    const Output *output = context;
    const Setup *setup = &output->world->setup;
    Profile *profile = output->state;
    int slices[3];
    for (int k = 0; k < setup->dimension; k++) {
        const double min = setup->box.min.axis[k];
        const double fraction = (body->position.axis[k] - min) / (setup->box.max.axis[k] - min);
        if (setup->box.boundary[k] == BOUNDARY_OPEN && !(fraction >= 0 && fraction <= 1)) return CAROM_OK;
        slices[k] = (int)clamp(fraction * SLICES, 0, SLICES - 1);
    }
    const double volume = body_volume(body, setup_kind(setup, body), setup->dimension);
    for (int k = 0; k < setup->dimension; k++) slice_add(&profile->slices[k][slices[k]], body, volume);
    return CAROM_OK;
}

static carom_status take_sample(Output *output, Fault *fault)
{
    (void)fault;
    if (!measure_counts_sample(output)) return CAROM_OK;
    Profile *profile = output->state;
    profile->samples++;
    return measure_visit_bodies(output->world, add_body, output);
}

static void put_slice(Output *output, int axis, int index)
{
    const Setup *setup = &output->world->setup;
    const Profile *profile = output->state;
    const Slice *slice = &profile->slices[axis][index];
    const Vec3 sides = vec3_sub(setup->box.max, setup->box.min);
    Vec3 min = setup->box.min, max = setup->box.max;
    min.axis[axis] += index * sides.axis[axis] / SLICES;
    max.axis[axis] = min.axis[axis] + sides.axis[axis] / SLICES;
    const double space =
        profile->samples * enclosure_volume_within(setup, min, max, meter_interval(&output->world->meter, setup));

    /* The flow was taken from the same bodies, which uses up one of them. */
    const double temperature = slice->count > 1 ? slice->heat / (setup->dimension * (slice->count - 1)) : NAN;
    const Vec3 flow = slice->count > 0 ? slice->flow : vec3(NAN, NAN, NAN);
    const double row[] = {setup->box.min.axis[axis] + (index + 0.5) * sides.axis[axis] / SLICES,
                          slice->count / space,
                          slice->mass / space,
                          slice->volume / space,
                          temperature,
                          flow.x,
                          flow.y,
                          flow.z};
    stream_format(&output->stream, "%c,", "xyz"[axis]);
    measure_put_row(&output->stream, row, 5 + setup->dimension);
}

static carom_status write_table(Output *output, Fault *fault)
{
    (void)fault;
    const Profile *profile = output->state;
    stream_string(&output->stream, "axis,position,number_density,mass_density,packing,temperature");
    measure_put_axis_names(output, "v");
    stream_char(&output->stream, '\n');
    if (profile->samples == 0) return measure_warn_empty(output);
    for (int k = 0; k < output->world->setup.dimension; k++)
        for (int index = 0; index < SLICES; index++) put_slice(output, k, index);
    return CAROM_OK;
}

static void transfer(Archive *archive, Output *output)
{
    Profile *profile = output->state;
    archive_double(archive, &profile->samples);
    for (int k = 0; k < output->world->setup.dimension; k++) {
        for (Slice *slice = profile->slices[k]; slice < profile->slices[k] + SLICES; slice++) {
            archive_double(archive, &slice->count);
            archive_double(archive, &slice->mass);
            archive_double(archive, &slice->volume);
            archive_doubles(archive, slice->flow.axis, 3);
            archive_double(archive, &slice->heat);
        }
    }
}

const OutputType profile_output = {
    .state_size = sizeof(Profile), .accepts = accepts, .sample = take_sample, .end = write_table, .transfer = transfer};
