/* The targets that lead to a world: expressions, scenes and checkpoints. */
#include "base/memory.h"
#include "scene/expression.h"
#include "scene/scene.h"
#include "targets.h"
#include "world/checkpoint.h"
#include <carom/output.h>
#include <string.h>

/* Every name but `a` stands for the expression itself, as in a circle of parameters. */
static carom_status look_up(const Expression *expression, const char *name, int depth, Amount *amount)
{
    *amount = (Amount){.value = 2};
    if (strcmp(name, "a") == 0) return CAROM_OK;
    Expression again = *expression;
    again.depth = depth;
    return expression_evaluate(&again, amount);
}

bool fuzz_expression(const char *bytes, size_t length)
{
    Text text = {0};
    text_append(&text, bytes, length);
    Fault fault = {0};
    Amount amount;
    const Expression expression = {.text = text_string(&text), .fault = &fault, .look_up = look_up};
    if (fuzz_accepted(expression_evaluate(&expression, &amount), &fault.error)) PROMISE(isfinite(amount.value));
    text_release(&text);
    return true;
}

static bool discard(void *context, const char *bytes, size_t length)
{
    (void)context;
    (void)bytes;
    (void)length;
    return true;
}

/* A world that was accepted may fail, but must do so in good order. */
static void exercise(carom_world *world, bool advance)
{
    Fault fault = {0};
    bool done;
    if (advance) world_work(world, &(Target){.time = INFINITY, .one_event = true}, &done, &fault);
    carom_world_report(world, CAROM_JSON, discard, NULL, NULL);
    carom_world_save(world, discard, NULL, NULL);
    carom_world_destroy(world);
}

/* The scene is given no way to read files. */
bool fuzz_scene(const char *bytes, size_t length)
{
    carom_scene *scene;
    carom_world *world;
    carom_error error;
    Fault fault = {0};
    PROMISE(carom_scene_create(&scene, NULL) == CAROM_OK);
    if (fuzz_accepted(carom_scene_parse(scene, bytes, length, "input", &error), &error) &&
        fuzz_accepted(scene_make_world(scene, NULL, &world, &fault), &fault.error))
        exercise(world, false);
    carom_scene_destroy(scene);
    return true;
}

/* The checksum is mended, or no change would get past it. */
bool fuzz_checkpoint(const char *bytes, size_t length)
{
    static const char closing_mark[8] = "CAROMEND";
    const size_t trailer_size = sizeof(uint32_t) + sizeof closing_mark;
    char *mended = duplicate(bytes, length, 1);
    PROMISE(mended != NULL);
    if (length >= trailer_size) {
        const uint32_t checksum = checksum_update(0, bytes, length - trailer_size);
        memcpy(mended + length - trailer_size, &checksum, sizeof checksum);
        memcpy(mended + length - sizeof closing_mark, closing_mark, sizeof closing_mark);
    }
    carom_world *world;
    carom_error error;
    const bool accepted = fuzz_accepted(carom_world_restore(mended, length, &world, &error), &error);
    release(mended);
    if (accepted) exercise(world, true);
    return true;
}
