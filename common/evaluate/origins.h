/* A mask like the real gaps: some hosts name no origin before some year. */
#ifndef LACUNA_EVALUATE_ORIGINS_H
#define LACUNA_EVALUATE_ORIGINS_H

#include "evaluate/transfer.h"

enum { SCORED_YEARS = 10 };

/* A year from which origins are named, and the hosts whose earlier years can be scored. */
typedef struct {
    double year;
    uint32_t *hosts;
    size_t host_count;
} OriginsCut;

typedef struct {
    const Panel *panel;
    Factor host;
    const Factor *host_year;
    bool *full; /* by host-year: it names enough of its people for them to serve as the truth */
    OriginsCut *cuts; /* those that have a host */
    size_t cut_count;
    uint32_t *shuffled; /* workspaces, by host */
    bool *chosen;
} Origins;

/* `years` is comma-separated. */
bool origins_prepare(const Transfer *transfer, const char *years, Arena *arena, Origins *origins,
                     Error *error);

/* Replicates take the years in turn. */
static inline const OriginsCut *origins_cut(const Origins *origins, uint64_t replicate) {
    return &origins->cuts[(replicate - 1) % origins->cut_count];
}

/* Lists the rows to hide in that share of the hosts, redacted ones too, and gives their number. */
size_t origins_draw(const Origins *origins, double share, uint64_t seed, uint64_t replicate,
                    uint32_t *rows);
/* Whether a hidden row keeps its truth. */
bool origins_is_scored(const Origins *origins, uint64_t replicate, size_t row);

#endif
