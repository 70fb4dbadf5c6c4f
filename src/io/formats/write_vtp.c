/* A frame as VTK's XML PolyData: a vertex for each body, and a section for each array. */
#include "io/formats/frame.h"

typedef enum {
    ARRAY_POINTS,
    ARRAY_CONNECTIVITY,
    ARRAY_OFFSETS,
    ARRAY_ID,
    ARRAY_TYPE,
    ARRAY_RADIUS,
    ARRAY_MASS,
    ARRAY_VELOCITY,
    ARRAY_SPIN,
    ARRAY_ANGLE,
    ARRAY_NAME,
    ARRAY_COUNT
} VtpArray;

static const struct {
    const char *before, *name, *type;
    int components;
} arrays[ARRAY_COUNT] = {
    [ARRAY_POINTS] = {"<Points>\n", "position", "Float64", 3},
    [ARRAY_CONNECTIVITY] = {"</Points>\n<Verts>\n", "connectivity", "Int64", 1},
    [ARRAY_OFFSETS] = {"", "offsets", "Int64", 1},
    [ARRAY_ID] = {"</Verts>\n<PointData Scalars=\"radius\" Vectors=\"velocity\">\n", "id", "Int64", 1},
    [ARRAY_TYPE] = {"", "type", "Int32", 1},
    [ARRAY_RADIUS] = {"", "radius", "Float64", 1},
    [ARRAY_MASS] = {"", "mass", "Float64", 1},
    [ARRAY_VELOCITY] = {"", "velocity", "Float64", 3},
    [ARRAY_SPIN] = {"", "spin", "Float64", 3},
    [ARRAY_ANGLE] = {"", "angle", "Float64", 1},
    [ARRAY_NAME] = {"", "name", "String", 1},
};

static void put_prologue(Stream *stream, const Frame *frame)
{
    stream_string(stream, "<?xml version=\"1.0\"?>\n"
                          "<VTKFile type=\"PolyData\" version=\"0.1\">\n<PolyData>\n<FieldData>\n"
                          "<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">");
    stream_number(stream, frame->time);
    stream_format(stream, "</DataArray>\n</FieldData>\n<Piece NumberOfPoints=\"%lld\" NumberOfVerts=\"%lld\">\n",
                  (long long)frame->count, (long long)frame->count);
}

static void vtp_heading(const FramePiece *piece)
{
    const VtpArray array = piece->section;
    if (array == ARRAY_POINTS)
        put_prologue(piece->stream, piece->frame);
    else
        stream_string(piece->stream, "</DataArray>\n");
    stream_format(piece->stream, "%s<%s type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"ascii\">\n",
                  arrays[array].before, array == ARRAY_NAME ? "Array" : "DataArray", arrays[array].type,
                  arrays[array].name, arrays[array].components);
}

/* VTK spells a string as the codes of its bytes and a zero. */
static void put_string(Stream *stream, const char *text)
{
    do frame_put_integer(stream, (unsigned char)*text);
    while (*text++ != '\0');
}

static void vtp_body(const FramePiece *piece, const Body *body)
{
    Stream *stream = piece->stream;
    switch ((VtpArray)piece->section) {
    case ARRAY_POINTS: frame_put_vector(stream, body->position); break;
    case ARRAY_CONNECTIVITY: frame_put_integer(stream, piece->row); break;
    case ARRAY_OFFSETS: frame_put_integer(stream, piece->row + 1); break;
    case ARRAY_ID: frame_put_integer(stream, body->id + 1); break;
    case ARRAY_TYPE: frame_put_integer(stream, frame_body_type(piece->frame, body)); break;
    case ARRAY_RADIUS: frame_put_number(stream, body->radius); break;
    case ARRAY_MASS: frame_put_number(stream, body->mass); break;
    case ARRAY_VELOCITY: frame_put_vector(stream, body->velocity); break;
    case ARRAY_SPIN: frame_put_vector(stream, body->spin); break;
    case ARRAY_ANGLE: frame_put_number(stream, body->angle); break;
    default: put_string(stream, NAME_OF(piece->frame->setup, body->id));
    }
    stream_char(stream, '\n');
}

const FrameFormat vtp_frames = {ARRAY_COUNT, vtp_heading, vtp_body,
                                "</Array>\n</PointData>\n</Piece>\n</PolyData>\n</VTKFile>\n"};
