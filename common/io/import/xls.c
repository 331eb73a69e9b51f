/* BIFF8 ([MS-XLS]). GDAL's reader of it rounds numbers, and takes a formula for an empty cell. */
#include "io/import/excel.h"

#include "io/import/bytes.h"
#include "io/import/compound.h"
#include "io/import/sheet.h"

enum {
    RECORD_FORMULA = 0x06,
    RECORD_END = 0x0A,
    RECORD_1904 = 0x22,
    RECORD_PASSWORD = 0x2F,
    RECORD_CONTINUE = 0x3C,
    RECORD_SHEET = 0x85,
    RECORD_PACKED_NUMBERS = 0xBD,
    RECORD_STYLE = 0xE0,
    RECORD_STRINGS = 0xFC,
    RECORD_SHARED_TEXT = 0xFD,
    RECORD_NUMBER = 0x203,
    RECORD_TEXT = 0x204,
    RECORD_TRUTH_OR_ERROR = 0x205,
    RECORD_FORMULA_TEXT = 0x207,
    RECORD_PACKED_NUMBER = 0x27E,
    RECORD_FORMAT = 0x41E,
    RECORD_BEGIN = 0x809
};
enum { BIFF8 = 0x600, RECORD_HEAD = 4, CELL_HEAD = 6 };
enum { STRING_WIDE = 1, STRING_PHONETIC = 4, STRING_RICH = 8 };

typedef struct {
    Workbook book; /* first, so that it can stand for the whole */
    Buffer stream;
    Buffer sheet_offsets; /* uint32_t */
    Buffer scratch;
} Xls;

typedef struct {
    Text rest; /* the records after this one */
    unsigned type;
    Text data; /* what is left of this one */
    bool damaged;
} Records;

static bool next_record(Records *records) {
    const Text rest = records->rest;
    records->damaged |=
        rest.length < RECORD_HEAD || little_16(rest.start + 2) > rest.length - RECORD_HEAD;
    if (records->damaged) {
        return false;
    }
    records->type = little_16(rest.start);
    records->data = (Text){rest.start + RECORD_HEAD, little_16(rest.start + 2)};
    records->rest = text_after(rest, RECORD_HEAD + records->data.length);
    return true;
}

/* A long record goes on in others. */
static bool has_byte(Records *records) {
    while (records->data.length == 0 && next_record(records)) {
        records->damaged |= records->type != RECORD_CONTINUE;
    }
    return !records->damaged;
}

/* A number of up to eight bytes; any more are passed over. */
static uint64_t take(Records *records, size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes && has_byte(records); i++) {
        value |= i < sizeof value ? (uint64_t)(unsigned char)*records->data.start << (8 * i) : 0;
        records->data = text_after(records->data, 1);
    }
    return value;
}

/* Its characters are UTF-16 or the low bytes of that, and each further record says which anew. */
static void take_string(Records *records, size_t length_bytes, Buffer *out) {
    enum { HIGH_HALF = 0xD800, LOW_HALF = 0xDC00, HALF_BITS = 10 };
    const size_t length = take(records, length_bytes);
    uint64_t flags = take(records, 1);
    const size_t runs = take(records, flags & STRING_RICH ? 2 : 0);
    const size_t phonetic = take(records, flags & STRING_PHONETIC ? 4 : 0);
    uint32_t high = 0;
    for (size_t i = 0; i < length && !records->damaged; i++) {
        flags = records->data.length == 0 ? take(records, 1) : flags;
        const uint32_t code = (uint32_t)take(records, flags & STRING_WIDE ? 2 : 1);
        if (code >> HALF_BITS == HIGH_HALF >> HALF_BITS) {
            high = 0x10000 + ((code - HIGH_HALF) << HALF_BITS);
        } else {
            const bool low = code >> HALF_BITS == LOW_HALF >> HALF_BITS;
            buffer_add_character(out, low ? high + code - LOW_HALF : code);
        }
    }
    take(records, 4 * runs + phonetic);
}

