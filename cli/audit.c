/* carom audit. */
#include "commands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int read_overlap(const Invocation *invocation, double *overlap)
{
    const char *text = option(invocation, "overlap");
    if (!text) return STATUS_DONE;
    char *end;
    *overlap = strtod(text, &end);
    if (end != text && *end == '\0' && isfinite(*overlap) && *overlap >= 0) return STATUS_DONE;
    return complain(STATUS_BAD_INPUT, "--overlap %s is not a depth; give it in diameters, such as 0.01", text);
}

static int load_given_scene(const Invocation *invocation, carom_scene **scene)
{
    Invocation of_scene = *invocation;
    of_scene.operand = option(invocation, "scene");
    if (!of_scene.operand && option(invocation, "set"))
        return complain(STATUS_BAD_INPUT, "--set changes a scene; name one with --scene");
    if (!of_scene.operand) return STATUS_DONE;
    if (strcmp(of_scene.operand, "-") == 0 && strcmp(invocation->operand, "-") == 0)
        return complain(STATUS_BAD_INPUT,
                        "standard input cannot hold both the trajectory and the scene; put one in a file");
    return load_scene(&of_scene, scene);
}

static int show_verdict(const Invocation *invocation, const carom_verdict *verdict)
{
    carom_error error;
    const bool json = option(invocation, "json"), is_wanted = json || !option(invocation, "quiet");
    if (is_wanted &&
        carom_verdict_report(verdict, json ? CAROM_JSON : CAROM_TEXT, write_stdout, NULL, &error) != CAROM_OK)
        return show_error(&error);
    const char *failure = carom_verdict_failure(verdict);
    if (failure && !was_seen(invocation, is_wanted)) complain(STATUS_DONE, "the audit failed: %s", failure);
    return failure ? STATUS_AUDIT_FAILED : STATUS_DONE;
}

int perform_audit(const Invocation *invocation)
{
    carom_audit_options options = carom_audit_defaults();
    carom_scene *scene = NULL;
    int status = read_overlap(invocation, &options.overlap);
    if (status == STATUS_DONE) status = load_given_scene(invocation, &scene);
    if (status != STATUS_DONE) return status;

    Progress progress = progress_start(invocation);
    options.scene = scene;
    options.language = language();
    options.monitor = progress_monitor;
    options.monitor_context = &progress;
    carom_error error;
    carom_verdict *verdict;
    const carom_status outcome = carom_audit_trajectory(invocation->operand, &options, &verdict, &error);
    progress_end(&progress);
    status = outcome == CAROM_OK ? show_verdict(invocation, verdict) : show_error(&error);
    carom_verdict_destroy(verdict);
    carom_scene_destroy(scene);
    return status;
}
