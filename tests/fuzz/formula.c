/* Any text is either refused with a message, or is a formula that reads back the same from its own
   terms, and whose design's derivatives agree with finite differences. */
#include "check.h"
#include "io/text/reader.h"
#include "model/design.h"

#include <math.h>

enum { ROWS = 4, MOST_TERMS_RETRIED = 200 };

static const char DATA[] = "y\ta\tb\tc\tg\th\todd name\n"
                           "0\t1.5\t2\t0.5\tx\t1\t1\n"
                           "1\t0.5\t3\t1.5\ty\t2\t2\n"
                           "1\t2.5\t1.25\t2\tz\t1\t3\n"
                           "0\t1.25\t0.5\t3\tx\t2\t1\n";

static Error error;

static void write_variable(const Variable *variable, Buffer *text) {
    static const char *const functions[] = {"", "factor(", "log(", "log1p("};
    buffer_printf(text, "%s`%s`%s", functions[variable->kind], variable->column,
                  variable->kind == VARIABLE_PLAIN ? "" : ")");
}

/* Each variable is first added and taken away, which keeps their numbers. */
static void write_formula(const Formula *formula, Buffer *text) {
    write_variable(&formula->variables[0], text);
    buffer_add_string(text, formula->constant ? " ~ 1" : " ~ 0");
    for (size_t i = 1; i < formula->variable_count; i++) {
        buffer_add_string(text, " - ");
        write_variable(&formula->variables[i], text);
    }
    for (size_t i = 0; i < formula->term_count; i++) {
        for (size_t part = 0; part < formula->terms[i].order; part++) {
            buffer_add_string(text, part == 0 ? " + " : ":");
            write_variable(&formula->variables[formula->terms[i].variable[part]], text);
        }
    }
    buffer_add_byte(text, '\0');
}

static void check_terms(const Formula *formula, Arena *arena) {
    for (size_t i = 0; i < formula->term_count; i++) {
        const Term *const term = &formula->terms[i];
        CHECK(term->order >= (i > 0 ? term[-1].order : 1) && term->order <= FORMULA_MOST_ORDER);
        for (size_t part = 0; part < term->order; part++) {
            CHECK(term->variable[part] > 0 && term->variable[part] < formula->variable_count);
        }
    }
    Buffer text = {0};
    Formula again;
    write_formula(formula, &text);
    if (formula->term_count <= MOST_TERMS_RETRIED && text.length < 50000) {
        CHECK(formula_parse(text.bytes, arena, &again, &error));
        CHECK(again.term_count == formula->term_count && again.constant == formula->constant);
        for (size_t i = 0; i < formula->term_count; i++) {
            CHECK(formula_has_term(&again, &formula->terms[i]));
        }
    }
    buffer_free(&text);
}

static void check_slope(const Design *design, size_t column, size_t variable) {
    static const double STEP = 1e-6;
    double *const values = design->frame->variables[variable].values;
    const Rows rows = {NULL, 1};
    const double middle = values[0];
    double slope = 0;
    double ends[2];
    design_evaluate(design, column, rows, (Change){CHANGE_SLOPE, variable}, &slope);
    for (size_t side = 0; side < 2; side++) {
        values[0] = middle + (side == 0 ? -STEP : STEP);
        design_evaluate(design, column, rows, (Change){0}, &ends[side]);
    }
    values[0] = middle;
    CHECK(fabs((ends[1] - ends[0]) / (2 * STEP) - slope) <= 1e-5 * (1 + fabs(slope)));
    CHECK(slope == 0 || design_depends(design, column, variable));
}

static void check_design(const Formula *formula, Arena *arena) {
    Table table;
    Frame frame;
    Design design;
    CHECK(table_parse(text_of(DATA), "data", &table, &error));
    if (frame_read(formula, &table, NULL, 0, arena, &frame, &error) &&
        design_build(&frame, (Rows){NULL, ROWS}, arena, &design, &error)) {
        CHECK(design.columns >= formula->term_count + formula->constant);
        for (size_t j = 0; j < design.columns; j++) {
            CHECK(design.names[j][0] != '\0' && isfinite(design.x[j * ROWS]));
            const size_t variable = design.column[j].term.variable[0];
            if (variable > 0 && frame.variables[variable].values != NULL) {
                check_slope(&design, j, variable);
            }
        }
    }
    table_free(&table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Formula formula;
    error.message[0] = '\0';
    if (formula_parse(arena_string(&arena, (const char *)data, size), &arena, &formula, &error)) {
        check_terms(&formula, &arena);
        check_design(&formula, &arena);
    } else {
        CHECK(error.usage && error.message[0] != '\0');
    }
    arena_free(&arena);
    return 0;
}
