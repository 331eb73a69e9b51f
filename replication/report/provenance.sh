#!/usr/bin/env bash
# provenance.sh VERSION COMPILER FILE...
# Lists the versions of what made the results, and the hash of each file: an input if it is in data/.
set -euo pipefail
version=$1 compiler=$2
shift 2
fact() {
    printf '%s\t%s\t%s\n' "$1" "$2" "$3"
}

fact kind name value
commit=$([[ -e .git ]] && git describe --always --dirty 2>/dev/null) || true
fact version lacuna "$version${commit:+, commit $commit}"
fact version Compiler "$($compiler --version | sed -n 1p)"
fact version gnuplot "$(gnuplot --version)"
for library in zlib lua5.4 openblas gdal libarchive; do
    if found=$(pkg-config --modversion $library 2>/dev/null); then fact version $library "$found"; fi
done
for file; do
    hash=$(sha256sum <"$file" | cut -d ' ' -f 1)
    if [[ $file == data/* ]]; then
        fact input "${file#data/}" "$hash"
    else
        fact result "${file#results/}" "$hash"
    fi
done
