/* The distribution of speeds, beside Maxwell's for the same mean square speed. */
#include "io/measures/measures.h"
#include "math/elementary.h"
#include "math/scalar.h"

enum { BINS = 128 };

#define FINEST_WIDTH 0x1p-400

/* The width of the bins doubles whenever a speed is beyond them, so no range has to be known beforehand. */
typedef struct {
    double width; /* 0 until something has moved. */
    double count, squares;
    double bins[BINS];
} Speeds;

static void widen(Speeds *speeds)
{
    speeds->width = greater(2 * speeds->width, FINEST_WIDTH);
    for (size_t bin = 0; bin < BINS; bin++)
        speeds->bins[bin] = bin < BINS / 2 ? speeds->bins[2 * bin] + speeds->bins[2 * bin + 1] : 0;
}

static carom_status add_body(void *context, const Body *body)
{
    Speeds *speeds = context;
    const double speed = vec3_length(body->velocity);
    while (speed > 0 && speed >= BINS * speeds->width) widen(speeds);
    speeds->bins[speed > 0 ? (int)(speed / speeds->width) : 0]++;
    speeds->squares += square(speed);
    speeds->count++;
    return CAROM_OK;
}

static carom_status take_sample(Output *output, Fault *fault)
{
    (void)fault;
    return measure_counts_sample(output) ? measure_visit_bodies(output, add_body, output->state) : CAROM_OK;
}

static double maxwell_density(double speed, double mean_square, int dimension)
{
    if (!(mean_square > 0)) return NAN;
    const double deviation = sqrt(mean_square / dimension), reduced = speed / deviation;
    const double shells[] = {sqrt(2 / PI), reduced, sqrt(2 / PI) * square(reduced)};
    return shells[dimension - 1] * portable_exp(-square(reduced) / 2) / deviation;
}

static carom_status write_table(Output *output, Fault *fault)
{
    (void)fault;
    const Speeds *speeds = output->state;
    stream_string(&output->stream, "speed,probability_density,maxwell,count\n");
    if (speeds->count == 0) return measure_warn_empty(output);
    const double width = speeds->width > 0 ? speeds->width : 1, mean_square = speeds->squares / speeds->count;
    int used = BINS;
    while (used > 1 && speeds->bins[used - 1] == 0) used--;
    for (int bin = 0; bin < used; bin++) {
        const double speed = (bin + 0.5) * width;
        const double row[] = {speed, speeds->bins[bin] / speeds->count / width,
                              maxwell_density(speed, mean_square, output->world->setup.dimension), speeds->bins[bin]};
        measure_put_row(&output->stream, row, COUNT_OF(row));
    }
    return CAROM_OK;
}

static void transfer(Archive *archive, Output *output)
{
    Speeds *speeds = output->state;
    archive_double(archive, &speeds->width);
    archive_require(archive, speeds->width >= 0);
    archive_double(archive, &speeds->count);
    archive_double(archive, &speeds->squares);
    archive_doubles(archive, speeds->bins, BINS);
}

const OutputType speeds_output = {.state_size = sizeof(Speeds),
                                  .splits_by_material = true,
                                  .sample = take_sample,
                                  .end = write_table,
                                  .transfer = transfer};
