#!/bin/sh
# Counts the trusted lines of code, without comments or blank lines, as the table of docs/trust.md.
# Every source file must be listed here, as trusted or not, so that a new crate cannot go uncounted.
set -eu
cd "$(dirname -- "$0")/.."

# Each part: whether the chain from `checked` to the bytes rests on it, its name, its paths and its tests.
parts='no|the front end|passes/front passes/framework|the conformance programs; the interpreter, which runs a program before it is desugared
no|the dialects, their reader and their validators|ir-specs src/definitions/sexp src/definitions/base src/definitions/ir|round trips of every dump; goldens of invalid input
no|prove|src/checks/prove|programs that must be rejected; false claims in random programs
yes|refine|src/checks/refine|mutated modules and hints; planted faults
yes|the simulation checker, and the meaning of the IR|src/checks/simulation|wrong strategies; all that tests refine and validate
yes|validate|src/checks/validate|mutated passes, binaries, relocations and hints; planted faults
yes|terms, their simplifier, and the checker of proofs|src/checks/terms|the solver, on every rule, on random terms, on mutated proofs and under `--recheck`
yes|asking the solver, and the cache|src/checks/smt src/checks/parallel|solvers that misbehave; damaged entries
yes|layout and the calling convention|src/definitions/abi|GCC, on random structs and signatures
yes|the instruction table and decoder|src/definitions/riscv|the GNU assembler; QEMU
no|boards and flash images|src/definitions/board|QEMU; GNU objcopy
no|the run-time, the assembler and the linker|src/output/link|the GNU tools; QEMU; C test programs
no|running the checks, and saying what they found|src/driver src/manager src/checks/report src/tools/cli src/tools/api.rs src/tools/lib.rs src/tools/main.rs|the tests of the command line
no|the C back end, for C output only|passes/c src/output/c|sanitizers, on the example and random programs'
checked='passes/lower passes/optimise passes/machine src/checks/search src/checks/strategy src/checks/explain'
others='src/run src/tools/explore src/tools/format src/tools/lsp src/tools/svd'

sources() {
    find "$@" -type f \( -name '*.rs' -o -name '*.spec' -o -name '*.s' -o -name '*.c' -o -name '*.sysp' \)
}

# shellcheck disable=SC2046,SC2086
lines() {
    awk '
        FNR == 1 { comment = FILENAME ~ /\.s$/ ? "^#" : FILENAME ~ /\.(spec|sysp)$/ ? "^;" : "^//" }
        { sub(/^[ \t]+/, "") }
        FILENAME ~ /\.c$/ && /^\/\*/ { inside = 1 }
        inside { inside = !/\*\//; next }
        $0 != "" && $0 !~ comment { count++ }
        END { print count + 0 }' $(sources $1)
}

listed=$(printf '%s\n' "$parts" | cut -d'|' -f3)
# shellcheck disable=SC2086
unlisted=$({ sources src passes ir-specs && sources $listed $checked $others; } | sort | uniq -u)
[ -z "$unlisted" ] || { printf 'neither trusted nor untrusted, in %s:\n%s\n' "$0" "$unlisted" >&2; exit 1; }

echo '| part | where | lines | tested against |'
echo '| --- | --- | --- | --- |'
printf '%s\n' "$parts" | while IFS='|' read -r _ name paths tests; do
    echo "| $name | \`$(echo "$paths" | sed 's/ /`, `/g')\` | $(lines "$paths") | $tests |"
done
chain=$(printf '%s\n' "$parts" | grep '^yes' | cut -d'|' -f3)
echo "| **in all** | | $(lines "$listed") | |"
echo "| of which the checks from \`checked\` to the bytes | refine, down to the decoder | $(lines "$chain") | |"
echo "| not trusted: the covered passes and the search | \`$(echo "$checked" | sed 's/ /`, `/g')\` | $(lines "$checked") | |"
