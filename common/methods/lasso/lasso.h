#ifndef LACUNA_METHODS_LASSO_LASSO_H
#define LACUNA_METHODS_LASSO_LASSO_H

#include "call/operation.h"

extern const Operation IMPUTE_LASSO;

#endif
