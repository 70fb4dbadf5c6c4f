#include "engines/spring/contacts.h"

#include "base/memory.h"
#include "base/pages.h"

/* Every slab has a list, and all grow or shrink together when the slabs are cut anew. From this many contacts on, the
 * holes that they would leave in the heap cost more than pages of their own. */
enum { LONG_LIST = 4096 };

bool contacts_add(Contacts *contacts, const Contact *contact)
{
    if (!RESERVE(contacts->items, contacts->capacity, contacts->count + 1)) {
        release(contact->trace);
        return false;
    }
    contacts->items[contacts->count++] = *contact;
    return true;
}

void contacts_release(Contacts *contacts)
{
    for (size_t k = 0; k < contacts->count; k++) release(contacts->items[k].trace);
    release(contacts->items);
    *contacts = (Contacts){0};
}

static size_t blocks_for(size_t count)
{
    return (count + LANE_COUNT - 1) / LANE_COUNT;
}

static size_t capacity_for(size_t count)
{
    return (blocks_for(count + count / 64) + 2) * LANE_COUNT;
}

static size_t block_size(const ContactList *list)
{
    return sizeof(ContactBlock) + (list->rolling ? sizeof(RollBlock) : 0);
}

/* Gives `list` empty blocks for `count` contacts and a few more. */
static bool make_blocks(ContactList *list, size_t count, bool is_long)
{
    const size_t capacity = capacity_for(count), room = is_long ? capacity_for(count + count / 2) : 0;
    const size_t blocks = blocks_for(is_long ? room : capacity);
    ContactBlock *storage = (is_long ? allocate_sparse : allocate_aligned)(blocks, block_size(list));
    if (storage == NULL) return false;
    list->blocks = storage;
    list->rolls = list->rolling ? (void *)(storage + blocks) : NULL;
    list->capacity = capacity;
    list->room = room;
    return true;
}

static void copy_blocks(const ContactList *from, const ContactList *to)
{
    if (from->count == 0) return;
    memcpy(to->blocks, from->blocks, blocks_for(from->count) * sizeof(ContactBlock));
    if (from->rolling) memcpy(to->rolls, from->rolls, blocks_for(from->count) * sizeof(RollBlock));
}

static bool move_blocks(ContactList *list, size_t count)
{
    const ContactList old = *list;
    if (!make_blocks(list, count, count >= LONG_LIST)) return false;
    copy_blocks(&old, list);
    release_aligned(old.blocks);
    return true;
}

bool contact_list_reserve(ContactList *list, size_t count)
{
    if (count <= list->capacity) return true;
    if (capacity_for(count) > list->room) return move_blocks(list, count);
    list->capacity = capacity_for(count);
    return true;
}

bool contact_list_fit(ContactList *list, size_t count)
{
    if (count < list->count) count = list->count;
    const size_t capacity = capacity_for(count);
    if (list->room == 0) return list->capacity <= capacity + capacity / 8 || move_blocks(list, count);
    if (list->capacity <= capacity) return true;
    const size_t kept = blocks_for(capacity), spare = blocks_for(list->room) - kept;
    discard_sparse(list->blocks + kept, spare * sizeof(ContactBlock));
    if (list->rolling) discard_sparse(list->rolls + kept, spare * sizeof(RollBlock));
    list->capacity = capacity;
    return true;
}

void contact_list_release(ContactList *list)
{
    for (size_t k = 0; k < list->trace_count; k++) release(list->traces[k]);
    release(list->traces);
    release_aligned(list->blocks);
    *list = (ContactList){.force_unit = list->force_unit, .rolling = list->rolling};
}

/* Returns 1 + where it was put, or 0 for lack of memory. */
static size_t keep_trace(ContactList *list, ImpactTrace *trace)
{
    if (2 * list->traces_alive < list->trace_count) {
        while (list->traces[list->next_gap] != NULL) list->next_gap = (list->next_gap + 1) % list->trace_count;
    } else {
        if (!RESERVE(list->traces, list->trace_capacity, list->trace_count + 1)) return 0;
        list->next_gap = list->trace_count++;
    }
    list->traces[list->next_gap] = trace;
    list->traces_alive++;
    return list->next_gap + 1;
}

static void put(ContactList *list, size_t index, IndexPair pair, const History *history, size_t trace)
{
    const size_t block = index / LANE_COUNT, lane = index % LANE_COUNT;
    ContactBlock *to = &list->blocks[block];
    to->pairs[lane] = pair;
    to->tags[lane] = history->flags | (uint32_t)trace << CONTACT_FLAG_BITS;
    vec3_lanes_set(&to->stretch, lane, history->stretch);
    for (int k = 0; k < 3; k++) to->last_force[k][lane] = (float)(history->last_force.axis[k] / list->force_unit);
    if (list->rolling) {
        vec3_lanes_set(&list->rolls[block].stretch, lane, history->roll);
        vec3_lanes_set(&list->rolls[block].last_force, lane, history->last_roll_force);
        list->rolls[block].twist[lane] = history->twist;
        list->rolls[block].last_twist_force[lane] = history->last_twist_force;
    }
}

bool contact_list_add(ContactList *list, const Contact *contact)
{
    const bool has_room = contact_list_reserve(list, list->count + 1);
    const size_t trace = has_room && contact->trace != NULL ? keep_trace(list, contact->trace) : 0;
    if (!has_room || (contact->trace != NULL && trace == 0)) {
        release(contact->trace);
        return false;
    }
    put(list, list->count++, (IndexPair){(uint32_t)contact->a, (uint32_t)contact->b}, &contact->history, trace);
    return true;
}

