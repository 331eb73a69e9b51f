#include "methods/spatial/trend/covariates.h"

#include "methods/spatial/outcome/forecasts.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum { FORMS = FORM_LOGIT + 1, POWERS = 3, MOST_COLUMNS_FOR_POWERS = 100 };
/* The rows beyond the columns that it takes to choose the covariates' powers, and the form. */
enum { SPARE_FOR_POWERS = 10, SPARE_FOR_FORM = 2 };

/* What a change of scale must add to the log-likelihood. */
static const double EVIDENCE = 2;
/* Of a covariate with zeros, the logarithm is taken after adding this share of its mean. */
static const double MARGIN = 0.05;
/* A count's variance on the latent scale is taken to be this much, besides that of counting. */
static const double TYPICAL_OVERDISPERSION = 0.05;
/* That of a range's midpoint: the variance of the logarithm of a uniform number. */
static const double RANGE_VARIANCE = 1;
static const double COLLINEAR = 1e-13; /* the share of a column's squares that the others leave */

/* The candidates are each column, then the root and the logarithm of some, then the outcome in each
   form. All are weighted, and cut to the rows that say something. */
typedef struct {
    const Covariates *covariates;
    bool alone;
    size_t rows;
    uint32_t *unit;
    double *root_weight;
    size_t count;
    double *candidates;
    size_t *root; /* by column: the candidate of its root, which its logarithm follows; or 0 */
    double *margin;
    double *gram;
    double *scratch;
    Arena arena;
} Search;

static double powered(double x, size_t power, double margin) {
    if (power == 0) {
        return x;
    }
    return power == 1 ? sqrt(x) : math_log(x + margin);
}

/* Dummies have no powers, and those of a column that varies little are all alike. */
static bool has_powers(const double *x, size_t units, double *margin) {
    Range span = {INFINITY, -INFINITY};
    bool dummy = true;
    for (size_t i = 0; i < units; i++) {
        span.least = x[i] < span.least ? x[i] : span.least;
        span.most = x[i] > span.most ? x[i] : span.most;
        dummy = dummy && (x[i] == 0 || x[i] == 1);
    }
    *margin = span.least > 0 ? 0 : MARGIN * dense_sum(x, units) / (double)units;
    return !dummy && span.least >= 0 && span.most > 2 * span.least;
}

/* Centring keeps the digits of the normal equations. */
VECTOR_CLONES static void add_candidate(Search *search, const double *x, size_t power,
                                        double margin, bool centred) {
    double *const column = search->candidates + search->count++ * search->rows;
    for (size_t i = 0; i < search->rows; i++) {
        column[i] = x[search->unit[i]];
    }
    for (size_t i = 0; power > 0 && i < search->rows; i++) {
        column[i] = powered(column[i], power, margin);
    }
    const double centre = centred ? column[0] : 0;
    for (size_t i = 0; i < search->rows; i++) {
        column[i] = (column[i] - centre) * search->root_weight[i];
    }
}

static void add_covariates(Search *search, bool powers) {
    const Covariates *const covariates = search->covariates;
    const bool centred = covariates->constant != NO_CONSTANT;
    for (size_t j = 0; j < covariates->columns; j++) {
        add_candidate(search, covariates->x + j * covariates->units, 0, 0,
                      centred && j != covariates->constant);
    }
    for (size_t j = 0; powers && j < covariates->columns; j++) {
        const double *const x = covariates->x + j * covariates->units;
        if (has_powers(x, covariates->units, &search->margin[j])) {
            search->root[j] = search->count;
            add_candidate(search, x, 1, 0, centred);
            add_candidate(search, x, 2, search->margin[j], centred);
        }
    }
}

/* Gives the logarithm of the form's Jacobian. */
static double add_outcome(Search *search, const Outcome *outcome, const Sites *sites) {
    add_candidate(search, sites->value, 0, 0, search->covariates->constant != NO_CONSTANT);
    const Transformation *const form = &outcome->scale.form;
    double jacobian = 0;
    for (size_t i = 0; form->form != FORM_LINEAR && i < search->rows; i++) {
        double value = outcome->value[search->unit[i]];
        if (isnan(value)) {
            value = safe_scale_undo(&outcome->scale, sites->value[search->unit[i]]);
        }
        jacobian += math_log(transformation_slope(form, value));
    }
    return jacobian;
}

