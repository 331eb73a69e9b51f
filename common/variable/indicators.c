#include "variable/indicators.h"

#include "base/text.h"
#include "stats/elementary.h"

static const double EXPLAINED = 0.8; /* of the variance of the series' orders of magnitude */
static const double APART = 0.5;     /* powers of ten between levels that are few */
static const double FAR_APART = 6;   /* and between many: more than between countries */

typedef struct {
    size_t count;
    size_t signed_count; /* series with a negative value */
    double sum;          /* of their orders of magnitude */
} Level;

/* By the names that the World Bank, the OECD, Eurostat and R's reshaping give such a column. */
static bool is_named_so(const char *column) {
    static const char *const words[] = {"indicator",   "indic",       "variable",    "measure",
                                        "series code", "series name", "series_code", "series_name"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const Text word = text_of(words[i]);
        if (strlen(column) >= word.length && text_equal_folded((Text){column, word.length}, word)) {
            const char next = column[word.length];
            if (next < 'a' || next > 'z') {
                return true;
            }
        }
    }
    return false;
}

bool key_names_variables(const char *column, const Range *spans, const uint32_t *levels,
                         size_t series_count, size_t level_count, Arena *arena) {
    if (level_count > 1 && is_named_so(column)) {
        return true;
    }
    Level *const by_level = ARENA_ARRAY(arena, Level, level_count);
    if (by_level == NULL) {
        return false;
    }
    Level all = {0};
    double squares = 0;
    for (size_t s = 0; s < series_count; s++) {
        const double size = fmax(fabs(spans[s].least), fabs(spans[s].most));
        if (spans[s].least <= spans[s].most && size > 0) {
            const double order = math_log10(size);
            by_level[levels[s]].count++;
            by_level[levels[s]].signed_count += spans[s].least < 0;
            by_level[levels[s]].sum += order;
            all.count++;
            all.sum += order;
            squares += order * order;
        }
    }
    double within = squares;
    size_t used = 0;
    Range means = {INFINITY, -INFINITY};
    bool some_signed = false;
    bool some_unsigned = false;
    for (const Level *level = by_level; level < by_level + level_count; level++) {
        if (level->count > 0) {
            const double mean = level->sum / (double)level->count;
            used++;
            within -= mean * level->sum;
            range_extend(&means, mean);
            some_signed = some_signed || 2 * level->signed_count > level->count;
            some_unsigned = some_unsigned || level->signed_count == 0;
        }
    }
    if (used < 2 || all.count == used) {
        return false;
    }
    const bool few = used * used <= all.count;
    const double total = squares - all.sum * all.sum / (double)all.count;
    const bool explained =
        within / (double)(all.count - used) < (1 - EXPLAINED) * total / (double)(all.count - 1);
    const double spread = means.most - means.least;
    return (few && some_signed && some_unsigned) ||
           (explained && spread >= (few ? APART : FAR_APART));
}
