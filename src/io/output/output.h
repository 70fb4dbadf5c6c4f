/* The interface that each output of a run implements. Add a new one to the table in io/output/kinds.c.
 *
 *     a new run:      begin     (sample | event)...  [transfer]  sample if due  end  release
 *     a resumed one:  transfer  (sample | event)...  [transfer]  sample if due  end  release
 *
 * A checkpoint notes how long the stream is, and a resumed run cuts the file back to that. So whatever the closing
 * sample and `end` wrote is gone, and the output carries on as if it had never stopped. receipt.c says
 * when a file is not cut. */
#pragma once

#include "io/stream.h"
#include "world/world.h"

typedef struct OutputType OutputType;

typedef struct {
    const OutputType *type;
    carom_world *world;
    Stream stream;                /* The run flushes it, checks it and closes it. */
    const char *path;             /* NULL if the stream goes to a callback. */
    bool is_regular_file;         /* And not a device or a pipe. */
    void *state;                  /* The type's state_size bytes, zeroed at first. */
    uint64_t samples;             /* How many it has been given before this one. */
    bool closing;                 /* This sample is at the run's end, off the regular times. */
    int note_version;             /* While loading, that of what `transfer` reads. Release 1.0.0 wrote 1. */
    const OutputType *split_type; /* That of its parts, if it is split by material. */
    size_t material;              /* In such a part, 1 + the index of the material. 0 for all bodies. */
} Output;

/* Any function may be NULL. */
struct OutputType {
    size_t state_size;
    bool has_side_files;     /* It writes other files beside its own. */
    bool splits_by_material; /* It is a CSV table that `measure.by_material` repeats for each. */

    /* Refuses a world or a path that it cannot serve. It is called before any file is touched, and has no stream. */
    carom_status (*accepts)(const Output *output, Fault *fault);

    carom_status (*begin)(Output *output, Fault *fault);

    /* The world is at one of the sampling times, the first of which is the start. */
    carom_status (*sample)(Output *output, Fault *fault);

    /* Every event, in order, before any later sample. The world may already be past it. */
    carom_status (*event)(Output *output, const carom_event *event, Fault *fault);

    /* While this holds, the world is paused just after each event, or at the end of its step, for `event` to read. */
    bool (*pauses_at_events)(const Output *output);

    /* As `event`, for every impulse between bodies in an impact, if the scene measures its stress. */
    void (*impulse)(Output *output, const PairImpulse *pair);

    /* Also after a signal or a failed run. */
    carom_status (*end)(Output *output, Fault *fault);

    /* Saves or loads the state. When loading, `world` is set and the stream is not yet open. */
    void (*transfer)(Archive *archive, Output *output);

    /* Frees what the state points to. It must be safe on a zeroed or half-loaded one. */
    void (*release)(Output *output);
};

typedef struct {
    const char *kind;   /* As in carom_run_add_file. */
    const char *format; /* An extension. The first row of a kind is its usual format. Checkpoints store both names. */
    const OutputType *type;
} OutputKind;

/* `format` may be NULL for the usual one. */
carom_status output_kind_find(const char *kind, const char *format, const OutputKind **found, Fault *fault);

/* Whether it promises no format, as none or "txt" does. */
bool extension_is_neutral(const char *extension);

/* By the path's extension, less ".gz". */
carom_status output_kind_for_path(const char *kind, const char *path, const OutputKind **found, Fault *fault);
