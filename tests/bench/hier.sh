# shellcheck shell=bash
# impute-hier and reconcile from file to file, against their peers' fitting alone on a sample of series.

panel=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $panel ]] || skip "no reference panel"
Rscript -e 'library(glmnet); library(data.table)' &>/dev/null || skip "no glmnet or data.table"

kalman="StructTS + KalmanSmooth"
kalman_seconds() {
    Rscript "$ROOT/tests/bench/hier.R" 1000 "$1"
}

fill="impute-hier --quiet --threads 1"
bound="reconcile --quiet --threads 1"
gzip -dc "$panel" >real.tsv
real=$(kalman_seconds real.tsv)
bench_row impute-hier "real panel, gzip to gzip" "$fill ${panel@Q} -o hier.tsv.gz" "$kalman" "$real" 50
bench_row impute-hier "real panel, plain" "$fill real.tsv -o hier.tsv" "$kalman" "$real" 50
bench_row reconcile "real panel, plain" "$bound hier.tsv -o out.tsv" "" "" ""
bench_row "impute-hier | reconcile" "real panel, gzip to gzip" "$fill ${panel@Q} | $bound -o out.tsv.gz" cv.glmnet \
    "$(Rscript "$ROOT/tests/bench/lasso.R" 200 "$panel")" 30
bench_row "impute-hier | reconcile" "real panel, 20 draws" "$fill --draws 20 ${panel@Q} | $bound | cat" "" "" ""

awk -F '\t' 'NR == 1 || $1 == 200' real.tsv >small.tsv
bench_row impute-hier "one host of the real panel" "$fill small.tsv -o out.tsv" "$kalman" "$(kalman_seconds small.tsv)" 50

ten_copies real.tsv >tenfold.tsv

bench_row impute-hier "10 copies of the real panel" "$fill tenfold.tsv -o hier.tsv" "$kalman" \
    "$(awk -v seconds="$real" 'BEGIN { print 10 * seconds }')" 50
bench_row reconcile "10 copies of the real panel" "$bound hier.tsv -o out.tsv" "" "" ""

mask --quiet --replicates 100 "$panel" -o masked.tsv.gz
mask --quiet --replicates 1 "$panel" -o first.tsv
stream="--context ${panel@Q} masked.tsv.gz | cat"
bench_row impute-hier "100 masked replicates" "$fill $stream" "$kalman" \
    "$(kalman_seconds first.tsv | awk '{ print 100 * $1 }')" 50
bench_row "impute-hier, 2 threads" "100 masked replicates" "impute-hier --quiet --threads 2 $stream" \
    "1 thread" "$(tail -n 1 "$BENCH_TABLE" | cut -f 3)" 1.7
