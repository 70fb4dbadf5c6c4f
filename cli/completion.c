/* Completion scripts for bash, zsh and fish. */
#include "commands.h"

#include <string.h>

static bool is_choice(const char *value)
{
    return value && strchr(value, '|');
}

static bool is_file(const char *value)
{
    return value && (strstr(value, "FILE") || strstr(value, "CHECKPOINT") || strstr(value, "SCENE") ||
                     strstr(value, "TRAJECTORY"));
}

/* The words that may stand for an operand or a flag's value, each followed by a space. */
static void write_words(const char *value)
{
    if (!value) return;
    if (strcmp(value, "SHELL") == 0) value = "bash|zsh|fish";
    if (is_choice(value)) {
        for (; *value; value++) putchar(*value == '|' ? ' ' : *value);
        putchar(' ');
    } else if (strstr(value, "SCENE") || strcmp(value, "[NAME]") == 0)
        for (size_t k = 0; carom_example_name(k); k++) printf("%s ", carom_example_name(k));
    else if (strcmp(value, "[COMMAND]") == 0)
        for (const Command *command = commands; command->name; command++) printf("%s ", command->name);
}

/* Fit for the inside of single quotes, and of zsh's brackets. */
static void write_description(const char *phrase)
{
    for (const char *next = translate(phrase); *next; next++) {
        if (*next == '\'')
            fputs("’", stdout);
        else
            putchar(*next == '[' ? '(' : *next == ']' ? ')' : *next);
    }
}

static void write_bash_case(const char *command, const char *flag, const char *value)
{
    printf("    %s:%s%s) files=%s words='", command, flag ? "--" : "*", flag ? flag : "", is_file(value) ? "yes" : "");
    write_words(value);
    printf("' ;;\n");
}

static void write_bash(void)
{
    printf("_carom() {\n"
           "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words= files=\n"
           "  [[ $word == -* ]] && before=flags\n"
           "  case ${COMP_WORDS[1]}:$before in\n");
    for (const Command *command = commands; command->name; command++) {
        printf("    %s:flags) words='", command->name);
        for (const Flag *flag = flags; flag->name; flag++)
            if (flag_serves(flag, command)) printf("--%s ", flag->name);
        printf("' ;;\n");
        for (const Flag *flag = flags; flag->name; flag++)
            if (flag->value && flag_serves(flag, command)) write_bash_case(command->name, flag->name, flag->value);
        write_bash_case(command->name, NULL, command->operand);
    }
    printf("  esac\n  ((COMP_CWORD == 1)) && files= words='");
    write_words("[COMMAND]");
    printf("--help --version'\n"
           "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
           "  if [[ $files ]]; then\n"
           "    compopt -o filenames 2>/dev/null\n"
           "    local IFS=$'\\n'\n"
           "    COMPREPLY+=($(compgen -f -- \"$word\"))\n"
           "  fi\n"
           "}\n"
           "complete -F _carom carom\n");
}

static void write_zsh_action(const char *value)
{
    printf(":value:{compadd -- ");
    write_words(value);
    printf("%s}", is_file(value) ? "; _files" : "");
}

static void write_zsh_command(const Command *command)
{
    printf("    %s) _arguments", command->name);
    for (const Flag *flag = flags; flag->name; flag++) {
        if (!flag_serves(flag, command)) continue;
        printf(" \\\n      '%s--%s[", flag->repeats ? "*" : "", flag->name);
        write_description(flag->help);
        putchar(']');
        if (flag->value) write_zsh_action(flag->value);
        putchar('\'');
    }
    if (command->operand) {
        printf(" \\\n      '1");
        write_zsh_action(command->operand);
        putchar('\'');
    }
    printf(" ;;\n");
}

static void write_zsh(void)
{
    printf("#compdef carom\n_carom() {\n  local -a names=(\n");
    for (const Command *command = commands; command->name; command++) {
        printf("    '%s:", command->name);
        write_description(command->summary);
        printf("'\n");
    }
    printf("  )\n"
           "  if ((CURRENT == 2)); then _describe command names; return; fi\n"
           "  shift words\n"
           "  ((CURRENT--))\n"
           "  case $words[1] in\n");
    for (const Command *command = commands; command->name; command++) write_zsh_command(command);
    printf("  esac\n}\nif [[ $funcstack[1] == _carom ]]; then _carom \"$@\"; else compdef _carom carom; fi\n");
}

static void write_fish_rule(const Command *command, const Flag *flag, const char *value)
{
    printf("complete -c carom -n '__fish_seen_subcommand_from %s'", command->name);
    if (flag) {
        printf(" -l %s%s -d '", flag->name, value ? " -r" : "");
        write_description(flag->help);
        putchar('\'');
    }
    printf(" %s -a '", is_file(value) ? "-F" : "-f");
    write_words(value);
    printf("'\n");
}

static void write_fish(void)
{
    printf("complete -c carom -f\n");
    for (const Command *command = commands; command->name; command++) {
        printf("complete -c carom -n __fish_use_subcommand -a %s -d '", command->name);
        write_description(command->summary);
        printf("'\n");
        if (command->operand) write_fish_rule(command, NULL, command->operand);
        for (const Flag *flag = flags; flag->name; flag++)
            if (flag_serves(flag, command)) write_fish_rule(command, flag, flag->value);
    }
}

int perform_completion(const Invocation *invocation)
{
    const char *shell = invocation->operand;
    if (strcmp(shell, "bash") == 0)
        write_bash();
    else if (strcmp(shell, "zsh") == 0)
        write_zsh();
    else if (strcmp(shell, "fish") == 0)
        write_fish();
    else
        return complain(STATUS_BAD_INPUT, "there are no completions for '%s'; ask for bash, zsh or fish", shell);
    return STATUS_DONE;
}
