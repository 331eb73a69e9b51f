# shellcheck shell=bash

test_impute_spatial_against_spatialreg() {
    need_r spatialreg spdep
    Rscript "$ROOT/tests/peers/spatial.R"
}

# slope FORMULA: the mean slope of z on y over draws of y, where z = y + noise.
slope() {
    impute-spatial --quiet --plain --weights map.gal --formula "$1" --draws 5 masked.tsv | awk -F '\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { key = $at["replicate"] " " $at["draw"]; y = $at["y"]; z = $at["z"]
          n[key]++; sy[key] += y; sz[key] += z; syy[key] += y * y; syz[key] += y * z }
        END {
            for (key in n) { sum += (syz[key] - sy[key] * sz[key] / n[key]) / (syy[key] - sy[key] ^ 2 / n[key]); fits++ }
            printf "%.3f\n", sum / fits
        }'
}

test_draws_as_a_regressor_need_the_outcome() {
    local map=$SHARED/reference/spatial/ahs284.gal without with
    need_file "$map"
    cp "$map" map.gal
    # With no effect on y, the second x is noise.
    simulate --weights map.gal --rho 0.5 --delta 0 --beta 1,0 --theta 0,0 --replicates 200 --plain |
        awk -F '\t' -v OFS='\t' '{ print $0, NR == 1 ? "z" : $3 + $5 }' |
        mask --quiet --unit id --value y --scheme mcar --rate 0.25 -o masked.tsv
    without=$(slope 'y ~ x1')
    with=$(slope 'y ~ x1 + z')
    echo "a slope of 1 is $without without z in the formula, and $with with it"
    expect_near "$with" 1 0.02
    expect_near "$without" 0.85 0.1
}

check_default() {
    need_r mgcv sf spdep spData
    need_file "$SHARED/reference/holes/masks.tsv"
    SHARED=$SHARED Rscript "$ROOT/tests/peers/spatial-default.R" "$1"
}

test_the_default_on_the_saved_masks() {
    check_default masks
}

test_suppressed_counts() {
    check_default suppressed
}

test_coverage_by_population() {
    check_default quarters
}

test_count_models_against_mgcv() {
    check_default mgcv
}

test_holes_in_covariates() {
    check_default covariates
}

test_draws_carry_the_error_of_a_patch() {
    check_default patches
}

test_scales_are_safe() {
    check_default scales
}

test_a_panel_of_states() {
    check_default time
}

test_a_missing_state_is_covered() {
    need_file "$SHARED/data/ahs-districts.csv"
    check_default states
}
