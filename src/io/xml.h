/* Users' text inside XML, SVG or HTML. */
#pragma once

#include "io/stream.h"

/* Safe between tags and inside a quoted attribute. Control characters, which XML forbids, become spaces. */
void xml_text(Stream *stream, const char *text);
