/* The links' tensions at each step, their events, and their share of the ledger. */
#include "engines/spring/impacts.h"
#include "engines/spring/links.h"

/* ---- Events ---- */

/* The velocities are those of half a step ago. A body that a sink has taken is no party. */
static PendingEvent link_event(const Spring *spring, const SoftLink *own, carom_event_kind kind)
{
    PendingEvent pending = pending_event_at(spring->tally.time, kind);
    pending.event.link = own - spring->links->items;
    int64_t ids[2];
    const size_t count = link_event_parties(own->link, ids);
    for (size_t k = 0; k < count; k++) {
        const uint32_t grain = own->grains[ids[k] != own->link->parties[0]];
        if (ids[k] >= 0 && grain == NO_GRAIN) continue;
        Body body = ids[k] >= 0 ? grains_body(&spring->grains, grain) : (Body){0};
        if (ids[k] >= 0) wrap_into_box(&spring->setup->box, &body);
        pending.parties[pending.event.party_count++] = (carom_party){ids[k], body_state(&body), body_state(&body)};
    }
    return pending;
}

void explain_link_event(const Spring *spring, const PendingEvent *pending, Text *text)
{
    const carom_event *event = &pending->event;
    const char *name = spring->setup->links[event->link].name;
    if (event->kind == CAROM_TAUT) {
        text_say(text, "The string '%s' snaps taut at %.6g m/s. In %.6g s it takes %.6g J.\n", name,
                 pending->closing_speed, event->duration, event->energy_lost);
    } else if (event->kind == CAROM_SLACK) {
        text_say(text, "The ends of the string '%s' have come closer than its length, so it is slack.\n", name);
    } else {
        text_say(text, "Link '%s' parts, and the %.6g J that it held is lost.\n", name, event->energy_lost);
    }
}

static void break_link(Spring *spring, SoftLink *own)
{
    PendingEvent pending = link_event(spring, own, CAROM_BREAK);
    pending.event.energy_lost = own->memory.energy;
    post_event(spring, &pending);
    mark_broken(spring->links, own);
}

/* ---- Rods and strings ---- */

static double dashpot_of(const SoftLink *own, double step)
{
    return own->mass * LINK_DAMPING_PER_STEP / step;
}

/* As the step changes, the brace never gains energy: it keeps its force if it stiffens, and else its stretch. */
static void load_brace(LinkMemory *memory, double stiffness, double change)
{
    if (stiffness < memory->brace_stiffness) memory->brace *= stiffness / memory->brace_stiffness;
    memory->brace_stiffness = stiffness;
    memory->brace += stiffness * change;
}

/* It is slow enough that the load keeps a string taut meanwhile, and stops where there is no load. The little give with
 * which a link bore its first tension stays, or a chain that hangs still would drop and ring. */
static void take_up_give(Spring *spring, SoftLink *own, double stiffness, double share_of_step)
{
    LinkMemory *memory = &own->memory;
    const Link *link = own->link;
    const double kept = link->kind == LINK_STRING && memory->give > 0 ? 0 : DEFAULT_STRAIN * link->length;
    if (fabs(memory->give) <= kept) return;
    const double strain = fabs(own->geometry.length - link->length - memory->give);
    const double taken =
        lesser(GIVE_PER_STEP * (fabs(memory->give) - kept), TAKE_UP_PER_STRAIN * strain) * share_of_step;
    memory->give -= copysign(taken, memory->give);
    spring->supply += stiffness * (strain + taken) * taken;
}

static double holding_tension(Spring *spring, SoftLink *own, double step)
{
    LinkMemory *memory = &own->memory;
    const bool is_string = own->link->kind == LINK_STRING;
    const double longest = holding_step(spring), whole_step = greater(step, spring->settings.step);
    const double stiffness = holding_stiffness(own, longest), stretch = own->geometry.length - own->link->length;
    const double last_give = memory->give;
    if (is_string && memory->give > 0) memory->give = clamp(stretch, 0, memory->give);
    take_up_give(spring, own, stiffness, step / longest);
    const double strain = stretch - memory->give;
    load_brace(memory, greater(holding_stiffness(own, whole_step) - stiffness, 0),
               memory->rate * step + last_give - memory->give);
    if (is_string && strain < 0) {
        memory->brace = memory->energy = 0;
        return 0;
    }
    if (is_string && memory->force == 0) memory->brace = lesser(memory->brace, memory->brace_stiffness * strain);
    memory->energy = stiffness * square(strain) / 2;
    const double tension = stiffness * strain + memory->brace + dashpot_of(own, whole_step) * memory->rate;
    return is_string ? greater(tension, 0) : tension;
}

