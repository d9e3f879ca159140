#include "sim/engine/engine.h"

#include "trace/base/nearest.h"

#ifdef __x86_64__
#define ON_X86(code) (code)
#define X86_HAS(feature) __builtin_cpu_supports(feature)
#else
#define ON_X86(code) NULL
#define X86_HAS(feature) false
#endif

#ifdef __aarch64__
#define ON_ARM(code) (code)
#else
#define ON_ARM(code) NULL
#endif

enum {
    AUTO,
    PLAIN,
    SCALAR,
    NEON,
    AVX2,
    AVX512
};

/* The later, the faster. */
static const struct engine engines[] = {
    [AUTO] = {"auto", NULL, true},
    [PLAIN] = {"plain", &scalar_code, false},
    [SCALAR] = {"scalar", &scalar_code, true},
    [NEON] = {"neon", ON_ARM(&neon_code), true},
    [AVX2] = {"avx2", ON_X86(&avx2_code), true},
    [AVX512] = {"avx512", ON_X86(&avx512_code), true},
};

static bool runs_here(int index)
{
    if (index >= AVX2 && !(X86_HAS("avx2") && X86_HAS("bmi") && X86_HAS("bmi2"))) {
        return false;
    }
    return engines[index].code && (index != AVX512 || X86_HAS("avx512f"));
}

const struct engine *engine_find(const char *name, struct error *error)
{
    int index = name ? FIND_NAME(engines, name, "engine", error) : AUTO;
    if (index == AUTO) {
        index = COUNT_OF(engines) - 1;
        while (!runs_here(index)) {
            index--;
        }
    } else if (index > 0 && !runs_here(index)) {
        error_set(error, "this CPU cannot run the %s engine; --engine auto gives the same counts",
                  engines[index].name);
        return NULL;
    }
    return index < 0 ? NULL : &engines[index];
}
