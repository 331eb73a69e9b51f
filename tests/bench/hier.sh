# shellcheck shell=bash
# impute-hier and reconcile from file to file, against a loop of cv.glmnet, which is timed on a sample of series.

panel=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $panel ]] || skip "no reference panel"
Rscript -e 'library(glmnet); library(data.table)' &>/dev/null || skip "no glmnet or data.table"

fill="impute-hier --quiet --threads 1"
bound="reconcile --quiet --threads 1"
bench_row impute-hier "real panel, gzip to gzip" "$fill ${panel@Q} -o hier.tsv.gz" "" "" ""
bench_row "impute-hier | reconcile" "real panel, gzip to gzip" "$fill ${panel@Q} | $bound -o out.tsv.gz" cv.glmnet \
    "$(Rscript "$ROOT/tests/bench/lasso.R" 200 "$panel")" 100
bench_row "impute-hier | reconcile" "real panel, 20 draws" "$fill --draws 20 ${panel@Q} | $bound | cat" "" "" ""

mask --quiet --replicates 100 "$panel" -o masked.tsv.gz
stream="--context ${panel@Q} masked.tsv.gz | cat"
bench_row impute-hier "100 masked replicates" "$fill $stream" "" "" ""
bench_row "impute-hier, 2 threads" "100 masked replicates" "impute-hier --quiet --threads 2 $stream" \
    "1 thread" "$(tail -n 1 "$BENCH_TABLE" | cut -f 3)" 1.7
