# shellcheck shell=bash
# impute-joint from file to file, against its peers' draws alone. These are timed on one or two
# draws, of some units, and scaled up.

Rscript -e 'library(Amelia); library(mice)' &>/dev/null || skip "no Amelia or mice"

script=$ROOT/tests/bench/joint.R

# prepare UNITS PERIODS VARIABLES writes panel.tsv, and sets `size` and `fill`.
prepare() {
    Rscript "$script" panel "$@" >panel.tsv
    size="$1 units x $2 periods x $3 variables"
    fill="impute-joint --quiet --threads 1 --unit unit --value $(seq -s , -f v%g "$3") panel.tsv -o out.tsv"
}

# against_peers UNITS DRAWS
against_peers() {
    bench_row "impute-joint, 20 draws" "$size" "$fill --draws 20" "Amelia, scaled up" \
        "$(Rscript "$script" amelia panel.tsv "$@")" 5
    record_row "impute-joint, 20 draws" "$size" "$(tail -n 1 "$BENCH_TABLE" | awk -F '\t' '{ print $3, 1024 * $4 }')" \
        "mice, scaled up" "$(Rscript "$script" mice panel.tsv "$@")" 20
}

# growth UNITS PERIODS VARIABLES compares with ten times the last row, which is a tenth of the size.
growth() {
    local linear
    linear=$(tail -n 1 "$BENCH_TABLE" | awk -F '\t' '{ print 10 * $3 }')
    prepare "$@"
    bench_row impute-joint "$size" "$fill" "10 times a tenth of it" "$linear" 0.7
}

prepare 50 25 8
against_peers 50 4
prepare 200 60 20
against_peers 50 1

prepare 1000 25 8
bench_row impute-joint "$size" "$fill" "" "" ""
growth 10000 25 8
prepare 20 200 5
bench_row impute-joint "$size" "$fill" "" "" ""
growth 20 2000 5
