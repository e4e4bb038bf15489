// Runs a script's commands in order.
#include "script.h"

static const Command *find_command(Word word) {
    const Command *const groups[] = {PACKET_COMMANDS, TABLE_COMMANDS, EXTERN_COMMANDS, SWITCH_COMMANDS};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Command *command = groups[i]; command->name; command++)
            if (text_equal(command->name, word.text))
                return command;
    refuse_word(word, "there is no command '%s'; pipefit-stf(5) lists them", word.text);
}

static void run_line(Script *script, Line line) {
    const Word word = take_word(&line, "a command");
    const Command *command = find_command(word);
    line.usage = command->usage;
    script->pos = word.pos;
    if (script->records && !command->is_check)
        puts(line.text);
    else if (script->device->options.traces && !script->records)
        printf("# line %u: %s\n", word.pos.line, command->name);
    command->run(script, &line);
    if (!at_end(&line))
        refuse_line(&line, "the end of the command");
}

void script_run(Script *script, LineList lines) {
    script->device->transmit = script_note_output;
    script->device->context = script;
    FOR_EACH (Line, line, lines)
        run_line(script, line);
    script_settle(script);
}

static bool relation_holds(Line *line, Bits value) {
    // The outcomes that each allows: less, equal, greater.
    static const struct {
        const char *text;
        bool allows[3];
    } RELATIONS[] = {{"==", {0, 1, 0}}, {"=", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<", {1, 0, 0}},
                     {"<=", {1, 1, 0}}, {">", {0, 0, 1}}, {">=", {0, 1, 1}}};
    for (size_t i = 0; i < COUNT_OF(RELATIONS); i++)
        if (accept_word(line, RELATIONS[i].text)) {
            const int order = bits_compare(value, take_bits(line, value.width), false);
            return RELATIONS[i].allows[COMPARE(order, 0) + 1];
        }
    refuse_line(line, "one of == != < <= > >=");
}

static const char *value_text(Bits value) {
    return value.width > 64 ? bits_text(value) : text_format("%llu", (unsigned long long)bits_low(value));
}

void check_values(Script *script, Line *line, const char *subject, TextList names, BitsList values) {
    if (at_end(line)) {
        FOR_EACH (const char *, name, names)
            printf("%s %s == %s\n", subject, name, value_text(values.at[name_index]));
        return;
    }
    const Word word = take_word(line, "a name");
    const uint32_t which = find_name(word, names, "value");
    const bool holds = relation_holds(line, values.at[which]);
    script->checks += !script->records;
    if (script->records)
        printf("%s %s == %s\n", subject, word.text, value_text(values.at[which]));
    else if (!holds)
        diag_error(word.pos, "%s is %s (%s)", word.text, value_text(values.at[which]),
                   bits_text(values.at[which]));
}
