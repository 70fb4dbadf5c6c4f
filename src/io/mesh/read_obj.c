/* Wavefront OBJ: `v` lines give vertices, and `f` lines faces by the vertices' numbers. */
#include "base/memory.h"
#include "io/formats/numeral.h"
#include "io/mesh/face.h"
#include "io/mesh/mesh_formats.h"

typedef struct {
    MeshBuilder *builder;
    Face face;
    uint32_t *vertices; /* The mesh's number for each `v` line so far. */
    size_t vertex_count, vertex_capacity;
    Text joined; /* A statement that runs over several lines. */
    bool warned;
} Obj;

/* Looks, grouping, and points and curves, which have no area. */
static bool is_no_part_of_a_wall(Span word)
{
    static const char *const keywords[] = {
        "vn",         "vt",        "vp",     "vc",     "g",      "o",     "s",     "mg",       "usemtl",   "mtllib",
        "l",          "p",         "usemap", "maplib", "lod",    "bevel", "ctech", "c_interp", "d_interp", "stech",
        "shadow_obj", "trace_obj", "curv",   "curv2",  "cstype", "deg",   "bmat",  "step",     "parm",     "end"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (is_keyword(word, keywords[i])) return true;
    return false;
}

static carom_status read_vertex(Obj *obj, Span line)
{
    MeshBuilder *builder = obj->builder;
    if (obj->vertex_count == MAX_MESH_VERTICES) return mesh_refuse_vertex_count(builder);
    if (!RESERVE(obj->vertices, obj->vertex_capacity, obj->vertex_count + 1)) return fail_memory(builder->fault);
    TRY(mesh_take_vertex(&line, builder, &obj->vertices[obj->vertex_count++]));
    double weight_or_colour;
    for (Span word = span_take_word(&line); !span_is_empty(word); word = span_take_word(&line))
        if (!numeral_read(word, &weight_or_colour) && !numeral_is_not_finite(word))
            return refuse(builder->fault, builder->place, "'%s' follows the vertex; give each vertex a line of its own",
                          SPAN_EXCERPT(word));
    return CAROM_OK;
}

/* A corner is v, v/vt, v//vn or v/vt/vn. Vertices count from 1, or back from -1 for the latest. */
static carom_status read_corner(Obj *obj, Span word)
{
    const bool backwards = *word.start == '-';
    const char *at = word.start + (backwards || *word.start == '+');
    size_t number = 0;
    for (; at < word.end && is_digit(*at) && number <= obj->vertex_count; at++)
        number = number * 10 + (size_t)(*at - '0');
    if (number == 0 || number > obj->vertex_count || (at < word.end && *at != '/'))
        return refuse(obj->builder->fault, obj->builder->place,
                      "the corner '%s' is not one of the %lld vertices above it; number them from 1, or back from -1",
                      SPAN_EXCERPT(word), (long long)obj->vertex_count);
    return face_add_corner(&obj->face, obj->builder,
                           obj->vertices[backwards ? obj->vertex_count - number : number - 1]);
}

static carom_status read_face(Obj *obj, Span line)
{
    for (Span word = span_take_word(&line); !span_is_empty(word); word = span_take_word(&line))
        TRY(read_corner(obj, word));
    return face_close(&obj->face, obj->builder);
}

static carom_status read_statement(Obj *obj, Span line)
{
    MeshBuilder *builder = obj->builder;
    const Span word = span_take_word(&line);
    if (is_keyword(word, "v")) return read_vertex(obj, line);
    if (is_keyword(word, "f") || is_keyword(word, "fo")) return read_face(obj, line);
    if (is_keyword(word, "surf"))
        return refuse(builder->fault, builder->place, "this is a free-form surface; export it as a mesh of polygons");
    if (span_is_empty(word) || is_no_part_of_a_wall(word) || obj->warned) return CAROM_OK;
    MESH_WARN(builder, "line %d of the mesh '%s' starts with '%s', which is not OBJ; such lines are left out",
              builder->place.line, builder->place.file, SPAN_EXCERPT(word));
    obj->warned = true;
    return CAROM_OK;
}

/* Removes a comment, and a backslash at the end. Returns whether there was one, so that the statement goes on. */
static bool trim_line(Span *line)
{
    Span rest = *line;
    *line = span_trim(span_take_until(&rest, '#'));
    if (span_is_empty(*line) || line->end[-1] != '\\') return false;
    line->end--;
    return true;
}

static carom_status join_lines(Obj *obj, Lines *lines, Span *statement)
{
    Text *joined = &obj->joined;
    text_clear(joined);
    text_append(joined, statement->start, span_length(*statement));
    for (bool goes_on = true; goes_on;) {
        Span line;
        if (!lines_next(lines, &line))
            return REFUSE_LINE(lines, "the file is cut short after a backslash; copy it again");
        goes_on = trim_line(&line);
        text_append(joined, " ", 1);
        text_append(joined, line.start, span_length(line));
        if (joined->failed) return fail_memory(lines->fault);
        if (joined->length > LONGEST_LINE)
            return REFUSE_LINE(lines, "the line is longer than the limit of %d bytes; check that this is a text file",
                               LONGEST_LINE);
    }
    *statement = (Span){joined->bytes, joined->bytes + joined->length};
    return CAROM_OK;
}

static carom_status read_statements(Obj *obj, Lines *lines)
{
    for (Span line; lines_next(lines, &line);) {
        obj->builder->place = lines_place(lines);
        if (trim_line(&line)) TRY(join_lines(obj, lines, &line));
        TRY(read_statement(obj, line));
    }
    return lines->status;
}

carom_status read_obj(Lines *lines, MeshBuilder *builder)
{
    Obj obj = {.builder = builder};
    const carom_status status = read_statements(&obj, lines);
    face_release(&obj.face);
    release(obj.vertices);
    text_release(&obj.joined);
    return status;
}
