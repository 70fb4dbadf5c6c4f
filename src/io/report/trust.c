#include "io/report/trust.h"

#include "io/report/plain.h"

static const double LOG_OF_TEN = 2.302585092994046;

static void say_why_it_ends(const carom_world *world, const Trust *verdict, Text *text)
{
    if (verdict->state == TRUST_TWIN_STOPPED) {
        text_say(text, "A twin that differed only by round-off could not go on from there.");
        return;
    }
    if (verdict->state == TRUST_ABANDONED) {
        text_say(text,
                 "The twin could not follow the run after that, as it was changed by hand or went on among ranks.");
        return;
    }
    text_say(text, "Then a twin that differed only by round-off parted from it, first at body %s.",
             NAME_OF(&world->setup, verdict->parted_body));
    const double rate = trust_summary(verdict).growth_rate;
    text_format(text, " ");
    if (isfinite(rate))
        text_say(text, "Their distance grew tenfold every %.2g s.", LOG_OF_TEN / rate);
    else
        text_say(text, "Their distance grew by jumps, as it does at a tie, a grazing impact or a change of step.");
    text_format(text, " ");
    text_say(text, "From then on, rely on averages, and not on where each body is.");
}

static void say_meaning(const carom_world *world, const Trust *verdict, Text *text)
{
    if (verdict->state == TRUST_FOLLOWING) {
        text_say(text,
                 "The whole run can be believed: a twin that differed only by round-off stayed within %.2g of a body's "
                 "size of it.",
                 verdict->largest);
    } else {
        text_say(text, "The path can be believed until t = %.3g s.", verdict->last.time);
        text_format(text, " ");
        say_why_it_ends(world, verdict, text);
    }
    if (world_exact_until(world) >= verdict->last.time) return;
    text_format(text, " ");
    text_say(text, "This does not count the error of the steps, which is far larger than round-off.");
}

void trust_write(const carom_world *world, Text *text)
{
    if (world->trust.state == TRUST_NOT_ASKED) return;
    const Trust verdict = twin_verdict(world);
    Text meaning = {.language = text->language};
    say_meaning(world, &verdict, &meaning);
    plain_heading(text, PHRASE("Trust"));
    text_paragraph(text, text_string(&meaning), 2);
    text->failed |= meaning.failed;
    text_release(&meaning);
}

bool trust_emit(const carom_world *world, Emitter *emitter)
{
    if (world->trust.state == TRUST_NOT_ASKED || !emit_object(emitter, "trust")) return true;
    const Trust verdict = twin_verdict(world);
    const carom_trust summary = trust_summary(&verdict);
    Text meaning = {.language = world->setup.language};
    say_meaning(world, &verdict, &meaning);
    emit_flag(emitter, "whole_run", summary.whole_run);
    emit_number(emitter, "horizon", summary.horizon);
    emit_number(emitter, "separation", summary.separation);
    emit_number(emitter, "growth_rate", summary.growth_rate);
    emit_text(emitter, "meaning", text_string(&meaning));
    emit_end(emitter);
    const bool had_memory = !meaning.failed;
    text_release(&meaning);
    return had_memory;
}
