#include "io/text/aligned.h"

#include "frame/number.h"

#include <math.h>

enum { KIND, TERM, ESTIMATE, STD_ERROR, Z, P, LOWER, UPPER, DF, FMI, WIDTH = 13 };

typedef struct {
    const Table *table;
    size_t first; /* the column of kinds */
    size_t count; /* of the columns from there on */
    int term_width;
} Layout;

static Text field(const Layout *layout, size_t row, size_t column) {
    return table_field(layout->table, row, layout->first + column);
}

static const char *title_of(Text kind) {
    if (text_is(kind, "coef")) {
        return "Coefficients";
    }
    return text_is(kind, "ame") ? "Average marginal effects" : "Fit";
}

/* In characters, not bytes. */
static int shown_width(Text text) {
    int width = 0;
    for (size_t i = 0; i < text.length; i++) {
        width += ((unsigned char)text.start[i] & 0xC0U) != 0x80U;
    }
    return width;
}

static int column_width(size_t column) {
    if (column == Z || column == DF) {
        return 8;
    }
    return column == P || column == FMI ? 6 : WIDTH;
}

static void add_title(const Layout *layout, Text kind, double level, Buffer *out) {
    const bool fit = text_is(kind, "fit");
    buffer_printf(out, "%-*s", fit ? 0 : layout->term_width, title_of(kind));
    for (size_t column = ESTIMATE; !fit && column < layout->count; column++) {
        const char *const name = layout->table->header->names[layout->first + column];
        if (column == LOWER || column == UPPER) {
            buffer_printf(out, " %*.4g%% %s", WIDTH - 7, 100 * level, name);
        } else {
            buffer_printf(out, " %*s", column_width(column), name);
        }
    }
    buffer_add_byte(out, '\n');
}

static void add_number(Text text, size_t column, bool fit, Buffer *out) {
    static const int decimals[] = {[Z] = 2, [P] = 3, [DF] = 0, [FMI] = 3};
    const int width = column_width(column);
    double number = 0;
    if (!number_parse(text, &number)) {
        buffer_printf(out, " %*s", width, column == ESTIMATE && !fit ? "(omitted)" : ".");
    } else if (width == WIDTH) {
        buffer_printf(out, " %*.*g", width, fit ? 8 : 7, number);
    } else if (fabs(number) < 1e4) {
        buffer_printf(out, " %*.*f", width, decimals[column], number);
    } else {
        buffer_printf(out, " %*.1e", width, number);
    }
}

static void add_row(const Layout *layout, size_t row, Buffer *out) {
    const Text term = field(layout, row, TERM);
    buffer_add_string(out, "  ");
    /* A level's name comes from the data, and must not steer the terminal. */
    for (const char *at = term.start; at < term.start + term.length; at++) {
        buffer_add_byte(out, (char)((unsigned char)*at < ' ' ? '?' : *at));
    }
    buffer_printf(out, "%*s", layout->term_width - 2 - shown_width(term), "");
    const bool fit = text_is(field(layout, row, KIND), "fit");
    const bool alone = fit || field(layout, row, ESTIMATE).length == 0;
    for (size_t column = ESTIMATE; column < (alone ? STD_ERROR : layout->count); column++) {
        add_number(field(layout, row, column), column, fit, out);
    }
    buffer_add_byte(out, '\n');
}

void aligned_results(const Table *results, double level, Buffer *out) {
    const size_t first = header_find(results->header, "kind");
    Layout layout = {results, first, results->columns - first};
    for (size_t row = 0; row < results->rows; row++) {
        const int term = shown_width(field(&layout, row, TERM)) + 2;
        const int title = (int)strlen(title_of(field(&layout, row, KIND)));
        const int needed = term > title ? term : title;
        layout.term_width = needed > layout.term_width ? needed : layout.term_width;
    }
    if (first > 0) {
        buffer_printf(out, "\nReplicate %.*s\n\n", TEXT_ARGS(table_field(results, 0, 0)));
    }
    for (size_t row = 0; row < results->rows; row++) {
        const Text kind = field(&layout, row, KIND);
        if (row == 0 || !text_equal(kind, field(&layout, row - 1, KIND))) {
            buffer_add_string(out, row > 0 ? "\n" : "");
            add_title(&layout, kind, level, out);
        }
        add_row(&layout, row, out);
    }
}
