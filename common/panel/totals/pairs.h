/* A list of pairs of host and origin, such as neighbours or rivals, perhaps year by year. */
#ifndef LACUNA_PANEL_TOTALS_PAIRS_H
#define LACUNA_PANEL_TOTALS_PAIRS_H

#include "frame/factor.h"

enum { PAIR_HOST, PAIR_ORIGIN, PAIR_YEAR, PAIR_PARTS };

typedef struct {
    Table listed;            /* its parts, with numbers written plainly */
    size_t parts;            /* 2, or 3 with a year */
    size_t data[PAIR_PARTS]; /* the data's columns */
    Factor whole;
    Factor part[PAIR_PARTS];
} Pairs;

typedef enum {
    PAIR_LISTED,
    PAIR_UNLISTED,
    PAIR_OTHER_YEAR /* the list says nothing of its year */
} PairVerdict;

/* Call pairs_free whether or not this succeeds. `time` names the data's column of years. */
bool pairs_read(const Table *file, const Header *data, const char *time, const Observer *observer,
                Pairs *pairs, Error *error);
/* Gives each row its PairVerdict. */
bool pairs_judge(const Pairs *pairs, Table *data, uint8_t *verdict, Error *error);
/* Names the years that the list lacks, and the people whose host or origin it never has. */
bool pairs_note_strangers(const Pairs *pairs, Table *data, const uint8_t *verdict,
                          const double *people, const Observer *observer, Error *error);
void pairs_free(Pairs *pairs);

#endif
