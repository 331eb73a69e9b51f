#include "io/cli/cli.h"
#include "io/text/aligned.h"
#include "regress/regress.h"

#include <unistd.h>

typedef struct {
    Output output;
    double level;
} Terminal;

static bool show(Output *output, const Table *results, Error *error) {
    Buffer text = {0};
    aligned_results(results, ((const Terminal *)output)->level, &text);
    const bool ok = writer_save((Destination){.plain = true}, &text, error);
    buffer_free(&text);
    return ok;
}

static bool fit(const Run *run, const Files *files, void *options, Error *error) {
    Terminal terminal = {{show}, regress_level(options)};
    Run own = *run;
    if (files->output.path == NULL && !files->output.plain && isatty(STDOUT_FILENO)) {
        own.out = &terminal.output;
    }
    return PROBIT_REPLICATE.run(&own, options, error);
}

int main(int argc, char **argv) {
    static const Tool tool = {
        &PROBIT_REPLICATE,
        "probit-replicate --formula 'foreign ~ weight + mpg' --robust auto.dta\n"
        "probit-replicate --formula 'war ~ logref1 * democracy' --dyadic ccode1,ccode2 "
        "--margins logref1 dyads.csv\n"
        "probit-replicate --formula 'war ~ logref1 + logref2' --where 'year >= 1989' "
        "--stocks draws.tsv.gz --cluster dyad dyads.csv",
        .run = fit, .needs_much_memory = true};
    return cli_main(&tool, argc, argv);
}
