#!/usr/bin/env bash
# Installs those packages of the named groups in packages.tsv that are not there yet. macOS runs
# this with its own bash, which is version 3.
set -euo pipefail
packages=$(dirname "$0")/packages.sh

if [[ $(uname) == Darwin ]]; then
    command -v brew >/dev/null || { echo "setup: install Homebrew first" >&2 && exit 1; }
    "$packages" homebrew "$@" | HOMEBREW_NO_INSTALL_UPGRADE=1 xargs brew install --quiet
    exit
fi

absent=()
for package in $("$packages" debian "$@"); do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) || true
    [[ $status == *installed* && $status != not-* ]] || absent+=("$package")
done
((${#absent[@]} > 0)) || exit 0

if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian, Ubuntu or macOS; install the equivalents of: ${absent[*]}" >&2
    exit 1
fi
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "setup: installing ${absent[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${absent[@]}"
