#include "trace/native/decoder.h"

#include "trace/base/little_endian.h"

_Static_assert(UINT16_MAX >> WIDTH_CODE_BITS < MAX_SLOTS, "any step names room for a slot");

static const uint64_t width_masks[] = {
    0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, UINT64_MAX,
};

enum {
    WIDTH_CODE_MASK = (1 << WIDTH_CODE_BITS) - 1
};

static bool malformed(struct error *error, const char *what)
{
    return FAIL(error, "the trace is damaged: %s is malformed", what);
}

static uint64_t take_number(struct span *span)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && span->next < span->end; shift += 7) {
        uint8_t byte = *span->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    span->broken = true;
    return 0;
}

static const char *take_text(struct span *span)
{
    const char *text = (const char *)span->next;
    const uint8_t *end = memchr(text, '\0', MIN_OF(span->end - span->next, MAX_NAME_BYTES + 1));
    if (!end) {
        span->broken = true;
        return "";
    }
    span->next = end + 1;
    return text;
}

static bool take_bytes(struct span *span, size_t count)
{
    if (count > (size_t)(span->end - span->next)) {
        return false;
    }
    span->next += count;
    return true;
}

static bool find_sections(struct decoder *decoder, const uint8_t *payload, size_t length)
{
    struct span rest = {payload + SECTION_TABLE_BYTES, payload + length, false};
    for (size_t i = 0; i < SECTIONS; i++) {
        const uint8_t *start = rest.next;
        if (!take_bytes(&rest, load_u32(payload + 4 * i))) {
            return false;
        }
        decoder->sections[i] = (struct span){start, rest.next, false};
    }
    return rest.next == rest.end;
}

static bool load_slots(struct decoder *decoder, struct error *error)
{
    struct span *span = &decoder->sections[SECTION_SLOTS];
    uint32_t site = 0;
    uint64_t addresses[ACCESS_KINDS] = {0};
    for (decoder->slot_count = 0; span->next < span->end; decoder->slot_count++) {
        uint64_t kind = take_number(span);
        uint64_t size = take_number(span);
        uint64_t thread = take_number(span);
        if (!check_access(kind, size, error)) {
            return false;
        }
        site += unzigzag(take_number(span));
        addresses[kind] += unzigzag(take_number(span));
        int64_t stride = (int64_t)unzigzag(take_number(span));
        if (span->broken || thread >= MAX_THREADS || decoder->slot_count == MAX_SLOTS) {
            return malformed(error, "a slot");
        }
        decoder->slots[decoder->slot_count] =
            (struct access){addresses[kind], site, size, kind, thread};
        decoder->strides[decoder->slot_count] = stride;
    }
    return true;
}

/* Copies in two halves: one wide load of a slot would stall on the narrow store before it. */
ALWAYS_INLINE void copy_at(struct access *access, const struct access *slot, uint64_t address)
{
    enum {
        REST = offsetof(struct access, site)
    };
    access->address = address;
    memcpy((char *)access + REST, (const char *)slot + REST, sizeof *slot - REST);
}

/* Moves the slot by the next delta, and returns where the one after it starts. */
ALWAYS_INLINE const uint8_t *take_delta(const uint8_t *delta, unsigned code, struct access *slot)
{
    slot->address += unzigzag(load_u64(delta) & width_masks[code]);
    return delta + width_bytes(code);
}

/* Where a record's accesses go. `strides` is NULL for plain ones. */
struct taken {
    struct access *accesses;
    int64_t *strides;
    uint64_t iterations;
};

