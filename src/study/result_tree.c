#include "study/result_tree.h"

#include "base/memory.h"
#include "io/report/result.h"
#include <stdlib.h>
#include <string.h>

static size_t keep_string(ResultTree *tree, const char *string)
{
    const size_t offset = tree->strings.length;
    if (string == NULL) string = "";
    text_append(&tree->strings, string, strlen(string) + 1);
    return offset;
}

static bool add_node(ResultTree *tree, const char *key, ResultNode node)
{
    if (!RESERVE(tree->nodes, tree->capacity, tree->count + 1)) tree->failed = true;
    if (tree->failed) return false;
    node.key = keep_string(tree, key);
    node.text = keep_string(tree, node.value.type == SCALAR_TEXT ? node.value.text : NULL);
    node.parent = tree->open;
    node.end = tree->count + 1;
    tree->nodes[tree->count++] = node;
    return true;
}

static bool open_node(Emitter *emitter, const char *key, bool is_list)
{
    ResultTree *tree = (ResultTree *)emitter;
    if (!tree->wants_events && is_list && tree->open == 0 && strcmp(key, "events") == 0) return false;
    if (!add_node(tree, key, (ResultNode){.shape = is_list ? RESULT_LIST : RESULT_OBJECT})) return false;
    tree->open = tree->count - 1;
    return true;
}

static void close_node(Emitter *emitter)
{
    ResultTree *tree = (ResultTree *)emitter;
    tree->nodes[tree->open].end = tree->count;
    tree->open = tree->nodes[tree->open].parent;
}

static void add_scalar(Emitter *emitter, const char *key, const Scalar *value)
{
    add_node((ResultTree *)emitter, key, (ResultNode){.shape = RESULT_SCALAR, .value = *value});
}

carom_status result_tree_build(ResultTree *tree, carom_world *world, bool wants_events, Fault *fault)
{
    *tree = (ResultTree){.emitter = {open_node, close_node, add_scalar}, .wants_events = wants_events};
    if (!emit_object(&tree->emitter, NULL)) return fail_memory(fault);
    TRY(result_emit(world, &tree->emitter, fault));
    emit_end(&tree->emitter);
    return tree->failed || tree->strings.failed ? fail_memory(fault) : CAROM_OK;
}

void result_tree_release(ResultTree *tree)
{
    release(tree->nodes);
    text_release(&tree->strings);
    *tree = (ResultTree){0};
}

/* The rest of the path if it starts with this whole step, and else NULL. A name may hold dots. */
static const char *after_step(const char *path, const char *step)
{
    const size_t length = strlen(step);
    if (length == 0 || strncmp(path, step, length) != 0) return NULL;
    return path[length] == '.' ? path + length + 1 : path[length] == '\0' ? path + length : NULL;
}

bool path_is_of_events(const char *path)
{
    return after_step(path, "events") != NULL;
}

static const char *key_of(const ResultTree *tree, size_t node)
{
    return tree->strings.bytes + tree->nodes[node].key;
}

/* A node, or for `count` just a value. */
typedef struct {
    size_t node;
    Scalar value;
} Found;

static bool find_from(const ResultTree *tree, size_t node, const char *path, Found *found);

static bool is_truncated(const ResultTree *tree, size_t list)
{
    const size_t next = tree->nodes[list].end;
    const char *key = next < tree->count ? key_of(tree, next) : "";
    return strstr(key, "_truncated") != NULL && tree->nodes[next].value.flag;
}

/* Takes an index or `count`, among the items of one kind or, if that is NULL, all. */
static bool find_by_position(const ResultTree *tree, size_t list, const char *kind, const char *path, Found *found)
{
    const size_t digits = strspn(path, "0123456789");
    const bool is_index = digits > 0 && (path[digits] == '.' || path[digits] == '\0');
    const int64_t wanted = is_index ? strtoll(path, NULL, 10) : -1;
    int64_t position = 0;
    for (size_t item = list + 1; item < tree->nodes[list].end; item = tree->nodes[item].end) {
        if (kind != NULL && strcmp(key_of(tree, item), kind) != 0) continue;
        if (position++ == wanted) return find_from(tree, item, path + digits + (path[digits] == '.'), found);
    }
    /* The length of a list that was cut short would be a wrong answer. */
    *found = (Found){0, {.type = SCALAR_INTEGER, .integer = position}};
    return strcmp(path, "count") == 0 && !is_truncated(tree, list);
}

