#include "audit/finding.h"

/* The arguments of each message are the pair, the time, what was seen and what was expected, as far as it needs them.
 */
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const of_pair[FINDING_KIND_COUNT] = {
    [FINDING_OVERLAP] = PHRASE("the contact of %s and %s was missed: at t = %.9g they overlapped by %.3g m"),
    [FINDING_CROSSING] = PHRASE("%s and %s had passed through each other by t = %.9g"),
    [FINDING_WRAPPED] =
        PHRASE("%s came round the periodic box and was behind %s at t = %.9g; turn that wall, or make the axis open"),
    [FINDING_IMPACT_APART] = PHRASE("%s and %s had an impact at t = %.9g, though they were %.3g m apart"),
    [FINDING_IMPACT_GAIN] = PHRASE("the impact of %s and %s at t = %.9g added %.6g J"),
    [FINDING_RESTITUTION] = PHRASE("the impact of %s and %s at t = %.9g had a restitution of %.6g instead of %.6g"),
    [FINDING_IMPACT_FRICTION] =
        PHRASE("in the impact of %s and %s at t = %.9g, friction gave %.6g N s against the slip instead of %.6g"),
    [FINDING_IMPACT_SPIN] =
        PHRASE("the impact of %s and %s at t = %.9g changed the spin of the first by %.6g rad/s instead of %.6g"),
    [FINDING_JOINT_IMPACT] = PHRASE("%s left its impact with %s and others at t = %.9g with a velocity that is %.3g "
                                    "m/s from what their restitution and friction give"),
    [FINDING_PULL] = PHRASE("the contact of %s and %s at t = %.9g pulled with %.6g N"),
    [FINDING_CONTACT_APART] = PHRASE("%s and %s pushed each other at t = %.9g, though they were %.3g m apart"),
    [FINDING_OUTSIDE_CONE] = PHRASE("the friction between %s and %s at t = %.9g was %.6g N, above its limit of %.6g N"),
    [FINDING_SLIDING_FRICTION] =
        PHRASE("%s slid on %s at t = %.9g with a friction of %.6g N against the slip instead of %.6g"),
    [FINDING_SPRING_FORCE] = PHRASE("the spring between %s and %s at t = %.9g pushed with %.6g N instead of %.6g"),
    [FINDING_SHEAR_FORCE] =
        PHRASE("the spring between %s and %s at t = %.9g gave %.6g N against the slip instead of %.6g"),
    [FINDING_NEEDLESS_SLIP] =
        PHRASE("%s slipped on %s by t = %.9g, though %.6g N would have held it and static friction can give %.6g"),
    [FINDING_ROLLING_FRICTION] = PHRASE("%s rolled on %s at t = %.9g against a torque of %.6g N m instead of %.6g"),
};

static const char *const of_body[FINDING_KIND_COUNT] = {
    [FINDING_FLIGHT] = PHRASE("%s touched nothing, yet by t = %.9g it had left the path of its forces by %.3g m"),
    [FINDING_TAKEN_APART] = PHRASE("%s had two impacts at t = %.9g, which were taken one by one and not together"),
    [FINDING_MOTION] = PHRASE("%s did not move as its forces say at t = %.9g: its speed was off by %.3g m/s"),
    [FINDING_VANISHED] = PHRASE("%s was gone by t = %.9g, though it had come near no sink"),
    [FINDING_ALTERED_BODY] = PHRASE("the model did not take %s over as it was at t = %.9g"),
};

static const char *const of_world[FINDING_KIND_COUNT] = {
    [FINDING_ALTERED_COUNT] = PHRASE("the model that started at t = %.9g has %.0f bodies instead of %.0f"),
    [FINDING_ALTERED_CLOCK] = PHRASE("the model that started at t = %.9g set its clock to %.9g"),
    [FINDING_WORK] = PHRASE("the ledger at t = %.9g has %.6g J of work, where the walls' motions and loads give %.6g"),
    [FINDING_BOOKS] = PHRASE("the ledger at t = %.9g gives the bodies %.9g J, where their state gives %.9g"),
};
// NOLINTEND(bugprone-suspicious-missing-comma)

void finding_describe(const Finding *finding, const Setup *setup, Text *text)
{
    const FindingKind kind = finding->kind;
    const char *a = NAME_OF(setup, finding->pair[0]), *b = NAME_OF(setup, finding->pair[1]);
    if (of_pair[kind] != NULL) text_say(text, of_pair[kind], a, b, finding->time, finding->seen, finding->expected);
    if (of_body[kind] != NULL) text_say(text, of_body[kind], a, finding->time, finding->seen);
    if (of_world[kind] != NULL) text_say(text, of_world[kind], finding->time, finding->seen, finding->expected);
}

bool finding_is_sound(const Finding *finding, const Setup *setup)
{
    return (unsigned)finding->kind < FINDING_KIND_COUNT && setup_has_party(setup, finding->pair[0], INT64_MAX) &&
           setup_has_party(setup, finding->pair[1], INT64_MAX);
}
