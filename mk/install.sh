#!/usr/bin/env bash
# install.sh install|uninstall BIN LIBRARY PKG_CONFIG_FILE TOOL...
# Takes PREFIX and DESTDIR from the environment. It writes nothing in the source tree, so that
# `sudo make install` leaves no file of root's there.
set -euo pipefail
action=$1 bin=$2 library=$3 pkg_config=$4
tools=("${@:5}")
: "${PREFIX?}" "${DESTDIR?}"
prefix=$(realpath --canonicalize-missing --no-symlinks -- "${PREFIX/#\~\//$HOME/}/")
root=${DESTDIR/#\~\//$HOME/}${prefix%/}
manifest=$root/share/lacuna/installed-files
umask 022
shopt -s nullglob

# put MODE PATH: standard input becomes that file under the prefix.
put() {
    echo "$2" >>"$manifest"
    install -D --mode "$1" /dev/stdin "$root/$2"
}

# put_all FOLDER FILE...
put_all() {
    printf '%s\n' "${@:2}" | sed "s|.*/||; s|^|$1/|" >>"$manifest"
    install -D --mode 644 --target-directory "$root/$1" "${@:2}"
}

man_page() {
    local summary others
    summary=$("$bin/$1" --help | awk '!NF { past = 1 } NR > 1 && !past' | paste -sd ' ')
    summary=${summary%.}
    others=$(printf '%s\n' "${tools[@]}" | grep -vx -- "$1" | sed 's/.*/\\fB\\%&\\fR(1),/; $s/,$//')
    help2man --no-info --name "${summary,}" --help-option '--help | awk -f mk/man-help.awk' \
        --include <(printf '[SEE ALSO]\n%s\n.PP\nThe manual is in %s.\n' "$others" "${prefix%/}/share/doc/lacuna") \
        "$bin/$1" | sed -E -f mk/man-polish.sed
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
    local tool folder file
    install -D --mode 644 /dev/null "$manifest"
    for tool in "${tools[@]}"; do
        put 755 "bin/$tool" <"$bin/$tool"
        man_page "$tool" | put 644 "share/man/man1/$tool.1"
        "$bin/$tool" --help | awk -f mk/completion.awk | put 644 "share/bash-completion/completions/$tool"
    done
    put_all lib "$library"
    for folder in $(dirname common/*/*.h common/*/*/*.h | sort -u); do put_all "include/lacuna/${folder#*/}" "$folder"/*.h; done
    { echo "prefix=${prefix%/}" | sed "s/[[:space:]\"'#\\]/\\\\&/g" && cat "$pkg_config"; } | put 644 lib/pkgconfig/lacuna.pc
    put_all share/lacuna pipeline/*.tsv
    put_all share/doc/lacuna LICENSE CITATION.cff ./*.md
    while IFS= read -r file; do
        put 644 "share/doc/lacuna/$file" <"$file"
    done < <(find docs examples -type f)
}

uninstall_all() {
    [[ -e $manifest ]] || return 0
    (cd "$root/" && xargs -r -d '\n' rm -f --) <"$manifest"
    rm "$manifest"
    find "$root"/{include,share,share/doc}/lacuna -depth -type d -empty -delete 2>/dev/null || true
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
