/* A table of measures for all free bodies, and again for those of each material. Each part is an output of its own,
 * whose lines are passed on behind the material's name. */
#include "base/memory.h"
#include "io/csv.h"
#include "io/measures/measures.h"
#include <string.h>

typedef struct {
    Output output;
    Output *whole;
    bool has_headed, is_in_line;
} Part;

typedef struct {
    Part *parts;
    size_t count;
} Split;

static const char *name_of(const Part *part)
{
    if (!part->has_headed) return "material";
    if (part->output.material == 0) return "all";
    const char *name = part->output.world->setup.materials[part->output.material - 1].name;
    return name != NULL ? name : "default";
}

/* Only the first part's heading is kept. */
static bool pass_on(void *context, const char *bytes, size_t length)
{
    Part *part = context;
    Stream *stream = &part->whole->stream;
    for (const char *next = bytes; next < bytes + length; next++) {
        if (part->has_headed || part->output.material == 0) {
            if (!part->is_in_line) {
                csv_text(stream, name_of(part));
                stream_char(stream, ',');
            }
            stream_char(stream, *next);
        }
        part->is_in_line = *next != '\n';
        part->has_headed |= *next == '\n';
    }
    return true;
}

static bool has_free_bodies(const Setup *setup, size_t material)
{
    for (size_t k = 0; k < setup->kind_count; k++)
        if (setup->kinds[k].material == material && !setup->kinds[k].fixed) return true;
    return false;
}

static bool add_part(Output *whole, size_t material)
{
    Split *split = whole->state;
    Part *part = &split->parts[split->count++];
    *part = (Part){.whole = whole,
                   .output = {.type = whole->split_type,
                              .world = whole->world,
                              .state = allocate(whole->split_type->state_size, 1),
                              .note_version = whole->note_version,
                              .material = material}};
    return part->output.state != NULL && stream_open(&part->output.stream, pass_on, part);
}

static bool make_parts(Output *whole)
{
    const Setup *setup = &whole->world->setup;
    Split *split = whole->state;
    split->parts = allocate(setup->material_count + 1, sizeof *split->parts);
    if (split->parts == NULL || !add_part(whole, 0)) return false;
    for (size_t k = 0; k < setup->material_count; k++)
        if (has_free_bodies(setup, k) && !add_part(whole, k + 1)) return false;
    return true;
}

static carom_status call_each(Output *whole, carom_status (*call)(Output *, Fault *), Fault *fault)
{
    const Split *split = whole->state;
    for (size_t k = 0; k < split->count && call != NULL; k++) {
        Output *output = &split->parts[k].output;
        output->samples = whole->samples;
        output->closing = whole->closing;
        TRY(call(output, fault));
        TRY(stream_check(&output->stream, fault));
    }
    return CAROM_OK;
}

static carom_status accepts(const Output *whole, Fault *fault)
{
    return whole->split_type->accepts != NULL ? whole->split_type->accepts(whole, fault) : CAROM_OK;
}

static carom_status begin(Output *whole, Fault *fault)
{
    return make_parts(whole) ? call_each(whole, whole->split_type->begin, fault) : fail_memory(fault);
}

static carom_status sample(Output *whole, Fault *fault)
{
    return call_each(whole, whole->split_type->sample, fault);
}

static void take_blow(Output *whole, const Blow *blow)
{
    const Split *split = whole->state;
    if (whole->split_type->blow != NULL) whole->split_type->blow(&split->parts[0].output, blow);
}

static carom_status end(Output *whole, Fault *fault)
{
    return call_each(whole, whole->split_type->end, fault);
}

static void transfer(Archive *archive, Output *whole)
{
    const Split *split = whole->state;
    if (split->parts == NULL && !archive_allocated(archive, make_parts(whole))) return;
    for (Part *part = split->parts; part < split->parts + split->count; part++) {
        archive_bool(archive, &part->has_headed);
        whole->split_type->transfer(archive, &part->output);
    }
}

static void release_parts(Output *whole)
{
    Split *split = whole->state;
    for (size_t k = 0; k < split->count; k++) {
        Output *output = &split->parts[k].output;
        if (output->state != NULL && output->type->release != NULL) output->type->release(output);
        release(output->state);
        stream_release(&output->stream);
    }
    release(split->parts);
    *split = (Split){0};
}

const OutputType output_by_material = {.state_size = sizeof(Split),
                                       .accepts = accepts,
                                       .begin = begin,
                                       .sample = sample,
                                       .blow = take_blow,
                                       .end = end,
                                       .transfer = transfer,
                                       .release = release_parts};
