/* When sources and sinks act. */
#pragma once

/* Each body that comes or goes costs a sort, so they do it together, once in so many steps. */
enum { STEPS_PER_POUR = 20 };
