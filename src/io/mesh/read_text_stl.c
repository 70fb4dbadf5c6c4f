/* Text STL: solids of facets, each a normal and a loop of vertices. Walls are two-sided, so normals are passed over. */
#include "io/mesh/face.h"
#include "io/mesh/mesh_formats.h"

typedef struct {
    MeshBuilder *builder;
    Face face;
    bool in_solid, in_facet;
} Stl;

/* A name runs to the end of its line, unless the whole file is on that line. */
static void skip_name(Span *line)
{
    for (Span rest = *line; !span_is_empty(*line) && !span_take_words(&rest, "facet normal"); rest = *line)
        span_take_word(line);
}

/* A normal may be missing, or be any program's spelling of NaN. */
static void skip_normal(Span *line)
{
    for (int k = 0; k < 3; k++) {
        Span rest = *line;
        if (is_keyword(span_take_word(&rest), "outer")) return;
        *line = rest;
    }
}

static carom_status refuse_misplaced(const Stl *stl, Span word)
{
    return refuse(stl->builder->fault, stl->builder->place,
                  "'%s' does not belong here in an STL file; if the file is cut short or damaged, copy it again",
                  SPAN_EXCERPT(word));
}

static carom_status read_within_facet(Stl *stl, Span word, Span *line)
{
    if (is_keyword(word, "vertex")) {
        uint32_t vertex;
        TRY(mesh_take_vertex(line, stl->builder, &vertex));
        return face_add_corner(&stl->face, stl->builder, vertex);
    }
    if (is_keyword(word, "normal")) {
        skip_normal(line);
        return CAROM_OK;
    }
    if (is_keyword(word, "outer") || is_keyword(word, "loop") || is_keyword(word, "outerloop")) return CAROM_OK;
    if (is_keyword(word, "endloop") || (is_keyword(word, "end") && span_take_words(line, "loop")))
        return face_close(&stl->face, stl->builder);
    if (is_keyword(word, "endfacet") || (is_keyword(word, "end") && span_take_words(line, "facet"))) {
        stl->in_facet = false;
        return stl->face.count > 0 ? face_close(&stl->face, stl->builder) : CAROM_OK;
    }
    return refuse_misplaced(stl, word);
}

static carom_status read_between_facets(Stl *stl, Span word, Span *line)
{
    if (is_keyword(word, "facet")) {
        stl->in_solid = stl->in_facet = true;
        return CAROM_OK;
    }
    if (span_take_prefix(&word, "solid"))
        stl->in_solid = true;
    else if (span_take_prefix(&word, "endsolid") || (is_keyword(word, "end") && span_take_words(line, "solid")))
        stl->in_solid = false;
    else if (is_keyword(word, "vertex") || (stl->in_solid && !is_keyword(word, "color")))
        return refuse_misplaced(stl, word);
    skip_name(line);
    return CAROM_OK;
}

static carom_status read_solids(Stl *stl, Lines *lines)
{
    for (Span line; lines_next(lines, &line);) {
        stl->builder->place = lines_place(lines);
        for (Span word = span_take_word(&line); !span_is_empty(word) && *word.start != '#';
             word = span_take_word(&line))
            TRY(stl->in_facet ? read_within_facet(stl, word, &line) : read_between_facets(stl, word, &line));
    }
    if (!stl->in_solid) return lines->status;
    return REFUSE_LINE(lines,
                       "the STL is cut short here, with no 'endsolid'; copy it again, or add that line if it is whole");
}

carom_status read_text_stl(Lines *lines, MeshBuilder *builder)
{
    Stl stl = {.builder = builder};
    const carom_status status = read_solids(&stl, lines);
    face_release(&stl.face);
    return status;
}
