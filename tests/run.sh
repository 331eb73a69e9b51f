#!/usr/bin/env bash
# Runs cmocka programs, and each test_* function of shell files in an empty folder of its own, JOBS
# at a time.
set -uo pipefail

ROOT=$PWD
BIN=$(realpath "$BIN")
MIRROR=$(realpath -m "$MIRROR")
SHARED=$(dirname "$MIRROR")
export ROOT BIN MIRROR SHARED PATH="$BIN:$PATH"
export OMP_WAIT_POLICY=passive
# A sanitizer's finding must not pass for an ordinary error, whose status is 1.
export ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
export TSAN_OPTIONS=abort_on_error=1:halt_on_error=1
unset MAKEFLAGS MAKELEVEL MFLAGS
SCRATCH=$(mktemp -d)
export SCRATCH
trap 'rm -rf "$SCRATCH"' EXIT

# run_program FILE FOLDER, and run_function FILE NAME FOLDER, leave a line for each test in
# FOLDER/outcomes, and print what the reader needs to see.
run_program() {
    local status=0 modules=$BIN/../lib/lacuna
    LD_LIBRARY_PATH=$modules DYLD_FALLBACK_LIBRARY_PATH=$modules "$1" >"$2/log" 2>&1 || status=$?
    sed -n '/ run\.$/q; s/^\[       OK \].*/passed/p; s/^\[  SKIPPED \].*/skipped/p' "$2/log" >"$2/outcomes"
    grep '^\[  SKIPPED \] [^0-9]' "$2/log" | sort -u
    ((status != 0)) || return
    echo failed >>"$2/outcomes"
    echo "FAIL $1"
    grep -v -e '^\[ RUN ' -e '^\[       OK \]' "$2/log"
}

run_function() {
    local status=0 outcome=passed
    mkdir "$3/work"
    (cd "$3/work" && FAULTS=$3/faults bash -euE -o pipefail \
        -c 'source "$ROOT/tests/lib.sh"; source "$0"; "$1"' "$(cd "$ROOT" && realpath "$1")" "$2") \
        >"$3/log" 2>&1 || status=$?
    rm -rf "$3/work"
    [[ ! -e $3/faults ]] || { status=1 && cat "$3/faults" >>"$3/log"; }
    if ((status != 0)) && [[ -n ${LACKS_FORMATS:-} ]] && grep -q 'which this build of lacuna lacks' "$3/log"; then
        outcome=skipped
        echo "SKIP $1 $2: it needs a library that this build is without"
    elif ((status != 0 && status != 77)); then
        outcome=failed
        echo "FAIL $1 $2"
    elif ((status == 77)); then
        outcome=skipped
        echo "SKIP $1 $2: $(tail -n 1 "$3/log")"
    fi
    echo "$outcome" >"$3/outcomes"
    if [[ $outcome == failed || $outcome == passed && -n ${VERBOSE:-} ]]; then
        tail -n 100 "$3/log" | sed 's/^/    /'
    fi
}

# The report is printed in one piece, so that those of two tests do not mingle.
run_one() {
    local folder started=$SECONDS
    folder=$(mktemp -d "$SCRATCH/XXXXXX")
    if [[ $1 == *.sh ]]; then run_function "$1" "$2" "$folder"; else run_program "$1" "$folder"; fi \
        >"$folder/report" </dev/null
    ((SECONDS - started < 10)) || echo "slow $* ($((SECONDS - started)) s)" >>"$folder/report"
    cat "$folder/report"
}
export -f run_program run_function run_one

tests=()
for file; do
    if [[ $file == *.sh ]]; then
        mapfile -t -O "${#tests[@]}" tests < <(sed -n "s|^\(test_[A-Za-z0-9_]*\)().*|$file \1|p" "$file")
    else
        tests+=("$file")
    fi
done
((${#tests[@]} > 0)) || { echo "no tests" && exit 1; }
printf '%s\n' "${tests[@]}" | xargs -L 1 -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" bash -c 'run_one "$@"' run || exit

count() {
    cat "$SCRATCH"/*/outcomes | grep -c "$1"
}
echo "$(count passed) passed, $(count failed) failed, $(count skipped) skipped in $SECONDS s"
(($(count failed) == 0))
