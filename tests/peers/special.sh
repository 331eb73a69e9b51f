# shellcheck shell=bash
# Our distributions and special functions against R's, over a wide grid.

test_distributions_agree_with_r() {
    need_r stats
    cc -std=c11 -O2 -ffp-contract=off -fPIC -shared -I "$ROOT/common" -o special.so \
        "$ROOT"/tests/peers/special-probe.c "$ROOT"/common/stats/{elementary,normal,special}.c -lm
    Rscript "$ROOT/tests/peers/special.R" ./special.so
}
