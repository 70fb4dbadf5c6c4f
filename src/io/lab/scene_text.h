/* A scene as text again. */
#pragma once

#include "base/text.h"
#include "scene/scene.h"

/* Appends the text that the scene was read from or, if it has been changed since, YAML that means the same.
 * `dimension` is that of the scene's worlds. */
void scene_text(const carom_scene *scene, int dimension, Text *text);
