# shellcheck shell=bash
# convert-table against R: haven, readRDS, readxl, sf and mice.

test_r_reads_our_files_equal() {
    need_r haven
    Rscript "$ROOT/tests/peers/formats.R" ours
}

test_we_read_the_files_of_r_equal() {
    need_r haven data.table openxlsx
    Rscript "$ROOT/tests/peers/formats.R" theirs
}

test_stata_labels_are_kept() {
    need_r haven
    need_file "$SHARED/samples/panels/auto.dta"
    Rscript "$ROOT/tests/peers/formats.R" labels
}

test_real_files_equal_what_r_reads() {
    need_r readxl haven
    need_file "$SHARED/samples/unhcr/rdf_poc_2025.xlsx" "$MIRROR/unhcr-2025-population.rda" \
        "$SHARED/reference/marbach/panel.tsv.gz"
    Rscript "$ROOT/tests/peers/formats.R" real
}

test_sf_reads_a_joined_map() {
    need_r sf
    need_file "$MIRROR/india-districts-2001.zip" "$SHARED/reference/spatial/ahs284.tsv"
    Rscript "$ROOT/tests/peers/formats.R" map
}

test_mice_pools_our_long_form() {
    need_r mice haven
    Rscript "$ROOT/tests/peers/formats.R" mice
}

test_mice_takes_several_imputed_columns() {
    need_r mice
    Rscript "$ROOT/tests/peers/formats.R" joint
}

test_types_and_formats_come_back() {
    need_r haven bit64 zoo
    Rscript "$ROOT/tests/peers/formats.R" types
}

test_excels_own_files_equal_what_readxl_reads() {
    need_r readxl
    Rscript "$ROOT/tests/peers/formats.R" excel
}
