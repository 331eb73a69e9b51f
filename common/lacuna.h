/* lacuna's methods on columns in memory. Link with `pkg-config --cflags --libs lacuna`.

   A call is named as its tool is, and takes that tool's options. The library keeps no state of its
   own and prints nothing. Threads may run different calls at once, also on the same table. */
#ifndef LACUNA_H
#define LACUNA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *lacuna_version(void);

/* Tables */

typedef struct lacuna_table lacuna_table;

/* `name` is for messages. NULL if memory ran out. */
lacuna_table *lacuna_table_new(const char *name, size_t rows);
void lacuna_table_free(lacuna_table *table);

/* Each of these copies one column. They are false if memory ran out or a text is not UTF-8, and a
   call that is given the table then says so. Tabs and line ends in a text become spaces. */

/* NAN is missing. */
bool lacuna_table_add_numbers(lacuna_table *table, const char *name, const double *values);
/* Days since 1970-01-01. Other times are numbers, such as 2020, or text, such as 2020-Q1. */
bool lacuna_table_add_dates(lacuna_table *table, const char *name, const double *days);
/* NULL is missing. */
bool lacuna_table_add_text(lacuna_table *table, const char *name, const char *const *texts);
/* As R's factors: codes count from 1 among the levels, and any other code is missing. */
bool lacuna_table_add_factor(lacuna_table *table, const char *name, const int32_t *codes,
                             const char *const *levels, size_t level_count);

#define LACUNA_NO_COLUMN SIZE_MAX

size_t lacuna_table_rows(const lacuna_table *table);
size_t lacuna_table_columns(const lacuna_table *table);
const char *lacuna_table_name(const lacuna_table *table, size_t column);
size_t lacuna_table_find(const lacuna_table *table, const char *name);

bool lacuna_table_has_numbers(const lacuna_table *table, size_t column);
/* Fills a number for each row, NAN where it is missing. False for text, or without memory. */
bool lacuna_table_numbers(const lacuna_table *table, size_t column, double *values);

/* UTF-8 that is not terminated, and lives as long as its table. It is empty where missing. */
typedef struct {
    const char *start;
    size_t length;
} lacuna_text;

lacuna_text lacuna_table_text(const lacuna_table *table, size_t row, size_t column);

/* The same with less work for long columns: each row has a code, from 1, among some levels. Two
   levels may have the same text. */
size_t lacuna_table_level_count(const lacuna_table *table, size_t column);
lacuna_text lacuna_table_level(const lacuna_table *table, size_t column, int32_t code);
void lacuna_table_codes(const lacuna_table *table, size_t column, int32_t *codes);

/* Whether the other table has a column of that name with the same fields, as a call leaves most. */
bool lacuna_table_repeats(const lacuna_table *table, size_t column, const lacuna_table *other);

/* Of what an imputer, `reconcile` or `mask` gives: each row's place in the input, from 1. A row
   that was added for an absent period has that of the row before it, and others may have 0. */
void lacuna_table_input_rows(const lacuna_table *table, int32_t *rows);

/* Calls */

typedef struct lacuna_call lacuna_call;

/* `operation` is such as "impute-hier". NULL if there is none of that name, or no memory. */
lacuna_call *lacuna_call_new(const char *operation);
void lacuna_call_free(lacuna_call *call);

/* These name an option without its dashes. After one fails, so does lacuna_call_run. */

/* The value is as on a command line; that of a flag is "yes" or "no". */
bool lacuna_call_set(lacuna_call *call, const char *option, const char *value);
/* For an option that reads a file. The table must outlive the run. Spatial weights are a table of
   links with the columns from, to and weight. */
bool lacuna_call_set_table(lacuna_call *call, const char *option, const lacuna_table *table);
/* For an option that writes a further file: see lacuna_call_output. */
bool lacuna_call_want(lacuna_call *call, const char *option);

/* Either function may be NULL. Both may be called from any of the call's threads. */
typedef struct {
    void (*note)(void *context, const char *line);
    /* The total is 0 if it is unknown. To cancel, return false now and from then on. */
    bool (*progress)(void *context, const char *unit, size_t done, size_t total);
    void *context;
} lacuna_observer;

void lacuna_call_observe(lacuna_call *call, lacuna_observer observer);

/* Gives the result, which lives until the call is freed; or NULL. A call runs once. `input` is
   NULL for an operation that takes none. */
const lacuna_table *lacuna_call_run(lacuna_call *call, const lacuna_table *input);
/* A further result that was wanted; NULL if there is none. */
const lacuna_table *lacuna_call_output(const lacuna_call *call, const char *option);

typedef enum { LACUNA_BAD_DATA = 1, LACUNA_BAD_USAGE, LACUNA_CANCELLED } lacuna_failure;

typedef struct {
    lacuna_failure kind;
    const char *message; /* it calls the rows of a table lines */
    size_t row;          /* the one at fault, from 1; or 0 */
    const char *column;  /* the one at fault; or empty */
} lacuna_error;

/* After a failure. */
lacuna_error lacuna_call_error(const lacuna_call *call);

/* Your own imputer */

/* Replaces what it can of the NANs in one series' values. The times rise. Several threads may be in
   it at once. */
typedef void (*lacuna_method)(void *context, const double *times, double *values, size_t count);

/* A call with the options of "impute-zero". The cells that it fills get `name` as their status. */
lacuna_call *lacuna_call_new_imputer(const char *name, lacuna_method method, void *context);

/* The whole `main` of a tool impute-NAME that reads and writes files as ours do. */
int lacuna_imputer_main(const char *name, const char *summary, lacuna_method method, void *context,
                        int argc, char **argv);

/* What there is to call */

typedef struct {
    const char *name;
    const char *summary;
    const char *description; /* or NULL */
    bool takes_input;
} lacuna_operation;

/* False once `index` is past the last. */
bool lacuna_describe_operation(size_t index, lacuna_operation *operation);

typedef enum {
    LACUNA_FLAG,
    LACUNA_TEXT,
    LACUNA_TEXTS, /* it may be set several times */
    LACUNA_CHOICE,
    LACUNA_NUMBER,
    LACUNA_TABLE,
    LACUNA_OUTPUT
} lacuna_option_kind;

typedef struct {
    const char *name;
    lacuna_option_kind kind;
    const char *argument; /* as in --help; of a choice, "a|b|c" */
    const char *help;
    const char *implied; /* what the bare option means; or NULL */
    const char *initial; /* its default; NULL if there is none, or only the help can say */
    bool required;
} lacuna_option;

/* Of a call that has had no option set. False once `index` is past the last. */
bool lacuna_describe_option(lacuna_call *call, size_t index, lacuna_option *option);

#ifdef __cplusplus
}
#endif

#endif
