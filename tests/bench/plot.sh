# shellcheck shell=bash
# plot-filled against ggplot2, from the file to a PDF of the same twelve series.

[[ -e $MIRROR/unhcr-2025-population.rda ]] || skip "no real input"
command -v gnuplot >/dev/null || skip "no gnuplot"
harmonize --quiet --from 1989 --names "$MIRROR/unhcr-2025-population.rda" | impute-hier --quiet -o filled.tsv

in_r=
if Rscript -e 'library(ggplot2); library(data.table)' &>/dev/null; then
    in_r=$(Rscript "$ROOT/tests/bench/plot.R" filled.tsv)
fi
bench_row plot-filled '12 series of the real panel' 'plot-filled --quiet filled.tsv -o ours.pdf' \
    'data.table + ggplot2' "$in_r" 2
