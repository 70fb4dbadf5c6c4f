/* The commands that print what is built in. */
#include "commands.h"

#include "base/suggestion.h"
#include <string.h>

enum { TITLE_SIZE = 200 };

static void write_title(const char *scene)
{
    const char *line = strstr(scene, "title: ") == scene ? scene : strstr(scene, "\ntitle: ");
    const char *start = line ? strchr(line, ' ') + 1 : "";
    const bool quoted = *start == '"' || *start == '\'';
    char title[TITLE_SIZE];
    snprintf(title, sizeof title, "%.*s", (int)strcspn(start, "\n") - 2 * quoted, start + quoted);
    printf("%s\n", translate(title));
}

static void list_examples(void)
{
    size_t width = 0;
    for (size_t k = 0; carom_example_name(k); k++)
        if (strlen(carom_example_name(k)) > width) width = strlen(carom_example_name(k));
    for (size_t k = 0; carom_example_name(k); k++) {
        printf("%-*s  ", (int)width, carom_example_name(k));
        write_title(carom_example_text(carom_example_name(k)));
    }
}

int perform_examples(const Invocation *invocation)
{
    const char *name = invocation->operand;
    if (!name) {
        list_examples();
        return STATUS_DONE;
    }
    if (carom_example_text(name)) {
        fputs(carom_example_text(name), stdout);
        return STATUS_DONE;
    }
    Suggestion suggestion = {.typed = name, .is_strict = true};
    for (size_t k = 0; carom_example_name(k); k++) suggestion_offer(&suggestion, carom_example_name(k));
    if (suggestion.best)
        return complain(STATUS_BAD_INPUT, "there is no example '%s'; did you mean '%s'?", name, suggestion.best);
    return complain(STATUS_BAD_INPUT, "there is no example '%s'; carom examples lists them", name);
}

int perform_schema(const Invocation *invocation)
{
    (void)invocation;
    carom_error error;
    return carom_scene_schema(write_stdout, NULL, &error) == CAROM_OK ? STATUS_DONE : show_error(&error);
}
