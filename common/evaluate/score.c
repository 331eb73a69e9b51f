#include "evaluate/score.h"

#include "call/parts.h"
#include "evaluate/score_cells.h"
#include "evaluate/score_summary.h"

#define TRUTH_SUFFIX "_truth"

typedef struct {
    const Run *run;
    const ScoreOptions *options;
    Arena arena;
    ScorePlan plan;
    Summary summary;
    Table waiting; /* the masked rows of a replicate's draws so far */
    size_t draws;
    uint64_t replicate;
    bool unmasked; /* some part had no masked cell */
    Error unmasked_error;
} Scoring;

/* The columns that have a truth of their own, comma-separated; NULL if there is none. */
static const char *list_masked_columns(const Header *header, Arena *arena) {
    const char *list = NULL;
    for (size_t column = 0; column < header->columns; column++) {
        const char *const name = header->names[column];
        const char *const truth = arena_printf(arena, "%s" TRUTH_SUFFIX, name);
        if (truth != NULL && header_find(header, truth) != NO_COLUMN) {
            list = list != NULL ? arena_printf(arena, "%s,%s", list, name) : name;
        }
    }
    return list;
}

static bool find_truth(const Header *header, const CellColumns *cells, bool alone, Arena *arena,
                       size_t *truth, Error *error) {
    const char *const value = header->names[cells->value];
    const char *const own = arena_printf(arena, "%s" TRUTH_SUFFIX, value);
    if (own == NULL) {
        return error_memory(error);
    }
    const bool shared = alone && header_find(header, own) == NO_COLUMN;
    if (shared && cells->foreign) {
        return error_usage(error, "%s: its truth is that of %s, not of %s; leave out --value",
                           header->source, header->status_of, value);
    }
    if (!header_require(header, shared ? "truth" : own, truth, error)) {
        error_append(error, "; score the output of mask and an imputer");
        return false;
    }
    return true;
}

static bool find_values(Scoring *scoring, const Header *header, Error *error) {
    ScorePlan *const plan = &scoring->plan;
    Arena *const arena = &scoring->arena;
    ColumnNames names = {.value = scoring->run->columns.value, .counts = COUNTS_NO};
    if (names.value == NULL && header_find(header, "truth") == NO_COLUMN) {
        names.value = list_masked_columns(header, arena);
    }
    if (!value_columns_find(header, &names, false, arena, &plan->values, error)) {
        return false;
    }
    plan->truth = ARENA_ARRAY(arena, size_t, plan->values.count);
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 0; ok && i < plan->values.count; i++) {
        ok = find_truth(header, &plan->values.of[i].cells, plan->values.count == 1, arena,
                        &plan->truth[i], error);
    }
    return ok;
}

static bool begin(void *state, const Header *header, Error *error) {
    Scoring *const scoring = state;
    ScorePlan *const plan = &scoring->plan;
    plan->label = scoring->options->label;
    if (!find_values(scoring, header, error) ||
        !header_level(header, scoring->options->level, &plan->level, error) ||
        !header_require_list(header, scoring->options->by, &scoring->arena, &plan->by, error)) {
        return false;
    }
    const CellColumns *const cells = &plan->values.of->cells;
    for (size_t i = 0; i < plan->by.count; i++) {
        const size_t column = plan->by.index[i];
        if (column == cells->replicate || column == cells->draw ||
            column_list_has(plan->values.list, column)) {
            return error_usage(
                error, "cannot score --by %s; for each replicate's scores give --per-replicate",
                header->names[column]);
        }
    }
    return true;
}

static bool has_draws(const Scoring *scoring) {
    return scoring->plan.values.of->cells.draw != NO_COLUMN;
}

static bool score_replicate(const Scoring *scoring, Table *masked, size_t draws, uint64_t replicate,
                            Table *scores, Error *error) {
    const bool numbered = scoring->plan.values.of->cells.replicate != NO_COLUMN;
    return scores_start(&scoring->plan, masked->header, scores, error) &&
           score_cells(&scoring->plan, masked, draws, numbered ? replicate : 1, scores, error);
}

/* The result is the scores or, if they must wait for further draws, the masked rows. */
static bool work(void *state, Part *part, Error *error) {
    const Scoring *const scoring = state;
    if (has_draws(scoring)) {
        return score_select_masked(&scoring->plan, &part->table, &part->result, error);
    }
    return score_replicate(scoring, &part->table, 1, part->replicate, &part->result, error);
}

static bool deliver(Scoring *scoring, Table *scores, Error *error) {
    return scoring->options->per_replicate ? output_write(scoring->run->out, scores, error)
                                           : summary_add(&scoring->summary, scores, NULL, error);
}

