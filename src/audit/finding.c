#include "audit/finding.h"

void finding_describe(const Finding *finding, const Setup *setup, Text *text)
{
    const char *a = NAME_OF(setup, finding->pair[0]), *b = NAME_OF(setup, finding->pair[1]);
    const double time = finding->time, seen = finding->seen, expected = finding->expected;
    switch (finding->kind) {
    case FINDING_OVERLAP:
        text_say(text, "the contact of %s and %s was missed: at t = %.9g they overlapped by %.3g m", a, b, time, seen);
        break;
    case FINDING_CROSSING: text_say(text, "%s and %s had passed through each other by t = %.9g", a, b, time); break;
    case FINDING_WRAPPED:
        text_say(text,
                 "%s came round the periodic box at t = %.9g, and was behind %s; turn that wall, or make the axis open",
                 a, time, b);
        break;
    case FINDING_IMPACT_APART:
        text_say(text, "%s and %s had an impact at t = %.9g, though they were %.3g m apart", a, b, time, seen);
        break;
    case FINDING_IMPACT_GAIN:
        text_say(text, "the impact of %s and %s at t = %.9g added %.6g J", a, b, time, seen);
        break;
    case FINDING_RESTITUTION:
        text_say(text, "the impact of %s and %s at t = %.9g had a restitution of %.6g instead of %.6g", a, b, time,
                 seen, expected);
        break;
    case FINDING_IMPACT_FRICTION:
        text_say(text,
                 "in the impact of %s and %s at t = %.9g, friction gave %.6g N s against the slip instead of %.6g", a,
                 b, time, seen, expected);
        break;
    case FINDING_IMPACT_SPIN:
        text_say(text,
                 "the impact of %s and %s at t = %.9g changed the spin of the first by %.6g rad/s instead of %.6g", a,
                 b, time, seen, expected);
        break;
    case FINDING_PULL:
        text_say(text, "the contact of %s and %s pulled with %.6g N at t = %.9g", a, b, seen, time);
        break;
    case FINDING_OUTSIDE_CONE:
        text_say(text, "the friction between %s and %s was %.6g N at t = %.9g, above its limit of %.6g N", a, b, seen,
                 time, expected);
        break;
    case FINDING_SLIDING_FRICTION:
        text_say(text, "%s slid on %s at t = %.9g with a friction of %.6g N against the slip instead of %.6g", a, b,
                 time, seen, expected);
        break;
    case FINDING_FLIGHT:
        text_say(text, "%s touched nothing, yet by t = %.9g it had left the path of its forces by %.3g m", a, time,
                 seen);
        break;
    default: break;
    }
}

bool finding_is_sound(const Finding *finding, const Setup *setup)
{
    return (unsigned)finding->kind < FINDING_KIND_COUNT && setup_has_party(setup, finding->pair[0], INT64_MAX) &&
           setup_has_party(setup, finding->pair[1], INT64_MAX);
}
