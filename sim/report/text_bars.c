/* Bar charts and waterfalls as text: a label, a value, then the bar. */
#include "sim/report/text.h"

#include "sim/report/scale.h"

#include <math.h>

enum {
    WIDEST_LABEL = 36,
    LONGEST_BAR = 44,
    ROOM_FOR_NOTE = 8,
};

struct fill {
    const char *text;
    enum ink ink;
};

struct ruler {
    struct scale scale;
    size_t label_width, value_width;
};

static struct fill fill_of_series(size_t index)
{
    static const struct fill fills[] = {
        {"█", INK_BLUE},    {"▒", INK_YELLOW}, {"▓", INK_CYAN},
        {"░", INK_MAGENTA}, {"▄", INK_PLAIN},  {"▀", INK_FAINT},
    };
    return fills[index % COUNT_OF(fills)];
}

static void make_room(struct ruler *ruler, const char *label, const char *value)
{
    ruler->label_width = MAX_OF(ruler->label_width, MIN_OF(span_of(label).width, WIDEST_LABEL));
    ruler->value_width = MAX_OF(ruler->value_width, span_of(value).width);
}

/* A label that is too long has a line to itself. */
static void start_row(struct pen *pen, const struct ruler *ruler, const char *label,
                      const char *value)
{
    struct span span = span_of(label);
    pen_skip(pen, INDENT);
    if (span.width > ruler->label_width) {
        pen_wrap(pen, INK_PLAIN, label, INDENT);
        pen_skip(pen, INDENT);
        span = span_of("");
    }
    pen_left(pen, INK_PLAIN, span, ruler->label_width + COLUMN_GAP);
    pen_right(pen, INK_PLAIN, span_of(value), ruler->value_width);
    pen_skip(pen, COLUMN_GAP);
}

/* `reached` is how far along the line the bars have come. One too short to see is a hairline. */
static void draw_bar(struct pen *pen, const struct ruler *ruler, struct stretch bar,
                     struct fill fill, size_t *reached)
{
    size_t used = INDENT + ruler->label_width + ruler->value_width + 2 * COLUMN_GAP + ROOM_FOR_NOTE;
    double length = fmax(10, fmin(LONGEST_BAR, (double)pen->terminal.width - (double)used));
    size_t from = (size_t)lround(scale_position(&ruler->scale, fmin(bar.from, bar.to)) * length);
    size_t to = (size_t)lround(scale_position(&ruler->scale, fmax(bar.from, bar.to)) * length);
    if (from == to && bar.from != bar.to && *reached == 0) {
        fill.text = "▏";
        to++;
    }
    from = MAX_OF(from, *reached);
    if (to > from) {
        pen_skip(pen, from - *reached);
        pen_repeat(pen, fill.ink, fill.text, to - from);
        *reached = to;
    }
}

static struct formatted value_of_row(const struct bar_chart *chart, size_t category, size_t series)
{
    double value = chart->stacked ? total_of_stack(chart, category)
                                  : chart->values[category * chart->series_count + series];
    return format_value(value, chart->axis.style);
}

static void write_category(struct pen *pen, const struct ruler *ruler,
                           const struct bar_chart *chart, size_t category)
{
    size_t bars_in_row = chart->stacked ? chart->series_count : 1;
    for (size_t first = 0; first < chart->series_count; first += bars_in_row) {
        start_row(pen, ruler, first == 0 ? chart->categories[category] : "",
                  value_of_row(chart, category, first).text);
        size_t reached = 0;
        for (size_t series = first; series < first + bars_in_row; series++) {
            struct stretch bar = stretch_of_bar(chart, category, series);
            draw_bar(pen, ruler, bar, fill_of_series(series), &reached);
        }
        pen_skip(pen, 1);
        pen_write(pen, INK_BOLD, chart->notes && first == 0 ? chart->notes[category] : "");
        pen_end_line(pen);
    }
}

static void write_unit(struct pen *pen, const struct axis *axis)
{
    if (axis->label) {
        pen_skip(pen, INDENT);
        pen_wrap(pen, INK_FAINT, axis->label, INDENT);
    }
}

/* With no ticks to show, a scale need not be round, so it has many. */
void text_bar_chart(struct pen *pen, const struct block *block)
{
    const struct bar_chart *chart = &block->bar_chart;
    struct ruler ruler = {.scale = scale_of_bars(chart, MOST_TICKS)};
    for (size_t category = 0; category < chart->category_count; category++) {
        for (size_t series = 0; series < chart->series_count; series++) {
            make_room(&ruler, chart->categories[category],
                      value_of_row(chart, category, series).text);
        }
    }
    write_unit(pen, &chart->axis);
    for (size_t category = 0; category < chart->category_count; category++) {
        write_category(pen, &ruler, chart, category);
    }
    if (chart->series_count > 1) {
        size_t reached = 0;
        for (size_t i = 0; i < chart->series_count; i++) {
            struct fill fill = fill_of_series(i);
            pen_legend_entry(pen, fill.ink, fill.text, chart->series[i], &reached);
        }
        pen_end_line(pen);
    }
}

void text_waterfall(struct pen *pen, const struct block *block)
{
    static const struct fill fills[] = {
        [STAGE_TOTAL] = {"█", INK_BLUE},
        [STAGE_CHANGE] = {"▒", INK_YELLOW},
        [STAGE_REMAINDER] = {"?", INK_MAGENTA},
    };
    const struct waterfall *chart = &block->waterfall;
    const struct stage *end = chart->stages + chart->stage_count;
    struct ruler ruler = {.scale = scale_of_stages(chart, MOST_TICKS)};
    for (const struct stage *stage = chart->stages; stage < end; stage++) {
        make_room(&ruler, stage->label, format_stage(chart, stage).text);
    }
    write_unit(pen, &chart->axis);
    double total = 0;
    for (const struct stage *stage = chart->stages; stage < end; stage++) {
        size_t reached = 0;
        start_row(pen, &ruler, stage->label, format_stage(chart, stage).text);
        draw_bar(pen, &ruler, stretch_of_stage(stage, &total), fills[stage->style], &reached);
        pen_end_line(pen);
    }
}
