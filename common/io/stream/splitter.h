/* Cuts the input into replicates and draws, and checks that the rows of each are together. */
#ifndef LACUNA_IO_STREAM_SPLITTER_H
#define LACUNA_IO_STREAM_SPLITTER_H

#include "io/stream/driver.h"
#include "io/text/reader.h"

typedef struct {
    Reader *reader;
    size_t replicate_column;
    size_t draw_column;
    void *seen; /* a search tree of the parts so far */
    bool started;
    uint64_t replicate;
} Splitter;

/* Call splitter_close whether or not this succeeds. */
bool splitter_open(const Run *run, Splitter *splitter, Error *error);
/* Sets the part's table, which is not yet indexed, and its replicate and draw. */
bool splitter_next(Splitter *splitter, TextPart *part, Error *error);
/* Sets the replicate and draw of a part from its first row. */
bool splitter_label(const Splitter *splitter, TextPart *part, Error *error);
bool splitter_done(const Splitter *splitter);
void splitter_close(Splitter *splitter);

#endif
