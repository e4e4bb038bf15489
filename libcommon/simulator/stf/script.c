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
    script_check_outputs(script);
}
