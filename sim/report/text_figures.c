/* Heat maps, flow diagrams and listings as text. */
#include "sim/report/text.h"

#include "sim/report/scale.h"

#include <math.h>
#include <stdlib.h>

enum {
    HEAT_ROWS = 16,
    HEAT_COLUMNS = 56,
};

static const char *const shades[] = {" ", "░", "▒", "▓", "█"};

/* The hottest of the cells that one character stands for. */
static double hottest(const struct heat_map *map, size_t row, size_t rows, size_t column,
                      size_t columns)
{
    double most = 0;
    for (size_t y = row * map->rows / rows; y * rows < (row + 1) * map->rows; y++) {
        size_t x = column * map->columns / columns;
        for (; x * columns < (column + 1) * map->columns; x++) {
            most = fmax(most, map->values[y * map->columns + x]);
        }
    }
    return most;
}

void text_heat_map(struct pen *pen, const struct block *block)
{
    const struct heat_map *map = &block->heat_map;
    struct scale scale = scale_of_heat(map);
    size_t rows = MIN_OF(map->rows, HEAT_ROWS);
    size_t columns = MIN_OF(map->columns, HEAT_COLUMNS);
    for (size_t row = 0; row < rows; row++) {
        pen_right(pen, INK_FAINT, span_of("│"), INDENT + 1);
        for (size_t column = 0; column < columns; column++) {
            double heat = hottest(map, row, rows, column, columns);
            pen_write(pen, INK_YELLOW, shades[heat_level(&scale, heat, COUNT_OF(shades) - 1)]);
        }
        pen_write(pen, INK_FAINT, "│");
        pen_end_line(pen);
    }
    size_t reached = 0;
    pen_legend_entry(pen, INK_FAINT, "→", map->x.label, &reached);
    pen_legend_entry(pen, INK_FAINT, "↓", map->y.label, &reached);
    pen_legend_entry(pen, INK_YELLOW, "█", format_value(scale.high, map->value.style).text,
                     &reached);
    pen_skip(pen, 1);
    pen_write(pen, INK_PLAIN, map->value.label);
    pen_end_line(pen);
}

/* Each box is followed by the arrows between it and the tier below. */
static void write_arrows_below(struct pen *pen, const struct flow_diagram *diagram, size_t box)
{
    for (size_t i = 0; i < diagram->arrow_count; i++) {
        const struct flow_arrow *arrow = &diagram->arrows[i];
        bool down = diagram->boxes[arrow->from].tier < diagram->boxes[arrow->to].tier;
        if ((down ? arrow->from : arrow->to) == box) {
            pen_skip(pen, INDENT + INDENT);
            pen_write(pen, INK_FAINT, down ? "↓ to " : "↑ from ");
            pen_write(pen, INK_FAINT, diagram->boxes[down ? arrow->to : arrow->from].name);
            pen_skip(pen, COLUMN_GAP);
            pen_write(pen, INK_PLAIN, arrow->label);
            pen_end_line(pen);
        }
    }
}

void text_flow_diagram(struct pen *pen, const struct block *block)
{
    const struct flow_diagram *diagram = &block->flow_diagram;
    for (size_t i = 0; i < diagram->box_count; i++) {
        const struct flow_box *box = &diagram->boxes[i];
        pen_skip(pen, INDENT);
        pen_write(pen, box->highlighted ? INK_YELLOW : INK_BOLD, box->name);
        pen_skip(pen, box->detail ? COLUMN_GAP : 0);
        pen_write(pen, INK_FAINT, box->detail);
        pen_skip(pen, COLUMN_GAP);
        pen_write(pen, INK_PLAIN, box->result);
        pen_end_line(pen);
        write_arrows_below(pen, diagram, i);
    }
}

static size_t width_of_counts(const struct listing *listing, size_t column)
{
    double most = total_of_counts(listing, column);
    return MAX_OF(span_of(listing->headings[column]).width,
                  span_of(format_value(most, CELL_COUNT).text).width);
}

static void write_listing_line(struct pen *pen, const struct listing *listing, size_t line,
                               const size_t *widths)
{
    for (size_t column = 0; column < listing->column_count; column++) {
        double count = listing->counts[line * listing->column_count + column];
        struct formatted text = format_value(count, CELL_COUNT);
        pen_right(pen, INK_PLAIN, span_of(isnan(count) ? "" : text.text), widths[column]);
    }
    char number[16];
    snprintf(number, sizeof number, "%u", listing->lines[line].number);
    pen_right(pen, INK_FAINT, span_of(number), COLUMN_GAP + 4);
    pen_skip(pen, COLUMN_GAP);
    pen_write(pen, INK_PLAIN, listing->lines[line].text);
    pen_end_line(pen);
}

void text_listing(struct pen *pen, const struct block *block)
{
    const struct listing *listing = &block->listing;
    size_t *widths = calloc(listing->column_count + 1, sizeof *widths);
    if (!widths) {
        pen->out_of_memory = true;
        return;
    }
    for (size_t column = 0; column < listing->column_count; column++) {
        widths[column] = COLUMN_GAP + width_of_counts(listing, column);
        pen_right(pen, INK_FAINT, span_of(listing->headings[column]), widths[column]);
    }
    if (listing->column_count > 0) {
        pen_end_line(pen);
    }
    for (size_t line = 0; line < listing->line_count; line++) {
        if (follows_gap(listing, line)) {
            pen_right(pen, INK_FAINT, span_of("..."), INDENT + 3);
            pen_end_line(pen);
        }
        write_listing_line(pen, listing, line, widths);
    }
    free(widths);
}
