# shellcheck shell=bash
# The whole test suite, built with conda-forge's compiler and libraries in a prefix of its own.

test_conda_forge() {
    need_command micromamba
    local prefix=$ROOT/build/conda-prefix
    if [[ ! -e $prefix/bin/lua5.4 ]]; then
        "$ROOT/mk/packages.sh" conda run | xargs micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge make
        ln -s lua "$prefix/bin/lua5.4"
    fi
    VERBOSE='' micromamba run --prefix "$prefix" make -j2 -C "$ROOT" BUILD=conda ONLY= MIRROR="$MIRROR" test | grep -v -e '^cc ' -e ^SKIP
    expect_equal "$(ldd "$ROOT"/build/conda/{bin/[a-z]*-*,lib/lacuna/*} | grep -E '=> (/usr)?/lib' | grep -vE 'lib(c|m|dl|rt|pthread|resolv|util)\.so')" ''
}
