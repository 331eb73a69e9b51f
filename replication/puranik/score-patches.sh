#!/usr/bin/env bash
# score-patches.sh WEIGHTS SURVEY SEED REPLICATES MAP ID
# Scores ways to fill the survey's variables, with districts hidden at random and in patches, as rows
# like those of replication/beyond/subsets.lua.
set -euo pipefail
weights=$1 survey=$2 seed=$3 replicates=$4 map=$5 id=$6
masked=$(mktemp)
trap 'rm -f "$masked"' EXIT

printf 'masks\tmethod\tsubset\tmetric\tmean\tsd\treplicates\n'
for scheme in mcar block; do
    while IFS=$'\t' read -r scenario variables _; do
        outcome=${variables%%,*} covariates=${variables#*,}
        patches=()
        [[ $scheme == mcar ]] || patches=(--weights "$weights")
        mask --quiet --plain --unit id --value "$outcome" --scheme $scheme "${patches[@]}" --seed "$seed" \
            --replicates "$replicates" "$survey" >"$masked"
        for method in sdm ols default-weights default-map; do
            case $method in
            default-map) options=(--map "$map" --id "$id" --absent drop) ;;
            default-weights) options=(--weights "$weights") ;;
            *) options=(--weights "$weights" --model "$method") ;;
            esac
            impute-spatial --quiet --plain --seed "$seed" --formula "$outcome ~ ${covariates//,/ + }" "${options[@]}" "$masked" |
                score --plain --value "$outcome" | sed -e 1d -e "s/^/$scheme\t$method\t$scenario\t/"
        done
    done < <(tail -n +2 "$(dirname "$0")/surveyed.tsv")
done
