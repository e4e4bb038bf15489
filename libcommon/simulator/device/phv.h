// What a thread knows of a packet: its fields or, once they are allocated, only the containers.
#ifndef SIMULATOR_PHV_H
#define SIMULATOR_PHV_H

#include "pipefit/layout.h"

typedef struct {
    uint32_t value;
    bool is_valid;
} ContainerState;

typedef struct {
    Bits value; // has no bits until it is written
    bool is_set;
} FieldState;

typedef struct {
    const Layout *layout; // NULL before allocation
    LIST_OF(FieldState) fields;
    LIST_OF(ContainerState) containers;
} Phv;

Phv *phv_new(const Pipe *pipe, const Chip *chip);
void phv_clear(Phv *phv);
ContainerState *phv_container(const Phv *phv, Container container);
uint32_t phv_container_bits(const Phv *phv, const ContainerBits *bits);

// Bits that have no place read as zero, and forget what is written.
Bits phv_read(const Phv *phv, const Field *field, uint32_t lo, uint32_t width);
void phv_write(Phv *phv, const Field *field, uint32_t lo, Bits value);
Bits phv_field(const Phv *phv, const Field *field);
void phv_set_number(Phv *phv, const Field *field, uint64_t value);

// Whether the field, or after allocation its container, was written and not since invalidated.
bool phv_is_set(const Phv *phv, const Field *field);
void phv_invalidate(Phv *phv, const Field *field);

#endif
