#!/bin/sh
# Sets up what sysi needs, and then runs it or its tests.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
tools=${CARGO_TARGET_DIR:-$root/target}/tools
z3_version=5.5.0.0
# Each program that the tests run, and the Debian package that has it.
test_tools='cc:gcc c++:g++ make:make qemu-riscv64:qemu-user qemu-system-riscv64:qemu-system-misc
riscv64-linux-gnu-gcc:gcc-riscv64-linux-gnu gdb-multiarch:gdb-multiarch chromium:chromium cvc5:cvc5
riscv64-unknown-elf-gcc:gcc-riscv64-unknown-elf llvm-dwarfdump:llvm ld.lld:lld cmake:cmake'

say() { printf 'x: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

usage() {
    cat <<'USAGE'
usage: ./x COMMAND [ARGUMENT]...

  test [FILTER]       install what the tests need, and run them
  bless               rewrite the goldens and the generated docs from what the compiler now gives
  bench NAME          run a benchmark from tests/benches
  trusted             count the lines of code that must be trusted
  install-test [WAY]  install sysi with pip and with cargo, and try each result
  setup               only install Z3 and the tools that the tests need
  run, check, ...     build sysi and give it these arguments: ./x run programs/tour.sysp
USAGE
}

# Older releases of Z3 work, but leave some hard goals undecided.
is_recent_z3() {
    version=$("$1" --version 2>/dev/null | sed -n 's/^Z3 version \([0-9]*\)\.\([0-9]*\).*/\1 \2/p')
    [ -n "$version" ] && [ $((${version% *} * 100 + ${version#* })) -ge 505 ]
}

install_z3() {
    say "installing Z3 $z3_version from the z3-solver wheel into $tools"
    mkdir -p "$tools"
    download=$(mktemp -d "$tools/download.XXXXXX")
    python3 -m pip --disable-pip-version-check download --quiet --no-deps --only-binary :all: \
        --dest "$download" "z3-solver==$z3_version" >&2 &&
        python3 -m zipfile -e "$download"/*.whl "$download" &&
        chmod +x "$download"/*/data/bin/z3 && mv "$download"/*/data/bin/z3 "$tools/z3-$z3_version"
    rm -rf "$download"
    [ -x "$tools/z3-$z3_version" ]
}

find_solver() {
    if [ -n "${SYSI_SOLVER:-}" ] || { has z3 && is_recent_z3 z3; }; then
        return
    fi
    if [ -x "$tools/z3-$z3_version" ] || install_z3; then
        export SYSI_SOLVER="$tools/z3-$z3_version"
    else
        say "could not install Z3, which takes Python 3 and pip; a proof that needs it will say so"
    fi
}

install_test_tools() {
    missing=
    for tool in $test_tools; do
        has "${tool%%:*}" || missing="$missing ${tool#*:}"
    done
    [ -e /usr/riscv64-linux-gnu/lib/libc.a ] || missing="$missing libc6-dev-riscv64-cross"
    [ -e /usr/lib/picolibc/riscv64-unknown-elf ] || missing="$missing picolibc-riscv64-unknown-elf"
    [ -n "$missing" ] || return 0
    if ! has apt-get; then
        say "the tests that need these Debian packages, or their like, will be ignored:$missing"
        return
    fi
    say "installing these system packages with apt-get:$missing"
    if [ "$(id -u)" -eq 0 ]; then as_root=; else as_root=sudo; fi
    # shellcheck disable=SC2086
    { $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing; } >/dev/null ||
        say "that failed, so the tests that need them will be ignored"
}

cargo_here() {
    action=$1
    shift
    cargo "$action" --locked --manifest-path "$root/Cargo.toml" "$@"
}

has cargo || { say "cargo is missing; install Rust with rustup"; exit 2; }
command=${1:-help}
[ $# -eq 0 ] || shift
case $command in
    help | -h | --help) usage ;;
    setup) find_solver && install_test_tools ;;
    test) find_solver && install_test_tools && cargo_here test --no-fail-fast -- "$@" ;;
    bless) export BLESS=1 && cargo_here test --test golden && cargo_here test --test suites -- routines::compiled &&
        cargo_here test --test suites -- docs:: ;;
    trusted) "$root/tests/trusted.sh" ;;
    install-test) find_solver && "$root/tests/install.sh" "$@" ;;
    bench) name=${1:?name a benchmark from tests/benches} && shift && find_solver && install_test_tools &&
        cargo_here bench --bench "$name" -- "$@" ;;
    # The profile of the tests is much quicker to build, and they can share it.
    *) find_solver && cargo_here run --bin sysi -- "$command" "$@" ;;
esac
