#!/usr/bin/env bash
# downstream.sh PANEL REPLICATES SEED K/N hier|reconciled EFFECT...
# For one shard of the paper's masks, draws a synthetic outcome on the true stocks with each effect,
# and estimates the effect by each route. For `reconciled`, the hidden people go to the residual.
set -euo pipefail
panel=$1 replicates=$2 seed=$3 shard=$4 imputer=$5
shift 5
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
    "$disputes" --plain --seed "$seed" --hosted "$effect" --sent 0 --least "$least" "$work/$1"
}

# fill [OPTION OF impute-hier]...
if [[ $imputer == reconciled ]]; then
    least=1000 moved=(--to-residual)
    fill() { impute-hier --quiet --seed "$seed" "$@" "$work/masked" | reconcile --quiet --seed "$seed"; }
else
    least=1 moved=()
    fill() { impute-hier --quiet --seed "$seed" --context "$panel" "$@" "$work/masked"; }
fi

mask --quiet --seed "$seed" --replicates "$replicates" --shard "$shard" "${moved[@]}" "$panel" -o "$work/masked"
impute-zero --quiet "$work/masked" -o "$work/zero"
impute-interp --quiet "$work/masked" -o "$work/interp"
fill | cat >"$work/hier" # through a pipe, so that no time goes into packing it
fill --draws 20 | cat >"$work/draws"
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
