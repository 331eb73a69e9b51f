#include "evaluate/mask.h"

#include "evaluate/origins.h"
#include "evaluate/scheme.h"
#include "evaluate/transfer.h"
#include "frame/column.h"
#include "frame/number.h"
#include "io/stream/old_fill.h"
#include "stats/random.h"

typedef struct {
    const Run *run;
    const MaskOptions *options;
    Arena arena;
    PanelColumns columns;
    size_t by;
} Masking;

/* One table, ready to be masked any number of times. */
typedef struct {
    Panel panel;
    Scheme scheme;
    Transfer transfer; /* its panel is NULL unless people move */
    Origins origins;
    uint64_t replicate;
    bool *redacted; /* by row, as it came */
    uint32_t *counted;
    Fill fill;
    uint32_t *written; /* the rows that go out */
    size_t written_count;
    uint32_t *hidden;
} Deck;

static const char HIDDEN[] = "missing";

static bool begin(void *state, const Header *header, Buffer *out, Error *error) {
    Masking *const masking = state;
    const CellColumns *const cells = &masking->columns.cells;
    if (!panel_columns_find(header, &masking->run->columns, &masking->arena, &masking->columns,
                            error) ||
        (masking->options->by != NULL &&
         !header_require(header, masking->options->by, &masking->by, error))) {
        return false;
    }
    if (header_find(header, "truth") != NO_COLUMN || cells->draw != NO_COLUMN) {
        return error_set(
            error, "%s: has a truth or draw column; mask the table before it is masked or imputed",
            header->source);
    }
    if (cells->replicate != NO_COLUMN && masking->options->replicates > 1) {
        return error_usage(
            error, "%s: has replicates already, and each is masked once; leave out --replicates",
            header->source);
    }
    buffer_add_string(out, cells->replicate == NO_COLUMN ? "replicate\t" : "");
    header_write(header, out);
    buffer_add_string(out, cells->status == NO_COLUMN ? "\tstatus\ttruth\n" : "\ttruth\n");
    return true;
}

static bool read_covariate(const Cells *cells, size_t column, Arena *arena, Scheme *scheme,
                           Error *error) {
    double *const values = table_number_array(cells->table, column, NULL, arena, error);
    if (values == NULL) {
        return false;
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        if (isnan(values[row]) && cells->kind[row] == CELL_REPORTED) {
            return table_error(cells->table, row, column, error,
                               "is missing, so --by cannot rank this row");
        }
    }
    scheme->covariate = values;
    return true;
}

/* The paper's scheme writes only the complete series. With a transfer, real gaps compete for the
   same people, so every series that was ever reported goes out, and the residual rows. */
static bool choose_rows(Deck *deck, Arena *arena, Error *error) {
    const Panel *const panel = &deck->panel;
    const bool transfers = deck->transfer.panel != NULL;
    bool *const wanted = ARENA_ARRAY(arena, bool, panel->series_count);
    deck->written = ARENA_ARRAY(arena, uint32_t, panel->cells.table->rows);
    deck->hidden = ARENA_ARRAY(arena, uint32_t, panel->cell_count);
    deck->counted = ARENA_ARRAY(arena, uint32_t, panel->cell_count);
    deck->redacted = ARENA_ARRAY(arena, bool, panel->cells.table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        wanted[series] =
            transfers ? panel->has_value[series]
                      : deck->scheme.kind != SCHEME_PATTERNS || deck->scheme.eligible[series];
    }
    for (size_t row = 0; row < panel->cells.table->rows; row++) {
        deck->redacted[row] = panel->cells.redacted[row];
        if (wanted[panel->unit.level[row]] ||
            (transfers && panel->cells.kind[row] == CELL_RESIDUAL)) {
            deck->written[deck->written_count++] = (uint32_t)row;
        }
    }
    return true;
}

static bool prepare(const Masking *masking, Table *table, Deck *deck, Error *error) {
    const MaskOptions *const options = masking->options;
    Arena *const arena = &table->arena;
    deck->scheme = (Scheme){.kind = (SchemeKind)options->scheme,
                            .rate = options->rate,
                            .panel = &deck->panel,
                            .seed = masking->run->seed};
    return panel_build(table, &masking->columns, arena, &deck->panel, error) &&
           (options->by == NULL ||
            read_covariate(&deck->panel.cells, masking->by, arena, &deck->scheme, error)) &&
           scheme_prepare(&deck->scheme, arena, error) &&
           (isnan(options->to_residual) ||
            transfer_prepare(&deck->panel, &masking->columns, arena, &deck->transfer, error)) &&
           (options->scheme != SCHEME_ORIGINS ||
            origins_prepare(&deck->transfer, options->before, arena, &deck->origins, error)) &&
           fill_create(table->rows, false, arena, &deck->fill, error) &&
           choose_rows(deck, arena, error);
}

