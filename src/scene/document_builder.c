#include "scene/document_builder.h"

#include "scene/spelling.h"
#include <string.h>

static Place place_at(const DocumentBuilder *builder, int line, int column)
{
    return (Place){builder->file, line, column};
}

static Node *node_at(const DocumentBuilder *builder, NodeId id)
{
    return &builder->document->nodes[id];
}

static carom_status add_node(DocumentBuilder *builder, Node node, NodeId *id)
{
    if (++builder->value_count > MAX_SCENE_VALUES)
        return refuse(builder->fault, place_at(builder, node.line, node.column),
                      "the scene holds more than %d values, which is the limit; put the bodies in a file or a fill",
                      MAX_SCENE_VALUES);
    if (!document_add(builder->document, NODE_NULL, NULL, NULL, id)) return fail_memory(builder->fault);
    *node_at(builder, *id) = node;
    return CAROM_OK;
}

static carom_status refuse_nesting(const DocumentBuilder *builder, Place place)
{
    return refuse(builder->fault, place,
                  "lists and mappings are nested more than %d deep, which is the limit; check the brackets",
                  MAX_NESTING);
}

/* An alias is a copy, so that setting a key of one body leaves the others alone. */
static carom_status clone(DocumentBuilder *builder, NodeId original, int depth, Place alias, NodeId *copy)
{
    if (depth > MAX_NESTING) return refuse_nesting(builder, alias);
    if (++builder->aliased_count > MAX_ALIASED_VALUES)
        return refuse(builder->fault, alias,
                      "aliases expand to more than %d values, which is the limit; put the bodies in a file or a fill",
                      MAX_ALIASED_VALUES);
    Node node = *node_at(builder, original);
    NodeId child = node.first;
    node.first = node.last = node.next = node.count = 0;
    TRY(add_node(builder, node, copy));
    for (; child; child = node_at(builder, child)->next) {
        NodeId child_copy = 0;
        TRY(clone(builder, child, depth + 1, alias, &child_copy));
        document_append(builder->document, *copy, child_copy);
    }
    return CAROM_OK;
}

static carom_status expand_alias(DocumentBuilder *builder, const Token *token, NodeId *id)
{
    const Place place = place_at(builder, token->line, token->column);
    uint32_t offset;
    if (!document_add_text(builder->document, token->text, token->length, &offset)) return fail_memory(builder->fault);
    const char *name = builder->document->texts + offset;
    int64_t original;
    if (!dictionary_get(&builder->anchors, name, &original))
        return refuse(builder->fault, place, "the alias '*%s' refers to nothing; mark a value above it with '&%s'",
                      EXCERPT(name), EXCERPT(name));
    for (int i = 0; i < builder->depth; i++)
        if (builder->open[i].node == original)
            return refuse(builder->fault, place, "the alias '*%s' is inside the value that it names; move it out",
                          EXCERPT(name));
    return clone(builder, (NodeId)original, builder->depth, place, id);
}

static bool token_is(const Token *token, const char *word)
{
    return token->length == strlen(word) && (token->length == 0 || memcmp(token->text, word, token->length) == 0);
}

static NodeKind kind_of(const Token *token)
{
    if (token->kind == TOKEN_LIST) return NODE_LIST;
    if (token->kind == TOKEN_MAP) return NODE_MAP;
    const bool null = token_is(token, "") || token_is(token, "~") || token_is(token, "null");
    return token->kind == TOKEN_PLAIN && null ? NODE_NULL : NODE_TEXT;
}

static carom_status make_node(DocumentBuilder *builder, const Token *token, NodeId *id)
{
    if (token->kind == TOKEN_ALIAS) return expand_alias(builder, token, id);
    if (token->length > 0 && memchr(token->text, '\0', token->length))
        return refuse(builder->fault, place_at(builder, token->line, token->column),
                      "this text holds a null character; remove it");
    Node node = {.kind = (uint8_t)kind_of(token), .line = token->line, .column = token->column};
    if (!document_add_text(builder->document, token->text, token->length, &node.text))
        return fail_memory(builder->fault);
    TRY(add_node(builder, node, id));
    if (token->anchor && !dictionary_put(&builder->anchors, token->anchor, *id)) return fail_memory(builder->fault);
    return CAROM_OK;
}

