#include "sim/report/cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct formatted format_real(double value)
{
    struct formatted result;
    if (value >= 999.95 && value < 1e15) {
        return format_count((uint64_t)round(value));
    }
    int digits = value >= 99.95 ? 4 : 3;
    snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    if (fabs(strtod(result.text, NULL) - value) > value * 1e-12) {
        /* Zeros at the end show that it was rounded: 1.004 is 1.00, not 1. */
        snprintf(result.text, sizeof result.text, "%#.*g", digits, value);
    }
    return result;
}

/* Neither a few nor nearly all are rounded to none or all. */
static struct formatted format_percent(double ratio)
{
    struct formatted result;
    double percent = ratio * 100;
    if (percent > 0 && percent < 0.005) {
        return (struct formatted){"<0.01%"};
    }
    if (percent >= 99.95 && percent < 100) {
        return (struct formatted){">99.9%"};
    }
    if (percent >= 999.95) {
        snprintf(result.text, sizeof result.text, "%.30s%%", format_real(percent).text);
    } else {
        int decimals = percent > 0 && percent < 0.995 ? 2 : 1;
        double unit = pow(10, decimals); /* printf alone would round 56.25 down */
        snprintf(result.text, sizeof result.text, "%.*f%%", decimals, round(percent * unit) / unit);
    }
    return result;
}

static struct formatted format_magnitude(double value, enum cell_style style)
{
    if (value >= 0x1p64) {
        return format_real(value);
    }
    switch (style) {
    case CELL_COUNT:
    case CELL_SIGNED:
        return format_count((uint64_t)round(value));
    case CELL_BYTES:
        return format_bytes((uint64_t)round(value));
    case CELL_PERCENT:
        return format_percent(value);
    case CELL_SECONDS:
        return format_seconds(value);
    default:
        return format_real(value);
    }
}

static struct formatted with_sign(struct formatted magnitude, bool negative, enum cell_style style)
{
    if (strcmp(magnitude.text, "0") == 0 || (!negative && style != CELL_SIGNED)) {
        return magnitude;
    }
    struct formatted result;
    snprintf(result.text, sizeof result.text, "%c%.38s", negative ? '-' : '+', magnitude.text);
    return result;
}

struct formatted format_value(double value, enum cell_style style)
{
    if (!isfinite(value)) {
        return (struct formatted){MISSING_VALUE};
    }
    return with_sign(format_magnitude(fabs(value), style), value < 0, style);
}

/* Counts do not pass through a double, which would lose the last digits of the largest. */
static struct formatted format_integer(json_int_t value, enum cell_style style)
{
    if (style == CELL_TEXT) {
        struct formatted result;
        snprintf(result.text, sizeof result.text, "%" JSON_INTEGER_FORMAT, value);
        return result;
    }
    if (style == CELL_COUNT || style == CELL_SIGNED) {
        uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
        return with_sign(format_count(magnitude), value < 0, style);
    }
    return format_value((double)value, style);
}

/* NULL if the value is absent or null. */
static json_t *cell_value(json_t *row, const struct column *column)
{
    json_t *value = row;
    for (const char *step = column->path; value && *step;) {
        size_t length = strcspn(step, ".");
        if (json_is_array(value) && isdigit((unsigned char)*step)) {
            value = json_array_get(value, strtoul(step, NULL, 10));
        } else {
            char key[256];
            snprintf(key, sizeof key, "%.*s", (int)length, step);
            value = json_object_get(value, key);
        }
        step += length + (step[length] == '.');
    }
    return json_is_null(value) ? NULL : value;
}

const char *cell_text(json_t *row, const struct column *column, struct formatted *room)
{
    if (column->style == CELL_BLANK) {
        return "__________";
    }
    json_t *value = cell_value(row, column);
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    if (json_is_boolean(value)) {
        return json_is_true(value) ? "yes" : "no";
    }
    if (json_is_integer(value)) {
        *room = format_integer(json_integer_value(value), column->style);
    } else {
        *room = format_value(json_is_real(value) ? json_real_value(value) : NAN, column->style);
    }
    return room->text;
}

static bool column_has_values(const struct table *table, const struct column *column)
{
    if (column->style == CELL_BLANK) {
        return true;
    }
    if (!json_is_array(table->values)) {
        return cell_value(table->values, column) != NULL;
    }
    for (size_t i = 0; i < json_array_size(table->values); i++) {
        if (cell_value(json_array_get(table->values, i), column)) {
            return true;
        }
    }
    return false;
}

void choose_shown_columns(struct table *table)
{
    table->shown_count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (column_has_values(table, &table->columns[i])) {
            table->shown[table->shown_count++] = table->columns[i];
        }
    }
}
