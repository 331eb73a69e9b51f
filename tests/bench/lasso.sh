# shellcheck shell=bash
# impute-lasso from file to file, against its peers' fitting alone on a random sample of series.

panel=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $panel ]] || skip "no reference panel"
Rscript -e 'library(glmnet); library(data.table)' &>/dev/null || skip "no glmnet or data.table"

# glmnet_seconds SAMPLE PANEL [CONTEXT]
glmnet_seconds() {
    Rscript "$ROOT/tests/bench/lasso.R" "$@"
}

fill="impute-lasso --quiet --threads 1"
real=$(glmnet_seconds 400 "$panel")
bench_row impute-lasso "real panel, gzip to a pipe" "$fill ${panel@Q} | cat" cv.glmnet "$real" 250
bench_row impute-lasso "real panel, gzip to gzip" "$fill ${panel@Q} -o out.tsv.gz" cv.glmnet "$real" 250
gzip -dc "$panel" >real.tsv
bench_row impute-lasso "real panel, plain" "$fill real.tsv -o out.tsv" cv.glmnet "$real" 250
if [[ -n $PEERS ]]; then
    bench_row impute-lasso "real panel, gzip to gzip" "$fill ${panel@Q} -o out.tsv.gz" LassoLarsCV \
        "$("$PEERS/bin/python" "$ROOT/tests/bench/lasso.py" problems.bin)" 2
fi

ten_copies real.tsv | gzip -1 >tenfold.tsv.gz

bench_row impute-lasso "10 copies of the real panel" "$fill tenfold.tsv.gz -o out.tsv.gz" cv.glmnet \
    "$(awk -v seconds="$real" 'BEGIN { print 10 * seconds }')" 250

awk -F '\t' 'NR == 1 || $1 == 200' real.tsv >small.tsv
bench_row impute-lasso "one host of the real panel" "$fill small.tsv -o out.tsv" cv.glmnet \
    "$(glmnet_seconds 60 small.tsv)" 100

awk -v OFS='\t' 'BEGIN { srand(1); print "host", "origin", "year", "value", "status"
    for (t = 0; t < 400; t++) shared[t] = shared[t - 1] + rand() - 0.5
    for (origin = 2; origin <= 101; origin++) for (t = own = 0; t < 400; t++) {
        own = 0.9 * own + rand() - 0.5
        print 1, origin, t, rand() < 0.1 ? "\tmissing" : int(exp(6 + own + shared[t] * origin / 400)) "\treported"
    } }' >long.tsv
bench_row impute-lasso "synthetic, 100 series of 400 periods" "$fill long.tsv -o out.tsv" cv.glmnet \
    "$(glmnet_seconds 30 long.tsv)" 2

mask --quiet --replicates 500 "$panel" -o masked.tsv.gz
mask --quiet --replicates 1 "$panel" -o first.tsv
stream="--context ${panel@Q} masked.tsv.gz | cat"
bench_row impute-lasso "500 masked replicates" "$fill $stream" cv.glmnet \
    "$(glmnet_seconds 120 first.tsv "$panel" | awk '{ print 500 * $1 }')" 250
bench_row "impute-lasso, 2 threads" "500 masked replicates" "impute-lasso --quiet --threads 2 $stream" \
    "1 thread" "$(tail -n 1 "$BENCH_TABLE" | cut -f 3)" 1.7

for series in 10000 100000; do
    awk -v series=$series 'BEGIN { print "id,year,value"
        for (i = 1; i <= series; i++) for (t = 1; t <= 5; t++) print i "," t "," (t == 1 + i % 5 ? "" : int(1000 * rand())) }' >short.csv
    bench_row impute-lasso "synthetic, $series series of 5 periods" "$fill --unit id short.csv -o out.tsv" '' '' ''
done
