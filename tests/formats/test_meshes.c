/* STL and OBJ files, as programs save them and as they get damaged. */
#include "base/random.h"
#include "io/formats/gzip.h"
#include "io/mesh/mesh_read.h"
#include "scene/scene_limits.h"
#include "support/check.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FACET(a, b, c) "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"
#define LOWER FACET("0 0 0", "2 0 0", "2 3 0")
#define UPPER FACET("0 0 0", "2 3 0", "0 3 0")
#define CORNERS "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\n"

/* The same rectangle as the macros give. */
static const float rectangle[2][9] = {{0, 0, 0, 2, 0, 0, 2, 3, 0}, {0, 0, 0, 2, 3, 0, 0, 3, 0}};

typedef struct {
    MeshFile mesh;
    Text warnings;
    Fault fault;
    carom_status status;
} Reading;

static Reading read_placed(const char *bytes, size_t length, double scale, Vec3 offset)
{
    Reading reading = {0};
    MemoryBytes memory = {.bytes = bytes, .length = length};
    const ByteSource source = source_from_memory(&memory, "file");
    const MeshRequest request = {.scale = scale, .offset = offset, .warnings = &reading.warnings};
    reading.status = mesh_file_parse(&source, &request, &reading.mesh, &reading.fault);
    return reading;
}

static Reading read_text(const char *text)
{
    return read_placed(text, strlen(text), 1, vec3(0, 0, 0));
}

/* Releases the file. */
static Reading read_file(Text file)
{
    const Reading reading = read_placed(file.bytes, file.length, 1, vec3(0, 0, 0));
    text_release(&file);
    return reading;
}

static double area_of(const MeshFile *mesh)
{
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        const Vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
        area += vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2;
    }
    return area;
}

/* This and the other expectations release the reading. `warning` is NULL for none. */
static void expect_area(Reading reading, double area, const char *warning)
{
    assert_ok(reading.status, reading.fault.error);
    if (warning)
        assert_contains(text_string(&reading.warnings), warning);
    else
        assert_string_equal(text_string(&reading.warnings), "");
    assert_near(area_of(&reading.mesh), area, 1e-12 * area);
    mesh_file_release(&reading.mesh);
    text_release(&reading.warnings);
}

static void expect_mesh(Reading reading, size_t vertices, size_t triangles, double area, const char *warning)
{
    assert_ok(reading.status, reading.fault.error);
    assert_int_equal(reading.mesh.vertex_count, vertices);
    assert_int_equal(reading.mesh.triangle_count, triangles);
    expect_area(reading, area, warning);
}

static void expect_rectangle(Reading reading, const char *warning)
{
    expect_mesh(reading, 4, 2, 6, warning);
}

static void expect_refused(Reading reading, int line, const char *cause)
{
    if (reading.status != CAROM_BAD_INPUT) fail_msg("not refused for '%s'", cause);
    assert_contains(reading.fault.error.message, "file:");
    assert_contains(reading.fault.error.message, cause);
    assert_int_equal(reading.fault.error.line, line);
    mesh_file_release(&reading.mesh);
    text_release(&reading.warnings);
}

static void put_integer(Text *file, uint32_t value)
{
    for (int k = 0; k < 4; k++) text_append(file, &(char){(char)(value >> 8 * k)}, 1);
}

static void put_record(Text *file, const float corners[9])
{
    for (int k = 0; k < 3; k++) put_integer(file, 0);
    for (int k = 0; k < 9; k++) {
        uint32_t bits;
        memcpy(&bits, &corners[k], sizeof bits);
        put_integer(file, bits);
    }
    text_append(file, "  ", 2);
}

static Text binary_rectangle(const char *title, uint32_t count, const char *tail)
{
    Text file = {0};
    text_format(&file, "%-80s", title);
    put_integer(&file, count);
    for (int i = 0; i < 2; i++) put_record(&file, rectangle[i]);
    text_append(&file, tail, strlen(tail));
    return file;
}

TEST(text_stl_in_many_hands)
{
    static const char *const files[] = {
        "solid\n" LOWER UPPER "endsolid",
        "\xef\xbb\xbfsolid a facet\n" LOWER "endsolid a\n\nsolid b\n color 1 0 0\n" UPPER "end solid b\n\x1a",
        "Made by hand\nsolid\n" LOWER UPPER "endsolid\nThe end\n",
        "SOLID A\r\n" LOWER "FACET NORMAL -1.#IND nan NaN\r\n\tOUTER  LOOP\r\nVERTEX -0 -0.0 +0\r\n"
        "Vertex 0.2D+01 30d-1 0\r\nvertex 0,0 3.000000e+000 0\r\nEND LOOP\r\nEND FACET\r\nENDSOLID\r\n",
        ("solid a b facet normal outer loop vertex 0 0 0 vertex 2 0 0 vertex 2 3 0 vertex 0 3 0 endloop endfacet "
         "endsolid")};
    for (size_t i = 0; i < COUNT_OF(files); i++) expect_rectangle(read_text(files[i]), NULL);
}

