# Runs in gdb. It steps through an optimised build, and notes at each instruction the line and the variables of the two
# innermost frames. Each of those stops must then be met, in order, by a run of the build at -O0.
# SYSI_RUN is the command that serves the program, SYSI_LEVEL its level, and SYSI_STOPS how many stops to make.
# They start at `main`, or at the location SYSI_START.
import os
from collections.abc import Iterator
from itertools import islice, pairwise

import gdb

Values = dict[str, str | None]
# The function, line and variables of each frame, innermost first.
Stack = list[tuple[str | None, int, Values]]

FRAMES = 2
# How far the unoptimised run may go before it meets the next stop.
PATIENCE = 4000


def leaves(path: str, value: gdb.Value, found: Values) -> None:
    """Each number within a value; None if it is optimised out. Addresses differ from build to build."""
    ty = value.type.strip_typedefs()
    if ty.code == gdb.TYPE_CODE_ARRAY:
        for at in range(min(ty.range()[1] + 1, 6)):
            leaves(f"{path}[{at}]", value[at], found)
    elif ty.code == gdb.TYPE_CODE_STRUCT:
        names = [field.name for field in ty.fields()]
        if names[:1] == ["tag"] and value["tag"].type.code == gdb.TYPE_CODE_ENUM:
            names = ["tag"] if value["tag"].is_optimized_out else [it for it in names if it in ("tag", str(value["tag"]))]
        for name in names:
            leaves(f"{path}.{name}", value[name], found)
    elif ty.code != gdb.TYPE_CODE_PTR:
        found[path] = None if value.is_optimized_out else str(value)


def variables(frame: gdb.Frame) -> Values:
    found, block = {}, frame.block()
    while True:
        for symbol in block:
            is_address = symbol.name in ("array", "source", "target") and frame.name().startswith("sysi__dma_")
            if (symbol.is_argument or symbol.is_variable) and not is_address:
                leaves(f"{symbol.name}:{symbol.line}", symbol.value(frame), found)
        if block.function:
            return found
        block = block.superblock


def stops(level: str) -> Iterator[tuple[int, Stack]]:
    gdb.execute(f"target remote | {os.environ['SYSI_RUN']} {level} --gdb", to_string=True)
    gdb.execute(f"tbreak {os.environ.get('SYSI_START', '*main')}", to_string=True)
    gdb.execute("continue", to_string=True)
    while gdb.selected_inferior().threads():
        frame, stack = gdb.newest_frame(), []
        while frame and frame.function() and len(stack) < FRAMES:
            stack.append((frame.name(), frame.find_sal().line, variables(frame)))
            frame = frame.older()
        if stack:
            yield int(gdb.newest_frame().pc()), stack
            gdb.execute("stepi", to_string=True)
        else:
            # A routine of the run-time has just been entered.
            gdb.execute("tbreak *$ra", to_string=True)
            gdb.execute("continue", to_string=True)


def agrees(shown: Values, plain: Values) -> bool:
    return all(value is None or plain.get(path) == value for path, value in shown.items())


def is_met(stack: Stack, now: Stack, before: Stack) -> bool:
    """A statement's last effect may be seen before the next line starts, and a tail call leaves no frame."""
    (name, line, shown), (own, _, plain) = stack[0], now[0]
    # A line such as `(while true` has no code of its own at -O0.
    is_passed = any(it[0] == name and it[1] < line < now[0][1] for it in before[:1])
    is_there = name == own and (is_passed or any(it[:2] == (name, line) for it in now[:1] + before))
    callers = zip(stack[1:], now[1:], strict=False)
    return is_there and agrees(shown, plain) and all(a[:2] == b[:2] and agrees(a[2], b[2]) or b[0] == name for a, b in callers)


def main() -> None:
    gdb.execute("set suppress-cli-notifications on")
    gdb.execute("set trust-readonly-sections on")
    gdb.execute("set confirm off")
    gdb.execute("set remotetimeout 120")
    optimised = list(islice(stops(os.environ["SYSI_LEVEL"]), int(os.environ["SYSI_STOPS"])))
    if gdb.selected_inferior().threads():
        gdb.execute("disconnect", to_string=True)
    gdb.execute("delete")
    gdb.execute("file", to_string=True)
    plain, seen, at, wrong = stops("-O0"), [], 0, 0
    for pc, stack in optimised:
        if all(value is None for value in stack[0][2].values()):
            continue
        for next_at in range(at, at + PATIENCE):
            if next_at == len(seen):
                seen.append(next(plain, (0, [(None, 0, {})]))[1])
            if is_met(stack, seen[next_at], seen[next_at - 1] if next_at else []):
                at = next_at
                break
        else:
            wrong += 1
            nearest = next((it for it in seen[at:] if it[0][:2] == stack[0][:2]), None)
            print(f"wrong at {pc:#x}: {stack}\n   -O0 has: {nearest}, and was last at {seen[at]}")
    for name, stacks in [("optimised", [stack for _, stack in optimised]), ("plain", seen[: at + 1])]:
        values = [value for stack in stacks for value in stack[0][2].values()]
        print(f"{name}: {len(stacks)} stops, {len(values)} values, {sum(it is not None for it in values)} shown")
    # On the line that declares it a variable may be on its way, and at a return its frame has gone.
    staying = [now[0] for now, then in pairwise(seen[: at + 1]) if [it[:2] for it in now[1:]] == [it[:2] for it in then[1:]]]
    hidden = {(name, line, path) for name, line, found in staying for path in found if found[path] is None}
    print("hidden at -O0:", sorted(it for it in hidden if it[1] != int(it[2].split(":")[1].split(".")[0].split("[")[0])))
    print(f"{wrong} wrong")


main()
