/* Config files: one that is accepted describes a machine that passes its checks. */
#include "tests/fuzz/target.h"

#include "sim/config/config_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {""};
    struct machine machine;
    if (config_parse((const char *)data, size, "fuzzed.cfg", &machine, &error)) {
        assert(machine_check(&machine, NULL, &error));
    } else {
        assert(strstr(error.message, "fuzzed.cfg"));
    }
    return 0;
}
