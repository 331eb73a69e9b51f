/* Pairs of host and origin that never have a count. They are no units of the model. */
#ifndef LACUNA_METHODS_JOINT_UNSEEN_H
#define LACUNA_METHODS_JOINT_UNSEEN_H

#include "methods/joint/layout.h"
#include "panel/fill.h"

/* Sets the layout's `pair` and `pair_upper`, once its rows are placed. `keys` are the pairs' two
   columns. */
bool unseen_fit(const Factor *pairs, const Factor *keys, Layout *layout, Error *error);

void unseen_summarize(const Layout *layout, const Fill *fill);
void unseen_draw(const Layout *layout, DrawKey key, const Fill *fill);

#endif
