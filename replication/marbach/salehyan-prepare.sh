#!/usr/bin/env bash
# salehyan-prepare.sh FILE PANEL DATA SCALE
# Checks Salehyan's own file. Writes it to DATA with a column that marks micro-states, and the scale
# inside its logarithms to SCALE.
set -euo pipefail
file=$1 panel=$2 data=$3 scale=$4
here=$(dirname "$0")
trap 'rm -f "$data.new" "$scale.new"' EXIT

echo "$file has the SHA-256 $(sha256sum <"$file" | cut -d ' ' -f 1); none is published" >&2
convert-table --quiet --plain --to tsv "$file" |
    LUA_PATH="$here/../../?.lua" lua5.4 "$here/salehyan-prepare.lua" "$file" "$panel" \
        "$here/../../pipeline/territories.tsv" "$scale.new" | gzip -1n >"$data.new"
mv "$scale.new" "$scale"
mv "$data.new" "$data"
