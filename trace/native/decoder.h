/* Plays the payload of one block. */
#ifndef TRACE_NATIVE_DECODER_H
#define TRACE_NATIVE_DECODER_H

#include "trace/batcher.h"
#include "trace/native/fetch_sieve.h"

/* Bounds are checked once a record, so this many bytes after a payload must be readable. */
enum {
    PAYLOAD_PADDING = 8 * (MAX_RECORD_ACCESSES + 1)
};

struct span {
    const uint8_t *next;
    const uint8_t *end;
    bool broken; /* something ran past the end */
};

struct decoder {
    struct fetch_tally *tally; /* set by the owner; may be NULL */
    struct span sections[SECTIONS];
    uint64_t accesses_left;
    bool markers_only;
    size_t slot_count;
    struct access slots[MAX_SLOTS];
    int64_t strides[MAX_SLOTS];
    struct fetch_sieve sieve;
    struct batcher batcher;
};

bool decoder_play(struct decoder *decoder, const struct block_header *header,
                  const uint8_t *payload, bool markers_only, struct sink *sink,
                  struct error *error);

#endif
