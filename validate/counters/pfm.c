#include "validate/counters/encode.h"

#ifdef HAVE_LIBPFM

#include <perfmon/pfmlib.h>

/* As in <perfmon/pfmlib_perf_event.h>, which clashes with Linux's own header. */
struct pfm_perf_argument {
    struct perf_event_attr *attributes;
    char **full_name;
    size_t size;
    int index;
    int cpu;
    int flags;
    int padding;
};

bool pfm_encode(const char *name, struct perf_event_attr *attributes, struct error *error)
{
    *attributes = (struct perf_event_attr){.size = sizeof *attributes};
    struct pfm_perf_argument argument = {.attributes = attributes, .size = sizeof argument};
    int status = pfm_initialize();
    if (status == PFM_SUCCESS) {
        status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument);
    }
    return status == PFM_SUCCESS ||
           FAIL(error,
                "not in the table for this CPU, and libpfm4 says: %s; a raw code such as "
                "r0151 is always accepted",
                pfm_strerror(status));
}

#else

bool pfm_encode(const char *name, struct perf_event_attr *attributes, struct error *error)
{
    (void)name;
    (void)attributes;
    return FAIL(error, "not in the table for this CPU, and this build lacks libpfm4 (Debian: "
                       "libpfm4-dev); a raw code such as r0151 is always accepted");
}

#endif
