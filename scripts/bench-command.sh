#!/usr/bin/env bash
# Times the command's own work, and generation at a tenth and ten times a usual size.
# It needs GNU time, and 13 GB in the temporary folder.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
table=$folder/table.hbt

timed() {
    TIMEFORMAT="  $1: %R s"
    time "${@:2}" >/dev/null 2>&1
}

generate() {
    rm -f "$table"
    echo "$1 $2x$3 $4"
    timed generate env time -o "$folder/memory" -f '  at most %M KiB resident, mapped pages included' \
        "$HEAPBASE" generate "$1" --piles "$2" --height "$3" --metric "$4" --output "$table"
    cat "$folder/memory"
}

generate waldo 10 10 margin
for _ in {1..12}; do heapbase list "$table" --outcome win; done >"$folder/lines"
timed "probe of $(wc -l <"$folder/lines") lines" heapbase probe "$table" --json <"$folder/lines"

for usual in "waldo 16 16 margin" "waldo 17 17 outcome" "nim 3 2047 outcome" "nim 6 63 margin" "nim 3 1535 margin"; do
    # shellcheck disable=SC2086
    generate $usual
    timed stats heapbase stats "$table"
    timed check heapbase check "$table"
    timed "only reading it" cat "$table"
done
timed "list of Dudeney's layouts" heapbase list "$table" --outcome loss --total 30 --piles 3 --distinct

for sized in "waldo 14 14" "waldo 18 17" "nim 6 42" "nim 6 94"; do
    # shellcheck disable=SC2086
    generate $sized margin
done
