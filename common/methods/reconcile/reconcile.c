#include "methods/reconcile/reconcile.h"

#include "frame/column.h"
#include "io/stream/old_fill.h"
#include "methods/reconcile/series.h"
#include "stats/gauss.h"

typedef struct {
    ColumnNames names;
    double score;
    Arena arena;
    PanelColumns columns;
    size_t host_part;
    /* Of the first part, for the closing note. */
    double before;
    double taken;
    double given;
} Reconciling;

typedef enum { MARK_UNTOUCHED, MARK_NONE, MARK_RECONCILED, MARK_UNBOUNDED, MARKS } Mark;
static const char *const SUFFIX[MARKS] = {"", "", "+reconciled", "+unbounded"};

/* One replicate and draw. */
typedef struct {
    Imputed imputed;
    Grouping hosts; /* of series */
    size_t host_count;
    Grouping residuals; /* rows, by host */
    size_t most_cells;  /* of one host */
    Fill fill;
    uint8_t *marks; /* of each row */
} Job;

static bool begin(void *state, const Header *header, Buffer *out, Error *error) {
    Reconciling *const self = state;
    if (!panel_columns_find(header, &self->names, &self->arena, &self->columns, error)) {
        return false;
    }
    if (self->columns.unit.count != 2) {
        return error_usage(error, "--unit must name two columns, the host and then the origin");
    }
    const size_t named = panel_host_part(header, self->columns.unit);
    self->host_part = named != NO_COLUMN ? named : 0;
    return fill_write_header(header, self->columns.cells, (Additions){0}, out, error);
}

static bool read_bounds(const Table *table, CellColumns columns, Arena *arena, Job *job,
                        Error *error) {
    const size_t column[TAILS] = {columns.lower, columns.upper};
    const bool intervals = columns.lower != NO_COLUMN && columns.upper != NO_COLUMN;
    job->marks = ARENA_ARRAY(arena, uint8_t, table->rows);
    if (!fill_create(table->rows, intervals, arena, &job->fill, error)) {
        return false;
    }
    double *const bound[TAILS] = {job->fill.lower, job->fill.upper};
    for (Tail tail = 0; intervals && tail < TAILS; tail++) {
        job->imputed.bound[tail] = bound[tail];
        if (!table_numbers(table, column[tail], NULL, bound[tail], error)) {
            return false;
        }
    }
    return true;
}

/* Finds each host's series and residual rows. */
static bool group_hosts(const Panel *panel, size_t host_part, Arena *arena, Job *job,
                        Error *error) {
    const Table *const table = panel->cells.table;
    Table *const keys = ARENA_ARRAY(arena, Table, 1);
    uint32_t *const row_host = ARENA_ARRAY(arena, uint32_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    Factor host;
    const bool ok =
        table_select(table, panel->unit.first_row, panel->series_count, keys, error) &&
        factor_build_column(keys, panel->unit.columns.index[host_part], arena, &host, error);
    table_free(keys);
    if (!ok) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        const bool residual = panel->cells.kind[row] == CELL_RESIDUAL;
        row_host[row] = residual ? host.level[panel->unit.level[row]] : NO_LEVEL;
    }
    job->host_count = host.levels;
    return grouping_build(host.level, panel->series_count, host.levels, arena, &job->hosts,
                          error) &&
           grouping_build(row_host, table->rows, host.levels, arena, &job->residuals, error);
}

/* The rows of an unknown host are all residual, so they do not count. */
static bool require_residuals(const Panel *panel, Job *job, Error *error) {
    bool found = false;
    for (size_t host = 0; host < job->host_count; host++) {
        size_t cells = 0;
        for (size_t i = job->hosts.first[host]; i < job->hosts.first[host + 1]; i++) {
            cells += panel->first[job->hosts.member[i] + 1] - panel->first[job->hosts.member[i]];
        }
        job->most_cells = cells > job->most_cells ? cells : job->most_cells;
        found |= cells > 0 && job->residuals.first[host + 1] > job->residuals.first[host];
    }
    return found ||
           error_set(error,
                     "%s: no host has a residual row, so every estimate would be cut to 0; "
                     "download every origin, and filter last (with mask, give --to-residual)",
                     panel->cells.table->header->source);
}

