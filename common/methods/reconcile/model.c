#include "methods/reconcile/model.h"

#include "methods/reconcile/year.h"

/* For about this many periods after it leapt, a residual often falls back. */
static const double YOUTH = 8;

/* Errors persist along a gap, so two years' sums are alike as far as they have the same gaps. This
   is the cosine between the vectors of how far each pair's error moves them. */
static double likeness(const Claims *then, const Claims *now) {
    const Claims *const years[2] = {then, now};
    size_t gap[2] = {0};
    double squares[2] = {1e-9, 1e-9};
    double shared = 0;
    while (gap[0] < then->count || gap[1] < now->count) {
        uint32_t pair[2];
        double influence[2] = {0};
        for (size_t i = 0; i < 2; i++) {
            pair[i] = gap[i] < years[i]->count ? claims_pair(years[i], gap[i]) : UINT32_MAX;
        }
        for (size_t i = 0; i < 2; i++) {
            if (pair[i] <= pair[1 - i]) {
                const Prior prior = claims_prior(years[i], gap[i]++);
                influence[i] = prior.claim * prior.size.scale;
                squares[i] += influence[i] * influence[i];
            }
        }
        shared += influence[0] * influence[1];
    }
    return shared / sqrt(squares[0] * squares[1]);
}

static double least_of_late(const BaseYear *chain, size_t count) {
    double least = INFINITY;
    for (size_t k = count; k-- > 0 && chain[k].time > chain[count - 1].time - YOUTH;) {
        least = math_clamp(chain[k].base->residual, 0, least);
    }
    return least;
}

static void sum_named(const Stocks *stocks, size_t host, size_t then, size_t now, BaseYear *year) {
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        const uint8_t *const kind = stocks->kind + stocks_slot(stocks, pair, 0);
        if (kind[then] == SLOT_REPORTED && kind[now] == SLOT_REPORTED) {
            year->named_before += stocks->count[stocks_slot(stocks, pair, then)];
            year->named += stocks->count[stocks_slot(stocks, pair, now)];
        }
    }
}

static bool fit_base(const Model *model, size_t host, Year *year) {
    const Stocks *const stocks = model->stocks;
    const size_t first = host * stocks->periods;
    Arena arena = {0};
    BaseYear *const chain = ARENA_ARRAY(&arena, BaseYear, stocks->periods);
    size_t count = 0;
    size_t previous = first;
    for (size_t at = first; chain != NULL && at < first + stocks->periods; at++) {
        if (model->base[at].states == 0) {
            continue;
        }
        BaseYear *const link = &chain[count++];
        link->base = &model->base[at];
        link->time = stocks->time[at - first];
        link->old = least_of_late(chain, count);
        if (count > 1) {
            sum_named(stocks, host, previous - first, at - first, link);
        }
        previous = at;
        link->more[1] = 1;
        if (model_base(model, at) != NULL) {
            year_convolve(&model->grid, &model->claims[at], link->base->residual, year);
            base_weigh(&year->sum.total[0], year->sum.nodes, link);
            if (at > first && model_base(model, at - 1) != NULL) {
                link->persistence = model->constants.persistence *
                                    likeness(&model->claims[at - 1], &model->claims[at]);
            }
        }
    }
    const bool ok = chain != NULL && base_infer(&model->constants, chain, count);
    arena_free(&arena);
    return ok;
}

typedef struct {
    Evidence evidence;
    Coefficients coefficients;
} Learned;

static bool fit_host(const Model *model, size_t host, Year *year, const void *context) {
    const Learned *const learned = context;
    claims_find(&learned->evidence, &learned->coefficients, &model->constants, host,
                model->claims + host * model->stocks->periods);
    return fit_base(model, host, year);
}

static bool lay_out_bases(const Stocks *stocks, Arena *arena, Base *base) {
    bool ok = true;
    for (size_t host = 0; host < stocks->hosts; host++) {
        const HostYear *const years = stocks_year(stocks, host, 0);
        bool any = false;
        for (size_t t = 0; t < stocks->periods; t++) {
            any |= years[t].residual >= 1;
        }
        for (size_t t = 0; ok && any && t < stocks->periods; t++) {
            ok = !years[t].reporting ||
                 base_lay_out(floor(years[t].residual), arena, &base[host * stocks->periods + t]);
        }
    }
    return ok;
}

bool model_fit(const Stocks *stocks, const Constants *constants, Arena *arena, Model *model) {
    model->stocks = stocks;
    model->constants = *constants;
    grid_prepare(&model->grid);
    Arena scratch = {0};
    Learned learned;
    bool ok = evidence_gather(stocks, constants, &scratch, &learned.evidence);
    if (ok) {
#pragma omp parallel for reduction(&& : ok)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            ok = learn(&learned.evidence, constants, (Direction)direction, &learned.coefficients) &&
                 ok;
        }
    }
    model->claims = claims_allocate(stocks, arena);
    model->base = ARENA_ARRAY(arena, Base, stocks->hosts * stocks->periods);
    ok = ok && !arena->failed && lay_out_bases(stocks, arena, model->base) &&
         year_for_each_host(model, fit_host, &learned);
    arena_free(&scratch);
    return ok;
}
