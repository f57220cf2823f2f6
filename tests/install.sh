#!/bin/sh
# Installs sysi in each way that docs/install.md gives, and proves and runs a program with it
# outside the checkout. The git URLs see only what has been committed.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}/install-test" PIP_DISABLE_PIP_VERSION_CHECK=1
cd "$scratch"
cp "$root"/tests/conformance/programs/features.sysp "$root"/tests/conformance/programs/features.out .

# `--recheck` sends every goal to the solver, so one must be found.
try() {
    "$@" run --no-cache --recheck features.sysp >printed
    cmp printed features.out
    "$@" build --no-cache --emit c features.sysp -o features.c
}

# With no PATH, the only solver is the one that pip installed.
with_pip() {
    python3 -m venv --clear venv
    venv/bin/pip install --quiet "$1"
    try env -i "$scratch/venv/bin/sysi"
}

with_cargo() {
    cargo install --quiet --locked --force --root cargo "$@"
    try cargo/bin/sysi
}

[ $# -gt 0 ] || set -- pip wheel pip-git cargo-git crate
for way; do
    case $way in
        pip) with_pip "$root" ;;
        wheel)
            python3 -m venv --clear venv
            venv/bin/pip wheel --quiet --no-deps --wheel-dir dist "$root"
            with_pip dist/sysi-*.whl
            ;;
        pip-git) with_pip "git+file://$root" ;;
        cargo-git) with_cargo --git "file://$root" sysi ;;
        crate)
            cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml"
            tar -xzf "$CARGO_TARGET_DIR"/package/sysi-*.crate
            with_cargo --path sysi-*/
            ;;
        *) echo "expected pip, wheel, pip-git, cargo-git or crate, not $way" >&2 && exit 2 ;;
    esac
    echo "install-test: $way works"
done
