#include "io/mesh/mesh_formats.h"

#include "base/number.h"
#include "io/formats/numeral.h"

static carom_status take_coordinate(Span *line, const MeshBuilder *builder, double *value)
{
    span_skip_blanks(line);
    const char *end = number_scan(line->start, line->end, value);
    if (end > line->start && (end == line->end || is_blank(*end))) {
        line->start = end;
        return CAROM_OK;
    }
    const Span word = span_take_word(line);
    if (numeral_read(word, value)) return CAROM_OK;
    if (span_is_empty(word))
        return refuse(builder->fault, builder->place,
                      "the vertex has fewer than three coordinates; if the file is cut short, copy it again");
    return refuse(builder->fault, builder->place, "the coordinate '%s' is not a finite number; export the mesh again",
                  SPAN_EXCERPT(word));
}

carom_status mesh_take_vertex(Span *line, MeshBuilder *builder, uint32_t *vertex)
{
    Vec3 point;
    for (int k = 0; k < 3; k++) TRY(take_coordinate(line, builder, &point.axis[k]));
    return mesh_add_vertex(builder, point, vertex);
}
