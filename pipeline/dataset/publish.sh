#!/usr/bin/env bash
# publish.sh CODES BUILD OUTPUT <STREAM
# Keeps the published years and states of a filled stream, and marks the carried counts.
set -euo pipefail
codes=$1 build=$2 output=$3

if [[ -s $build/unrwa-end ]]; then
    convert-table --plain --where "$(<"$build/published")" |
        lua5.4 "$(dirname "$0")/mark-carried.lua" "$codes" "$(<"$build/unrwa-end")" >"$build/marked.$$"
    convert-table "$build/marked.$$" -o "$output"
    rm "$build/marked.$$"
else
    convert-table --where "$(<"$build/published")" -o "$output"
fi
