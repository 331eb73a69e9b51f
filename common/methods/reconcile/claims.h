/* The gaps of one host in one year, which claim its residual. */
#ifndef LACUNA_METHODS_RECONCILE_CLAIMS_H
#define LACUNA_METHODS_RECONCILE_CLAIMS_H

#include "methods/reconcile/prior.h"

/* A gap is major if it has at least one part in this many of all claims. */
enum { MOST_MAJORS = 16 };

typedef struct {
    Priors priors;
    uint32_t pair[LANES];
    uint32_t since[LANES]; /* the period in which its run of missing cells begins */
} ClaimBlock;

typedef struct {
    size_t count;
    ClaimBlock *blocks;
    float most;         /* of a gap's people outside the residual */
    float most_leading; /* the same, before its pair's first report */
    size_t majors;
    uint32_t major[MOST_MAJORS]; /* the largest claim first */
    /* The minor gaps are pooled. They share an error, which is the pool's. */
    Prior pool;
    float minor_scale;  /* the mean of theirs, by claim */
    float minor_chance; /* that any of them is counted, were they independent */
} Claims;

/* Gives each host and year, at host * periods + t, room for its gaps. */
Claims *claims_allocate(const Stocks *stocks, Arena *arena);

/* Fills in one host's years. False if memory runs out. */
bool claims_find(const Evidence *evidence, const Coefficients *coefficients,
                 const Constants *constants, size_t host, Claims *years);

static inline uint32_t claims_pair(const Claims *claims, size_t gap) {
    return claims->blocks[gap / LANES].pair[gap % LANES];
}

static inline Prior claims_prior(const Claims *claims, size_t gap) {
    return prior_at(&claims->blocks[gap / LANES].priors, gap % LANES);
}

#endif
