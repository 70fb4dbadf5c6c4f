#include "support/worlds.h"

#include "base/random.h"
#include "support/check.h"
#include "world/world.h"
#include <string.h>

static carom_status try_world(const char *format, va_list arguments, carom_world **world, carom_error *error)
{
    Text yaml = {0};
    text_vformat(&yaml, format, arguments);
    carom_scene *scene = NULL;
    assert_ok(carom_scene_create(&scene, error), *error);
    carom_status status = carom_scene_parse(scene, text_string(&yaml), yaml.length, "scene.yaml", error);
    if (status == CAROM_OK) status = carom_world_create(scene, world, error);
    carom_scene_destroy(scene);
    text_release(&yaml);
    return status;
}

carom_world *world_from(const char *format, ...)
{
    carom_world *world = NULL;
    carom_error error;
    va_list arguments;
    va_start(arguments, format);
    assert_ok(try_world(format, arguments, &world, &error), error);
    va_end(arguments);
    return world;
}

carom_world *world_after_run(const char *format, ...)
{
    carom_world *world = NULL;
    carom_error error;
    va_list arguments;
    va_start(arguments, format);
    assert_ok(try_world(format, arguments, &world, &error), error);
    va_end(arguments);
    assert_ok(carom_world_run(world, &error), error);
    return world;
}

carom_error refusal_of(const char *format, ...)
{
    carom_world *world = NULL;
    carom_error error;
    va_list arguments;
    va_start(arguments, format);
    assert_int_equal(try_world(format, arguments, &world, &error), CAROM_BAD_INPUT);
    va_end(arguments);
    return error;
}

void advance_to(carom_world *world, double time)
{
    carom_error error;
    assert_ok(carom_world_advance(world, time, &error), error);
}

Body body_of(carom_world *world, size_t index)
{
    Body body;
    assert_true(index < carom_world_body_count(world));
    world->type->read(world->engine, index, 1, &body);
    return body;
}

carom_audit audit_of(carom_world *world)
{
    const carom_audit *audit = NULL;
    carom_error error;
    assert_ok(carom_world_audit(world, &audit, &error), error);
    return *audit;
}

void assert_audit_passes(carom_world *world)
{
    const carom_audit audit = audit_of(world);
    if (!audit.passed) fail_msg("the audit failed: %s", audit.first_failure);
}

void close_audited(carom_world *world)
{
    assert_audit_passes(world);
    carom_world_destroy(world);
}

static uint64_t hash_number(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return random_mix(hash ^ bits);
}

uint64_t state_hash(carom_world *world)
{
    uint64_t hash = hash_number(1, carom_world_time(world));
    for (size_t i = 0; i < carom_world_body_count(world); i++) {
        const Body body = body_of(world, i);
        hash = hash_number(hash, body.angle);
        for (int k = 0; k < 3; k++) {
            hash = hash_number(hash, body.position.axis[k]);
            hash = hash_number(hash, body.velocity.axis[k]);
            hash = hash_number(hash, body.spin.axis[k]);
        }
    }
    return hash;
}

carom_world *through_checkpoint(carom_world *world)
{
    Text bytes = {0};
    carom_error error;
    assert_ok(carom_world_save(world, text_write, &bytes, &error), error);
    carom_world_destroy(world);
    assert_ok(carom_world_restore(bytes.bytes, bytes.length, &world, &error), error);
    text_release(&bytes);
    return world;
}

void assert_same_report(carom_world *a, carom_world *b)
{
    Text reports[2] = {{0}};
    carom_error error;
    for (int k = 0; k < 2; k++) {
        carom_world *world = k == 0 ? a : b;
        world->setup_seconds = world->run_seconds = 0;
        assert_ok(carom_world_report(world, CAROM_JSON, text_write, &reports[k], &error), error);
        *strstr(reports[k].bytes, "\"timing\"") = '\0';
    }
    assert_int_equal(state_hash(a), state_hash(b));
    assert_string_equal(reports[0].bytes, reports[1].bytes);
    for (int k = 0; k < 2; k++) text_release(&reports[k]);
}