TEST(obj_in_many_hands)
{
    static const char *const files[] = {
        CORNERS "f 1 2 3 4", CORNERS "f -4 -3 -2\nv 9 9 9\nf 1 -3 -2\n",
        "# solid\nmtllib a b.mtl\no a\ng b\n" CORNERS
        "vt 0 0\nvn 0 0 1\nusemtl c\ns off\nf 1/1 2//1 3/1/1 4/ # d\nl 1 2\n",
        "V 0 0 0 1\r\nv 2 0 0 0.5 nan 0.5\r\nv 2 \\\r\n3 0\r\nv 0 3D0 0\r\n# C:\\\r\nF 1 2\\\r\n3 \\ \r\n4\r\n",
        CORNERS CORNERS "f 1 2 3 3\nf 5 7 8 5\nf 1 1 1 1\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) expect_rectangle(read_text(files[i]), NULL);
    expect_rectangle(read_text(CORNERS "f 1 2 3 4\nface 1 2 4\n"), "line 6 of the mesh 'file' starts with 'face'");
}

TEST(utf_16_is_not_taken_for_binary)
{
    Text file = {0};
    text_append(&file, "\xff\xfe", 2);
    for (const char *at = "solid\n" LOWER UPPER "endsolid\n"; *at; at++) text_append(&file, (char[]){*at, 0}, 2);
    expect_rectangle(read_file(file), NULL);
}

TEST(binary_stl_with_any_title_and_harmless_faults)
{
    static const char words[] = "These words are long enough to fill a record or so, and are no triangle.";
    expect_rectangle(read_file(binary_rectangle("solid part\nfacet normal 0 0 1\nouter loop\n", 2, "")), NULL);
    expect_rectangle(read_file(binary_rectangle("Ply cutter", 2, "endsolid\r\n")), NULL);
    expect_rectangle(read_file(binary_rectangle("", 0, "\n")), NULL);
    expect_rectangle(read_file(binary_rectangle("", UINT32_MAX, "")), NULL);
    expect_rectangle(read_file(binary_rectangle("", 1, "")), "counts 1 triangles, but it has 2");
    expect_rectangle(read_file(binary_rectangle("", 2, words)), "all from byte 184 is left out");
    expect_rectangle(read_file(binary_rectangle("", 2, words + strlen(words) - 50)), "all from byte 184 is left out");
    Text padded = binary_rectangle("", 2, "");
    while (padded.length < 512) text_append(&padded, "", 1);
    expect_rectangle(read_file(padded), NULL);
}

TEST(repeats_and_triangles_without_area_go_and_slivers_stay)
{
    expect_rectangle(read_text(CORNERS "v 1 0 0\nf 1 2 3\nf 3 2 1\nf 2 3 1\nf 1 5 2\nf 4 4 1\nf 1 3 4\n"), NULL);
    expect_rectangle(read_text(CORNERS "v .1 .2 .3\nv .2 .4 .6\nv .7 1.4 2.1\nf 5 6 7\nf 1 2 3 4\n"), NULL);
    expect_mesh(read_text("v 0 0 0\nv 2 0 0\nv 1 1e-12 0\nf 1 2 3\n"), 3, 1, 1e-12, NULL);
    expect_mesh(read_text(CORNERS "v 1 1.5 0\nf 1 2 3\nf 1 5 4\nf 5 3 4\n"), 5, 3, 6, NULL);
}

TEST(vertices_are_scaled_and_then_moved)
{
    static const char file[] = "v 9 9 9\n" CORNERS "f 2 3 4 5";
    const Reading reading = read_placed(file, strlen(file), 0.5, vec3(1, 2, 3));
    assert_memory_equal(&reading.mesh.min, ((double[]){1, 2, 3}), sizeof(Vec3));
    assert_memory_equal(&reading.mesh.max, ((double[]){2, 3.5, 3}), sizeof(Vec3));
    assert_memory_equal(reading.mesh.triangles, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(uint32_t));
    expect_mesh(reading, 4, 2, 1.5, NULL);
}

TEST(faces_with_a_dent_a_hole_or_a_twist)
{
    expect_mesh(read_text("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\n"), 4, 2, 4, NULL);
    expect_mesh(
        read_text("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\nf 1 2 3 4 1 5 6 7 8 5"), 8,
        8, 12, NULL);
    expect_area(read_text(CORNERS "f 1 2 4 3\n"), 6, "the face in line 5 of the mesh 'file' crosses itself");
}

/* Columns of whole heights above and below a line, so many corners are in line. Triangles that overlapped or strayed
 * outside would add to the area. */
TEST(random_concave_faces_keep_their_area)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = random_stream(seed, 0, 0);
        const int columns = 1 + (int)(random_bits(&random) % 12), count = 4 * columns;
        const Vec3 frames[][2] = {{vec3(1, 0, 0), vec3(0, 1, 0)},
                                  {vec3(0, 0, 1), vec3(0, 1, 0)},
                                  {vec3(0.1, 0.2, 0.2), vec3(0.2, 0.1, -0.2)},
                                  {vec3(0, 0.6, 0.8), vec3(1, 0, 0)}};
        const Vec3 *frame = frames[seed % COUNT_OF(frames)];
        Text file = {0};
        double area = 0;
        for (int i = 0; i < 2 * columns; i++) {
            const int side = i < columns ? 1 : -1, x = i < columns ? i : 2 * columns - i;
            const int height = 1 + (int)(random_bits(&random) % 4);
            area += height;
            for (int end = 0; end < 2; end++) {
                const Vec3 point = vec3_add_scaled(vec3_scale(frame[0], x + end * side), frame[1], side * height);
                text_format(&file, "v %.17g %.17g %.17g\n", point.x, point.y, point.z);
            }
        }
        const int first = (int)(random_bits(&random) % (uint64_t)count),
                  step = random_bits(&random) % 2 ? 1 : count - 1;
        text_format(&file, "f");
        for (int i = 0; i < count; i++) text_format(&file, " %d", (first + i * step) % count + 1);
        expect_area(read_file(file), area * vec3_dot(frame[0], frame[0]), NULL);
    }
}

