#!/usr/bin/env bash
# Times the command's own work, and generation at a tenth and ten times a usual size.
# It needs Linux, Python, and 13 GB in the temporary folder.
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
    timed generate heapbase generate "$1" --piles "$2" --height "$3" --metric "$4" --output "$table"
}

# Three timed runs, and a fourth under watch for its memory.
sized() {
    local command=("$HEAPBASE" generate "$1" --piles "$2" --height "$3" --output "$table") seconds=() most
    TIMEFORMAT=%R
    for _ in 1 2 3; do
        rm -f "$table"
        seconds+=("$({ time "${command[@]}" >/dev/null 2>&1; } 2>&1)")
    done
    rm "$table"
    most=$(INTERVAL=0.005 most_memory "${command[@]}" 2>/dev/null)
    python3 scripts/size-report.py "$@" "$most" "${seconds[@]}"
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

for box in "waldo 10 10" "waldo 14 14" "waldo 16 16" "waldo 18 17" "nim 3 30" "nim 6 42" "nim 6 63" "nim 6 94"; do
    # shellcheck disable=SC2086
    sized $box
done
