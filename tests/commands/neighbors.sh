# shellcheck shell=bash

# boxes 'ID WEST SOUTH EAST NORTH'... prints a GeoJSON map of rectangles.
boxes() {
    printf '%s\n' "$@" | awk '
        BEGIN { printf "{\"type\":\"FeatureCollection\",\"features\":[" }
        {
            gsub(/~/, " ", $1)
            printf "%s{\"type\":\"Feature\",\"properties\":{\"id\":\"%s\",\"n\":%d},", (NR > 1 ? "," : ""), $1, NR
            printf "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[%s,%s],[%s,%s],[%s,%s],[%s,%s],[%s,%s]]]}}",
                $2, $3, $4, $3, $4, $5, $2, $5, $2, $3
        }
        END { print "]}" }'
}

# The directed links of a GAL file on standard input, sorted, one a line.
links() {
    awk 'NR > 1 && NR % 2 == 0 { from = $1 } NR > 1 && NR % 2 { for (i = 1; i <= NF; i++) print from ">" $i }' | sort
}

expect_links() {
    expect_equal "$(links | paste -s -d ' ')" "$1"
}

test_writes_gal_with_islands() {
    need_formats
    boxes '10 0 0 1 1' '9 1 0 2 1' 'far~away 5 5 6 6' >map.json
    neighbors --id id map.json 2>log | diff - <(printf '0 3 map id\n9 1\n10\n10 1\n9\nfar_away 0\n\n')
    grep -q '3 units, 2 directed links (0 to 1 a unit), 1 island, 2 components' log
    grep -q 'islands (1): far_away' log
    expect_equal "$(grep -c snap log)" 0
}

test_rook_needs_a_stretch() {
    boxes 'a 0 0 1 1' 'b 1 1 2 2' 'c 1 0.2 2 0.8' >map.json
    neighbors --id id map.json | expect_links 'a>b a>c b>a c>a'
    neighbors --id id --rule rook map.json | expect_links 'a>c c>a'
    # Two corners are not a stretch.
    boxes 'a 0 0 1 1' 'b 1 1 2 2' 'b 1 -1 2 0' | neighbors --id id --rule rook - | expect_links ''
}

test_features_with_one_id_are_one_unit() {
    need_formats
    boxes 'a 0 0 1 1' 'b 1 0 2 1' 'a 2 0 3 1' 'c 3 0 4 1' 'a 0 1 1 2' >map.json
    neighbors --id ID map.json 2>log | expect_links 'a>b a>c b>a c>a'
    grep -q 'share an id are one unit (1): a' log
}

test_an_enclave_touches_its_hole() {
    need_formats
    printf '%s\n' 'id,WKT' 'out,"POLYGON((0 0,9 0,9 9,0 9,0 0),(4 4,4 5,5 5,5 4,4 4))"' \
        'in,"POLYGON Z((4 4 1,5 4 1,5 5 1,4 5 1,4 4 1))"' 'none,' ',' >map.csv
    neighbors --id id --outlines outlines.tsv map.csv 2>log | expect_links 'in>out out>in'
    grep -q 'without a shape (1): none' log
    expect_equal "$(field x id=out hole=1 <outlines.tsv | paste -s -d ' ')" '4 4 5 5 4'
}

test_suggests_a_snap_that_closes_slivers() {
    need_formats
    boxes 'a 0 0 1 1' 'b 1.0003 0 2 1' 'c 2.0001 0 3 1' >map.json
    neighbors --id id map.json 2>log | expect_links ''
    neighbors --id id --snap "$(sed -n 's/.*try --snap //p' log)" map.json | expect_links 'a>b b>a b>c c>b'
    expect_error 1 'snap is in degrees' neighbors --id id --snap 50 map.json
}

test_longitude_wraps_and_shrinks() {
    boxes 'east 179 0 180 1' 'west -180 0 -179 1' 'inland 175 0 176 1' >seam.json
    neighbors --id id seam.json | expect_links 'east>west west>east'
    neighbors --id id --knn 1 seam.json | expect_links 'east>west inland>east west>east'
    # At 70 degrees north, 4 degrees east is nearer than 2 degrees north.
    boxes 'a 0 70 1 71' 'b 4 70 5 71' 'c 0 72 1 73' >north.json
    neighbors --id id --knn 1 north.json | expect_links 'a>b b>a c>a'
    neighbors --id id --knn 1 --coordinates planar north.json | expect_links 'a>c b>a c>a'
}

