#!/usr/bin/env bash
# Builds the wheel, tests it in a fresh virtual environment, and lints all the repository's Python.
# Needs Rust, and python3 (or $PYTHON) with its venv module. Arguments go to pytest.
set -euo pipefail
shopt -s globstar nullglob
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
crate=(--manifest-path crates/python/Cargo.toml)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export MYPY_CACHE_DIR=$CARGO_TARGET_DIR/mypy RUFF_CACHE_DIR=$CARGO_TARGET_DIR/ruff

"${PYTHON:-python3}" -m venv "$work/venv"
export PATH=$work/venv/bin:$PATH
pip install --quiet --requirement crates/python/requirements-dev.txt

echo "== rustfmt, clippy and ruff"
cargo fmt "${crate[@]}" --check
cargo clippy "${crate[@]}" --locked -- -D warnings
ruff check
ruff format --check

echo "== the wheel"
maturin build --locked --out "$work/wheels"
pip install --quiet "$work"/wheels/heapbase-*-abi3-*.whl

echo "== mypy, and the stubs against the module"
mypy crates/python/python benches/**/*.py scripts/**/*.py
(cd "$work" && python -m mypy.stubtest --mypy-config-file "$OLDPWD/pyproject.toml" heapbase)

echo "== pytest"
pytest -p no:cacheprovider "$@"
