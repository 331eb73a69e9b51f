/* Which of a file's tables to read: of a zip's files, a workbook's sheets or an .rda's objects. */
#ifndef LACUNA_IO_IMPORT_CHOICE_H
#define LACUNA_IO_IMPORT_CHOICE_H

#include "base/buffer.h"

typedef struct {
    Buffer names; /* each ended by NUL */
    size_t count;
    bool prefers_data; /* the one called "data" wins, as in the workbooks of statistical offices */
} Choice;

void choice_offer(Choice *choice, Text name);
/* Whether such a file or sheet is about a table, and none itself. */
bool choice_is_notes(Text name);
/* Whether the first offer has that name, which may be NULL. */
bool choice_starts_with(const Choice *choice, const char *wanted);
/* Finds the wanted table or, given NULL, the only one that is not notes about another. Empties the
   choice. `index` counts the offers from 0. */
bool choice_make(Choice *choice, const char *wanted, const char *source, size_t *index,
                 Error *error);

#endif
