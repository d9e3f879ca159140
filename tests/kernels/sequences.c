/* Each kernel's trace, against its loops written out here with plain arithmetic. */
#include "tests/kernels/support.h"

#include <string.h>

struct reader {
    struct recorder recorder;
    size_t next;
};

static struct reader reading(const char *text)
{
    return (struct reader){recorded(text, 0, SOURCE_END), 0};
}

static const struct array_info *array_named(const struct reader *reader, const char *name)
{
    const struct catalog *catalog = &reader->recorder.catalog;
    for (size_t id = 1; id < catalog->array_count; id++) {
        if (strcmp(catalog->arrays[id].name, name) == 0) {
            return &catalog->arrays[id];
        }
    }
    test_abandon(name, __FILE__, __LINE__);
}

static struct access next_access(struct reader *reader)
{
    REQUIRE(reader->next < reader->recorder.count);
    return reader->recorder.accesses[reader->next++];
}

static void expect_wide(struct reader *reader, enum access_kind kind, const char *name,
                        uint64_t index, uint64_t width)
{
    const struct array_info *array = array_named(reader, name);
    struct access access = next_access(reader);
    REQUIRE(CHECK_EQUAL(access.address, array->address + index * array->element_bytes) &&
            CHECK_EQUAL(access.size, width * array->element_bytes) &&
            CHECK_EQUAL(access.kind, kind));
}

static void reads(struct reader *reader, const char *name, uint64_t index)
{
    expect_wide(reader, ACCESS_READ, name, index, 1);
}

static void writes(struct reader *reader, const char *name, uint64_t index)
{
    expect_wide(reader, ACCESS_WRITE, name, index, 1);
}

static void ends(struct reader *reader, uint64_t elements, uint64_t flops)
{
    CHECK_EQUAL(reader->next, reader->recorder.count);
    CHECK_EQUAL(reader->recorder.catalog.elements, elements);
    CHECK_EQUAL(reader->recorder.catalog.flops, flops);
    recorder_free(&reader->recorder);
}

#define EACH(index, first, end) for (uint64_t index = (first); (index) < (end); (index)++)
#define TILES(index, n, tile) for (uint64_t index = 0; (index) < (n); (index) += (tile))
#define WITHIN(index, first, n, tile) EACH (index, first, MIN_OF((first) + (tile), n))

TEST(naive_transpose_with_padded_rows)
{
    struct reader r = reading("transpose-naive:n=5,pad=2,reps=2");
    EACH (step, 0, 50) {
        uint64_t i = step / 5 % 5;
        uint64_t j = step % 5;
        reads(&r, "in", i * 7 + j);
        writes(&r, "out", j * 7 + i);
    }
    CHECK_EQUAL(array_named(&r, "out")->row_bytes, 7 * 8);
    ends(&r, 50, 0);
}

TEST(a_cube_has_rows_n_squared_apart)
{
    struct reader r = reading("transpose-naive:n=4,cube=1,type=c128");
    EACH (step, 0, 64) {
        uint64_t slice = step / 16;
        reads(&r, "in", step / 4 % 4 * 16 + slice * 4 + step % 4);
        writes(&r, "out", step % 4 * 16 + slice * 4 + step / 4 % 4);
    }
    ends(&r, 64, 0);
}

TEST(blocked_and_buffered_transposes_with_ragged_tiles)
{
    struct reader blocked = reading("transpose-blocked:n=10,tile=4");
    struct reader buffered = reading("transpose-buffered:n=10,tile=4");
    TILES (ii, 10, 4) {
        TILES (jj, 10, 4) {
            WITHIN (i, ii, 10, 4) {
                WITHIN (j, jj, 10, 4) {
                    reads(&blocked, "in", i * 10 + j);
                    writes(&blocked, "out", j * 10 + i);
                    reads(&buffered, "in", i * 10 + j);
                    writes(&buffered, "buffer", i % 4 * 4 + j % 4);
                }
            }
            WITHIN (j, jj, 10, 4) {
                WITHIN (i, ii, 10, 4) {
                    reads(&buffered, "buffer", i % 4 * 4 + j % 4);
                    writes(&buffered, "out", j * 10 + i);
                }
            }
        }
    }
    ends(&blocked, 100, 0);
    ends(&buffered, 100, 0);
}

TEST(the_recursive_transpose_goes_in_z_order)
{
    struct reader r = reading("transpose-recursive:n=4,tile=1");
    EACH (step, 0, 16) {
        uint64_t i = (step >> 2 & 2) | (step >> 1 & 1);
        uint64_t j = (step >> 1 & 2) | (step & 1);
        reads(&r, "in", i * 4 + j);
        writes(&r, "out", j * 4 + i);
    }
    ends(&r, 16, 0);
}

