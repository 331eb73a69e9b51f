#!/usr/bin/env bash
# Prints Figure 1's data from a UNHCR export: people by year and category, and the share of refugees
# whose origin is unknown.
# usage: figure1-data.sh EXPORT
set -euo pipefail

export_file=${1:?usage: figure1-data.sh EXPORT}
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The release of August 2017 has one count of -1 asylum-seekers, which harmonize would refuse.
if grep -qIE ',-1(,|.?$)' "$export_file"; then
    sed -E 's/,-1(,|\r?$)/,-\1/' "$export_file" >"$scratch/export.csv"
    export_file=$scratch/export.csv
fi

# Everyone read is in the panel or in the ledger.
for category in refugees asylum-seekers returned-refugees; do
    harmonize --quiet --plain --codes iso3 --population $category --ledger "$scratch/$category-ledger.tsv" \
        "$export_file" | grep -vw missing >"$scratch/$category-panel.tsv"
done
LUA_PATH="$here/../../?.lua" lua5.4 "$here/tables.lua" figure1 "$scratch"
