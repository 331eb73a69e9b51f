#include "io/plot/page.h"

#include "frame/number.h"

#include <math.h>

enum { SAMPLE_WIDTH = 18, SAMPLE_GAP = 5, KEY_GAP = 12, MOST_PARAGRAPH_LINES = 40 };

void page_point(Page *page, Pen pen, double x, double y, unsigned colour) {
    Buffer *const out = &page->strokes[pen];
    const double fields[] = {round(100 * x) / 100, round(100 * y) / 100, colour};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        buffer_add_number(out, fields[i]);
        buffer_add_byte(out, i + 1 < COUNT_OF(fields) ? ' ' : '\n');
    }
}

void page_lift(Page *page, Pen pen) {
    Buffer *const out = &page->strokes[pen];
    if (out->length > 0 && !text_ends_with(buffer_text(out), "\n\n")) {
        buffer_add_byte(out, '\n');
    }
}

void page_segment(Page *page, Pen pen, Box span, unsigned colour) {
    page_point(page, pen, span.left, span.top, colour);
    page_point(page, pen, span.left + span.width, span.top + span.height, colour);
    page_lift(page, pen);
}

void page_rectangle(Page *page, Box box, unsigned colour) {
    const double right = box.left + box.width;
    const double bottom = box.top + box.height;
    page_point(page, PEN_AREA, box.left, box.top, colour);
    page_point(page, PEN_AREA, right, box.top, colour);
    page_point(page, PEN_AREA, right, bottom, colour);
    page_point(page, PEN_AREA, box.left, bottom, colour);
    page_lift(page, PEN_AREA);
}

static bool continues_letter(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Of the letter that this byte of UTF-8 starts, in Arial of 12 pixels. */
static double letter_width(char byte) {
    const unsigned char code = (unsigned char)byte;
    if (continues_letter(byte)) {
        return 0;
    }
    if (code >= 0xE3 || strchr("mwMW@%", byte) != NULL) {
        return 12; /* from U+3000 on, the square scripts of East Asia */
    }
    if (strchr(" .,:;'!|()[]-fijlrtI", byte) != NULL) {
        return 4;
    }
    return code >= 0x80 || (code >= 'A' && code <= 'Z') ? 8.8 : 6.9;
}

double page_text_width(Text text) {
    double width = 0;
    for (size_t i = 0; i < text.length; i++) {
        width += letter_width(text.start[i]);
    }
    return width;
}

/* Between single quotes gnuplot runs no command and expands nothing. But its SVG passes on "&#x"
   and "]]>" as they are, so an invisible word joiner parts them. */
static void add_quoted(const Page *page, Text text, Buffer *out) {
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.start[i];
        const Text rest = text_after(text, i);
        if (byte == '\'') {
            buffer_add_string(out, "'.\"'\".'"); /* it misreads a run of doubled quotes */
            continue;
        }
        buffer_add(out, (unsigned char)byte < ' ' ? text_of(" ") : (Text){rest.start, 1});
        if (page->format == PICTURE_SVG &&
            (text_starts_with(rest, "&#") || text_starts_with(rest, "]>"))) {
            buffer_add_string(out, "\u2060");
        }
    }
}

static void add_label(Page *page, Text text, const char *ending, Box at, Alignment alignment,
                      unsigned colour) {
    static const char *const ALIGNMENTS[] = {"left", "center", "right"};
    buffer_add_string(&page->labels, "set label '");
    add_quoted(page, text, &page->labels);
    buffer_printf(&page->labels, "%s' at %.1f, %.1f %s textcolor '#%06X' front\n", ending, at.left,
                  at.top, ALIGNMENTS[alignment], colour);
}

void page_text(Page *page, Text text, double x, double y, Alignment alignment, unsigned colour) {
    add_label(page, text, "", (Box){x, y}, alignment, colour);
}

/* The bytes of the text that fit on a line: whole words if there are any, and at least a letter. */
static size_t fitting_bytes(Text text, double room) {
    size_t last_space = 0;
    for (size_t i = 0; i < text.length; i++) {
        last_space = text.start[i] == ' ' ? i : last_space;
        room -= letter_width(text.start[i]);
        if (room < 0 && i > 0 && !continues_letter(text.start[i])) {
            return last_space > 0 ? last_space : i;
        }
    }
    return text.length;
}

double page_wrap(Page *page, Text text, Box box, unsigned colour) {
    double height = 0;
    text = text_trim(text);
    while (text.length > 0 && height < box.height) {
        const bool cut = height + PAGE_LINE >= box.height && page_text_width(text) > box.width;
        const size_t length = fitting_bytes(text, box.width - (cut ? PAGE_LINE : 0));
        add_label(page, (Text){text.start, length}, cut ? "\u2026" : "",
                  (Box){box.left, box.top + height + PAGE_LINE / 2.0}, ALIGN_LEFT, colour);
        text = text_trim(text_after(text, length));
        height += PAGE_LINE;
    }
    return height;
}

void page_paragraph(Page *page, const char *text, unsigned colour) {
    const Box room = {PAGE_MARGIN, page->height, page->width - 2 * PAGE_MARGIN,
                      MOST_PARAGRAPH_LINES * PAGE_LINE};
    const double height = page_wrap(page, text_of(text != NULL ? text : ""), room, colour);
    page->height += height > 0 ? height + SAMPLE_GAP : 0;
}

void page_key(Page *page, Pen pen, unsigned colour, const char *meaning) {
    const double width = SAMPLE_WIDTH + SAMPLE_GAP + page_text_width(text_of(meaning));
    double left = page->key_right + KEY_GAP;
    if (page->key_right == 0 || left + width > page->width - PAGE_MARGIN) {
        left = PAGE_MARGIN;
        page->height += PAGE_LINE + 2;
    }
    const double top = page->height - PAGE_LINE - 2;
    const double middle = top + PAGE_LINE / 2.0;
    if (pen == PEN_AREA) {
        page_rectangle(page, (Box){left + 3, top + 2, SAMPLE_WIDTH - 6, PAGE_LINE - 4}, colour);
    } else if (pen >= PEN_CROSS) {
        page_point(page, pen, left + SAMPLE_WIDTH / 2.0, middle, colour);
    } else {
        page_segment(page, pen, (Box){left, middle, SAMPLE_WIDTH}, colour);
    }
    const double start = left + SAMPLE_WIDTH + SAMPLE_GAP;
    page_wrap(page, text_of(meaning),
              (Box){start, top, page->width - PAGE_MARGIN - start, PAGE_LINE}, COLOUR_INK);
    page->key_right = left + width;
}

void page_free(Page *page) {
    buffer_free(&page->labels);
    for (size_t pen = 0; pen < PEN_COUNT; pen++) {
        buffer_free(&page->strokes[pen]);
    }
}
