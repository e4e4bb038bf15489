// The parsers' rows and the deparsers' dictionaries, as text.
#include <inttypes.h>

#include "pipefit/container.h"
#include "pipefit/print.h"

const char *row_key_text(const RowState *state) {
    TextList parts = {0};
    FOR_EACH (uint32_t, number, state->match_registers)
        PUSH(parts, text_format("match%u", number));
    if (state->tests_zero)
        PUSH(parts, "counter == 0");
    if (state->tests_negative)
        PUSH(parts, "counter < 0");
    return text_format("(%s)", text_join(parts, ", "));
}

const char *row_case_text(const Row *row) {
    if (row->value_set)
        return row->value_set->name;
    if (!row->mask)
        return "default";
    return text_format("0x%" PRIx64 " &&& 0x%" PRIx64, row->value, row->mask);
}

static const char *load_text(const RowLoad *load) {
    const uint32_t number = load->match_register;
    const char *saved = load->saves ? text_format("scratch[%u] = ", number) : "";
    const char *source = load->restores ? "scratch" : "packet";
    return text_format("%smatch%u = %s[%u]", saved, number, source, load->offset);
}

static const char *counter_text(const RowCounter *counter) {
    if (counter->operation == COUNTER_POP)
        return "pop";
    if (counter->operation == COUNTER_LOAD)
        return text_format("counter = byte %u of match%u %+d", counter->byte, counter->match_register,
                           counter->value);
    const char *sign = counter->operation == COUNTER_ADD ? "+=" : "=";
    return text_format("counter %s %d", sign, counter->value);
}

static const char *write_sign(const RowParser *parser, Container container) {
    FOR_EACH (Container, replaced, parser->replaced)
        if (replaced == container)
            return "=";
    return "|=";
}

TextList row_steps(const RowParser *parser, const Row *row) {
    TextList steps = {0};
    FOR_EACH (const RowExtract *, extract, row->extracts)
        PUSH(steps, text_format("%s %s packet[%u]", container_name(extract->container),
                                write_sign(parser, extract->container), extract->offset));
    FOR_EACH (const RowConstant *, constant, row->constants)
        PUSH(steps, text_format("%s %s 0x%x", container_name(constant->container),
                                write_sign(parser, constant->container), constant->value));
    FOR_EACH (const RowClot *, clot, row->clots) {
        const char *sum = clot->has_sum ? text_format(", summed by checksum%u", clot->checksum_unit) : "";
        PUSH(steps, text_format("clot%u = packet[%u +: %u]%s", clot->tag, clot->offset, clot->bytes, sum));
    }
    FOR_EACH (const RowLoad *, load, row->loads)
        PUSH(steps, load_text(load));
    FOR_EACH (const RowChecksum *, sum, row->checksums)
        PUSH(steps, text_format("checksum%u adds the bytes 0x%x", sum->unit, sum->high | sum->low));
    if (row->counter && row->counter->pushes)
        PUSH(steps, "push");
    if (row->counter)
        PUSH(steps, counter_text(row->counter));
    PUSH(steps, text_format("shift %u", row->shift));
    return steps;
}

static void print_rows(FILE *out, const RowParser *parser) {
    dump_line(out, 0, "\n%s rows {", Gress_name(parser->gress));
    FOR_EACH (const RowState *, state, parser->states) {
        dump_line(out, 1, "%s: select %s", state->name, row_key_text(state));
        FOR_EACH (const Row *, row, state->rows) {
            const char *next = "accept";
            if (row->next && row->next < parser->states.len)
                next = parser->states.at[row->next]->name;
            dump_line(out, 2, "%s: %s; then %s", row_case_text(row), text_join(row_steps(parser, row), "; "),
                      next);
        }
    }
    dump_line(out, 0, "}");
}

static const char *bits_place_text(const ContainerBits *bits) {
    return text_format("%s[%u:%u]", container_name(bits->container), bits->lo + bits->width - 1, bits->lo);
}

static void print_sets(FILE *out, const ContainerSets *sets) {
    FOR_EACH (const ContainerSet *, set, sets->sets) {
        TextList names = {0};
        FOR_EACH (Container, container, set->containers)
            PUSH(names, container_name(container));
        dump_line(out, 1, "if (%s == %u) %s(%s);", bits_place_text(sets->selector->bits), set->number,
                  ExternKind_name(sets->kind), text_join(names, ", "));
    }
}

static const char *entry_text(const DictionaryEntry *entry) {
    if (entry->container)
        return container_name(entry->container);
    if (entry->clot)
        return text_format("clot%u[%u +: %u]", entry->clot->tag, entry->clot->first, entry->clot->count);
    if (entry->is_constant)
        return text_format("0x%x", entry->constant);
    return text_format("checksum%u", entry->checksum_unit);
}

static void print_dictionary(FILE *out, const Dictionary *dictionary) {
    dump_line(out, 0, "\n%s dictionary {", Gress_name(dictionary->gress));
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries)
        dump_line(out, 1, "if (%s) emit(%s);", bits_place_text(entry->when), entry_text(entry));
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        print_sets(out, sets);
    FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
        dump_line(out, 1, "reads %s from %s;", input->field->name, bits_place_text(input->bits));
    dump_line(out, 0, "}");
}

void dump_bundle(FILE *out, const Bundle *bundle) {
    FOR_EACH (const RowParser *, parser, bundle->parsers)
        print_rows(out, parser);
    FOR_EACH (const Dictionary *, dictionary, bundle->deparsers)
        print_dictionary(out, dictionary);
}