static void begin_snap(const Spring *spring, SoftLink *own)
{
    LinkMemory *memory = &own->memory;
    const PendingEvent now = link_event(spring, own, CAROM_TAUT);
    own->slack = false;
    memory->snap_time = spring->tally.time;
    memory->snap_speed = memory->rate;
    memory->snap_loss = 0;
    memory->snap_excess = 4 * memory->rate;
    for (int k = 0; k < 2; k++) memory->before[k] = now.parties[k].before;
}

static void end_snap(Spring *spring, SoftLink *own)
{
    LinkMemory *memory = &own->memory;
    PendingEvent pending = link_event(spring, own, CAROM_TAUT);
    pending.event.time = memory->snap_time;
    pending.event.duration = spring->tally.time - memory->snap_time;
    pending.event.energy_lost = memory->snap_loss;
    pending.event.restitution = greater(-memory->rate, 0) / memory->snap_speed;
    pending.closing_speed = memory->snap_speed;
    for (int k = 0; k < 2; k++) pending.parties[k].before = memory->before[k];
    post_event(spring, &pending);
    memory->snap_speed = 0;
    memory->give = greater(own->geometry.length - own->link->length, 0);
}

/* Near the end of a rebound, the tension that would give back in one more step all that the snap has taken. Half of the
 * last force's work is not booked yet. Without this limit, a string that lifts a weight as it rebounds adds energy. */
static double most_rebound_tension(const LinkMemory *memory, double excess, double step)
{
    if (excess > -SNAP_TAIL * memory->rate || step == 0) return INFINITY;
    return memory->snap_loss / (-memory->rate * step) - memory->force / 2;
}

/* A snap takes only a few steps, too few for a spring to get its restitution right. So a dashpot brings the string to
 * the rate that is due, whatever the masses are. It ends early if a steady load keeps it from that, or once it has
 * given back all that it took, as beside a link that yields. */
static double string_tension(Spring *spring, SoftLink *own, double step)
{
    LinkMemory *memory = &own->memory;
    const Link *link = own->link;
    const double stretch = own->geometry.length - link->length;
    if (own->slack && stretch > 0 && memory->rate > 0) begin_snap(spring, own);
    if (memory->snap_speed > 0) {
        if (isfinite(link->breaks_at) && memory->snap_speed > GENTLE_SNAP * spring->settings.speed) return INFINITY;
        const double excess = memory->rate + link->restitution * memory->snap_speed;
        const double most = most_rebound_tension(memory, excess, step);
        const bool is_spent = most <= 0 || (memory->rate < 0 && memory->snap_loss <= 0);
        const bool goes_on = !is_spent && excess > SNAP_TOLERANCE * memory->snap_speed &&
                             excess < (1 - SNAP_TOLERANCE) * memory->snap_excess &&
                             stretch < 2 * SNAP_STRAIN * link->length + 2 * memory->snap_speed * step;
        memory->snap_excess = excess;
        if (goes_on) return lesser(dashpot_of(own, greater(step, spring->settings.step)) * excess, most);
        end_snap(spring, own);
    }
    if (!own->slack && stretch < lesser(memory->give, 0) - SLACK_STRAIN * link->length) {
        own->slack = true;
        memory->give = memory->brace = 0;
        PendingEvent pending = link_event(spring, own, CAROM_SLACK);
        post_event(spring, &pending);
    }
    if (!own->slack) return holding_tension(spring, own, step);
    memory->energy = 0;
    return 0;
}

static COLD void warn_of_strain(const Spring *spring, const SoftLink *own, double strain)
{
    journal_warn_once(spring->host->journal,
                      "the rod or string '%s' has given by %.3g of its length; a `spring.step` of %.3g s would hold it",
                      own->link->name, strain, holding_step(spring) * SNAP_STRAIN / strain);
}

static double stiff_tension(Spring *spring, SoftLink *own, double step)
{
    const bool is_rod = own->link->kind == LINK_ROD;
    const double stretch = own->geometry.length - own->link->length, beyond = is_rod ? fabs(stretch) : stretch;
    if (UNLIKELY(beyond > WARNED_STRAIN * own->link->length)) warn_of_strain(spring, own, beyond / own->link->length);
    return is_rod ? holding_tension(spring, own, step) : string_tension(spring, own, step);
}

/* ---- Any link ---- */

/* The damper takes the rate on by half a step, which makes it of second order. */
static double spring_tension(SoftLink *own, double last_rate)
{
    LinkMemory *memory = &own->memory;
    const Link *link = own->link;
    memory->damping_force = link->damping * (memory->rate + (memory->rate - last_rate) / 2);
    memory->energy = link_spring_energy(link, &own->geometry);
    return link->stiffness * (own->geometry.length - link->length) + memory->damping_force;
}

