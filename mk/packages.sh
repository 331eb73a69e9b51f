#!/usr/bin/env bash
# packages.sh debian|homebrew|conda GROUP... prints that system's packages in those groups.
set -euo pipefail
while read -r group debian homebrew conda; do
    case $1 in
    debian) package=$debian ;;
    homebrew) package=$homebrew ;;
    conda) package=$conda ;;
    esac
    [[ " ${*:2} " != *" $group "* || $package == - ]] || echo "$package"
done <"$(dirname "$0")/packages.tsv"
