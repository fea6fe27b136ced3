#!/usr/bin/env bash
# Generates, measures, checks and deletes the largest tables, one at a time. Linux, with GNU time and jq.
# Usage: scripts/large-tables.sh [18x18] [20x20] [19x18]; it needs 36 GB in the temporary folder.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
table=$folder/table.hbt

# Runs a generation, and reports its time, its disk traffic and its memory beyond the page cache.
measured() {
    local most
    # shellcheck disable=SC2016
    most=$(env time -f '%e s, with %U s of user time and %S s of system time; %I sectors of 512 bytes read, %O written' \
        bash -c 'source scripts/common.sh && most_memory "$@"' - "$@")
    echo "at most $((most / 1024)) MiB beyond the page cache, page tables included"
}

# The rate to hold a large table's against: three runs of a square box that is small beside the memory.
usual() {
    echo "== waldo $1x$1 $2, for comparison"
    for _ in 1 2 3; do
        heapbase generate waldo --piles "$1" --height "$1" --metric "$2" --output "$table" 2>/dev/null
        rm "$table"
    done
}

run() {
    local piles=$1 height=$2 metric=$3 expected=$4
    local generate=("$HEAPBASE" generate waldo --piles "$piles" --height "$height" --metric "$metric" --output "$table")
    echo "== waldo ${piles}x$height $metric, with $(df -h --output=avail "$folder" | tail -1 | tr -d ' ') free"
    SECONDS=0
    measured "${generate[@]}"
    local half=$((SECONDS / 2))

    dd if="$table" iflag=nocache count=0 status=none
    TIMEFORMAT='a cold probe, moves included: %R s'
    time heapbase probe "$table" "$((piles - 2))x$((height - 3))" 7 4 --json >/dev/null
    heapbase check "$table" --deep --sample 1000000
    if [[ -n $expected ]]; then
        local found
        found=$(heapbase stats "$table" --json | jq -c '[.losses, .margin_sum // empty]')
        echo "losses and any sum of margins: $found, expected $expected"
        [[ $found == "$expected" ]]
    fi

    if [[ $piles == 18 ]]; then
        echo "== again, killed after $half s"
        local unbroken
        unbroken=$(cksum <"$table")
        rm "$table"
        timeout --signal=KILL "$half" "${generate[@]}" || true
        [[ ! -e $table ]]
        "${generate[@]}"
        [[ $(cksum <"$table") == "$unbroken" ]]
        echo "the same checksum as the unbroken run"
    fi
    rm "$table"
}

(($#)) || set -- 18x18 20x20 19x18
for box; do
    # The expected counts are from an independent solver.
    case $box in
        18x18) usual 16 margin; run 18 18 margin '[1573964665,756772198387]' ;;
        20x20) usual 17 outcome; run 20 20 outcome '[23868256447]' ;;
        19x18) run 19 18 margin '' ;;
        *) echo "unknown box $box" >&2 && exit 2 ;;
    esac
done
