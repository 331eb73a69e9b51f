#include "io/import/sheet.h"

#include "frame/number.h"
#include "frame/styled.h"
#include "io/import/bytes.h"
#include "io/import/choice.h"
#include "io/import/dataset.h"
#include "io/import/moment.h"
#include "io/text/comma.h"

#include <math.h>
#include <stdlib.h>

void text_list_end(TextList *list) {
    buffer_add_little(&list->ends, list->bytes.length, sizeof(uint32_t));
    list->count += !list->ends.failed;
}

Text text_list_at(const TextList *list, size_t index) {
    if (index >= list->count) {
        return text_of("");
    }
    const char *const end = list->ends.bytes + index * sizeof(uint32_t);
    const size_t start = index > 0 ? little_32(end - sizeof(uint32_t)) : 0;
    return (Text){buffer_text(&list->bytes).start + start, little_32(end) - start};
}

void text_list_free(TextList *list) {
    buffer_free(&list->bytes);
    buffer_free(&list->ends);
    list->count = 0;
}

void buffer_add_character(Buffer *buffer, uint32_t code) {
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    const unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    buffer_add_byte(buffer, (char)(lead[more] | code >> (6 * more)));
    for (unsigned i = more; i-- > 0;) {
        buffer_add_byte(buffer, (char)(0x80U | (code >> (6 * i) & 0x3FU)));
    }
}

typedef enum { SHOWS_UNSTATED, SHOWS_NUMBER, SHOWS_DATE, SHOWS_DURATION } Display;

/* Letters mean nothing in quotes, after an escape, or in brackets other than [h] and its kin. */
static Display display_of_code(Text code) {
    bool day = false;
    bool month = false; /* or minute */
    bool clock = false;
    for (size_t i = 0; i < code.length && code.start[i] != ';'; i++) {
        const char byte = code.start[i];
        const unsigned letter = (unsigned char)byte | 0x20U;
        const Text next = {code.start + i + 1, i + 1 < code.length};
        if (byte == '"' || (byte == '[' && !text_equal_folded(next, text_of("h")))) {
            const char *const end =
                memchr(next.start, byte == '"' ? '"' : ']', code.length - i - 1);
            i = end != NULL ? (size_t)(end - code.start) : code.length;
        } else if (byte == '\\' || byte == '_' || byte == '*') {
            i++;
        } else {
            day |= letter == 'd' || letter == 'y';
            month |= letter == 'm';
            clock |= letter == 'h' || letter == 's';
        }
    }
    if (day || (month && !clock)) {
        return SHOWS_DATE;
    }
    return clock ? SHOWS_DURATION : SHOWS_NUMBER;
}

/* ECMA-376, part 1, section 18.8.30. Those from 27 on are East Asian or Thai. */
static Display display_of_built_in(size_t id) {
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47)) {
        return SHOWS_DURATION;
    }
    const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ||
                      (id >= 71 && id <= 81);
    return date ? SHOWS_DATE : SHOWS_NUMBER;
}

void workbook_add_format(Workbook *book, size_t id, Text code) {
    while (id <= UINT16_MAX && book->formats.length <= id && !book->formats.failed) {
        buffer_add_byte(&book->formats, SHOWS_UNSTATED);
    }
    if (id < book->formats.length) {
        /* LibreOffice names the default so in German. */
        const bool general = text_equal_folded(code, text_of("Standard"));
        book->formats.bytes[id] = (char)(general ? SHOWS_NUMBER : display_of_code(code));
    }
}

void workbook_add_style(Workbook *book, size_t format) {
    buffer_add_little(&book->styles, format, sizeof(uint16_t));
}

static Display display_of_style(const Workbook *book, size_t style) {
    if (style >= book->styles.length / sizeof(uint16_t)) {
        return SHOWS_NUMBER;
    }
    const size_t id = little_16(book->styles.bytes + style * sizeof(uint16_t));
    const bool own = id < book->formats.length && book->formats.bytes[id] != SHOWS_UNSTATED;
    return own ? (Display)book->formats.bytes[id] : display_of_built_in(id);
}

typedef struct {
    CellPlace place;
    uint32_t start;
    uint32_t length;
} SheetCell;

static int compare_cells(const void *first, const void *second) {
    const CellPlace a = ((const SheetCell *)first)->place;
    const CellPlace b = ((const SheetCell *)second)->place;
    if (a.row != b.row) {
        return a.row > b.row ? 1 : -1;
    }
    return (a.column > b.column) - (a.column < b.column);
}

/* The cell's text is what was added from `start` on. */
static void end_cell(Sheet *sheet, CellPlace place, size_t start) {
    const SheetCell cell = {place, (uint32_t)start, (uint32_t)(sheet->text.length - start)};
    if (cell.length == 0) {
        return;
    }
    if (sheet->cells.length > 0) {
        const SheetCell *const last = (const SheetCell *)buffer_end(&sheet->cells) - 1;
        sheet->shuffled |= compare_cells(last, &cell) > 0;
    }
    buffer_add(&sheet->cells, (Text){(const char *)&cell, sizeof cell});
    sheet->rows = place.row < sheet->rows ? sheet->rows : (size_t)place.row + 1;
    sheet->columns = place.column < sheet->columns ? sheet->columns : (size_t)place.column + 1;
}

