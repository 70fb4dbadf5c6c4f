#include "world/engines.h"
#include "engines/events/events.h"
#include "engines/impulse/impulse.h"
#include "engines/rigid/rigid.h"
#include "engines/spring/spring.h"

const EngineType *engine_type(Model model)
{
    static const EngineType *const types[MODEL_COUNT] = {
        [MODEL_EVENTS] = &events_engine,
        [MODEL_RIGID] = &rigid_engine,
        [MODEL_SPRING] = &spring_engine,
        [MODEL_IMPULSE] = &impulse_engine,
    };
    return types[model];
}

carom_status model_accepts(Model model, const Setup *setup, Fault *fault)
{
    return engine_type(model)->accepts(setup, fault);
}

static bool is_used(const Setup *setup, uint32_t material, bool by_walls_too)
{
    for (size_t i = 0; i < setup->kind_count; i++) {
        if (setup->kinds[i].material == material) return true;
    }
    for (size_t i = 0; by_walls_too && i < setup->wall_count; i++) {
        if (setup->walls[i].material == material) return true;
    }
    return false;
}

/* Only the materials that something is made of count. */
static bool has_friction(const Setup *setup)
{
    for (uint32_t a = 0; a < setup->material_count; a++) {
        if (!is_used(setup, a, false)) continue;
        for (uint32_t b = 0; b < setup->material_count; b++) {
            const ContactLaw *law = setup_law(setup, a, b);
            if ((law->friction > 0 || law->static_friction > 0) && is_used(setup, b, true)) return true;
        }
    }
    return false;
}

Model model_by_default(const Setup *setup)
{
    if (setup->dimension != 2) return MODEL_EVENTS;
    for (size_t i = 0; i < setup->kind_count; i++) {
        if (setup->kinds[i].vertex_count > 0) return MODEL_RIGID;
    }
    return !vec3_is_zero(setup->gravity) && has_friction(setup) ? MODEL_RIGID : MODEL_EVENTS;
}

void suggest_models(const Setup *setup, Fault *fault)
{
    Text able = {0};
    for (Model model = 0; model < (Model)MODEL_COUNT; model++) {
        Fault ignored = {0};
        if (model_accepts(model, setup, &ignored) != CAROM_OK) continue;
        text_format(&able, "%s%s", able.length > 0 ? ", " : "", model_name(model));
    }
    const carom_error refusal = fault->error;
    if (able.length > 0) {
        fail(fault, refusal.status, "%s (models that can run this scene: %s)", refusal.message, able.bytes);
        fault->error.line = refusal.line;
        fault->error.column = refusal.column;
    }
    text_release(&able);
}
