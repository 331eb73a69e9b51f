#include "io/import/signature.h"

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }
#define WEB_PAGE "a web page, not a table; the download may have failed"
#define R_AS_TEXT "R data saved with ascii = TRUE; save it without"

static const struct {
    Text start;
    Signature signature;
} known[] = {
    {BYTES("PK\3\4"), {FILE_ZIP}},
    {BYTES("PK\5\6"), {FILE_OTHER, "an empty zip"}},
    {BYTES("\375"
           "7zXZ\0"),
     {FILE_PACKED}},
    {BYTES("\50\265\57\375"), {FILE_PACKED}},
    {BYTES("RDX2\n"), {FILE_R}},
    {BYTES("RDX3\n"), {FILE_R}},
    {BYTES("X\n\0\0\0"), {FILE_R}},
    {BYTES("RDA2\nA"), {FILE_OTHER, R_AS_TEXT}},
    {BYTES("RDA3\nA"), {FILE_OTHER, R_AS_TEXT}},
    {BYTES("B\n\3\0\0\0"), {FILE_OTHER, "R data saved with xdr = FALSE; save it with saveRDS()"}},
    {BYTES("<stata_dta>"), {FILE_STATA}},
    {BYTES("\0\0\47\12"), {FILE_MAP}},
    {BYTES("SQLite format 3\0"), {FILE_MAP}},
    {BYTES("fgb\3"), {FILE_MAP}},
    {BYTES("{"), {FILE_MAP}},
    {BYTES("\357\273\277{"), {FILE_MAP}},
    {BYTES("<?xml"), {FILE_MAP}},
    {BYTES("<!DOCTYPE"), {FILE_OTHER, WEB_PAGE}},
    {BYTES("<!doctype"), {FILE_OTHER, WEB_PAGE}},
    {BYTES("<html"), {FILE_OTHER, WEB_PAGE}},
    {BYTES("\320\317\21\340"), {FILE_XLS}},
    {BYTES("PAR1\25"), {FILE_OTHER, "a Parquet file; save it as CSV"}},
    {BYTES("$FL2@"), {FILE_OTHER, "an SPSS file; save it as .dta or CSV"}},
    {BYTES("%PDF-"), {FILE_OTHER, "a PDF, not a table"}},
};

/* These three have a number among their first bytes. */
static FileKind kind_by_pattern(const unsigned char *bytes) {
    if (memcmp(bytes, "BZh", 3) == 0 && memcmp(bytes + 4, "1AY&SY", 6) == 0) {
        return FILE_PACKED;
    }
    /* Before Stata 13: the format's number, the byte order and a 1. */
    if (bytes[0] >= 104 && bytes[0] <= 115 && (bytes[1] == 1 || bytes[1] == 2) && bytes[2] == 1) {
        return FILE_STATA;
    }
    /* dBase: its version, then a year, month and day. */
    return (bytes[0] & 0x7FU) == 3 && bytes[2] <= 12 && bytes[3] <= 31 ? FILE_MAP : FILE_TEXT;
}

/* The format's number, the R that wrote it, and the oldest R that can read it, one to a line. */
static bool is_rds_as_text(Text head) {
    const size_t oldest = strlen("A\n3\n262658\n");
    return head.length > oldest && text_starts_with(head, "A\n") &&
           (text_starts_with(text_after(head, oldest), "197888\n") ||
            text_starts_with(text_after(head, oldest), "131840\n"));
}

Signature signature_of(Text head) {
    enum { PATTERN_BYTES = 10 };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const Text start = known[i].start;
        if (head.length >= start.length && memcmp(head.start, start.start, start.length) == 0) {
            return known[i].signature;
        }
    }
    if (is_rds_as_text(head)) {
        return (Signature){FILE_OTHER, R_AS_TEXT};
    }
    const bool enough = head.length >= PATTERN_BYTES;
    return (Signature){enough ? kind_by_pattern((const unsigned char *)head.start) : FILE_TEXT};
}
