/* SpreadsheetML (ECMA-376, part 1, chapter 18). */
#include "io/import/excel.h"

#include "frame/number.h"
#include "io/import/sheet.h"
#include "io/import/xml.h"

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14, LETTERS = 26 };

typedef struct {
    Workbook book; /* first, so that it can stand for the whole */
    const Zip *zip;
    TextList sheet_links; /* the id of each sheet's link */
    Buffer links;         /* the part that says where those lead */
    Buffer part;          /* the one being read */
    Buffer scratch;
} Xlsx;

static bool refuse_damaged(const Xlsx *file, Error *error) {
    return error_set(error, "%s: the workbook is damaged; save it again", file->book.name);
}

/* A part that the workbook lacks is empty. */
static bool open_part(Xlsx *file, const char *path, Buffer *bytes, Xml *xml, Error *error) {
    const size_t index = zip_find(file->zip, path);
    bytes->length = 0;
    const bool ok = index == NO_MEMBER || zip_extract(file->zip, index, bytes, NULL, error);
    *xml = (Xml){.rest = buffer_text(bytes)};
    return ok;
}

static size_t number_attribute(const Xml *xml, const char *name, size_t otherwise) {
    const uint32_t number = text_plain_number(xml_attribute(xml, name));
    return number != NOT_PLAIN ? number : otherwise;
}

static bool read_outline(Xlsx *file, Error *error) {
    Xml xml;
    if (!open_part(file, "xl/_rels/workbook.xml.rels", &file->links, &xml, error) ||
        !open_part(file, "xl/workbook.xml", &file->part, &xml, error)) {
        return false;
    }
    while (xml_next(&xml)) {
        if (xml_opens(&xml, "workbookPr")) {
            const Text flag = xml_attribute(&xml, "date1904");
            file->book.from_1904 |= text_is(flag, "1") || text_is(flag, "true");
        } else if (xml_opens(&xml, "sheet")) {
            xml_decode(xml_attribute(&xml, "name"), &file->book.sheet_names.bytes);
            text_list_end(&file->book.sheet_names);
            buffer_add(&file->sheet_links.bytes, xml_attribute(&xml, "id"));
            text_list_end(&file->sheet_links);
        }
    }
    return file->book.sheet_names.count > 0 || refuse_damaged(file, error);
}

static bool read_styles(Xlsx *file, Error *error) {
    Xml xml;
    const bool ok = open_part(file, "xl/styles.xml", &file->part, &xml, error);
    /* Conditional formats, which follow, have codes of their own. */
    for (bool of_cells = false; ok && xml_next(&xml) && !xml_closes(&xml, "cellXfs");) {
        of_cells |= xml_opens(&xml, "cellXfs");
        if (xml_opens(&xml, "numFmt")) {
            file->scratch.length = 0;
            xml_decode(xml_attribute(&xml, "formatCode"), &file->scratch);
            workbook_add_format(&file->book, number_attribute(&xml, "numFmtId", SIZE_MAX),
                                buffer_text(&file->scratch));
        } else if (of_cells && xml_opens(&xml, "xf")) {
            workbook_add_style(&file->book, number_attribute(&xml, "numFmtId", 0));
        }
    }
    return ok;
}

/* The runs of text in the element just opened, but not their pronunciation. */
static void take_runs(Xml *xml, const char *element, Buffer *out) {
    for (bool phonetic = false; !xml_closes(xml, element) && xml_next(xml);) {
        if (text_is(xml->name, "rPh")) {
            phonetic = !xml->closes;
        } else if (!phonetic && xml_opens(xml, "t")) {
            xml_take_text(xml, out);
        }
    }
}

static bool read_strings(Xlsx *file, Error *error) {
    Xml xml;
    const bool ok = open_part(file, "xl/sharedStrings.xml", &file->part, &xml, error);
    while (ok && xml_next(&xml)) {
        if (xml_opens(&xml, "si")) {
            take_runs(&xml, "si", &file->book.strings.bytes);
            text_list_end(&file->book.strings);
        }
    }
    return ok;
}

/* Leaves the path of a sheet's part in the scratch. */
static const char *find_sheet(Xlsx *file, size_t index) {
    Xml xml = {.rest = buffer_text(&file->links)};
    file->scratch.length = 0;
    while (file->scratch.length == 0 && xml_next(&xml)) {
        const Text target = xml_attribute(&xml, "Target");
        if (target.length > 0 &&
            text_equal(xml_attribute(&xml, "Id"), text_list_at(&file->sheet_links, index))) {
            const bool rooted = target.start[0] == '/';
            buffer_add_string(&file->scratch, rooted ? "" : "xl/");
            xml_decode(text_after(target, rooted), &file->scratch);
        }
    }
    buffer_add_byte(&file->scratch, '\0');
    return file->scratch.failed ? "" : file->scratch.bytes;
}

/* The 2 of "C7". A cell without a name follows the one before. */
static uint32_t column_of(Text name, uint32_t next) {
    uint32_t number = 0;
    for (size_t i = 0; i < name.length && name.start[i] >= 'A' && number <= MOST_COLUMNS; i++) {
        number = LETTERS * number + ((unsigned char)name.start[i] & 0x1FU);
    }
    return number > 0 ? number - 1 : next;
}

