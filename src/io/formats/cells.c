#include "io/formats/cells.h"

#include "base/memory.h"

char cells_delimiter(Span header)
{
    static const char delimiters[] = "\t;,|";
    size_t counts[sizeof delimiters] = {0}, best = 0;
    bool quoted = false;
    int depth = 0;
    header = span_trim(header);
    for (const char *at = header.start; at < header.end; at++) {
        quoted ^= *at == '"';
        if (!quoted) depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        const char *found = strchr(delimiters, *at);
        if (found != NULL && !quoted && depth <= 0) counts[found - delimiters]++;
    }
    /* Beside another delimiter, tabs only line the columns up. */
    if (counts[1] >= counts[0] || counts[2] >= counts[0]) counts[0] = 0;
    for (size_t i = 1; delimiters[i] != '\0'; i++)
        if (counts[i] > counts[best]) best = i;
    return counts[best] > 0 ? delimiters[best] : ' ';
}

/* Works in place: what is kept is never longer than what has been read. */
typedef struct {
    char *in, *out;
    const char *end;
    char delimiter;
} Splitter;

static bool at_delimiter(const Splitter *splitter)
{
    if (splitter->delimiter != ' ') return *splitter->in == splitter->delimiter;
    return is_blank(splitter->in[0]) && splitter->in[1] != '(' && splitter->in[1] != '[';
}

/* Returns whether the quote was closed. */
static bool copy_quoted(Splitter *splitter)
{
    for (splitter->in++; splitter->in < splitter->end; *splitter->out++ = *splitter->in++)
        if (*splitter->in == '"' && *++splitter->in != '"') return true;
    return false;
}

static Span take_cell(Splitter *splitter, bool *unclosed)
{
    while (splitter->in < splitter->end && is_blank(*splitter->in) &&
           (splitter->delimiter == ' ' || !at_delimiter(splitter)))
        splitter->in++;
    char *start = splitter->out = splitter->in;
    if (*splitter->in == '"') *unclosed = !copy_quoted(splitter);
    while (splitter->in < splitter->end && !at_delimiter(splitter)) *splitter->out++ = *splitter->in++;
    const Span cell = span_trim((Span){start, splitter->out});
    start[cell.end - start] = '\0';
    return cell;
}

void cells_split(Cells *cells, Span record, char delimiter)
{
    text_clear(&cells->bytes);
    text_append(&cells->bytes, record.start, span_length(record));
    cells->count = 0;
    cells->unclosed = false;
    if (cells->bytes.failed) return;
    Splitter splitter = {
        .in = cells->bytes.bytes, .end = cells->bytes.bytes + cells->bytes.length, .delimiter = delimiter};
    for (; splitter.in <= splitter.end; splitter.in++) {
        if (cells->count == cells->capacity && !RESERVE(cells->items, cells->capacity, cells->count + 1)) {
            cells->bytes.failed = true;
            return;
        }
        cells->items[cells->count++] = take_cell(&splitter, &cells->unclosed);
    }
}

void cells_release(Cells *cells)
{
    text_release(&cells->bytes);
    release(cells->items);
    *cells = (Cells){0};
}

size_t cells_width(const Cells *cells)
{
    size_t width = cells->count;
    while (width > 0 && span_is_empty(cells->items[width - 1])) width--;
    return width;
}
