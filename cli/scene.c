/* From the operand and the flags to a scene. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static int set_key(carom_scene *scene, const char *key, const char *value)
{
    carom_error error;
    return carom_scene_set(scene, key, value, &error) == CAROM_OK ? STATUS_DONE : show_error(&error);
}

static int apply_assignment(carom_scene *scene, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return complain(STATUS_BAD_INPUT, "--set %s is not KEY=VALUE; write it like --set material.restitution=0.5",
                        assignment);
    char *key = strndup(assignment, (size_t)(equals - assignment));
    if (!key) return complain(STATUS_FAILED, "out of memory; use fewer bodies, or free some memory");
    const int status = set_key(scene, key, equals + 1);
    free(key);
    return status;
}

/* Which model will run is not known yet, so each gets the step. */
static int apply_step(carom_scene *scene, const char *step)
{
    int status = set_key(scene, "spring.step", step);
    if (status == STATUS_DONE) status = set_key(scene, "impulse.step", step);
    return status == STATUS_DONE ? set_key(scene, "rigid.step", step) : status;
}

static int apply_option(carom_scene *scene, const Option *given)
{
    const char *name = given->flag->name;
    if (strcmp(name, "set") == 0) return apply_assignment(scene, given->value);
    if (strcmp(name, "step") == 0) return apply_step(scene, given->value);
    if (strcmp(name, "model") == 0 || strcmp(name, "until") == 0) return set_key(scene, name, given->value);
    return STATUS_DONE;
}

int load_scene(const Invocation *invocation, carom_scene **scene)
{
    carom_error error;
    *scene = NULL;
    const bool loaded = carom_scene_create(scene, &error) == CAROM_OK &&
                        carom_scene_set_language(*scene, language(), &error) == CAROM_OK &&
                        carom_scene_load(*scene, invocation->operand, &error) == CAROM_OK;
    int status = loaded ? STATUS_DONE : show_error(&error);
    for (size_t k = 0; k < invocation->option_count && status == STATUS_DONE; k++)
        status = apply_option(*scene, &invocation->options[k]);
    if (status != STATUS_DONE) {
        carom_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

int read_threads(const Invocation *invocation, int *threads)
{
    const char *text = option(invocation, "threads");
    if (!text) return STATUS_DONE;
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 0 || count > MOST_THREADS)
        return complain(STATUS_BAD_INPUT, "--threads %s is not a count; give 1 to %d, or 0 for every core", text,
                        MOST_THREADS);
    *threads = (int)count;
    return STATUS_DONE;
}
