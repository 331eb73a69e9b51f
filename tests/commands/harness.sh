# shellcheck shell=bash
# The harness itself, with stand-ins for a tool that crashes and one that reports an error.
# shellcheck disable=SC2016 # The bodies are for another shell.

# run_body TEXT runs a test of that one line.
run_body() {
    mkdir -p tools
    printf '#!/bin/sh\nkill -SEGV $$\n' >tools/crash
    printf '#!/bin/sh\necho no >&2; exit 1\n' >tools/refuse
    chmod +x tools/*
    printf 'test_it() {\n%s\n}\n' "$1" >body.sh
    local here=$PWD
    (cd "$ROOT" && env -u FAILURE_EXPECTED BIN="$here/tools" tests/run.sh "$here/body.sh" >&2)
}

test_no_failure_is_lost_in_a_substitution() {
    local body
    for body in 'expect_equal "$(crash)" ""' 'expect_equal "$(refuse | wc -l)" 0' \
        'cmp <(refuse) <(refuse)' '[[ $(crash) != x ]] || fail' 'crash || true' \
        'may_fail crash || true' ': "$(timeout 5 crash)"' ': "$(awk "{")"' ': "$(fail why)"'; do
        expect_error 1 '0 passed, 1 failed' run_body "$body"
    done
}

test_failures_that_a_test_asks_for_pass() {
    run_body 'expect_error 1 no refuse; refuse || true; : "$(may_fail refuse)" "$(grep -c x /dev/null)"'
}
