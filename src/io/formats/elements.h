/* The chemical elements, which an XYZ file may name in place of masses. */
#pragma once

#include "io/formats/span.h"

/* IUPAC's atomic weight of 2016, which ASE uses too, or 0 if the symbol is no element's. */
double element_mass(Span symbol);
