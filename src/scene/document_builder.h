/* All that a YAML parser has to know of scenes: it pushes tokens, in the order of the text. */
#pragma once

#include "scene/dictionary.h"
#include "scene/document.h"
#include "scene/scene_limits.h"

typedef enum { TOKEN_PLAIN, TOKEN_QUOTED, TOKEN_ALIAS, TOKEN_LIST, TOKEN_MAP, TOKEN_END } TokenKind;

/* A mapping's tokens are key, value, key, value and so on. An absent value is an empty TOKEN_PLAIN. */
typedef struct {
    TokenKind kind;
    const char *text; /* A scalar, or the name that an alias refers to. It need not end in a NUL. */
    size_t length;
    const char *anchor; /* May be NULL. */
    int line, column;   /* From 1. */
} Token;

typedef struct {
    NodeId node;
    bool has_key;
    Node key;
} OpenNode;

/* Start with the first four fields set and the rest zeroed. */
typedef struct {
    Document *document;
    const char *file;
    Fault *fault;
    bool placeless; /* The text is a value given apart from the scene, so its nodes keep no line. */
    NodeId top;     /* The outermost value, or 0 while there is none. */
    OpenNode open[MAX_NESTING];
    int depth;
    size_t value_count, aliased_count;
    Dictionary anchors;
} DocumentBuilder;

carom_status document_push(DocumentBuilder *builder, const Token *token);
void document_builder_release(DocumentBuilder *builder);

/* For a parser that meets broken YAML: refuses it with the parser's own `problem` and the likely remedy. */
carom_status document_refuse_syntax(const DocumentBuilder *builder, const char *text, size_t length, Place place,
                                    const char *problem);

/* Pushes every token of a UTF-8 text, or refuses it through builder->fault. */
typedef carom_status DocumentParser(const char *text, size_t length, DocumentBuilder *builder);
