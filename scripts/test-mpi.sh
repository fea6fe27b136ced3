#!/usr/bin/env bash
# Tests heapbase-mpi under a real MPI, against heapbase. Linux; about 5 GB of disk.
#
#     scripts/test-mpi.sh [TEST...]
#
# $HEAPBASE_MPI and $HEAPBASE are the commands, else builds with the dev profile. $MPIRUN is the launcher. The tests
# `full_disk` and `cut_link` make namespaces, so they need root, and `cut_link` is left out under MPICH.
export PROFILE=dev
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
if [[ -z "${HEAPBASE_MPI:-}" ]]; then
    target=${CARGO_TARGET_DIR:-$PWD/target}
    cargo build --quiet --locked --manifest-path crates/mpi/Cargo.toml --target-dir "$target"
    HEAPBASE_MPI=$target/debug/heapbase-mpi
fi
MPIRUN=${MPIRUN:-mpirun}
games=$PWD/games

# More ranks than cores, perhaps as root, and nothing that leaves this machine.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_btl_vader_single_copy_mechanism=none UCX_TLS=self,posix
# A job that fails is ended without a pause between the signals.
export OMPI_MCA_odls_base_sigkill_timeout=0

work=$(mktemp -d)
hosts=()
clean_up() {
    for host in "${hosts[@]}"; do
        ip netns pids "$host" | xargs -r kill -9
        ip netns delete "$host"
    done
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work"

fail() {
    echo "FAILED in ${FUNCNAME[*]:1}: $1" >&2
    cat out err >&2
    exit 1
}

# launch RANKS COMMAND...: a hang is a failure of its own.
launch() {
    local status=0
    timeout -k 5 300 "$MPIRUN" -n "$@" </dev/null >out 2>err || status=$?
    ((status != 124)) || fail "the job hung"
    return $status
}

# generate RANKS FLAG...: on rank 1, $ON_RANK_1 is run first, and may change $command.
generate() {
    # shellcheck disable=SC2016
    launch "$1" bash -c 'command=$0 rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}
        [[ $rank != 1 ]] || eval "${ON_RANK_1:-}"
        exec "$command" generate "$@"' "$HEAPBASE_MPI" "${@:2}" --output "$work/many.hbt"
}

says() { [[ $(grep -c -- "$2" "$1") == 1 ]] || fail "expected once: $2"; }

# Compares the table with the one that heapbase gives for these flags, and removes both.
matches() {
    heapbase generate "$@" --output one.hbt >/dev/null 2>&1
    cmp one.hbt many.hbt || fail "another table for $*"
    rm -f one.hbt many.hbt
    ! compgen -G 'many.hbt*' || fail "files are left"
}

# refused MESSAGE RANKS FLAG...
refused() {
    ! generate "${@:2}" || fail "it succeeded"
    says err "^error: "
    says err "$1"
    [[ ! -e many.hbt ]] || fail "a table is left"
    rm -f many.hbt.*
}

await_checkpoint() {
    until [[ -e many.hbt.checkpoint ]]; do
        kill -0 "$1" || fail "the job ended before it could be stopped"
        sleep 0.05
    done
}

same_bytes() {
    local ranks flags
    while read -r ranks flags; do
        read -ra flags <<<"$flags"
        ON_RANK_1='set -- "$@" --threads 3' generate "$ranks" "${flags[@]}" || fail "${flags[*]}"
        says out "^wrote .* sent .* bytes for each position"
        [[ $(cat out err | grep -cv " left$") == 2 ]] || fail "more than rank 0's two lines"
        matches "${flags[@]}"
    done <<END
1 waldo --piles 11 --height 11
2 waldo --piles 12 --height 12 --play normal
5 waldo --piles 13 --height 11
3 waldo --piles 60 --height 4 --compress
2 waldo --piles 90 --height 4
2 chomp --piles 11 --height 11 --metric grundy
3 chomp --under 20,12,9,6,6,4,2 --metric outcome --general
3 $games/divisors.game --piles 3 --height 90
2 $games/steps.game --piles 4 --total 24
3 $games/bowling.game --total 32 --play misere --general
END
}

no_gain() {
    generate 2 nim --piles 3 --height 100
    says err "gains nothing from more ranks"
    generate 3 nim --piles 3 --height 100
    says out "already there"
    matches nim --piles 3 --height 100
    generate 2 waldo --piles 16 --height 16 --threads 1 --memory 400MB --dry-run --json
    jq -e '.ranks == 2 and .memory > 6e8 and .fewest_ranks > 2 and .refused != null' out >/dev/null || fail "the plan"
}

killed_rank() {
    local flags
    for flags in "waldo --piles 12 --height 12" "chomp --piles 10 --height 11 --metric grundy"; do
        read -ra flags <<<"$flags"
        ON_RANK_1='echo $$ >victim' generate 3 "${flags[@]}" --stage 2000 --pause-ms 30 &
        await_checkpoint $!
        kill -9 "$(cat victim)"
        ! wait $! || fail "the job succeeded"
        [[ ! -e many.hbt ]] || fail "a table is left"
        generate 2 "${flags[@]}"
        says err "resuming from a checkpoint"
        matches "${flags[@]}"
    done
}

faults() {
    ON_RANK_1='ulimit -f 30000' refused "rank 1 on .*: cannot write" 2 waldo --piles 14 --height 14

    mkdir -p bare && echo "a -> a - k^2" >squares.game
    ON_RANK_1='cd bare' refused "rank 1 on .*: cannot read squares.game" 3 squares.game --piles 2 --height 9
    echo 'a -> a - 1' >bare/squares.game
    ON_RANK_1='cd bare' refused "rank 1 on .*: it has other rules" 2 squares.game --piles 2 --height 9

    LC_ALL=C sed 's/heapbase-mpi [0-9]\./heapbase-mpi X./' "$HEAPBASE_MPI" >other && chmod +x other
    ON_RANK_1='command=./other' refused "rank 1 on .*: it has another version" 2 nim --piles 2 --height 9
    refused "unexpected argument" 2 nim --piles 2 --height 9 --nonsense

    # Rank 0 is the one that is late.
    # shellcheck disable=SC2016
    ON_RANK_1='set -- "${@/20000/0}"' refused "has not answered rank 1" 2 chomp --piles 9 --height 9 \
        --metric grundy --pause-ms 20000 --timeout 1
}

# An MPI that does the least that the standard allows, or hangs. A library in front of the real one plays it.
poor_mpi() {
    "${MPICC:-mpicc}" -shared -fPIC -o poor.so -x c - <<'END'
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int MPI_Init_thread(int *count, char ***words, int wanted, int *granted) {
    int code = PMPI_Init_thread(count, words, wanted, granted);
    if (getenv("NO_THREADS")) *granted = MPI_THREAD_SINGLE;
    return code;
}

int MPI_Finalize(void) {
    if (getenv("HANGS")) sleep(300);
    if (getenv("NEEDS") && access(getenv("NEEDS"), F_OK)) abort();
    return PMPI_Finalize();
}
END
    local poor="export LD_PRELOAD=$work/poor.so" flags=(nim --piles 3 --height 20)
    ON_RANK_1="$poor NO_THREADS=1" refused "rank 1 on .*MPI_THREAD_FUNNELED" 2 "${flags[@]}"

    # Rank 1 has nothing to do, and would end the job if it left before rank 0 had the table.
    ON_RANK_1="$poor NEEDS=many.hbt" generate 2 "${flags[@]}" --stage 200 --pause-ms 30 || fail "rank 1 left early"
    matches "${flags[@]}"

    ! ON_RANK_1="$poor HANGS=1" generate 2 "${flags[@]}" --timeout 1 || fail "it succeeded"
    says err "^error: MPI has not shut down"
    matches "${flags[@]}"
}

# Rank 1 is stopped first, so that rank 0 is waiting for it when the whole job is.
suspended_job() {
    local flags=(chomp --piles 8 --height 8 --metric grundy)
    ON_RANK_1='echo $$ >second' generate 2 "${flags[@]}" --stage 300 --pause-ms 30 --timeout 2 &
    await_checkpoint $!
    local ranks=("$(<second)" "$(sed -n 's/^process //p' many.hbt.owner)")
    kill -STOP "${ranks[0]}" && sleep 0.2 && kill -STOP "${ranks[1]}" && sleep 2.5
    kill -CONT "${ranks[1]}" && sleep 0.2 && kill -CONT "${ranks[0]}"
    wait $! || fail "the job failed"
    matches "${flags[@]}"
}

# Paths that MPI-IO cannot take as they are.
awkward_paths() {
    local folder
    for folder in run-13:00 "$(printf 'long%.0s' {1..60})"; do
        launch 2 "$HEAPBASE_MPI" generate waldo --piles 11 --height 11 --output "$folder/t.hbt" || fail "$folder"
        mv "$folder/t.hbt" many.hbt
        rmdir "$folder"
        matches waldo --piles 11 --height 11
    done
}

full_disk() {
    mkdir -p small
    # shellcheck disable=SC2016
    ! unshare --mount bash -c 'mount -t tmpfs -o size=1m small small && "$@"' - timeout -k 5 300 "$MPIRUN" -n 2 \
        "$HEAPBASE_MPI" generate waldo --piles 12 --height 12 --dir small </dev/null >out 2>err || fail "it succeeded"
    says err "^error: waldo 12x12 needs 5.4 MB of disk space"
}

# The table's 2.3 GB reach past 32-bit offsets. Each of four ranks stays under 45% of that, and can map no
# more than 80%.
large_table() {
    local peak='import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss * 1024, file=open("peaks", "a"))
sys.exit(os.waitstatus_to_exitcode(status))'
    (ulimit -v 1820000 && MALLOC_ARENA_MAX=1 launch 4 python3 -c "$peak" "$HEAPBASE_MPI" generate waldo --piles 17 --height 16 \
        --threads 1 --output many.hbt) || fail "waldo 17x16"
    echo "  $(cut -d';' -f2 out); the greatest peak was $(sort -n peaks | tail -1) bytes"
    (($(wc -l <peaks) == 4 && $(sort -n peaks | tail -1) * 100 < $(stat -c %s many.hbt) * 45)) || fail "$(cat peaks)"
    matches waldo --piles 17 --height 16
}

# Two hosts, which are network namespaces. The launcher has one cable between them, and the cells another.
cut_link() {
    local i cable cables=(control data) flags=(waldo --piles 12 --height 12)
    for i in 1 2; do ip netns add "heapbase-$$-$i" && hosts+=("heapbase-$$-$i"); done
    for cable in 0 1; do
        ip -n "${hosts[0]}" link add "${cables[cable]}" type veth peer name "${cables[cable]}" netns "${hosts[1]}"
        for i in 1 2; do
            ip -n "${hosts[i - 1]}" address add "10.0.$cable.$i/24" dev "${cables[cable]}"
            ip -n "${hosts[i - 1]}" link set "${cables[cable]}" up
            ip -n "${hosts[i - 1]}" link set lo up
        done
    done
    # In place of ssh: `enter 10.0.0.N COMMAND` runs on host N, under a host name of its own.
    cat >enter <<END
#!/bin/sh
number=\${1##*.} && shift
exec ip netns exec heapbase-$$-\$number unshare --uts sh -c "hostname host\$number; \$*"
END
    chmod +x enter
    across() {
        timeout -k 5 300 ./enter 10.0.0.1 "$MPIRUN" --host 10.0.0.1,10.0.0.2 --mca plm_rsh_agent "$work/enter" \
            --mca btl self,tcp --mca btl_tcp_if_include data --mca oob_tcp_if_include control \
            "$HEAPBASE_MPI" generate "${flags[@]}" --output many.hbt "$@" </dev/null >out 2>err
    }

    across --stage 2000 --pause-ms 30 --timeout 3 &
    await_checkpoint $!
    ip -n "${hosts[1]}" link set data down
    local status=0
    wait $! || status=$?
    ((status == 1)) || fail "the job ended with status $status"
    says err "^error: another rank has not answered"
    [[ ! -e many.hbt ]] || fail "a table is left"

    ip -n "${hosts[1]}" link set data up
    across || fail "the second run"
    says err "resuming from a checkpoint"
    matches "${flags[@]}"
}

if (($# == 0)); then
    set -- same_bytes no_gain killed_rank faults poor_mpi suspended_job awkward_paths full_disk large_table
    [[ $("$MPIRUN" --version) == *HYDRA* ]] || set -- "$@" cut_link
fi
for test in "$@"; do
    SECONDS=0
    "$test"
    echo "mpi: $test passed in $SECONDS s"
done
