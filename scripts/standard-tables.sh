#!/usr/bin/env bash
# Generates the standard tables, and checks them against tablebases/SHA256SUMS.
# Usage: scripts/standard-tables.sh [FOLDER]
folder=$(realpath -m "${1:-${HEAPBASE_DIR:-$(dirname "$0")/../tablebases}}")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

table() { heapbase generate "$1" --piles "$2" --height "$3" "${@:4}" --dir "$folder"; }

# Those that `heapbase verify` uses.
table nim 3 30
table nim 7 15
table waldo 10 10

for play in misere normal; do
    table nim 3 255 --play $play
    table nim 6 31 --play $play
    table nim 14 10 --play $play
    table waldo 14 14 --play $play
done
table chomp 10 10 --metric grundy
table wythoff 2 255 --metric grundy

sums=$PWD/tablebases/SHA256SUMS
cd "$folder" && sha256sum --check --strict "$sums"
