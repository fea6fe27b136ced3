#!/usr/bin/env bash
# Generates tables while strace makes system calls fail as other file systems do, and while the owner of a
# table's files is suspended. Linux. $HEAPBASE is the command, else a build with the dev profile.
export PROFILE=dev
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill -9; rm -rf "$work"' EXIT
cd "$work"

fail() { echo "FAILED: $1: $(<log)" >&2 && exit 1; }

request=(generate waldo --piles 9 --height 9)
heapbase "${request[@]}" --output plain.hbt >log 2>&1

# failing FAULT FLAG...: gives the command's status, once the call is seen to have failed. With $only, just the
# calls on that path fail.
failing() {
    local status=0
    strace -f -o trace ${only:+-P "$only"} -e trace="${1%%:*}" -e inject="$1" \
        "$HEAPBASE" "${request[@]}" --output t.hbt "${@:2}" >log 2>&1 || status=$?
    grep -q INJECTED trace || fail "$1 was never called"
    return $status
}

for fault in fallocate:error={EINVAL,EOPNOTSUPP,EINTR} fsync:error=EINVAL fdatasync:error=EOPNOTSUPP \
    fchmod:error={EPERM,EOPNOTSUPP}; do
    if ! failing "$fault" || ! cmp t.hbt plain.hbt; then fail "$fault"; fi
    rm -f t.hbt
done
for fault in fallocate:error=ENOSPC fdatasync:error=EIO; do
    if failing "$fault" || [[ -e t.hbt ]]; then fail "$fault went unnoticed"; fi
    rm -f t.hbt*
done

# Windows refuses to rename onto a read-only file. The run is slow enough to save a checkpoint, whose rename must pass.
heapbase generate nim --piles 2 --height 2 --output t.hbt >log 2>&1
only=t.hbt.partial failing '/^rename:error=EACCES:when=1' --force --pause-ms 10 ||
    fail "replacing a read-only table"
[[ $(stat -c %A t.hbt) != *w* ]] || fail "the table is writable"
cmp t.hbt plain.hbt && rm -f t.hbt

# The first run is suspended on "another host", and has promised a heartbeat each tenth of a second.
"$HEAPBASE" "${request[@]}" --output t.hbt --stage 100 --pause-ms 100 >first 2>&1 &
until [[ -e t.hbt.checkpoint ]]; do kill -0 $! && sleep 0.05; done
kill -STOP $!
sed -i 's/^host .*/host elsewhere/; s/^patience .*/patience 100/' t.hbt.owner
heapbase "${request[@]}" --output t.hbt >log 2>&1 || fail "taking over"
if ! grep -q "on elsewhere" log || ! grep -q resuming log; then fail "taking over"; fi
kill -CONT $!
if wait $! || ! grep -q "another run has taken over" first; then fail "the first run: $(<first)"; fi
[[ $(echo t.hbt*) == t.hbt ]] || fail "files are left"
cmp t.hbt plain.hbt
