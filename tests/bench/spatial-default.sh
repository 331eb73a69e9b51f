# shellcheck shell=bash
# Our times are of the whole process, files in and out; the peers' are of their fits alone.

Rscript -e 'library(gstat); library(mgcv)' 2>/dev/null || skip 'no R packages gstat and mgcv'

fill='impute-spatial --quiet --plain --coords x,y points.tsv -o filled.tsv --formula'
default="$fill 'z ~ a + b'"
counts="$fill 'count ~ a + b + offset(log(people))'"
times() { awk "BEGIN { print $1 * $2 }"; }

# A small map takes less time than starting a process, so it is filled many times over.
while read -r units copies; do
    read -r gstat mgcv < <(Rscript "$ROOT/tests/bench/spatial-kriging.R" "$units" "$copies" peers)
    input="$units synthetic points, $copies times"
    bench_row 'impute-spatial' "$input" "$default" 'gstat (variogram and kriging)' "$(times "$gstat" "$copies")" 10
    bench_row 'impute-spatial, Poisson' "$input" "$counts" 'mgcv (negative binomial)' "$(times "$mgcv" "$copies")" 10
done <<<$'300 50\n3000 5'

for units in 10000 100000; do
    Rscript "$ROOT/tests/bench/spatial-kriging.R" $units 1
    bench_row 'impute-spatial' "$units synthetic points" "$default" '' '' ''
    bench_row 'impute-spatial, Poisson' "$units synthetic points" "$counts" '' '' ''
done
