#include "evaluate/deck.h"

#include "frame/column.h"
#include "panel/absent.h"

#define ARRIVALS_COLUMN "arrivals"

/* A smaller arrival often equals the rise by chance. */
static const double LEAST_DERIVED_ARRIVAL = 100;

/* What was imputed from a cell would give it away. */
static bool refuse_processed(const Cells *cells, Arena *arena, Error *error) {
    const Table *const table = cells->table;
    const Header *const header = table->header;
    const char *const truth = value_column_name(header, &cells->columns, "truth", arena);
    if (truth == NULL) {
        return error_memory(error);
    }
    if (header_find(header, truth) != NO_COLUMN || cells->columns.draw != NO_COLUMN) {
        return error_set(
            error, "%s: has a truth or draw column; mask the table before it is masked or imputed",
            header->source);
    }
    const uint8_t *const filled = memchr(cells->kind, CELL_FILLED, table->rows);
    return filled == NULL ||
           table_error(table, (size_t)(filled - cells->kind), cells->columns.status, error,
                       "marks an imputed value, which could give a hidden one away; mask the table "
                       "before it is imputed, or rename this column if it means something else");
}

static bool read_covariate(const Cells *cells, const char *name, Arena *arena, Scheme *scheme,
                           Error *error) {
    size_t column = 0;
    if (!header_require(cells->table->header, name, &column, error)) {
        return false;
    }
    scheme->covariate = table_number_array(cells->table, column, NULL, arena, error);
    for (size_t row = 0; scheme->covariate != NULL && row < cells->table->rows; row++) {
        if (isnan(scheme->covariate[row]) && cells->kind[row] == CELL_REPORTED) {
            return table_error(cells->table, row, column, error,
                               "is missing, so --by cannot rank this row");
        }
    }
    return scheme->covariate != NULL;
}

static bool prepare_value(Deck *deck, size_t index, Table *table, Error *error) {
    const MaskOptions *const options = deck->options;
    const PanelColumns *const columns = &deck->values.of[index];
    Arena *const arena = &table->arena;
    Panel *const panel = &deck->panels[index];
    Scheme *const scheme = &deck->schemes[index];
    /* Each of several columns gets masks of its own. */
    const Text name = text_of(table->header->names[columns->cells.value]);
    *scheme = (Scheme){.kind = (SchemeKind)options->scheme,
                       .rate = options->rate,
                       .panel = panel,
                       .map = deck->map,
                       .time_column = columns->time,
                       .seed = deck->values.count > 1 ? text_hash(name, deck->seed) : deck->seed};
    size_t added = 0;
    return (index == 0
                ? panel_read_completed(table, columns, deck->values.list, panel, &added, error)
                : panel_read(table, columns, arena, panel, error)) &&
           panel_list_cells(panel, arena, error) && refuse_processed(&panel->cells, arena, error) &&
           (options->by == NULL ||
            read_covariate(&panel->cells, options->by, arena, scheme, error)) &&
           scheme_prepare(scheme, arena, error);
}

static bool prepare_transfer(Deck *deck, Arena *arena, Error *error) {
    const MaskOptions *const options = deck->options;
    if (deck->values.count > 1) {
        return error_usage(error, "people move to the residual of one column; name one --value");
    }
    return transfer_prepare(deck->panels, deck->values.of, arena, &deck->transfer, error) &&
           (options->scheme != SCHEME_ORIGINS ||
            origins_prepare(&deck->transfer, options->before, arena, &deck->origins, error));
}

