#!/bin/sh
# Writes the contents of a slot to standard output: CODE, with a header and OpenSSL's signature.
# usage: sign.sh KEY.pem VERSION ENTRY CODE.bin
set -eu
[ $# -eq 4 ] || { echo "usage: $0 KEY.pem VERSION ENTRY CODE.bin" >&2; exit 2; }

word() {
    for shift in 0 8 16 24; do printf "\\$(printf %o $(($1 >> shift & 255)))"; done
}

image=$(mktemp)
trap 'rm -f "$image"' EXIT
size=$(wc -c <"$4")
{
    printf sysb
    word "$2"
    word $((64 + size))
    word "$3"
    head -c 48 /dev/zero
    cat "$4"
} >"$image"
openssl pkeyutl -sign -rawin -inkey "$1" -in "$image"
cat "$image"