static bool find_from(const ResultTree *tree, size_t node, const char *path, Found *found)
{
    const ResultNode *here = &tree->nodes[node];
    if (*path == '\0') {
        if (here->shape == RESULT_LIST && here->end == node + 2) here++;
        *found = (Found){node, here->value};
        found->value.text = tree->strings.bytes + here->text;
        return true;
    }
    if (here->shape == RESULT_LIST && find_by_position(tree, node, NULL, path, found)) return true;
    if (here->shape == RESULT_LIST && strcmp(key_of(tree, node), "events") == 0) {
        for (carom_event_kind kind = CAROM_IMPACT; kind <= CAROM_LIFTOFF; kind++) {
            const char *rest = after_step(path, event_kind_name(kind));
            if (rest != NULL) return find_by_position(tree, node, event_kind_name(kind), rest, found);
        }
    }
    for (size_t child = node + 1; child < here->end; child = tree->nodes[child].end) {
        const char *rest = after_step(path, key_of(tree, child));
        if (rest != NULL && find_from(tree, child, rest, found)) return true;
    }
    return false;
}

Scalar result_tree_value(const ResultTree *tree, const char *path)
{
    Found found;
    return find_from(tree, 0, path, &found) ? found.value : (Scalar){0};
}

double scalar_number(Scalar value)
{
    return value.type == SCALAR_NUMBER ? value.number : value.type == SCALAR_INTEGER ? (double)value.integer : NAN;
}

static size_t add_path(Text *paths, const char *path)
{
    text_append(paths, path, strlen(path) + 1);
    return 1;
}

/* A 1D vector is one column, under its own path. */
static size_t expand_node(const ResultTree *tree, size_t node, Text *path, Text *paths)
{
    const ResultNode *here = &tree->nodes[node];
    if (here->shape == RESULT_SCALAR || here->end <= node + 2) return add_path(paths, text_string(path));
    size_t count = 0, position = 0;
    for (size_t child = node + 1; child < here->end; child = tree->nodes[child].end, position++) {
        const size_t length = path->length;
        if (*key_of(tree, child) != '\0') {
            text_format(path, ".%s", key_of(tree, child));
        } else {
            text_format(path, ".%zu", position);
        }
        count += expand_node(tree, child, path, paths);
        path->length = length;
        text_append(path, "", 0);
    }
    return count;
}

static bool has_step(const char *path, const char *step, bool last_only)
{
    for (const char *at = path; at != NULL; at = strchr(at, '.') != NULL ? strchr(at, '.') + 1 : NULL) {
        const char *rest = after_step(at, step);
        if (rest != NULL && (!last_only || *rest == '\0')) return true;
    }
    return false;
}

size_t result_tree_expand(const ResultTree *tree, const char *path, int dimension, Text *paths)
{
    if (path_is_of_events(path)) {
        const bool is_vector = has_step(path, "position", true) || has_step(path, "velocity", true) ||
                               (dimension == 3 && has_step(path, "spin", true));
        if (!is_vector || dimension == 1) return add_path(paths, path);
        for (int k = 0; k < dimension; k++) text_format(paths, "%s.%d%c", path, k, '\0');
        return (size_t)dimension;
    }
    Found found;
    if (*path == '\0' || !find_from(tree, 0, path, &found)) return 0;
    if (found.value.type != SCALAR_NULL) return add_path(paths, path);
    Text prefix = {0};
    text_format(&prefix, "%s", path);
    const size_t count = expand_node(tree, found.node, &prefix, paths);
    paths->failed |= prefix.failed;
    text_release(&prefix);
    return count;
}

Quantity path_quantity(const char *path)
{
    static const struct {
        const char *step;
        Quantity quantity;
    } quantities[] = {
        {"position", QUANTITY_LENGTH},     {"radius", QUANTITY_LENGTH},      {"peak_overlap", QUANTITY_LENGTH},
        {"velocity", QUANTITY_SPEED},      {"spin", QUANTITY_SPIN},          {"angle", QUANTITY_ANGLE},
        {"mass", QUANTITY_MASS},           {"time", QUANTITY_TIME},          {"duration", QUANTITY_TIME},
        {"step", QUANTITY_TIME},           {"timing", QUANTITY_TIME},        {"energy", QUANTITY_ENERGY},
        {"energy_lost", QUANTITY_ENERGY},  {"temperature", QUANTITY_ENERGY}, {"pressure", QUANTITY_PRESSURE},
        {"force", QUANTITY_FORCE},         {"peak_force", QUANTITY_FORCE},   {"collision_rate", QUANTITY_FREQUENCY},
        {"stiffness", QUANTITY_STIFFNESS},
    };
    for (size_t i = 0; i < COUNT_OF(quantities); i++) {
        if (has_step(path, quantities[i].step, false)) return quantities[i].quantity;
    }
    return QUANTITY_ANY;
}