/* UNHCR worked some hosts' arrivals out from their stocks, which it could not do in a real gap. */
static bool find_derived_arrivals(Deck *deck, Arena *arena, Error *error) {
    const Panel *const panel = deck->panels;
    const Table *const table = panel->cells.table;
    const size_t column = header_find(table->header, ARRIVALS_COLUMN);
    if (column == NO_COLUMN || deck->values.count > 1 || column == panel->cells.columns.value ||
        panel_host_part(table->header, panel->unit.columns) == NO_COLUMN) {
        return true;
    }
    deck->arrival_from = ARENA_ARRAY(arena, uint32_t, table->rows);
    deck->arrival_to = ARENA_ARRAY(arena, uint32_t, table->rows);
    const double *const arrivals = table_number_array(table, column, NULL, arena, error);
    if (arrivals == NULL || arena->failed) {
        return arrivals != NULL && error_memory(error);
    }
    memset(deck->arrival_from, UINT8_MAX, table->rows * sizeof *deck->arrival_from);
    memset(deck->arrival_to, UINT8_MAX, table->rows * sizeof *deck->arrival_to);
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        const uint32_t row = panel->row[cell];
        const bool follows =
            cell > panel->first[panel->unit.level[row]] && !isnan(panel->observed[cell - 1]);
        const double rise = panel->observed[cell] - (follows ? panel->observed[cell - 1] : 0);
        if (rise >= LEAST_DERIVED_ARRIVAL && arrivals[row] == rise) {
            deck->arrival_to[row] = row;
            if (follows) {
                deck->arrival_from[panel->row[cell - 1]] = row;
            }
        }
    }
    return true;
}

/* The paper's scheme writes only the complete series. With a transfer, real gaps compete for the
   same people, so every series that was ever reported goes out, and the residual rows. */
static bool is_written(const Deck *deck, size_t row) {
    const Panel *const panel = deck->panels;
    const size_t series = panel->unit.level[row];
    if (deck->transfer.panel != NULL) {
        return panel->has_value[series] || panel->cells.kind[row] == CELL_RESIDUAL;
    }
    bool written = false;
    for (size_t i = 0; i < deck->values.count; i++) {
        written = written || deck->schemes[i].eligible[series];
    }
    return written;
}

/* Gives each value column its status, and writes its numbers as a stream has them. */
static bool label_rows(Deck *deck, const Table *table, Error *error) {
    const Cells *const first = &deck->panels->cells;
    const bool is_stream = deck->values.count == 1 && first->columns.status != NO_COLUMN &&
                           !first->restyled &&
                           first->columns.value == header_find(table->header, "value");
    Fill none;
    bool ok = table_view(table, &deck->labelled, error) &&
              (is_stream || fill_create(table->rows, false, &deck->labelled.arena, &none, error));
    for (size_t i = 0; ok && !is_stream && i < deck->values.count; i++) {
        ok = fill_apply(&deck->panels[i].cells, &none, &deck->labelled, error);
    }
    return ok;
}

static bool choose_rows(Deck *deck, Error *error) {
    Table *const labelled = &deck->labelled;
    if (deck->transfer.panel == NULL && deck->options->scheme != SCHEME_PATTERNS) {
        return table_view(labelled, &deck->written, error);
    }
    uint32_t *const rows = ARENA_ARRAY(&labelled->arena, uint32_t, labelled->rows);
    deck->place = ARENA_ARRAY(&labelled->arena, uint32_t, labelled->rows);
    if (labelled->arena.failed) {
        return error_memory(error);
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < labelled->rows; row++) {
        if (is_written(deck, row)) {
            deck->place[row] = count;
            rows[count++] = row;
        }
    }
    return table_select(labelled, rows, count, &deck->written, error);
}

static size_t place_of(const Deck *deck, size_t row) {
    return deck->place != NULL ? deck->place[row] : row;
}

