/* Which set a line belongs to. */
#ifndef SIM_MODEL_SET_INDEX_H
#define SIM_MODEL_SET_INDEX_H

#include "sim/config/machine.h"
#include "trace/base/random.h"

enum {
    SLICE_TABLES = 3,
    SLICE_TABLE_BITS = 11,
};

/* Coffee Lake's slice function is seven parities, then some logic. Parities are linear, so they
 * can be looked up for each part of the address and combined with XOR. */
struct slice_tables {
    uint8_t parities[SLICE_TABLES][1 << SLICE_TABLE_BITS];
    uint8_t slice[1 << 7];
};

struct index_form {
    enum index_function function;
    bool divides; /* the sets in a slice are not a power of two */
};

struct set_index {
    struct index_form form;
    uint32_t slices;
    uint32_t slice_sets;
    uint32_t set_bits;
    uint32_t kept_bits; /* for INDEX_XOR: the low set bits that are not hashed */
    uint32_t line_shift;
    struct slice_tables *tables;
};

struct index_shape {
    enum index_function function;
    uint32_t sets;
    uint32_t slices;
    uint32_t line_shift;
    uint32_t xor_from_bit;
};

bool set_index_init(struct set_index *index, struct index_shape shape);
void set_index_free(struct set_index *index);

ALWAYS_INLINE uint32_t coffee_lake_slice(const struct slice_tables *tables, uint64_t address)
{
    uint32_t parities = 0;
#pragma GCC unroll 3
    for (int part = 0; part < SLICE_TABLES; part++) {
        uint64_t bits = address >> (6 + part * SLICE_TABLE_BITS);
        parities ^= tables->parities[part][bits % (1 << SLICE_TABLE_BITS)];
    }
    return tables->slice[parities];
}

/* The line number's bits above the set index, in three pieces as wide as the hashed part. */
ALWAYS_INLINE uint64_t folded_upper_bits(const struct set_index *index, uint64_t line)
{
    uint32_t width = index->set_bits - index->kept_bits;
    uint64_t upper = line >> index->set_bits;
    uint64_t folded = upper ^ upper >> width ^ upper >> 2 * width;
    return folded & ((UINT64_C(1) << width) - 1);
}

ALWAYS_INLINE uint32_t set_of_line_as(const struct index_form *form, const struct set_index *index,
                                      uint64_t line)
{
    uint32_t slice = 0;
    if (form->function == INDEX_COFFEE_LAKE) {
        slice = coffee_lake_slice(index->tables, line << index->line_shift);
    } else if (form->function == INDEX_XOR) {
        line ^= folded_upper_bits(index, line) << index->kept_bits;
    } else if (form->function == INDEX_SLICED) {
        slice = random_scale(random_mix(line), index->slices);
    }
    uint32_t sets = index->slice_sets;
    return slice * sets + (form->divides ? line % sets : line & (sets - 1));
}

static inline uint32_t set_of_line(const struct set_index *index, uint64_t line)
{
    return set_of_line_as(&index->form, index, line);
}

#endif
