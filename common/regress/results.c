#include "regress/results.h"

#include <math.h>

void results_add(Results *results, ResultKind kind, const char *term, double estimate,
                 Spread spread) {
    const Result result = {kind,      arena_string(&results->arena, term, strlen(term)),
                           estimate,  spread.variance,
                           spread.df, NAN};
    buffer_add(&results->rows, (Text){(const char *)&result, sizeof result});
}

void results_add_omitted(Results *results, ResultKind kind, const char *term) {
    results_add(results, kind, term, NAN, (Spread){NAN, NAN});
}

void results_add_fit(Results *results, const char *term, double value) {
    results_add(results, RESULT_FIT, term, value, (Spread){NAN, NAN});
}

bool results_check(const Results *results, Error *error) {
    return !(results->rows.failed || results->arena.failed) || error_memory(error);
}

static bool same_term(const Result *a, const Result *b) {
    return a->kind == b->kind && strcmp(a->term, b->term) == 0 &&
           (a->kind == RESULT_FIT || isnan(a->estimate) == isnan(b->estimate));
}

/* Comes before the draw's estimates enter their means (Welford's update). */
static void pool_covariances(Results *pooled, const Results *draw) {
    const size_t count = draw->coefficients;
    if (pooled->draws == 0) {
        pooled->coefficients = count;
        pooled->covariance = ARENA_ARRAY(&pooled->arena, double, (count * count));
        pooled->between = ARENA_ARRAY(&pooled->arena, double, (count * count));
    }
    const double share = (double)pooled->draws / (double)(pooled->draws + 1);
    const bool alike = count == pooled->coefficients && !pooled->arena.failed;
    for (size_t at = 0; alike && at < count * count; at++) {
        const size_t i = at / count;
        const size_t j = at % count;
        pooled->covariance[at] += draw->covariance[at];
        pooled->between[at] += share *
                               (results_at(draw, i)->estimate - results_at(pooled, i)->pool.mean) *
                               (results_at(draw, j)->estimate - results_at(pooled, j)->pool.mean);
    }
}

bool results_pool(Results *pooled, const Results *draw, Error *error) {
    const size_t count = results_count(draw);
    for (size_t i = 0; pooled->draws == 0 && i < count; i++) {
        const Result *const first = results_at(draw, i);
        results_add(pooled, first->kind, first->term, first->estimate,
                    (Spread){first->variance, first->df});
    }
    if (draw->covariance != NULL && !pooled->rows.failed) {
        pool_covariances(pooled, draw);
    }
    if (!results_check(pooled, error)) {
        return false;
    }
    for (size_t i = 0; i < count && i < results_count(pooled); i++) {
        const Result *const next = results_at(draw, i);
        Result *const result = results_at(pooled, i);
        if (!same_term(result, next)) {
            return error_set(error,
                             "the draws cannot be pooled, since their terms differ from %s on; "
                             "merge rare levels, or leave the term out",
                             result->term);
        }
        pool_add(&result->pool, next->estimate, next->variance);
        result->df = fmin(result->df, next->df);
    }
    pooled->draws++;
    return true;
}

void results_finish(Results *pooled, const Observer *observer) {
    if (pooled->draws < 2) {
        return;
    }
    for (size_t i = 0; i < results_count(pooled); i++) {
        Result *const result = results_at(pooled, i);
        const Pooled sum = pool_finish(&result->pool, result->df);
        *result = (Result){result->kind, result->term, sum.estimate, sum.variance,
                           sum.df,       sum.fmi,      result->pool};
        if (result->kind == RESULT_FIT && strcmp(result->term, "n") == 0 &&
            result->pool.squares > 0) {
            observer_note(observer, "the number of rows differs between draws; n is their mean. If "
                                    "these are not imputations, give --imputation none");
        }
    }
    const double draws = (double)pooled->draws;
    for (size_t at = 0; at < pooled->coefficients * pooled->coefficients; at++) {
        pooled->covariance[at] =
            pooled->covariance[at] / draws + (1 + 1 / draws) * pooled->between[at] / (draws - 1);
    }
    results_add_fit(pooled, "draws", (double)pooled->draws);
}

void results_free(Results *results) {
    buffer_free(&results->rows);
    arena_free(&results->arena);
    *results = (Results){0};
}
