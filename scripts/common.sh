# shellcheck shell=bash
# Sourced by the other scripts: goes to the repository's root, and defines `heapbase` as $HEAPBASE,
# or else as a fresh build with the Cargo profile $PROFILE, by default `release`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
if [[ -z "${HEAPBASE:-}" ]]; then
    : "${PROFILE:=release}"
    cargo build --profile "$PROFILE" --quiet --package heapbase
    HEAPBASE="${CARGO_TARGET_DIR:-$PWD/target}/${PROFILE/#dev/debug}/heapbase"
fi
export HEAPBASE

heapbase() { "$HEAPBASE" "$@"; }

# Runs a command, and prints the most KiB that it held beyond the page cache, page tables included. Linux.
most_memory() {
    "$@" >&2 &
    local process=$! most=0 now field size
    while [[ -e /proc/$process ]] && sleep "${INTERVAL:-0.2}"; do
        now=0
        while read -r field size _; do
            case $field in RssAnon: | VmPTE:) now=$((now + size)) ;; esac
        done < <(cat "/proc/$process/status" 2>/dev/null)
        most=$((now > most ? now : most))
    done
    wait $process && echo $most
}
