# shellcheck shell=bash

# Moves into a copy of the project that shares its built tools, for tests and benchmarks that run make.
copy_project() {
    [[ $BIN -ef $ROOT/bin ]] || skip "the studies use the normal build"
    mkdir -p 'the project/build' && cd 'the project' || exit
    cp -a "$ROOT"/{Makefile,mk,pipeline,replication,fixtures} .
    ln -s "$ROOT"/{common,tools,bin} .
    [[ ! -e $ROOT/lib ]] || ln -s "$ROOT/lib" .
    ln -s "$ROOT"/build/{release,generated} build/
    mkdir build/settings && cp -a "$ROOT"/build/settings/release-* build/settings/
}
