#include "regress/report.h"

#include "panel/fill.h"
#include "stats/special.h"

#define ESTIMATE_COLUMNS "kind,term,estimate,std_error,z,p,lower,upper"

/* Past this, t is normal to ten digits. */
static const double MOST_DF = 1e11;

static void put(const ReportStyle *style, const double *numbers, size_t count, Table *table) {
    for (size_t i = 0; i < count; i++) {
        (style->exact ? table_put_exact : table_put_number)(table, numbers[i]);
    }
}

/* Frees the table. */
static bool send(const ReportStyle *style, uint64_t replicate, Table *table, bool started,
                 Output *output, Error *error) {
    if (started && style->replicates) {
        fill_label(table, 0, "replicate", replicate);
    }
    const bool ok = started && output_write(output, table, error);
    table_free(table);
    return ok;
}

static void put_result(const ReportStyle *style, const Result *result, Table *table) {
    static const char *const kinds[] = {
        [RESULT_COEF] = "coef", [RESULT_AME] = "ame", [RESULT_FIT] = "fit"};
    const double df = result->df < MOST_DF ? result->df : INFINITY;
    const double error = sqrt(result->variance);
    const double z = error > 0 ? result->estimate / error : NAN;
    const double reach = isnan(error) ? NAN : -error * student_quantile((1 - style->level) / 2, df);
    const double numbers[] = {result->estimate,
                              error,
                              z,
                              isnan(z) ? NAN : 2 * student_cdf(-fabs(z), df),
                              result->estimate - reach,
                              result->estimate + reach};
    table_put(table, text_of(kinds[result->kind]));
    table_put(table, text_of(result->term));
    put(style, numbers, COUNT_OF(numbers), table);
    put(style, (double[]){isinf(df) ? NAN : df, result->fmi}, style->pooled ? 2 : 0, table);
}

bool report_results(const ReportStyle *style, uint64_t replicate, const Results *results,
                    Output *output, Error *error) {
    Table table;
    const bool started = table_start_named(
        &table, style->pooled ? ESTIMATE_COLUMNS ",df,fmi" : ESTIMATE_COLUMNS, error);
    for (size_t i = 0; started && i < results_count(results); i++) {
        put_result(style, results_at(results, i), &table);
    }
    return send(style, replicate, &table, started, output, error);
}

bool report_covariances(const ReportStyle *style, uint64_t replicate, const Results *results,
                        Output *output, Error *error) {
    const size_t count = results->coefficients;
    Table table;
    const bool started = table_start_named(&table, "term,other,covariance,df", error);
    for (size_t at = 0; started && at < count * count; at++) {
        const Result *const term = results_at(results, at / count);
        const Result *const other = results_at(results, at % count);
        const bool omitted = isnan(term->estimate) || isnan(other->estimate);
        table_put(&table, text_of(term->term));
        table_put(&table, text_of(other->term));
        put(style,
            (double[]){omitted ? NAN : results->covariance[at],
                       term->df < MOST_DF ? term->df : NAN},
            2, &table);
    }
    return send(style, replicate, &table, started, output, error);
}

bool report_roc(const ReportStyle *style, const Part *part, const Roc *roc, Output *output,
                Error *error) {
    if (roc->count == 0) {
        return error_set(error, "--roc needs an outcome of 0 or 1");
    }
    Table table;
    const bool started =
        table_start_named(&table, "threshold,false_positive_rate,true_positive_rate", error);
    for (size_t i = 0; started && i < roc->count; i++) {
        table_put_number(&table, roc->points[i].threshold);
        table_put_number(&table, roc->points[i].false_positive);
        table_put_number(&table, roc->points[i].true_positive);
    }
    if (started && style->pooled) {
        fill_label(&table, 0, "draw", part->draw);
    }
    return send(style, part->replicate, &table, started, output, error);
}
