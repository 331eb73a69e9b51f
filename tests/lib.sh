# shellcheck shell=bash
# For command tests. The tools are on PATH; $ROOT is the project, $MIRROR the real inputs, and
# $SHARED its parent, with reference/ and samples/. A command that fails fails the test.

# shellcheck source=tests/project.sh
source "$ROOT/tests/project.sh"

# The shell forgets the status of $(...) in an argument, and of <(...). So faults are written to a
# file, and the test fails if that exists, whatever else happens.
record_fault() {
    echo "$*" >>"${FAULTS:-/dev/stderr}"
}

# Status 1 is left to watch_tool, since grep and diff give it for an answer; 77 is a skip, and 141 a
# pipe that its reader closed.
on_error() {
    case $1 in
    1 | 77 | 141) ((BASHPID != $$)) || echo "$2" >&2 ;;
    *) [[ -n ${FAILURE_EXPECTED:-} ]] || record_fault "$2" ;;
    esac
}
trap 'on_error $? "line $LINENO failed with status $?: $BASH_COMMAND"' ERR

# A tool that crashes fails the test wherever it is. So does a tool's error in a pipe or a
# substitution, unless it runs under may_fail or expect_error.
watch_tool() {
    local status=0
    command "$@" || status=$?
    case $status in
    0 | 141) ;;
    1 | 2) [[ $BASHPID == "$$" || -n ${FAILURE_EXPECTED:-} ]] ||
        record_fault "exit $status, outside may_fail and expect_error: $*" ;;
    *) record_fault "crashed with status $status: $*" ;;
    esac
    return "$status"
}
for tool in "$BIN"/*; do
    [[ -d $tool ]] || eval "${tool##*/}() { watch_tool ${tool##*/} \"\$@\"; }"
done
unset tool

# may_fail COMMAND... gives the status of a command whose tools may report an error.
may_fail() {
    FAILURE_EXPECTED=yes "$@"
}

fail() {
    if [[ -n ${FAILURE_EXPECTED:-} ]]; then echo "$*" >&2; else record_fault "$*"; fi
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

need_file() {
    local file
    for file; do [[ -e $file ]] || skip "no $(basename "$file")"; done
}

# For a test that hides the message by which a build without a format's library would be known.
need_formats() {
    [[ -z ${LACKS_FORMATS:-} ]] || skip 'it needs a library that this build is without'
}

need_command() {
    command -v "$1" >/dev/null || skip "no $1"
}

# need_r PACKAGE...
need_r() {
    need_command Rscript
    local package
    for package; do
        Rscript -e "quit(status = !nzchar(system.file(package = '$package')))" || skip "no R package $package"
    done
}

# rows 'a b' '1 _' prints those lines tab-separated; a lone _ is an empty field.
rows() {
    printf '%s\n' "$@" | awk -v OFS='\t' '{ $1 = $1; for (i = 1; i <= NF; i++) if ($i == "_") $i = "" } 1'
}

# expect_rows 'a b' '1 _' compares standard input, gzip or plain, with those rows.
expect_rows() {
    gzip -dcf | diff <(rows "$@") - || fail "the rows differ (< expected, > actual)"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"
}

# expect_near ACTUAL EXPECTED TOLERANCE
expect_near() {
    awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a ~ /[0-9]/ && a - b <= t && b - a <= t) }' ||
        fail "expected $2 within $3, got '$1'"
}

# expect_error STATUS PATTERN COMMAND... wants that exit status, and a message that matches.
expect_error() {
    local wanted=$1 pattern=$2 status=0 message
    shift 2
    message=$(may_fail "$@" 2>&1 >/dev/null) || status=$?
    ((status == wanted)) || fail "$*: exit $status, not $wanted: $message"
    grep -qE -- "$pattern" <<<"$message" || fail "$*: no '$pattern' in: $message"
}

# field COLUMN [KEY=VALUE]... prints that column of the matching rows of standard input.
field() {
    gzip -dcf | awk -F '\t' -v wanted="$1" -v conditions="${*:2}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(conditions, condition, " "); next }
        { for (i = 1; i <= count; i++) { split(condition[i], part, "="); if ($at[part[1]] != part[2]) next } }
        { print $at[wanted] }'
}