test_a_unit_across_the_seam_keeps_its_place() {
    boxes 'both 179 0 180 1' 'both -180 0 -179 1' 'near 170 0 171 1' 'opposite 0 0 1 1' |
        neighbors --id id --knn 1 - | expect_links 'both>near near>both opposite>near'
}

test_a_ring_that_is_not_cut_at_the_seam_goes_the_short_way() {
    boxes 'fiji 179 -17 -179 -16' 'west 178 -17 179 -16' 'east -179 -17 -177.5 -16' 'a 12 -17 13 -15' 'b 12 -19 13 -17' >map.json
    neighbors --id id map.json | expect_links 'a>b b>a east>fiji fiji>east fiji>west west>fiji'
    neighbors --id id --knn 1 map.json | expect_links 'a>b b>a east>fiji fiji>west west>fiji'
    boxes 'band -180 0 180 10' 'a 5 10 6 11' | neighbors --id id - | expect_links 'a>band band>a'
}

test_an_overlap_is_named() {
    need_formats
    boxes 'a 0 0 10 10' 'b 9.7 1 20 9' 'c 0 10 10 20' >map.json
    neighbors --id id map.json 2>log | expect_links 'a>c c>a'
    grep -q 'overlap another but are not linked to it (2): a, b' log
    neighbors --id id --snap "$(sed -n 's/.*try --snap //p' log)" map.json | expect_links 'a>b a>c b>a c>a'
}

test_a_rule_and_the_nearest_together_leave_no_island() {
    boxes 'a 0 0 1 1' 'b 1 0 2 1' 'c 2 0 9 1' 'isle 0 3 1 4' >map.json
    neighbors --id id --rule queen --knn 1 map.json | expect_links 'a>b a>isle b>a b>c c>b isle>a'
}

test_unstated_coordinates_are_refused_only_where_they_matter() {
    printf '%s\n' id,WKT 'a,POINT(0 70)' 'b,POINT(4 70)' 'c,POINT(0 72)' >points.csv
    expect_error 1 'give --coordinates' neighbors --id id --knn 1 points.csv
    neighbors --id id --knn 1 --coordinates lonlat points.csv | expect_links 'a>b b>a c>a'
    neighbors --id id --knn 2 points.csv | expect_links 'a>b a>c b>a b>c c>a c>b'
    expect_error 1 'use --knn' neighbors --id id points.csv
    expect_error 1 'less than that' neighbors --id id --knn 3 points.csv
}

test_ids_from_several_fields() {
    boxes '09 0 0 1 1' '10 1 0 2 1' >map.json
    neighbors --id id,n map.json | expect_links '091>102 102>091'
    neighbors --id fid map.json | expect_links '0>1 1>0'
    printf '%s\n' a,b,WKT '1,11,POINT(0 0)' '11,1,POINT(1 1)' >clash.csv
    expect_error 1 "'1, 11' and '11, 1' both give the id 111" neighbors --id a,b --knn 1 clash.csv
}

test_where_picks_features() {
    boxes 'a 0 0 1 1' 'b 1 0 2 1' 'c 2 0 3 1' >map.json
    neighbors --id id --where 'n > 1' map.json | expect_links 'b>c c>b'
    expect_error 1 'keeps no feature' neighbors --id id --where 'n > 3' map.json
}

test_zips_as_people_make_them() {
    mkdir -p 'my maps/__MACOSX'
    unzip -q "$ROOT/fixtures/districts.zip" -d 'my maps'
    echo fork >'my maps/__MACOSX/._districts.shp'
    zip -qr nested.ZIP 'my maps'
    neighbors --id id 'my maps/districts.shp' -o plain.gal
    neighbors --id id nested.ZIP | cmp - plain.gal
    neighbors --id id - <nested.ZIP | cmp - plain.gal
    boxes 'a 0 0 1 1' >states.json
    zip -q nested.ZIP states.json
    expect_error 1 'choose with --layer among districts, states' neighbors --id id nested.ZIP
    neighbors --id id --layer districts nested.ZIP | cmp - plain.gal
}

test_bad_input_leaves_no_file() {
    unzip -q "$ROOT/fixtures/districts.zip"
    expect_error 2 'its fields are id, district' neighbors districts.shp -o out.gal
    expect_error 1 "no field 'code'; its fields are id," neighbors --id code districts.shp -o out.gal
    expect_error 1 'feature [0-9]+: its id is empty' neighbors --id tfr districts.shp -o out.gal
    expect_error 2 'no --snap' neighbors --id id --knn 2 --snap 0.1 districts.shp -o out.gal
    expect_error 2 'end its name in .gal' neighbors --id id districts.shp -o out.gwt
    expect_error 1 'No such file' neighbors --id id absent.shp -o out.gal
    truncate -s 9000 districts.shp
    expect_error 1 'districts.shp: ' neighbors --id id districts.shp -o out.gal
    rm districts.shx
    expect_error 1 '.shx file is missing' neighbors --id id districts.shp -o out.gal
    head -c 3000 "$ROOT/fixtures/districts.zip" >cut.zip
    expect_error 1 'cut.zip: ' neighbors --id id cut.zip -o out.gal
    [[ ! -e out.gal ]]
}

