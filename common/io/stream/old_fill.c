#include "io/stream/old_fill.h"

#include "frame/number.h"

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

bool fill_write(const Cells *cells, const Fill *fill, uint64_t draw, TextPart *part, Error *error) {
    Table out;
    const bool ok = table_view(cells->table, &out, error) && fill_apply(cells, fill, &out, error);
    if (ok && header_find(out.header, "status_of") != NO_COLUMN &&
        header_find(cells->table->header, "status_of") == NO_COLUMN) {
        table_remove_column(&out, header_find(out.header, "status_of"));
    }
    if (ok && draw > 0) {
        fill_label(&out, out.columns, "draw", draw);
    }
    if (ok) {
        table_write_rows(&out, 0, out.rows, &part->out);
    }
    table_free(&out);
    return ok && part_spill(part, error);
}

FillPlan fill_plan(const Cells *cells, const Fill *fill) {
    return (FillPlan){cells, fill};
}

void fill_add_row(FillPlan *plan, size_t row, Text before, Text after, Buffer *out) {
    const Cells *const cells = plan->cells;
    const char *const status = plan->fill->status[row];
    static const char *const kinds[] = {"reported", "missing", "reported", "residual"};
    buffer_add(out, before);
    for (size_t column = 0; column < cells->table->columns; column++) {
        buffer_add_string(out, column > 0 ? "\t" : "");
        if (column == cells->columns.value && status != NULL) {
            buffer_add_number(out, plan->fill->value[row]);
        } else if (column == cells->columns.value && cells->restyled) {
            buffer_add_exact(out, cells->value[row]);
        } else if (column == cells->columns.status && status != NULL) {
            buffer_add_string(out, status);
        } else {
            buffer_add_field(out, table_field(cells->table, row, column));
        }
    }
    if (cells->columns.status == NO_COLUMN) {
        buffer_printf(out, "\t%s", status != NULL ? status : kinds[cells->kind[row]]);
    }
    buffer_add(out, after);
}
