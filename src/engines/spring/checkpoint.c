#include "engines/spring/checkpoint.h"

#include "engines/spring/layout.h"

static void transfer_all(Archive *archive, double *const *values, size_t count)
{
    for (size_t k = 0; k < count; k++) archive_double(archive, values[k]);
}

static void transfer_vector(Archive *archive, Vec3 *vector)
{
    archive_doubles(archive, vector->axis, 3);
}

static bool is_party(const Spring *spring, int64_t id)
{
    const Setup *setup = spring->setup;
    return id >= -(int64_t)setup->wall_count && id < setup->initial_body_count + (int64_t)spring->flow.poured;
}

static void transfer_settings(Archive *archive, Settings *settings)
{
    double *const positive[] = {&settings->step,          &settings->advised_step,    &settings->default_stiffness,
                                &settings->stiffness,     &settings->smallest_radius, &settings->typical_radius,
                                &settings->lightest_mass, &settings->speed,           &settings->contact_time,
                                &settings->lively_bodies, &settings->force_unit};
    double *const others[] = {&settings->largest_radius, &settings->frequency, &settings->damping_rate,
                              &settings->initial_overlap, &settings->blur};
    transfer_all(archive, positive, COUNT_OF(positive));
    transfer_all(archive, others, COUNT_OF(others));
    archive_u64(archive, &settings->patience);
    for (size_t k = 0; k < COUNT_OF(positive); k++)
        archive_require(archive, *positive[k] > 0 && isfinite(*positive[k]));
    for (size_t k = 0; k < COUNT_OF(others); k++) archive_require(archive, *others[k] >= 0 && isfinite(*others[k]));
    archive_require(archive, settings->patience > 0);
}

static void transfer_clock(Archive *archive, Spring *spring)
{
    Flight *flight = &spring->flight;
    tally_transfer(archive, &spring->tally);
    archive_double(archive, &spring->lag);
    archive_u64(archive, &spring->anchored_at);
    archive_u64(archive, &flight->from);
    archive_u64(archive, &flight->to);
    archive_u64(archive, &flight->next_try);
    archive_bool(archive, &flight->endless);
    archive_bool(archive, &flight->asleep);
    const uint64_t steps = spring->tally.steps;
    archive_require(archive, steps < UINT64_MAX / 2 && spring->anchored_at <= steps);
    archive_require(archive, spring->tally.time == time_of_step(spring, steps));
    archive_require(archive, spring->lag == 0 || spring->lag == spring->settings.step / 2);
    archive_require(archive, !is_flying(spring) || (flight->from <= steps && steps < flight->to));
}

void books_transfer(Archive *archive, Spring *spring)
{
    const Setup *setup = spring->setup;
    transfer_settings(archive, &spring->settings);
    transfer_clock(archive, spring);
    flow_transfer(archive, &spring->flow, setup);
    ledger_transfer(archive, &spring->ledger);
    double *const values[] = {&spring->skin,         &spring->rates.power,    &spring->rates.drag_power,
                              &spring->rates.virial, &spring->deepest.depth,  &spring->peak_kinetic,
                              &spring->supply,       &spring->greatest_supply};
    transfer_all(archive, values, COUNT_OF(values));
    transfer_vector(archive, &spring->rates.force);
    transfer_vector(archive, &spring->rates.torque);
    transfer_vector(archive, &spring->drift_velocity);
    archive_doubles(archive, spring->wall_impulses, setup->wall_count);
    archive_doubles(archive, spring->wall_forces, setup->wall_count);
    for (int k = 0; k < 2; k++) {
        archive_i64(archive, &spring->deepest.pair[k]);
        archive_require(archive, spring->deepest.depth == 0 || is_party(spring, spring->deepest.pair[k]));
    }
    archive_u64(archive, &spring->events_begun);
    archive_require(archive, spring->skin > 0 && spring->skin <= 8 * spring->settings.typical_radius);
    archive_require(archive, !spring->out_of_memory);
    if (archive->loading && archive_good(archive)) spring_derive_laws(spring);
}

void spring_clear_share(Spring *spring)
{
    spring->tally = (Tally){.time = spring->tally.time, .steps = spring->tally.steps, .effort = spring->tally.effort};
    spring->ledger = (Ledger){0};
    spring->rates = (Rates){0};
    for (size_t w = 0; w < spring->setup->wall_count; w++) spring->wall_impulses[w] = spring->wall_forces[w] = 0;
}

SavedGrain saved_grain(const Spring *spring, size_t grain)
{
    const Grains *grains = &spring->grains;
    return (SavedGrain){grains_body(grains, grain), grains->anchors[grain].position, grains->loads[grain].force,
                        grains->loads[grain].twist};
}