/* Returns the end of the accesses that passed the sieve, or NULL if the steps are malformed. */
ALWAYS_INLINE struct access *take_steps(struct decoder *decoder, size_t count, struct taken out,
                                        bool sifts)
{
    struct span *deltas = &decoder->sections[SECTION_DELTAS];
    const uint8_t *delta = deltas->next;
    const uint8_t *steps = decoder->sections[SECTION_STEPS].next;
    size_t slot_count = decoder->slot_count;
    if (!take_bytes(&decoder->sections[SECTION_STEPS], 2 * count)) {
        return NULL;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        unsigned step = load_u16(steps + 2 * i);
        size_t index = step >> WIDTH_CODE_BITS;
        unsigned code = step & WIDTH_CODE_MASK;
        if (sifts && code == 0 && sieve_holds_again(&decoder->sieve, index, out.iterations)) {
            continue;
        }
        if (UNLIKELY(index >= slot_count)) {
            return NULL;
        }
        struct access *slot = &decoder->slots[index];
        if (code != 0) {
            delta = take_delta(delta, code, slot);
        }
        if (sifts && sieve_holds(&decoder->sieve, slot, index, out.iterations)) {
            continue;
        }
        copy_at(out.accesses++, slot, slot->address);
        if (out.strides) {
            *out.strides++ = decoder->strides[index];
        }
    }
    return take_bytes(deltas, delta - deltas->next) ? out.accesses : NULL;
}

static bool count_accesses(struct decoder *decoder, uint64_t count, struct error *error)
{
    if (count > decoder->accesses_left) {
        return FAIL(error, "the trace is damaged: a block holds more accesses than it says");
    }
    decoder->accesses_left -= count;
    return true;
}

/* Where the next `count` plain accesses go; NULL on failure. */
static struct access *make_room(struct decoder *decoder, uint64_t count, struct error *error)
{
    if (count == 0 || count > MAX_RECORD_ACCESSES) {
        malformed(error, "a record's length");
        return NULL;
    }
    return count_accesses(decoder, count, error) ? batcher_extend(&decoder->batcher, count) : NULL;
}

static bool play_plain(struct decoder *decoder, uint64_t count, struct error *error)
{
    if (decoder->markers_only) {
        return true;
    }
    struct access *accesses = make_room(decoder, count, error);
    if (!accesses) {
        return false;
    }
    struct taken out = {accesses, NULL, 1};
    struct access *end = decoder->sieve.tally ? take_steps(decoder, count, out, true)
                                              : take_steps(decoder, count, out, false);
    if (!end) {
        return malformed(error, "a plain record");
    }
    batcher_give_back(&decoder->batcher, accesses + count - end);
    return true;
}

/* Whether every iteration of the next loop record makes the same fetches. */
static bool fetches_stand_still(const struct decoder *decoder, size_t streams)
{
    const uint8_t *steps = decoder->sections[SECTION_STEPS].next;
    for (size_t i = 0; i < streams; i++) {
        size_t index = load_u16(steps + 2 * i) >> WIDTH_CODE_BITS;
        if (decoder->slots[index].kind == ACCESS_FETCH && decoder->strides[index] != 0) {
            return false;
        }
    }
    return true;
}

static bool play_loop(struct decoder *decoder, uint64_t streams, struct error *error)
{
    uint64_t iterations = take_number(&decoder->sections[SECTION_RECORDS]);
    if (decoder->markers_only) {
        return true;
    }
    if (!check_loop(streams, iterations, error) ||
        !count_accesses(decoder, streams * iterations, error)) {
        return false;
    }
    struct access accesses[MAX_LOOP_STREAMS];
    int64_t strides[MAX_LOOP_STREAMS];
    struct taken out = {accesses, strides, iterations};
    /* What came before the loop says nothing about its later iterations. */
    sieve_forget(&decoder->sieve);
    bool sifts = decoder->sieve.tally && fetches_stand_still(decoder, streams);
    struct access *end = take_steps(decoder, streams, out, sifts);
    if (!end) {
        return malformed(error, "a loop record");
    }
    return batcher_add_run(&decoder->batcher,
                           &(struct run){accesses, strides, end - accesses, iterations});
}

