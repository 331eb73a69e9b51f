/* What Excel's two formats share: cells, formats of dates, and the choice of a sheet. */
#ifndef LACUNA_IO_IMPORT_SHEET_H
#define LACUNA_IO_IMPORT_SHEET_H

#include "io/import/excel.h"

/* Texts by number. */
typedef struct {
    Buffer bytes;
    Buffer ends; /* uint32_t */
    size_t count;
} TextList;

/* What was added to `bytes` since the last call becomes the next text. */
void text_list_end(TextList *list);
/* Empty if there is no such text. */
Text text_list_at(const TextList *list, size_t index);
void text_list_free(TextList *list);

/* As UTF-8. */
void buffer_add_character(Buffer *buffer, uint32_t code);

typedef struct {
    Buffer text;
    Buffer cells; /* where each is in the sheet and in the text */
    size_t rows;
    size_t columns;
    bool shuffled; /* the cells did not come in the order of reading */
    bool grouped;  /* some text, such as 1.234, may have a point for its thousands */
} Sheet;

typedef struct {
    uint32_t row; /* both from 0 */
    uint32_t column;
} CellPlace;

typedef struct Workbook Workbook;
struct Workbook {
    const char *name; /* of the file */
    bool from_1904;   /* days count from then, as in Excel for the Mac until 2011 */
    TextList sheet_names;
    TextList strings;
    Buffer formats; /* the workbook's own formats of numbers: what each shows, by its id */
    Buffer styles;  /* the id of each style's format, as uint16_t */
    bool (*read_sheet)(Workbook *book, size_t index, Sheet *sheet, Error *error);
};

/* `code` is as in "yyyy-mm-dd" or "0.00". */
void workbook_add_format(Workbook *book, size_t id, Text code);
void workbook_add_style(Workbook *book, size_t format);

void sheet_add_text(Sheet *sheet, CellPlace place, Text text);
/* A date or a time of day, if the style shows it as one. */
void sheet_add_number(Sheet *sheet, CellPlace place, double number, const Workbook *book,
                      size_t style);

/* Adds the cells of the wanted sheet or, given NULL, of the only one with a table, as lines of
   tab-separated text. */
bool workbook_write(Workbook *book, const char *wanted, SheetText *text, Error *error);
void workbook_free(Workbook *book);

#endif
