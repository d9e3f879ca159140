/* The kinds of CPU whose events are known. */
#ifndef VALIDATE_EVENTS_FAMILY_H
#define VALIDATE_EVENTS_FAMILY_H

/* Bits, so that an event can belong to several. */
enum cpu_family {
    FAMILY_OTHER = 1 << 0,
    FAMILY_SKYLAKE = 1 << 1, /* up to Comet Lake */
    FAMILY_ICE_LAKE = 1 << 2,
    FAMILY_GOLDEN_COVE = 1 << 3,
    FAMILY_ZEN2 = 1 << 4,
    FAMILY_ZEN3 = 1 << 5,
    FAMILY_ZEN4 = 1 << 6,
    FAMILY_ZEN5 = 1 << 7,

    FAMILIES_INTEL = FAMILY_SKYLAKE | FAMILY_ICE_LAKE | FAMILY_GOLDEN_COVE,
    FAMILIES_ZEN = FAMILY_ZEN2 | FAMILY_ZEN3 | FAMILY_ZEN4 | FAMILY_ZEN5,
    FAMILIES_ALL = FAMILY_OTHER | FAMILIES_INTEL | FAMILIES_ZEN,
};

/* "Skylake to Comet Lake", "Zen3", ...; for several families, the vendor. */
const char *family_name(unsigned some);

/* From CPUID's figures, and from text such as "zen3" or "Intel Coffeelake processor". */
enum cpu_family family_of_cpu(const char *vendor, unsigned family, unsigned model);
enum cpu_family family_in_text(const char *text);

#endif
