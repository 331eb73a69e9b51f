/* Clean rows as CSV. */
#ifndef LACUNA_IO_TEXT_COMMA_H
#define LACUNA_IO_TEXT_COMMA_H

#include "base/buffer.h"

/* `rows` is whole lines in a Buffer. Text that a spreadsheet would run as a formula gets an
   apostrophe before it. */
void buffer_add_csv(Buffer *buffer, Text rows);
/* The rows as they are, but that each field which holds a quote is quoted. */
void buffer_add_guarded(Buffer *buffer, Text rows);
/* As CSV quotes a field. */
void buffer_add_quoted(Buffer *buffer, Text text);

#endif
