// ir-prove: decides whether two programs, each at any level, do the same.
#include <setjmp.h>
#include <stdlib.h>

#include "pipefit/filter.h"
#include "prove.h"

enum { DEFAULT_PROOF_WORK = 5, WORK_SCALE = 1000000 };

static uint32_t work = DEFAULT_PROOF_WORK;
static bool is_quiet;
static TextList steps;

static const Option OPTIONS[] = {
    {"work", .argument = "N", .help = "give up a thread after N million units of work", .number = &work},
    {"step", .argument = "TOOL=FILE", .help = "IR on the way from A to B, to name the tool that differs",
     .texts = &steps},
    {"quiet", 'q', .help = "print nothing if they are the same", .flag = &is_quiet},
    {0},
};

static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "verdict"},
    {.takes = "pipe", .gives = "verdict"},
    {.takes = "allocated", .gives = "verdict"},
    {.takes = "placed", .gives = "verdict"},
    {.takes = "bundled", .gives = "verdict"},
    {.takes = "linked", .gives = "verdict"},
    {0},
};

static const Tool TOOL = {
    "ir-prove", "A.ir [B.ir]", "Prove that B does what A does, or print a test that tells them apart.", 1, 2,
    OPTIONS,    MODES};

static jmp_buf out_of_work;

static void give_up(void) {
    longjmp(out_of_work, 1);
}

// One thread of the two programs.
typedef struct {
    Module *source, *translation;
    const Pipe *pipe; // the source's
    const Thread *thread;
} Part;

// False if it is left with a doubt.
static bool prove_part(const Part *part, Doubt *doubt) {
    *doubt = (Doubt){"the whole thread", .pos = part->thread->pos};
    if (setjmp(out_of_work))
        return false;
    logic_begin((uint64_t)work * WORK_SCALE, give_up);
    World *world = world_new(part->source, part->translation, part->pipe->name, false);
    Behaviour source, translation;
    world_run(world, part->thread->gress, &source, &translation);
    const DoubtList doubts = compare_behaviours(world, &source, &translation);
    if (doubts.len)
        *doubt = doubts.at[0];
    return !doubts.len;
}

static const char *refute_part(const Part *part, Doubt *doubt) {
    if (setjmp(out_of_work))
        return NULL;
    logic_begin((uint64_t)work * WORK_SCALE, give_up);
    return find_test(part->source, part->translation, part->pipe->name, part->thread->gress, doubt);
}

static const char *part_name(const Part *part) {
    const char *gress = Gress_name(part->thread->gress);
    return part->source->api->pipes.len > 1 ? text_format("the %s of %s", gress, part->pipe->name) : gress;
}

static const Pipe *pipe_named(const Module *module, const char *name) {
    FOR_EACH (const Pipe *, pipe, module->pipes)
        if (text_equal(pipe->name, name))
            return pipe;
    return NULL;
}

// Names the first of the steps whose output differs from the source in this thread.
static void blame_step(Part part) {
    FOR_EACH (const char *, step, steps) {
        const char *path = strchr(step, '=') + 1;
        const int tool_length = (int)(path - 1 - step);
        part.translation = filter_read(&TOOL, (TextList){&path, 1, 0});
        Doubt doubt;
        if (!pipe_named(part.translation, part.pipe->name) || prove_part(&part, &doubt))
            continue;
        const char *level = Level_name(part.translation->level);
        if (refute_part(&part, &doubt)) {
            diag_note((Pos){0}, "the first tool whose output differs is %.*s, at level %s", tool_length, step,
                      level);
            return;
        }
        diag_note((Pos){0}, "the output of %.*s, at level %s, is undecided", tool_length, step, level);
    }
}

// Returns what is undecided, or NULL. Exits 1 if the threads differ.
static const char *decide(const Part *part) {
    Doubt doubt;
    if (prove_part(part, &doubt))
        return NULL;
    const char *test = refute_part(part, &doubt);
    const Pos pos = doubt.pos.file ? doubt.pos : part->thread->pos;
    if (!test) {
        const char *file = pos.file ? pos.file : "-";
        const char *reason = doubt.is_possible ? "may differ, but no test shows it" : "out of work";
        return text_format("%s in %s (%s:%u, %s)", doubt.what, part_name(part), file, pos.line, reason);
    }
    file_write(NULL, (Blob){test, strlen(test)});
    diag_error(pos, "the programs differ in %s: %s", part_name(part), doubt.what);
    blame_step(*part);
    exit(EXIT_PROGRAM);
}

// A ghost thread that does nothing is as good as none.
static bool is_in_both(const Thread *own, const Thread *theirs, Gress gress) {
    if (own && theirs)
        return true;
    if ((own && own->control.len) || (theirs && theirs->control.len))
        diag_usage("only one of the programs has the %s thread", Gress_name(gress));
    return false;
}

// In between, a file holds one pipe, and only that is compared.
static void require_whole(const Module *module, const char *which) {
    if (module->level != LEVEL_MIDEND && module->level != LEVEL_LINKED)
        return;
    FOR_EACH (const ApiPipe *, pipe, module->api->pipes)
        if (!pipe_named(module, pipe->name))
            diag_usage("the %s program is at level `%s`, but lacks the pipeline `%s`", which,
                       Level_name(module->level), pipe->name);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    FOR_EACH (const char *, step, steps)
        if (!strchr(step, '='))
            diag_usage("--step takes TOOL=FILE, not '%s'", step);
    if (text_equal(operands.at[0], "-") && (operands.len == 1 || text_equal(operands.at[1], "-")))
        diag_usage("only one of the programs can come from standard input");
    Module *source = filter_read(&TOOL, (TextList){operands.at, 1, 0});
    Module *translation = filter_read(&TOOL, (TextList){operands.at + 1, operands.len - 1, 0});
    require_same_interface(source, translation);
    require_whole(source, "first");
    require_whole(translation, "second");
    TextList undecided = {0}, proved = {0}, premises = {0};
    FOR_EACH (const Pipe *, pipe, source->pipes) {
        const Pipe *other = pipe_named(translation, pipe->name);
        if (!other)
            continue;
        PUSH(proved, pipe->name);
        FOR_EACH (const char *, name, other->assumptions)
            text_add_unique(&premises, name);
        for (Gress gress = GRESS_INGRESS; gress <= GRESS_GHOST; gress++) {
            const Part part = {source, translation, pipe, pipe_thread(pipe, gress)};
            const char *open =
                is_in_both(part.thread, pipe_thread(other, gress), gress) ? decide(&part) : NULL;
            if (open)
                PUSH(undecided, open);
        }
    }
    if (!proved.len)
        diag_usage("the programs have no pipe of the same name");
    if (undecided.len) {
        fprintf(stderr, "ir-prove: undecided: %s\n", text_join(undecided, "; "));
        return EXIT_NO_FIT;
    }
    const char *provided = premises.len ? text_format(", given --assume=%s", text_join(premises, ",")) : "";
    const char *line =
        text_format("proved: %s at level %s does what it does at level %s%s\n", text_join(proved, ", "),
                    Level_name(translation->level), Level_name(source->level), provided);
    if (!is_quiet)
        file_write(NULL, (Blob){line, strlen(line)});
    return 0;
}
