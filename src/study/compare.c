#include "study/compare.h"

#include "base/memory.h"
#include "base/random.h"
#include "study/variations.h"

enum {
    PLOT_SAMPLES = 140,
    IMPACTS_OF_AN_ENDLESS_SCENE = 20,
    /* A model that needs more effort than this, and this many times the reference's, is given up. */
    PATIENCE = 400000000,
    PATIENCE_RATIO = 300
};

static const double nudge = 1e-9;

static carom_status start_world(const Comparison *comparison, const Trial *trial, carom_world **world, Fault *fault)
{
    static const char *const step_keys[] = {[MODEL_RIGID] = "rigid.step", "spring.step", "impulse.step"};
    carom_scene *scene;
    TRY(carom_scene_copy(comparison->study->scene, &scene, &fault->error));
    carom_status status = carom_scene_set(scene, "model", model_name(trial->model), &fault->error);
    if (status == CAROM_OK && trial->given_step > 0) {
        status = scene_set_number(scene, step_keys[trial->model], trial->given_step, fault);
    }
    if (status == CAROM_OK) status = carom_world_create(scene, world, &fault->error);
    carom_scene_destroy(scene);
    TRY(status);
    if (isfinite(comparison->until)) world_set_until(*world, comparison->until);
    return carom_world_set_threads(*world, comparison->study->threads, &fault->error);
}

static carom_status advance(const Comparison *comparison, carom_world *world, Target target, Trace *trace, Fault *fault)
{
    const carom_study *study = comparison->study;
    const Trial *reference = comparison->reference;
    const double patience =
        reference != NULL ? PATIENCE + PATIENCE_RATIO * (double)reference->world->tally.effort : INFINITY;
    for (bool done = false; !done;) {
        target.pauses_at_events = trace != NULL && trace_pauses_at_events(trace, world);
        TRY(world_work(world, &target, &done, fault));
        for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;)
            TRY(trace_event(trace, world, event, fault));
        if (!done && study->monitor != NULL && !study->monitor(study->monitor_context, world_progress(world))) {
            return fail_interrupted(fault);
        }
        if (!done && (double)world->tally.effort > patience) {
            return fail(fault, CAROM_RUN_FAILED,
                        "it was given up at t = %.6g s as too slow to compare; run it alone with --model %s",
                        world->tally.time, model_name(world->setup.model));
        }
    }
    return CAROM_OK;
}

static carom_status run_traced(const Comparison *comparison, Trial *trial, Fault *fault)
{
    carom_world *world = trial->world;
    const carom_world *reference = comparison->reference != NULL ? comparison->reference->world : world;
    const double span = reference->tally.time > 0 ? reference->tally.time : comparison->until;
    carom_world_record(world, CAROM_RECORD_EVENTS);
    for (int sample = 0; world->ending == ENDING_NONE; sample++) {
        const double time = sample < 8 * PLOT_SAMPLES ? span * sample / PLOT_SAMPLES : INFINITY;
        TRY(advance(comparison, world, (Target){.time = time}, &trial->trace, fault));
        TRY(trace_sample(&trial->trace, world, true, fault));
    }
    return CAROM_OK;
}

/* That a model declines the scene, or cannot finish it, is a finding and not a failure. */
static carom_status pass_on_if_fatal(carom_status status, const Fault *own, Fault *fault)
{
    if (status != CAROM_PAUSED && status != CAROM_NO_MEMORY) return CAROM_OK;
    *fault = *own;
    return status;
}

static carom_status run_trial(const Comparison *comparison, Trial *trial, bool traced, Fault *fault)
{
    Fault own = {.language = fault->language};
    carom_world_destroy(trial->world);
    trace_release(&trial->trace);
    *trial = (Trial){.model = trial->model, .given_step = trial->given_step, .distance = {NAN, NAN}, .change = NAN};
    carom_status status = start_world(comparison, trial, &trial->world, &own);
    if (status == CAROM_OK && traced) status = run_traced(comparison, trial, &own);
    if (status == CAROM_OK) status = advance(comparison, trial->world, (Target){.time = INFINITY}, &trial->trace, &own);
    trial->completed = status == CAROM_OK;
    trial->problem = own.error;
    return pass_on_if_fatal(status, &own, fault);
}

/* Without an `until`, each model would end at a time of its own, and their states could not be set side by side. */
static double common_end(const carom_world *world)
{
    const Journal *journal = &world->journal;
    const double end = world->tally.time;
    if (isfinite(world->setup.until)) return world->setup.until;
    if (world->ending == ENDING_LIMIT) {
        const size_t impacts = IMPACTS_OF_AN_ENDLESS_SCENE;
        return journal->history_count <= impacts
                   ? 100 * world->time_scale
                   : (journal->history[impacts - 1]->event.time + journal->history[impacts]->event.time) / 2 +
                         world->time_scale / 16;
    }
    if (world->ending == ENDING_FINISHED) return aftermath_end(world);
    return 3 * end + 10 * world->time_scale;
}

