/* From a panel and its context to a model of the panel's series. */
#ifndef LACUNA_METHODS_HIER_FIT_H
#define LACUNA_METHODS_HIER_FIT_H

#include "methods/hier/model.h"
#include "methods/hier/sample.h"
#include "panel/impute.h"

/* What a context taught, for later replicates. */
typedef struct HierPrior HierPrior;

typedef struct {
    HierPanel panel;
    HierScales scales;
    HierTracks tracks; /* those of panel.seen come first */
    HierModel model;
    size_t season;
} HierFit;

/* The caller has read fit->panel, which has a series that was seen. `prior` starts as NULL, and may
   be shared by jobs on several threads. */
bool hier_fit(const ImputeJob *job, const HierSettings *settings, HierPrior **prior, HierFit *fit,
              Error *error);
void hier_prior_free(HierPrior *prior);

#endif
