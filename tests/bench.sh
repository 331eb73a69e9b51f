#!/usr/bin/env bash
# Runs each benchmark file in an empty folder, and gathers their rows in results/bench.tsv.
set -euo pipefail

ROOT=$PWD
BIN=$(realpath "$BIN")
MIRROR=$(realpath -m "$MIRROR")
SHARED=$(dirname "$MIRROR")
BENCH_TABLE=$ROOT/results/bench.tsv
export ROOT BIN MIRROR SHARED BENCH_TABLE PATH="$BIN:$PATH"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 R_DATATABLE_NUM_THREADS=1
unset MAKEFLAGS MAKELEVEL MFLAGS OMP_WAIT_POLICY
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p results
printf 'work\tinput\tseconds\tpeak_mb\tpeer\tpeer_seconds\tratio\tgoal\tverdict\n' >"$BENCH_TABLE"
status=0
for file; do
    started=$SECONDS
    mkdir "$scratch/work"
    (cd "$scratch/work" && bash -eu -o pipefail -O inherit_errexit -c 'source "$ROOT/tests/bench/lib.sh"; source "$ROOT/$0"' "$file") ||
        { echo "FAIL $file" && status=1; }
    rm -rf "$scratch/work"
    echo "ran $file in $((SECONDS - started)) s"
done
echo "$(grep -c 'met$' "$BENCH_TABLE") goals met and $(grep -c 'MISSED$' "$BENCH_TABLE") missed in $SECONDS s: see results/bench.tsv"
exit "$status"