void sheet_add_text(Sheet *sheet, CellPlace place, Text text) {
    const size_t start = sheet->text.length;
    if (start > LIMIT_TABLE_BYTES) {
        return;
    }
    bool plain = true;
    bool pointed = false;
    for (size_t i = 0; i < text.length; i++) {
        plain &= text.start[i] != '"' && (unsigned char)text.start[i] >= ' ';
        pointed |= text.start[i] == '.';
    }
    double number = 0;
    sheet->grouped |= pointed && styled_parse(text, ',', &number);
    if (plain) {
        buffer_add(&sheet->text, text);
    } else {
        buffer_add_quoted(&sheet->text, text);
    }
    end_cell(sheet, place, start);
}

/* Excel takes 1900 for a leap year, so its days before March 1900 are one off. */
static double days_since_1970(double serial, bool from_1904) {
    enum { DAYS_FROM_1900 = 25569, DAYS_FROM_1904 = 24107, FALSE_LEAP_DAY = 60 };
    return from_1904 ? serial - DAYS_FROM_1904
                     : serial - DAYS_FROM_1900 + (serial < FALSE_LEAP_DAY);
}

void sheet_add_number(Sheet *sheet, CellPlace place, double number, const Workbook *book,
                      size_t style) {
    enum { DAYS_TO_10000 = 2958466 };
    const size_t start = sheet->text.length;
    const bool shown = number >= 0 && number < DAYS_TO_10000;
    const Display display = shown ? display_of_style(book, style) : SHOWS_NUMBER;
    if (display == SHOWS_DATE) {
        const double seconds = round(days_since_1970(number, book->from_1904) * SECONDS_A_DAY);
        buffer_add_moment(&sheet->text, seconds);
    } else if (display == SHOWS_DURATION) {
        const long long seconds = llround(number * SECONDS_A_DAY);
        buffer_printf(&sheet->text, "%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60,
                      seconds % 60);
    } else {
        buffer_add_exact(&sheet->text, number);
    }
    end_cell(sheet, place, start);
}

static void sheet_free(Sheet *sheet) {
    buffer_free(&sheet->text);
    buffer_free(&sheet->cells);
    *sheet = (Sheet){0};
}

static bool write_sheet(Sheet *sheet, const char *name, Buffer *text, Error *error) {
    const size_t bytes = sheet->text.length + sheet->rows * sheet->columns;
    if (!table_check_size(name, bytes, sheet->rows, sheet->columns, error)) {
        return false;
    }
    if (sheet->text.failed || sheet->cells.failed || !buffer_reserve(text, bytes)) {
        return error_memory(error);
    }
    SheetCell *const cells = (SheetCell *)sheet->cells.bytes;
    const size_t count = sheet->cells.length / sizeof *cells;
    if (sheet->shuffled) {
        qsort(cells, count, sizeof *cells, compare_cells);
    }
    size_t next = 0;
    char *out = buffer_end(text);
    for (uint32_t row = 0; row < sheet->rows; row++) {
        for (uint32_t column = 0; column < sheet->columns; column++) {
            if (next < count && cells[next].place.row == row &&
                cells[next].place.column == column) {
                memcpy(out, sheet->text.bytes + cells[next].start, cells[next].length);
                out += cells[next++].length;
            }
            *out++ = column + 1 < sheet->columns ? '\t' : '\n';
        }
    }
    buffer_end_at(text, out);
    return next == count ||
           error_set(error, "%s: the workbook is damaged: it has a cell twice", name);
}

typedef struct {
    Choice choice;
    Buffer offered; /* the sheets' numbers, as size_t */
    size_t held;    /* the sheet that has been read already */
    Sheet sheet;
} SheetChoice;

/* An empty sheet is no candidate, but only reading it shows that. */
static bool offer_sheet(Workbook *book, size_t index, bool unless_empty, SheetChoice *sheets,
                        Error *error) {
    const Text name = text_list_at(&book->sheet_names, index);
    Sheet sheet = {0};
    const bool tried = unless_empty && !choice_is_notes(name);
    const bool ok = !tried || book->read_sheet(book, index, &sheet, error);
    if (ok && (!tried || sheet.rows > 0)) {
        choice_offer(&sheets->choice, name);
        buffer_add(&sheets->offered, (Text){(const char *)&index, sizeof index});
    }
    if (ok && sheet.rows > 0 && sheets->held == SIZE_MAX) {
        sheets->held = index;
        sheets->sheet = sheet;
    } else {
        sheet_free(&sheet);
    }
    return ok;
}

bool workbook_write(Workbook *book, const char *wanted, SheetText *text, Error *error) {
    SheetChoice sheets = {{.prefers_data = true}, .held = SIZE_MAX};
    const bool failed = book->strings.bytes.failed || book->strings.ends.failed ||
                        book->formats.failed || book->styles.failed;
    bool ok = !failed || error_memory(error);
    for (size_t i = 0; ok && i < book->sheet_names.count; i++) {
        ok = offer_sheet(book, i, wanted == NULL, &sheets, error);
    }
    size_t offer = 0;
    ok = ok && (!sheets.offered.failed || error_memory(error)) &&
         choice_make(&sheets.choice, wanted, book->name, &offer, error);
    const size_t chosen = ok ? ((const size_t *)sheets.offered.bytes)[offer] : sheets.held;
    if (chosen != sheets.held) {
        sheet_free(&sheets.sheet);
        ok = book->read_sheet(book, chosen, &sheets.sheet, error);
    }
    ok = ok && write_sheet(&sheets.sheet, book->name, &text->lines, error);
    text->settled = !sheets.sheet.grouped;
    buffer_free(&sheets.choice.names);
    buffer_free(&sheets.offered);
    sheet_free(&sheets.sheet);
    return ok;
}

void workbook_free(Workbook *book) {
    text_list_free(&book->sheet_names);
    text_list_free(&book->strings);
    buffer_free(&book->formats);
    buffer_free(&book->styles);
}
