# shellcheck shell=bash
# `make puranik` runs with 100 replicates, in a copy of the project: all methods, the tables and the figures.
# R's time is for the paper's six methods alone, scaled up from a sample of replicates.

has_r=$(Rscript -e 'library(spatialreg); library(data.table); cat("yes")' 2>/dev/null || true)

# in_r FACTOR ARGUMENT... prints that multiple of the R script's seconds.
in_r() {
    [[ -z $has_r ]] || Rscript "$ROOT/tests/bench/puranik.R" "${@:2}" | awk -v factor="$1" '{ print factor * $1 }'
}

copy_project
study="make -s puranik OFFLINE=1 MIRROR=${MIRROR@Q}"
folder=results/$([[ -e $MIRROR/ahs-districts.csv ]] || echo synthetic/)puranik
bash -c "${study/puranik/$folder/districts.gal $folder/survey.tsv}" &>log || { cat log && exit 1; }
cp "$folder"/{districts.gal,survey.tsv} .
input=$([[ $folder == */synthetic/* ]] && echo '284 synthetic districts' || echo '284 districts')

bench_row simulate "$input, 1000 times" \
    "simulate --weights districts.gal --rho 0.8 --delta 0.6 --replicates 1000 -o simulated.tsv" \
    'R, data.table' "$(in_r 1 simulate districts.gal 1000)" 2

bench_row 'make puranik' "$input, 30 conditions, 100 replicates" \
    "rm -rf results build/shards && taskset -c 0 $study REPLICATES=100" \
    'spatialreg (from 18 data sets)' "$(in_r 500 study districts.gal survey.tsv)" 100
