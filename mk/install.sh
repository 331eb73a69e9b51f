#!/usr/bin/env bash
# install.sh install|uninstall VERSION BIN TOOL...
# Takes PREFIX, DESTDIR and LIBRARIES (files beside BIN) from the environment. It writes nothing in
# the source tree, so that `sudo make install` leaves no file of root's there.
set -euo pipefail
action=$1 version=$2 bin=$3
tools=("${@:4}")
: "${PREFIX?}" "${DESTDIR?}" "${LIBRARIES?}"
prefix=$(realpath --canonicalize-missing --no-symlinks -- "${PREFIX/#\~\//$HOME/}/")
root=${DESTDIR/#\~\//$HOME/}${prefix%/}
manifest=$root/share/lacuna/installed-files
umask 022
shopt -s nullglob

# put MODE PATH: standard input becomes that file under the prefix.
put() {
    echo "$2" >>"$manifest"
    mkdir -p "$(dirname "$root/$2")"
    rm -f "$root/$2"
    cat >"$root/$2"
    chmod "$1" "$root/$2"
}

pkg_config_file() {
    echo "prefix=${prefix%/}" | sed "s/[[:space:]\"'#\\]/\\\\&/g"
    cat <<END
Name: lacuna
Description: Fill the gaps in panel and map data
Version: $version
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/lib -Wl,-rpath,\${prefix}/lib -llacuna
END
}

# Tools have short names, and another package's program may have the same one.
refuse_to_replace_others() {
    local tool
    for tool in "${tools[@]}"; do
        [[ -e $root/bin/$tool ]] || continue
        ! grep -qsx "bin/$tool" "$manifest" || continue
        echo "install: $root/bin/$tool is there already and is not lacuna's; remove it, or choose another PREFIX" >&2
        exit 1
    done
}

install_all() {
    local tool file
    mkdir -p "$(dirname "$manifest")"
    for tool in "${tools[@]}"; do
        put 755 "bin/$tool" <"$bin/$tool"
        "$bin/$tool" --help | lua5.4 mk/describe.lua man "$version" "${prefix%/}/share/doc/lacuna" "${tools[@]}" |
            put 644 "share/man/man1/$tool.1"
        "$bin/$tool" --help | lua5.4 mk/describe.lua completion | put 644 "share/bash-completion/completions/$tool"
    done
    for file in $LIBRARIES; do put 755 "lib/${file#*lib/}" <"$file"; done
    put 644 include/lacuna.h <common/lacuna.h
    pkg_config_file | put 644 lib/pkgconfig/lacuna.pc
    for file in pipeline/*.tsv; do put 644 "share/lacuna/${file#*/}" <"$file"; done
    find LICENSE CITATION.cff ./*.md docs examples -type f | while IFS= read -r file; do
        put 644 "share/doc/lacuna/${file#./}" <"$file"
    done
}

uninstall_all() {
    [[ -e $manifest ]] || return 0
    local file
    while IFS= read -r file; do rm -f "$root/$file"; done <"$manifest"
    rm "$manifest"
    find "$root"/{include,lib,share,share/doc}/lacuna -depth -type d -empty -delete 2>/dev/null || true
}

if [[ $action == install ]]; then
    refuse_to_replace_others
    uninstall_all
    install_all
    echo "Installed ${#tools[@]} tools in $root/bin."
    [[ -n $DESTDIR || :$PATH: == *":$root/bin:"* ]] ||
        echo "To call them by name: export PATH=$(printf %q "$root/bin"):\$PATH"
elif [[ -e $manifest ]]; then
    uninstall_all
else
    echo "uninstall: lacuna is not installed in $root; give the PREFIX that it was installed with"
fi
