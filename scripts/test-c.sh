#!/usr/bin/env bash
# Tests the C interface on Linux. Needs Rust, a C and a C++ compiler, binutils, pkg-config, valgrind and python3.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$PWD
libraries=$(realpath -m "${CARGO_TARGET_DIR:-target}/debug")
tables=$root/crates/lookup/tests/conformance
example=crates/c/examples/best_line.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

strict=(-Wall -Wextra -Wpedantic -Wconversion -Werror -g -Icrates/c/include)
c=("${CC:-cc}" -std=c99 "${strict[@]}")
cxx=("${CXX:-c++}" -std=c++11 "${strict[@]}" -x c++)
static=(-x none "$libraries/libheapbase.a" -lpthread -ldl -lm)
shared=("-L$libraries" -lheapbase "-Wl,-rpath,$libraries")
checked=(valgrind --quiet --error-exitcode=99 --leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all)

# A fenced block of docs/programs.md in one language: the first, or the one with the number given.
documented() {
    awk -v fence="\`\`\`$1" -v wanted="${2:-1}" \
        '/^```/ { inside = $0 == fence && ++seen == wanted; next } inside' docs/programs.md
}

cargo build --locked -p heapbase-c

echo "== the header declares just what the library exports"
diff <(grep -oE '\bheapbase_[a-z_]+\(' crates/c/include/heapbase.h | tr -d '(' | sort -u) \
    <(nm --dynamic --defined-only --just-symbols "$libraries/libheapbase.so" | sort)

echo "== the example of docs/programs.md, as C and C++, static and shared"
diff <(documented c) "$example"
"${c[@]}" "$example" "${static[@]}" -o "$work/example-c-static"
"${c[@]}" "$example" "${shared[@]}" -o "$work/example-c-shared"
"${cxx[@]}" "$example" "${static[@]}" -o "$work/example-cxx-static"
"${cxx[@]}" "$example" "${shared[@]}" -o "$work/example-cxx-shared"
for program in "$work"/example-*; do
    "${checked[@]}" "$program" "$tables" | diff <(documented text) -
done

echo "== the example of the wide calls"
diff <(documented c 2) crates/c/examples/fibonacci_nim.c
"${cxx[@]}" crates/c/examples/fibonacci_nim.c -x none "${shared[@]}" -o "$work/wide-example"
"$work/wide-example" "$tables/wide" | diff <(documented text 2) -

echo "== installed, and found by pkg-config"
LIBRARIES=$libraries scripts/install-c.sh "$work/prefix"
read -ra flags < <(PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig pkg-config --cflags --libs 'heapbase >= 0.1')
"${CC:-cc}" "$example" "${flags[@]}" -o "$work/installed"
readelf --dynamic "$work/installed" | grep -F '[libheapbase.so.0]'
LD_LIBRARY_PATH=$work/prefix/lib "$work/installed" "$tables" | diff <(documented text) -

echo "== pointers, buffers and threads"
"${c[@]}" crates/c/tests/contract.c "${shared[@]}" -lpthread -o "$work/contract"
(cd "$tables" && "${checked[@]}" "$work/contract")
"${c[@]}" crates/c/tests/wide_contract.c "${shared[@]}" -o "$work/wide-contract"
(cd "$tables/wide" && "${checked[@]}" "$work/wide-contract")

echo "== the conformance cases"
"${c[@]}" crates/c/tests/probe.c "${shared[@]}" -o "$work/probe"
python3 crates/c/tests/conformance.py "$work/probe"
