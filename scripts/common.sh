# shellcheck shell=bash
# Sourced by the other scripts: goes to the repository's root, and defines `heapbase` as $HEAPBASE,
# or else as a fresh release build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
if [[ -z "${HEAPBASE:-}" ]]; then
    cargo build --release --quiet --package heapbase
    HEAPBASE="${CARGO_TARGET_DIR:-$PWD/target}/release/heapbase"
fi
export HEAPBASE

heapbase() { "$HEAPBASE" "$@"; }
