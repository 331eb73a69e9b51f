#include "panel/fill.h"

#include "base/vector.h"
#include "frame/number.h"

#include <inttypes.h>
#include <stdio.h>

bool fill_write_header(const Header *header, CellColumns columns, Additions additions, Buffer *out,
                       Error *error) {
    if (additions.draws && columns.draw != NO_COLUMN) {
        return error_usage(error, "%s: has draws already; leave out --draws to fill each of them",
                           header->source);
    }
    header_write(header, out);
    buffer_add_string(out, columns.status == NO_COLUMN ? "\tstatus" : "");
    buffer_add_string(out, additions.intervals && columns.lower == NO_COLUMN ? "\tlower" : "");
    buffer_add_string(out, additions.intervals && columns.upper == NO_COLUMN ? "\tupper" : "");
    buffer_add_string(out, additions.draws ? "\tdraw\n" : "\n");
    return true;
}

bool fill_create(size_t rows, bool intervals, Arena *arena, Fill *fill, Error *error) {
    *fill = (Fill){.status = ARENA_ARRAY(arena, const char *, rows),
                   .value = ARENA_ARRAY(arena, double, rows),
                   .lower = intervals ? ARENA_ARRAY(arena, double, rows) : NULL,
                   .upper = intervals ? ARENA_ARRAY(arena, double, rows) : NULL};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t row = 0; intervals && row < rows; row++) {
        fill->lower[row] = fill->upper[row] = NAN;
    }
    return true;
}

FillPlan fill_plan(const Cells *cells, const Fill *fill) {
    const CellColumns *const own = &cells->columns;
    const size_t roles = fill->lower != NULL ? FIELD_COUNT : FIELD_LOWER;
    size_t column[FIELD_COUNT] = {own->value, own->status, own->lower, own->upper};
    size_t columns = cells->table->columns;
    for (size_t role = 0; role < roles; role++) {
        column[role] = column[role] != NO_COLUMN ? column[role] : columns++;
    }
    FillPlan plan = {*cells->table, *cells, *fill,
                     .rewrites_all = cells->restyled || columns > cells->table->columns};
    for (size_t placed = 0, next = 0; placed < roles; placed++) {
        size_t role = 0;
        for (size_t other = 1; other < roles; other++) {
            role = column[role] < next || (column[other] >= next && column[other] < column[role])
                       ? other
                       : role;
        }
        if (placed == 0 || column[role] > next) {
            plan.patch[plan.patch_count++] = (FillPatch){column[role], column[role]};
        }
        FillPatch *const patch = &plan.patch[plan.patch_count - 1];
        patch->role[patch->end - patch->first] = (FieldRole)role;
        next = ++patch->end;
    }
    return plan;
}

static char *put_filled(const FillPlan *plan, FieldRole role, size_t row, char *at) {
    const Fill *const fill = &plan->fill;
    const bool redacted = plan->cells.redacted[row];
    if (role == FIELD_STATUS) {
        at = stpcpy(at, fill->status[row]);
        return redacted && strstr(fill->status[row], "redacted") == NULL ? stpcpy(at, "+redacted")
                                                                         : at;
    }
    const double value = (role == FIELD_VALUE   ? fill->value
                          : role == FIELD_LOWER ? fill->lower
                                                : fill->upper)[row];
    const double least = redacted ? REDACTED_LEAST : plan->cells.columns.counts ? 0 : -INFINITY;
    return number_put(at, value < least                       ? least
                          : redacted && value > REDACTED_MOST ? REDACTED_MOST
                                                              : value);
}

static char *put_unfilled(const FillPlan *plan, FieldRole role, size_t row, size_t column,
                          char *at) {
    if (role == FIELD_VALUE && plan->cells.restyled) {
        return number_put_exact(at, plan->cells.value[row]);
    }
    if (column < plan->table.columns) {
        return field_put(at, table_field(&plan->table, row, column));
    }
    const CellKind kind = plan->cells.kind[row];
    return role != FIELD_STATUS ? at
                                : stpcpy(at, kind == CELL_MISSING    ? "missing"
                                             : kind == CELL_RESIDUAL ? "residual"
                                                                     : "reported");
}

