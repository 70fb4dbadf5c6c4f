/* The reader of each format, and what the two text formats share. */
#pragma once

#include "io/formats/lines.h"
#include "io/mesh/mesh_builder.h"

carom_status read_binary_stl(const ByteSource *source, MeshBuilder *builder);
carom_status read_text_stl(Lines *lines, MeshBuilder *builder);
carom_status read_obj(Lines *lines, MeshBuilder *builder);

/* Removes three coordinates from the start of `line`, and gives the number of the vertex there. */
carom_status mesh_take_vertex(Span *line, MeshBuilder *builder, uint32_t *vertex);

/* span_is for one word and a keyword in lower case. A large file asks this tens of millions of times. */
static inline bool is_keyword(Span word, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (span_length(word) != length) return false;
    if (memcmp(word.start, keyword, length) == 0) return true;
    for (size_t i = 0; i < length; i++)
        if (lower_case(word.start[i]) != keyword[i]) return false;
    return true;
}
