/* The distribution of every cell that has no observed value. */
#ifndef LACUNA_METHODS_HIER_PREDICT_H
#define LACUNA_METHODS_HIER_PREDICT_H

#include "methods/hier/model.h"

/* Sets quantiles[track->first + cell] for the unobserved cells of each track. */
void hier_predict(const HierModel *model, const HierTrack *tracks, size_t count,
                  HierQuantiles *quantiles);

/* The value of a cell at the logit of a probability, within its kind and what the cell says. */
double hier_cell_value(const HierSeries *series, const HierScale *scale, size_t cell,
                       const HierQuantiles *quantiles, double logit);
/* That value at a probability, or the next whole number where the networks are surer than the data
   allow. */
double hier_stray(const HierTrack *track, size_t cell, const HierQuantiles *quantiles, double value,
                  double probability);

#endif
