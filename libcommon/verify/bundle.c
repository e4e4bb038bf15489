// The invariants of the parsers' rows and of the dictionaries.
#include "pipefit/container.h"
#include "verify.h"

static void verify_containers(Verifier *verifier, ContainerList containers) {
    FOR_EACH (Container, container, containers)
        verify_container(verifier, container);
}

static void verify_any_container(Verifier *verifier, Container container) {
    if (container)
        verify_container(verifier, container);
}

static void verify_bits(Verifier *verifier, const ContainerBits *bits) {
    if (!bits)
        return;
    verify_container(verifier, bits->container);
    require(verifier, bits->width && bits->lo + bits->width <= container_width(bits->container),
            "bits overrun their container");
}

static void verify_row(Verifier *verifier, const Row *row) {
    require(verifier, !row->value_set || row->value_set->spec->kind == EXTERN_VALUE_SET,
            "a row's value set is none");
    FOR_EACH (const RowConstant *, constant, row->constants)
        verify_container(verifier, constant->container);
    FOR_EACH (const RowExtract *, extract, row->extracts)
        verify_container(verifier, extract->container);
    FOR_EACH (const RowChecksum *, sum, row->checksums)
        verify_any_container(verifier, sum->result);
}

static void verify_parser(Verifier *verifier, const Pipe *pipe, const RowParser *parser) {
    const Thread *thread = pipe_thread(pipe, parser->gress);
    verifier_enter(verifier, "the rows of a parser", parser->gress, 0);
    require(verifier, thread && parser->parser < thread->parsers.len && parser->states.len,
            "there is no such parser, or no state");
    verify_any_container(verifier, parser->error);
    verify_containers(verifier, parser->start_valid);
    verify_containers(verifier, parser->rewritten);
    verify_containers(verifier, parser->replaced);
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            verify_row(verifier, row);
}

static void verify_checksum(Verifier *verifier, const ChecksumUnit *unit) {
    verify_bits(verifier, unit->when);
    FOR_EACH (const ChecksumInput *, input, unit->inputs) {
        verify_container(verifier, input->container);
        verify_bits(verifier, input->when);
    }
    FOR_EACH (const ChecksumClot *, clot, unit->clots)
        verify_bits(verifier, clot->when);
}

static void verify_input(Verifier *verifier, const IntrinsicInput *input) {
    verify_bits(verifier, input->bits);
    verify_bits(verifier, input->when);
}

static void verify_sets(Verifier *verifier, const ContainerSets *sets) {
    verify_input(verifier, sets->selector);
    require(verifier, extern_kind_takes_field_list(sets->kind), "sets are of no deparser's extern");
    FOR_EACH (const ContainerSet *, set, sets->sets) {
        require(verifier, set->unit->spec->kind == sets->kind, "a set's extern is of another kind");
        verify_any_container(verifier, set->session);
        verify_containers(verifier, set->containers);
    }
}

static void verify_dictionary(Verifier *verifier, const Dictionary *dictionary) {
    verifier_enter(verifier, "a dictionary", dictionary->gress, 0);
    require(verifier, dictionary->gress != GRESS_GHOST, "the ghost thread has none");
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries) {
        verify_any_container(verifier, entry->container);
        verify_bits(verifier, entry->when);
    }
    FOR_EACH (const ChecksumUnit *, unit, dictionary->checksums)
        verify_checksum(verifier, unit);
    FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
        verify_input(verifier, input);
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        verify_sets(verifier, sets);
}

void verify_bundle(Verifier *verifier, const Pipe *pipe) {
    verifier_enter(verifier, "the ghost thread's input", GRESS_GHOST, 0);
    verify_any_container(verifier, pipe->bundle->ghost_input);
    FOR_EACH (const RowParser *, parser, pipe->bundle->parsers)
        verify_parser(verifier, pipe, parser);
    FOR_EACH (const Dictionary *, dictionary, pipe->bundle->deparsers)
        verify_dictionary(verifier, dictionary);
}
