/* The readers that a scene's builder is given. */
#pragma once

#include "scene/scene.h"

extern const FileReaders file_readers;