void saved_grain_transfer(Archive *archive, const Spring *spring, SavedGrain *grain)
{
    const Body *body = &grain->body;
    body_transfer(archive, &grain->body);
    transfer_vector(archive, &grain->anchor);
    transfer_vector(archive, &grain->force);
    transfer_vector(archive, &grain->twist);
    archive_require(archive, body->kind < spring->setup->kind_count && body->id >= 0 && is_party(spring, body->id));
    archive_require(archive, body->radius >= 0 && body->radius <= spring->settings.largest_radius);
    archive_require(archive, body->mass > 0 && isfinite(body->mass) && vec3_is_finite(grain->anchor));
}

size_t saved_contact_bytes(const Spring *spring)
{
    return spring->terms.rolling ? 116 : 68;
}

void contact_transfer(Archive *archive, const Spring *spring, Contact *contact)
{
    History *history = &contact->history;
    archive_i64(archive, &contact->a);
    archive_i64(archive, &contact->b);
    archive_u32(archive, &history->flags);
    transfer_vector(archive, &history->stretch);
    transfer_vector(archive, &history->last_force);
    if (spring->terms.rolling) {
        transfer_vector(archive, &history->roll);
        transfer_vector(archive, &history->last_roll_force);
    }
    archive_require(archive, contact->a >= 0 && is_party(spring, contact->a) && is_party(spring, contact->b));
    archive_require(archive, history->flags <= CONTACT_FLAGS);
}

void watch_transfer(Archive *archive, const Spring *spring, uint64_t *contact, Watch *watch)
{
    Notice *notice = &watch->notice;
    if (archive->loading) {
        *watch = (Watch){.notice = {.event = event_at(0, CAROM_IMPACT), .due_restitution = NAN, .allowance = NAN}};
        notice->event.party_count = 2;
    }
    archive_u64(archive, contact);
    double *const values[] = {&notice->event.time,         &notice->event.energy_lost, &notice->event.peak_force,
                              &notice->event.peak_overlap, &notice->closing_speed,     &watch->last_closing_speed,
                              &watch->last_slowing,        &watch->disturbance,        &watch->step_per_mass};
    transfer_all(archive, values, COUNT_OF(values));
    archive_bool(archive, &notice->listed);
    for (carom_party *party = notice->parties; party < notice->parties + 2; party++) {
        archive_i64(archive, &party->id);
        archive_require(archive, is_party(spring, party->id));
        archive_doubles(archive, party->before.position, 3);
        archive_doubles(archive, party->before.velocity, 3);
        archive_doubles(archive, party->before.spin, 3);
        archive_double(archive, &party->before.angle);
    }
}

typedef struct {
    const Spring *spring;
    Archive *archive;
    uint64_t number;
} Saving;

static void save_contact(void *context, const Contact *contact)
{
    const Saving *saving = context;
    Contact by_id = {id_of(saving->spring, contact->a), id_of(saving->spring, contact->b), contact->history, NULL};
    contact_transfer(saving->archive, saving->spring, &by_id);
}

void save_contacts(const Spring *spring, Archive *archive)
{
    each_contact(spring, save_contact, &(Saving){spring, archive, 0});
}

static void save_watch(void *context, const Contact *contact)
{
    Saving *saving = context;
    if (contact->watch != NULL) watch_transfer(saving->archive, saving->spring, &saving->number, contact->watch);
    saving->number++;
}

void save_watches(const Spring *spring, Archive *archive, uint64_t first)
{
    each_contact(spring, save_watch, &(Saving){spring, archive, first});
}

static void count_watch(void *count, const Contact *contact)
{
    *(size_t *)count += contact->watch != NULL;
}

size_t count_watches(const Spring *spring)
{
    size_t count = 0;
    each_contact(spring, count_watch, &count);
    return count;
}

void spring_save(Spring *spring, Archive *archive)
{
    Grains *grains = &spring->grains;
    books_transfer(archive, spring);
    if (!archive_good(archive)) return;
    archive_count(archive, &grains->count, SAVED_GRAIN_BYTES);
    grains_order_by_id(grains);
    for (size_t k = 0; k < grains->count; k++) {
        SavedGrain grain = saved_grain(spring, grains->by_id[k]);
        saved_grain_transfer(archive, spring, &grain);
    }
    archive_count(archive, &spring->contact_count, saved_contact_bytes(spring));
    save_contacts(spring, archive);
    archive_count(archive, &(size_t){count_watches(spring)}, SAVED_WATCH_BYTES);
    save_watches(spring, archive, 0);
}

/* The grains are laid out at their anchors, as they were when the lists were last built, and only then moved on. */
bool restore_grain(Restoring *restoring, const SavedGrain *grain)
{
    Spring *spring = restoring->spring;
    if (!RESERVE(restoring->states, restoring->capacity, restoring->count + 1) ||
        !grains_reserve(&spring->grains, spring->grains.count + 1))
        return false;
    restoring->states[restoring->count++] = (struct Unanchored){grain->body.position, grain->force, grain->twist};
    Body anchored = grain->body;
    anchored.position = grain->anchor;
    grains_append(&spring->grains, spring->setup, &anchored, 0);
    return true;
}

