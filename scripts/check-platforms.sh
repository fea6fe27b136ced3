#!/usr/bin/env bash
# Type-checks the workspace and its tests for macOS on Arm and for Windows.
# Nothing is run. Needs micromamba, with which it fetches a compiler and the standard libraries from conda-forge.
# Further arguments go to `cargo check`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
source scripts/conda-rust.sh
use_conda_rust "${targets[@]}"
RUSTFLAGS="-D warnings" cargo check --workspace --all-targets --locked \
    --target-dir "${CARGO_TARGET_DIR:-target}/platforms" "${targets[@]/#/--target=}" "$@"
