#include "io/yaml_reader.h"

#include <string.h>
#include <yaml.h>

static Place place_at(const char *file, const char *text, size_t offset)
{
    Place place = {file, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        place.line += text[i] == '\n';
        place.column = text[i] == '\n' ? 1 : place.column + !is_continuation_byte(text[i]);
    }
    return place;
}

static carom_status refuse_syntax(const yaml_parser_t *parser, const char *text, size_t length,
                                  DocumentBuilder *builder)
{
    if (parser->error == YAML_MEMORY_ERROR) return fail_memory(builder->fault);
    if (parser->error == YAML_READER_ERROR)
        return refuse(builder->fault,
                      place_at(builder->file, text, parser->problem_offset < length ? parser->problem_offset : length),
                      "there is a control character here; remove it, and check that this is a text file");
    const Place place = {builder->file, (int)parser->problem_mark.line + 1, (int)parser->problem_mark.column + 1};
    return document_refuse_syntax(builder, text, length, place, parser->problem ? parser->problem : "");
}

static carom_status push_event(const yaml_event_t *event, DocumentBuilder *builder)
{
    Token token = {.line = (int)event->start_mark.line + 1, .column = (int)event->start_mark.column + 1};
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        token.kind = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? TOKEN_PLAIN : TOKEN_QUOTED;
        token.text = (const char *)event->data.scalar.value;
        token.length = event->data.scalar.length;
        token.anchor = (const char *)event->data.scalar.anchor;
        break;
    case YAML_ALIAS_EVENT:
        token.kind = TOKEN_ALIAS;
        token.text = (const char *)event->data.alias.anchor;
        token.length = strlen(token.text);
        break;
    case YAML_SEQUENCE_START_EVENT:
        token.kind = TOKEN_LIST;
        token.anchor = (const char *)event->data.sequence_start.anchor;
        break;
    case YAML_MAPPING_START_EVENT:
        token.kind = TOKEN_MAP;
        token.anchor = (const char *)event->data.mapping_start.anchor;
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: token.kind = TOKEN_END; break;
    default: return CAROM_OK;
    }
    return document_push(builder, &token);
}

carom_status yaml_read(const char *text, size_t length, DocumentBuilder *builder)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return fail_memory(builder->fault);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    carom_status status = CAROM_OK;
    for (bool ended = false; !ended && status == CAROM_OK;) {
        yaml_event_t event;
        if (yaml_parser_parse(&parser, &event)) {
            ended = event.type == YAML_STREAM_END_EVENT;
            status = push_event(&event, builder);
            yaml_event_delete(&event);
        } else {
            status = refuse_syntax(&parser, text, length, builder);
        }
    }
    yaml_parser_delete(&parser);
    return status;
}