test_a_pointer_to_another_source_is_not_followed() {
    boxes 'a 0 0 1 1' >map.json
    echo '<OGRVRTDataSource><OGRVRTLayer name="map"><SrcDataSource>map.json</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>' >map.vrt
    expect_error 1 'not in a format of local files' neighbors --id id map.vrt
}

test_a_link_in_a_map_is_not_fetched() {
    need_command python3
    local port
    exec 3< <(exec python3 -u -m http.server 0 --bind 127.0.0.1 2>requests)
    server=$!
    trap 'kill "$server"' EXIT
    read -r _ _ _ _ _ port _ <&3
    boxes 'a 0 0 1 1' 'b 1 0 2 1' |
        jq ".crs = {type: \"link\", properties: {type: \"proj4\", href: \"http://127.0.0.1:$port/crs\"}}" >map.json
    neighbors --id id map.json | expect_links 'a>b b>a'
    expect_error 1 'No such file' neighbors --id id "/vsicurl/http://127.0.0.1:$port/map.json"
    curl --silent --noproxy '*' "http://127.0.0.1:$port/control" >/dev/null
    expect_equal "$(grep -oE '"(GET|HEAD) [^ ]*' requests)" '"GET /control'
}

test_same_for_any_threads_and_order() {
    lua5.4 "$ROOT/fixtures/synthetic-map.lua" units=5200 detail=1 | sed '1d; $d; s/,$//' >map.geojsonl
    tac map.geojsonl >reversed.geojsonl
    for options in --rule=rook --knn=5; do
        cmp <(neighbors --id id --threads 1 "$options" map.geojsonl | tail -n +2) \
            <(neighbors --id id --threads 2 "$options" reversed.geojsonl | tail -n +2)
    done
}

test_sample_maps_have_the_links_that_spdep_finds() {
    need_formats
    need_file "$SHARED/samples/maps/expected.tsv"
    local file how units count fewest most islands components checked=0
    while IFS=$'\t' read -r file how units count fewest most islands components _; do
        # shellcheck disable=SC2086 # "queen snap=0.002" is two options
        neighbors --id fid --rule ${how/snap/--snap} "$SHARED/samples/maps/$file" -o map.gal 2>log
        grep -E "$units units, $count directed links \($fewest to $most a unit\), $islands islands?, $components comp" log
        expect_equal "$(links <map.gal | wc -l)" "$count"
        checked=$((checked + 1))
    done < <(grep -E $'\t(queen|rook)' "$SHARED/samples/maps/expected.tsv")
    expect_equal "$checked" 7
}

test_india_has_the_reference_links() {
    need_formats
    need_file "$MIRROR/india-districts-2001.zip" "$SHARED/reference/spatial/ahs284.gal"
    neighbors --config "$ROOT/replication/puranik/map.lua" "$MIRROR/india-districts-2001.zip" -o map.gal 2>log
    grep -q '284 units, 1496 directed links .* 2 components' log
    cmp <(sed '2,$s/\b0\([0-9]\)/\1/g' map.gal | links) <(links <"$SHARED/reference/spatial/ahs284.gal")
}

test_weights_are_read_from_gwt_with_either_header_and_from_a_table() {
    local gwt=$ROOT/fixtures/cases/header-1.gwt
    local simulate=(simulate --rho 0.5 --delta 0.5 --plain --link-values weights --weights)
    "${simulate[@]}" "$gwt" >expected.tsv
    sed '1s/^1/0/' "$gwt" >zero.gwt
    "${simulate[@]}" zero.gwt | diff expected.tsv -
    { echo from,to,weight && tail -n +2 "$gwt" | tr ' ' ,; } | convert-table -o links.rds
    "${simulate[@]}" links.rds | diff expected.tsv -
    expect_error 1 "line 2: 'a' is its own neighbour" "${simulate[@]}" <(rows 'from to' 'a a')
    expect_error 1 'line 2, column weight: a weight must' "${simulate[@]}" <(rows 'from to weight' 'a b -1')
}