static Text take_scratch_string(Xls *file, Records *records) {
    file->scratch.length = 0;
    take_string(records, 2, &file->scratch);
    return buffer_text(&file->scratch);
}

static void read_strings(Records *records, TextList *strings) {
    take(records, 4);
    const size_t count = take(records, 4);
    /* Some writers count too many. */
    for (Records ahead = *records; strings->count < count && has_byte(&ahead); ahead = *records) {
        take_string(records, 2, &strings->bytes);
        text_list_end(strings);
    }
}

static void read_sheet_name(Xls *file, Records *records) {
    const uint64_t offset = take(records, 4);
    const bool has_cells = take(records, 2) >> 8U == 0;
    if (has_cells) {
        buffer_add_little(&file->sheet_offsets, offset, sizeof(uint32_t));
        take_string(records, 1, &file->book.sheet_names.bytes);
        text_list_end(&file->book.sheet_names);
    }
}

static bool refuse_damaged(const Xls *file, Error *error) {
    return error_set(error, "%s: the workbook is cut off or damaged; fetch or save it again",
                     file->book.name);
}

static bool refuse_foreign(const Xls *file, Error *error) {
    return error_set(error,
                     "%s: this is password-protected, older than Excel 97, or no workbook; save "
                     "it as .xlsx or CSV, without a password",
                     file->book.name);
}

static bool read_outline(Xls *file, Error *error) {
    Records records = {buffer_text(&file->stream)};
    if (!next_record(&records) || records.type != RECORD_BEGIN || take(&records, 2) != BIFF8) {
        return refuse_foreign(file, error);
    }
    while (next_record(&records) && records.type != RECORD_END) {
        if (records.type == RECORD_PASSWORD) {
            return refuse_foreign(file, error);
        }
        if (records.type == RECORD_1904) {
            file->book.from_1904 = take(&records, 2) != 0;
        } else if (records.type == RECORD_FORMAT) {
            const size_t id = take(&records, 2);
            workbook_add_format(&file->book, id, take_scratch_string(file, &records));
        } else if (records.type == RECORD_STYLE) {
            workbook_add_style(&file->book, take(&records, 4) >> 16U);
        } else if (records.type == RECORD_SHEET) {
            read_sheet_name(file, &records);
        } else if (records.type == RECORD_STRINGS) {
            read_strings(&records, &file->book.strings);
        }
    }
    return (!records.damaged || refuse_damaged(file, error)) &&
           (!file->sheet_offsets.failed || error_memory(error));
}

/* 30 bits of an integer or of a double, perhaps in hundredths. */
static double unpack_number(uint64_t packed) {
    enum { HUNDREDTHS = 1, INTEGER = 2 };
    const uint32_t bits = (uint32_t)packed & ~UINT32_C(3);
    const double number =
        packed & INTEGER ? (double)(int32_t)bits / 4 : double_of_bits((uint64_t)bits << 32U);
    return packed & HUNDREDTHS ? number / 100 : number;
}

static Text truth_or_error(uint64_t value, bool is_error) {
    static const char *const errors[] = {
        [0x00] = "#NULL!", [0x07] = "#DIV/0!", [0x0F] = "#VALUE!", [0x17] = "#REF!",
        [0x1D] = "#NAME?", [0x24] = "#NUM!",   [0x2A] = "#N/A"};
    if (!is_error) {
        return text_of(value != 0 ? "1" : "0");
    }
    return text_of(value < COUNT_OF(errors) && errors[value] != NULL ? errors[value] : "#ERROR!");
}

/* A result that is no number hides in a NaN. If it is text, a record of its own follows. */
static void read_formula(const Xls *file, uint64_t result, CellPlace place, size_t style,
                         Sheet *sheet) {
    enum { RESULT_TRUTH = 1, RESULT_ERROR = 2 };
    const uint64_t kind = result & 0xFFU;
    if (result >> 48U != 0xFFFF) {
        sheet_add_number(sheet, place, double_of_bits(result), &file->book, style);
    } else if (kind == RESULT_TRUTH || kind == RESULT_ERROR) {
        sheet_add_text(sheet, place, truth_or_error(result >> 16U & 0xFFU, kind == RESULT_ERROR));
    }
}

