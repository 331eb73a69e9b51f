#!/usr/bin/env bash
# help.sh MAKEFILE... prints each target and each setting whose line has a "##" comment.
set -euo pipefail

# list WIDTH PATTERN MAKEFILE...: the pattern's two groups are a name and its help.
list() {
    grep -h '## ' "${@:3}" | while IFS= read -r line; do
        [[ ! $line =~ $2 ]] || printf "  %-$1s %s\n" "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
    done
}

echo Targets:
list 14 '^([a-z-]+):.* ## (.*)' "$@"
printf '\n%s\n' "Settings, as in 'make all REPLICATES=20':"
list 24 "^## ([A-Z][A-Za-z_]*='[^']*'|[A-Z][A-Za-z_]*=[^ ']*) (.*)" "$@"
