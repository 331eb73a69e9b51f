#include "methods/reconcile/model.h"

#include "methods/reconcile/year.h"

#include <string.h>

/* The residual that the year's gaps share: 0 if there is none, or the host is silent. */
static double shared_residual(const Stocks *stocks, size_t host, size_t period) {
    return floor(stocks_year(stocks, host, period)->residual);
}

bool model_has_residual(const Model *model, size_t host) {
    for (size_t t = 0; t < model->stocks->periods; t++) {
        if (shared_residual(model->stocks, host, t) > 0) {
            return true;
        }
    }
    return false;
}

/* How far a cell's error moves the sum of its host's gaps. */
static double influence(const Model *model, size_t slot) {
    const Prior *const prior = &model->priors[slot];
    return model->stocks->kind[slot] != SLOT_GAP
               ? 0
               : prior->counted * math_exp(prior->size.centre) * prior->size.scale;
}

/* Errors persist along a gap, so two years' sums are alike as far as they have the same gaps. */
static double persistence(const Model *model, size_t host, size_t before, size_t period) {
    const Stocks *const stocks = model->stocks;
    double shared = 0;
    double squares[2] = {1e-9, 1e-9};
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        const double then = influence(model, stocks_slot(stocks, pair, before));
        const double now = influence(model, stocks_slot(stocks, pair, period));
        shared += then * now;
        squares[0] += then * then;
        squares[1] += now * now;
    }
    return model->constants.persistence * shared / sqrt(squares[0] * squares[1]);
}

/* Points to each of the host's years that has a residual. */
static bool fit_base(size_t host, BaseYear *years, Model *model) {
    const Stocks *const stocks = model->stocks;
    Arena arena = {0};
    Year year;
    const bool ok = year_allocate(stocks, host, 0, &arena, &year);
    size_t count = 0;
    for (size_t t = 0; ok && t < stocks->periods; t++) {
        if (!stocks_year(stocks, host, t)->reporting) {
            continue;
        }
        BaseYear *const base = &years[count++];
        *base = (BaseYear){.time = stocks->time[t],
                           .residual = shared_residual(stocks, host, t),
                           .nodes = 1,
                           .sum = {1}};
        if (base->residual > 0) {
            year_open(model, host, t, base->residual, &year);
            base->persistence = t > 0 && shared_residual(stocks, host, t - 1) > 0
                                    ? persistence(model, host, t - 1, t)
                                    : 0;
            base->nodes = year.sum.nodes;
            memcpy(base->sum, year.sum.rest, base->nodes * sizeof *base->sum);
            model->base[host * stocks->periods + t] = base;
        }
    }
    base_infer(&model->constants, years, count);
    arena_free(&arena);
    return ok;
}

static bool fit_priors(Model *model) {
    const Stocks *const stocks = model->stocks;
    Arena arena = {0};
    Evidence evidence;
    Coefficients coefficients[DIRECTIONS];
    bool ok = evidence_gather(stocks, &model->constants, &arena, &evidence);
    if (ok) {
#pragma omp parallel for reduction(&& : ok)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            ok = learn(&evidence, &model->constants, (Direction)direction,
                       &coefficients[direction]) &&
                 ok;
        }
    }
    if (ok) {
#pragma omp parallel for schedule(dynamic, 64)
        for (size_t pair = 0; pair < stocks->pairs; pair++) {
            prior_of_pair(&evidence, coefficients, &model->constants, pair,
                          model->priors + stocks_slot(stocks, pair, 0));
        }
    }
    arena_free(&arena);
    return ok;
}

bool model_fit(const Stocks *stocks, const Constants *constants, Arena *arena, Model *model) {
    model->stocks = stocks;
    model->constants = *constants;
    model->priors = ARENA_ARRAY(arena, Prior, stocks->pairs * stocks->periods);
    model->base = ARENA_ARRAY(arena, BaseYear *, stocks->hosts * stocks->periods);
    BaseYear **const chains = ARENA_ARRAY(arena, BaseYear *, stocks->hosts);
    for (size_t host = 0; !arena->failed && host < stocks->hosts; host++) {
        chains[host] =
            model_has_residual(model, host) ? ARENA_ARRAY(arena, BaseYear, stocks->periods) : NULL;
    }
    grid_prepare(&model->grid);
    if (arena->failed || !fit_priors(model)) {
        return false;
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t host = 0; host < stocks->hosts; host++) {
        ok = (chains[host] == NULL || fit_base(host, chains[host], model)) && ok;
    }
    return ok;
}
