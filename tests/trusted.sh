#!/bin/sh
# Counts the trusted lines of code, without comments or blank lines, as the tables of docs/trust.md.
# A file belongs to the longest path below that holds it. Every one must belong somewhere, so that a new crate
# cannot go uncounted, and a new file in a trusted crate is trusted. With `--files` it lists the trusted files instead.
set -eu
cd "$(dirname -- "$0")/.."

# Each part: its kind, its name, its paths, and what it is tested against or why it needs no trust.
# `chain` is trusted code of the checks from `checked` to the bytes.
parts='trusted|the front end|passes/front passes/framework|the conformance programs; the interpreter, which runs a program before any form is expanded; the validator of `checked`, in every build
trusted|the dialects, their reader and their validators|ir-specs src/definitions/sexp src/definitions/base src/definitions/ir src/definitions/abi/aliases.rs src/definitions/abi/enums.rs|round trips of every dump; goldens of invalid input
trusted|prove|src/checks/prove|programs that must be rejected; false claims in random programs
chain|the simulation checker, and the meaning of the IR|src/checks/simulation|strategies that cheat; all that tests refine and validate
chain|refine: the meaning of the source|src/checks/refine|mutated modules and hints; planted faults
chain|validate: the meaning of instructions and files|src/checks/validate|mutated passes, binaries, relocations and hints; planted faults
chain|terms, their simplifier, and the checker of proofs|src/checks/terms|the solver, on every rule, on random terms, on mutated proofs and under `--recheck`
chain|asking the solver, and the cache|src/checks/smt src/checks/parallel|solvers that misbehave; damaged entries
chain|layout and the calling convention|src/definitions/abi|GCC and Clang, on random structs and signatures
chain|the instruction table and decoder|src/definitions/riscv|the GNU assembler; QEMU
trusted|boards, flash images and the proof of start-up|src/definitions/board src/checks/validate/machine/start.rs|QEMU; GNU objcopy
trusted|the assembler, the linker and the assembly of the run-time|src/output/link src/definitions/riscv/expand.rs|the GNU tools; QEMU; C test programs
trusted|running the checks, and saying what they found|src/driver src/manager src/checks/report src/tools/cli src/tools/api.rs src/tools/lib.rs src/tools/main.rs|the tests of the command line
trusted|the interpreter of trees, for computed constants only|src/run/interp/tree src/run/interp/memory.rs src/run/interp/world.rs|compiled code, on the example and random programs
trusted|the C back end, for C output only|passes/c src/output/c|sanitizers, on the example and random programs
checked|the passes after `checked`|passes/lower passes/optimise passes/machine passes/framework/ssa.rs ir-specs/lowered src/definitions/ir/machine ir-specs/machine src/definitions/ir/graph/loops.rs|their output is proved
checked|debugging information|passes/debug|it adds only sections that are never loaded, and for an object the tables of unwinding
checked|the search for proofs of goals|src/checks/search|it gives a proof to check, or a choice among true things
checked|the strategies of the simulation checker|src/checks/strategy|they can only apply its rules
checked|the inference of invariants and of frames|src/checks/infer passes/front/infer_frames/writes.rs|what it proposes is proved
checked|the run-time that is sysp|src/output/link/runtime/sysp|it is proved, though its contracts and the results of its floats are trusted
checked|counterexamples, warnings and advice|passes/framework/advice.rs src/checks/explain src/checks/prove/counterexample.rs src/checks/prove/vacuity.rs src/checks/prove/wording.rs src/driver/repair.rs src/driver/replay.rs|they give only errors, warnings and words
checked|second opinions|src/checks/smt/recheck.rs src/checks/validate/allocation.rs src/definitions/ir/syntax/validate.rs src/definitions/ir/tree/validate/words.rs|they can only refuse
other|||src/run src/tools/explore src/tools/format src/tools/lsp src/tools/reference.rs src/tools/svd src/output/link/runtime/compiled
other|||src/tools/cli/gdb src/tools/cli/interp.rs src/tools/cli/layout.rs src/tools/cli/new src/tools/cli/passes.rs src/tools/cli/profile.rs src/tools/cli/tools.rs src/tools/cli/test.rs src/run/interp/tree/adversary.rs src/run/interp/tree/trials.rs'

# shellcheck disable=SC2046
printf '%s\n' "$parts" | awk -F'|' -v lists="${1:-}" '
    function row(kinds, at,   paths) {
        if (kind[at] !~ kinds) return 0
        paths = where[at]
        gsub(/ /, "`, `", paths)
        printf "| %s | `%s` | %d | %s |\n", name[at], paths, count[at], note[at]
        return count[at]
    }
    NR == FNR {
        kind[NR] = $1; name[NR] = $2; where[NR] = $1 == "other" ? $4 : $3; note[NR] = $4; parts = NR
        for (at = split(where[NR], paths, " "); at; at--) owner[paths[at]] = NR
        next
    }
    FNR == 1 {
        for (path = FILENAME; !(path in owner) && sub(/\/[^\/]*$/, "", path);) continue
        if (!(path in owner)) unlisted = unlisted "\n" FILENAME; else part = owner[path]
        if (lists && kind[part] ~ /trusted|chain/) print FILENAME
        comment = FILENAME ~ /\.s$/ ? "^#" : FILENAME ~ /\.(spec|sysp)$/ ? "^;" : "^//"
    }
    { sub(/^[ \t]+/, "") }
    FILENAME ~ /\.c$/ && /^\/\*/ { inside = 1 }
    inside { inside = !/\*\//; next }
    $0 != "" && $0 !~ comment { count[part]++ }
    END {
        if (unlisted) { print "neither trusted nor untrusted, in tests/trusted.sh:" unlisted > "/dev/stderr"; exit 1 }
        if (lists) exit
        print "| part | where | lines | tested against |\n| --- | --- | --- | --- |"
        for (at = 1; at <= parts; at++) { all += row("trusted|chain", at); if (kind[at] == "chain") chain += count[at] }
        printf "| **in all** | | %d | |\n", all
        printf "| of which the checks from `checked` to the bytes | the simulation checker, down to the decoder | %d | |\n", chain
        print "\n| not trusted | where | lines | because |\n| --- | --- | --- | --- |"
        for (at = 1; at <= parts; at++) row("checked", at)
    }' - $(find src passes ir-specs -type f \( -name '*.rs' -o -name '*.spec' -o -name '*.s' -o -name '*.c' -o -name '*.sysp' \))
