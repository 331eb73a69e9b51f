/* The values that a variable can take: found from its data, or given with --bounds. */
#ifndef LACUNA_VARIABLE_DOMAIN_H
#define LACUNA_VARIABLE_DOMAIN_H

#include "base/error.h"
#include "base/text.h"
#include "frame/range.h"

#include <stdint.h>

typedef enum {
    KIND_REAL,     /* any number */
    KIND_POSITIVE, /* 0 or more */
    KIND_COUNT,    /* whole numbers from 0 */
    KIND_SHARE,    /* 0 to 1, or 0 to 100 */
    KIND_ORDINAL,  /* a short scale of whole numbers */
    KIND_BINARY,   /* 0 and 1 */
    KIND_CODES,    /* a few values that recur, such as 1, 2, 5 and 9, and none between them */
    KIND_STATED,   /* within the user's bounds */
} Kind;

enum { MOST_CODES = 12 };

typedef struct {
    Kind kind;
    Range range;
    bool whole;
    double step; /* unless whole: the nearest that a value came to an end without reaching it */
    size_t code_count;        /* 0 unless it is of that kind */
    double codes[MOST_CODES]; /* rising */
} Domain;

/* What --bounds said of a variable. Zeroed, it leaves the choice to the data. */
typedef struct {
    bool given;
    Range range; /* RANGE_ALL for `none` */
} Bounds;

/* LOW:HIGH, either of which may be left out, or `none`. NULL is no option. */
bool bounds_parse(const char *text, Bounds *bounds, Error *error);
/* Each text is COLUMN=BOUNDS, or BOUNDS for every column that no other text names. Fills one
   Bounds for each column. */
bool bounds_parse_columns(const char *const *texts, size_t text_count, const char *const *columns,
                          size_t column_count, Bounds *bounds, Error *error);

/* Two values, by index, that should be alike: neighbours in time or on a map. */
typedef struct {
    uint32_t first;
    uint32_t second;
} ValuePair;

/* Fewer values than this say little about where a variable ends. */
enum { LEAST_FOR_RANGE = 30 };

/* What is known of one variable. */
typedef struct {
    const double *values; /* the reported ones; NAN is skipped */
    const double *least;  /* by value, what a censored cell says, and otherwise -INFINITY */
    const double *most;   /* and INFINITY; both may be NULL */
    size_t count;
    bool counts; /* the user or the key says that these are counts; fractions overrule it */
    Bounds bounds;
    const char *name;       /* or NULL; it and the pairs tell a percentage from a ratio */
    const ValuePair *pairs; /* neighbours in time */
    size_t pair_count;
} Observations;

Domain domain_find(const Observations *seen);
/* The first value, or censored cell, that the user's bounds rule out; `count` if there is none. */
size_t domain_first_outside(const Observations *seen);
/* The message for it, with the value and the two bounds. */
#define DOMAIN_OUTSIDE_MESSAGE "'%.*s' lies outside --bounds %g:%g"

/* The one line that tells the user of a limit that the data suggested. `option` is how to change
   it: "--bounds " or "--bounds gdp=". A floor of 0 is told only if `tell_floor`. */
void domain_note(const Domain *domain, const char *column, const char *option, bool tell_floor,
                 const Observer *observer);

/* Whether it has two values, such as 0 and 1. */
static inline bool domain_is_dichotomy(const Domain *domain) {
    return domain->whole && domain->range.most - domain->range.least == 1;
}

/* The ends at which a continuous model's distribution is cut. Values pile up at an end that some
   have reached, and whole numbers at both, so those ends are infinite. */
Range domain_support(const Domain *domain, const double *values, size_t count);
/* What one cell can take: the domain's range, narrowed by what the cell says (or RANGE_ALL). Where
   the two disagree, the cell is right. */
Range domain_cell_range(const Domain *domain, Range cell);
/* The nearest value that the cell can take, for a value, a limit or a draw. It never falls as
   `value` rises, so quantiles stay quantiles. */
double domain_keep(const Domain *domain, Range cell, double value);
/* Limits that rounding or an end has made equal, a step apart on each side as far as the cell
   allows. Those of a dichotomy stay, since they would otherwise say nothing. */
Range domain_open(const Domain *domain, Range cell, Range limits);
/* The chance of what did not happen in so many trials, under Jeffreys' prior. */
static inline double unseen_chance(double trials) {
    return 0.5 / (trials + 1);
}
/* A quantile that equals the median, moved a step from it if its probability lies in a tail of
   that size. So a series that has stood still may yet move. */
double domain_stray(const Domain *domain, Range cell, double median, double quantile,
                    double probability, double tail);
/* The numbers that domain_keep need only round: half a step wider if the values are whole. This is
   the range of a continuous model's latent value. */
Range domain_latent_range(const Domain *domain, Range cell);

#endif