bool deck_prepare(Deck *deck, Table *table, const ColumnNames *names, Error *error) {
    Arena *const arena = &table->arena;
    if (!value_columns_find(table->header, names, true, arena, &deck->values, error)) {
        return false;
    }
    deck->panels = ARENA_ARRAY(arena, Panel, deck->values.count);
    deck->schemes = ARENA_ARRAY(arena, Scheme, deck->values.count);
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 0; ok && i < deck->values.count; i++) {
        ok = prepare_value(deck, i, table, error);
    }
    deck->hidden = ok ? ARENA_ARRAY(arena, uint32_t, table->rows) : NULL;
    return ok && (deck->hidden != NULL || error_memory(error)) &&
           (isnan(deck->options->to_residual) || prepare_transfer(deck, arena, error)) &&
           find_derived_arrivals(deck, arena, error) && label_rows(deck, table, error) &&
           choose_rows(deck, error);
}

static void blank(const Deck *deck, const char *name, const char *text, size_t count,
                  Table *masked) {
    Column *const column = table_change_column(masked, name);
    const uint32_t code = column_enter(column, text_of(text));
    for (size_t i = 0; i < count; i++) {
        column_set(column, place_of(deck, deck->hidden[i]), code);
    }
}

static void keep_truth(const Deck *deck, const CellColumns *cells, uint64_t replicate, size_t count,
                       Table *masked) {
    Column *const truth = table_change_column(
        masked, value_column_name(masked->header, cells, "truth", &masked->arena));
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = deck->hidden[i];
        if (deck->origins.panel == NULL || origins_is_scored(&deck->origins, replicate, row)) {
            const Text value = table_field(&deck->written, place_of(deck, row), cells->value);
            column_set(truth, place_of(deck, row), column_enter(truth, value));
        }
    }
    truth->type = COLUMN_NUMBER;
}

static void hide_derived_arrivals(const Deck *deck, size_t count, Table *masked) {
    Column *const column = table_change_column(masked, ARRIVALS_COLUMN);
    const uint32_t empty = column_enter(column, text_of(""));
    for (size_t i = 0; i < count; i++) {
        const uint32_t rows[] = {deck->arrival_from[deck->hidden[i]],
                                 deck->arrival_to[deck->hidden[i]]};
        for (size_t k = 0; k < COUNT_OF(rows); k++) {
            if (rows[k] != NO_LEVEL) {
                column_set(column, place_of(deck, rows[k]), empty);
            }
        }
    }
}

static bool hide(const Deck *deck, size_t index, uint64_t replicate, Table *masked, Error *error) {
    const MaskOptions *const options = deck->options;
    const CellColumns *const cells = &deck->values.of[index].cells;
    const Header *const header = deck->written.header;
    const size_t count =
        deck->origins.panel != NULL
            ? origins_draw(&deck->origins, options->rate, deck->seed, replicate, deck->hidden)
            : scheme_draw(&deck->schemes[index], replicate, deck->hidden);
    if (count == 0) {
        return error_set(error, "%s: this scheme finds no cell of '%s' to hide; try --scheme mcar",
                         deck->panels->cells.table->header->source, header->names[cells->value]);
    }
    blank(deck, header->names[cells->value], "", count, masked);
    blank(deck, value_column_name(header, cells, "status", &masked->arena), "missing", count,
          masked);
    keep_truth(deck, cells, replicate, count, masked);
    if (deck->arrival_to != NULL) {
        hide_derived_arrivals(deck, count, masked);
    }
    if (deck->transfer.panel != NULL) {
        const Losses losses = {options->to_residual, options->uncounted, deck->seed, replicate};
        transfer_move(&deck->transfer, deck->hidden, count, losses);
        transfer_apply(&deck->transfer, deck->place, masked);
    }
    return true;
}

bool deck_deal(const Deck *deck, uint64_t replicate, Table *masked, Error *error) {
    bool ok = table_view(&deck->written, masked, error);
    for (size_t i = 0; ok && i < deck->values.count; i++) {
        ok = hide(deck, i, replicate, masked, error);
    }
    if (ok && deck->values.of->cells.replicate == NO_COLUMN) {
        fill_label(masked, 0, "replicate", replicate);
    }
    return ok;
}

void deck_free(Deck *deck) {
    table_free(&deck->written);
    table_free(&deck->labelled);
}
