#!/usr/bin/env bash
# Installs heapbase as users do, from the last commit's git URL and from the packaged crates, and
# runs `verify` with each in an empty folder. Every package must have the README and both licences.
#
#     scripts/test-install.sh [ROOT]      leaves the command from git in ROOT/bin
set -euo pipefail
root=${1:+$(realpath -m "$1")}
cd "$(dirname "$0")/.."
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target
unset HEAPBASE_DIR

mapfile -t crates < <(sed -n 's/^heapbase-\([a-z]*\) = { path.*/\1/p' Cargo.toml)
cargo package --quiet --no-verify --allow-dirty --package=heapbase{,-c} "${crates[@]/#/--package=heapbase-}"
cd "$work"
patches=()
for archive in target/package/*.crate; do tar -xzf "$archive"; done
for package in heapbase-*/; do
    for file in README.md LICENSE-{APACHE,MIT}; do cmp "$repository/$file" "$package$file"; done
done
for crate in "${crates[@]}"; do
    patches+=(--config "patch.crates-io.heapbase-$crate.path='$(echo "$work/heapbase-$crate"-[0-9]*)'")
done
# The packages hold the same code as git, so an unoptimised build shows that no file is missing.
cargo install --quiet --root from-crates --debug "${patches[@]}" --path heapbase-[0-9]*
cargo install --quiet --root "${root:=$work/from-git}" --locked --git "file://$repository" heapbase

for installed in "$work/from-crates" "$root"; do
    (cd "$(mktemp -d -p .)" && "$installed/bin/heapbase" verify | tail -1)
done