/* One thread's. */
typedef struct {
    HostYear *years; /* by period */
    EvidenceYear *evidence;
    Estimate *estimates;
} Workspace;

/* Sets out the host's years, each with room for its estimates. */
static void open_years(const Job *job, size_t host, const Workspace *space) {
    const Panel *const panel = job->imputed.panel;
    const size_t periods = panel->period_count;
    const double span = panel->times[periods - 1] - panel->times[0];
    for (size_t t = 0; t < periods; t++) {
        space->years[t] =
            (HostYear){.time = span > 0 ? panel->times[t] / span * (double)(periods - 1) : 0};
    }
    for (size_t i = job->residuals.first[host]; i < job->residuals.first[host + 1]; i++) {
        const size_t row = job->residuals.member[i];
        HostYear *const year = &space->years[panel->row_period[row]];
        year->reported = true;
        year->residual += isnan(panel->cells.value[row]) ? 0 : panel->cells.value[row];
    }
    for (size_t i = job->hosts.first[host]; i < job->hosts.first[host + 1]; i++) {
        const size_t series = job->hosts.member[i];
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            HostYear *const year = &space->years[panel->period[cell]];
            year->reported |= imputed_is_report(&job->imputed, panel->row[cell]);
            year->count++;
        }
    }
    Estimate *next = space->estimates;
    for (size_t t = 0; t < periods; t++) {
        space->years[t].estimates = next;
        next += space->years[t].count;
        space->years[t].count = 0;
    }
}

static bool differs(double a, double b) {
    return a != b && !(isnan(a) && isnan(b));
}

static void record(const Estimate *estimate, Job *job) {
    const size_t row = estimate->row;
    const bool moved = estimate->value != job->imputed.panel->cells.value[row];
    bool touched = false;
    job->fill.value[row] = estimate->value;
    if (job->fill.lower != NULL) {
        double lower = estimate->bound[TAIL_LOWER];
        double upper = estimate->bound[TAIL_UPPER];
        if (moved && !job->imputed.is_draw) {
            lower = lower > estimate->value ? estimate->value : lower;
            upper = upper < estimate->value ? estimate->value : upper;
        }
        touched = differs(lower, job->fill.lower[row]) || differs(upper, job->fill.upper[row]);
        job->fill.lower[row] = lower;
        job->fill.upper[row] = upper;
    }
    job->marks[row] = estimate->exempt ? MARK_UNBOUNDED
                      : moved          ? MARK_RECONCILED
                      : touched        ? MARK_NONE
                                       : MARK_UNTOUCHED;
}

static bool has_mark(Text status, Mark mark) {
    return memmem(status.start, status.length, SUFFIX[mark], strlen(SUFFIX[mark])) != NULL;
}

/* Whether the host has been through this filter. Its residual must not count as evidence twice. */
static bool was_reconciled(const Cells *cells, const HostYear *years, size_t count) {
    for (const HostYear *year = years; year < years + count; year++) {
        for (size_t i = 0; i < year->count; i++) {
            const Text status =
                table_field(cells->table, year->estimates[i].row, cells->columns.status);
            if (has_mark(status, MARK_RECONCILED) || has_mark(status, MARK_UNBOUNDED)) {
                return true;
            }
        }
    }
    return false;
}

static void work_on_host(Job *job, size_t host, const Workspace *space) {
    const size_t periods = job->imputed.panel->period_count;
    open_years(job, host, space);
    for (size_t i = job->hosts.first[host]; i < job->hosts.first[host + 1]; i++) {
        reconcile_series(&job->imputed, job->hosts.member[i], space->years);
    }
    if (was_reconciled(&job->imputed.panel->cells, space->years, periods)) {
        reconcile_host_again(space->years, periods);
    } else {
        reconcile_host(space->years, periods, job->imputed.is_draw, space->evidence);
    }
    for (const HostYear *year = space->years; year < space->years + periods; year++) {
        for (size_t i = 0; i < year->count; i++) {
            record(&year->estimates[i], job);
        }
    }
}

/* A user's own imputer may not know that a redacted cell holds 1 to 4 people. The writer keeps any
   marked cell within that. */