/* Factors the chosen candidates' normal equations. Gives the first that those before it span. */
static size_t factor_chosen(const Search *search, const size_t *chosen, size_t count) {
    for (size_t j = 0; j < count; j++) {
        double *const column = search->scratch + j * count;
        for (size_t i = 0; i <= j; i++) {
            const size_t low = chosen[i] < chosen[j] ? chosen[i] : chosen[j];
            const size_t high = chosen[i] + chosen[j] - low;
            column[i] = -search->gram[high * search->count + low];
        }
        dense_forward_substitute(search->scratch, j, count, column);
        const double left = column[j] - dense_dot(column, column, j);
        if (!(left > COLLINEAR * column[j])) {
            return j;
        }
        column[j] = sqrt(left);
    }
    return count;
}

/* `chosen` ends with the outcome. A perfect fit has the height INFINITY. */
static double height(const Search *search, const size_t *chosen) {
    const size_t count = search->covariates->columns + 1;
    const size_t spanned = factor_chosen(search, chosen, count);
    if (spanned < count) {
        return spanned + 1 == count ? INFINITY : -INFINITY;
    }
    return -(double)search->rows * math_log(search->scratch[count * count - 1]);
}

/* One column at a time, twice over. */
static double choose_powers(const Search *search, size_t *chosen) {
    double best = height(search, chosen);
    double cost = 0;
    for (size_t turn = 0; turn < 2 * search->covariates->columns; turn++) {
        const size_t j = turn % search->covariates->columns;
        for (size_t power = 1; search->root[j] > 0 && power < POWERS; power++) {
            const size_t before = chosen[j];
            const double price = before == j ? EVIDENCE : 0;
            chosen[j] = search->root[j] + power - 1;
            const double next = chosen[j] != before ? height(search, chosen) : best;
            if (next > best + price) {
                best = next;
                cost += price;
            } else {
                chosen[j] = before;
            }
        }
    }
    return best - cost;
}

/* The squared errors of the plain regression's means, on the outcome's own scale. This uses up
   the outcome's candidate. */
static double squared_errors(const Search *search, const Outcome *outcome, const size_t *chosen) {
    const size_t columns = search->covariates->columns;
    if (factor_chosen(search, chosen, columns + 1) <= columns) {
        return 0;
    }
    double *const beta = search->scratch + columns * (columns + 1);
    const double sd = beta[columns] / sqrt((double)search->rows);
    dense_back_substitute(search->scratch, columns, columns + 1, beta);
    double *const residual = search->candidates + chosen[columns] * search->rows;
    for (size_t j = 0; j < columns; j++) {
        dense_add_scaled(search->candidates + chosen[j] * search->rows, search->rows, -beta[j],
                         residual);
    }
    double sum = 0;
    for (size_t i = 0; i < search->rows; i++) {
        const double value = outcome->value[search->unit[i]];
        const double fitted = safe_scale_apply(&outcome->scale, value) - residual[i];
        const double miss = value - (safe_scale_undo(&outcome->scale, fitted - sd) +
                                     safe_scale_undo(&outcome->scale, fitted + sd)) /
                                        2;
        sum += isnan(value) ? 0 : miss * miss;
    }
    return sum;
}

static void apply_powers(const Search *search, const size_t *chosen, Covariates *covariates,
                         Arena *arena) {
    for (size_t j = 0; j < covariates->columns; j++) {
        if (chosen[j] == j) {
            continue;
        }
        const size_t power = chosen[j] - search->root[j] + 1;
        double *const x = covariates->x + j * covariates->units;
        for (size_t i = 0; i < covariates->units; i++) {
            if (covariates->sd != NULL && covariates->sd[j * covariates->units + i] > 0) {
                const double level = x[i] + search->margin[j];
                covariates->sd[j * covariates->units + i] /= power == 1 ? 2 * sqrt(level) : level;
            }
            x[i] = powered(x[i], power, search->margin[j]);
        }
        const char *const name = covariates->names[j];
        covariates->names[j] =
            power == 2 && search->margin[j] > 0
                ? arena_printf(arena, "log(%s + %.6g)", name, search->margin[j])
                : arena_printf(arena, "%s(%s)", power == 1 ? "sqrt" : "log", name);
    }
}