bool restore_sort(Restoring *restoring)
{
    Spring *spring = restoring->spring;
    pose_walls(spring, time_of_step(spring, spring->anchored_at));
    if (spring->team != NULL) spring->team->regroup(spring->team, spring, &restoring->loose);
    return layout_sort(spring, &restoring->loose);
}

bool restore_contacts(Restoring *restoring, Contacts *by_id)
{
    return layout_place(restoring->spring, by_id, &restoring->loose);
}

static void count_contact(void *count, const Contact *contact)
{
    (void)contact;
    ++*(size_t *)count;
}

bool restore_end(Restoring *restoring)
{
    Spring *spring = restoring->spring;
    Grains *grains = &spring->grains;
    if (!layout_list(spring, &restoring->loose, false)) return false;
    grains_order_by_id(grains);
    for (size_t k = 0, next = 0; k < grains->count && next < restoring->count; k++) {
        const size_t grain = grains->by_id[k];
        if (!is_own(spring, grain)) continue;
        const struct Unanchored *state = &restoring->states[next++];
        grains->balls[grain].centre = state->position;
        grains->loads[grain] = (Load){.force = state->force, .twist = state->twist};
    }
    if (spring->team != NULL) spring->team->refresh_ghosts(spring->team, grains);
    pose_walls(spring, spring->tally.time);
    each_contact(spring, count_contact, &spring->contact_count);
    return true;
}

void restoring_release(Restoring *restoring)
{
    release(restoring->states);
    contacts_release(&restoring->loose);
}

static void load_grains(Restoring *restoring, Archive *archive)
{
    Spring *spring = restoring->spring;
    size_t count = 0;
    archive_count(archive, &count, SAVED_GRAIN_BYTES);
    archive_allocated(archive,
                      grains_reserve(&spring->grains, count) && RESERVE(restoring->states, restoring->capacity, count));
    int64_t last_id = -1;
    for (size_t k = 0; k < count && archive_good(archive); k++) {
        SavedGrain grain = {0};
        saved_grain_transfer(archive, spring, &grain);
        if (archive_require(archive, grain.body.id > last_id))
            archive_allocated(archive, restore_grain(restoring, &grain));
        last_id = grain.body.id;
    }
    if (archive_good(archive)) archive_allocated(archive, restore_sort(restoring));
}

/* The list of watches, read alongside that of the contacts. */
typedef struct {
    Archive archive;
    size_t left;
    uint64_t contact; /* That of `next`, or UINT64_MAX after the last. */
    Watch next;
} WatchReader;

static void read_next_watch(WatchReader *reader, const Spring *spring)
{
    reader->contact = UINT64_MAX;
    if (reader->left == 0) return;
    reader->left--;
    watch_transfer(&reader->archive, spring, &reader->contact, &reader->next);
}

/* In batches, as a contact on its own takes more memory than one in its list. */
static void load_contacts(Restoring *restoring, Archive *archive)
{
    const Spring *spring = restoring->spring;
    size_t count = 0;
    archive_count(archive, &count, saved_contact_bytes(spring));
    if (!archive_good(archive)) return;
    WatchReader watches = {.archive = *archive};
    watches.archive.next += count * saved_contact_bytes(spring);
    archive_count(&watches.archive, &watches.left, SAVED_WATCH_BYTES);
    read_next_watch(&watches, spring);

    Contacts batch = {0};
    for (size_t k = 0; k < count && archive_good(archive); k++) {
        Contact contact = {0};
        contact_transfer(archive, spring, &contact);
        if (!archive_require(archive, archive_good(&watches.archive))) break;
        if (watches.contact == k) {
            contact.watch = duplicate(&watches.next, 1, sizeof(Watch));
            archive_allocated(archive, contact.watch != NULL);
            read_next_watch(&watches, spring);
        }
        archive_allocated(archive, contacts_add(&batch, &contact));
        if (batch.count > 1024 + spring->grains.count / 8 || k + 1 == count)
            archive_allocated(archive, restore_contacts(restoring, &batch));
    }
    contacts_release(&batch);
    if (archive_require(archive, archive_good(&watches.archive) && watches.contact == UINT64_MAX))
        *archive = watches.archive;
    if (archive_good(archive)) archive_allocated(archive, restore_end(restoring));
    archive_require(archive, spring->contact_count == count);
}

Spring *spring_restore(const Host *host, Archive *archive)
{
    Restoring restoring = {.spring = spring_allocate(host, NULL)};
    if (archive_allocated(archive, restoring.spring != NULL)) books_transfer(archive, restoring.spring);
    if (archive_good(archive)) load_grains(&restoring, archive);
    if (archive_good(archive)) load_contacts(&restoring, archive);
    restoring_release(&restoring);
    if (archive_good(archive)) return restoring.spring;
    spring_destroy(restoring.spring);
    return NULL;
}
