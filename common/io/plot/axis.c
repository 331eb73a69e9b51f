#include "io/plot/axis.h"

#include "frame/calendar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_VALUE_STEPS = 4, LEAST_GUTTER = 30, LABEL_GAP = 5, YEAR_ROOM = 44, TICK = 3 };
static const double FINEST_SPAN = 1e-9; /* of the values' size; a stream has ten digits */

/* The least of 1, 2 or 5 times a power of ten that cuts the span into at most so many parts. */
static double round_step(double span, double parts) {
    const double least = span / parts;
    const double power = pow(10, floor(log10(least)));
    static const double FACTORS[] = {1, 2, 5};
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        if (FACTORS[i] * power >= least) {
            return FACTORS[i] * power;
        }
    }
    return 10 * power;
}

Text axis_number(double value, double step, char *room) {
    static const char *const SUFFIXES[] = {"", "k", "M", "bn", "tn"};
    const double size = fabs(value);
    const int digits = size < step / 2 ? 0 : (int)(floor(log10(size)) - floor(log10(step))) + 1;
    size_t thousands = size >= 1e4 || step >= 1e3 ? (size_t)fmax(log10(size) / 3, 0) : 0;
    thousands = thousands < COUNT_OF(SUFFIXES) ? thousands : 0;
    /* Rounding comes first, since %g with few digits would write 1000 with an exponent. */
    char rounded[TIME_BYTES];
    snprintf(rounded, sizeof rounded, "%.*g", digits > 1 ? digits : 1,
             size < step / 2 ? 0 : value / pow(1000, (double)thousands));
    snprintf(room, TIME_BYTES, "%.11g%s", strtod(rounded, NULL), SUFFIXES[thousands]);
    return text_of(room);
}

void axes_draw_values(Page *page, Axes *axes) {
    Range y = axes->y.least <= axes->y.most ? axes->y : (Range){0, 1};
    const double size = fmax(fabs(y.least), fabs(y.most));
    if (y.most - y.least <= FINEST_SPAN * size) {
        y = size > 0 ? (Range){y.least - size / 10, y.most + size / 10} : (Range){0, 1};
    }
    const double step = round_step(y.most - y.least, MOST_VALUE_STEPS);
    const double first = floor(y.least / step);
    const int steps = (int)(ceil(y.most / step) - first);
    axes->y = (Range){first * step, (first + steps) * step};
    char room[TIME_BYTES];
    double gutter = LEAST_GUTTER;
    for (int i = 0; i <= steps; i++) {
        gutter = fmax(gutter, page_text_width(axis_number((first + i) * step, step, room)));
    }
    axes->box.left += gutter + LABEL_GAP;
    axes->box.width -= gutter + LABEL_GAP;
    for (int i = 0; i <= steps; i++) {
        const double value = (first + i) * step;
        const Box line = {axes->box.left, axes_y(axes, value), axes->box.width};
        page_segment(page, PEN_GRID, line, i == 0 ? COLOUR_PATH : COLOUR_GRID);
        page_text(page, axis_number(value, step, room), line.left - LABEL_GAP, line.top,
                  ALIGN_RIGHT, COLOUR_SOFT);
    }
}

/* A label at either end moves in, to stay with its own panel. */
static void draw_tick(Page *page, const Axes *axes, double time, Text label) {
    if (time < axes->x.least || time > axes->x.most) {
        return;
    }
    const Box tick = {axes_x(axes, time), axes->box.top + axes->box.height, 0, TICK};
    const double half = page_text_width(label) / 2;
    const Range room = {axes->box.left - LEAST_GUTTER + half,
                        axes->box.left + axes->box.width + PAGE_MARGIN - 1 - half};
    page_segment(page, PEN_GRID, tick, COLOUR_PATH);
    page_text(page, label, range_clamp(room, tick.left), tick.top + TICK + PAGE_LINE / 2.0,
              ALIGN_CENTER, COLOUR_SOFT);
}

/* The first period of a year; or the number itself, where times are plain numbers. */
static double year_start(TimeUnit unit, double year) {
    if (unit == TIME_DAY) {
        return (double)calendar_days((Date){(int)year, 1, 1});
    }
    if (unit == TIME_WEEK) {
        return (double)calendar_first_week((int)year);
    }
    return year * fmax((double)time_season(unit), 1);
}

static void draw_year(Page *page, const Axes *axes, const TimeForm *form, double year) {
    char room[TIME_BYTES];
    snprintf(room, sizeof room, "%.15g", year);
    draw_tick(page, axes, year_start(form->unit, year), text_of(room));
}

void axes_draw_times(Page *page, const Axes *axes, const TimeForm *form) {
    enum { EPOCH = 1970, CYCLE = 400 };
    const double epoch = year_start(form->unit, EPOCH);
    const double per_year = (year_start(form->unit, EPOCH + CYCLE) - epoch) / CYCLE;
    const double span = axes->x.most - axes->x.least;
    const bool by_year = per_year == 1 || span > 2 * per_year;
    char room[TIME_BYTES];
    const double widest = fmax(page_text_width(time_write(form, ceil(axes->x.least), room)),
                               page_text_width(time_write(form, floor(axes->x.most), room)));
    const double needed = by_year && per_year > 1 ? YEAR_ROOM : fmax(YEAR_ROOM, 1.5 * widest);
    const double parts = fmax(axes->box.width / needed, 1);
    if (!by_year) {
        const double step = ceil(span / parts);
        for (int i = 0; i <= parts; i++) {
            const double time = ceil(axes->x.least) + i * step;
            draw_tick(page, axes, time, time_write(form, time, room));
        }
        return;
    }
    const double round = round_step(span / per_year, parts);
    const double step = span / per_year >= 1 ? fmax(round, 1) : round;
    const double first = floor((EPOCH + (axes->x.least - epoch) / per_year) / step);
    const double second = first + (year_start(form->unit, first * step) < axes->x.least ? 2 : 1);
    if (step > 1 && year_start(form->unit, second * step) > axes->x.most) {
        /* A lone number gives no scale, so the first and last years stand in for round ones. */
        draw_year(page, axes, form, ceil(EPOCH + (axes->x.least - epoch) / per_year));
        draw_year(page, axes, form, floor(EPOCH + (axes->x.most - epoch) / per_year));
        return;
    }
    for (int i = 0; i <= parts + 1; i++) {
        draw_year(page, axes, form, (first + i) * step);
    }
}
