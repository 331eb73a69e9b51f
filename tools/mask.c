#include "evaluate/mask.h"
#include "evaluate/scheme.h"
#include "io/cli/cli.h"

static const double DEFAULT_RATE = 0.1;
static const double MAR_MOST = 0.25;

static MaskOptions mask = {.rate = NAN, .to_residual = NAN, .before = "2005,2010,2015"};

static const OldOption OPTIONS[] = {
    {"scheme", OPTION_CHOICE, &mask.scheme, "patterns|mcar|mar|block|origins",
     "which cells to hide (default patterns)"},
    {"rate", OPTION_NUMBER, &mask.rate, "P",
     "the share of reported cells that mcar, mar and block hide (default 0.1)", 1e-9, 1},
    {"by", OPTION_STRING, &mask.by, "COL", "the column whose lowest quarter mar draws from"},
    {"replicates", OPTION_COUNT, &mask.replicates, "N",
     "how many masked copies (default 1); a stream that has replicates is masked once in each", 1,
     1e7},
    {"to-residual", OPTION_NUMBER, &mask.to_residual, "SHARE",
     "move the hidden people, or that share of them, into their host's residual; writes every "
     "series that was ever reported, and the residual rows",
     0, 1, .implied = "1"},
    {"uncounted", OPTION_NUMBER, &mask.uncounted, "SHARE",
     "that share of the hidden series reaches no residual", 0, 1},
    {"before", OPTION_STRING, &mask.before, "YEARS",
     "origins hides all before one of these years, taken in turn (default 2005,2010,2015)"},
    {"shard", OPTION_SHARD, &mask.shard, "K/N", "write only replicates K, K + N, K + 2N and so on"},
    {0}};

static bool run(const Run *settings, Error *error) {
    if (mask.scheme == SCHEME_PATTERNS && !isnan(mask.rate)) {
        return error_usage(error,
                           "--rate needs --scheme mcar, mar or block; patterns copies real gaps");
    }
    if ((mask.scheme == SCHEME_MAR) != (mask.by != NULL)) {
        return error_usage(error, "--scheme mar and --by go together");
    }
    if (isnan(mask.to_residual) && (mask.scheme == SCHEME_ORIGINS || mask.uncounted > 0)) {
        mask.to_residual = 1;
    }
    if (mask.scheme == SCHEME_ORIGINS && isnan(mask.rate)) {
        mask.rate = 0.25;
    }
    mask.rate = isnan(mask.rate) ? DEFAULT_RATE : mask.rate;
    if (mask.scheme == SCHEME_MAR && mask.rate > MAR_MOST) {
        return error_usage(error, "mar draws from a quarter of the rows, so --rate is at most %g",
                           MAR_MOST);
    }
    return mask_stream(settings, &mask, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "mask",
        .summary = "Hide reported values, and keep them in a truth column for score.",
        .examples = "mask --replicates 500 panel.tsv.gz | impute-interp | score\n"
                    "mask --scheme mcar --rate 0.1 --unit country --value gdp gdp.csv\n"
                    "mask --scheme mar --by x1 --rate 0.2 --unit id --value y districts.csv",
        .description =
            "The patterns scheme (Marbach 2018) writes only the series with no gap, and gives each "
            "the gaps of a series drawn at random. The others write every row: mcar hides cells at "
            "random, block one run in each series, and mar cells in the lowest quarter of a "
            "column. All three leave every series in time one value.",
        .options = OPTIONS,
        .takes = TAKES_PANEL | TAKES_SEED,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
