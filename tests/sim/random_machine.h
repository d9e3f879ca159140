/* Seeded machines, small enough for a short trace to fill them. */
#ifndef TESTS_SIM_RANDOM_MACHINE_H
#define TESTS_SIM_RANDOM_MACHINE_H

#include "sim/config/machine.h"

enum machine_family {
    TEXTBOOK_MACHINES, /* LRU, write-back, one line size: what the pipeline takes */
    SPARSE_MACHINES,   /* a few mechanisms each */
    RICH_MACHINES,     /* many at once */
    PRESET_MACHINES,   /* with fewer sets; the engines have code of their own for some levels */
    WHOLE_PRESETS,     /* the two main ones, as they are */
    EXPRESS_MACHINES,  /* many mechanisms at once, among those that the express engine takes */
};

struct random_machine {
    struct machine machine;
    char options[8192]; /* the command line that describes it */
};

void random_machine(struct random_machine *made, enum machine_family family, uint64_t seed);

#endif
