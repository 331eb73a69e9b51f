/* Finds, in one draw of a panel, the stocks that the rows of some dyadic data ask for. */
#ifndef LACUNA_REGRESS_STOCKS_MATCH_H
#define LACUNA_REGRESS_STOCKS_MATCH_H

#include "panel/panel.h"
#include "regress/codes.h"
#include "regress/stocks/stocks.h"

enum { MOST_ALIASES = 64 };

typedef enum { GAP_ABSENT, GAP_NONE, GAP_UNFILLED } Gap;

/* The data's rows by the state or states that key a stock in one direction. */
typedef struct {
    size_t columns[2];
    Factor states;
    Spelling spelling[2];
    Grouping rows; /* of each level, by rising time */
} Side;

/* A slot is a direction of a row: direction * rows + row. Set `form` and `time` before preparing.
 */
typedef struct {
    TimeForm form;
    const double *time; /* of each row of the data, less the lag */
    const Table *data;
    size_t directions;
    Side side[2];
    struct {
        Text from;
        Text to;
    } alias[MOST_ALIASES];
    size_t alias_count;
} Match;

/* The panel's key has that many `states`. */
bool match_prepare(const StockOptions *options, const Table *data, ColumnList key, size_t states,
                   size_t directions, Arena *arena, Match *match, Error *error);
/* Sets each slot's sum of people and its Gap. */
bool match_draw(const Match *match, const Table *draw, const PanelColumns *columns, double *people,
                uint8_t *gap, Error *error);

#endif
