#!/usr/bin/env bash
# Checks the JavaScript package's types and style, holds its answers under Node against the command's, and runs the
# examples in docs/programs.md. Needs Node 20 or later, and npm.
#
#   HEAPBASE   the command; by default a debug one is built
#   PAGE       a folder that scripts/build-page.sh has written; by default one is built
set -euo pipefail
# shellcheck source=scripts/common.sh
PROFILE=dev source "$(dirname "$0")/common.sh"

HEAPBASE=$(realpath "$(command -v "$HEAPBASE")")
if [[ -z ${PAGE:-} ]]; then
    PAGE=${CARGO_TARGET_DIR:-target}/page
    scripts/build-page.sh "$PAGE"
fi
PAGE=$(realpath "$PAGE")
export PAGE

cd crates/wasm
npm ci --ignore-scripts
npm run lint
npm test
