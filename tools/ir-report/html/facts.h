// What the page shows, as JSON for its script.
#ifndef IR_REPORT_HTML_FACTS_H
#define IR_REPORT_HTML_FACTS_H

#include "../report.h"

json_t *page_facts(const PipeFacts *facts);

#endif
