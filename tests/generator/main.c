// generate SEED STEM [SPELLING]
// Writes a random program to STEM.p4, and entries and packets for it to STEM.stf.
// From seed 1,000,000 on, the ingress is a tangle of tables. Adding 2,000,000 makes either kind three times
// as long. The script expects nothing; `ir-run --record` adds that.
#include "generator.h"
#include "pipefit/diag.h"

enum { PACKETS = 12, FIRST_TANGLED_SEED = 1000000, FIRST_LONG_SEED = 2000000, SCALE = 3 };

static void print_parser(FILE *out, const Format *format, bool is_ingress, bool parses) {
    fprintf(out,
            "parser %sParser(packet_in pkt, out headers_t hdr, out meta_t md, out %s_intrinsic_metadata_t "
            "intr) {\n",
            is_ingress ? "In" : "Out", is_ingress ? "ingress" : "egress");
    fprintf(out, "    state start { pkt.extract(intr);%s transition %s; }\n",
            is_ingress ? " pkt.advance(PORT_METADATA_SIZE);" : "", parses ? "first" : "accept");
    if (parses)
        print_states(out, format);
    fputs("}\n", out);
}

static void print_control(FILE *out, Control *control, const char *gress, const char *last,
                          const char *opening) {
    const char *body = control->is_tangled ? draw_tangle(control) : draw_body(control);
    fprintf(out,
            "control %s(inout headers_t hdr, inout meta_t md, in %s_intrinsic_metadata_t intr,\n"
            "        in %s_intrinsic_metadata_from_parser_t prsr, inout %s_intrinsic_metadata_for_deparser_t "
            "dprsr,\n"
            "        inout %s_intrinsic_metadata_for_%s) {\n",
            control->name, gress, gress, gress, gress, last);
    FOR_EACH (const char *, declaration, control->declarations)
        fprintf(out, "    %s\n", declaration);
    fprintf(out, "    apply {\n%s%s    }\n}\n", opening, body);
    fprintf(out,
            "control %sDeparser(packet_out pkt, inout headers_t hdr, in meta_t md,\n"
            "        in %s_intrinsic_metadata_for_deparser_t dprsr) {\n    apply { pkt.emit(hdr); }\n}\n",
            control->name, gress);
}

static Blob program_text(const Format *format, Control *ingress, Control *egress) {
    TextStream stream;
    FILE *out = text_open(&stream);
    fputs("#include <core.p4>\n#if __TARGET_TOFINO__ == 2\n#include <t2na.p4>\n#else\n#include "
          "<tna.p4>\n#endif\n"
          "@pa_auto_init_metadata\n",
          out);
    print_types(out, format);
    print_parser(out, format, true, true);
    print_control(out, ingress, "ingress", "tm_t tm", "        tm.ucast_egress_port = 2;\n");
    print_parser(out, format, false, egress->budget);
    print_control(out, egress, "egress", "output_port_t port", "");
    fputs("Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;\nSwitch(pipe) "
          "main;\n",
          out);
    return text_close(&stream);
}

static Blob script_text(const Format *format, const Control *ingress, const Control *egress) {
    TextList lines = {0};
    APPEND(lines, ingress->setup);
    APPEND(lines, egress->setup);
    for (uint32_t i = 0; i < PACKETS; i++)
        PUSH(lines, text_format("packet 0 %s\nwait", draw_packet(format)));
    APPEND(lines, ingress->checks);
    APPEND(lines, egress->checks);
    const char *text = text_format("%s\n", text_join(lines, "\n"));
    return (Blob){text, strlen(text)};
}

int main(int argc, char **argv) {
    Bits seed;
    diag_set_tool("generate");
    if (argc < 3 || argc > 4 || !bits_parse(32, argv[1], &seed) || (argv[3] && !choose_spelling(argv[3])))
        diag_usage("usage: generate SEED STEM [plain|swapped|negated|temporary]");
    const uint64_t short_seed = bits_low(seed) % FIRST_LONG_SEED;
    seed_random(short_seed);
    const Format format = draw_format();
    Control ingress = {.format = &format, .name = "In", .budget = draw_between(2, 6)};
    Control egress = {.format = &format, .name = "Out", .budget = chance(30) ? draw_between(1, 3) : 0};
    ingress.is_tangled = short_seed >= FIRST_TANGLED_SEED;
    ingress.budget *= (ingress.is_tangled ? SCALE : 1) * (short_seed == bits_low(seed) ? 1 : SCALE);
    file_write(text_format("%s.p4", argv[2]), program_text(&format, &ingress, &egress));
    file_write(text_format("%s.stf", argv[2]), script_text(&format, &ingress, &egress));
    return 0;
}
