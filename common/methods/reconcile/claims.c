#include "methods/reconcile/claims.h"

#include "methods/reconcile/continuity.h"

Claims *claims_allocate(const Stocks *stocks, Arena *arena) {
    const size_t host_years = stocks->hosts * stocks->periods;
    Claims *const claims = ARENA_ARRAY(arena, Claims, host_years);
    if (claims == NULL) {
        return NULL;
    }
    for (size_t pair = 0; pair < stocks->pairs; pair++) {
        Claims *const years = claims + stocks->host[pair] * stocks->periods;
        for (size_t t = 0; t < stocks->periods; t++) {
            years[t].count += stocks->kind[stocks_slot(stocks, pair, t)] == SLOT_GAP;
        }
    }
    size_t blocks = 0;
    for (size_t i = 0; i < host_years; i++) {
        blocks += blocks_for(claims[i].count);
    }
    ClaimBlock *next = ARENA_ARRAY(arena, ClaimBlock, blocks);
    for (size_t i = 0; next != NULL && i < host_years; i++) {
        claims[i].blocks = next;
        next += blocks_for(claims[i].count);
        claims[i].count = 0;
    }
    return next != NULL ? claims : NULL;
}

/* Cells that wait for their priors, and where those go. */
typedef struct {
    Gaps gaps;
    size_t count;
    Priors *block[LANES];
    size_t lane[LANES];
} Queue;

typedef struct {
    const Evidence *evidence;
    const Coefficients *coefficients;
    const Constants *constants;
    Claims *years;
    double first_flows; /* the time at which the host first recorded arrivals */
    Queue queues[POSITIONS];
} Host;

static void flush(const Host *host, Queue *queue) {
    Priors priors;
    priors_find(&queue->gaps, host->coefficients, host->constants, &priors);
    for (size_t i = 0; i < queue->count; i++) {
        const Prior prior = prior_at(&priors, i);
        prior_set(&prior, queue->lane[i], queue->block[i]);
    }
    queue->count = 0;
}

static void add_run(Host *host, GapRun run) {
    const Evidence *const evidence = host->evidence;
    const Stocks *const stocks = evidence->stocks;
    const size_t pair = run.pair;
    const bool last = run.end == stocks->periods;
    Queue *const queue = &host->queues[run.position];
    Gaps *const gaps = &queue->gaps;
    for (size_t t = run.first; t < run.end; t++) {
        const size_t slot = stocks_slot(stocks, pair, t);
        if (stocks->kind[slot] != SLOT_GAP) {
            continue;
        }
        const size_t year = stocks->host[pair] * stocks->periods + t;
        const size_t i = queue->count++;
        target_set(evidence, pair, t, i, &gaps->targets);
        if (run.position != LEADING) {
            anchor_set(evidence, pair, run.first - 1, FORWARD, i, &gaps->anchors[FORWARD]);
        }
        if (run.position != TRAILING) {
            anchor_set(evidence, pair, run.end - last, BACKWARD, i, &gaps->anchors[BACKWARD]);
        }
        gaps->imputed[i] = stocks->count[slot];
        gaps->intake[i] = (float)evidence->intake[year];
        gaps->recorded[i] = larger(0, (float)(stocks->time[t] - host->first_flows));
        gaps->admitted[i] = (float)evidence->admitted[year];
        gaps->reporting[i] = stocks->years[year].reporting;

        const size_t gap = host->years[t].count++;
        ClaimBlock *const block = &host->years[t].blocks[gap / LANES];
        block->pair[gap % LANES] = (uint32_t)pair;
        block->since[gap % LANES] = (uint32_t)run.first;
        queue->block[i] = &block->priors;
        queue->lane[i] = gap % LANES;
        if (queue->count == LANES) {
            flush(host, queue);
        }
    }
}

static void add_major(Claims *claims, size_t gap) {
    const float claim = claims_prior(claims, gap).claim;
    size_t at = claims->majors++;
    for (; at > 0 && claims_prior(claims, claims->major[at - 1]).claim < claim; at--) {
        claims->major[at] = claims->major[at - 1];
    }
    claims->major[at] = (uint32_t)gap;
}

static void pool_minors(const Constants *constants, Claims *claims) {
    float all = 0;
    for (size_t block = 0; block < blocks_for(claims->count); block++) {
        all += lanes_sum(claims->blocks[block].priors.claim);
    }
    double people = 1e-9;
    double spread = 1e-9;
    float top = 0;
    double none = 1 - 1e-9;
    for (size_t gap = 0; gap < claims->count; gap++) {
        const Prior prior = claims_prior(claims, gap);
        if (prior.claim * MOST_MAJORS > all && claims->majors < MOST_MAJORS) {
            add_major(claims, gap);
        } else {
            people += prior.claim;
            spread += prior.claim * prior.size.scale;
            top = larger(top, prior.top);
            none *= none > 1e-9 ? 1 - prior.counted : 0;
        }
    }
    claims->minor_scale = (float)(spread / people);
    claims->minor_chance = (float)(1 - none);
    const Size size = {math_logf(1 + (float)(people / (1 - none))), claims->minor_scale};
    claims->pool = (Prior){
        .size = size,
        .top = larger(top, math_logf(1 + (float)(constants->ceiling * people / (1 - none)))),
        .counted = (float)(0.999 * (1 - none))};
}

bool claims_find(const Evidence *evidence, const Coefficients *coefficients,
                 const Constants *constants, size_t host, Claims *years) {
    const Stocks *const stocks = evidence->stocks;
    Host state = {evidence, coefficients, constants, years, INFINITY};
    for (size_t t = stocks->periods; t-- > 0;) {
        state.first_flows =
            stocks_year(stocks, host, t)->has_flows ? stocks->time[t] : state.first_flows;
    }
    for (Position position = 0; position < POSITIONS; position++) {
        state.queues[position].gaps.position = position;
    }
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        for (GapRun run = {.pair = pair}; gap_run_next(stocks, &run);) {
            add_run(&state, run);
        }
    }
    for (Position position = 0; position < POSITIONS; position++) {
        flush(&state, &state.queues[position]);
    }
    if (!continuity_apply(stocks, constants, host, years)) {
        return false;
    }

    /* Believing the totals, a reporting host has nobody outside them. In a silent year before a
       pair's first report, the pair has no more than the next residual could hold. */
    float next_residual = INFINITY;
    for (size_t t = stocks->periods; t-- > 0;) {
        const HostYear *const year = stocks_year(stocks, host, t);
        const bool closed = constants->strict && year->reporting;
        next_residual = closed ? (float)floor(year->residual) : next_residual;
        years[t].most = closed ? 0 : INFINITY;
        years[t].most_leading = closed ? 0 : next_residual;
        if (year->residual >= 1) {
            pool_minors(constants, &years[t]);
        }
    }
    return true;
}