static void add_row(const Deck *deck, FillPlan *plan, size_t row, Text prefix, Buffer *out) {
    const Cells *const cells = &deck->panel.cells;
    static const char TAB[SHORT_FIELD] = "\t\n";
    const bool hidden = deck->fill.status[row] == HIDDEN;
    fill_add_row(plan, row, prefix, (Text){TAB, hidden ? 1 : 2}, out);
    if (!hidden) {
        return;
    }
    if (deck->origins.panel != NULL && !origins_is_scored(&deck->origins, deck->replicate, row)) {
        buffer_add_byte(out, '\n');
        return;
    }
    if (cells->restyled) {
        buffer_add_exact(out, cells->value[row]);
    } else {
        buffer_add_field(out, table_field(cells->table, row, cells->columns.value));
    }
    buffer_add_byte(out, '\n');
}

static size_t list_counted(const Masking *masking, Deck *deck, uint64_t replicate, size_t count) {
    const Factor *const unit = &deck->panel.unit;
    size_t counted = 0;
    for (size_t i = 0; i < count; i++) {
        Random random = random_start(masking->run->seed, "mask uncounted", replicate, 0,
                                     factor_hash(unit, unit->level[deck->hidden[i]]));
        if (random_uniform(&random) >= masking->options->uncounted) {
            deck->counted[counted++] = deck->hidden[i];
        }
    }
    return counted;
}

static size_t draw(const Masking *masking, Deck *deck, uint64_t replicate) {
    if (masking->options->scheme != SCHEME_ORIGINS) {
        return scheme_draw(&deck->scheme, replicate, deck->hidden);
    }
    deck->replicate = replicate;
    return origins_draw(&deck->origins, masking->options->rate, masking->run->seed, replicate,
                        deck->hidden);
}

static bool write_replicate(const Masking *masking, Deck *deck, uint64_t replicate, TextPart *part,
                            Error *error) {
    const size_t count = draw(masking, deck, replicate);
    if (count == 0) {
        return error_set(error, "%s: this scheme finds no cell to hide; try --scheme mcar",
                         deck->panel.cells.table->header->source);
    }
    for (size_t i = 0; i < count; i++) {
        deck->fill.status[deck->hidden[i]] = HIDDEN;
        deck->fill.value[deck->hidden[i]] = NAN;
        deck->panel.cells.redacted[deck->hidden[i]] = false;
    }
    if (deck->transfer.panel != NULL) {
        transfer_move(&deck->transfer, deck->counted, list_counted(masking, deck, replicate, count),
                      masking->options->to_residual, &deck->fill);
    }
    Buffer label = {0};
    buffer_add_integer(&label, (int64_t)replicate);
    buffer_add_byte(&label, '\t');
    const Text prefix = {label.bytes,
                         masking->columns.cells.replicate == NO_COLUMN ? label.length : 0};
    FillPlan plan = fill_plan(&deck->panel.cells, &deck->fill);
    bool ok = !label.failed || error_memory(error);
    for (size_t i = 0; ok && i < deck->written_count; i++) {
        add_row(deck, &plan, deck->written[i], prefix, &part->out);
        ok = i % SPILL_ROWS != 0 || part_spill(part, error);
    }
    for (size_t level = 0; level < deck->transfer.host_year.levels; level++) {
        if (transfer_add_new_row(&deck->transfer, level, prefix, &part->out)) {
            buffer_add_string(&part->out, "\t\n");
        }
    }
    for (size_t i = 0; i < count; i++) {
        deck->fill.status[deck->hidden[i]] = NULL;
        deck->panel.cells.redacted[deck->hidden[i]] = deck->redacted[deck->hidden[i]];
    }
    buffer_free(&label);
    return ok;
}

static bool work(void *state, TextPart *part, Error *error) {
    const Masking *const masking = state;
    const MaskOptions *const options = masking->options;
    Deck deck = {0};
    if (masking->columns.cells.replicate != NO_COLUMN) {
        return !shard_has(options->shard, part->replicate) ||
               (prepare(masking, &part->table, &deck, error) &&
                write_replicate(masking, &deck, part->replicate, part, error));
    }
    const size_t replicates = options->replicates > 0 ? options->replicates : 1;
    if (options->shard.index > replicates) {
        return error_usage(error, "shard %zu has none of the %zu replicates; use fewer shards",
                           options->shard.index, replicates);
    }
    bool ok = prepare(masking, &part->table, &deck, error);
    if (ok && options->scheme == SCHEME_PATTERNS) {
        observer_note(masking->run->observer, "%zu complete series take the gaps of %zu donors",
                      deck.scheme.eligible_count, deck.scheme.donor_count);
    }
    for (uint64_t replicate = 1; ok && replicate <= replicates; replicate++) {
        ok = !shard_has(options->shard, replicate) ||
             write_replicate(masking, &deck, replicate, part, error);
        observer_progress(masking->run->observer, "replicates", replicate, replicates);
    }
    return ok;
}

bool mask_stream(const Run *run, const MaskOptions *options, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work};
    Masking masking = {.run = run, .options = options};
    const bool ok = stream_filter(run, &filter, &masking, error);
    arena_free(&masking.arena);
    return ok;
}
