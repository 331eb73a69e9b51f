#!/usr/bin/env bash
# how-to-get.sh SOURCES FILE... says where the named inputs come from.
set -euo pipefail
echo "These real inputs could not be had. Run make again online, without OFFLINE=1; or put them in"
echo "data/, or in a folder named by MIRROR=:"
while IFS=$'\t' read -r name address _; do
    [[ $address != none ]] || address='(it has no public address)'
    [[ " ${*:2} " != *" $name "* ]] || printf '  %s\n    %s\n' "$name" "$address"
done <"$1"