static void bound_redacted(Job *job) {
    const Cells *const cells = &job->imputed.panel->cells;
    for (size_t row = 0; row < cells->table->rows; row++) {
        const double value = cells->value[row];
        if (cells->redacted[row] && (value < REDACTED_LEAST || value > REDACTED_MOST)) {
            job->fill.value[row] = value;
            job->marks[row] = MARK_RECONCILED;
        }
    }
}

static bool work_on_hosts(Job *job, Error *error) {
    const Panel *const panel = job->imputed.panel;
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (panel->cell_count > 20000)
    {
        Arena arena = {0};
        const Workspace space = {ARENA_ARRAY(&arena, HostYear, panel->period_count),
                                 ARENA_ARRAY(&arena, EvidenceYear, panel->period_count),
                                 ARENA_ARRAY(&arena, Estimate, job->most_cells)};
        failed = arena.failed;
#pragma omp for schedule(dynamic)
        for (size_t host = 0; host < job->host_count; host++) {
            if (!failed) {
                work_on_host(job, host, &space);
            }
        }
        arena_free(&arena);
    }
    bound_redacted(job);
    return !failed || error_memory(error);
}

static const char *marked_status(Text status, Mark mark, Arena *arena) {
    const size_t length = strlen(SUFFIX[mark]);
    char *const marked = ARENA_ARRAY(arena, char, status.length + length + 1);
    if (marked != NULL) {
        memcpy(marked, status.start, status.length);
        memcpy(marked + status.length, SUFFIX[mark], has_mark(status, mark) ? 0 : length);
    }
    return marked;
}

static bool set_statuses(Job *job, Arena *arena, Error *error) {
    const Cells *const cells = &job->imputed.panel->cells;
    Text last[MARKS] = {text_of(""), text_of(""), text_of(""), text_of("")};
    const char *marked[MARKS] = {0};
    for (size_t row = 0; row < cells->table->rows; row++) {
        const Mark mark = job->marks[row];
        if (mark != MARK_UNTOUCHED) {
            const Text status = table_field(cells->table, row, cells->columns.status);
            if (marked[mark] == NULL || !text_equal(status, last[mark])) {
                last[mark] = status;
                marked[mark] = marked_status(status, mark, arena);
            }
            job->fill.status[row] = marked[mark];
        }
    }
    return !arena->failed || error_memory(error);
}

static void add_up_changes(const Job *job, Reconciling *self) {
    const Cells *const cells = &job->imputed.panel->cells;
    for (size_t row = 0; row < cells->table->rows; row++) {
        if (imputed_is_open(&job->imputed, row)) {
            const double change =
                job->marks[row] != MARK_UNTOUCHED ? job->fill.value[row] - cells->value[row] : 0;
            self->before += cells->value[row];
            *(change > 0 ? &self->given : &self->taken) += fabs(change);
        }
    }
}

static bool work(void *state, TextPart *part, Error *error) {
    Reconciling *const self = state;
    Arena *const arena = &part->table.arena;
    Panel panel;
    Job job = {.imputed = {.panel = &panel,
                           .score = self->score,
                           .is_draw = self->columns.cells.draw != NO_COLUMN}};
    const bool ok = panel_build(&part->table, &self->columns, arena, &panel, error) &&
                    read_bounds(&part->table, self->columns.cells, arena, &job, error) &&
                    group_hosts(&panel, self->host_part, arena, &job, error) &&
                    require_residuals(&panel, &job, error) && work_on_hosts(&job, error) &&
                    set_statuses(&job, arena, error);
    if (ok && part->alone) {
        add_up_changes(&job, self);
    }
    return ok && fill_write(&panel.cells, &job.fill, 0, part, error);
}

bool reconcile_stream(const Run *run, double level, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work};
    Reconciling self = {.names = run->columns, .score = gauss_half_width(level)};
    self.names.counts = COUNTS_YES;
    const bool ok = stream_filter(run, &filter, &self, error);
    if (ok && self.taken + self.given > 0) {
        observer_note(run->observer, "of %.0f imputed person-years, took away %.0f; added %.0f",
                      self.before, self.taken, self.given);
    }
    arena_free(&self.arena);
    return ok;
}
