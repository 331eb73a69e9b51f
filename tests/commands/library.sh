# shellcheck shell=bash
# What the core, the shared library and the tools are linked to.

need_plain_linux_build() {
    [[ $(uname) == Linux && -z ${SANITIZE:-} ]] || skip 'needs an unsanitized build for Linux'
    OBJ=$ROOT/build/release
    [[ $BIN -ef $ROOT/bin ]] || OBJ=$(dirname "$BIN")
}

# core_symbols OPTION... runs nm on the core's objects.
core_symbols() {
    (cd "$ROOT" && find common -name '*.c' ! -path 'common/io/*') | sed 's/c$/o/' |
        (cd "$OBJ" && xargs nm --print-file-name "$@")
}

# Nothing here reads a file, prints, exits or keeps state, and IEEE fixes each result to the bit.
test_the_core_calls_only_what_is_portable_and_exact() {
    need_plain_linux_build
    local allowed=(
        malloc calloc realloc aligned_alloc free qsort bsearch
        'mem(chr|cmp|cpy|move|set)' bcmp 'str(r?chr|n?cmp|n?cpy|c?spn|len|pbrk|str)' stpcpy 'v?snprintf'
        'strto(d|u?ll?)' '(sqrt|fabs|floor|ceil|l?l?round|trunc|l?l?rint|nearbyint|copysign)f?'
        '(fmin|fmax|fmod|modf|frexp|ldexp|scalbn|ilogb|nextafter)f?'
        clock_gettime 'pthread_(mutex|cond)_.*' 'd[a-z]+_' '(GOMP|omp)_.*'
        '__(cpu_.*|errno_location|kmpc_.*|popcount.*|stack_chk_.*|.*_chk|u?(div|mod)ti3|isoc23_strto.*)' _GLOBAL_OFFSET_TABLE_
    )
    core_symbols --portability --defined-only --extern-only | cut -d ' ' -f 2 >defined
    core_symbols --portability --undefined-only | awk -v allowed="^($(IFS='|' && echo "${allowed[*]}"))\$" '
        NR == FNR { defined[$1]; next }
        !($2 in defined) && $2 !~ allowed { print $1, $2 }' defined - >strays
    [[ ! -s strays ]] || fail "the core calls: $(cat strays)"
}

test_the_core_has_no_variables_but_the_lock_of_blas() {
    need_plain_linux_build
    core_symbols --format sysv |
        awk -F ' *[|] *' '$7 ~ /^\.t?(bss|data)/ && $7 !~ /rel\.ro/ && $1 !~ /:\./ { print $1 }' >variables
    expect_equal "$(cat variables)" common/stats/blas.o:turn
}

test_the_shared_library_exports_its_header_and_nothing_else() {
    need_plain_linux_build
    nm --dynamic --defined-only --portability "$BIN/../lib/liblacuna.so" | cut -d ' ' -f 1 | sort >exported
    cc -E -P "$ROOT/common/lacuna.h" | grep -oE '\blacuna_[a-z0-9_]+\(' | tr -d '(' | sort -u | diff - exported
}

test_tools_load_only_the_libraries_that_they_use() {
    need_plain_linux_build
    local tool
    for tool in "$BIN"/*; do
        [[ -d $tool ]] || ldd "$tool" | sed "s|^|${tool##*/} |"
    done >loaded
    grep -q '^mask.*libz' loaded
    expect_equal "$(grep -E 'gdal|libarchive' loaded)" ''
    expect_equal "$(grep -E 'blas|lapack' loaded | grep -vE '^(impute-(joint|spatial)|probit-replicate|simulate) ')" ''
}
