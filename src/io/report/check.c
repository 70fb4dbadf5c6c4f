/* The report of `carom check`: a scene at time 0, and which models can run it. */
#include "io/report/plain.h"
#include "io/report/report.h"
#include "io/report/result.h"

/* Past this, the models that were not chosen are only asked whether they accept the scene, and are not started. */
enum { MOST_BODIES_TO_TRY = 50000 };

typedef struct {
    bool can_run;
    double step; /* NaN if it has no fixed step, or was not started. */
    carom_error refusal;
} Fitness;

static carom_status start_under(const carom_scene *scene, Model model, double *step, carom_error *error)
{
    carom_scene *copy = NULL;
    carom_world *world = NULL;
    carom_status status = carom_scene_copy(scene, &copy, error);
    if (status == CAROM_OK) status = carom_scene_set(copy, "model", model_name(model), error);
    if (status == CAROM_OK) status = carom_world_create(copy, &world, error);
    if (status == CAROM_OK) *step = world_step_setting(world);
    carom_world_destroy(world);
    carom_scene_destroy(copy);
    return status;
}

static carom_status try_model(const carom_scene *scene, carom_world *world, Model model, Fitness *fitness, Fault *fault)
{
    *fitness = (Fitness){.can_run = true, .step = NAN};
    if (model == world->setup.model) {
        fitness->step = world_step_setting(world);
        return CAROM_OK;
    }
    Fault trial = {.language = fault->language};
    carom_status status = model_accepts(model, &world->setup, &trial);
    if (status == CAROM_OK && carom_world_body_count(world) <= MOST_BODIES_TO_TRY)
        status = start_under(scene, model, &fitness->step, &trial.error);
    if (status == CAROM_NO_MEMORY) return fail_memory(fault);
    fitness->can_run = status == CAROM_OK;
    fitness->refusal = trial.error;
    return CAROM_OK;
}

static void emit_models(Emitter *emitter, const Fitness *fitness)
{
    emit_list(emitter, "models");
    for (int model = 0; model < MODEL_COUNT; model++) {
        emit_object(emitter, NULL);
        emit_text(emitter, "name", model_name((Model)model));
        emit_flag(emitter, "can_run", fitness[model].can_run);
        emit_number(emitter, "step", fitness[model].step);
        emit_text(emitter, "reason", fitness[model].can_run ? NULL : fitness[model].refusal.message);
        emit_end(emitter);
    }
    emit_end(emitter);
}

static void write_model(Model model, const Fitness *fitness, Text *text)
{
    text_format(text, "  %s %-8s ", fitness->can_run ? "✓" : "✗", model_name(model));
    if (!fitness->can_run) {
        text_say(text, "cannot run it:\n");
        text_paragraph(text, fitness->refusal.message, 13);
    } else if (isfinite(fitness->step))
        text_say(text, "can run it, with a step of %.6g s\n", fitness->step);
    else if (model == MODEL_EVENTS)
        text_say(text, "can run it exactly, with no step\n");
    else if (model == MODEL_RIGID)
        text_say(text, "can run it, with a step that adapts\n");
    else
        text_say(text, "can run it; check with --model %s to see its step\n", model_name(model));
}

static void write_check(carom_world *world, const Fitness *fitness, Text *text)
{
    plain_title(world, text);
    plain_bodies(world, text);
    plain_heading(text, PHRASE("Models"));
    for (int model = 0; model < MODEL_COUNT; model++) write_model((Model)model, &fitness[model], text);
    plain_warnings(world, text);
    text_say(text, "\n✓ The scene is valid.\n");
}

static carom_status check(const carom_scene *scene, carom_world *world, Report *report, Fault *fault)
{
    Fitness fitness[MODEL_COUNT];
    for (int model = 0; model < MODEL_COUNT; model++)
        TRY(try_model(scene, world, (Model)model, &fitness[model], fault));
    if (report->style == CAROM_TEXT) {
        write_check(world, fitness, &report->text);
        return CAROM_OK;
    }
    TRY(result_emit(world, &report->json.emitter, fault));
    emit_models(&report->json.emitter, fitness);
    return CAROM_OK;
}

carom_status carom_world_report_check(carom_world *world, const carom_scene *scene, carom_style style,
                                      carom_write_fn *write, void *context, carom_error *error)
{
    if (!world || !scene || !write) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    Report report;
    carom_status status = report_open(&report, style, write, context, &fault);
    if (status == CAROM_OK) status = check(scene, world, &report, &fault);
    return report_close(&report, status, &fault, error);
}
