/* out = the transpose of in. With cube=1 an array has n rows of n*n elements, and each of its n
 * slices of n columns is transposed. */
#include "kernels/nest/loops.h"

enum {
    IN,
    OUT,
    BUFFER
};

struct slice {
    struct array in;
    struct array out;
    uint64_t n;
    uint64_t tile;
    struct range rows; /* of `in`, that this thread handles */
};

/* Threads share the slices of a cube, and the rows of a single matrix. */
ALWAYS_INLINE void for_each_slice(struct nest *nest, void transpose(struct nest *, struct slice))
{
    uint64_t n = KEY(N);
    struct range slices = KEY(CUBE) ? thread_share(nest, n, 1) : (struct range){0, 1};
    struct range rows = KEY(CUBE) ? (struct range){0, n} : thread_share(nest, n, KEY(TILE));
    FOR (s, slices.first, slices.end) {
        struct array in = array_from(nest->arrays[IN], 0, s * n);
        struct array out = array_from(nest->arrays[OUT], 0, s * n);
        transpose(nest, (struct slice){in, out, n, KEY(TILE), rows});
    }
}

ALWAYS_INLINE void transpose_block(struct nest *nest, struct array in, struct array out,
                                   struct range rows, struct range columns)
{
    FOR (i, rows.first, rows.end) {
        INNER (j, columns.first, columns.end) {
            number value = LOAD(in, i, j);
            STORE(out, j, i, value);
        }
    }
}

static void naive(struct nest *nest, struct slice slice)
{
    transpose_block(nest, slice.in, slice.out, slice.rows, (struct range){0, slice.n});
}

static void blocked(struct nest *nest, struct slice slice)
{
    uint64_t n = slice.n;
    uint64_t tile = slice.tile;
    FOR_BY (ii, slice.rows.first, slice.rows.end, tile) {
        FOR_BY (jj, 0, n, tile) {
            transpose_block(nest, slice.in, slice.out, tile_at(ii, tile, n), tile_at(jj, tile, n));
        }
    }
}

/* Each thread has a buffer of its own, kept at least 128 bytes from the next. */
static uint64_t buffer_spacing(const struct kernel_spec *spec)
{
    uint64_t side = MIN_OF(spec->value[KEY_TILE], spec->value[KEY_N]);
    return side + 128 / (side * spec->value[KEY_TYPE]) + 1;
}

/* Both matrices are walked along their rows; only the buffer is read down its columns. */
ALWAYS_INLINE void transpose_through(struct nest *nest, struct array buffer, struct array in,
                                     struct array out, uint64_t rows, uint64_t columns)
{
    FOR (i, 0, rows) {
        INNER (j, 0, columns) {
            number value = LOAD(in, i, j);
            STORE(buffer, i, j, value);
        }
    }
    FOR (j, 0, columns) {
        INNER (i, 0, rows) {
            number value = LOAD(buffer, i, j);
            STORE(out, j, i, value);
        }
    }
}

static void buffered(struct nest *nest, struct slice slice)
{
    uint64_t n = slice.n;
    uint64_t tile = slice.tile;
    struct array buffer =
        array_from(nest->arrays[BUFFER], nest->thread * buffer_spacing(nest->spec), 0);
    FOR_BY (ii, slice.rows.first, slice.rows.end, tile) {
        FOR_BY (jj, 0, n, tile) {
            transpose_through(nest, buffer, array_from(slice.in, ii, jj),
                              array_from(slice.out, jj, ii), MIN_OF(tile, n - ii),
                              MIN_OF(tile, n - jj));
        }
    }
}

/* Halves the longer side until both fit in a tile. */
static void halve(struct nest *nest, const struct slice *slice, struct range rows,
                  struct range columns)
{
    uint64_t height = rows.end - rows.first;
    uint64_t width = columns.end - columns.first;
    if (CAN_SKIP(height * width, height * width)) {
        return;
    }
    if (height <= slice->tile && width <= slice->tile) {
        transpose_block(nest, slice->in, slice->out, rows, columns);
    } else if (height >= width) {
        halve(nest, slice, (struct range){rows.first, rows.first + height / 2}, columns);
        halve(nest, slice, (struct range){rows.first + height / 2, rows.end}, columns);
    } else {
        halve(nest, slice, rows, (struct range){columns.first, columns.first + width / 2});
        halve(nest, slice, rows, (struct range){columns.first + width / 2, columns.end});
    }
}

static void recursive(struct nest *nest, struct slice slice)
{
    halve(nest, &slice, slice.rows, (struct range){0, slice.n});
}

ALWAYS_INLINE void swap_row(struct nest *nest, struct array in, uint64_t i, struct range columns)
{
    INNER (j, columns.first, columns.end) {
        number upper = LOAD(in, i, j);
        number lower = LOAD(in, j, i);
        STORE(in, i, j, lower);
        STORE(in, j, i, upper);
    }
}

