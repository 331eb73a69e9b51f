/* The columns that a --where expression names, each read as the expression uses it. */
#ifndef LACUNA_IO_CLI_OPERAND_H
#define LACUNA_IO_CLI_OPERAND_H

#include "io/cli/mention.h"
#include "model/frame.h"

typedef enum { AS_NUMBER, AS_LOGICAL, AS_TEXT, AS_WRITTEN } OperandReading;

typedef struct {
    OperandReading reading;
    double *values;    /* by row, of numbers and logicals */
    Category category; /* of the others */
} Operand;

typedef struct {
    const Table *table;
    ColumnList named;
    Operand *operand; /* one for each of those */
} Operands;

bool operands_read(Mentions mentions, const Table *table, Arena *arena, Operands *operands,
                   Error *error);
/* The place of that name's column among those named, or NO_COLUMN. */
size_t operands_find(const Operands *operands, const char *name);

#endif
