/* The laws for the normal force of a spring contact. See laws/law.h for what each gives. */
#pragma once

#include "contact/laws/hertz.h"
#include "contact/laws/jkr.h"
#include "contact/laws/linear.h"
#include "contact/laws/steady_pull.h"

#define EACH_NORMAL_LAW(DO) DO(linear) DO(hertz) DO(steady_pull) DO(jkr)

#define NAME_OF_LAW(name) LAW_##name,
typedef enum { EACH_NORMAL_LAW(NAME_OF_LAW) } NormalLaw;
#undef NAME_OF_LAW

static inline NormalLaw choose_normal_law(ForceLaw force, bool cohesion)
{
    switch (force) {
    case FORCE_LINEAR: return cohesion ? LAW_steady_pull : LAW_linear;
    case FORCE_HERTZ: return cohesion ? LAW_jkr : LAW_hertz;
    }
    __builtin_unreachable();
}

ALWAYS_INLINE LawTraits law_traits(NormalLaw kind)
{
#define CASE(name) \
    case LAW_##name: return name##_traits();
    switch (kind) {
        EACH_NORMAL_LAW(CASE)
    }
#undef CASE
    __builtin_unreachable();
}

ALWAYS_INLINE double law_range(NormalLaw kind, const SpringLaw *law, double radius)
{
#define CASE(name) \
    case LAW_##name: return name##_range(law, radius);
    switch (kind) {
        EACH_NORMAL_LAW(CASE)
    }
#undef CASE
    __builtin_unreachable();
}

ALWAYS_INLINE Dent law_dent(NormalLaw kind, const SpringLaw *law, double overlap, double radius)
{
#define CASE(name) \
    case LAW_##name: return name##_dent(law, overlap, radius);
    switch (kind) {
        EACH_NORMAL_LAW(CASE)
    }
#undef CASE
    __builtin_unreachable();
}

ALWAYS_INLINE void law_press(NormalLaw kind, int part, const SpringLawLanes *law, Lanes radius, SpringTouch *touch)
{
#define CASE(name) \
    case LAW_##name: name##_press(part, law, radius, touch); break;
    switch (kind) {
        EACH_NORMAL_LAW(CASE)
    }
#undef CASE
}

/* Without damping. */
static inline double dent_force(const SpringLaw *law, const Dent *dent)
{
    return law->stiffness * dent->scale * dent->compression - dent->pull;
}
