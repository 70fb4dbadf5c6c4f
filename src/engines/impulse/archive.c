#include "engines/impulse/archive.h"

#include "engines/impulse/contacts.h"

enum { CONTACT_ARCHIVE_BYTES = 36 };

static void transfer_scales(Archive *archive, Scales *scales)
{
    archive_double(archive, &scales->step);
    archive_double(archive, &scales->length);
    archive_double(archive, &scales->acceleration);
    archive_bool(archive, &scales->has_points);
    archive_require(archive, scales->step > 0 && scales->length > 0 && scales->acceleration >= 0 &&
                                 isfinite(square(scales->step) + scales->length + scales->acceleration));
}

static bool is_known(const Stepper *stepper, int64_t id)
{
    return id >= 0 || wall_index(id) < stepper->setup->wall_count;
}

static void transfer_totals(Archive *archive, Stepper *stepper)
{
    tally_transfer(archive, &stepper->tally);
    ledger_transfer(archive, &stepper->ledger);
    flow_transfer(archive, &stepper->flow, stepper->setup);
    archive_doubles(archive, stepper->wall_impulses, stepper->setup->wall_count);
    archive_u64(archive, &stepper->sweeps);
    double *const numbers[] = {&stepper->peak_speed,   &stepper->peak_kinetic, &stepper->speed_noise,
                               &stepper->contact_loss, &stepper->recent_loss,  &stepper->max_overlap};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) archive_double(archive, numbers[i]);
    bool *const flags[] = {&stepper->eventful, &stepper->stopped, &stepper->warned_of_step, &stepper->warned_of_drag,
                           &stepper->warned_of_miss};
    for (size_t i = 0; i < COUNT_OF(flags); i++) archive_bool(archive, flags[i]);
    for (int i = 0; i < 2; i++) {
        archive_i64(archive, &stepper->overlap_pair[i]);
        archive_require(archive, is_known(stepper, stepper->overlap_pair[i]));
    }
    const double lead = stepper->tally.time / stepper->scales.step - (double)stepper->tally.steps;
    archive_require(archive, fabs(lead) <= 2 && stepper->speed_noise >= 0);
}

static void transfer_bodies(Archive *archive, Stepper *stepper)
{
    BodyList *bodies = &stepper->bodies;
    ARCHIVE_ARRAY(archive, bodies->items, bodies->count, BODY_ARCHIVE_BYTES);
    for (size_t i = 0; i < bodies->count && archive_good(archive); i++) {
        Body *body = &bodies->items[i];
        body_transfer(archive, body);
        archive_require(archive, body->kind < stepper->setup->kind_count && body->mass > 0 && body->radius >= 0 &&
                                     body->id > (i > 0 ? body[-1].id : -1));
    }
    if (!archive->loading || !archive_good(archive)) return;
    bodies->capacity = bodies->count;
    archive_allocated(archive, impulse_admit_bodies(stepper, 0));
}

/* Its parties are places in the list of bodies, or walls' ids. Between steps `loaded` is the same as `lasting`, and
 * `reported_slipping` as `slipping`. */
static void transfer_contact(Archive *archive, const Stepper *stepper, Contact *contact)
{
    archive_u32(archive, (uint32_t *)&contact->pair.a);
    archive_u32(archive, (uint32_t *)&contact->pair.b);
    archive_doubles(archive, contact->impulse.axis, 3);
    bool held = is_held(contact), lasting = contact->lasting, slipping = contact->slipping,
         since_the_start = contact->since_the_start;
    archive_bool(archive, &held);
    archive_bool(archive, &lasting);
    archive_bool(archive, &slipping);
    archive_bool(archive, &since_the_start);
    if (!archive->loading) return;

    const Pair pair = contact->pair;
    const Party count = (Party)stepper->bodies.count;
    if (!archive_require(archive, pair.a < count && pair.b < count && pair.a != pair.b && is_known(stepper, pair.b) &&
                                      is_free(stepper, pair.a)))
        return;
    const Vec3 impulse = contact->impulse;
    *contact = new_contact(stepper, pair);
    contact->impulse = impulse;
    contact->state = held ? CONTACT_HELD : CONTACT_BOUNCED_EARLIER;
    contact->lasting = contact->loaded = lasting;
    contact->slipping = contact->reported_slipping = slipping;
    contact->since_the_start = since_the_start;
}

void impulse_transfer(Archive *archive, Stepper *stepper)
{
    ContactList *contacts = &stepper->contacts;
    transfer_scales(archive, &stepper->scales);
    transfer_totals(archive, stepper);
    transfer_bodies(archive, stepper);
    /* Their order is the solver's, and so is part of the run. */
    ARCHIVE_ARRAY(archive, contacts->items, contacts->count, CONTACT_ARCHIVE_BYTES);
    for (size_t i = 0; i < contacts->count && archive_good(archive); i++)
        transfer_contact(archive, stepper, &contacts->items[i]);
    if (!archive->loading || !archive_require(archive, contacts->count < NO_CONTACT)) return;
    contacts->capacity = contacts->count;
    impulse_link_contacts(stepper);
}
