/* The report of `carom check`: a scene at time 0, which models can run it, and what a run of it will do.
 *
 * The table of features says what a model refuses. What it meets on the way, such as a pile, only running can show, so
 * each model gets a short trial. Runs are deterministic, so the real one does just what its trial did. */
#include "io/report/plain.h"
#include "io/report/report.h"
#include "io/report/result.h"
#include "world/trial.h"

/* Past this, the models are only asked whether they accept the scene, and none is tried. */
enum { MOST_BODIES_TO_TRY = 50000 };

/* The scene's own model gets about half a second, which is enough to see most hand-overs. */
enum { OWN_TRIAL_EFFORT = 10000000, OTHER_TRIAL_EFFORT = 2000000 };

typedef struct {
    bool can_run;
    double step;    /* NaN if it has no fixed step, or was not started. */
    double reached; /* How far its trial got without reaching the end, or NaN. */
    carom_error refusal;
} Fitness;

typedef struct {
    const carom_scene *scene;
    carom_world *world;
    carom_world *forecast; /* The scene as it is, after its trial. NULL if it is too large to try. */
    Fitness fitness[MODEL_COUNT];
} Check;

static bool is_tried(const Check *check)
{
    return carom_world_body_count(check->world) <= MOST_BODIES_TO_TRY;
}

static carom_status start_under(const carom_scene *scene, Model model, carom_world **world, carom_error *error)
{
    carom_scene *copy = NULL;
    carom_status status = carom_scene_copy(scene, &copy, error);
    if (status == CAROM_OK) status = carom_scene_set(copy, "model", model_name(model), error);
    if (status == CAROM_OK) status = carom_world_create(copy, world, error);
    carom_scene_destroy(copy);
    return status;
}

static void judge_by_trial(const carom_world *trial, Fitness *fitness)
{
    fitness->can_run = trial->ending != ENDING_FAILURE;
    fitness->refusal = trial->failure;
    if (trial->ending == ENDING_NONE) fitness->reached = trial->tally.time;
}

static carom_status try_model(const Check *check, Model model, Fitness *fitness, Fault *fault)
{
    const Setup *setup = &check->world->setup;
    const bool is_own = model == setup->model;
    *fitness = (Fitness){.can_run = true, .step = is_own ? world_step_setting(check->world) : NAN, .reached = 0};
    Fault declined = {.language = fault->language};
    carom_status status = model_accepts(model, setup, &declined);
    if (status == CAROM_OK && !is_tried(check)) return CAROM_OK;

    fitness->reached = NAN;
    if (is_own && !setup->automatic) {
        judge_by_trial(check->forecast, fitness);
        return CAROM_OK;
    }
    carom_world *trial = NULL;
    if (status == CAROM_OK) status = start_under(check->scene, model, &trial, &declined.error);
    fitness->can_run = false;
    fitness->refusal = declined.error;
    if (status == CAROM_OK) {
        fitness->step = world_step_setting(trial);
        status = trial_run(trial, OTHER_TRIAL_EFFORT, fault);
        judge_by_trial(trial, fitness);
    }
    carom_world_destroy(trial);
    return status == CAROM_NO_MEMORY ? fail_memory(fault) : CAROM_OK;
}

static carom_status try_all(Check *check, Fault *fault)
{
    if (is_tried(check)) {
        TRY(carom_world_create(check->scene, &check->forecast, &fault->error));
        TRY(trial_run(check->forecast, OWN_TRIAL_EFFORT, fault));
    }
    for (int model = 0; model < MODEL_COUNT; model++)
        TRY(try_model(check, (Model)model, &check->fitness[model], fault));
    return CAROM_OK;
}

/* ---- As JSON ---- */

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

static void emit_forecast(Emitter *emitter, const carom_world *forecast)
{
    if (forecast == NULL) {
        emit_text(emitter, "forecast", NULL);
        return;
    }
    emit_object(emitter, "forecast");
    emit_text(emitter, "model", carom_world_model(forecast));
    result_emit_handovers(forecast, emitter);
    emit_number(emitter, "time", carom_world_time(forecast));
    emit_text(emitter, "stopped_by", carom_world_stopped_by(forecast));
    emit_text(emitter, "failure", forecast->ending == ENDING_FAILURE ? forecast->failure.message : NULL);
    emit_end(emitter);
}

/* ---- For people ---- */

