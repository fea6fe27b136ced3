#!/usr/bin/env bash
# Measures single probes a second on loopback, with every move listed, and the server's resident
# memory before and after. Fails below 20,000 a second, on any error, or if memory grows by more
# than 4 MiB. Takes about half a minute, and needs wrk and jq.
#
#   HEAPBASE   the binary to measure; by default a release one is built
#   DURATION   seconds for each game; by default 10
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
readonly least_rate=20000 most_growth_kib=4096

for tool in wrk jq; do
    command -v "$tool" >/dev/null || { echo "bench-http.sh needs $tool" >&2; exit 1; }
done
heapbase=${HEAPBASE:-$(cargo build --manifest-path "$root/Cargo.toml" --release -p heapbase \
    --message-format json-render-diagnostics | jq -r '.executable // empty')}

work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
"$heapbase" generate nim --piles 3 --height 30 --dir "$work" >/dev/null
"$heapbase" generate waldo --piles 10 --height 10 --dir "$work" >/dev/null
mkfifo "$work/url"
"$heapbase" serve --port 0 --dir "$work" >"$work/url" &
server=$!
read -r url <"$work/url"

# Cycles through 10,000 random rows of so many piles, from 1 up to a height.
cat >"$work/probes.lua" <<'LUA'
local requests, sent = {}, 0
function init(args)
    math.randomseed(1)
    for i = 1, 10000 do
        local piles = {}
        for j = 1, tonumber(args[2]) do piles[j] = math.random(tonumber(args[3])) end
        table.sort(piles, function(a, b) return a > b end)
        requests[i] = wrk.format("GET", "/v1/probe?game=" .. args[1] .. "&piles=" .. table.concat(piles, ","))
    end
end
function request()
    sent = sent + 1
    return requests[sent % #requests + 1]
end
function done(summary, latency)
    local e = summary.errors
    io.write(string.format("%.0f %.2f %d\n", summary.requests / summary.duration * 1e6,
        latency:percentile(99) / 1e3, e.connect + e.read + e.write + e.status + e.timeout))
end
LUA

load() { wrk --threads 1 --connections 32 --duration "$1s" --script "$work/probes.lua" "$url" -- "${@:2}" | tail -n 1; }
resident_kib() { ps -o rss= -p "$server" | tr -d ' '; }

status=0
row='%-12s %9s %7s %7s %15s %14s\n'
# shellcheck disable=SC2059 # one format for the heading and the rows
print_row() { printf "$row" "$@"; }
print_row table probes/s 'p99 ms' errors 'RSS before, KiB' 'RSS after, KiB'
for table in 'nim 3 30' 'waldo 10 10'; do
    read -r game piles height <<<"$table"
    load 2 "$game" "$piles" "$height" >/dev/null
    before=$(resident_kib)
    read -r rate latency errors < <(load "${DURATION:-10}" "$game" "$piles" "$height")
    after=$(resident_kib)
    print_row "$game ${piles}x$height" "$rate" "$latency" "$errors" "$before" "$after"
    ((rate >= least_rate && errors == 0 && after - before <= most_growth_kib)) || status=1
done
((status == 0)) || echo "missed: $least_rate probes a second, no errors, at most $most_growth_kib KiB of growth" >&2
exit "$status"
