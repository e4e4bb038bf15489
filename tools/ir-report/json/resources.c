// resources.json: the parsers, the stages, the deparsers and the containers.
#include "log.h"

static json_t *containers_json(const Chip *chip) {
    json_t *kinds = json_object();
    FOR_EACH (const ChipContainers *, pool, chip->phv->containers)
        append_under(kinds, ContainerKind_name(pool->kind),
                     json_pack("{si si so}", "width", pool->width, "units", pool->count, "addresses",
                               container_addresses(chip, pool, 0, pool->count)));
    return kinds;
}

json_t *resources_json(const PipeFacts *facts) {
    json_t *stages = json_array();
    for (uint32_t stage = 0; stage < facts->stage_count; stage++)
        json_array_append_new(stages, stage_json(facts, stage));
    return with_log_heading(facts, "2.4.2",
                            json_pack("{s{s{si so} s{si so} so so so*}}", "resources", "parser", "nParsers",
                                      facts->chip->parser->count, "parsers", parsers_json(facts), "mau",
                                      "nStages", facts->chip->stages, "mau_stages", stages, "deparser",
                                      deparsers_json(facts), "phv_containers", containers_json(facts->chip),
                                      "clots", clots_json(facts)));
}
