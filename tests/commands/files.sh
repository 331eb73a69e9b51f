# shellcheck shell=bash
# What every tool does with bad input, past a limit, and when its output fails.

panel() {
    rows 'host origin year value' '2 40 1990 5' '2 40 1991 _'
}

# expect_refusal PATTERN feeds standard input to a tool, and wants one line and no file at all.
expect_refusal() {
    local status=0 message
    mkdir out
    message=$(may_fail impute-zero -o out/filled.tsv.gz 2>&1) || status=$?
    expect_equal "$status" 1
    [[ $message != *$'\n'* && $message =~ ^impute-zero:\ standard\ input.*$1 ]] || fail "no '$1' in: $message"
    rmdir out
}

test_bad_input_gives_one_message_and_no_file() {
    expect_refusal 'is empty' </dev/null
    gzip </dev/null | expect_refusal 'is empty'
    panel | gzip | head -c -4 | expect_refusal truncated
    { panel && rows '2 40 1990 6'; } | expect_refusal 'line 4.*line 2'
    { panel && rows '2 40 1992 many'; } | expect_refusal "line 4, column value: 'many' is not a number"
    panel | cut -f 1,3,4 | expect_refusal "no column 'origin'"
    panel | iconv -t UTF-16 | expect_refusal 'line 1: this is not UTF-8.*save it as'
}

test_a_failure_upstream_keeps_the_old_output() {
    echo old >out.tsv
    seq 200000 | awk 'BEGIN { print "replicate,host,origin,year,value" } { print int($1 / 1000) + 1 ",2," $1 ",1990,1" }
        END { print "999,2,1,1990,many" }' >bad.csv
    if { may_fail impute-zero bad.csv || true; } 2>first | may_fail impute-zero -o out.tsv 2>second; then fail 'the pipe succeeded'; fi
    grep -q truncated second
    expect_equal "$(cat out.tsv)" old
}

test_a_full_disk_is_reported_and_keeps_the_old_output() {
    panel >in.tsv
    expect_error 1 '/dev/full: cannot write: No space left' impute-zero in.tsv -o /dev/full
    mkdir out
    { echo id && seq 300000; } >long.tsv
    for name in out/old.{tsv,tsv.gz,csv,dta,rds}; do
        echo old >"$name"
        (ulimit -f 100 && expect_error 1 'cannot write: File too large' convert-table long.tsv -o "$name")
        expect_equal "$(cat "$name")" old
    done
    expect_equal "$(find out -type f | wc -l)" 5
}

test_a_kill_leaves_no_file() {
    mkdir out
    echo old >out/old.tsv
    mkfifo input
    for signal in KILL TERM; do
        command impute-zero input -o out/old.tsv &
        exec 3>input
        seq 400000 | awk 'BEGIN { print "replicate,host,origin,year,value" } { print int($1 / 1000) + 1 ",2," $1 ",1990," }' >&3
        kill -s "$signal" $!
        if wait $!; then fail 'the tool finished'; fi
        exec 3>&-
        expect_equal "$(ls -A out)" old.tsv
        expect_equal "$(cat out/old.tsv)" old
    done
}

test_the_output_may_be_the_input_and_keeps_its_mode_and_links() {
    panel | gzip >panel.tsv.gz
    chmod 640 panel.tsv.gz
    ln -s panel.tsv.gz link.tsv.gz
    impute-zero link.tsv.gz -o link.tsv.gz
    expect_rows 'host origin year value status' '2 40 1990 5 reported' '2 40 1991 0 zero' <panel.tsv.gz
    expect_equal "$(stat -c %a panel.tsv.gz)" 640
}

test_an_output_named_csv_is_csv_and_other_formats_are_refused() {
    printf '%s\n' host,origin,year,value,note '2,40,1990,5,"a, b"' '2,40,1991,,=1' >panel.csv
    impute-zero panel.csv -o panel.csv
    diff panel.csv <(printf '%s\n' host,origin,year,value,note,status '2,40,1990,5,"a, b",reported' "2,40,1991,0,'=1,zero")
    expect_error 2 'out.xlsx: cannot write' impute-zero panel.csv -o out.xlsx
}

test_gzip_is_one_member_whatever_the_threads() {
    { echo id && seq 600000; } >long.tsv
    convert-table --threads 1 long.tsv -o one.tsv.gz
    convert-table --threads 2 long.tsv -o two.tsv.gz
    cmp one.tsv.gz two.tsv.gz
    zcat one.tsv.gz | cmp - long.tsv
    # A member's last four bytes are its own length.
    expect_equal "$(tail -c 4 one.tsv.gz | od -An -tu4 --endian=little | tr -d ' ')" "$(wc -c <long.tsv)"
}

test_a_closed_pipe_ends_quietly() {
    { echo id && seq 600000; } >long.tsv
    { convert-table --plain long.tsv 2>messages || true; } | head -n 1 >/dev/null
    [[ ! -s messages ]]
}

# The sanitizers reserve more address space than any cap allows.
test_endless_input_is_refused_under_a_memory_cap() {
    [[ -z ${SANITIZE:-} ]] || skip 'sanitized'
    ulimit -v 1000000
    expect_refusal 'limit of 4 MB for a line' </dev/zero
    expect_refusal 'limit of 32767 columns' < <(seq -s , -f 'c%g' 40000)
    expect_refusal 'limit of 50000000 rows' < <(echo host,origin,year,value && yes 1,2,3,4)
    expect_refusal 'limit of 2000 MB' < <(echo host,origin,year,value && yes "$(printf '%0999d' 0),2,3,4")
    expect_refusal 'a quote is not closed' < <(echo host,origin,year,value && echo '"' && yes)
}
