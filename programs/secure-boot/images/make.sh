#!/bin/sh
# Makes the signed images beside this script again, with the published key of RFC 8032's first test.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

seed=9D61B19DEFFD5A60BA844AF492EC2CC44449C5697B326919703BAC031CAE7F60
echo "302E020100300506032B657004220420$seed" | basenc --base16 -d | openssl pkey -inform DER -out "$work/key.pem"

# usage: images SLOT ENTRY VERSION...
images() {
    slot=$1 entry=$2
    shift 2
    "${SYSI:-sysi}" build "hello-$slot.sysp" --board sifive-e -Os --load-address "$entry" --emit bin -o "$work/code"
    for version; do
        ../sign.sh "$work/key.pem" "$version" "$entry" "$work/code" >"$slot-$version.bin"
    done
}

images a 0x20500080 1 2 3 4
images b 0x20600080 3
