#include "refugees/harmonize.h"
#include "io/cli/cli.h"
#include "io/convert/reshape.h"
#include "io/import/import.h"
#include "refugees/layout.h"

enum { MICROSTATES_KEEP, MICROSTATES_DROP };
enum { ZEROS_DOUBT, ZEROS_KEEP };

static size_t from = FIRST_YEAR;
static size_t to = LAST_YEAR;
static const char *population = "refugees";
static const char *unrwa_path;
static const char *flows_path;
static int codes = STATES_COW;
static int microstates = MICROSTATES_KEEP;
static int zeros = ZEROS_DOUBT;
static StringList assignments;
static bool names;
static const char *ledger_path;

static const OldOption OPTIONS[] = {
    {"from", OPTION_COUNT, &from, "YEAR", "the first year (default: the export's)", 1, 9999},
    {"to", OPTION_COUNT, &to, "YEAR", "the last year (default: the export's)", 1, 9999},
    {"population", OPTION_STRING, &population, "TYPES",
     "sum these, comma-separated: refugees (the default), refugee-like, oip, asylum-seekers, "
     "returned-refugees, idps, returned-idps, ooc, hst"},
    {"unrwa", OPTION_STRING, &unrwa_path, "FILE",
     "add UNRWA's counts of Palestinians in Jordan, Lebanon and Syria"},
    {"flows", OPTION_STRING, &flows_path, "FILE",
     "add the column arrivals, from UNHCR's flow data"},
    {"codes", OPTION_CHOICE, &codes, STATE_CODES_CHOICES,
     "the states of the Correlates of War (the default) or of Gleditsch and Ward, or ISO codes "
     "with no territory folded into another"},
    {"microstates", OPTION_CHOICE, &microstates, "keep|drop",
     "the 24 states with at most 250,000 people in some year since 1989 (default keep)"},
    {"zeros", OPTION_CHOICE, &zeros, "doubt|keep",
     "doubt, the default, makes a 0 missing where the host's residual exceeds its attributed "
     "people in that year"},
    {"assign", OPTION_LIST, &assignments, "NAME=CODE",
     "count this territory as that state in all years; may be repeated"},
    {"names", OPTION_FLAG, &names, NULL, "add the columns host_name and origin_name"},
    {"ledger", OPTION_STRING, &ledger_path, "FILE",
     "list the people who are not in the panel, with the reason", .writes = true},
    {0},
};

static bool check_years(Error *error) {
    return from <= to || error_usage(error, "--from %zu is after --to %zu", from, to);
}

/* Gives the export itself, or `made_long` if it has a column per year; NULL on failure. */
static const Table *with_year_column(const Table *export, Dataset *made_long, Error *error) {
    if (!layout_has_year_columns(export->header)) {
        return export;
    }
    return reshape_long(export, (ColumnNames){0}, made_long, error) ? &made_long->table : NULL;
}

static bool run_harmonize(const Run *run, Error *error) {
    HarmonizeOptions options = {.coverage = {from, to, microstates == MICROSTATES_DROP},
                                .codes = (StateCodes)codes,
                                .doubt_zeros = zeros == ZEROS_DOUBT,
                                .names = names,
                                .assignments = assignments.items,
                                .assignment_count = assignments.count,
                                .observer = run->observer};
    const Destination ledger = {ledger_path, run->output.plain};
    Table export = {0};
    Dataset made_long = {0};
    const Table *rows = NULL;
    Table unrwa = {0};
    Table flows = {0};
    options.flows = flows_path != NULL ? &flows : NULL;
    const bool ok = check_years(error) &&
                    population_set_parse(population, &options.populations, error) &&
                    import_table(run->inputs[0], &export, error) &&
                    (rows = with_year_column(&export, &made_long, error)) != NULL &&
                    (unrwa_path == NULL || import_table(unrwa_path, &unrwa, error)) &&
                    (flows_path == NULL || import_table(flows_path, &flows, error)) &&
                    harmonize(rows, unrwa_path != NULL ? &unrwa : NULL, &options, run->output,
                              ledger_path != NULL ? &ledger : NULL, error);
    table_free(&made_long.table);
    table_free(&export);
    table_free(&unrwa);
    table_free(&flows);
    return ok;
}

int main(int argc, char **argv) {
    const OldTool tool = {
        .name = "harmonize",
        .summary = "Turn a UNHCR export into a grid of hosts, origins and years, with its gaps.",
        .operands = "[EXPORT]",
        .examples = "harmonize query_data.zip -o panel.tsv.gz\n"
                    "harmonize --codes iso3 --names --population refugees,oip population.csv\n"
                    "harmonize --from 1989 --unrwa unrwa.csv --ledger ledger.tsv export.csv",
        .description =
            "EXPORT is any of UNHCR's files of population figures by origin and asylum, as text, "
            "zip, xlsx or R data. The columns written are host, origin, year, value and status. "
            "The status is reported, redacted (1 to 4 people), missing, or residual (an unknown "
            "origin or host, code 9999). Each person read is in the panel or in the ledger.",
        .options = OPTIONS,
        .takes = TAKES_STREAM,
        .files = FILES_ONE,
        .run = run_harmonize};
    return old_cli_main(&tool, argc, argv);
}