static carom_status find_reference(Comparison *comparison, bool traced, Fault *fault)
{
    for (Trial *trial = comparison->trials; trial < comparison->trials + MODEL_COUNT; trial++) {
        TRY(run_trial(comparison, trial, false, fault));
        if (!trial->completed) continue;
        const Ending ending = trial->world->ending;
        comparison->until = common_end(trial->world);
        if (ending == ENDING_LIMIT) {
            journal_warn(
                &comparison->study->journal,
                "the scene has no end, so the models are compared at t = %.6g s; give --until for another time",
                comparison->until);
        }
        /* It runs again if it has to be traced, or to end at the common time. The samples of a trace are spread up to
         * `until`, so for a run that meets its stop that is set to just after then. */
        const double until = comparison->until;
        if (traced && ending_is_stop(ending)) comparison->until = trial->world->tally.time * (1 + 1e-9);
        if (traced || ending == ENDING_FINISHED || ending == ENDING_LIMIT)
            TRY(run_trial(comparison, trial, traced, fault));
        comparison->until = until;
        if (!trial->completed) continue;
        comparison->reference = trial;
        return CAROM_OK;
    }
    return CAROM_OK;
}

/* A fixed step ends a little past the common end or the last collision, so a copy of the run that ended first catches
 * up. */
static carom_status measure_distance(const Comparison *comparison, Trial *trial, Fault *fault)
{
    carom_world *reference = comparison->reference->world, *caught_up = NULL;
    const bool reference_first = reference->tally.time <= trial->world->tally.time;
    carom_world *earlier = reference_first ? reference : trial->world,
                *later = reference_first ? trial->world : reference;
    carom_status status = CAROM_OK;
    const bool can_go_on = earlier->ending == ENDING_UNTIL || earlier->ending == ENDING_COLLISIONS;
    if (can_go_on && later->ending == earlier->ending && earlier->tally.time < later->tally.time) {
        TRY(carom_world_copy(earlier, &caught_up, &fault->error));
        caught_up->setup.stop.collisions = 0;
        caught_up->ending = ENDING_NONE;
        carom_world_record(caught_up, CAROM_RECORD_NONE);
        status = carom_world_advance(caught_up, later->tally.time, &fault->error);
    }
    if (status == CAROM_OK) trial->distance = distance_between(caught_up != NULL ? caught_up : earlier, later);
    carom_world_destroy(caught_up);
    trial->parting = first_parting(comparison, trial);
    return status == CAROM_NO_MEMORY ? status : CAROM_OK;
}

static carom_status nudge_velocities(carom_world *world, double size, Fault *fault)
{
    const size_t count = carom_world_body_count(world) * world->setup.dimension;
    double *velocities = allocate(count, sizeof *velocities);
    if (velocities == NULL) return fail_memory(fault);
    Random random = random_stream(world->setup.seed, 0, 0);
    carom_status status = carom_world_read(world, CAROM_VELOCITY, velocities, count, &fault->error);
    for (size_t i = 0; i < count; i++) {
        const Body body = world_body_at(world, i / world->setup.dimension);
        if (!setup_kind(&world->setup, &body)->fixed) velocities[i] += size * random_between(&random, -1, 1);
    }
    if (status == CAROM_OK) status = carom_world_write(world, CAROM_VELOCITY, velocities, count, &fault->error);
    release(velocities);
    return status;
}

/* Chaos is measured, not guessed: the reference runs again from a start that differs in the ninth digit. */
static carom_status probe_chaos(Comparison *comparison, Fault *fault)
{
    Fault own = {.language = fault->language};
    carom_world *world = NULL;
    carom_status status = start_world(comparison, comparison->reference, &world, &own);
    if (status == CAROM_OK) status = nudge_velocities(world, nudge * comparison->speed, &own);
    if (status == CAROM_OK) status = advance(comparison, world, (Target){.time = INFINITY}, NULL, &own);
    if (status == CAROM_OK) {
        comparison->amplification =
            distance_between(comparison->reference->world, world).velocity / (nudge * comparison->speed);
    }
    carom_world_destroy(world);
    return pass_on_if_fatal(status, &own, fault);
}

