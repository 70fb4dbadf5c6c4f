/* The YAML parser. The browser links its own yaml_read in place of yaml_reader.c, which alone uses libyaml. */
#pragma once

#include "scene/document_builder.h"

DocumentParser yaml_read;
