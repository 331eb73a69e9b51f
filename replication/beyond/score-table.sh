#!/usr/bin/env bash
# score-table.sh REPLICATES SEED TABLE VARIABLES
# Scores the imputers on a table of states and years with several variables, as rows like those of
# subsets.lua, with a subset for each variable.
set -euo pipefail
replicates=$1 seed=$2 table=$3 variables=$4
key=(--quiet --plain --unit ccode)

# by_column COMMAND... fills one variable after another.
by_column() {
    local rest=$1
    shift
    if [[ $rest == *,* ]]; then
        "$@" "${key[@]}" --value "${rest%%,*}" | by_column "${rest#*,}" "$@"
    else
        "$@" "${key[@]}" --value "$rest"
    fi
}

printf 'masks\tmethod\tsubset\tmetric\tmean\tsd\treplicates\n'
for scheme in mcar block; do
    for method in interp hier joint; do
        mask "${key[@]}" --value "$variables" --scheme $scheme --seed "$seed" --replicates "$replicates" "$table" |
            case $method in
            interp) by_column "$variables" impute-interp ;;
            hier) by_column "$variables" impute-hier --seed "$seed" ;;
            joint) impute-joint "${key[@]}" --value "$variables" --seed "$seed" ;;
            esac | score --plain --label $method | sed -e 1d -e "s/^/$scheme\t/"
    done
done
