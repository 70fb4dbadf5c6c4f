/* usage: fuzz_replay inputs/TARGET/FILE...
 * Runs each file through the target that its folder is named after. */
#include "base/text.h"
#include "targets.h"
#include <libgen.h>
#include <stdio.h>

static void replay(char *path)
{
    fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rb");
    PROMISE(file != NULL);
    Text bytes = {0};
    char piece[4096];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;) text_append(&bytes, piece, length);
    fclose(file);

    FuzzTarget *target = fuzz_target_named(basename(dirname(path)));
    PROMISE(target != NULL && !bytes.failed);
    PROMISE(target(text_string(&bytes), bytes.length));
    text_release(&bytes);
}

int main(int count, char **paths)
{
    PROMISE(count > 1);
    for (int i = 1; i < count; i++) replay(paths[i]);
    return 0;
}
