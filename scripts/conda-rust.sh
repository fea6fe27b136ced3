# shellcheck shell=bash
# Sourced by the scripts that compile for other platforms.

# Puts first on the PATH a Rust compiler that has the standard libraries of these targets. Both come from conda-forge,
# by micromamba, into target/platforms.
use_conda_rust() {
    # A standard library serves only the compiler of its own version, so all come in one.
    local version=1.94.0 platform missing=() action=install
    local toolchain
    toolchain=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms/rust-$version")
    [[ -d $toolchain/bin ]] || action=create missing=(rust)
    for platform in "$(rustc --print host-tuple)" "$@"; do
        [[ -d $toolchain/lib/rustlib/$platform ]] || missing+=("rust-std-$platform")
    done
    if ((${#missing[@]})); then
        # Without its dependencies, the compiler uses the system's linker for build scripts.
        micromamba $action --yes --quiet --no-deps --override-channels --channel conda-forge \
            --prefix "$toolchain" "${missing[@]/%/=$version}"
    fi
    export PATH=$toolchain/bin:$PATH
}
