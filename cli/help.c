/* --help and the man page. */
#include "commands.h"

#include <string.h>

enum { PAGE_WIDTH = 100, COMMAND_COLUMN = 24, FLAG_COLUMN = 30 };

static const char *const TAGLINE = PHRASE("an exact, audited collision simulator");

static const char *const STATUSES[] = {
    [STATUS_DONE] = PHRASE("Done"),
    [STATUS_FAILED] = PHRASE("The run could not go on, or an output could not be written; results so far are kept"),
    [STATUS_BAD_INPUT] = PHRASE("Bad input or usage"),
    [STATUS_AUDIT_FAILED] = PHRASE("Done, but the audit failed"),
};

static int text_width(const char *text, size_t length)
{
    int width = 0;
    for (size_t k = 0; k < length; k++) width += (text[k] & 0xC0) != 0x80;
    return width;
}

/* Writes prose from `column`, where the cursor is, and breaks its lines back to there. */
static void write_wrapped(FILE *file, const char *prose, int column)
{
    for (int at = column; *prose; prose += strspn(prose, " ")) {
        const size_t length = strcspn(prose, " ");
        const int width = text_width(prose, length);
        if (at > column && at + 1 + width > PAGE_WIDTH) {
            fprintf(file, "\n%*s", column, "");
            at = column;
        }
        at += (at > column ? fprintf(file, " ") : 0) + width;
        fwrite(prose, 1, length, file);
        prose += length;
    }
    fputc('\n', file);
}

static void write_entry(FILE *file, const char *prefix, const char *name, const char *value, const char *help,
                        int column)
{
    const int width = fprintf(file, "  %s%s %s", prefix, name, value ? value : "");
    if (width + 2 > column)
        fprintf(file, "\n%*s", column, "");
    else
        fprintf(file, "%*s", column - width, "");
    write_wrapped(file, translate(help), column);
}

static void write_flags(FILE *file, const Command *command)
{
    say(file, "\nFlags:\n");
    for (const Flag *flag = flags; flag->name; flag++)
        if (flag_serves(flag, command))
            write_entry(file, "--", flag->name, flag->value, flag->help, command ? FLAG_COLUMN : COMMAND_COLUMN);
}

static void write_examples(FILE *file, const char *lines)
{
    say(file, "\nExamples:\n");
    for (; *lines; lines += strcspn(lines, "\n") + 1) fprintf(file, "  %.*s\n", (int)strcspn(lines, "\n"), lines);
}

static void write_overview(FILE *file)
{
    fprintf(file, "Carom %s: %s\n\n", carom_version(), translate(TAGLINE));
    say(file, "Usage: carom COMMAND [FLAGS]\n\nCommands:\n");
    for (const Command *command = commands; command->name; command++)
        write_entry(file, "", command->name, command->operand, command->summary, COMMAND_COLUMN);
    write_flags(file, NULL);
    write_examples(file, "carom examples\ncarom run three-carts\ncarom run --help\n");
    say(file, "\nExit status:\n");
    for (int status = STATUS_DONE; status <= STATUS_AUDIT_FAILED; status++)
        fprintf(file, "  %d  %s\n", status, translate(STATUSES[status]));
}

void write_help(FILE *file, const Command *command)
{
    if (!command) {
        write_overview(file);
        return;
    }
    fprintf(file, "%s.\n\n", translate(command->summary));
    say(file, "Usage: carom %s%s%s [FLAGS]\n\n", command->name, command->operand ? " " : "",
        command->operand ? command->operand : "");
    write_wrapped(file, translate(command->details), 0);
    write_flags(file, command);
    write_examples(file, command->examples);
}

int perform_help(const Invocation *invocation)
{
    const Command *command = invocation->operand ? find_command(invocation->operand) : NULL;
    if (invocation->operand && !command) return refuse_command(invocation->operand);
    write_help(stdout, command);
    return STATUS_DONE;
}

/* Writes `markup` as it is, and then text that roff must take literally. */
static void write_roff(const char *markup, const char *text)
{
    fputs(markup, stdout);
    for (const char *next = text; next && *next; next++) {
        if (strchr(".'", *next) && (next == text || next[-1] == '\n')) fputs("\\&", stdout);
        if (*next == '-' || *next == '\\') putchar('\\');
        putchar(*next == '\\' ? 'e' : *next);
    }
}

static void write_roff_flag(const Flag *flag)
{
    write_roff("\n.TP\n\\fB\\-\\-", flag->name);
    write_roff(flag->value ? "\\fR \\fI" : "", flag->value);
    write_roff("\\fR\n", translate(flag->help));
}

static void write_roff_command(const Command *command)
{
    write_roff("\n.SS carom ", command->name);
    write_roff(command->operand ? " " : "", command->operand);
    write_roff("\n", translate(command->summary));
    write_roff(".\n", translate(command->details));
    for (const Flag *flag = flags; flag->name; flag++)
        if (flag_serves(flag, command) && !flag_serves(flag, NULL)) write_roff_flag(flag);
    write_roff("\n.PP\n.EX\n", command->examples);
    fputs(".EE", stdout);
}

int perform_man(const Invocation *invocation)
{
    (void)invocation;
    printf(".TH CAROM 1 \"\" \"Carom %s\"", carom_version());
    write_roff("\n.SH ", translate("NAME"));
    write_roff("\ncarom \\- ", translate(TAGLINE));
    write_roff("\n.SH ", translate("SYNOPSIS"));
    for (const Command *command = commands; command->name; command++) {
        write_roff(command == commands ? "\n\\fBcarom " : "\n.br\n\\fBcarom ", command->name);
        write_roff("\\fR \\fI", command->operand);
        fputs("\\fR", stdout);
    }
    write_roff("\n.SH ", translate("COMMANDS"));
    for (const Command *command = commands; command->name; command++) write_roff_command(command);
    write_roff("\n.SH ", translate("FLAGS OF EVERY COMMAND"));
    for (const Flag *flag = flags; flag->name; flag++)
        if (flag_serves(flag, NULL)) write_roff_flag(flag);
    write_roff("\n.SH ", translate("EXIT STATUS"));
    for (int status = STATUS_DONE; status <= STATUS_AUDIT_FAILED; status++) {
        printf("\n.TP\n.B %d", status);
        write_roff("\n", translate(STATUSES[status]));
    }
    write_roff("\n.SH ", translate("ENVIRONMENT"));
    write_roff("\n.TP\n.B CAROM_SIMD=baseline\n", translate("Turns off the wide kernels. Results stay the same."));
    write_roff("\n.TP\n.B LC_ALL, LC_MESSAGES, LANG\n", translate("The first that is set picks the language."));
    putchar('\n');
    return STATUS_DONE;
}
