# shellcheck shell=bash
# impute-zero, impute-interp, aggregate, mask and score against data.table.

real=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $real ]] || skip "no reference panel"
Rscript -e 'library(data.table); library(R.utils)' >/dev/null 2>&1 || skip "no R with data.table and R.utils"

gzip -dc "$real" >real.tsv
ten_copies real.tsv >tenfold.tsv

# against_r WORK INPUT DESCRIPTION COMMAND, for plain and for gzip.
against_r() {
    gzip -1 -k -f "$2"
    bench_row "$4" "$3, plain" "$4 --quiet $2 -o out.tsv" data.table \
        "$(Rscript "$ROOT/tests/bench/filters.R" "$1" "$2" peer.tsv)" 2
    bench_row "$4" "$3, gzip" "$4 --quiet $2.gz -o out.tsv.gz" data.table \
        "$(Rscript "$ROOT/tests/bench/filters.R" "$1" "$2.gz" peer.tsv.gz)" 3
}

impute-interp --quiet real.tsv -o filled.tsv
against_r zero real.tsv 'real panel' impute-zero
against_r interp real.tsv 'real panel' impute-interp
against_r aggregate filled.tsv 'real panel' 'aggregate --by host,year'

export REPLICATES=200
against_r mask real.tsv 'real panel' "mask --replicates $REPLICATES"
mv out.tsv masked.tsv
impute-interp --quiet masked.tsv -o scored.tsv
against_r interp masked.tsv "$REPLICATES replicates" impute-interp
against_r score scored.tsv "$REPLICATES replicates" score

bench_row impute-interp '10 x real panel, plain' 'impute-interp --quiet tenfold.tsv -o out.tsv' data.table \
    "$(Rscript "$ROOT/tests/bench/filters.R" interp tenfold.tsv peer.tsv)" 2
tr '\t' , <real.tsv >real.csv
bench_row impute-interp 'real panel, CSV' 'impute-interp --quiet real.csv -o out.tsv' data.table \
    "$(Rscript "$ROOT/tests/bench/filters.R" interp real.csv peer.tsv)" 2