static bool score_waiting(Scoring *scoring, Error *error) {
    Table scores = {0};
    const bool ok =
        scoring->draws == 0 || (score_replicate(scoring, &scoring->waiting, scoring->draws,
                                                scoring->replicate, &scores, error) &&
                                deliver(scoring, &scores, error));
    table_free(&scores);
    table_free(&scoring->waiting);
    scoring->draws = 0;
    return ok;
}

/* A part with no masked cell is refused at the end, since rows that are not grouped by replicate
   are the likelier cause, and the driver may yet find that. */
static bool collect(void *state, Part *part, Error *error) {
    Scoring *const scoring = state;
    if (!scoring->unmasked && part->result.rows == 0) {
        scoring->unmasked = true;
        (void)table_error(&part->table, 0, scoring->plan.truth[0], &scoring->unmasked_error,
                          "no cell of this replicate is masked; keep the truth that mask wrote");
    }
    if (scoring->unmasked) {
        return true;
    }
    if (!has_draws(scoring)) {
        return deliver(scoring, &part->result, error);
    }
    if (part->replicate != scoring->replicate && !score_waiting(scoring, error)) {
        return false;
    }
    scoring->replicate = part->replicate;
    scoring->waiting.header = part->table.header;
    scoring->draws++;
    return table_append(&scoring->waiting, &part->result, error);
}

static bool end(void *state, Error *error) {
    Scoring *const scoring = state;
    if (scoring->unmasked) {
        *error = scoring->unmasked_error;
        return false;
    }
    return score_waiting(scoring, error) &&
           (scoring->options->per_replicate ||
            summary_write(&scoring->summary, NULL, scoring->run->out, error));
}

static bool check_options(const ScoreOptions *options, Error *error) {
    if (options->merge && (options->per_replicate || options->by != NULL)) {
        return error_usage(
            error, "--merge keeps the groups of its input; leave out --per-replicate and --by");
    }
    if (!options->merge && options->replicates > 0) {
        return error_usage(error, "--replicates goes with --merge");
    }
    return options->label == NULL ||
           (options->label[0] != '\0' && strpbrk(options->label, "\t\r\n\"") == NULL) ||
           error_usage(error, "--label needs a name without tabs, line ends or quotes");
}

static bool run_score(const Run *run, const void *given, Error *error) {
    static const Steps steps = {.begin = begin, .work = work, .collect = collect, .end = end};
    const ScoreOptions *const options = given;
    if (!check_options(options, error)) {
        return false;
    }
    if (options->merge) {
        return summary_merge(run->in, options->label, options->replicates, run->out, error);
    }
    Scoring scoring = {.run = run, .options = options};
    const bool ok = parts_filter(run, &steps, &scoring, error);
    table_free(&scoring.waiting);
    summary_free(&scoring.summary);
    arena_free(&scoring.arena);
    return ok;
}

static const ScoreOptions DEFAULTS = {0};

static const Option OPTIONS[] = {
    {"by", OPTION_STRING, offsetof(ScoreOptions, by), "COLS",
     "score each group of these columns by itself"},
    {"label", OPTION_STRING, offsetof(ScoreOptions, label), "NAME",
     "add a first column, method, that holds NAME"},
    {"level", OPTION_NUMBER, offsetof(ScoreOptions, level), "P",
     "the level of the intervals, where the stream does not say (default 0.9)", 0.01, 0.9999},
    {"per-replicate", OPTION_FLAG, offsetof(ScoreOptions, per_replicate), NULL,
     "write each replicate's metrics, at full precision"},
    {"merge", OPTION_FLAG, offsetof(ScoreOptions, merge), NULL,
     "sum up files of --per-replicate rows, and refuse a missing or doubled shard"},
    {"replicates", OPTION_COUNT, offsetof(ScoreOptions, replicates), "N",
     "with --merge, how many replicates there must be", 1, 1e9},
    {"value", OPTION_STRING, 0, "COLS", "the columns to score (default: those that were masked)"},
    {0}};

const Operation SCORE = {
    .name = "score",
    .summary = "Compare imputed values with the truth that mask hid.",
    .description =
        "Each metric is worked out on the masked cells of each replicate, and then averaged over "
        "the replicates in which it is defined: rmse, median_ae, mean_ae, pearson, log_rmse (of "
        "ln(1 + value)), bias and, given lower and upper, coverage and interval_score. Draws are "
        "scored by their mean, and by draw_coverage. An unfilled masked cell is an error.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM | TAKES_VALUE,
    .run = run_score};
