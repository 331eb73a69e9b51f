/* Turns one record of a file, however it is separated and quoted, into tab-separated fields. */
#ifndef LACUNA_IO_TEXT_RECORD_H
#define LACUNA_IO_TEXT_RECORD_H

#include "frame/table.h"

typedef enum { RECORD_DONE, RECORD_OPEN, RECORD_BAD_QUOTE } RecordState;

typedef struct {
    char separator;
    const Header *stream; /* or NULL. In columns that are not ours, quotes and spaces are text */
    Buffer text; /* each field, with a tab after it; tabs and line ends within become spaces */
    size_t fields;
    size_t filled; /* fields that are not empty */
    size_t width;  /* fields up to the last that is not empty */
    bool open;     /* a quoted field runs on into the next line */
    Buffer field;  /* what has been read of that field */
} Record;

void record_start(Record *record, char separator, const Header *stream);
/* Takes a line, without its LF. Unless the record was left open, this begins a new one. */
RecordState record_feed(Record *record, Text line);
void record_free(Record *record);

#endif
