#include "tests/kernels/support.h"

#include <string.h>

static void means(const char *typed, const char *canonical)
{
    struct kernel_spec spec = parsed(typed);
    struct kernel_text text = kernel_spec_text(&spec);
    CHECK_CONTAINS(text.text, canonical);
    CHECK_EQUAL(strlen(text.text), strlen(canonical));
}

static void refused(const char *typed, const char *complaint)
{
    struct error error;
    struct kernel_spec spec;
    REQUIRE_THAT(!kernel_spec_parse(typed, &spec, &error), typed);
    CHECK_CONTAINS(error.message, complaint);
}

TEST(specs_as_people_type_them)
{
    static const char *const typings[] = {
        "transpose-naive",
        "transpose-naive:",
        "transpose-naive:type=f64,n=1024",
        " Transpose-Naive : N = 1024 , TYPE = F64 \r\n",
        "transpose-naive:n=1,024,type=f64,",
        "transpose-naive:n=1 024,pad=0,fresh=no",
        "transpose-naive:n=1K",
        "transpose-naive:n=0x400",
    };
    for (size_t i = 0; i < COUNT_OF(typings); i++) {
        means(typings[i], "transpose-naive:n=1024,type=f64");
    }
    means("random:bytes=64MiB,count=16,777,216", "random:count=16777216,bytes=67108864,type=f64");
    means("random:n=5,bytes=64", "random:count=5,bytes=64,type=f64");
    means("stride:n=5", "stride:lines=5,stride=4096,type=f64");
    means("false-sharing:threads=1", "false-sharing:n=1000,type=f64,threads=1");
    means("transpose-buffered:fresh=yes,reps=52,cube=1,tile=4,type=c128,n=500",
          "transpose-buffered:n=500,type=c128,tile=4,cube=1,reps=52,fresh=1");
}

TEST(mistakes_are_named)
{
    refused("", "unknown kernel");
    refused("transpose-nave", "did you mean 'transpose-naive'");
    refused("matmul-blocked:tiel=8", "did you mean 'tile'");
    refused("matmul-ijk:tile=8", "'tile' does not apply");
    refused("matmul-ijk:n=8,N=8", "'n' is given twice");
    refused("matmul-ijk:n", "not key=value");
    refused("matmul-ijk:n=", "not a whole number");
    refused("matmul-ijk:n=-4", "not a whole number");
    refused("matmul-ijk:n=1.024", "write plain digits");
    refused("matmul-ijk:n=512,1024", "not a whole number");
    refused("matmul-ijk:n=8 type=f32", "commas between");
    refused("matmul-ijk,n=8", "NAME:key=value");
    refused("matmul-ijk:type=fp64", "did you mean 'f64'");
    refused("triad:width=3", "power of two");
    refused("stencil7:n=2", "no inner points");
    refused("random:bytes=4", "at least one element");
    refused("permute-inverse:n=65537,type=f16", "65,536");
}

TEST(limits_are_kept_without_overflow)
{
    refused("matmul-ijk:n=0", "outside the limits");
    refused("matmul-blocked:tile=0", "outside the limits");
    refused("fill:threads=257", "outside the limits");
    refused("fill:offset=4096", "outside the limits");
    refused("fill:n=18446744073709551616", "too large");
    refused("transpose-naive:n=4294967295,cube=1,type=c128", "the limit is 1 TiB");
    refused("stencil7:n=4294967295", "the limit is 1 TiB");
    refused("stride:lines=4294967295,stride=1T", "the limit is 1 TiB");
    refused("mvm-batch:n=4294967295,matrices=1M,vectors=1G,store=1", "the limit is 1 TiB");
    refused("matmul-ijk:n=100000", "steps; the limit");
    refused("matmul-ijk:n=65000", "accesses; the limit");
    refused("matmul-ijk:n=4096,reps=256T", "steps; the limit");
}

TEST(a_failed_change_leaves_the_spec_as_it_was)
{
    struct error error;
    struct kernel_spec spec = parsed("matmul-ijk:n=64");
    CU_ASSERT_FALSE(kernel_spec_set(&spec, KEY_TILE, 8, &error));
    CU_ASSERT_FALSE(kernel_spec_set(&spec, KEY_TYPE, 6, &error));
    CU_ASSERT_FALSE(kernel_spec_set(&spec, KEY_N, 1000000, &error));
    REQUIRE_OK(kernel_spec_set(&spec, KEY_TYPE, 4, &error), &error);
    REQUIRE_OK(kernel_spec_set(&spec, KEY_PAD, 16, &error), &error);
    CU_ASSERT_STRING_EQUAL(kernel_spec_text(&spec).text, "matmul-ijk:n=64,type=f32,pad=16");
}

TEST(another_kernel_keeps_the_shared_keys)
{
    struct error error;
    struct kernel_spec spec = parsed("triad:n=10,pad=8");
    CU_ASSERT_PTR_NULL(strstr(kernel_spec_text(&spec).text, "pad"));
    spec = parsed("matmul-simd:n=100,width=4,pad=1");
    const struct kernel *blocked = kernel_find("matmul-blocked", &error);
    REQUIRE_OK(blocked && kernel_spec_set_kernel(&spec, blocked, &error), &error);
    CU_ASSERT_STRING_EQUAL(kernel_spec_text(&spec).text,
                           "matmul-blocked:n=100,type=f32,tile=64,pad=1");
}

TEST(every_kernel_has_defaults_within_the_limits)
{
    size_t count = 0;
    for (; kernel_at(count); count++) {
        struct kernel_spec spec = kernel_spec_defaults(kernel_at(count));
        struct kernel_spec again = parsed(kernel_spec_text(&spec).text);
        CU_ASSERT(memcmp(&spec, &again, sizeof spec) == 0);
    }
    CU_ASSERT(count >= 24);
}
