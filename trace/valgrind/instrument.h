/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Describes each block that Valgrind translates, and makes it record its data addresses. */
#ifndef TRACE_VALGRIND_INSTRUMENT_H
#define TRACE_VALGRIND_INSTRUMENT_H

#include "trace/valgrind/valgrind.h"

/* Sets VEX's options to suit the rules. Call it before any translation. */
void instrument_start(Bool cachegrind_rules);

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
