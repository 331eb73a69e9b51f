/* A drawing that grows downward, in pixels of 96 to the inch from its top left corner. gnuplot only
   paints it, so the layout is the same in every format. */
#ifndef LACUNA_IO_PLOT_PAGE_H
#define LACUNA_IO_PLOT_PAGE_H

#include "base/buffer.h"

enum { PAGE_MARGIN = 10, PAGE_LINE = 16 };

enum {
    COLOUR_INK = 0x222222,
    COLOUR_SOFT = 0x555555,
    COLOUR_GRID = 0xE4E4E4,
    COLOUR_PATH = 0x9AA4AD,
    COLOUR_FILLED = 0x0072B2,
    COLOUR_INTERVAL = 0xC7E0EE,
    COLOUR_DRAW = 0x6FB1D6,
    COLOUR_MARK = 0xD55E00,
    COLOUR_NOTE = 0xB00020,
    COLOUR_PAPER = 0xFFFFFF
};

/* In the order in which they are painted. */
typedef enum {
    PEN_GRID,
    PEN_AREA,
    PEN_THIN,
    PEN_LINE,
    PEN_DASHES,
    PEN_CROSS,
    PEN_DIAMOND,
    PEN_DOT,
    PEN_COUNT
} Pen;

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Alignment;
typedef enum { PICTURE_SVG, PICTURE_PDF, PICTURE_PNG } PictureFormat;

typedef struct {
    double left;
    double top;
    double width;
    double height;
} Box;

typedef struct {
    PictureFormat format;
    double width;
    double height;    /* of all that stands so far */
    double key_right; /* where the last entry of the key ends; 0 before the first */
    Buffer labels;
    Buffer strokes[PEN_COUNT];
} Page;

/* Adds a mark, or the next corner of a line or area, which page_lift ends. */
void page_point(Page *page, Pen pen, double x, double y, unsigned colour);
void page_lift(Page *page, Pen pen);
void page_segment(Page *page, Pen pen, Box span, unsigned colour);
void page_rectangle(Page *page, Box box, unsigned colour);

/* An estimate that errs on the wide side. */
double page_text_width(Text text);
/* One line, with its middle at y. Nothing in it is interpreted. */
void page_text(Page *page, Text text, double x, double y, Alignment alignment, unsigned colour);
/* Lines broken to the box's width, and cut short at its height. Gives the height that they take. */
double page_wrap(Page *page, Text text, Box box, unsigned colour);
/* Across the page, below all else. NULL adds nothing. */
void page_paragraph(Page *page, const char *text, unsigned colour);
/* Adds a sample of the pen and its meaning to the key, which goes below all else. */
void page_key(Page *page, Pen pen, unsigned colour, const char *meaning);

bool picture_format(const char *path, PictureFormat *format, Error *error);
/* Has gnuplot paint the page. The file appears whole or not at all. */
bool page_save(const Page *page, const char *path, Error *error);
void page_free(Page *page);

#endif
