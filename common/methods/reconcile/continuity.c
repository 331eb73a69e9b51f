#include "methods/reconcile/continuity.h"

/* From one period to the next, a stock may grow this much in logarithms without losing credit. */
static const float USUAL_GROWTH = 1.5F;

/* One of a run of gaps, with the most that a report on either side leaves of its chances. */
typedef struct {
    Priors *priors;
    size_t lane;
    bool reporting;
    float kept; /* the share of `counted` */
    float uncounted;
} Link;

/* The share of a stock that vouches for one of `size` in the next gap: all, unless that is far
 * larger. */
static float like_enough(Size nearer, Size size) {
    const float logarithm = size.centre - USUAL_GROWTH;
    return logarithm > nearer.centre ? 2 * (1 - size_cdf(nearer, logarithm)) : 1;
}

/* Walks away from a report. Beyond a year with nobody, it vouches for no uncounted people, and for
   those in the residual only as a `second` stay. Uncounted people are seldom `moved` into it. */
static void walk(const Constants *constants, Link *nearest, ptrdiff_t way, size_t count) {
    const float second = (float)constants->second;
    const float moved = (float)constants->moved;
    float present = 1; /* the least chance of somebody so far */
    float inside = 1;  /* the chance that they were in the host's last total */
    Size nearer = {INFINITY, 1};
    for (size_t away = 0; away < count; away++) {
        Link *const link = nearest + way * (ptrdiff_t)away;
        const Prior alone = prior_at(link->priors, link->lane);
        const float like = like_enough(nearer, alone.size);
        present *= like;
        inside *= like;
        const float vouched = inside + moved * (present - inside);
        const float kept = smaller(vouched / larger(alone.counted, 1e-30F) + second, 1);
        const float counted = kept * alone.counted;
        const float uncounted = smaller(alone.uncounted, present);
        link->kept = larger(link->kept, kept);
        link->uncounted = larger(link->uncounted, uncounted);
        present = smaller(present, counted + (1 - counted) * uncounted);
        inside = smaller(present, link->reporting ? counted : inside);
        nearer = alone.size;
    }
}

static void limit_run(const Constants *constants, Position position, Link *links, size_t count) {
    if (position != LEADING) {
        walk(constants, links, 1, count);
    }
    if (position != TRAILING) {
        walk(constants, links + count - 1, -1, count);
    }
    for (const Link *link = links; link < links + count; link++) {
        link->priors->counted[link->lane] *= link->kept;
        link->priors->claim[link->lane] *= link->kept;
        link->priors->uncounted[link->lane] = link->uncounted;
    }
}

bool continuity_apply(const Stocks *stocks, const Constants *constants, size_t host,
                      Claims *years) {
    Arena arena = {0};
    Link *const links = ARENA_ARRAY(&arena, Link, stocks->periods);
    size_t *const passed = ARENA_ARRAY(&arena, size_t, stocks->periods); /* of each year's gaps */
    const bool ok = !arena.failed;
    for (size_t pair = stocks->first_pair[host]; ok && pair < stocks->first_pair[host + 1];
         pair++) {
        for (GapRun run = {.pair = pair}; gap_run_next(stocks, &run);) {
            size_t count = 0;
            for (size_t t = run.first; t < run.end; t++) {
                if (stocks->kind[stocks_slot(stocks, pair, t)] == SLOT_GAP) {
                    const size_t gap = passed[t]++;
                    links[count++] = (Link){.priors = &years[t].blocks[gap / LANES].priors,
                                            .lane = gap % LANES,
                                            .reporting = stocks_year(stocks, host, t)->reporting};
                }
            }
            if (count > 0) {
                limit_run(constants, run.position, links, count);
            }
        }
    }
    arena_free(&arena);
    return ok;
}
