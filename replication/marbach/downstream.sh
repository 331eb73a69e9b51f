#!/usr/bin/env bash
# downstream.sh PANEL REPLICATES SEED K/N EFFECT...
# For one shard of the paper's masks, draws a synthetic outcome on the true stocks with each effect,
# and estimates the effect by each route.
set -euo pipefail
panel=$1 replicates=$2 seed=$3 shard=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
disputes=$(dirname "$(command -v probit-replicate)")/internal/synthetic-disputes

# estimate ROUTE TERM [OPTION]... fits the data on standard input.
estimate() {
    probit-replicate --quiet --plain --cluster dyad --formula "mzinit_lead ~ $2 + contig" "${@:3}" |
        lua5.4 replication/marbach/table2-tables.lua estimates "$effect" "$1" "$2"
}

# outcome STOCKS
outcome() {
    "$disputes" --plain --seed "$seed" --hosted "$effect" --sent 0 "$work/$1"
}

mask --quiet --seed "$seed" --replicates "$replicates" --shard "$shard" "$panel" -o "$work/masked"
impute-zero --quiet "$work/masked" -o "$work/zero"
impute-interp --quiet "$work/masked" -o "$work/interp"
impute-hier --quiet --seed "$seed" --context "$panel" "$work/masked" -o "$work/hier"
impute-hier --quiet --seed "$seed" --context "$panel" --draws 20 "$work/masked" -o "$work/draws"
printf 'effect\troute\treplicate\testimate\tstd_error\tlower\tupper\n'
for effect; do
    outcome zero >"$work/data"
    estimate true-stocks true1 <"$work/data"
    estimate zero logref1 <"$work/data"
    outcome interp | estimate interp logref1
    outcome hier | estimate hier-medians logref1
    outcome draws | estimate rubin logref1
    estimate stock-draws logref1 --stocks "$work/draws" --save "$work/saved" <"$work/data"
    estimate saved-column logref1 <"$work/saved"
done