static bool play_packed(struct decoder *decoder, uint64_t count, struct error *error)
{
    struct span *records = &decoder->sections[SECTION_RECORDS];
    uint64_t step = take_number(records);
    uint64_t shift = take_number(records);
    uint64_t base = take_number(records);
    if (decoder->markers_only) {
        return true;
    }
    struct access *accesses = make_room(decoder, count, error);
    if (!accesses) {
        return false;
    }
    const uint8_t *offsets = decoder->sections[SECTION_DELTAS].next;
    size_t width = width_bytes(step & WIDTH_CODE_MASK);
    uint64_t mask = width_masks[step & WIDTH_CODE_MASK];
    if (records->broken || step >> WIDTH_CODE_BITS >= decoder->slot_count || shift > 63 ||
        !take_bytes(&decoder->sections[SECTION_DELTAS], count * width)) {
        return malformed(error, "a packed record");
    }
    sieve_forget(&decoder->sieve);
    struct access slot = decoder->slots[step >> WIDTH_CODE_BITS];
    for (size_t i = 0; i < count; i++) {
        copy_at(&accesses[i], &slot, base + ((load_u64(offsets + i * width) & mask) << shift));
    }
    return true;
}

static bool play_marker(struct decoder *decoder, uint64_t kind, struct error *error)
{
    struct span *records = &decoder->sections[SECTION_RECORDS];
    uint64_t id = take_number(records);
    if (!check_marker(kind, id, error)) {
        return false;
    }
    struct marker marker = {.kind = kind, .id = id};
    marker.line = take_number(records);
    marker.address = take_number(records);
    marker.bytes = take_number(records);
    marker.element_bytes = take_number(records);
    marker.row_bytes = take_number(records);
    marker.elements = take_number(records);
    marker.flops = take_number(records);
    marker.name = take_text(records);
    marker.file = take_text(records);
    if (records->broken) {
        return malformed(error, "a marker");
    }
    /* Allocations are many, and mean nothing to a fetch that hits. */
    bool is_allocation = kind == MARKER_PLACE || kind == MARKER_RELEASE;
    return (is_allocation || sieve_settle(&decoder->sieve, decoder->slots, error)) &&
           batcher_add_marker(&decoder->batcher, &marker);
}

static bool play_record(struct decoder *decoder, struct error *error)
{
    uint64_t head = take_number(&decoder->sections[SECTION_RECORDS]);
    uint64_t argument = head >> RECORD_TYPE_BITS;
    switch (head & ((1 << RECORD_TYPE_BITS) - 1)) {
    case RECORD_PLAIN:
        return play_plain(decoder, argument, error);
    case RECORD_LOOP:
        return play_loop(decoder, argument, error);
    case RECORD_PACKED:
        return play_packed(decoder, argument, error);
    default:
        return play_marker(decoder, argument, error);
    }
}

static bool is_used_up(const struct decoder *decoder)
{
    for (size_t i = 0; i < SECTIONS; i++) {
        if (decoder->sections[i].next != decoder->sections[i].end) {
            return false;
        }
    }
    return decoder->accesses_left == 0;
}

bool decoder_play(struct decoder *decoder, const struct block_header *header,
                  const uint8_t *payload, bool markers_only, struct sink *sink, struct error *error)
{
    if (!find_sections(decoder, payload, header->payload_bytes)) {
        return malformed(error, "a block's table of sections");
    }
    if (!markers_only && !load_slots(decoder, error)) {
        return false;
    }
    sieve_start(&decoder->sieve, decoder->tally, decoder->slots, decoder->slot_count);
    decoder->markers_only = markers_only;
    decoder->accesses_left = header->totals.accesses;
    batcher_start(&decoder->batcher, sink, error);
    const struct span *records = &decoder->sections[SECTION_RECORDS];
    while (records->next < records->end) {
        if (!play_record(decoder, error)) {
            return false;
        }
    }
    if (!markers_only && !is_used_up(decoder)) {
        return FAIL(error, "the trace is damaged: a block holds fewer accesses than it says");
    }
    return batcher_flush(&decoder->batcher) && sieve_settle(&decoder->sieve, decoder->slots, error);
}
