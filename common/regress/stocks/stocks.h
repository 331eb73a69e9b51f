/* Refugee stocks from a panel, joined to the rows of directed pairs in both directions; or totals
   by country, joined to each state of a row. */
#ifndef LACUNA_REGRESS_STOCKS_STOCKS_H
#define LACUNA_REGRESS_STOCKS_STOCKS_H

#include "frame/time.h"
#include "regress/parts.h"
#include "regress/stocks/swap.h"

typedef enum { STOCKS_REFUSE, STOCKS_DROP } AbsentStocks;

typedef struct {
    Input *input;        /* or NULL */
    ColumnNames panel;   /* the file's columns */
    const char *key;     /* the data's columns: one state or two, then the time */
    const char *columns; /* one or two names: the first state's stock, and the second's */
    size_t lag;
    double scale;        /* a column is ln(1 + stock / scale) */
    const char *aliases; /* FROM=TO,...; or NULL */
    int absent;          /* an AbsentStocks: for rows whose pair or year the panel does not have */
} StockOptions;

/* Start with `Stocks stocks = {.options = ...}`. */
typedef struct {
    const StockOptions *options;
    Swap swap;
    ColumnList key;
    uint64_t signature; /* of the keys that the swap was made for */
    uint8_t *gap;       /* of each column and row: why it has no stock */
    Arena arena;        /* of all the above */
    bool paired;        /* the data have replicates: set it before the first join */
    uint64_t replicate; /* the data's, for which the swap was made */
    bool totals;        /* the file has one state in its key, not two */
    TimeForm time;      /* of the data */
    double *times;      /* of each row, less the lag; NAN if it has none */
    bool open;
    Parts parts;
    Part ahead; /* read, but not yet taken, if it has rows */
} Stocks;

/* Sets the swap for this part of the data. Where both have replicates, each takes its own; else the
   file is read again only if the keys of the data's rows have changed. */
bool stocks_join(Stocks *stocks, const Part *data, const Observer *observer, Error *error);
/* Fails, naming the pair and year, if one of the rows lacks a stock that the frame uses. With
   STOCKS_DROP, rows that the panel does not have leave `keep` instead. */
bool stocks_require(const Stocks *stocks, const Frame *frame, const Observer *observer, bool *keep,
                    Error *error);
void stocks_free(Stocks *stocks);

#endif