static bool is_cell(unsigned type) {
    return type == RECORD_FORMULA || type == RECORD_PACKED_NUMBERS || type == RECORD_SHARED_TEXT ||
           type == RECORD_NUMBER || type == RECORD_TEXT || type == RECORD_TRUTH_OR_ERROR ||
           type == RECORD_PACKED_NUMBER;
}

static CellPlace read_cell(Xls *file, Records *records, Sheet *sheet) {
    const Workbook *const book = &file->book;
    const uint64_t head = take(records, CELL_HEAD);
    CellPlace place = {head & 0xFFFFU, head >> 16U & 0xFFFFU};
    const size_t style = head >> 32U;
    if (records->type == RECORD_NUMBER) {
        sheet_add_number(sheet, place, double_of_bits(take(records, 8)), book, style);
    } else if (records->type == RECORD_FORMULA) {
        read_formula(file, take(records, 8), place, style, sheet);
    } else if (records->type == RECORD_SHARED_TEXT) {
        const size_t index = take(records, 4);
        records->damaged |= index >= book->strings.count;
        sheet_add_text(sheet, place, text_list_at(&book->strings, index));
    } else if (records->type == RECORD_TEXT) {
        sheet_add_text(sheet, place, take_scratch_string(file, records));
    } else if (records->type == RECORD_TRUTH_OR_ERROR) {
        const uint64_t value = take(records, 2);
        sheet_add_text(sheet, place, truth_or_error(value & 0xFFU, value >> 8U != 0));
    } else {
        sheet_add_number(sheet, place, unpack_number(take(records, 4)), book, style);
        while (records->type == RECORD_PACKED_NUMBERS && records->data.length > CELL_HEAD) {
            const uint64_t next = take(records, CELL_HEAD);
            place.column++;
            sheet_add_number(sheet, place, unpack_number(next >> 16U), book, next & 0xFFFFU);
        }
    }
    return place;
}

static bool read_sheet(Workbook *book, size_t index, Sheet *sheet, Error *error) {
    Xls *const file = (Xls *)book;
    const size_t offset = little_32(file->sheet_offsets.bytes + index * sizeof(uint32_t));
    if (offset >= file->stream.length) {
        return refuse_damaged(file, error);
    }
    Records records = {text_after(buffer_text(&file->stream), offset)};
    CellPlace latest = {0};
    int depth = 0; /* a chart within the sheet has cells of its own */
    while (next_record(&records)) {
        depth += (records.type == RECORD_BEGIN) - (records.type == RECORD_END);
        if (depth <= 0) {
            break;
        }
        if (depth == 1 && is_cell(records.type)) {
            latest = read_cell(file, &records, sheet);
        } else if (depth == 1 && records.type == RECORD_FORMULA_TEXT) {
            sheet_add_text(sheet, latest, take_scratch_string(file, &records));
        }
    }
    return ((!records.damaged && records.type == RECORD_END) || refuse_damaged(file, error)) &&
           (!file->scratch.failed || error_memory(error));
}

bool xls_read(Text bytes, const char *name, const char *wanted, SheetText *text, Error *error) {
    Xls file = {{.name = name, .read_sheet = read_sheet}};
    const StreamSearch search = compound_extract(bytes, "Workbook", &file.stream);
    const bool ok = (search != STREAM_DAMAGED || refuse_damaged(&file, error)) &&
                    read_outline(&file, error) && workbook_write(&file.book, wanted, text, error);
    workbook_free(&file.book);
    buffer_free(&file.stream);
    buffer_free(&file.sheet_offsets);
    buffer_free(&file.scratch);
    return ok;
}
