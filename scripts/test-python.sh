#!/usr/bin/env bash
# Builds the source distribution, installs from it in a fresh virtual environment, tests the result,
# and lints all the repository's Python.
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

echo "== the source distribution, and the wheel that pip builds from it"
maturin sdist --out "$work"
# At a fixed path, so that each run's build replaces the last one's. With new times, so that Cargo sees edits.
sources=$CARGO_TARGET_DIR/sdist
rm -rf "$sources" && mkdir -p "$sources"
tar -xzmf "$work"/heapbase-*.tar.gz --strip-components 1 -C "$sources"
MATURIN_PEP517_ARGS="--profile dev --locked" pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$work" "$sources"
pip install --quiet "$work"/heapbase-*-abi3-*.whl

echo "== mypy, and the stubs against the module"
mypy crates/python/python benches/**/*.py scripts/**/*.py
(cd "$work" && python -m mypy.stubtest --mypy-config-file "$OLDPWD/pyproject.toml" heapbase)

echo "== pytest"
pytest -p no:cacheprovider "$@"
