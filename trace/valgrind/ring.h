/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The writing end of the ring that trace/program/protocol.h describes. */
#ifndef TRACE_VALGRIND_RING_H
#define TRACE_VALGRIND_RING_H

#include "trace/program/protocol.h"
#include "trace/valgrind/valgrind.h"

void ring_open(Int memory_fd, Int socket_fd);

/* In a forked child: from here on, records go nowhere. */
void ring_detach(void);

void ring_flush(void);

/* SEND(type, text, numbers...); the text may be NULL. */
#define SEND(type, text, ...)                               \
    ring_send((type), (text), (const ULong[]){__VA_ARGS__}, \
              sizeof((const ULong[]){__VA_ARGS__}) / sizeof(ULong))
#define SEND_TEXT(type, text) ring_send((type), (text), NULL, 0)

void ring_send(enum message_type type, const HChar *text, const ULong *numbers, UInt count);

/* These add code. The first makes room for a path's record and yields where that starts. The
 * second makes it a record of that path; a later exit of the same block may extend it. */
IRExpr *ring_add_reserve(IRSB *block);
void ring_add_commit(IRSB *block, IRExpr *record, ULong path, UInt address_count);

#endif
