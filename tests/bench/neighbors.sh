# shellcheck shell=bash
# Our times are of the whole process. The peers read the same shapefile, and write nothing.

command -v ogr2ogr >/dev/null || skip 'no ogr2ogr'

# peer_seconds NAME MAP RULE prints nothing where that peer is absent.
peer_seconds() {
    case $1 in
    libpysal) [[ -z $PEERS ]] || "$PEERS/bin/python" -W ignore "$ROOT/tests/bench/neighbors.py" "$2" "$3" ;;
    spdep) ! Rscript -e 'library(spdep)' &>/dev/null || Rscript "$ROOT/tests/bench/neighbors.R" "$2" ;;
    esac
}

make_map() {
    lua5.4 "$ROOT/fixtures/synthetic-map.lua" "units=$1" "detail=$2" seed=7 >map.json
    ogr2ogr -select id "$1.shp" map.json
}

make_map 10000 3
make_map 100000 3
spdep=$(peer_seconds spdep 10000.shp)
bench_row neighbors '10,000 polygons' 'neighbors --id id 10000.shp -o map.gal' spdep "$spdep" 3
# spdep's time grows at least in proportion, so ten times the smaller map's flatters it.
bench_row neighbors '100,000 polygons' 'neighbors --id id 100000.shp -o map.gal' \
    'spdep (from 10,000)' "${spdep:+$(awk "BEGIN { print 10 * $spdep }")}" 3
bench_row neighbors '100,000 polygons' 'neighbors --id id 100000.shp -o map.gal' \
    libpysal "$(peer_seconds libpysal 100000.shp queen)" 3
bench_row 'neighbors --knn 6' '100,000 polygons' 'neighbors --id id --knn 6 100000.shp -o map.gal' \
    'libpysal (on the plane)' "$(peer_seconds libpysal 100000.shp 6)" 3

india=$MIRROR/india-districts-2001.zip
[[ -e $india ]] || skip 'no map of India'
bench_row neighbors "India's 594 districts, zipped" "neighbors --id fid ${india@Q} -o map.gal" \
    libpysal "$(peer_seconds libpysal "$india" queen)" 2
