/* Binary STL: 80 bytes of title, a count, and a record for each triangle. All numbers are little-endian. */
#include "io/mesh/mesh_formats.h"

/* A record is a normal and three corners as floats, and two bytes that some programs use for colour. */
enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, VECTOR_BYTES = 12, RECORD_BYTES = 50, RECORDS_AT_ONCE = 256 };

/* How far the squared length of a stored normal may be from 1. */
#define NORMAL_TOLERANCE 0.01

typedef struct {
    const ByteSource *source;
    MeshBuilder *builder;
    char buffer[RECORDS_AT_ONCE * RECORD_BYTES];
    Span ahead;
    long long offset; /* In the file, of the first byte ahead. */
} Records;

static uint32_t integer_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static Vec3 vector_in(Span record, size_t index)
{
    Vec3 vector;
    for (size_t k = 0; k < 3; k++) {
        const uint32_t bits = integer_at(record.start + index * VECTOR_BYTES + k * sizeof bits);
        float value;
        memcpy(&value, &bits, sizeof value);
        vector.axis[k] = value;
    }
    return vector;
}

/* The record is short, or empty, at the end of the file. */
static carom_status next_record(Records *records, Span *record)
{
    if (span_is_empty(records->ahead)) {
        size_t length;
        TRY(records->source->read(records->source->context, records->buffer, sizeof records->buffer, &length,
                                  records->builder->fault));
        records->ahead = (Span){records->buffer, records->buffer + length};
    }
    const size_t left = span_length(records->ahead), length = left < RECORD_BYTES ? left : RECORD_BYTES;
    *record = (Span){records->ahead.start, records->ahead.start + length};
    records->ahead.start = record->end;
    records->offset += (long long)length;
    return CAROM_OK;
}

static carom_status add_record(const Records *records, Span record)
{
    MeshBuilder *builder = records->builder;
    uint32_t corners[3];
    for (size_t k = 0; k < 3; k++) {
        const Vec3 point = vector_in(record, k + 1);
        if (!vec3_is_finite(point))
            return refuse(builder->fault, builder->place,
                          "the triangle at byte %lld has a coordinate that is not finite; export the mesh again",
                          records->offset - RECORD_BYTES);
        TRY(mesh_add_vertex(builder, point, &corners[k]));
    }
    return mesh_add_triangle(builder, corners[0], corners[1], corners[2]);
}

static carom_status read_counted(Records *records, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Span record;
        TRY(next_record(records, &record));
        if (span_length(record) < RECORD_BYTES)
            return refuse(
                records->builder->fault, records->builder->place,
                "the binary STL is cut short at byte %lld, after %lld of its %lld triangles; copy or export it "
                "again",
                records->offset, (long long)i, (long long)count);
        TRY(add_record(records, record));
    }
    return CAROM_OK;
}

static bool is_padding(Span bytes)
{
    span_skip_blanks(&bytes);
    return span_is_empty(bytes);
}

/* A program that writes to a stream cannot go back to fill in the count. */
static carom_status read_uncounted(Records *records)
{
    for (Span record;;) {
        TRY(next_record(records, &record));
        if (span_length(record) == RECORD_BYTES)
            TRY(add_record(records, record));
        else if (is_padding(record))
            return CAROM_OK;
        else
            return refuse(records->builder->fault, records->builder->place,
                          "the binary STL is cut short at byte %lld, within a triangle; copy or export it again",
                          records->offset);
    }
}

static bool looks_like_triangle(Span record)
{
    if (span_length(record) < RECORD_BYTES) return false;
    for (size_t k = 1; k <= 3; k++)
        if (!vec3_is_finite(vector_in(record, k))) return false;
    const Vec3 normal = vector_in(record, 0);
    return vec3_is_zero(normal) || fabs(vec3_dot(normal, normal) - 1) < NORMAL_TOLERANCE;
}

/* What follows the counted triangles is more of them only if all of it looks so. */
static carom_status read_surplus(Records *records, uint32_t count)
{
    MeshBuilder *builder = records->builder;
    const size_t kept = builder->mesh->triangle_count;
    const long long start = records->offset;
    Span record;
    TRY(next_record(records, &record));
    if (span_length(record) < RECORD_BYTES) return CAROM_OK;
    while (looks_like_triangle(record)) {
        TRY(add_record(records, record));
        TRY(next_record(records, &record));
    }
    if (span_length(record) == RECORD_BYTES || !is_padding(record)) {
        builder->mesh->triangle_count = kept;
        MESH_WARN(builder, "the mesh '%s' goes on after its %lld triangles; all from byte %lld is left out",
                  builder->place.file, (long long)count, start);
    } else if (builder->mesh->triangle_count > kept) {
        MESH_WARN(builder, "the header of the mesh '%s' counts %lld triangles, but it has %lld; all are used",
                  builder->place.file, (long long)count, (long long)builder->triangles_seen);
    }
    return CAROM_OK;
}

carom_status read_binary_stl(const ByteSource *source, MeshBuilder *builder)
{
    char header[HEADER_BYTES];
    size_t length;
    TRY(source->read(source->context, header, sizeof header, &length, builder->fault));
    if (length < sizeof header)
        return refuse(builder->fault, builder->place,
                      "the binary STL is cut short at byte %lld, within its header; copy or export it again",
                      (long long)length);
    Records records = {.source = source, .builder = builder, .offset = HEADER_BYTES};
    const uint32_t count = integer_at(header + COUNT_OFFSET);
    if (count == 0 || count == UINT32_MAX) return read_uncounted(&records);
    if (count > MAX_MESH_TRIANGLES)
        return refuse(builder->fault, builder->place,
                      "as a binary STL, byte %d counts %lld triangles, over the limit of %d; export the mesh again, or "
                      "more coarsely",
                      COUNT_OFFSET, (long long)count, MAX_MESH_TRIANGLES);
    TRY(read_counted(&records, count));
    return read_surplus(&records, count);
}
