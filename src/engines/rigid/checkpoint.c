#include "engines/rigid/checkpoint.h"

#include "base/memory.h"
#include "engines/rigid/contacts.h"
#include "engines/rigid/parts.h"

enum { CONTACT_ARCHIVE_BYTES = 100 };

static void transfer_finite(Archive *archive, double *value)
{
    archive_double(archive, value);
    archive_require(archive, isfinite(*value));
}

static void transfer_sum(Archive *archive, Sum *sum)
{
    archive_double(archive, &sum->rounded);
    archive_double(archive, &sum->remainder);
}

static void transfer_pair(Archive *archive, const Rigid *rigid, uint32_t part[2])
{
    archive_u32s(archive, part, 2);
    archive_require(archive, part[0] < rigid->part_count && part[1] < rigid->part_count);
}

/* Positions are stored as the engine has them, not wrapped into a periodic box. */
static void save_bodies(Archive *archive, Rigid *rigid)
{
    archive_count(archive, &rigid->body_count, BODY_ARCHIVE_BYTES);
    for (size_t i = 0; i < rigid->body_count; i++) {
        Body body = part_body(rigid, i, &rigid->poses[i]);
        body.position = vec2_in_space(rigid->poses[i].position);
        body.image[0] = body.image[1] = 0;
        body_transfer(archive, &body);
    }
}

static void load_bodies(Archive *archive, Rigid *rigid)
{
    Body *bodies = NULL;
    size_t count = 0;
    ARCHIVE_ARRAY(archive, bodies, count, BODY_ARCHIVE_BYTES);
    for (size_t i = 0; i < count; i++) {
        body_transfer(archive, &bodies[i]);
        archive_require(archive, bodies[i].kind < rigid->setup->kind_count && bodies[i].id == (int64_t)i);
    }
    if (archive_good(archive)) archive_allocated(archive, parts_create(rigid, bodies, count));
    release(bodies);
}

static void transfer_manifold(Archive *archive, Manifold *manifold)
{
    archive_u32(archive, &manifold->count);
    for (int k = 0; k < 2; k++) {
        Feature *feature = &manifold->features[k];
        archive_u32(archive, &feature->side);
        archive_u32(archive, &feature->vertex);
        archive_u32(archive, &feature->against);
        archive_bool(archive, &feature->round);
    }
    archive_u32s(archive, manifold->face, 2);
    archive_double(archive, &manifold->normal.x);
    archive_double(archive, &manifold->normal.y);
    archive_double(archive, &manifold->gap);
}

static void transfer_contact(Archive *archive, const Rigid *rigid, Contact *contact)
{
    transfer_pair(archive, rigid, contact->part);
    transfer_manifold(archive, &contact->manifold);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        contact->role[slot] = (Role)archive_choice(archive, (int)contact->role[slot], ROLE_COUNT);
    archive_doubles(archive, contact->force, SLOT_COUNT);
    archive_doubles(archive, contact->level, SLOT_COUNT);
    archive_bool(archive, &contact->levels_fresh);
    contact->sliding = archive_choice(archive, contact->sliding + 1, 3) - 1;
    archive_double(archive, &contact->ratio);
    contact->cause = (Cause)archive_choice(archive, (int)contact->cause, CAUSE_COUNT);
    if (!archive_good(archive)) return;

    const uint32_t *part = contact->part;
    const Shape *const shapes[2] = {&rigid->parts[part[0]].shape, &rigid->parts[part[1]].shape};
    archive_require(archive, part[0] < part[1] && pair_can_touch(rigid, part[0], part[1]) &&
                                 manifold_fits(&contact->manifold, shapes));
    archive_require(archive, contact->manifold.count == 2 || contact->role[1] == ROLE_OPEN);
}

static void transfer_books(Archive *archive, Rigid *rigid)
{
    Books *books = &rigid->books;
    for (size_t i = 0; i < rigid->term_count; i++) transfer_sum(archive, &rigid->terms[i]);
    archive_u64(archive, &rigid->order_dependent);
    archive_u64(archive, &rigid->capped_impacts);
    double *const numbers[] = {&books->energy,    &books->potential,  &books->peak_energy,  &books->peak_momentum,
                               &books->round_off, &books->step_error, &books->deepest.depth};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) archive_double(archive, numbers[i]);
    if (books->deepest.depth > 0) transfer_pair(archive, rigid, books->deepest.pair.part);
}

void rigid_transfer(Archive *archive, Rigid *rigid)
{
    tally_transfer(archive, &rigid->tally);
    transfer_sum(archive, &rigid->clock);
    transfer_finite(archive, &rigid->elapsed);
    transfer_finite(archive, &rigid->step_length);
    archive_require(archive, isfinite(sum_value(rigid->clock)) && rigid->elapsed >= 0 && rigid->step_length > 0);
    (archive->loading ? load_bodies : save_bodies)(archive, rigid);
    if (!archive_good(archive)) return;
    for (size_t i = 0; i < rigid->body_count; i++) {
        archive_bool(archive, &rigid->parts[i].asleep);
        archive_double(archive, &rigid->parts[i].settled_at);
        archive_u32(archive, &rigid->parts[i].chatter);
    }
    ARCHIVE_ARRAY(archive, rigid->contacts, rigid->contact_count, CONTACT_ARCHIVE_BYTES);
    if (archive->loading) rigid->contact_capacity = rigid->contact_count;
    for (size_t i = 0; i < rigid->contact_count; i++) transfer_contact(archive, rigid, &rigid->contacts[i]);
    transfer_books(archive, rigid);
}
