#include "io/measures/bin.h"

/* Of the count. Fewer degrees of freedom than this are round-off. */
#define LEAST_FREEDOM 1e-9

/* Updating the mean as it goes keeps a small temperature exact in a fast flow. */
void bin_add_body(Bin *bin, const Body *body, double volume, double share)
{
    const double mass = share * body->mass;
    if (!(mass > 0)) return;
    const Vec3 relative = vec3_sub(body->velocity, bin->flow);
    const double pull = mass / (bin->mass + mass);
    bin->flow = vec3_add_scaled(bin->flow, relative, pull);
    bin->heat += bin->mass * pull * vec3_dot(relative, relative);
    tensor_add_outer(&bin->carried, relative, relative, bin->mass * pull);
    bin->count += share;
    bin->squares += share * share;
    bin->mass += mass;
    bin->volume += share * volume;
}

double bin_temperature(const Bin *bin, int dimension)
{
    /* The flow was taken from the same bodies, which uses up one of them. */
    const double freedom = bin->count - bin->squares / bin->count;
    return freedom > LEAST_FREEDOM * bin->count ? bin->heat / (dimension * freedom) : NAN;
}

Tensor bin_stress(const Bin *bin, double volume, double samples, double duration)
{
    Tensor stress = {0};
    tensor_add_scaled(&stress, &bin->carried, 1 / (samples * volume));
    if (duration > 0) tensor_add_scaled(&stress, &bin->struck, 1 / (duration * volume));
    return stress;
}

void tensor_transfer(Archive *archive, Tensor *tensor)
{
    for (int k = 0; k < 3; k++) archive_doubles(archive, tensor->row[k].axis, 3);
}
