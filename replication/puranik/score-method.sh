#!/usr/bin/env bash
# score-method.sh WEIGHTS SURVEY SEED REPLICATES SHARD [NAME FILTER]...
# Runs each method, a shell command from stream to stream, in every scenario and at every rate, and
# prints the scores of each replicate under the label NAME:SCENARIO:RATE. Each method sees
# the columns y, x1, x2..., and finds the map in $WEIGHTS and the model in $FORMULA.
set -euo pipefail
export WEIGHTS=$1 FORMULA
survey=$2 seed=$3 replicates=$4 shard=$5
methods=("${@:6}")
here=$(dirname "$0")
mapfile -t rates <"$here/rates.txt"
complete=$(mktemp) masked=$(mktemp)
trap 'rm -f "$complete" "$masked"' EXIT

# score_rates SCENARIO [MASK OPTION]...
score_rates() {
    local rate i
    FORMULA=$(head -n 1 "$complete" | sed 's/.*\ty\t/y ~ /; s/\t/ + /g')
    for rate in "${rates[@]}"; do
        mask --quiet --plain --config "$here/mask.lua" --seed "$seed" --rate "$rate" "${@:2}" "$complete" >"$masked"
        for ((i = 0; i < ${#methods[@]}; i += 2)); do
            bash -o pipefail -c "${methods[i + 1]}" <"$masked" |
                score --plain --value y --per-replicate --label "${methods[i]}:$1:$rate"
        done
    done
}

{
    while IFS=$'\t' read -r scenario rho delta _; do
        simulate --config "$here/simulate.lua" --weights "$WEIGHTS" --rho "$rho" --delta "$delta" \
            --seed "$seed" --replicates "$replicates" --shard "$shard" --plain >"$complete"
        score_rates "$scenario"
    done < <(tail -n +2 "$here/simulated.tsv")

    while IFS=$'\t' read -r scenario variables _; do
        LUA_PATH="$here/../../?.lua" lua5.4 "$here/survey-model.lua" "$survey" "$variables" >"$complete"
        score_rates "$scenario" --replicates "$replicates" --shard "$shard"
    done < <(tail -n +2 "$here/surveyed.tsv")
} | sed $'2,${/^method\t/d;}'
