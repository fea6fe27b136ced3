#!/usr/bin/env bash
# Times two ranks of one thread against two threads: whole commands, the launcher included, in turns.
# $HEAPBASE_MPI is a release build of heapbase-mpi.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

milliseconds() {
    local start=${EPOCHREALTIME/./}
    "$@" --output "$work/t.hbt" >"$work/out" 2>/dev/null
    echo $(((${EPOCHREALTIME/./} - start) / 1000))
    rm "$work/t.hbt"
}

median() { printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"; }

for table in "waldo --piles 16 --height 16" "chomp --piles 15 --height 15 --metric grundy" \
    "games/steps.game --piles 5 --total 50"; do
    read -ra flags <<<"$table"
    threads=() ranks=()
    for _ in $(seq "${RUNS:-3}"); do
        threads+=("$(milliseconds heapbase generate "${flags[@]}" --threads 2)")
        ranks+=("$(milliseconds "${MPIRUN:-mpirun}" -n 2 "${HEAPBASE_MPI:?}" generate "${flags[@]}" --threads 1)")
    done
    echo "$table: two threads ${threads[*]} ms, two ranks ${ranks[*]} ms:" \
        "$((100 * $(median "${threads[@]}") / $(median "${ranks[@]}")))% of the rate;$(cut -d';' -f2 "$work/out")"
done
