/* A ParaView collection: NAME.pvd lists the times of files beside it, NAME_000000.vtp, NAME_000001.vtp and so on.
 * The first three functions are those of an OutputType. */
#pragma once

#include "io/output/output.h"

carom_status collection_accepts(const Output *output, Fault *fault);
carom_status collection_begin(Output *output, Fault *fault);
carom_status collection_end(Output *output, Fault *fault);

/* Appends NAME. */
void collection_stem(const Output *output, Text *path);

/* Has `write` fill the file of the present sample, and lists it. */
typedef carom_status MemberWriter(const Output *output, Stream *stream, Fault *fault);
carom_status collection_add(Output *output, const char *extension, MemberWriter *write, Fault *fault);
