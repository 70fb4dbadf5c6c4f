/* The border between the library and the lab's worker, which lab/src/worker/library.ts keeps from the other side.
 * Only the WebAssembly build compiles this folder. */
#pragma once

#include "io/report/report.h"
#include "math/vec3.h"
#include "scene/document_builder.h"

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) page_##name
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define IMPORT(name) page_##name
#define EXPORT(name) name
#endif

/* An exported function answers through page_write, or fails through page_fail. */
void IMPORT(write)(const void *bytes, size_t length);
void IMPORT(fail)(const char *message, int line, int column);

/* Parses a text, calling web_push for each token and web_refuse_syntax at an error. Returns their first failure. */
carom_status IMPORT(read_yaml)(const char *text, size_t length, DocumentBuilder *builder);

/* The files that came with the scene. The length is -1 if there is none of that path. */
int IMPORT(file_length)(const char *path);
void IMPORT(copy_file)(const char *path, char *bytes);

/* page_write as a carom_write_fn. */
bool answer(void *context, const char *bytes, size_t length);

/* Passes a failure on to the page, and says whether there was none. */
bool succeeded(carom_status status, const carom_error *error);

/* Answers with the members that `emit` gives, as one JSON object. */
typedef carom_status Members(void *subject, Emitter *emitter, Fault *fault);
bool answer_object(Members *emit, void *subject, Language language);

static inline void emit_vec3(Emitter *emitter, const char *key, Vec3 vector)
{
    emit_vector(emitter, key, vector.axis, 3);
}
