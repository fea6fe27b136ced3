#!/usr/bin/env bash
# Type-checks the workspace and its tests for macOS on Arm and for Windows, and builds the solver for WebAssembly.
# Nothing is run. Needs micromamba, with which it fetches a compiler and the standard libraries from conda-forge.
# Further arguments go to `cargo check`.
set -euo pipefail
cd "$(dirname "$0")/.."

# A standard library serves only the compiler of its own version, so all come in one.
readonly version=1.94.0 targets=(aarch64-apple-darwin x86_64-pc-windows-msvc) wasm=wasm32-unknown-unknown
work=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms")
toolchain=$work/rust-$version

if [[ ! -d $toolchain/lib/rustlib/$wasm ]]; then
    packages=(rust "rust-std-$(uname -m)-unknown-linux-gnu" "${targets[@]/#/rust-std-}" "rust-std-$wasm")
    # Without its dependencies, the compiler uses the system's linker for build scripts.
    micromamba create --yes --quiet --no-deps --override-channels --channel conda-forge \
        --prefix "$toolchain" "${packages[@]/%/=$version}"
fi
export PATH=$toolchain/bin:$PATH RUSTFLAGS="-D warnings"
cargo build --package heapbase-solver --locked --target-dir "$work" --target $wasm \
    --config=profile.dev.package.heapbase-{core,lookup,solver}.opt-level=0
cargo check --workspace --all-targets --locked --target-dir "$work" "${targets[@]/#/--target=}" "$@"
