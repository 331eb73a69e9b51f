#include "evaluate/origins.h"

#include "frame/number.h"
#include "stats/random.h"

/* A host's own figures are taken for the truth where they are this full. */
enum { LEAST_PEOPLE = 2000, LEAST_ORIGINS = 10 };
static const double LEAST_NAMED_SHARE = 0.9;

typedef struct {
    double named;
    double total;
    size_t origins;
    double year;
    uint32_t host;
} HostYear;

static void sum_host_years(const Transfer *transfer, const Factor *host, HostYear *sums) {
    const Panel *const panel = transfer->panel;
    for (size_t row = 0; row < panel->cells.table->rows; row++) {
        HostYear *const sum = &sums[transfer->host_year.level[row]];
        const double people = panel->cells.value[row];
        sum->year = panel->times[panel->row_period[row]];
        sum->host = host->level[row];
        if (panel->cells.kind[row] == CELL_REPORTED) {
            sum->named += people;
            sum->total += people;
            sum->origins += people > 0;
        } else if (panel->cells.kind[row] == CELL_RESIDUAL && !isnan(people)) {
            sum->total += people;
        }
    }
}

static bool is_full(const HostYear *sum) {
    return sum->total >= LEAST_PEOPLE && sum->origins >= LEAST_ORIGINS &&
           sum->named > LEAST_NAMED_SHARE * sum->total;
}

static bool is_scored_year(double year, double cut) {
    return year >= cut - SCORED_YEARS && year < cut;
}

/* A host must be full in the year of the cut, and in some scored year. */
static void find_hosts(const Origins *origins, const HostYear *sums, size_t count,
                       OriginsCut *cut) {
    bool *const has_truth = origins->chosen;
    memset(has_truth, false, origins->host.levels * sizeof *has_truth);
    for (size_t i = 0; i < count; i++) {
        has_truth[sums[i].host] |= origins->full[i] && is_scored_year(sums[i].year, cut->year);
    }
    cut->host_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (origins->full[i] && sums[i].year == cut->year && has_truth[sums[i].host]) {
            cut->hosts[cut->host_count++] = sums[i].host;
        }
    }
}

bool origins_prepare(const Transfer *transfer, const char *years, Arena *arena, Origins *origins,
                     Error *error) {
    const Table *const table = transfer->panel->cells.table;
    *origins = (Origins){.panel = transfer->panel, .host_year = &transfer->host_year};
    if (!factor_build_column(table, transfer->host_column, arena, &origins->host, error)) {
        return false;
    }
    HostYear *const sums = ARENA_ARRAY(arena, HostYear, transfer->host_year.levels);
    origins->cuts = ARENA_ARRAY(arena, OriginsCut, text_count(text_of(years), ',') + 1);
    origins->shuffled = ARENA_ARRAY(arena, uint32_t, origins->host.levels);
    origins->full = ARENA_ARRAY(arena, bool, transfer->host_year.levels);
    origins->chosen = ARENA_ARRAY(arena, bool, origins->host.levels);
    if (arena->failed) {
        return error_memory(error);
    }
    sum_host_years(transfer, &origins->host, sums);
    for (size_t i = 0; i < transfer->host_year.levels; i++) {
        origins->full[i] = is_full(&sums[i]);
    }
    Text year;
    for (Text rest = text_of(years); text_split(&rest, ',', &year);) {
        OriginsCut *const cut = &origins->cuts[origins->cut_count];
        if (!number_parse(text_trim(year), &cut->year)) {
            return error_usage(error, "--before: '%.*s' is no year; write years such as 2005,2010",
                               TEXT_ARGS(year));
        }
        cut->hosts = ARENA_ARRAY(arena, uint32_t, origins->host.levels);
        if (cut->hosts == NULL) {
            return error_memory(error);
        }
        find_hosts(origins, sums, transfer->host_year.levels, cut);
        origins->cut_count += cut->host_count > 0;
    }
    return origins->cut_count > 0 ||
           error_set(
               error,
               "%s: no host names over %.0f%% of at least %d people, from %d origins or "
               "more, in any of the years %s and in one of the %d before it; choose other years "
               "with --before",
               table->header->source, 100 * LEAST_NAMED_SHARE, LEAST_PEOPLE, LEAST_ORIGINS, years,
               SCORED_YEARS);
}

size_t origins_draw(const Origins *origins, double share, uint64_t seed, uint64_t replicate,
                    uint32_t *rows) {
    const Panel *const panel = origins->panel;
    const OriginsCut *const cut = origins_cut(origins, replicate);
    const size_t chosen = (size_t)fmax(1, round(share * (double)cut->host_count));
    Random random = random_start(seed, "mask origins", replicate, 0, 0);
    memcpy(origins->shuffled, cut->hosts, cut->host_count * sizeof *cut->hosts);
    random_shuffle(&random, origins->shuffled, cut->host_count);
    memset(origins->chosen, false, origins->host.levels * sizeof *origins->chosen);
    for (size_t i = 0; i < chosen; i++) {
        origins->chosen[origins->shuffled[i]] = true;
    }
    size_t count = 0;
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        const uint32_t row = panel->row[cell];
        const bool named = !isnan(panel->observed[cell]) || panel->cells.redacted[row];
        if (named && origins->chosen[origins->host.level[row]] &&
            panel_time(panel, cell) < cut->year) {
            rows[count++] = row;
        }
    }
    return count;
}

bool origins_is_scored(const Origins *origins, uint64_t replicate, size_t row) {
    const Panel *const panel = origins->panel;
    return origins->full[origins->host_year->level[row]] &&
           is_scored_year(panel->times[panel->row_period[row]],
                          origins_cut(origins, replicate)->year);
}
