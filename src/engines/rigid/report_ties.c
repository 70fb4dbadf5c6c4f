#include "engines/rigid/report_ties.h"

#include "engines/rigid/explain.h"
#include "engines/rigid/explain_parts.h"
#include "engines/rigid/explain_time.h"
#include "engines/rigid/parties.h"
#include "engines/rigid/settling.h"
#include "engines/rigid/tie_rows.h"

/* Its parties are the tie's own, and any that are marked. */
static void add_event(Rigid *rigid, const Settling *settling, const Tie *tie, carom_event_kind kind, double loss)
{
    carom_event event = event_at(rigid->tally.time, kind);
    event.link = tie_is_link(rigid, tie) ? tie - rigid->ties : -1;
    event.energy_lost = loss;
    rigid->parts[tie->part[0]].marked = true;
    rigid->parts[tie->part[1]].marked = tie->part[1] != world_part(rigid);
    report_marked_parts(rigid, settling, &event);
}

/* ---- Strings ---- */

static void explain_snap(Rigid *rigid, const Settling *settling, const Contact *row, const ImpactAccount *account)
{
    const Link *link = &tie_of(rigid, row)->link;
    text_say(&rigid->journal->explanation, "The string '%s' reaches its length of %.6g m.\n", link->name, link->length);
    explain_time_of_snap(rigid, settling->island, row);
    explain_impact(rigid, settling, row, account);
}

void report_snap(Rigid *rigid, const Settling *settling, const ImpactAccount *account)
{
    Contact *fastest = NULL;
    for (size_t i = 0; i < settling->island.count; i++) {
        Contact *row = settling->island.contacts[i];
        if (row->kind != CONTACT_STRING || !(row->impulse[0] > 0)) continue;
        if (fastest == NULL || row->frame[0].normal.speed < fastest->frame[0].normal.speed) fastest = row;
    }
    if (fastest == NULL) return;
    fastest->announced = true;
    if (journal_wants_explanations(rigid->journal)) explain_snap(rigid, settling, fastest, account);
    mark_jolted_parts(rigid, settling->island);
    add_event(rigid, settling, tie_of(rigid, fastest), CAROM_TAUT, rigid->new_terms[TERM_DISSIPATED]);
}

static void explain_slack(Rigid *rigid, const Settling *settling, const Contact *row)
{
    Text *text = &rigid->journal->explanation;
    const Tie *tie = tie_of(rigid, row);
    const Axis *axis = &row->frame[0].normal;
    if (axis->speed > row->capture_speed) {
        text_say(text, "The impact brings the ends of the string '%s' together at %.6g m/s, so it goes slack.\n",
                 tie->link.name, axis->speed);
        return;
    }
    if (settling->struck || row->cause != CAUSE_FORCE || row->previous.load > 0) {
        text_say(text,
                 "The forces change at once: the string '%s' pulled with %.6g N, and to keep its length would now have "
                 "to push, so it goes slack.\n",
                 tie->link.name, greater(row->previous.load, 0));
        return;
    }
    text_say(text, "The tension in the string '%s' falls to 0. To keep its length it would have to push.\n",
             tie->link.name);
    const bool turns = rigid->parts[row->part[0]].swings || rigid->parts[row->part[1]].swings;
    if (row->bent || turns || !(axis->bias < 0)) return;
    text_say(text,
             "The other forces now give just the acceleration that its ends need, as they move across it at v:\n");
    const double speed = sqrt(-axis->bias * tie->link.length);
    text_format(text, "  v = %.6g m/s; L = %.6g m\n", speed, tie->link.length);
    derive(rigid_working(rigid), NULL, "v^2 / L", "m/s^2", "#^2 / #", speed, tie->link.length);
}

void report_string_change(Rigid *rigid, const Settling *settling, const Contact *row)
{
    const bool slackens = row->previous.lasting && !contact_lasts(row);
    const bool tightens = !row->previous.lasting && !row->announced && (row->struck || contact_lasts(row));
    if (!slackens && !tightens) return;
    const Link *link = &tie_of(rigid, row)->link;
    if (journal_wants_explanations(rigid->journal)) {
        if (slackens) explain_slack(rigid, settling, row);
        if (tightens) {
            text_say(&rigid->journal->explanation,
                     "The string '%s' is at its length of %.6g m, and from here pulls with %.6g N.\n", link->name,
                     link->length, row->force[0]);
        }
    }
    settling_load_velocities(rigid, settling);
    add_event(rigid, settling, tie_of(rigid, row), slackens ? CAROM_SLACK : CAROM_TAUT, 0);
}

/* ---- Breaking and welding ---- */

void report_break(Rigid *rigid, const Settling *settling, const Tie *tie, bool by_impact, double loss)
{
    if (journal_wants_explanations(rigid->journal)) {
        Text *text = &rigid->journal->explanation;
        const Link *link = &tie->link;
        if (by_impact) {
            text_say(
                text,
                "To hold, link '%s' would have to pass on an impulse of %.6g N s in no time. That is more than any "
                "force, so it breaks at its limit of %.6g N, having passed on nothing.\n",
                link->name, tie->strain * link->breaks_at, link->breaks_at);
        } else {
            text_say(text, "The force in link '%s' comes to %.6g N, and it breaks at %.6g N.\n", link->name,
                     tie->strain * link->breaks_at, link->breaks_at);
        }
        if (loss > 0) text_say(text, "The %.6g J that its spring held is lost.\n", loss);
    }
    settling_load_velocities(rigid, settling);
    add_event(rigid, settling, tie, CAROM_BREAK, loss);
}

/* Of several at one instant, the first has the loss and the change of velocity. */
void report_welds(Rigid *rigid, const Settling *settling)
{
    bool is_first = true;
    for (Tie *tie = rigid->ties; tie < rigid->ties + rigid->tie_count; tie++) {
        if (!tie->unreported) continue;
        if (journal_wants_explanations(rigid->journal)) {
            text_say(&rigid->journal->explanation,
                     "%s and %s hit, and as they are sticky they are welded as they lie.\n",
                     NAME_OF(rigid->setup, tie->link.parties[0]), NAME_OF(rigid->setup, tie->link.parties[1]));
            if (is_first) explain_weld(rigid, settling);
        }
        tie->unreported = false;
        rigid->tally.collisions++;
        rigid->tally.body_collisions += !link_has_wall(&tie->link);
        if (is_first) mark_jolted_parts(rigid, settling->island);
        add_event(rigid, settling, tie, CAROM_WELD, is_first ? rigid->new_terms[TERM_DISSIPATED] : 0);
        if (is_first) settling_keep_velocities(rigid, settling);
        is_first = false;
    }
}
