#!/usr/bin/env bash
# Checks the explorer's types and style, plays it in headless Chromium, both served and as the static page, and runs
# the examples in docs/programs.md. Needs Node 20 or later, npm, chromium, curl and jq.
#
#   HEAPBASE      the binary to test; by default a debug one is built
#   PAGE          the folder of the static page to test; by default scripts/build-page.sh builds one
#   EXPLORER      a folder whose files stand in for those in the binary, so that an edit needs no build
#   CHROMIUM      the browser; by default `chromium` on the PATH
#   PATIENCE_MS   how long a test waits for the page; by default 30000
#   SCREENSHOTS   a folder to save pictures in; docs/images/explorer.png is one of them
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

for tool in node npm "${CHROMIUM:-chromium}" curl jq; do
    command -v "$tool" >/dev/null || { echo "test-browser.sh needs $tool" >&2; exit 1; }
done
if [[ -z ${HEAPBASE:-} ]]; then
    HEAPBASE=$(cargo build --manifest-path "$root/Cargo.toml" -p heapbase --message-format json-render-diagnostics |
        jq -r '.executable // empty')
fi
HEAPBASE=$(realpath "$(command -v "$HEAPBASE")")
if [[ -z ${PAGE:-} ]]; then
    PAGE=${CARGO_TARGET_DIR:-$root/target}/explorer-page
    "$root/scripts/build-page.sh" "$PAGE"
fi
PAGE=$(realpath "$PAGE")
EXPLORER=${EXPLORER:+$(realpath "$EXPLORER")}
export HEAPBASE PAGE EXPLORER
if [[ -n ${SCREENSHOTS:-} ]]; then
    mkdir -p "$SCREENSHOTS"
    SCREENSHOTS=$(realpath "$SCREENSHOTS")
fi

cd "$root/crates/server"
npm ci --ignore-scripts
npm run lint
npm test
