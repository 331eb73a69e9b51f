/* What the course of a host's residual says about the total in its gaps.

   The residual is a base, which is mostly steady and now and then jumps, plus either all of the
   people in the host's gaps or none of them. The gaps' total has the imputer's distribution, with
   errors that persist from year to year. That is a hidden Markov chain, solved here on a grid. */
#ifndef LACUNA_METHODS_RECONCILE_EVIDENCE_H
#define LACUNA_METHODS_RECONCILE_EVIDENCE_H

#include "methods/reconcile/share.h"

enum { EVIDENCE_EDGES = 48 };

/* A year in which the host reported. */
typedef struct {
    double time;
    double residual;
    double median;       /* of the gaps' total */
    double sigma[TAILS]; /* of ln(1 + total); 0 if the year has no gaps */
    double ceiling;      /* of the total */
    double correlation;  /* of its error with that of the year before */
    double entering;     /* the share of the total that had no gap in the year before */
    double leaving;      /* the share of that year's total that has none now */
    double unrest;       /* the step that continuing gaps could make, as a share of the residual */

    /* Results. Cell k of the grid has totals from edge[k] to edge[k + 1]. After the last cell comes
       the state in which the gaps' people are not in the residual. */
    size_t cells;
    double edge[EVIDENCE_EDGES];
    double probability[EVIDENCE_EDGES];
} EvidenceYear;

/* The years are in order, with times in periods. */
void evidence_weigh(EvidenceYear *years, size_t count);

/* The probability, before the evidence, of a total of at most this. */
double evidence_prior_rank(const EvidenceYear *year, double total);
/* Quantiles of ln(1 + total). */
double evidence_prior_quantile(const EvidenceYear *year, double rank);
double evidence_quantile(const EvidenceYear *year, double rank);

#endif
