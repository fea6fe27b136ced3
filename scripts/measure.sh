#!/usr/bin/env bash
# Runs the benchmarks behind docs/reference/performance.md, in about a quarter of an hour. Run it
# on an idle machine. It needs Python with venv, GNU time, wrk and jq.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

cargo bench --quiet --package heapbase-benches
scripts/bench-command.sh
scripts/bench-http.sh

environment=$(mktemp -d)
trap 'rm -rf "$environment"' EXIT
python3 -m venv "$environment"
"$environment/bin/pip" install --quiet .
"$environment/bin/python" benches/numpy_probe.py
