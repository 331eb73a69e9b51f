/* Tells which of UNHCR's layouts a header has, and where its columns are. */
#ifndef LACUNA_REFUGEES_LAYOUT_H
#define LACUNA_REFUGEES_LAYOUT_H

#include "frame/table.h"
#include "refugees/gazetteer.h"
#include "refugees/populations.h"

typedef enum { SIDE_HOST, SIDE_ORIGIN, SIDE_COUNT } Side;

/* The columns that may say who a side is. A LABEL_CODE column holds UNHCR's codes or, in some
   downloads, ISO's. */
typedef enum { LABEL_NAME, LABEL_ISO3, LABEL_CODE, LABEL_COUNT } Label;

/* Whether the names of the columns are those of flow data. */
typedef enum { FLOWS_NEVER, FLOWS_PERHAPS, FLOWS_ALWAYS } FlowsVerdict;

/* Each is NO_COLUMN where the file has none. */
typedef struct {
    size_t year;
    size_t labels[SIDE_COUNT][LABEL_COUNT];
    size_t type; /* with `value`, in the layout that has a row per population type */
    size_t value;
    size_t counts[POPULATION_COUNT]; /* in the others */
    bool blank_is_nobody;            /* else a blank count was not collected */
    FlowsVerdict flows;
} Layout;

/* Refuses footnotes, totals and other tables, with the cure. */
bool layout_detect(const Table *table, const Gazetteer *gazetteer, Layout *layout, Error *error);
/* `names` is "a|b|c", the best first. An exact match wins over one by name_key, and two that match
   equally well are an error. */
bool layout_find_column(const Header *header, const char *names, size_t *column, Error *error);
/* Whether a column of that name splits the count of a pair into parts that add up. */
bool layout_is_breakdown(const char *column);
/* Whether it is a time series with a column per year, which must be made long first. */
bool layout_has_year_columns(const Header *header);

static inline const char *side_name(Side side) {
    return side == SIDE_HOST ? "country of asylum" : "country of origin";
}

#define PAIRS_CURE                                                                                 \
    "download it again with both 'Country of origin' and 'Country of asylum' displayed"

#endif
