// One page that needs nothing else: its style, its script and its facts are all inside.
#include "facts.h"

static const unsigned char BODY[] = {
#include "page.html.inc"
    0};
static const unsigned char STYLE[] = {
#include "page.css.inc"
    0};
static const unsigned char SCRIPT[] = {
#include "page.js.inc"
    0};

// The browser is to load nothing, whatever the program's text holds.
static const char POLICY[] = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

// With no < in it, the JSON cannot end its element. The script shows it only as text.
static void print_facts(FILE *out, const PipeFacts *facts) {
    fputs("<script id=\"facts\" type=\"application/json\">", out);
    for (const char *text = json_line(page_facts(facts)).data; *text; text++) {
        if (*text == '<')
            fputs("\\u003c", out);
        else
            fputc(*text, out);
    }
    fputs("</script>\n", out);
}

void print_page(FILE *out, const PipeFacts *facts) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Pipefit report</title>\n"
            "<style>\n%s</style>\n%s",
            POLICY, STYLE, BODY);
    print_facts(out, facts);
    fprintf(out, "<script>\n%s</script>\n</html>\n", SCRIPT);
}
