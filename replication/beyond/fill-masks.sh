#!/usr/bin/env bash
# fill-masks.sh FOLDER PANEL SEED REPLICATES METHODS [MASK OPTION]...
# Writes FOLDER/METHOD.tsv for each of the methods: the masked cells, as it filled them.
set -euo pipefail
folder=$1 panel=$2 seed=$3 replicates=$4 methods=$5
shift 5
# The paper's masks, which need no option, write only the complete series.
context=$([[ $# -gt 0 ]] || echo "$panel")
trap 'rm -f "$folder"/{masked,filled}' EXIT

# keep METHOD
keep() {
    convert-table --quiet --where 'truth ~= nil' -o "$folder/$1.tsv"
}

mask --quiet --plain --seed "$seed" --replicates "$replicates" "$@" "$panel" >"$folder/masked"
for method in $methods; do
    case $method in
    interp) impute-interp --quiet --plain "$folder/masked" | tee "$folder/filled" ;;
    hier-alone) impute-hier --quiet --plain --seed "$seed" "$folder/masked" ;;
    hier) impute-hier --quiet --plain --seed "$seed" ${context:+--context "$context"} "$folder/masked" | tee "$folder/filled" ;;
    *+reconcile) reconcile --quiet --plain "$folder/filled" ;; # it follows its imputer in the list
    carry)
        convert-table --quiet --plain --where 'truth ~= nil or value ~= nil' "$folder/masked" |
            lua5.4 replication/beyond/carry.lua
        ;;
    esac | keep "$method"
done
