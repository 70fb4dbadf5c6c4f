#include "base/memory.h"
#include "space/geometry.h"
#include "world/format_1/engines.h"
#include "world/format_1/parts.h"

enum { CONTACT_BYTES = 100, ROLES = 3, CAUSES = 5 };

/* Contacts name the bodies by their places, and then the walls. */
static int64_t read_party(Archive *archive, const State *state)
{
    uint32_t place = 0;
    archive_u32(archive, &place);
    return place < state->bodies.count ? (int64_t)place : wall_id(place - state->bodies.count);
}

static void skip_doubles(Archive *archive, size_t count)
{
    for (size_t i = 0; i < count; i++) archive_double(archive, &(double){0});
}

static void skip_u32s(Archive *archive, size_t count)
{
    for (size_t i = 0; i < count; i++) archive_u32(archive, &(uint32_t){0});
}

/* Their positions were not wrapped into a periodic box. Whether each slept, and how it chattered, is found anew. */
static void read_bodies(Archive *archive, const Setup *setup, BodyList *bodies)
{
    ARCHIVE_ARRAY(archive, bodies->items, bodies->count, FORMAT_1_BODY_BYTES);
    bodies->capacity = bodies->count;
    for (size_t i = 0; i < bodies->count; i++) {
        format_1_read_body(archive, &bodies->items[i]);
        wrap_into_box(&setup->box, &bodies->items[i]);
    }
    for (size_t i = 0; i < bodies->count; i++) {
        archive_bool(archive, &(bool){0});
        skip_doubles(archive, 1);
        skip_u32s(archive, 1);
    }
}

/* Of the manifold, only the normal cannot be found again from the bodies. */
static Vec3 read_normal(Archive *archive)
{
    Vec3 normal = vec3(0, 0, 0);
    skip_u32s(archive, 1);
    for (int feature = 0; feature < 2; feature++) {
        skip_u32s(archive, 3);
        archive_bool(archive, &(bool){0});
    }
    skip_u32s(archive, 2);
    archive_doubles(archive, normal.axis, 2);
    skip_doubles(archive, 1);
    return normal;
}

/* A contact has a role and a force for each of two points, and for their friction. Role 0 is open. */
static ContactHistory read_contact(Archive *archive, const State *state)
{
    ContactHistory contact = {0};
    contact.a = read_party(archive, state);
    contact.b = read_party(archive, state);
    contact.normal = read_normal(archive);
    for (int slot = 0; slot < 3; slot++) contact.lasting |= archive_choice(archive, 0, ROLES) != 0 && slot < 2;

    double force[3] = {0};
    archive_doubles(archive, force, 3);
    const Vec3 tangent = vec3(-contact.normal.y, contact.normal.x, 0);
    contact.force = vec3_add_scaled(vec3_scale(contact.normal, force[0] + force[1]), tangent, force[2]);

    skip_doubles(archive, 3); /* The levels at which the roles end, and whether those are new. */
    archive_bool(archive, &(bool){0});
    contact.slipping = archive_choice(archive, 0, 3) != 1; /* The slip's sign, plus 1. */
    skip_doubles(archive, 1);                              /* The ratio of friction to load. */
    archive_choice(archive, 0, CAUSES);
    return contact;
}

static double read_total(Archive *archive)
{
    Sum sum = {0};
    format_1_read_sum(archive, &sum);
    return sum_value(sum);
}

static void read_totals(Archive *archive, const Setup *setup, State *state)
{
    Totals *totals = &state->totals;
    Ledger *ledger = &totals->ledger;
    format_1_read_sum(archive, &ledger->dissipated);
    format_1_read_sum(archive, &ledger->work);
    format_1_read_sum(archive, &ledger->impulse.axis[0]);
    format_1_read_sum(archive, &ledger->impulse.axis[1]);
    format_1_read_sum(archive, &ledger->angular_impulse.axis[2]);
    totals->tally.kinetic_integral = read_total(archive);
    totals->tally.virial_integral = read_total(archive);
    for (size_t w = 0; w < setup->wall_count; w++) state->wall_impulses[w] = read_total(archive);
    archive_u64(archive, &ledger->order_dependent);
    archive_u64(archive, &state->record.capped_impacts);

    skip_doubles(archive, 2); /* The engine's own copy of the first energy and potential. */
    archive_double(archive, &totals->peak_energy);
    archive_double(archive, &totals->peak_momentum);
    archive_double(archive, &state->record.energy_round_off);
    archive_double(archive, &state->record.step_error);
    archive_double(archive, &totals->max_overlap);
    for (int side = 0; side < 2 && totals->max_overlap > 0; side++)
        totals->overlap_pair[side] = read_party(archive, state);
}

void format_1_read_rigid(Archive *archive, const Setup *setup, State *state, double *paused_at)
{
    Tally *tally = &state->totals.tally;
    double elapsed = 0, step = 0;
    format_1_read_tally(archive, tally);
    const double step_start = read_total(archive);
    archive_double(archive, &elapsed);
    archive_double(archive, &step);
    archive_require(archive, isfinite(tally->time) && isfinite(step_start) && elapsed >= 0);
    *paused_at = tally->time;
    if (elapsed > 0) tally->time = lesser(step_start, tally->time);
    state->record.step = step; /* If it is adaptive, this makes the same step be planned again. */

    read_bodies(archive, setup, &state->bodies);
    size_t contact_count = 0;
    archive_count(archive, &contact_count, CONTACT_BYTES);
    for (size_t i = 0; i < contact_count && archive_good(archive); i++) {
        const ContactHistory contact = read_contact(archive, state);
        archive_allocated(archive, state_add_contact(state, &contact, NULL));
    }
    read_totals(archive, setup, state);
    state->under_way = true;
}
