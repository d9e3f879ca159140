#include "kernels/nest/contents.h"
#include "kernels/nest/element.h"
#include "kernels/nest/native_run.h"
#include "tests/kernels/support.h"

#include <sys/resource.h>
#include <unistd.h>

static struct kernel_native *prepared(const struct kernel_spec *spec)
{
    struct error error;
    struct kernel_native *native = kernel_native_prepare(spec, false, &error);
    REQUIRE_OK(native, &error);
    return native;
}

static void run_and_check(const struct kernel_spec *spec)
{
    struct error error;
    struct kernel_native *native = prepared(spec);
    for (int round = 0; round < 2; round++) {
        REQUIRE_OK(kernel_native_run(native, &error), &error);
        REQUIRE_OK(kernel_native_check(native, &error), &error);
    }
    for (size_t i = 0; i < native->layout.array_count; i++) {
        const struct array *array = &native->layout.arrays[i].array;
        CHECK_EQUAL((uintptr_t)array->memory % (2 << 20), array->address % (2 << 20));
    }
    kernel_native_free(native);
}

TEST(every_kernel_gets_the_right_result)
{
    for_small_specs(run_and_check);
}

/* Spoils the middle element of the array that the kernel writes last, or else its sum. */
static void spoil(struct kernel_native *native)
{
    const struct layout *layout = &native->layout;
    const struct placed_array *result = &layout->arrays[layout->array_count - 1];
    if (strcmp(result->shape.name, "buffer") == 0) {
        result--;
    }
    const struct array *array = &result->array;
    char *middle = array->memory + result->shape.rows / 2 * array->row_bytes +
                   result->shape.columns / 2 * array->element_bytes;
    middle[MIN_OF(array->element_bytes, 8) - 1] ^= 0x40;
    native->sum++;
}

TEST(the_check_finds_one_wrong_element)
{
    for (size_t i = 0; kernel_at(i); i++) {
        struct error error;
        struct kernel_spec spec = kernel_spec_defaults(kernel_at(i));
        spec.value[KEY_N] = spec.value[KEY_VECTORS] = spec.value[KEY_COUNT] = 13;
        spec.value[KEY_BYTES] = 1000;
        struct kernel_native *native = prepared(&spec);
        REQUIRE_OK(kernel_native_run(native, &error), &error);
        REQUIRE_OK(kernel_native_check(native, &error), &error);
        spoil(native);
        REQUIRE_THAT(!kernel_native_check(native, &error), spec.kernel->name);
        CHECK_CONTAINS(error.message, "wrong result");
        kernel_native_free(native);
    }
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

static long faults_in_loops(const char *text)
{
    struct error error;
    struct kernel_spec spec = parsed(text);
    struct kernel_native *native = prepared(&spec);
    long before = page_faults();
    REQUIRE_OK(kernel_native_run(native, &error), &error);
    long faults = page_faults() - before;
    kernel_native_free(native);
    return faults;
}

TEST(only_fresh_pages_fault_in_the_loops)
{
    long pages = 2L * 512 * 512 * 8 / sysconf(_SC_PAGESIZE);
    CU_ASSERT(faults_in_loops("transpose-naive:n=512,reps=3,fresh=1") >= 3 * pages);
    CU_ASSERT(faults_in_loops("transpose-naive:n=512,reps=3") < pages / 2);
}

TEST(arrays_larger_than_memory_are_refused)
{
    struct error error;
    struct kernel_spec spec = parsed("transpose-naive:n=370000");
    CU_ASSERT_PTR_NULL(kernel_native_prepare(&spec, false, &error));
    CHECK_CONTAINS(error.message, "of this machine's");
}

TEST(half_precision_has_the_standard_bits)
{
    CHECK_EQUAL(float_to_half(1), 0x3c00);
    CHECK_EQUAL(float_to_half(-2), 0xc000);
    CHECK_EQUAL(float_to_half(65504), 0x7bff);
    CU_ASSERT(half_to_float(0x3555) == 0.333251953125F);
    CU_ASSERT(half_to_float(0) == 0);
}