static carom_status read_steps(const carom_study *study, Variations *grid, Fault *fault)
{
    const char *steps = study_setting(study, "steps", 0);
    if (steps == NULL) return CAROM_OK;
    Text specification = {0};
    text_format(&specification, "impulse.step=%s", steps);
    const carom_status status =
        specification.failed ? fail_memory(fault) : variations_add(grid, study->scene, specification.bytes, fault);
    text_release(&specification);
    TRY(status);
    for (size_t i = 0; i < grid->run_count; i++) {
        if (grid->run_count <= MOST_STEPS && variation_number(&grid->keys[0], i) > 0) continue;
        return fail(fault, CAROM_BAD_INPUT,
                    "cannot use the steps '%s'; give up to %d positive times, such as 0.01,0.005", steps, MOST_STEPS);
    }
    return CAROM_OK;
}

static void add_step_trials(Comparison *comparison, const Variations *steps)
{
    for (Model model = MODEL_RIGID; model < (Model)MODEL_COUNT; model++) {
        const Setup *setup = &comparison->reference->world->setup;
        Fault declined = {0};
        if ((model == MODEL_RIGID && !setup->rigid.rk4) || model_accepts(model, setup, &declined) != CAROM_OK) continue;
        for (size_t i = 0; i < steps->run_count; i++) {
            comparison->trials[comparison->trial_count++] =
                (Trial){.model = model, .given_step = variation_number(&steps->keys[0], i)};
        }
    }
}

static carom_status run_the_rest(Comparison *comparison, bool traced, Fault *fault)
{
    bool any_apart = false;
    find_scales(comparison);
    for (size_t i = comparison->reference - comparison->trials + 1; i < comparison->trial_count; i++) {
        Trial *trial = &comparison->trials[i], *before = trial - 1;
        TRY(run_trial(comparison, trial, traced && i < MODEL_COUNT, fault));
        if (!trial->completed) continue;
        TRY(measure_distance(comparison, trial, fault));
        any_apart |= ends_apart(comparison, trial);
        if (i > MODEL_COUNT && before->model == trial->model && before->completed) {
            trial->change = distance_between(before->world, trial->world).velocity;
        }
    }
    return any_apart && comparison->reference->world->setup.dimension > 1 ? probe_chaos(comparison, fault) : CAROM_OK;
}

/* If every model declines the scene, the fault is the scene's. */
static carom_status check_some_model_started(const Comparison *comparison, Fault *fault)
{
    for (size_t i = 0; i < MODEL_COUNT; i++) {
        if (comparison->trials[i].world != NULL) return CAROM_OK;
    }
    carom_world *world = NULL;
    if (carom_world_create(comparison->study->scene, &world, &fault->error) == CAROM_OK)
        fault->error = comparison->trials[0].problem;
    carom_world_destroy(world);
    return fault->error.status;
}

static carom_status compare(Comparison *comparison, const Variations *steps, Report *report, Fault *fault)
{
    const bool traced = study_has(comparison->study, "plot");
    const Document *document = &comparison->study->scene->document;
    if (node_given(document, document->nodes, "stages"))
        return fail(fault, CAROM_BAD_INPUT, "compare cannot follow stages; run the scene under each model instead");
    TRY(find_reference(comparison, traced, fault));
    TRY(check_some_model_started(comparison, fault));
    File *plot = NULL;
    Stream stream;
    if (comparison->reference != NULL) {
        TRY(study_open_plot(comparison->study, &comparison->reference->world->setup, &plot, &stream, fault));
        add_step_trials(comparison, steps);
        const carom_status status = run_the_rest(comparison, traced, fault);
        if (status == CAROM_OK && plot != NULL) comparison_plot(comparison, &stream);
        TRY(file_close(plot, status, fault));
    } else {
        journal_warn(&comparison->study->journal, "no model could finish the scene, so there is nothing to compare");
    }
    return report->style == CAROM_JSON ? comparison_emit(comparison, &report->json.emitter, fault)
                                       : comparison_write(comparison, &report->text, fault);
}

static carom_status run(carom_study *study, Report *report, Fault *fault)
{
    Comparison *comparison = allocate(1, sizeof *comparison);
    if (comparison == NULL) return fail_memory(fault);
    comparison->study = study;
    comparison->until = INFINITY;
    comparison->amplification = NAN;
    comparison->trial_count = MODEL_COUNT;
    for (Model model = 0; model < (Model)MODEL_COUNT; model++) comparison->trials[model].model = model;
    Variations steps = {0};
    carom_status status = read_steps(study, &steps, fault);
    if (status == CAROM_OK) status = compare(comparison, &steps, report, fault);
    variations_release(&steps);
    for (size_t i = 0; i < comparison->trial_count; i++) {
        carom_world_destroy(comparison->trials[i].world);
        trace_release(&comparison->trials[i].trace);
    }
    release(comparison);
    return status;
}

const StudyType compare_study = {"compare", {{"steps", false}, {"plot", false}}, run};
