#!/usr/bin/env bash
# Writes the explorer as a static page, with the solver as WebAssembly. FOLDER/solver is also the JavaScript package.
# Fails if the page is over 1.5 MB gzipped. Needs Rust's library for wasm32-unknown-unknown: rustup has it, and failing
# that the script fetches it from conda-forge with micromamba.
#
#     scripts/build-page.sh FOLDER
#
#   PROFILE         `dev` for an unoptimised build, which is slow to run and has no limit on its size; by default `page`
#   HEAPBASE_WASM   a heapbase.wasm to use, so that nothing is compiled
set -euo pipefail
(($# == 1)) || { echo "usage: scripts/build-page.sh FOLDER" >&2; exit 2; }
readonly target=wasm32-unknown-unknown most_bytes=1500000 profile=${PROFILE:-page}
folder=$(realpath -m "$1")
wasm=${HEAPBASE_WASM:+$(realpath "$HEAPBASE_WASM")}
cd "$(dirname "$0")/.."

# An earlier page is replaced whole, so nothing else may be mistaken for one.
if [[ -n $(ls -A "$folder" 2>/dev/null) && ! -e $folder/solver/heapbase.wasm ]]; then
    for name in index.html explorer solver; do
        [[ ! -e $folder/$name ]] || { echo "$folder/$name is in the way: give another folder" >&2; exit 1; }
    done
fi

if [[ -z $wasm ]]; then
    if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "build-page.sh needs Rust's library for WebAssembly: run \`rustup target add $target\`, or install micromamba" >&2
            exit 1
        fi
        source scripts/conda-rust.sh
        use_conda_rust $target
    fi
    work=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms")
    # A panic's message would otherwise name the builder's folders.
    export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=registry"
    # JavaScript makes the memory, so that it can bound it: see crates/wasm/solver/instance.js.
    cargo rustc --package heapbase-wasm --crate-type cdylib --locked --quiet --profile "$profile" \
        --target $target --target-dir "$work" -- -C link-arg=--import-memory -C link-arg=-zstack-size=4194304
    wasm=$work/$target/${profile/#dev/debug}/heapbase_wasm.wasm
fi

page=$(mktemp -d)
trap 'rm -rf "$page"' EXIT
cp -R crates/server/explorer crates/wasm/solver "$page"
mv "$page/explorer/index.html" "$page"
cp crates/wasm/page/backend.js "$page/explorer"
cp LICENSE-APACHE LICENSE-MIT "$page/solver"
install -m 644 "$wasm" "$page/solver/heapbase.wasm"

bytes=$(($(find "$page" -type f -exec gzip --stdout {} + | wc -c)))
if [[ $profile != dev ]] && ((bytes > most_bytes)); then
    echo "the page is $bytes bytes gzipped, which is over $most_bytes" >&2
    exit 1
fi
mkdir -p "$folder"
rm -rf "$folder/explorer" "$folder/solver"
cp -R "$page"/* "$folder"
echo "$folder/index.html: $bytes bytes gzipped in all"
