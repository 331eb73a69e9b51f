/* The vector loops that read and write rows. They read up to BUFFER_SLACK bytes past the text. */
#ifndef LACUNA_IO_TEXT_SCAN_H
#define LACUNA_IO_TEXT_SCAN_H

#include "base/text.h"

/* Whether whole lines are rows as they stand: the right number of tabs, no CR, none blank, no space
   at the edge of a field and, unless `verbatim`, no quote. Counts them if so. */
bool scan_is_clean(Text lines, size_t columns, bool verbatim, size_t *rows);

/* Copies whole lines with tabs for their separators, and without the quotes around fields or the CR
   of CRLF. Gives the copy's length, or 0 if the lines need a full parser: for a doubled quote, or a
   tab or line end within a field. It may scribble on BUFFER_SLACK bytes past the copy. */
size_t scan_unquote(Text lines, char separator, char *out);

/* Whether clean rows hold no comma, semicolon or quote, and no field starts with = + - or @. */
bool scan_is_plain_csv(Text lines);

/* Writes the offset that follows each tab and LF, and up to SCAN_SPARE more entries of no use.
 * Gives the number of fields. */
enum { SCAN_SPARE = 8 };
size_t scan_fields(Text lines, uint32_t *offsets);

/* Cuts the first lines, of about that many bytes, off whole lines. */
Text scan_cut_lines(Text *lines, size_t bytes);

void scan_replace(char *bytes, size_t length, char from, char to);

#endif