TEST(a_large_grid_is_welded_whatever_its_order_and_winding)
{
    enum { SIDE = 60, SQUARES = SIDE * SIDE, STRIDE = 1237 /* A prime, so each square comes once a round. */ };
    Text file = {0};
    text_format(&file, "%80s", "");
    put_integer(&file, 4 * SQUARES);
    for (int i = 0; i < 2 * SQUARES; i++) {
        const int row = i * STRIDE % SQUARES / SIDE;
        const float x = (float)(i * STRIDE % SIDE), y = (float)row;
        const float near = i < SQUARES ? 0 : 1, far = 1 - near;
        put_record(&file, (float[]){x + near, y + near, 0, x + 1, y, 0, x + far, y + far, 0});
        put_record(&file, (float[]){x + near, y + near, 0, x, y + 1, 0, x + far, y + far, 0});
    }
    expect_mesh(read_file(file), (size_t)(SIDE + 1) * (SIDE + 1), (size_t)2 * SQUARES, SQUARES, NULL);
}

TEST(an_stl_that_is_cut_anywhere_is_refused)
{
    static const char text[] = "solid a\n" LOWER UPPER "endsolid";
    for (size_t length = 0; length < strlen(text); length++) {
        const Reading reading = read_placed(text, length, 1, vec3(0, 0, 0));
        expect_refused(reading, reading.fault.error.line, length > strlen("solid") ? "cut short" : "");
    }
    Text binary = binary_rectangle("solid a", 2, "");
    for (size_t length = 82; length < binary.length; length++) {
        Text cause = {0};
        text_format(&cause, "cut short at byte %d,", (int)length);
        expect_refused(read_placed(binary.bytes, length, 1, vec3(0, 0, 0)), 0, cause.bytes);
        text_release(&cause);
    }
    text_release(&binary);
}

