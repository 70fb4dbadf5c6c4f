#include "io/yaml_widening.h"

#include "base/memory.h"
#include <string.h>

/* A byte that libyaml does not allow in an anchor becomes this and two hexadecimal digits. */
#define ESCAPE "-_-"
static const char hex_digits[] = "0123456789ABCDEF";

typedef struct {
    const char *at, *end;
    const char *unwritten; /* From here up to `at` the text stays as it is, and is not in the new one yet. */
    WidenedYaml *out;
    size_t line, column, shift; /* In the new text. */
    size_t depth;               /* Of brackets and braces. */
    size_t indent;              /* The column of the latest key or dash outside those. */
} Scanner;

/* Beyond the end it is a line end. */
static char peek(const Scanner *scanner, size_t ahead)
{
    return ahead < (size_t)(scanner->end - scanner->at) ? scanner->at[ahead] : '\n';
}

static bool is_among(char character, const char *set)
{
    return character != '\0' && strchr(set, character) != NULL;
}

static bool is_space(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static bool is_flow_indicator(char character)
{
    return character == ',' || character == '[' || character == ']' || character == '{' || character == '}';
}

static bool at_line_end(const Scanner *scanner)
{
    return peek(scanner, 0) == '\r' || peek(scanner, 0) == '\n';
}

static void write_kept(Scanner *scanner)
{
    text_append(&scanner->out->text, scanner->unwritten, (size_t)(scanner->at - scanner->unwritten));
}

static void keep(Scanner *scanner)
{
    if (scanner->at == scanner->end) return;
    const char byte = *scanner->at++;
    scanner->column += !is_continuation_byte(byte);
    if (byte != '\n' && (byte != '\r' || peek(scanner, 0) == '\n')) return;
    scanner->line++;
    scanner->column = scanner->shift = 0;
}

/* Writes `text` in place of the next `length` bytes, which are at most one. */
static void replace(Scanner *scanner, size_t length, const char *text)
{
    WidenedYaml *out = scanner->out;
    scanner->shift += strlen(text) - (length > 0 && !is_continuation_byte(*scanner->at));
    scanner->column += strlen(text);
    write_kept(scanner);
    scanner->at += length;
    scanner->unwritten = scanner->at;
    text_append(&out->text, text, strlen(text));
    out->differs = true;
    if (RESERVE(out->shifts, out->shift_capacity, out->shift_count + 1))
        out->shifts[out->shift_count++] = (ColumnShift){scanner->line, scanner->column, scanner->shift};
    else
        out->text.failed = true;
}

static void scan_rest_of_line(Scanner *scanner)
{
    while (!at_line_end(scanner)) keep(scanner);
}

static void scan_quoted(Scanner *scanner)
{
    const char quote = *scanner->at;
    for (keep(scanner); scanner->at < scanner->end && *scanner->at != quote; keep(scanner))
        if (quote == '"' && *scanner->at == '\\') keep(scanner);
    keep(scanner);
}

/* Its lines are those that are blank, or indented beyond its key. */
static void scan_block_text(Scanner *scanner)
{
    do {
        scan_rest_of_line(scanner);
        while (scanner->at < scanner->end && is_among(*scanner->at, " \r\n")) keep(scanner);
    } while (scanner->at < scanner->end && scanner->column > scanner->indent);
}

static void scan_anchor(Scanner *scanner)
{
    for (keep(scanner); !is_among(peek(scanner, 0), " \t\r\n,[]{}");) {
        const unsigned char byte = (unsigned char)*scanner->at, letter = byte | 0x20;
        char escaped[] = ESCAPE "00";
        escaped[sizeof ESCAPE - 1] = hex_digits[byte / 16];
        escaped[sizeof ESCAPE] = hex_digits[byte % 16];
        if (byte < ' ' || (letter >= 'a' && letter <= 'z') || is_among((char)byte, "0123456789_-"))
            keep(scanner);
        else
            replace(scanner, 1, escaped);
    }
}

static bool at_colon(const Scanner *scanner)
{
    const char next = peek(scanner, 1);
    return peek(scanner, 0) == ':' && (is_space(next) || (scanner->depth > 0 && is_flow_indicator(next)));
}

static void scan_plain(Scanner *scanner)
{
    do keep(scanner);
    while (!at_line_end(scanner) && !at_colon(scanner) && !(is_space(peek(scanner, 0)) && peek(scanner, 1) == '#') &&
           !(scanner->depth > 0 && is_flow_indicator(peek(scanner, 0))));
}

static void scan_dash(Scanner *scanner)
{
    scanner->indent = scanner->column;
    for (keep(scanner); is_among(peek(scanner, 0), " \t");) {
        if (*scanner->at == '\t')
            replace(scanner, 1, " ");
        else
            keep(scanner);
    }
}

static void scan_scalar(Scanner *scanner)
{
    const size_t column = scanner->column;
    const bool is_quoted = is_among(*scanner->at, "'\"");
    if (is_quoted)
        scan_quoted(scanner);
    else
        scan_plain(scanner);
    if (scanner->depth == 0 && at_colon(scanner)) scanner->indent = column;
    if (is_quoted && peek(scanner, 0) == ':') keep(scanner); /* As in JSON, its value needs no space. */
}

static void scan_token(Scanner *scanner)
{
    const char first = *scanner->at;
    if (is_space(first) || is_flow_indicator(first)) {
        scanner->depth += first == '[' || first == '{';
        scanner->depth -= (first == ']' || first == '}') && scanner->depth > 0;
        keep(scanner);
    } else if (at_colon(scanner)) {
        keep(scanner);
        if (!is_space(peek(scanner, 0))) replace(scanner, 0, " ");
    } else if (first == '#') {
        scan_rest_of_line(scanner);
    } else if (is_among(first, "&*")) {
        scan_anchor(scanner);
    } else if (scanner->depth == 0 && first == '-' && is_space(peek(scanner, 1))) {
        scan_dash(scanner);
    } else if (scanner->depth == 0 && is_among(first, "|>")) {
        scan_block_text(scanner);
    } else {
        scan_scalar(scanner);
    }
}

bool yaml_widen(const char *text, size_t length, WidenedYaml *widened)
{
    Scanner scanner = {.at = text, .end = text + length, .unwritten = text, .out = widened};
    while (scanner.at < scanner.end) scan_token(&scanner);
    if (widened->differs) write_kept(&scanner);
    return !widened->text.failed;
}

void widened_yaml_release(WidenedYaml *widened)
{
    text_release(&widened->text);
    release(widened->shifts);
}

size_t widened_yaml_column(const WidenedYaml *widened, size_t line, size_t column)
{
    size_t low = 0, high = widened->shift_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const ColumnShift *shift = &widened->shifts[middle];
        if (shift->line < line || (shift->line == line && shift->column <= column))
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && widened->shifts[low - 1].line == line ? column - widened->shifts[low - 1].shift : column;
}

void widened_yaml_restore_anchor(char *name)
{
    const size_t length = strlen(ESCAPE);
    char *out = name;
    while (*name != '\0') {
        const bool is_escaped = strncmp(name, ESCAPE, length) == 0 && is_among(name[length], hex_digits) &&
                                is_among(name[length + 1], hex_digits);
        if (is_escaped) {
            name += length + 2;
            *out++ =
                (char)(16 * (strchr(hex_digits, name[-2]) - hex_digits) + (strchr(hex_digits, name[-1]) - hex_digits));
        } else {
            *out++ = *name++;
        }
    }
    *out = '\0';
}
