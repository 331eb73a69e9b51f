#include "evaluate/mask.h"

#include "call/parts.h"
#include "evaluate/deck.h"

static const double DEFAULT_RATE = 0.1;
static const double DEFAULT_HOST_RATE = 0.25;
static const double MAR_MOST = 0.25;

typedef struct {
    const Run *run;
    MaskOptions options;
    Map map; /* if there are weights */
} Masking;

static bool check_options(const MaskOptions *options, Error *error) {
    const SchemeKind scheme = (SchemeKind)options->scheme;
    if (scheme == SCHEME_PATTERNS && !isnan(options->rate)) {
        return error_usage(error, "--rate needs another --scheme, such as mcar or block; patterns "
                                  "copies real gaps");
    }
    if ((scheme == SCHEME_MAR) != (options->by != NULL)) {
        return error_usage(error, "--scheme mar and --by go together");
    }
    if (scheme == SCHEME_MAR && options->rate > MAR_MOST) {
        return error_usage(error, "mar draws from a quarter of the rows, so --rate is at most %g",
                           MAR_MOST);
    }
    if (scheme != SCHEME_BLOCK && options->weights != NULL) {
        return error_usage(error, "--weights goes with --scheme block");
    }
    return scheme == SCHEME_ORIGINS || options->before == NULL ||
           error_usage(error, "--before goes with --scheme origins");
}

static MaskOptions with_defaults(MaskOptions options) {
    const bool origins = options.scheme == SCHEME_ORIGINS;
    if (isnan(options.rate)) {
        options.rate = origins ? DEFAULT_HOST_RATE : DEFAULT_RATE;
    }
    if (isnan(options.to_residual) && (origins || !isnan(options.uncounted))) {
        options.to_residual = 1;
    }
    if (isnan(options.uncounted)) {
        options.uncounted = 0;
    }
    if (options.before == NULL) {
        options.before = "2005,2010,2015";
    }
    return options;
}

static bool begin(void *state, const Header *header, Error *error) {
    const MaskOptions *const options = &((const Masking *)state)->options;
    const size_t replicates = options->replicates > 0 ? options->replicates : 1;
    if (header_find(header, "replicate") == NO_COLUMN) {
        return options->shard.index <= replicates ||
               error_usage(error, "shard %zu has none of the %zu replicates; use fewer shards",
                           options->shard.index, replicates);
    }
    return replicates == 1 ||
           error_usage(
               error, "%s: has replicates already, and each is masked once; leave out --replicates",
               header->source);
}

static bool write_replicate(const Deck *deck, uint64_t replicate, Part *part, Error *error) {
    Table masked = {0};
    const bool ok = deck_deal(deck, replicate, &masked, error) && part_write(part, &masked, error);
    table_free(&masked);
    return ok;
}

static bool write_replicates(const Masking *masking, const Deck *deck, Part *part, Error *error) {
    const MaskOptions *const options = &masking->options;
    const Observer *const observer = masking->run->observer;
    const size_t replicates = options->replicates > 0 ? options->replicates : 1;
    if (options->scheme == SCHEME_PATTERNS && deck->values.count == 1) {
        observer_note(observer, "%zu complete series take the gaps of %zu donors",
                      deck->schemes->eligible_count, deck->schemes->donor_count);
    }
    bool ok = true;
    for (uint64_t replicate = 1; ok && replicate <= replicates; replicate++) {
        ok = (!shard_has(options->shard, replicate) ||
              write_replicate(deck, replicate, part, error)) &&
             (observer_progress(observer, "replicates", replicate, replicates) ||
              error_cancelled(error));
    }
    return ok;
}

static bool work(void *state, Part *part, Error *error) {
    const Masking *const masking = state;
    const bool replicated = header_find(part->table.header, "replicate") != NO_COLUMN;
    if (replicated && !shard_has(masking->options.shard, part->replicate)) {
        return true;
    }
    Deck deck = {.options = &masking->options,
                 .seed = masking->run->seed,
                 .map = masking->options.weights != NULL ? &masking->map : NULL};
    const bool ok = deck_prepare(&deck, &part->table, &masking->run->columns, error) &&
                    (replicated ? write_replicate(&deck, part->replicate, part, error)
                                : write_replicates(masking, &deck, part, error));
    deck_free(&deck);
    return ok;
}

static bool run_mask(const Run *run, const void *given, Error *error) {
    static const Steps steps = {.begin = begin, .work = work};
    const MaskOptions *const options = given;
    Masking masking = {.run = run, .options = with_defaults(*options)};
    const bool ok =
        check_options(options, error) &&
        (options->weights == NULL || map_from_links(options->weights, &masking.map, error)) &&
        parts_filter(run, &steps, &masking, error);
    map_free(&masking.map);
    return ok;
}

static const MaskOptions DEFAULTS = {.rate = NAN, .to_residual = NAN, .uncounted = NAN};

static const Option OPTIONS[] = {
    {"scheme", OPTION_CHOICE, offsetof(MaskOptions, scheme), SCHEME_CHOICES,
     "which cells to hide (default patterns)"},
    {"rate", OPTION_NUMBER, offsetof(MaskOptions, rate), "P",
     "the share of reported cells to hide (default 0.1); for whole, of the series; for origins, of "
     "the hosts (default 0.25)",
     1e-9, 1},
    {"by", OPTION_STRING, offsetof(MaskOptions, by), "COL",
     "the column whose lowest quarter mar draws from"},
    {"weights", OPTION_TABLE, offsetof(MaskOptions, weights), "FILE",
     "the neighbours of each unit, with which block hides contiguous patches of a map"},
    {"before", OPTION_STRING, offsetof(MaskOptions, before), "YEARS",
     "origins hides all before one of these years, which the replicates take in turn (default "
     "2005,2010,2015)"},
    {"replicates", OPTION_COUNT, offsetof(MaskOptions, replicates), "N",
     "how many masked copies (default 1); a stream that has replicates is masked once in each", 1,
     1e7},
    {"to-residual", OPTION_NUMBER, offsetof(MaskOptions, to_residual), "SHARE",
     "move the hidden people, or that share of them, into their host's residual; writes every "
     "series that was ever reported, and the residual rows",
     0, 1, .implied = "1"},
    {"uncounted", OPTION_NUMBER, offsetof(MaskOptions, uncounted), "SHARE",
     "as --to-residual, but that share of the hidden series reaches no residual", 0, 1},
    {"shard", OPTION_SHARD, offsetof(MaskOptions, shard), "K/N",
     "write only replicates K, K + N, K + 2N and so on"},
    {"value", OPTION_STRING, 0, "COLS",
     "the columns to mask (default value); of several, each gets its own status and truth"},
    {0}};

const Operation MASK = {
    .name = "mask",
    .summary = "Hide reported values, and keep them in a truth column for score.",
    .description =
        "The patterns scheme (Marbach 2018) writes only the series with no gap, and gives each the "
        "gaps of a series drawn at random. Of the others, mcar hides cells at random, block one "
        "run in each series or patches of a map, mar cells in the lowest quarter of a column, and "
        "whole entire series. Under origins, some hosts name no origin before some year, and all "
        "their people are residual.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_PANEL | TAKES_SEED,
    .run = run_mask};
