#!/usr/bin/env bash
# run-stage.sh NAME COMMAND CONTEXT [COLUMN OPTION]...
# Runs a user's method on the stream on standard input. The command reads plain text without `truth`,
# $CONTEXT lacks the stream's series, and what comes back is checked against what went in.
set -euo pipefail
name=$1 command=$2 context=$3
columns=("${@:4}")
value=value
[[ " ${columns[*]} " =~ \ --value\ ([^ ]+) ]] && value=${BASH_REMATCH[1]}
pipeline=$(realpath "$(dirname "$0")")
internal=${pipeline%/*}/bin/internal
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT

# answer INPUT STREAM runs the command on the input, and prints the stream filled from its output.
answer() {
    local status=0 returned="the output of method $name"
    CONTEXT=${context:+$scratch/context.tsv} bash -o pipefail -c "$command" \
        <"$scratch/$1" >"$scratch/$returned" || status=$?
    if ((status != 0)); then
        echo "method $name: its command failed with status $status: $command" >&2
        return 1
    fi
    (cd "$scratch" && "$internal/stage-check" "${columns[@]}" --method "$name" --returned "$returned" "$2")
}

# Plants values of that size in the replicates around one. Says "far" if the method then fills that
# one far beyond anything that it holds, "near" if not, and nothing if the trial cannot be run.
trial() {
    local script=(env "LUA_PATH=${pipeline%/*}/?.lua" lua5.4 "$pipeline/trial.lua")
    "${script[@]}" plant "$value" "$1" <"$scratch/input.tsv" >"$scratch/trial.tsv"
    [[ -s $scratch/trial.tsv ]] || return 0
    { answer trial.tsv trial.tsv | gzip -dc | "${script[@]}" judge "$value" "$name"; } 2>/dev/null || true
}

cat >"$scratch/stream"
"$internal/stage-input" "${columns[@]}" ${context:+--context "$context" --context-output "$scratch/context.tsv"} \
    "$scratch/stream" -o "$scratch/input.tsv"

# What one replicate hides, the others show, so a method that mixes them would cheat unawares.
if [[ $(trial 1000000) == far && $(trial 0) == near ]]; then
    echo "method $name: it fills one replicate from the values of others, which show what that one" \
        "hides; treat each replicate as a table of its own, by adding replicate to its groups" >&2
    exit 1
fi
answer input.tsv stream
