// Chip descriptions.
#ifndef PIPEFIT_CHIP_H
#define PIPEFIT_CHIP_H

#include "pipefit/ir.h"

// By how much a program may pass the power budget if it turns the check off.
enum { UNCHECKED_EXTRA_WATTS = 10 };

// NULL if no built-in chip has the name.
const Chip *chip_find(const char *name);
// Reads a variant's YAML file. Exits 2 if it is wrong.
Chip *chip_load(const char *path);
// What is wrong with a description, or NULL.
const char *chip_flaw(const Chip *chip);
const Chip *module_chip(const Module *module);

// NULL if the chip has none such.
const ChipContainers *chip_containers(const Chip *chip, ContainerKind kind, uint32_t width);
const ChipItinerary *chip_itinerary(const Chip *chip, const char *operation);
// The limits on the field sets of mirrors, resubmits, digests or the packet generator.
const ChipFieldSets *chip_field_sets(const Chip *chip, ExternKind kind);
// Which of a Switch's `arguments` runs in this pipe of the chip.
uint32_t chip_pipe_argument(const Chip *chip, uint32_t arguments, uint32_t pipe);
// The sizes of one stage's crossbars.
uint32_t chip_exact_bytes(const Chip *chip);
uint32_t chip_ternary_bytes(const Chip *chip);
// The memories of one stage.
uint32_t stage_srams(const ChipStage *stage);
uint32_t stage_tcams(const ChipStage *stage);
uint32_t stage_map_rams(const ChipStage *stage);
// 0 if the chip has no such unit.
uint32_t chip_unit_count(const Chip *chip, const char *unit);
// Gives a variant that an earlier release wrote the real chip's values for the keys that it lacks.
void chip_migrate(Chip *chip);

#endif
