#!/usr/bin/env bash
# describe.sh simulated WEIGHTS NOTE SEED REPLICATES   prints Table 1
# describe.sh surveyed WEIGHTS NOTE SURVEY             prints Table 2
set -euo pipefail
kind=$1 weights=$2 note=$3
shift 3
here=$(dirname "$0")

describe() {
    "$here/../../bin/internal/autocorrelation" --plain --weights "$weights" --variables "$@"
}

while IFS=$'\t' read -r -a scenario; do
    if [[ $kind == simulated ]]; then
        simulate --config "$here/simulate.lua" --weights "$weights" --rho "${scenario[1]}" \
            --delta "${scenario[2]}" --seed "$1" --replicates "$2" | describe y,x1,x2,x3
    else
        describe "${scenario[1]}" "$1"
    fi | sed "s/^/${scenario[0]}\t/"
done < <(tail -n +2 "$here/$kind.tsv") |
    sed -e $'1s/^[^\t]*/scenario/' -e $'2,${/\tvariable\t/d;}' ${note:+-e $'1s/$/\tnote/' -e $'2,$s/$/\t'"$note/"}
