/* R's side of lacuna.h. Tables and calls are external pointers, so that an error in R frees them.
 */
#ifndef LACUNA_BINDING_H
#define LACUNA_BINDING_H

#include "lacuna.h"

#define R_NO_REMAP
#include <Rinternals.h>

/* The address behind a handle; an error if it has been released. */
void *binding_address(SEXP handle);
const char *binding_string(SEXP strings, R_xlen_t index);
/* NULL becomes NA. */
SEXP binding_scalar(const char *text);

SEXP binding_table(SEXP name, SEXP rows, SEXP columns);
SEXP binding_release_table(SEXP table);
/* Codes, with the attribute `levels`, in which a string may stand twice. */
SEXP binding_code_strings(SEXP strings);
/* A list of columns, in which text is such codes. If the rows are those of `input`, which may be
   NULL, a column that is as it was there is NULL. If not, `rows` has each one's place in it. */
SEXP binding_columns(const lacuna_table *table, const lacuna_table *input);

#endif