TEST(bad_text_is_refused_at_its_line)
{
    static const struct {
        const char *text;
        int line;
        const char *cause;
    } files[] = {{"", 0, "empty"},
                 {"solid\nendsolid\n", 0, "no STL facets"},
                 {CORNERS, 0, "no STL facets or OBJ faces"},
                 {CORNERS "f 1 1 2\n", 0, "has any area"},
                 {"ply\nformat ascii 1.0\n", 0, "type PLY"},
                 {"solid\n" LOWER, 8, "no 'endsolid'"},
                 {"solid\n" FACET("0 0 0", "1 nan 0", "0 1 0"), 5, "'nan' is not a finite number"},
                 {"solid\n" FACET("0 0 0", "1 1e999 0", "0 1 0"), 5, "beyond the limit"},
                 {"solid\n" FACET("0 0 0", "1 0 0 7", "0 1 0"), 5, "'7' does not belong"},
                 {"solid\nfacet\nvertex 0 0 0\n" LOWER, 4, "'facet' does not belong"},
                 {"solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\n", 5, "fewer than three corners"},
                 {"v 0 0\n", 1, "fewer than three coordinates"},
                 {"v 0 0 1x\n", 1, "'1x'"},
                 {"v 0 0 0 v 1 1 1\n", 1, "'v' follows the vertex"},
                 {CORNERS "f 1 2 5\n", 5, "'5' is not one of the 4 vertices"},
                 {CORNERS "f 0 1 2\n", 5, "'0'"},
                 {CORNERS "f 1 2 -5/1\n", 5, "'-5/1'"},
                 {CORNERS "f 1 2 3.5\n", 5, "'3.5'"},
                 {CORNERS "f 1 2 18446744073709551619\n", 5, "is not one of"},
                 {CORNERS "f 1 2\n", 5, "fewer than three corners"},
                 {CORNERS "f 1 2 3 \\\n", 5, "cut short"},
                 {CORNERS "cstype bspline\nsurf 0 1 0 1 1 2 3 4\n", 6, "free-form"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_refused(read_text(files[i].text), files[i].line, files[i].cause);
}

TEST(bad_binary_is_refused_at_its_byte)
{
    expect_refused(read_file(binary_rectangle("", MAX_MESH_TRIANGLES, "")), 0, "byte 184, after 2 of its 10000000");
    expect_refused(read_file(binary_rectangle("", 4000000000, "")), 0, "byte 80 counts 4000000000 triangles");
    expect_refused(read_file(binary_rectangle("", 0, "abc")), 0, "cut short at byte 187");
    Text file = binary_rectangle("", 3, "");
    put_record(&file, (float[]){0, 0, 0, 1, 0, 0, 0, NAN, 0});
    expect_refused(read_file(file), 0, "at byte 184 has a coordinate that is not finite");
}

TEST(a_face_past_the_limit_is_refused)
{
    Text file = {0};
    text_format(&file, CORNERS "f");
    for (int i = 0; i <= MAX_FACE_CORNERS; i++) text_format(&file, " %d", i % 4 + 1);
    expect_refused(read_file(file), 5, "limit of 20000 corners");
}

TEST(a_file_may_be_gzipped)
{
    Text plain = binary_rectangle("solid", 2, ""), packed = {0};
    Gzip *gzip = gzip_create(text_write, &packed);
    assert_true(gzip_write(gzip, plain.bytes, plain.length) && gzip_end_member(gzip));
    gzip_destroy(gzip);
    char path[] = "/tmp/carom-mesh-XXXXXX";
    const int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, packed.bytes, packed.length), packed.length);
    close(descriptor);
    Reading reading = {0};
    const MeshRequest request = {.path = path, .scale = 1, .warnings = &reading.warnings};
    reading.status = mesh_file_read(&request, &reading.mesh, &reading.fault);
    unlink(path);
    expect_rectangle(reading, NULL);
    text_release(&plain);
    text_release(&packed);
}

TEST(millimetres_are_suspected_of_a_mesh_that_dwarfs_the_bodies)
{
    Text warnings = {0};
    mesh_warn_of_units("silo.stl", 30, 0.05, &warnings);
    mesh_warn_of_units("powder.stl", 0.5, 1e-5, &warnings);
    mesh_warn_of_units("points.stl", 300, 0, &warnings);
    assert_string_equal(text_string(&warnings), "");
    mesh_warn_of_units("drum.stl", 300, 0.005, &warnings);
    assert_contains(text_string(&warnings), "'drum.stl' is 300 m across, or 30000 times");
    assert_contains(text_string(&warnings), "scale: 0.001");
    text_release(&warnings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stl_in_many_hands),
        cmocka_unit_test(obj_in_many_hands),
        cmocka_unit_test(utf_16_is_not_taken_for_binary),
        cmocka_unit_test(binary_stl_with_any_title_and_harmless_faults),
        cmocka_unit_test(repeats_and_triangles_without_area_go_and_slivers_stay),
        cmocka_unit_test(vertices_are_scaled_and_then_moved),
        cmocka_unit_test(faces_with_a_dent_a_hole_or_a_twist),
        cmocka_unit_test(random_concave_faces_keep_their_area),
        cmocka_unit_test(a_large_grid_is_welded_whatever_its_order_and_winding),
        cmocka_unit_test(an_stl_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(bad_text_is_refused_at_its_line),
        cmocka_unit_test(bad_binary_is_refused_at_its_byte),
        cmocka_unit_test(a_face_past_the_limit_is_refused),
        cmocka_unit_test(a_file_may_be_gzipped),
        cmocka_unit_test(millimetres_are_suspected_of_a_mesh_that_dwarfs_the_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
