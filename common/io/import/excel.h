/* Excel's workbooks. Both functions give the cells of one sheet. `wanted` names it, or is NULL if
   only one holds a table. */
#ifndef LACUNA_IO_IMPORT_EXCEL_H
#define LACUNA_IO_IMPORT_EXCEL_H

#include "io/import/archive.h"

typedef struct {
    Buffer lines; /* tab-separated, with any title above the header */
    bool settled; /* every point in a number is a decimal point */
} SheetText;

bool xlsx_read(const Zip *zip, const char *wanted, SheetText *text, Error *error);
/* The binary format of Excel 97 to 2003. */
bool xls_read(Text bytes, const char *name, const char *wanted, SheetText *text, Error *error);

#endif
