/* Sorts gathered rows by id, in linear time. */
#include "base/memory.h"
#include "io/formats/body_rows.h"

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS };

static bool ascending(const int64_t *ids, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (ids[i] <= ids[i - 1]) return false;
    return true;
}

static size_t digit_of(int64_t id, int64_t lowest, int shift)
{
    return (size_t)((uint64_t)(id - lowest) >> shift) % RADIX;
}

/* The rows in order of id, and those with one id in the file's order. NULL when out of memory. */
static uint32_t *order_of(const int64_t *ids, size_t count)
{
    uint32_t *order = allocate(count, sizeof *order), *next = allocate(count, sizeof *next);
    if (order == NULL || next == NULL) {
        release(order);
        release(next);
        return NULL;
    }
    int64_t lowest = ids[0], highest = ids[0];
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)i;
        if (ids[i] < lowest) lowest = ids[i];
        if (ids[i] > highest) highest = ids[i];
    }
    for (int shift = 0; (highest - lowest) >> shift != 0; shift += RADIX_BITS) {
        uint32_t starts[RADIX + 1] = {0}, *previous = order;
        for (size_t i = 0; i < count; i++) starts[digit_of(ids[i], lowest, shift) + 1]++;
        for (size_t digit = 1; digit < RADIX; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) next[starts[digit_of(ids[order[i]], lowest, shift)]++] = order[i];
        order = next;
        next = previous;
    }
    release(next);
    return order;
}

static bool reorder(RowArray array, const uint32_t *order, size_t count)
{
    char *rows;
    memcpy(&rows, array.address, sizeof rows);
    if (rows == NULL) return true;
    char *sorted = allocate(count, array.row_bytes);
    if (sorted == NULL) return false;
    for (size_t i = 0; i < count; i++)
        memcpy(sorted + i * array.row_bytes, rows + order[i] * array.row_bytes, array.row_bytes);
    memcpy(array.address, &sorted, sizeof sorted);
    release(rows);
    return true;
}

static bool reorder_all(BodyRows *rows)
{
    static const Layout any_layout;
    RowArray arrays[ROW_ARRAY_COUNT];
    rows_list_arrays(rows, &any_layout, arrays);
    uint32_t *order = order_of(rows->table->ids, rows->table->count);
    bool good = order != NULL;
    for (int i = 0; good && i < ROW_ARRAY_COUNT; i++) good = reorder(arrays[i], order, rows->table->count);
    release(order);
    return good;
}

carom_status rows_sort(BodyRows *rows)
{
    const BodyTable *table = rows->table;
    if (table->ids == NULL || ascending(table->ids, table->count)) return CAROM_OK;
    rows->capacity = table->count;
    if (!reorder_all(rows)) return fail_memory(rows->lines->fault);
    for (size_t i = 1; i < table->count; i++)
        if (table->ids[i] == table->ids[i - 1])
            return refuse(rows->lines->fault, lines_place_of(rows->lines, rows->line_numbers[i]),
                          "the id %lld was already used on line %d; give each body its own", (long long)table->ids[i],
                          rows->line_numbers[i - 1]);
    return CAROM_OK;
}

int64_t rows_find(const BodyRows *rows, int64_t id)
{
    const int64_t *ids = rows->table->ids, count = (int64_t)rows->table->count;
    if (count == 0 || id < ids[0] || id > ids[count - 1]) return -1;
    if (ids[count - 1] - ids[0] == count - 1) return id - ids[0];
    int64_t low = 0, high = count - 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return ids[low] == id ? low : -1;
}
