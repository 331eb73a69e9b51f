# shellcheck shell=bash
# For benchmark files, which run top to bottom on one thread. The variables are those of tests/lib.sh.

# shellcheck source=tests/project.sh
source "$ROOT/tests/project.sh"

# Ends this file's benchmarks, visibly.
skip() {
    echo "SKIP $0: $*"
    exit 0
}

# The least wall time of a shell command, over several runs unless it is slow.
best_seconds() {
    local plan shell=none
    # Subtracting a shell's start-up drowns a millisecond in noise, so one runs only where it must.
    [[ $1 != *[\|\<\>\;\&\$\*]* && $1 != [A-Z]*=* ]] || shell=bash
    hyperfine --style none --runs 1 --shell $shell --export-csv .timing.csv --command-name - "$1" 2>.timing.log ||
        { cat .timing.log >&2 && return 1; }
    plan=$(awk -F , 'NR == 2 { print ($2 > 2 ? 0 : $2 > 0.2 ? 2 : 7) }' .timing.csv)
    ((plan == 0)) ||
        hyperfine --style none --runs "$plan" --shell $shell --export-csv .timing.csv --command-name - "$1" 2>/dev/null
    awk -F , 'NR == 2 { print $7 }' .timing.csv
}

# The processor seconds and the peak kB of a shell command.
cost() {
    local TIMEFORMAT='%3U %3S'
    { time command time -f %M -o .memory bash -c "$1" &>.timing.log; } 2>.cost || { tail .timing.log >&2 && return 1; }
    awk -v kb="$(cat .memory)" '{ print $1 + $2, kb }' .cost
}

# The least of 3 to 9 such costs, in about a second.
least_cost() {
    local run started=$SECONDS
    for run in {1..9}; do
        cost "$1"
        ((run < 3 || SECONDS - started < 2)) || break
    done | sort -n | sed -n 1p
}

# bench_row WORK INPUT COMMAND PEER PEER_SECONDS GOAL times our shell command and records the row.
# PEER, PEER_SECONDS and GOAL (the least ratio wanted) may be empty.
bench_row() {
    local seconds
    command time -f '%e %M' -o .memory bash -c "$3" >/dev/null 2>.timing.log || { cat .timing.log >&2 && return 1; }
    # A slow command is timed by that one run.
    seconds=$(awk '$1 > 2 { print $1 }' .memory)
    seconds=${seconds:-$(best_seconds "$3")}
    record_row "$1" "$2" "$seconds $(cut -d ' ' -f 2 .memory)" "${@:4}"
}

# record_row WORK INPUT 'SECONDS KB' PEER PEER_SECONDS GOAL
record_row() {
    [[ $3 == [0-9]*' '[0-9]* ]] || { echo "$1 was not timed" >&2 && return 1; }
    awk -v work="$1" -v input="$2" -v ours="${3% *}" -v kb="${3#* }" -v peer="$4" -v theirs="$5" -v goal="$6" '
        function short(x) { return sprintf(x >= 100 ? "%.0f" : "%.3g", x) }
        BEGIN {
            OFS = "\t"
            ratio = theirs == "" || ours <= 0 ? "" : theirs / ours
            verdict = ratio == "" || goal == "" ? "" : ratio >= goal + 0 ? "met" : "MISSED"
            print work, input, short(ours), short(kb / 1024), peer, theirs == "" ? "" : short(theirs),
                ratio == "" ? "" : short(ratio), goal, verdict
        }' | tee -a "$BENCH_TABLE"
}

# ten_copies PANEL prints copies that share no host or origin, so that a peer has the same work ten times.
ten_copies() {
    awk -F '\t' -v OFS='\t' 'NR == 1 { print; next }
        { for (copy = 0; copy < 10; copy++) print $1 + 10000 * copy, $2 + 10000 * copy, $3, $4, $5 }' "$1" |
        sort -s -n -k1,1
}