static bool start(Search *search, const Outcome *outcome, Error *error) {
    const size_t columns = search->covariates->columns;
    const size_t most = columns + FORMS + (columns <= MOST_COLUMNS_FOR_POWERS ? 2 * columns : 0);
    Sites sites;
    search->unit = ARENA_ARRAY(&search->arena, uint32_t, outcome->units);
    search->root_weight = ARENA_ARRAY(&search->arena, double, outcome->units);
    search->candidates = ARENA_ARRAY(&search->arena, double, (most * outcome->units));
    search->root = ARENA_ARRAY(&search->arena, size_t, columns);
    search->margin = ARENA_ARRAY(&search->arena, double, columns);
    search->gram = ARENA_ARRAY(&search->arena, double, (most * most));
    search->scratch = ARENA_ARRAY(&search->arena, double, (columns + 1) * (columns + 1));
    if (!sites_create(outcome, &search->arena, &sites, error)) {
        return false;
    }
    for (uint32_t i = 0; i < outcome->units; i++) {
        if (!isnan(sites.value[i])) {
            const double extra = isnan(outcome->value[i]) ? RANGE_VARIANCE : TYPICAL_OVERDISPERSION;
            search->root_weight[search->rows] =
                outcome->family == FAMILY_GAUSSIAN ? 1 : 1 / sqrt(sites.noise[i] + extra);
            search->unit[search->rows++] = i;
        }
    }
    return search->rows > columns ||
           error_set(error, "too few observed rows: %zu, where this formula needs %zu",
                     search->rows, columns + 1);
}

static void choose_none(size_t columns, size_t outcome, size_t *chosen) {
    for (size_t j = 0; j < columns; j++) {
        chosen[j] = j;
    }
    chosen[columns] = outcome;
}

/* A form's likelihood says how well it gives intervals, and its squared errors how well it gives
   values; for a model that stands alone, the two count alike. The outcome's candidates start at
   `first`. */
static void choose_form(const Search *search, const Outcome *forms, const double *bonus,
                        size_t first, Outcome *outcome, size_t *best) {
    const size_t columns = search->covariates->columns;
    const size_t count = search->count - first;
    size_t *const chosen = best + columns + 1;
    double highest = -INFINITY;
    for (size_t at = 0; at < count; at++) {
        choose_none(columns, first + at, chosen);
        double merit = choose_powers(search, chosen) + bonus[at];
        const double errors =
            search->alone && count > 1 ? squared_errors(search, &forms[at], chosen) : 0;
        merit -= errors > 0 ? (double)search->rows / 2 * math_log(errors) : 0;
        if (merit > highest) {
            highest = merit;
            *outcome = forms[at];
            memcpy(best, chosen, columns * sizeof *best);
        }
    }
}

static bool choose(Search *search, Outcome *outcome, Freedom freedom, size_t *best, Error *error) {
    const size_t columns = search->covariates->columns;
    const bool enough = search->rows >= columns + SPARE_FOR_POWERS;
    const bool reforms = freedom.form && search->rows >= columns + SPARE_FOR_FORM;
    add_covariates(search, freedom.powers && enough && columns <= MOST_COLUMNS_FOR_POWERS);
    const size_t first = search->count;
    /* A few values seldom prove their skew, and no leave-out errors will mend a wrong form. */
    const double price = search->rows >= columns + LEAST_TO_JUDGE ? EVIDENCE : 0;
    Outcome forms[FORMS];
    double bonus[FORMS];
    for (ScaleForm form = FORM_LINEAR; form <= FORM_LOGIT; form++) {
        const size_t at = search->count - first;
        if (at > 0 && !(reforms && transformation_suits(form, &outcome->domain))) {
            continue;
        }
        forms[at] = *outcome;
        if (at > 0) {
            outcome_set_form(&forms[at], form);
        }
        Sites sites;
        if (!sites_create(&forms[at], &search->arena, &sites, error)) {
            return false;
        }
        bonus[at] = add_outcome(search, &forms[at], &sites) - (at > 0 ? price : 0);
    }
    dense_subtract_gram(search->candidates, search->rows, search->count, search->gram);
    choose_none(columns, first, best);
    const size_t spanned = factor_chosen(search, best, columns);
    if (spanned < columns) {
        return error_set(error, COLLINEAR_MESSAGE, search->covariates->names[spanned]);
    }
    choose_form(search, forms, bonus, first, outcome, best);
    return true;
}

bool scales_choose(Outcome *outcome, Covariates *covariates, Freedom freedom, Arena *arena,
                   Error *error) {
    Search search = {.covariates = covariates, .alone = freedom.alone};
    size_t *const chosen = ARENA_ARRAY(&search.arena, size_t, 2 * (covariates->columns + 1));
    const bool ok =
        start(&search, outcome, error) && choose(&search, outcome, freedom, chosen, error);
    if (ok) {
        apply_powers(&search, chosen, covariates, arena);
    }
    arena_free(&search.arena);
    return ok && (!arena->failed || error_memory(error));
}
