"""Times DXC in this process: time_dxc.py MSDXC REPS, with a line of `FILE.hlsl<TAB>options` on standard input
for each shader. Prints its best time in microseconds, or `refused`, and writes its disassembly to FILE.ll."""
import runpy
import sys
import time
from pathlib import Path
from typing import Any


def best_time(judge: dict[str, Any], source: Path, options: list[str], reps: int) -> float | None:
    best = float("inf")
    for _ in range(reps):
        # Processor time, so that a busy machine does not count against the longer of the two routes.
        start = time.process_time()
        compiled, container, _ = judge["compile_hlsl"](source, options)
        best = min(best, time.process_time() - start)
        if not compiled:
            return None
    source.with_suffix(".ll").write_text(judge["disassemble"](container))
    return best * 1e6


def main() -> None:
    judge = runpy.run_path(sys.argv[1])
    for line in sys.stdin:
        source, options = line.split("\t")
        print(best_time(judge, Path(source), options.split(), int(sys.argv[2])) or "refused")


if __name__ == "__main__":
    main()