/* Piles form only where something presses bodies together, or takes their energy. */
static bool may_pile_up(const Setup *setup)
{
    return !vec3_is_zero(setup->gravity) || scene_is_lossy(setup);
}

static void write_ignored(const Setup *setup, Model model, Text *text)
{
    const FeatureSet ignored = features_with(features_of(setup), model, SUPPORT_IGNORED);
    for (SceneFeature feature = FEATURE_NONE; feature < FEATURE_COUNT; feature++) {
        if (!(ignored & feature_bit(feature))) continue;
        text_format(text, "%13s", "");
        text_say(text, "but it ignores %s\n", feature_name(feature));
    }
}

static void write_model(const Setup *setup, Model model, const Fitness *fitness, Text *text)
{
    text_format(text, "  %s %-8s ", fitness->can_run ? "✓" : "✗", model_name(model));
    if (!fitness->can_run) {
        text_say(text, "cannot run it:\n");
        text_paragraph(text, fitness->refusal.message, 13);
        return;
    }
    if (model_is_exact(model) && !isnan(fitness->reached) && may_pile_up(setup))
        text_say(text, "can start it, but stops or crawls if a pile forms after t = %.3g s\n", fitness->reached);
    else if (isfinite(fitness->step))
        text_say(text, "can run it, with a step of %.6g s\n", fitness->step);
    else if (model == MODEL_EVENTS)
        text_say(text, "can run it exactly, with no step\n");
    else if (model == MODEL_RIGID)
        text_say(text, "can run it, with a step that adapts\n");
    else
        text_say(text, "can run it; check with --model %s to see its step\n", model_name(model));
    write_ignored(setup, model, text);
}

static carom_status write_trial(carom_world *forecast, Text *text, Fault *fault)
{
    const double time = carom_world_time(forecast);
    plain_handovers(forecast, 2, text);
    if (forecast->ending == ENDING_FAILURE) {
        text_say(text, "  It cannot go on past t = %.6g s:\n", time);
        text_paragraph(text, forecast->failure.message, 4);
    } else if (forecast->ending == ENDING_NONE) {
        text_say(text, "  A short trial got as far as t = %.6g s.\n", time);
    } else {
        text_say(text, "  It ends at t = %.6g s.\n", time);
    }
    const carom_audit *audit;
    TRY(carom_world_audit(forecast, &audit, &fault->error));
    if (audit->passed) return CAROM_OK;
    text_say(text, "  Its audit fails:\n");
    text_paragraph(text, audit->first_failure, 4);
    return CAROM_OK;
}

static carom_status write_check(const Check *check, Text *text, Fault *fault)
{
    const Setup *setup = &check->world->setup;
    plain_title(check->world, text);
    plain_bodies(check->world, text);
    plain_heading(text, PHRASE("Models"));
    for (int model = 0; model < MODEL_COUNT; model++) write_model(setup, (Model)model, &check->fitness[model], text);

    plain_heading(text, PHRASE("What will happen"));
    text_say(text, "  The run starts under the %s model.\n", model_name(setup->model));
    if (check->forecast != NULL) TRY(write_trial(check->forecast, text, fault));
    const carom_world *latest = check->forecast != NULL ? check->forecast : check->world;
    if (latest->ending == ENDING_NONE && host_hands_over(&latest->host, FEATURE_PILE) && may_pile_up(setup))
        text_say(text, "  If a pile forms later, a stepped model will take over.\n");
    plain_warnings(check->world, text);
    text_say(text, "\n✓ The scene is valid.\n");
    return CAROM_OK;
}

static carom_status report_check(Check *check, Report *report, Fault *fault)
{
    TRY(try_all(check, fault));
    if (report->style == CAROM_TEXT) return write_check(check, &report->text, fault);
    TRY(result_emit(check->world, &report->json.emitter, fault));
    emit_models(&report->json.emitter, check->fitness);
    emit_forecast(&report->json.emitter, check->forecast);
    return CAROM_OK;
}

carom_status carom_world_report_check(carom_world *world, const carom_scene *scene, carom_style style,
                                      carom_write_fn *write, void *context, carom_error *error)
{
    if (!world || !scene || !write) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    Check check = {.scene = scene, .world = world};
    Report report;
    carom_status status = report_open(&report, style, write, context, &fault);
    if (status == CAROM_OK) status = report_check(&check, &report, &fault);
    carom_world_destroy(check.forecast);
    return report_close(&report, status, &fault, error);
}