static void follow_ends(const Spring *spring, SoftLink *own, double step)
{
    LinkMemory *memory = &own->memory;
    LinkFrame frames[2];
    stored_frames(spring, own, frames);
    if (spring->setup->dimension == 3) {
        LinkState turned = {.arms = {memory->arms[0], memory->arms[1]}};
        link_turn_arms(&turned, frames, step);
        memcpy(memory->arms, turned.arms, sizeof turned.arms);
    }
    own->geometry = geometry_between(spring, own->link, memory->arms, frames);
    /* The velocities lag behind the directions, so they would take a swing for a stretch. */
    memory->rate = step > 0 ? (own->geometry.length - memory->length) / step : own->geometry.rate;
    memory->length = own->geometry.length;
}

static void load_ends(const Spring *spring, const SoftLink *own)
{
    for (int end = 0; end < 2; end++) {
        if (!has_free_end(spring, own, end)) continue;
        const Vec3 force = vec3_scale(own->geometry.directions[end], -own->memory.force);
        Load *load = &spring->grains.loads[own->grains[end]];
        load->force = vec3_add(load->force, force);
        add_torque(&spring->grains, own->grains[end], vec3_cross(own->geometry.arms[end], force));
    }
}

static void dissipate(Spring *spring, SoftLink *own, double loss)
{
    sum_add(&spring->ledger.dissipated, loss);
    own->memory.snap_loss += loss;
}

/* A spring dissipates what its damper takes. A rod or string, or a link that breaks, takes all that it does not hold.
 */
static void pull_link(Spring *spring, SoftLink *own, double step)
{
    LinkMemory *memory = &own->memory;
    const double last_force = memory->force, last_damping = memory->damping_force;
    const double last_energy = memory->energy, last_rate = memory->rate;
    double tension = INFINITY;
    if (find_link_ends(spring, own)) {
        follow_ends(spring, own, step);
        tension =
            is_stiff(own) ? stiff_tension(spring, own, step) : spring_tension(own, step > 0 ? last_rate : memory->rate);
    }
    if (UNLIKELY(fabs(tension) >= own->link->breaks_at)) break_link(spring, own);
    memory->force = own->broken ? 0 : tension;
    if (!own->broken) load_ends(spring, own);
    const double travel = memory->rate * step;
    if (!is_stiff(own) && !own->broken) {
        dissipate(spring, own, (last_damping + memory->damping_force) / 2 * travel);
    } else if (step > 0 || own->broken) {
        dissipate(spring, own, (last_force + memory->force) / 2 * travel + last_energy - memory->energy);
    }
}

void pull_links(Spring *spring, double step)
{
    for (SoftLink *own = spring->links->items; own < spring->links->items + spring->links->count; own++)
        if (!own->broken) pull_link(spring, own, step);
}

carom_status check_pulleys(const Spring *spring, Fault *fault)
{
    for (const SoftLink *own = spring->links->items; own < spring->links->items + spring->links->count; own++)
        if (own->link->over_count > 0 && !own->broken && !own->slack)
            TRY(link_check_overrun(own->link, &own->geometry, holding_step(spring), spring->tally.time, fault));
    return CAROM_OK;
}

/* ---- The ledger ---- */

/* The tension times the acceleration of its ends along it, with that of their steady forces counted twice. */
static double curvature_of(const Spring *spring, const SoftLink *own)
{
    double acceleration = 0;
    for (int end = 0; end < 2; end++) {
        if (!has_free_end(spring, own, end)) continue;
        const uint32_t grain = own->grains[end];
        const Vec3 spin_rate = grain_spin_rate(spring, grain);
        const Vec3 of_centre = vec3_add(grain_acceleration(spring, grain), steady_acceleration(spring, grain));
        acceleration += vec3_dot(own->geometry.directions[end],
                                 vec3_add(of_centre, vec3_cross(spin_rate, own->geometry.arms[end])));
    }
    return own->memory.force * acceleration;
}

/* A step adds to the kinetic energy the mean force times the travel, and step^2 / 8 times the change of force^2 / mass.
 * A rod's or string's force changes too fast for the second to be left out. */
void book_links(Spring *spring, double step)
{
    for (SoftLink *own = spring->links->items; own < spring->links->items + spring->links->count; own++) {
        LinkMemory *memory = &own->memory;
        const double curvature = is_stiff(own) && !own->broken ? curvature_of(spring, own) : 0;
        if (curvature != memory->curvature) dissipate(spring, own, (curvature - memory->curvature) * square(step) / 8);
        memory->curvature = curvature;
        if (own->broken) continue;
        const Reaction on_wall = add_link_rates(spring, own, memory->force, &spring->rates);
        if (link_has_wall(own->link))
            reaction_add(load_of_wall(&spring->walls, (uint32_t)wall_index(own->link->parties[1])), &on_wall, 1);
    }
}
