# shellcheck shell=bash
# make install, uninstall and dist, and what a user does with an installed lacuna.

need_normal_build() {
    [[ $BIN -ef $ROOT/bin ]] || skip 'only the normal build is installed'
}

project_make() {
    make --silent -C "$ROOT" "$@"
}

test_the_installed_tools_library_and_help() {
    need_normal_build
    local prefix=$PWD/my\ prefix source tool
    project_make install PREFIX="$prefix" >/dev/null
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    for source in "$ROOT"/tools/*.c; do
        tool=$(basename "$source" .c)
        "$tool" --help | sed -n '/^Options:/,/^$/p' | grep -oP '^  (-o, )?\K--[a-z0-9-]+' >options
        sed 's/\\-/-/g' "$prefix/share/man/man1/$tool.1" | grep -A 1 '^\.TP' | grep -oP '\\fB(-o, )?\K--[a-z0-9-]+' | diff options -
        # shellcheck source=/dev/null
        source "$prefix/share/bash-completion/completions/$tool"
        "_lacuna_${tool//-/_}" "$tool" -- "$tool"
        printf '%s\n' "${COMPREPLY[@]}" | diff options -
    done
    _lacuna_mask mask m --scheme
    expect_equal "${COMPREPLY[*]}" 'mcar mar'
    # shellcheck disable=SC2034 # The completion reads them.
    COMP_WORDS=(mask --scheme '=' b) COMP_CWORD=3
    _lacuna_mask mask b =
    expect_equal "${COMPREPLY[*]}" block

    # pkg-config escapes the prefix's space for a shell to read.
    eval "cc \"\$prefix/share/doc/lacuna/examples/impute-mean.c\" $(pkg-config --cflags --libs lacuna) -o impute-mean"
    rows 'host origin year value' '1 2 2001 4' '1 2 2002 _' '1 2 2003 8' | ./impute-mean |
        expect_rows 'host origin year value status' '1 2 2001 4 reported' '1 2 2002 6 mean' '1 2 2003 8 reported'
    eval "cc -std=c99 -Wall -Werror \"\$ROOT/examples/impute-array.c\" $(pkg-config --cflags --libs lacuna) -o impute-array"
    ./impute-array | expect_rows '2001 10' '2002 20' '2003 30' '2004 40' '2005 40'
    expect_equal "$(ls "$prefix/include")" lacuna.h
    neighbors --quiet --id id "$ROOT/fixtures/districts.zip" -o districts.gal
}

test_a_staged_install_and_its_removal() {
    need_normal_build
    local settings=(DESTDIR="$PWD/stage area" PREFIX='/opt/my tools') staged='stage area/opt/my tools'
    mkdir -p "$staged/bin"
    echo theirs >"$staged/bin/aggregate"
    expect_error 2 'bin/aggregate is there already' project_make install "${settings[@]}"
    mv "$staged/bin/aggregate" "$staged/bin/other"
    project_make install "${settings[@]}" >/dev/null
    expect_equal "$(head -n 1 "$staged/lib/pkgconfig/lacuna.pc")" 'prefix=/opt/my\ tools'
    expect_equal "$(grep -rlI 'stage.area' "$staged" || true)" ''
    project_make uninstall "${settings[@]}"
    expect_equal "$(find 'stage area' -type f -o -iname '*lacuna*')" "$staged/bin/other"
}

test_the_tarball_holds_the_sources_alone() {
    need_command git
    git init --quiet clone && cd clone || exit
    mkdir mk && cp -p "$ROOT/mk/dist.sh" mk/ && touch Makefile private.csv
    git add Makefile mk
    mk/dist.sh lacuna-1 >/dev/null
    expect_equal "$(tar -tf lacuna-1.tar.gz | xargs)" 'lacuna-1/Makefile lacuna-1/mk/dist.sh lacuna-1/MANIFEST'
    tar -xf lacuna-1.tar.gz
    (cd lacuna-1 && touch private.csv && mk/dist.sh lacuna-1 >/dev/null)
    cmp lacuna-1.tar.gz lacuna-1/lacuna-1.tar.gz
}