/* Each field is followed by a tab. */
static char *put_patch(FillPlan *plan, FillPatch *patch, size_t row, char *start) {
    const bool filled = plan->fill.status[row] != NULL;
    char *at = start;
    for (size_t column = patch->first; column < patch->end; column++) {
        const FieldRole role = patch->role[column - patch->first];
        at = filled ? put_filled(plan, role, row, at) : put_unfilled(plan, role, row, column, at);
        *at++ = '\t';
    }
    patch->length = (size_t)(at - start);
    memcpy(patch->text, start, PATCH_BYTES);
    plan->last.status = patch->length <= PATCH_BYTES ? plan->last.status : NULL;
    return at;
}

ALWAYS_INLINE uint64_t bits_at(const double *numbers, size_t row) {
    uint64_t bits = 0;
    memcpy(&bits, numbers + row, sizeof bits);
    return bits;
}

/* Whether the row is filled as the last one was. If not, it becomes the last one. */
ALWAYS_INLINE bool repeats_last(FillPlan *plan, size_t row) {
    const Fill *const fill = &plan->fill;
    const FillSource next = {fill->status[row], plan->cells.redacted[row],
                             bits_at(fill->value, row),
                             fill->lower != NULL ? bits_at(fill->lower, row) : 0,
                             fill->lower != NULL ? bits_at(fill->upper, row) : 0};
    const FillSource *const last = &plan->last;
    if (next.status == last->status && next.status != NULL && next.redacted == last->redacted &&
        next.value == last->value && next.lower == last->lower && next.upper == last->upper) {
        return true;
    }
    plan->last = next;
    return false;
}

ALWAYS_INLINE void add_row(FillPlan *plan, size_t row, Text before, Text after, Buffer *out) {
    enum { MOST_ADDED = FIELD_COUNT * (PATCH_BYTES + 1) };
    const size_t columns = plan->table.columns;
    const uint32_t *const starts = plan->table.starts + row * columns;
    const char *const text = plan->table.text.bytes;
    const char *const status = plan->fill.status[row];
    const size_t patches = status != NULL || plan->rewrites_all ? plan->patch_count : 0;
    const bool repeats = patches == 0 || repeats_last(plan, row);
    const size_t most = before.length + (starts[columns] - starts[0]) + after.length +
                        (repeats || status == NULL ? 0 : strlen(status));
    if (!buffer_reserve(out, most + MOST_ADDED)) {
        return;
    }
    char *at = before.length > 0 ? field_put(buffer_end(out), before) : buffer_end(out);
    size_t copied = 0;
    for (FillPatch *patch = plan->patch; patch < plan->patch + patches; patch++) {
        at = field_put(at, (Text){text + starts[copied], starts[patch->first] - starts[copied]});
        if (patch->first == columns) {
            at[-1] = '\t';
        }
        at = repeats ? (char *)memcpy(at, patch->text, PATCH_BYTES) + patch->length
                     : put_patch(plan, patch, row, at);
        copied = patch->end;
    }
    if (copied < columns) {
        at = field_put(at, (Text){text + starts[copied], starts[columns] - starts[copied]});
    }
    /* The last tab or line end gives way. */
    buffer_end_at(out, field_put(at - 1, after));
}

void fill_add_row(FillPlan *plan, size_t row, Text before, Text after, Buffer *out) {
    add_row(plan, row, before, after, out);
}

VECTOR_CLONES static void add_rows(FillPlan *restrict plan, size_t first, size_t end, Text ending,
                                   Buffer *restrict out) {
    for (size_t row = first; row < end; row++) {
        add_row(plan, row, (Text){0}, ending, out);
    }
}

bool fill_write(const Cells *cells, const Fill *fill, uint64_t draw, TextPart *part, Error *error) {
    FillPlan plan = fill_plan(cells, fill);
    char text[SHORT_FIELD] = "";
    const int length = snprintf(text, sizeof text, draw > 0 ? "\t%" PRIu64 "\n" : "\n", draw);
    const size_t rows = cells->table->rows;
    bool ok = true;
    for (size_t first = 0; ok && first < rows; first += SPILL_ROWS) {
        add_rows(&plan, first, rows - first < SPILL_ROWS ? rows : first + SPILL_ROWS,
                 (Text){text, (size_t)length}, &part->out);
        ok = part->out.failed ? error_memory(error) : part_spill(part, error);
    }
    return ok;
}