/* In each band of rows: the tile on the diagonal, then those to its right. */
static void in_place(struct nest *nest, struct slice slice)
{
    FOR_TRIANGLE (ii, slice.rows.first, slice.rows.end, slice.tile) {
        struct range band = tile_at(ii, slice.tile, slice.n);
        FOR_TRIANGLE (i, band.first, band.end, 1) {
            swap_row(nest, slice.in, i, (struct range){i + 1, band.end});
        }
        FOR_BY (jj, band.end, slice.n, slice.tile) {
            FOR (i, band.first, band.end) {
                swap_row(nest, slice.in, i, tile_at(jj, slice.tile, slice.n));
            }
        }
    }
}

NEST(transpose_naive)
{
    for_each_slice(nest, naive);
}

NEST(transpose_blocked)
{
    for_each_slice(nest, blocked);
}

NEST(transpose_buffered)
{
    for_each_slice(nest, buffered);
}

NEST(transpose_recursive)
{
    for_each_slice(nest, recursive);
}

NEST(transpose_inplace)
{
    for_each_slice(nest, in_place);
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/transpose.c");

enum {
    LARGEST = 2000
};

static struct plan plan_in_place(const struct kernel_spec *spec)
{
    uint64_t n = spec->value[KEY_N];
    uint64_t columns = spec->value[KEY_CUBE] ? n * n : n;
    return (struct plan){
        .arrays[IN] = {"in", n, columns, .padded = true, .largest = LARGEST},
        .elements = (double)n * (double)columns,
    };
}

static struct plan plan_copy(const struct kernel_spec *spec)
{
    struct plan plan = plan_in_place(spec);
    const struct array_shape *in = &plan.arrays[IN];
    plan.arrays[OUT] = (struct array_shape){"out", in->rows, in->columns, .padded = true};
    return plan;
}

static struct plan plan_buffered(const struct kernel_spec *spec)
{
    struct plan plan = plan_copy(spec);
    uint64_t side = MIN_OF(spec->value[KEY_TILE], spec->value[KEY_N]);
    uint64_t rows = (spec->value[KEY_THREADS] - 1) * buffer_spacing(spec) + side;
    plan.arrays[BUFFER] = (struct array_shape){"buffer", rows, side, .kept = true};
    return plan;
}

static bool check(const struct nest *nest)
{
    uint64_t n = KEY(N);
    struct array result = nest->arrays[nest->arrays[OUT].memory ? OUT : IN];
    for (uint64_t row = 0; row < n; row++) {
        for (uint64_t start = 0; start < (KEY(CUBE) ? n * n : n); start += n) {
            for (uint64_t column = 0; column < n; column++) {
                if (number_at(result, row, start + column) !=
                    initial_number(nest->arrays[IN], LARGEST, column, start + row)) {
                    return false;
                }
            }
        }
    }
    return true;
}

#define TRANSPOSE(loops, planner, ...)                                                    \
    &(const struct kernel_definition)                                                     \
    {                                                                                     \
        .keys = {TAKES(KEY_N, 1024), TAKES(KEY_CUBE, 0), TAKES(KEY_PAD, 0), __VA_ARGS__}, \
        .plan = (planner), .check = check, LOOPS(loops),                                  \
    }

const struct kernel transpose_naive_kernel = {
    "transpose-naive", "out[j][i] = in[i][j], row by row", "transpose",
    TRANSPOSE(transpose_naive, plan_copy, TAKES(KEY_SKEW, 0))};

const struct kernel transpose_blocked_kernel = {
    "transpose-blocked", "the transpose, tile by tile", "transpose",
    TRANSPOSE(transpose_blocked, plan_copy, TAKES(KEY_SKEW, 0), TAKES(KEY_TILE, 8))};

const struct kernel transpose_buffered_kernel = {
    "transpose-buffered", "the transpose, each tile through a buffer", "transpose",
    TRANSPOSE(transpose_buffered, plan_buffered, TAKES(KEY_SKEW, 0), TAKES(KEY_TILE, 8))};

const struct kernel transpose_recursive_kernel = {
    "transpose-recursive", "the transpose, halving the longer side down to a tile", "transpose",
    TRANSPOSE(transpose_recursive, plan_copy, TAKES(KEY_SKEW, 0), TAKES(KEY_TILE, 8))};

const struct kernel transpose_inplace_kernel = {
    "transpose-inplace", "swaps in[i][j] with in[j][i], tile by tile", "transpose-inplace",
    TRANSPOSE(transpose_inplace, plan_in_place, TAKES(KEY_TILE, 8))};

#endif
