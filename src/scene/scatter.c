#include "scene/build.h"

carom_status scatter_fills(Build *build)
{
    return fail(build->fault, CAROM_BAD_INPUT, "random fills are not built yet; use a lattice");
}