TEST(the_transpose_in_place_swaps_each_pair_once)
{
    struct reader r = reading("transpose-inplace:n=7,tile=1");
    EACH (i, 0, 7) {
        EACH (j, i + 1, 7) {
            reads(&r, "in", i * 7 + j);
            reads(&r, "in", j * 7 + i);
            writes(&r, "in", i * 7 + j);
            writes(&r, "in", j * 7 + i);
        }
    }
    ends(&r, 49, 0);
}

enum {
    N = 6,
    TILE = 4
};

/* One step of a multiply whose innermost loop, from `first`, is over the index named. */
static void multiply_step(struct reader *r, char innermost, bool first, const uint64_t ijk[3])
{
    uint64_t a = ijk[0] * N + ijk[2];
    uint64_t b = ijk[2] * N + ijk[1];
    uint64_t c = ijk[0] * N + ijk[1];
    if (innermost == 'i' && first) {
        reads(r, "B", b);
    }
    if (innermost != 'j' || first) {
        reads(r, "A", a);
    }
    if (innermost != 'i') {
        reads(r, "B", b);
    }
    if (innermost != 'k') {
        reads(r, "C", c);
    }
    if (innermost != 'k' || ijk[2] == N - 1) {
        writes(r, "C", c);
    }
}

TEST(the_six_orders_of_matmul)
{
    static const char *const specs[] = {"matmul-ijk:n=6", "matmul-ikj:n=6", "matmul-jik:n=6",
                                        "matmul-jki:n=6", "matmul-kij:n=6", "matmul-kji:n=6"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        const char *order = specs[i] + strlen("matmul-");
        struct reader r = reading(specs[i]);
        EACH (step, 0, N * N * N) {
            uint64_t ijk[3] = {0};
            ijk[order[0] - 'i'] = step / N / N;
            ijk[order[1] - 'i'] = step / N % N;
            ijk[order[2] - 'i'] = step % N;
            multiply_step(&r, order[2], step % N == 0, ijk);
        }
        ends(&r, N * N * N, 2 * N * N * N);
    }
}

static void row_steps(struct reader *r, uint64_t i, uint64_t k, uint64_t first, uint64_t tile)
{
    WITHIN (j, first, N, tile) {
        multiply_step(r, 'j', j == first, (uint64_t[]){i, j, k});
    }
}

TEST(blocked_matmul)
{
    struct reader r = reading("matmul-blocked:n=6,tile=4,type=c128");
    EACH (tile, 0, 8) {
        WITHIN (i, tile / 4 * TILE, N, TILE) {
            WITHIN (k, tile / 2 % 2 * TILE, N, TILE) {
                row_steps(&r, i, k, tile % 2 * TILE, TILE);
            }
        }
    }
    ends(&r, N * N * N, 8 * N * N * N);
}

TEST(partly_tiled_matmuls)
{
    struct reader r = reading("matmul-ktiled:n=6,tile=4");
    TILES (kk, N, TILE) {
        EACH (i, 0, N) {
            WITHIN (k, kk, N, TILE) {
                row_steps(&r, i, k, 0, N);
            }
        }
    }
    ends(&r, N * N * N, 2 * N * N * N);
    r = reading("matmul-ijtiled:n=6,tile=4");
    EACH (tile, 0, 4) {
        EACH (k, 0, N) {
            WITHIN (i, tile / 2 * TILE, N, TILE) {
                row_steps(&r, i, k, tile % 2 * TILE, TILE);
            }
        }
    }
    ends(&r, N * N * N, 2 * N * N * N);
}

TEST(vector_kernels_finish_one_element_at_a_time)
{
    struct reader r = reading("matmul-simd:n=10");
    EACH (step, 0, 100) {
        reads(&r, "A", step);
        for (uint64_t j = 0, width = 8; j < 10; j += width, width = 1) {
            expect_wide(&r, ACCESS_READ, "B", step % 10 * 10 + j, width);
            expect_wide(&r, ACCESS_READ, "C", step / 10 * 10 + j, width);
            expect_wide(&r, ACCESS_WRITE, "C", step / 10 * 10 + j, width);
        }
    }
    ends(&r, 1000, 2000);
    r = reading("triad:n=22,width=4");
    for (uint64_t i = 0, width = 4; i < 22; i += width, width = i < 20 ? 4 : 1) {
        expect_wide(&r, ACCESS_READ, "a", i, width);
        expect_wide(&r, ACCESS_READ, "b", i, width);
        expect_wide(&r, ACCESS_READ, "c", i, width);
        expect_wide(&r, ACCESS_WRITE, "c", i, width);
    }
    ends(&r, 22, 44);
}

TEST(stride_and_fill)
{
    struct reader r = reading("stride:lines=9,stride=4096,pad=8,reps=3");
    EACH (step, 0, 27) {
        reads(&r, "data", step % 9 * 4160 / 8);
    }
    ends(&r, 27, 0);
    r = reading("fill:n=9,type=f16");
    EACH (i, 0, 9) {
        writes(&r, "data", i);
    }
    ends(&r, 9, 0);
}