void contact_list_pad(ContactList *list)
{
    for (size_t k = list->count; k % LANE_COUNT != 0; k++) put(list, k, *contact_pair(list, k - 1), &(History){0}, 0);
}

Contact contact_list_get(const ContactList *list, size_t index)
{
    const size_t block = index / LANE_COUNT, lane = index % LANE_COUNT;
    const ContactBlock *from = &list->blocks[block];
    static const RollBlock no_rolling = {0};
    const RollBlock *roll = list->rolling ? &list->rolls[block] : &no_rolling;
    const Vec3 stored = vec3(from->last_force[0][lane], from->last_force[1][lane], from->last_force[2][lane]);
    return (Contact){.a = from->pairs[lane].a,
                     .b = from->pairs[lane].b,
                     .trace = contact_trace(list, from->tags[lane]),
                     .history = {.flags = from->tags[lane] & CONTACT_FLAGS,
                                 .stretch = vec3_lanes_get(&from->stretch, lane),
                                 .last_force = vec3_scale(stored, list->force_unit),
                                 .roll = vec3_lanes_get(&roll->stretch, lane),
                                 .last_roll_force = vec3_lanes_get(&roll->last_force, lane),
                                 .twist = roll->twist[lane],
                                 .last_twist_force = roll->last_twist_force[lane]}};
}

ALWAYS_INLINE void copy_contact(const ContactList *source, size_t from, const ContactList *target, size_t to)
{
    const size_t from_lane = from % LANE_COUNT, to_lane = to % LANE_COUNT;
    const ContactBlock *in = &source->blocks[from / LANE_COUNT];
    ContactBlock *out = &target->blocks[to / LANE_COUNT];
    out->pairs[to_lane] = in->pairs[from_lane];
    out->tags[to_lane] = in->tags[from_lane];
    vec3_lanes_set(&out->stretch, to_lane, vec3_lanes_get(&in->stretch, from_lane));
    for (int k = 0; k < 3; k++) out->last_force[k][to_lane] = in->last_force[k][from_lane];
    if (!source->rolling) return;
    const RollBlock *roll_in = &source->rolls[from / LANE_COUNT];
    RollBlock *roll_out = &target->rolls[to / LANE_COUNT];
    vec3_lanes_set(&roll_out->stretch, to_lane, vec3_lanes_get(&roll_in->stretch, from_lane));
    vec3_lanes_set(&roll_out->last_force, to_lane, vec3_lanes_get(&roll_in->last_force, from_lane));
    roll_out->twist[to_lane] = roll_in->twist[from_lane];
    roll_out->last_twist_force[to_lane] = roll_in->last_twist_force[from_lane];
}

void contact_list_add_last_force(ContactList *list, size_t index, Vec3 force)
{
    FloatLanes *stored = list->blocks[index / LANE_COUNT].last_force;
    for (int k = 0; k < 3; k++) stored[k][index % LANE_COUNT] += (float)(force.axis[k] / list->force_unit);
}

ImpactTrace *contact_list_take_trace(ContactList *list, size_t index)
{
    uint32_t *tag = contact_tag(list, index);
    ImpactTrace *trace = contact_trace(list, *tag);
    if (trace == NULL) return NULL;
    list->traces[(*tag >> CONTACT_FLAG_BITS) - 1] = NULL;
    list->traces_alive--;
    *tag &= CONTACT_FLAGS;
    return trace;
}

Contact contact_list_take(ContactList *list, size_t index)
{
    Contact contact = contact_list_get(list, index);
    contact.trace = contact_list_take_trace(list, index);
    copy_contact(list, --list->count, list, index);
    return contact;
}

/* Rolling and twisting are the same seen from either side. */
void contact_list_turn(ContactList *list, size_t index)
{
    ContactBlock *block = &list->blocks[index / LANE_COUNT];
    const size_t lane = index % LANE_COUNT;
    block->pairs[lane] = (IndexPair){block->pairs[lane].b, block->pairs[lane].a};
    vec3_lanes_set(&block->stretch, lane, vec3_scale(vec3_lanes_get(&block->stretch, lane), -1));
    for (int k = 0; k < 3; k++) block->last_force[k][lane] = -block->last_force[k][lane];
}

void contact_turn(Contact *contact)
{
    const int64_t a = contact->a;
    contact->a = contact->b;
    contact->b = a;
    contact->history.stretch = vec3_scale(contact->history.stretch, -1);
    contact->history.last_force = vec3_scale(contact->history.last_force, -1);
}

bool contact_list_permute(ContactList *list, const uint32_t *place_of)
{
    const ContactList old = *list;
    ContactList sorted = old;
    if (!make_blocks(&sorted, old.count, false)) return false;
    for (size_t k = 0; k < old.count; k++) copy_contact(&old, k, &sorted, place_of[k]);
    copy_blocks(&sorted, list);
    release_aligned(sorted.blocks);
    return contact_list_fit(list, 0);
}

Contact wall_contact_take(WallContact *contact)
{
    const Contact taken = wall_contact_get(contact);
    contact->touching = contact->reaches = false;
    contact->trace = NULL;
    contact->history = (History){0};
    contact->common = (CommonShare){0};
    return taken;
}

void wall_lists_release(WallLists *lists)
{
    for (size_t k = 0; k < lists->contacts.count; k++) release(lists->contacts.items[k].trace);
    release(lists->near.items);
    release(lists->pieces.items);
    release(lists->contacts.items);
    release(lists->active.items);
    *lists = (WallLists){0};
}
