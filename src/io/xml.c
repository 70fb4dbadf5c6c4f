#include "io/xml.h"

#include <string.h>

void xml_text(Stream *stream, const char *text)
{
    for (; *text != '\0'; text++) {
        if (strchr("&<>\"'", *text) != NULL) {
            stream_format(stream, "&#%d;", *text);
        } else {
            stream_char(stream, (unsigned char)*text < ' ' ? ' ' : *text);
        }
    }
}
