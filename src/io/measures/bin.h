/* What a slice of a profile, or a cell of a grid, has had of the bodies and their contacts. */
#pragma once

#include "math/tensor.h"
#include "model/body.h"

typedef struct {
    double count, squares; /* The sums of the bodies' shares, and of their squares. */
    double mass, volume;
    Vec3 flow;      /* The velocity of their centre of mass. */
    double heat;    /* The sum of mass x |velocity - flow|^2. */
    Tensor carried; /* The same as a tensor, and separation x force of the contacts. */
    Tensor struck;  /* Separation x impulse of the impacts. */
} Bin;

void bin_add_body(Bin *bin, const Body *body, double volume, double share);

/* NaN with fewer than two bodies. */
double bin_temperature(const Bin *bin, int dimension);

/* Over `samples` instants, and impacts over a `duration`, which may be 0. */
Tensor bin_stress(const Bin *bin, double volume, double samples, double duration);

void tensor_transfer(Archive *archive, Tensor *tensor);
