// Headers, the parser that reads them, and packets for it.
#include "generator.h"

enum { KIND_BITS = 8, PAYLOAD_BYTES = 72, STACK_KIND = 0x40 };

// The last field, `kind`, says what follows.
static VariableList draw_fields(const char *header, uint32_t count) {
    VariableList fields = {0};
    uint32_t total = 0;
    for (uint32_t i = 0; i < count || total % 8; i++) {
        const uint32_t width = i < count ? draw_width() : 8 - total % 8;
        PUSH(fields, (Variable){text_format("%s.f%u", header, i), width});
        total += width;
    }
    PUSH(fields, (Variable){text_format("%s.kind", header), KIND_BITS});
    return fields;
}

static const char *member_name(Variable field) {
    return strrchr(field.name, '.') + 1;
}

static void add_stack(Format *format) {
    const VariableList members = draw_fields("", draw_between(1, 2));
    for (uint32_t i = 0; i < format->stack_size; i++) {
        Header element = {.name = text_format("hdr.s[%u]", i)};
        FOR_EACH (Variable, member, members)
            PUSH(element.fields, (Variable){text_format("%s%s", element.name, member.name), member.width});
        PUSH(format->headers, element);
    }
}

Format draw_format(void) {
    Format format = {.plain_count = draw_between(1, 4)};
    for (uint32_t i = 0; i < format.plain_count; i++) {
        const char *name = text_format("hdr.h%u", i);
        PUSH(format.headers, (Header){name, draw_fields(name, i ? draw_between(1, 4) : draw_between(5, 9))});
    }
    if (chance(25)) {
        format.stack_size = draw_between(2, 3);
        add_stack(&format);
    }
    for (uint32_t i = draw_between(1, 4); i > 0; i--)
        PUSH(format.metadata, (Variable){text_format("md.m%u", i), draw_width()});
    return format;
}

static void print_members(FILE *out, const char *heading, VariableList fields) {
    fprintf(out, "%s {", heading);
    FOR_EACH (Variable, field, fields)
        fprintf(out, " bit<%u> %s;", field.width, member_name(field));
    fputs(" }\n", out);
}

void print_types(FILE *out, const Format *format) {
    for (uint32_t i = 0; i < format->plain_count + (format->stack_size > 0); i++)
        print_members(out, text_format("header h%u_t", i), format->headers.at[i].fields);
    fputs("struct headers_t {", out);
    for (uint32_t i = 0; i < format->plain_count; i++)
        fprintf(out, " h%u_t h%u;", i, i);
    if (format->stack_size)
        fprintf(out, " h%u_t[%u] s;", format->plain_count, format->stack_size);
    fputs(" }\n", out);
    print_members(out, "struct meta_t", format->metadata);
}

// Every form matches the kind that equals the header's number.
static const char *kind_pattern(uint32_t number) {
    switch (draw(4)) {
    case 0: return text_format("%u &&& 0x47", number);
    case 1: return text_format("%u .. %u", number, number + draw(2));
    default: return text_format("%u", number);
    }
}

static void print_metadata_write(FILE *out, const Format *format, const Header *header) {
    const Variable target = format->metadata.at[draw(format->metadata.len)];
    const Variable source = header->fields.at[draw(header->fields.len)];
    if (chance(50))
        fprintf(out, "        %s = %s;\n", target.name, constant_text(draw_value(target.width)));
    else
        fprintf(out, "        %s = (bit<%u>)%s;\n", target.name, target.width, source.name);
}

static void print_state(FILE *out, const Format *format, uint32_t number) {
    const Header *header = &format->headers.at[number];
    fprintf(out, "    state %s {\n        pkt.extract(%s);\n", number ? text_format("h%u", number) : "first",
            header->name);
    if (chance(20))
        print_metadata_write(out, format, header);
    fprintf(out, "        transition select(%s.kind) {\n", header->name);
    for (uint32_t next = number + 1; next < format->plain_count; next++)
        if (!number || chance(60))
            fprintf(out, "            %s: h%u;\n", kind_pattern(next), next);
    if (format->stack_size)
        fprintf(out, "            %d: stack;\n", STACK_KIND);
    fputs("            default: accept;\n        }\n    }\n", out);
}

void print_states(FILE *out, const Format *format) {
    for (uint32_t number = 0; number < format->plain_count; number++)
        print_state(out, format, number);
    if (format->stack_size)
        fprintf(out,
                "    state stack {\n        pkt.extract(hdr.s.next);\n"
                "        transition select(hdr.s.last.kind) { %d: stack; default: accept; }\n    }\n",
                STACK_KIND);
}

static Bits draw_header(const Header *header, uint32_t kind) {
    Bits bits = {0};
    for (uint32_t i = 0; i + 1 < header->fields.len; i++)
        bits = bits_concat(bits, draw_value(header->fields.at[i].width));
    return bits_concat(bits, bits_of(KIND_BITS, kind));
}

// The payload is long enough for any way through the parser, so no packet is a parser error.
const char *draw_packet(const Format *format) {
    Bits bits = {0};
    for (uint32_t number = 0, next; number < format->headers.len; number = next) {
        const bool is_in_stack = number >= format->plain_count;
        next = is_in_stack ? number + 1 : draw_between(number + 1, format->plain_count);
        next = chance(25) ? format->headers.len : next;
        const uint32_t kind = next == format->headers.len   ? 0
                              : next >= format->plain_count ? STACK_KIND
                                                            : next;
        bits = bits_concat(bits, draw_header(&format->headers.at[number], kind));
    }
    uint32_t least = PAYLOAD_BYTES * 8;
    FOR_EACH (Header, header, format->headers)
        FOR_EACH (Variable, field, header.fields)
            least += field.width;
    TextList bytes = {0};
    for (uint32_t at = 0; at < least; at += 8) {
        const Bits byte = at < bits.width ? bits_slice(bits, bits.width - at - 8, 8) : draw_bits(8);
        PUSH(bytes, text_format("%02X", (uint32_t)bits_low(byte)));
    }
    return text_join(bytes, "");
}
