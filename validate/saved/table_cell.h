/* The names and values in a table that someone typed. */
#ifndef VALIDATE_SAVED_TABLE_CELL_H
#define VALIDATE_SAVED_TABLE_CELL_H

#include "validate/saved/reading.h"

enum field_kind {
    FIELD_UNKNOWN,
    FIELD_EVENT,
    FIELD_RATE, /* of the event that `name` gives */
    FIELD_ELAPSED,
    FIELD_USER,
    FIELD_SYSTEM,
};

/* What a heading such as "cycles (billions)", "L1 miss rate" or "time [ms]" says. */
struct table_field {
    enum field_kind kind;
    char name[MAX_EVENT_NAME];
    char unit[32];
};

struct table_field table_field_named(const char *cell);

/* Takes a unit from a cell such as "ms", "(1e9)" or "count in millions", if it has one. */
void table_field_take_unit(struct table_field *field, const char *cell);

/* Whether the cell starts like a number, or says that there is none: "n/a", "<not counted>". */
bool table_is_value(const char *cell);

/* Whether it is a percentage, perhaps in brackets or in a comment. */
bool table_is_share(const char *cell);

bool table_put(struct reading *reading, struct measurement *run, const struct table_field *field,
               const char *cell);

/* Works out the events that were given only as a rate, and moves cachegrind's to runs of their own.
 */
bool table_finish(struct reading *reading);

#endif
