# shellcheck shell=bash
# `make setup`, with a stand-in for the installer.

# A project whose installer takes a moment, and whose goal `probe` needs what it installs.
small_project() {
    mkdir mk
    cp "$ROOT"/mk/{functions,setup}.mk mk/
    sed '/^ifndef SETUP_PENDING/,$d' "$ROOT/Makefile" >Makefile
    printf 'probe:\n\t@cat installed\n' >>Makefile
    printf '#!/bin/sh\nsleep 0.2\necho "$@" >>installed\n%s\n' "$1" >mk/install-packages.sh
    chmod +x mk/install-packages.sh
}

test_setup_runs_once_and_ends_before_other_goals() {
    small_project true
    make --dry-run setup >/dev/null
    [[ ! -e installed ]]
    expect_equal "$(make -j2 probe setup | grep -v '^make')" run
    expect_equal "$(make --silent setup-dev probe | tail -n 1)" 'run lint peers previous'
}

test_a_failed_setup_stops_make() {
    small_project false
    expect_error 2 'setup failed' make setup probe
}