TEST(matrix_times_vector)
{
    struct reader r = reading("matvec:n=5");
    EACH (i, 0, 5) {
        EACH (j, 0, 5) {
            reads(&r, "A", i * 5 + j);
            reads(&r, "x", j);
        }
        writes(&r, "y", i);
    }
    ends(&r, 25, 50);
}

TEST(a_batch_accumulates_or_stores)
{
    EACH (store, 0, 2) {
        struct reader r = reading(store ? "mvm-batch:n=4,matrices=3,vectors=2,store=1"
                                        : "mvm-batch:n=4,matrices=3,vectors=2");
        EACH (row, 0, 2 * 3 * 4) {
            uint64_t result = store ? row : row / 12 * 4 + row % 4;
            if (!store) {
                reads(&r, "results", result);
            }
            EACH (j, 0, 4) {
                reads(&r, "matrices", row % 12 * 4 + j);
                reads(&r, "vectors", row / 12 * 4 + j);
            }
            writes(&r, "results", result);
        }
        ends(&r, 96, 8 * 96);
    }
}

TEST(the_stencil_reads_seven_points)
{
    struct reader r = reading("stencil7:n=6");
    EACH (step, 0, 64) {
        uint64_t centre = (step / 16 + 1) * 36 + (step / 4 % 4 + 1) * 6 + step % 4 + 1;
        reads(&r, "a", centre);
        for (uint64_t distance = 1; distance <= 36; distance *= 6) {
            reads(&r, "a", centre - distance);
            reads(&r, "a", centre + distance);
        }
        writes(&r, "b", centre);
    }
    ends(&r, 64, 7 * 64);
}

TEST(both_ways_of_inverting_write_each_place_once)
{
    struct reader one = reading("permute-inverse:n=100,loops=1");
    struct reader two = reading("permute-inverse:n=100,loops=2");
    EACH (i, 0, 100) {
        reads(&two, "permutation", i);
        writes(&two, "copy", i);
    }
    bool seen[100] = {false};
    EACH (i, 0, 100) {
        reads(&one, "permutation", i);
        writes(&one, "copy", i);
        uint64_t target = (next_access(&one).address - array_named(&one, "inverse")->address) / 4;
        REQUIRE(target < 100 && !seen[target]);
        seen[target] = true;
        reads(&two, "permutation", i);
        writes(&two, "inverse", target);
    }
    ends(&one, 100, 0);
    ends(&two, 100, 0);
}

TEST(random_reads_are_uniform)
{
    struct reader r = reading("random:count=40000,bytes=80");
    uint64_t counts[10] = {0};
    EACH (i, 0, 40000) {
        uint64_t offset = next_access(&r).address - array_named(&r, "data")->address;
        REQUIRE(offset < 80 && offset % 8 == 0);
        counts[offset / 8]++;
    }
    EACH (i, 0, 10) {
        CU_ASSERT(counts[i] > 4000 - 300 && counts[i] < 4000 + 300); /* five deviations */
    }
    ends(&r, 40000, 0);
}

TEST(false_sharing_takes_turns_at_every_increment)
{
    struct reader r = reading("false-sharing:n=5,threads=3,pad=7");
    EACH (step, 0, 15) {
        reads(&r, "counters", step % 3 * 8);
        writes(&r, "counters", step % 3 * 8);
        CHECK_EQUAL(r.recorder.accesses[2 * step].thread, step % 3);
        CHECK_EQUAL(r.recorder.accesses[2 * step + 1].thread, step % 3);
    }
    ends(&r, 15, 0);
}

TEST(threads_take_turns_at_their_shares)
{
    struct reader r = reading("fill:n=10000,threads=2");
    TILES (turn, 5000, 2048) {
        EACH (thread, 0, 2) {
            WITHIN (i, turn, 5000, 2048) {
                writes(&r, "data", thread * 5000 + i);
                REQUIRE(r.recorder.accesses[r.next - 1].thread == thread);
            }
        }
    }
    ends(&r, 10000, 0);
}

TEST(fresh_arrays_are_touched_once_a_page)
{
    struct reader r = reading("fill:n=1024,offset=8,fresh=1,reps=2");
    uint64_t start = array_named(&r, "data")->address;
    EACH (repetition, 0, 2) {
        CHECK_EQUAL(next_access(&r).address, start);
        CHECK_EQUAL(next_access(&r).address, start - 8 + 4096);
        CHECK_EQUAL(next_access(&r).address, start - 8 + 8192);
        EACH (i, 0, 1024) {
            writes(&r, "data", i);
        }
    }
    CHECK_EQUAL(r.recorder.markers[MARKER_FRESH_PAGES], 2);
    ends(&r, 2048, 0);
}
