#!/usr/bin/env bash
# score-other.sh REPLICATES SEED [YEARS PANEL]...
# Scores impute-hier and both interpolations under masks of all series, as rows like those of
# subsets.lua.
set -euo pipefail
replicates=$1 seed=$2
shift 2

printf 'masks\tmethod\tsubset\tmetric\tmean\tsd\treplicates\n'
while (($# > 0)); do
    years=$1 panel=$2
    shift 2
    for scheme in mcar block; do
        for method in interp interp-log hier; do
            case $method in
            interp) command=(impute-interp) ;;
            interp-log) command=(impute-interp --log) ;;
            hier) command=(impute-hier --seed "$seed") ;;
            esac
            mask --quiet --plain --scheme "$scheme" --seed "$seed" --replicates "$replicates" "$panel" |
                "${command[@]}" --quiet --plain | score --plain | sed -e 1d -e "s/^/$scheme\t$method\t$years\t/"
        done
    done
done