/* Leaves the value in the scratch, and says whether a formula gives it. */
static bool take_value(Xlsx *file, Xml *xml) {
    bool formula = false;
    file->scratch.length = 0;
    while (!xml_closes(xml, "c") && xml_next(xml)) {
        if (xml_opens(xml, "v")) {
            xml_take_text(xml, &file->scratch);
        } else if (xml_opens(xml, "is")) {
            file->scratch.length = 0;
            take_runs(xml, "is", &file->scratch);
        }
        formula |= xml_opens(xml, "f");
    }
    return formula;
}

/* 2015-12-31T00:00:00 is a day; any other time keeps its clock. */
static Text iso_moment(Buffer *value) {
    const size_t day = strlen("2015-12-31");
    if (value->length > day && value->bytes[day] == 'T') {
        value->bytes[day] = ' ';
        const bool midnight = text_starts_with(text_after(buffer_text(value), day), " 00:00:00");
        value->length = midnight ? day : value->length - (buffer_end(value)[-1] == 'Z');
    }
    return buffer_text(value);
}

static bool read_cell(Xlsx *file, Xml *xml, CellPlace place, Sheet *sheet, Error *error) {
    const Text type = xml_attribute(xml, "t");
    const size_t style = number_attribute(xml, "s", 0);
    const bool numeric = type.length == 0 || text_is(type, "n");
    const bool formula = take_value(file, xml);
    const Text value = buffer_text(&file->scratch);
    double number = 0;
    if (value.length == 0) {
        return !(formula && numeric) ||
               error_set(error,
                         "%s, line %u: a formula has no saved result; open the workbook in a "
                         "spreadsheet and save it",
                         file->book.name, place.row + 1);
    }
    if (place.row >= MOST_ROWS || place.column >= MOST_COLUMNS) {
        return refuse_damaged(file, error);
    }
    if (text_is(type, "s")) {
        const size_t index = text_plain_number(text_trim(value));
        sheet_add_text(sheet, place, text_list_at(&file->book.strings, index));
        return index < file->book.strings.count || refuse_damaged(file, error);
    }
    if (numeric && number_parse(text_trim(value), &number)) {
        sheet_add_number(sheet, place, number, &file->book, style);
    } else {
        sheet_add_text(sheet, place, text_is(type, "d") ? iso_moment(&file->scratch) : value);
    }
    return true;
}

/* A sheet's XML is ten times its text, so it is read as it is unpacked. */
typedef struct {
    Consumer consumer; /* first, so that it can stand for the whole */
    Xlsx *file;
    Sheet *sheet;
    CellPlace place;
    bool within;     /* its data, which a sheet that is a chart does not have */
    size_t searched; /* bytes in which no row ends */
} SheetReading;

static bool read_rows(SheetReading *reading, Text rows, Error *error) {
    CellPlace *const place = &reading->place;
    Xml xml = {.rest = rows};
    bool ok = true;
    while (ok && xml_next(&xml)) {
        if (reading->within && xml_opens(&xml, "c")) {
            place->column = column_of(xml_attribute(&xml, "r"), place->column);
            ok = read_cell(reading->file, &xml, *place, reading->sheet, error);
            place->column++;
        } else if (xml_opens(&xml, "row")) {
            *place = (CellPlace){(uint32_t)number_attribute(&xml, "r", place->row + 2U) - 1};
        } else if (text_is(xml.name, "sheetData")) {
            reading->within = !xml.closes;
        }
    }
    return ok;
}

static bool take_whole_rows(Consumer *consumer, Buffer *bytes, Error *error) {
    SheetReading *const reading = (SheetReading *)consumer;
    Text rows = buffer_text(bytes);
    while (rows.length > reading->searched && !text_ends_with(rows, "</row>") &&
           !text_ends_with(rows, "</x:row>")) {
        rows.length--;
    }
    rows.length = rows.length > reading->searched ? rows.length : 0;
    const bool ok = read_rows(reading, rows, error);
    buffer_drop(bytes, rows.length);
    reading->searched = bytes->length;
    return ok;
}

static bool read_sheet(Workbook *book, size_t index, Sheet *sheet, Error *error) {
    Xlsx *const file = (Xlsx *)book;
    const size_t member = zip_find(file->zip, find_sheet(file, index));
    SheetReading reading = {{take_whole_rows}, file, sheet, {UINT32_MAX, 0}};
    file->part.length = 0;
    return (member != NO_MEMBER || refuse_damaged(file, error)) &&
           zip_extract(file->zip, member, &file->part, &reading.consumer, error) &&
           read_rows(&reading, buffer_text(&file->part), error) &&
           (!reading.within || refuse_damaged(file, error)) &&
           (!file->scratch.failed || error_memory(error));
}

bool xlsx_read(const Zip *zip, const char *wanted, SheetText *text, Error *error) {
    Xlsx file = {{.name = zip->name, .read_sheet = read_sheet}, zip};
    const bool ok = read_outline(&file, error) && read_styles(&file, error) &&
                    read_strings(&file, error) && workbook_write(&file.book, wanted, text, error);
    workbook_free(&file.book);
    text_list_free(&file.sheet_links);
    buffer_free(&file.links);
    buffer_free(&file.part);
    buffer_free(&file.scratch);
    return ok;
}
