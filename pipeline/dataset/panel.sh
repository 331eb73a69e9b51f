#!/usr/bin/env bash
# panel.sh EXPORT UNRWA FLOWS CODES FIRST_YEAR BUILD FILES
# Writes into BUILD the panel of all years, UNRWA's last year if the export goes past it, and the
# --where that keeps the published rows; and into FILES the ledger and the states that UNHCR never
# counts. FLOWS may be empty.
set -euo pipefail
export_file=$1 unrwa=$2 flows=$3 codes=$4 first_year=$5 build=$6 files=$7
scripts=$(dirname "$0")

last_year=$(harmonize --quiet -- "$export_file" | aggregate --plain --by year | tail -n 1 | cut -f 1)
convert-table --plain -- "$unrwa" |
    lua5.4 "$scripts/carry-unrwa.lua" "$last_year" "$build/unrwa-end" >"$build/unrwa.tsv"
options=(--codes "$codes" --unrwa "$build/unrwa.tsv")

harmonize "${options[@]}" --from "$first_year" --ledger "$files/ledger.tsv" -o "$build/grid.tsv.gz" -- "$export_file"
aggregate --by host,year -o "$build/states.tsv" "$build/grid.tsv.gz"
convert-table --plain --where 'status ~= "missing"' "$build/grid.tsv.gz" |
    lua5.4 "$scripts/left-out.lua" "$codes" "$build/states.tsv" - >"$files/left-out.tsv"
lua5.4 "$scripts/published.lua" "$first_year" "$files/left-out.tsv" >"$build/published"

harmonize --quiet "${options[@]}" ${flows:+--flows "$flows"} -o "$build/panel.tsv.gz" -- "$export_file"
