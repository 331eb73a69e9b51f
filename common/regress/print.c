#include "regress/print.h"

#include "frame/number.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <inttypes.h>
#include <math.h>

enum { ESTIMATE, STD_ERROR, Z, P, LOWER, UPPER, DF, FMI, NUMBERS, WIDTH = 13 };

static const char *const KINDS[] = {"coef", "ame", "fit"};
static const char *const TITLES[] = {"Coefficients", "Average marginal effects", "Fit"};
static const char *const NAMES[] = {"estimate", "std_error", "z",  "p",
                                    "lower",    "upper",     "df", "fmi"};

/* Past this, t is normal to ten digits. */
static const double MOST_DF = 1e11;

/* GSL's t tail is a series in 1 / df, which needs some hundreds of them for ten digits. */
static double two_tails(double t, double df) {
    return df < 1000 ? gsl_cdf_fdist_Q(t * t, 1, df) : 2 * gsl_cdf_tdist_Q(fabs(t), df);
}

static void infer(const Result *result, double level, double *numbers) {
    const double error = sqrt(result->variance);
    const double z = error > 0 ? result->estimate / error : NAN;
    const bool normal = !(result->df < MOST_DF);
    const double tail = (1 - level) / 2;
    const double reach =
        error * (normal ? gsl_cdf_ugaussian_Qinv(tail) : gsl_cdf_tdist_Qinv(tail, result->df));
    numbers[ESTIMATE] = result->estimate;
    numbers[STD_ERROR] = error;
    numbers[Z] = z;
    numbers[P] = isnan(z) ? NAN : normal ? erfc(fabs(z) * M_SQRT1_2) : two_tails(z, result->df);
    numbers[LOWER] = result->estimate - reach;
    numbers[UPPER] = result->estimate + reach;
    numbers[DF] = normal ? NAN : result->df;
    numbers[FMI] = result->fmi;
}

static size_t number_count(const ReportStyle *style) {
    return style->pooled ? NUMBERS : DF;
}

void print_header(const ReportStyle *style, Buffer *out) {
    if (style->aligned) {
        return;
    }
    buffer_printf(out, "%skind\tterm", style->replicates ? "replicate\t" : "");
    for (size_t i = 0; i < number_count(style); i++) {
        buffer_printf(out, "\t%s", NAMES[i]);
    }
    buffer_add_byte(out, '\n');
}

static void print_stream(const ReportStyle *style, uint64_t replicate, const Result *result,
                         Buffer *out) {
    double numbers[NUMBERS];
    infer(result, style->level, numbers);
    if (style->replicates) {
        buffer_printf(out, "%" PRIu64 "\t", replicate);
    }
    buffer_printf(out, "%s\t%s", KINDS[result->kind], result->term);
    for (size_t i = 0; i < number_count(style); i++) {
        buffer_add_byte(out, '\t');
        (style->exact ? buffer_add_exact : buffer_add_number)(out, numbers[i]);
    }
    buffer_add_byte(out, '\n');
}

/* In characters, not bytes. */
static int shown_width(const char *text) {
    int width = 0;
    for (; *text != '\0'; text++) {
        width += ((unsigned char)*text & 0xC0U) != 0x80U;
    }
    return width;
}

static int column_width(size_t column) {
    return column == Z || column == DF ? 8 : column == P || column == FMI ? 6 : WIDTH;
}

static void print_title(const ReportStyle *style, ResultKind kind, int width, Buffer *out) {
    buffer_printf(out, "%-*s", kind == RESULT_FIT ? 0 : width, TITLES[kind]);
    for (size_t i = 0; kind != RESULT_FIT && i < number_count(style); i++) {
        if (i == LOWER || i == UPPER) {
            buffer_printf(out, " %*.4g%% %s", WIDTH - 7, 100 * style->level, NAMES[i]);
        } else {
            buffer_printf(out, " %*s", column_width(i), NAMES[i]);
        }
    }
    buffer_add_byte(out, '\n');
}

static void print_aligned(const ReportStyle *style, const Result *result, int width, Buffer *out) {
    double numbers[NUMBERS];
    infer(result, style->level, numbers);
    buffer_add_string(out, "  ");
    /* A level's name comes from the data, and must not steer the terminal. */
    for (const char *at = result->term; *at != '\0'; at++) {
        buffer_add_byte(out, (char)((unsigned char)*at < ' ' ? '?' : *at));
    }
    buffer_printf(out, "%*s", width - 2 - shown_width(result->term), "");
    const bool fit = result->kind == RESULT_FIT;
    const size_t count = fit || isnan(result->estimate) ? 1 : number_count(style);
    for (size_t i = 0; i < count; i++) {
        if (isnan(numbers[i])) {
            buffer_printf(out, " %*s", column_width(i), i == ESTIMATE && !fit ? "(omitted)" : ".");
        } else if (column_width(i) == WIDTH) {
            buffer_printf(out, " %*.*g", WIDTH, fit ? 8 : 7, numbers[i]);
        } else {
            const int decimals = i == DF ? 0 : i == Z ? 2 : 3;
            buffer_printf(out, fabs(numbers[i]) < 1e4 ? " %*.*f" : " %*.*e", column_width(i),
                          fabs(numbers[i]) < 1e4 ? decimals : 1, numbers[i]);
        }
    }
    buffer_add_byte(out, '\n');
}

static int term_width(const Results *results) {
    int width = 0;
    for (size_t i = 0; i < results_count(results); i++) {
        const Result *const result = results_at(results, i);
        const int own = shown_width(result->term) + 2;
        const int title = shown_width(TITLES[result->kind]);
        width = own > width ? own : width;
        width = title > width ? title : width;
    }
    return width;
}

void print_results(const ReportStyle *style, uint64_t replicate, const Results *results,
                   Buffer *out) {
    const int width = term_width(results);
    gsl_set_error_handler_off(); /* a quantile that it cannot find is left empty */
    if (style->aligned && style->replicates) {
        buffer_printf(out, "\nReplicate %" PRIu64 "\n\n", replicate);
    }
    for (size_t i = 0; i < results_count(results); i++) {
        const Result *const result = results_at(results, i);
        if (!style->aligned) {
            print_stream(style, replicate, result, out);
            continue;
        }
        if (i == 0 || result->kind != result[-1].kind) {
            buffer_add_string(out, i > 0 ? "\n" : "");
            print_title(style, result->kind, width, out);
        }
        print_aligned(style, result, width, out);
    }
}
