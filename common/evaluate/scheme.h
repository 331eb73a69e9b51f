/* Which reported cells a mask hides. */
#ifndef LACUNA_EVALUATE_SCHEME_H
#define LACUNA_EVALUATE_SCHEME_H

#include "evaluate/patches.h"

#define SCHEME_CHOICES "patterns|mcar|mar|block|origins|whole"
typedef enum {
    SCHEME_PATTERNS,
    SCHEME_MCAR,
    SCHEME_MAR,
    SCHEME_BLOCK,
    SCHEME_ORIGINS,
    SCHEME_WHOLE
} SchemeKind;

typedef struct {
    size_t series;
    uint64_t hash; /* of its key */
} SchemeTarget;

typedef struct {
    SchemeKind kind;
    double rate;
    const double *covariate; /* by row, for SCHEME_MAR */
    const Panel *panel;
    const Map *map; /* or NULL; it turns blocks into patches */
    size_t time_column;
    uint64_t seed;
    /* The rest is set by scheme_prepare. */
    bool *eligible; /* by series: some of its cells may be hidden */
    size_t eligible_count;
    SchemeTarget *targets; /* those series */
    uint32_t *donors;      /* series whose gaps are copied */
    size_t donor_count;
    size_t reported;
    Patches patches;
    double *lot; /* workspaces, by reported cell */
    double *ranked;
    uint32_t *lot_row;
} Scheme;

bool scheme_prepare(Scheme *scheme, Arena *arena, Error *error);
/* Lists the rows to hide, and gives their number; those of a series are together. */
size_t scheme_draw(const Scheme *scheme, uint64_t replicate, uint32_t *rows);

#endif