/* Between braces YAML reads `radius: 0,5` as `radius: 0` and then a key `5` with no value. */
static carom_status check_split_number(const DocumentBuilder *builder, const Node *map, const Node *member)
{
    const Document *document = builder->document;
    const char *fraction = node_key(document, member);
    if (!map->last || member->kind != NODE_NULL) return CAROM_OK;
    const Node *previous = node_at(builder, map->last);
    const char *whole = node_text(document, previous);
    const Place place = place_at(builder, previous->line, previous->column);
    const bool is_spaced = member->key_column > previous->column + (int)strlen(whole) + 1;
    if (*whole == '(' && !strchr(whole, ')') && is_spaced)
        return refuse(builder->fault, place, "round brackets do not make a vector; write it like [1.5, 2]");
    if (!is_digit(*fraction) || !*whole || !is_digit(whole[strlen(whole) - 1])) return CAROM_OK;
    return refuse(builder->fault, place,
                  "between braces a comma separates values, so it splits '%s,%s' in two; write %s.%s, or put the "
                  "number in quotes",
                  EXCERPT(whole), EXCERPT(fraction), EXCERPT(whole), EXCERPT(fraction));
}

static carom_status attach(DocumentBuilder *builder, NodeId id)
{
    Node *node = node_at(builder, id);
    if (builder->depth == 0) {
        if (builder->top)
            return refuse(builder->fault, place_at(builder, node->line, node->column),
                          "a second YAML document starts here; keep one scene in each file");
        builder->top = id;
        return CAROM_OK;
    }
    OpenNode *parent = &builder->open[builder->depth - 1];
    const bool in_map = node_at(builder, parent->node)->kind == NODE_MAP;
    if (in_map && !parent->has_key) {
        if (node->kind == NODE_LIST || node->kind == NODE_MAP)
            return refuse(builder->fault, place_at(builder, node->line, node->column),
                          "a list or mapping stands where a key is due; write 'key: value'");
        parent->key = *node;
        parent->has_key = true;
        builder->value_count--;
        return CAROM_OK;
    }
    node->merged = false;
    node->key = in_map ? parent->key.text : 0;
    node->key_line = in_map ? parent->key.line : node->line;
    node->key_column = in_map ? parent->key.column : node->column;
    parent->has_key = false;
    TRY(check_split_number(builder, node_at(builder, parent->node), node));
    document_append(builder->document, parent->node, id);
    return CAROM_OK;
}

/* Moves the members of `source`, a mapping or a list of them, to the end of `map`. */
static carom_status merge(DocumentBuilder *builder, NodeId map, NodeId source, bool in_list)
{
    const Node node = *node_at(builder, source);
    const Place place = place_at(builder, node.line, node.column);
    if (node.kind != NODE_MAP && (node.kind != NODE_LIST || in_list))
        return refuse(builder->fault, place, "'<<' merges only mappings; give it an alias of one, or a list of them");
    for (NodeId child = node.first; child; child = node_at(builder, child)->next) {
        if (node.kind == NODE_LIST) {
            TRY(merge(builder, map, child, true));
            continue;
        }
        /* The source may have an anchor, and so must stay whole. */
        NodeId copy = 0;
        TRY(add_node(builder, *node_at(builder, child), &copy));
        node_at(builder, copy)->merged = true;
        document_append(builder->document, map, copy);
    }
    return CAROM_OK;
}

static carom_status close_node(DocumentBuilder *builder)
{
    if (builder->depth == 0) return CAROM_OK;
    const NodeId id = builder->open[--builder->depth].node;
    if (!node_member(builder->document, node_at(builder, id), "<<")) return CAROM_OK;
    for (NodeId member = node_at(builder, id)->first; member; member = node_at(builder, member)->next)
        if (strcmp(node_key(builder->document, node_at(builder, member)), "<<") == 0)
            TRY(merge(builder, id, member, false));
    document_remove(builder->document, id, "<<");
    return CAROM_OK;
}

carom_status document_push(DocumentBuilder *builder, const Token *token)
{
    if (token->kind == TOKEN_END) return close_node(builder);
    Token placed = *token;
    if (builder->placeless) placed.line = placed.column = 0;
    NodeId id = 0;
    TRY(make_node(builder, &placed, &id));
    TRY(attach(builder, id));
    if (token->kind != TOKEN_LIST && token->kind != TOKEN_MAP) return CAROM_OK;
    if (builder->depth == MAX_NESTING) return refuse_nesting(builder, place_at(builder, placed.line, placed.column));
    builder->open[builder->depth++] = (OpenNode){.node = id};
    return CAROM_OK;
}

void document_builder_release(DocumentBuilder *builder)
{
    dictionary_release(&builder->anchors);
}
