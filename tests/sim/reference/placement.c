/* Seeded choices, page frames and set indices. */
#include "tests/sim/reference/naive.h"

uint64_t naive_mix(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static uint64_t scale(uint64_t bits, uint64_t bound)
{
    return (uint64_t)((unsigned __int128)bits * bound >> 64);
}

uint64_t naive_roll(uint64_t *dice, uint64_t bound)
{
    *dice += 0x9e3779b97f4a7c15;
    return scale(naive_mix(*dice), bound);
}

uint64_t naive_physical(const struct machine *machine, uint64_t address)
{
    if (machine->mapping == MAPPING_IDENTITY) {
        return address;
    }
    uint64_t shuffled_bytes = UINT64_C(1) << 40;
    uint64_t frames = shuffled_bytes / machine->page;
    uint64_t page = address / machine->page % frames;
    uint64_t frame =
        (page * 0xbf58476d1ce4e5b9 + naive_mix(machine->seed) / machine->page) % frames;
    frame = (frame ^ frame >> 13) * 0x94d049bb133111eb % frames;
    frame ^= frame >> 11;
    return address + (frame - page) * machine->page;
}

static bool parity(uint64_t bits)
{
    bool odd = false;
    for (; bits; bits /= 2) {
        odd ^= bits % 2;
    }
    return odd;
}

static uint64_t coffee_lake_slice(uint64_t address)
{
    bool x0 = parity(address & 0x54c896c740);
    bool a0 = parity(address & 0x49c5e51840);
    bool a1 = parity(address & 0x138bca3080);
    bool a2 = parity(address & 0x2717946100);
    bool a3 = parity(address & 0x4e2f28c200);
    bool a4 = parity(address & 0x1c5e518400);
    bool a5 = parity(address & 0x38bca30800);
    if (a0 && (a2 || a3) && (a2 || a4 || a5)) {
        return 4 + x0;
    }
    return 2 * a1 + x0;
}

static uint64_t xor_hashed(const struct table *table, uint64_t line)
{
    uint64_t indexed = 1;
    while (2 * indexed <= table->set_count) {
        indexed *= 2;
    }
    uint64_t kept = 1;
    while (kept < indexed && kept * table->config.line < UINT64_C(1)
                                                             << table->config.xor_from_bit) {
        kept *= 2;
    }
    uint64_t group = indexed / kept;
    uint64_t upper = line / indexed;
    for (int i = 0; i < 3; i++) {
        line ^= upper % group * kept;
        upper /= group;
    }
    return line;
}

uint32_t naive_set_of(const struct table *table, uint64_t line)
{
    const struct level_config *config = &table->config;
    if (config->index == INDEX_PLAIN) {
        return line % table->set_count;
    }
    if (config->index == INDEX_XOR) {
        return xor_hashed(table, line) % table->set_count;
    }
    uint64_t slices = config->slices;
    while (config->slices % slices != 0 || table->set_count % slices != 0) {
        slices--;
    }
    uint64_t slice = config->index == INDEX_COFFEE_LAKE && slices == 6
                         ? coffee_lake_slice(line * config->line)
                         : scale(naive_mix(line), slices);
    uint64_t slice_sets = table->set_count / slices;
    return slice * slice_sets + line % slice_sets;
}
