#include "tests/fuzz/trace_check.h"

#include "trace/base/random.h"
#include "trace/open.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A few bytes of loop record can stand for billions of accesses. */
enum {
    ACCESS_LIMIT = 20000
};

struct digest {
    struct sink sink;
    uint64_t count;
    uint64_t hash;
};

static void digest_run(struct digest *digest, const struct run *run)
{
    assert(run->iterations >= 1 && run->iterations <= MAX_LOOP_ITERATIONS);
    assert(run->iterations == 1 || run->length <= MAX_LOOP_STREAMS);
    for (uint64_t i = 0; i < run_access_count(run); i++) {
        struct access access = run_access(run, i / run->length, i % run->length);
        assert(access.kind < ACCESS_KINDS && (access.size > 0 || access.kind >= ACCESS_COPY_BACK));
        uint64_t halves[2];
        memcpy(halves, &access, sizeof halves);
        digest->hash = random_mix(digest->hash + halves[0]) + halves[1];
        digest->count++;
        assert(digest->count <= ACCESS_LIMIT);
    }
}

static bool digest_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    (void)error;
    for (size_t i = 0; i < batch->run_count; i++) {
        digest_run((struct digest *)sink, &batch->runs[i]);
    }
    return true;
}

static bool check_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    (void)sink;
    (void)error;
    assert(marker->kind < MARKER_KINDS);
    assert(strlen(marker->name) <= MAX_NAME_BYTES && strlen(marker->file) <= MAX_NAME_BYTES);
    return true;
}

static struct digest new_digest(void)
{
    return (struct digest){.sink = {digest_batch, check_marker}};
}

static void try_other_ways_to_play(struct source *source)
{
    struct error error;
    for (size_t i = 1; i < trace_reading_count(source); i++) {
        struct digest digest = new_digest();
        assert(trace_check_format(trace_reading_info(source, i).option, &error));
        trace_try_reading(source, i, ACCESS_LIMIT, &digest.sink, &error);
    }
    struct source_totals totals;
    if (source_can_seek(source) && source->measure(source, &totals, &error)) {
        struct digest digest = new_digest();
        source->play(source, totals.accesses / 2, totals.accesses / 2 + 9, &digest.sink, &error);
    }
}

/* What was read must survive being written as a native trace and read again. */
static void check_spooled(const char *path, const char *format, const struct digest *expected)
{
    struct error error;
    struct digest digest = new_digest();
    struct source *source = trace_open(path, format, &error);
    bool played = source && trace_make_seekable(&source, ACCESS_LIMIT, &error) &&
                  source->play(source, 0, ACCESS_LIMIT, &digest.sink, &error);
    assert(played && digest.count == expected->count && digest.hash == expected->hash);
    source_close(source);
}

struct counted_tally {
    struct fetch_tally tally;
    uint64_t count;
};

static bool count_fetches(struct fetch_tally *tally, struct access fetch, uint64_t count,
                          struct error *error)
{
    (void)error;
    assert(fetch.kind == ACCESS_FETCH && count > 0);
    ((struct counted_tally *)tally)->count += count;
    return true;
}

/* Every access must reach either the sink or the tally. */
static void check_tallied(const char *path, const char *format, uint64_t accesses,
                          struct fetch_tally rules)
{
    struct error error;
    struct digest digest = new_digest();
    struct counted_tally counted = {.tally = rules};
    counted.tally.add = count_fetches;
    struct source *source = trace_open(path, format, &error);
    assert(source);
    source->fetch_tally = &counted.tally;
    bool played = source->play(source, 0, SOURCE_END, &digest.sink, &error);
    assert(played && digest.count + counted.count == accesses);
    source_close(source);
}

static void check_again(const char *path, const char *format, const struct digest *expected)
{
    check_spooled(path, format, expected);
    if (expected->count < ACCESS_LIMIT) {
        struct fetch_tally by_set = {.line_shift = 6, .set_mask = MAX_TALLY_SETS - 1};
        struct fetch_tally inclusive = {.line_shift = 5, .lines_may_leave = true};
        check_tallied(path, format, expected->count, by_set);
        check_tallied(path, format, expected->count, inclusive);
    }
}

void check_trace(const uint8_t *data, size_t size, const char *format)
{
    int descriptor = memfd_create("trace", 0);
    ssize_t written = write(descriptor, data, size);
    assert(written == (ssize_t)size);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);

    struct error error = {""};
    struct digest digest = new_digest();
    struct source *source = trace_open(path, format, &error);
    if (source) {
        try_other_ways_to_play(source);
    }
    if (!source || !source->play(source, 0, ACCESS_LIMIT, &digest.sink, &error)) {
        assert(strncmp(error.message, path, strlen(path)) == 0);
    } else if (digest.count >= 16) {
        check_again(path, format, &digest);
    }
    source_close(source);
    close(descriptor);
}
