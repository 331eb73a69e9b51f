/* Long tables in which a key column, such as `indicator`, says which variable a row holds. */
#ifndef LACUNA_VARIABLE_INDICATORS_H
#define LACUNA_VARIABLE_INDICATORS_H

#include "base/arena.h"
#include "frame/range.h"

#include <stdint.h>

/* Whether the key's column is named as such, or its levels are so unlike in size or in sign that
   each needs a domain and a scale of its own. `spans` has each series' least and largest value,
   with least > most if it has none. False, with arena->failed, if memory runs out. */
bool key_names_variables(const char *column, const Range *spans, const uint32_t *levels,
                         size_t series_count, size_t level_count, Arena *arena);

#endif
