# shellcheck shell=bash
# The same results on this machine, on an x86-64 without AVX, and on ARM, both under qemu. The real
# inputs are used if they are there. Emulated arithmetic is hundreds of times slower, so the panel
# has only a few hosts unless WHOLE=1.

# on MACHINE TOOL ARGUMENT...
on() {
    case $1 in
    native) "$BIN/$2" "${@:3}" ;;
    nehalem) env -u OPENBLAS_CORETYPE qemu-x86_64 -cpu Nehalem "$BIN/$2" "${@:3}" ;;
    arm) env -u OPENBLAS_CORETYPE qemu-aarch64 -L "$ROOT/build/arm64-root" "$ROOT/build/aarch64/bin/$2" "${@:3}" ;;
    esac
}

# Leaves the output of the function $1 on each machine in a file of the machine's name.
run_everywhere() {
    need_command qemu-x86_64
    need_command qemu-aarch64
    need_command aarch64-linux-gnu-gcc
    [[ $(uname -m) == x86_64 ]] || skip 'not on x86-64'
    flock "$ROOT/build" make --silent -j2 -C "$ROOT" aarch64 >/dev/null
    local machine
    for machine in native nehalem arm; do
        "$1" "$machine" >output
        gzip -dcf output >"$machine"
    done
}

expect_same_bytes() {
    run_everywhere "$1"
    cmp native nehalem
    cmp native arm
    echo "$1: the same $(wc -l <native) lines"
}

# A number near 0 is measured against a thousandth of its column's mean size.
expect_eight_digits() {
    run_everywhere "$1"
    local machine
    for machine in nehalem arm; do
        expect_equal "$(wc -l <"$machine")" "$(wc -l <native)"
        awk -F '\t' -v other="$machine" -v name="$1" '
            function abs(x) { return x < 0 ? -x : x }
            NR == FNR { for (i = 1; i <= NF; i++) size[i] += abs($i + 0); rows++; next }
            { getline line <other; if (split(line, theirs) != NF) worst = 1 }
            { for (i = 1; i <= NF; i++) if ($i "" != theirs[i] "") {
                gap = $i theirs[i] ~ /^[-+.e0-9]+$/ ? abs($i - theirs[i]) / (abs($i) + size[i] / rows / 1000) : 1
                if (gap > worst) worst = gap
            } }
            END { printf "%s on %s: %d lines, largest relative difference %g\n", name, other, rows, worst; exit worst > 1e-8 }
        ' native native
    done
}

make_panel() {
    if [[ -e $MIRROR/unhcr-2025-flows.rda ]]; then
        harmonize --quiet --from 1989 --flows "$MIRROR"/unhcr-2025-{flows,population}.rda -o whole.tsv
    else
        echo 'on a synthetic panel'
        lua5.4 "$ROOT/fixtures/synthetic-export.lua" | harmonize --quiet --from 1989 -o whole.tsv
    fi
    awk -F '\t' -v whole="${WHOLE:-}" 'NR == 1 || whole || $1 ~ /^(20|255|438|500|560|625|710|770)$/' whole.tsv >panel.tsv
}

make_map() {
    awk -v side=20 -f "$ROOT/fixtures/lattice.awk" >map.gal
    simulate --quiet --weights map.gal --rho 0.8 --delta 0.6 | mask --quiet --unit id --value y --scheme mcar |
        gzip -dcf | awk -F '\t' -v OFS='\t' '{ print $0, NR == 1 ? "east\tnorth" : (NR - 2) % 20 OFS int((NR - 2) / 20) }' >map.tsv
}

hier_and_reconcile() { on "$1" impute-hier --quiet --plain panel.tsv | on "$1" reconcile --quiet --plain; }
their_draws() { on "$1" impute-hier --quiet --plain --draws 2 panel.tsv | on "$1" reconcile --quiet --plain; }
lasso() { on "$1" impute-lasso --quiet --plain panel.tsv; }
guarded_lasso() { on "$1" impute-lasso --quiet --plain --rules guarded panel.tsv; }
scores() {
    on "$1" mask --quiet --replicates 3 panel.tsv | on "$1" impute-interp --quiet | on "$1" score --quiet
}
joint() { on "$1" impute-joint --quiet --unit id --value a,b,c --draws 2 variables.tsv; }
simulation() { on "$1" simulate --quiet --weights map.gal --rho 0.8 --delta 0.6 --replicates 3; }
spatial_weights() { on "$1" impute-spatial --quiet --formula 'y ~ x1 + x2' --weights map.gal --draws 2 map.tsv; }
spatial_coordinates() { on "$1" impute-spatial --quiet --formula 'y ~ x1 + x2' --coords east,north --draws 2 map.tsv; }
probit() { on "$1" probit-replicate --quiet --formula 'y ~ a + b' --cluster id -o /dev/stdout events.tsv; }

test_hier_and_reconcile() {
    make_panel
    expect_same_bytes hier_and_reconcile
}

test_their_draws() {
    make_panel
    expect_same_bytes their_draws
}

test_the_lasso_masks_and_scores() {
    make_panel
    expect_same_bytes lasso
    expect_same_bytes guarded_lasso
    expect_same_bytes scores
}

test_joint_and_probit() {
    awk -v OFS='\t' 'function gap(x) { return rand() < 0.1 ? "" : x } BEGIN {
        srand(1)
        print "id", "year", "a", "b", "c"
        for (id = 1; id <= 40; id++) for (year = 2000; year < 2020; year++) {
            level = (year == 2000 ? 3 * rand() : level) + rand() - 0.5
            print id, year, gap(level + rand()), gap(exp(level + rand() / 4)), gap(int(5 * exp(level / 2) * rand()))
        }
    }' >variables.tsv
    awk -F '\t' -v OFS='\t' '{ print $0, NR == 1 ? "y" : ($5 > 4) }' variables.tsv >events.tsv
    expect_eight_digits probit
    expect_eight_digits joint
}

test_maps() {
    make_map
    expect_eight_digits simulation
    expect_eight_digits spatial_weights
    expect_eight_digits spatial_coordinates
}
