/* libyaml keeps to YAML 1.1, and the lab's parser to 1.2. This rewrites the forms that only the second has: a bracket
 * or comma straight after a key's colon, any character in an anchor, and a tab after a dash. */
#pragma once

#include "base/text.h"

/* From this place in the new text on, the rest of its line lies `shift` columns further right. All count from 0. */
typedef struct {
    size_t line, column, shift;
} ColumnShift;

typedef struct {
    Text text; /* Empty unless it differs. */
    ColumnShift *shifts;
    size_t shift_count, shift_capacity;
    bool differs;
} WidenedYaml;

/* Fills a zeroed one. Returns false when out of memory; release it even then. */
bool yaml_widen(const char *text, size_t length, WidenedYaml *widened);
void widened_yaml_release(WidenedYaml *widened);

/* The column in the original text. */
size_t widened_yaml_column(const WidenedYaml *widened, size_t line, size_t column);

/* Gives an anchor of the new text its original name, in place. */
void widened_yaml_restore_anchor(char *name);
