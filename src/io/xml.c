#include "io/xml.h"

#include <string.h>

void xml_text(Stream *stream, const char *text)
{
    for (; *text != '\0'; text++) {
        /* XML forbids U+FFFE and U+FFFF, even as references. */
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            stream_string(stream, "\ufffd");
            text += 2;
        } else if (strchr("&<>\"'", *text) != NULL) {
            stream_format(stream, "&#%d;", *text);
        } else {
            stream_char(stream, (unsigned char)*text < ' ' ? ' ' : *text);
        }
    }
}
