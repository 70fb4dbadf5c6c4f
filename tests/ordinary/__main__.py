"""Run ordinary scenes with the program in $CAROM, list those that fail or are slow, and judge the whole."""

import argparse
import os
import signal
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .families import FAMILIES
from .link_families import LINK_FAMILIES
from .meshes import write_meshes
from .runner import Outcome, run_seed, text_of
from .scenes import LINK_SEEDS, PLAIN_SEEDS, POLYGON_OFFSET, WALL_SEEDS, scene_of
from .wall_families import WALL_FAMILIES

EVERY_FAMILY = FAMILIES | WALL_FAMILIES | LINK_FAMILIES
EVERY_SEED = [PLAIN_SEEDS, WALL_SEEDS, LINK_SEEDS, range(POLYGON_OFFSET + 1, POLYGON_OFFSET + WALL_SEEDS.stop)]

# For no model and for `spring`: seconds of processor time, and the share of the scenes that must finish within them.
TARGETS = {None: [(1, 0.99), (5, 1)], "spring": [(5, 0.95)]}

# `spring` has no hinges, sticking or table, and refuses these.
NOT_FOR_SPRING = {"hinged", "crank", "sticking", "table"}

# On a busy machine, the signal that cuts a run off can come before the program is ready for it.
CUT_OFF = f"status {-signal.SIGINT}:"


def seeds_in(text: str) -> list[int]:
    ranges = [part.split("-") for part in text.split(",")]
    return [seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.ordinary", description=__doc__)
    parser.add_argument("seeds", nargs="*", type=seeds_in, help="such as 1-100 or 7,19; by default 1-4600,5001-9000")
    parser.add_argument("--model", help="by default none is named")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed on to each run")
    parser.add_argument("--family", action="append", choices=[family.__name__ for family in EVERY_FAMILY])
    parser.add_argument("--dimension", type=int, help="only the scenes of this dimension")
    parser.add_argument("--timeout", type=int, default=6, help="whole seconds of processor time for a scene (6)")
    parser.add_argument("--slow", type=float, help="list scenes over these seconds (1, or 5 under spring); 0 lists all")
    parser.add_argument("--alarms", type=float, metavar="SECONDS", help="judge only the audit of runs cut off so soon")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--print", action="store_true", help="print the scenes, and write their meshes here")
    return parser.parse_args()


def describe(outcome: Outcome) -> str:
    scene, work = outcome.scene, outcome.result.get("counts", {}).get("work")
    return (
        f"{outcome.seed:5} {outcome.family:9} {scene['dimension']}D {len(scene['bodies']):2} bodies "
        f"{outcome.seconds:5.2f} s  {f'work {work:.2g}  ' if work else ''}{outcome.models}  {outcome.fault}"
    )


def summarize(outcomes: list[Outcome], targets: list[tuple[float, float]], may_time_out: bool) -> bool:
    """Print the totals, and say whether every target is met."""
    timed_out = sum(outcome.timed_out for outcome in outcomes)
    failed = sum(bool(outcome.fault) for outcome in outcomes) - timed_out
    handed_over = sum(bool(outcome.result.get("handovers")) for outcome in outcomes)
    seconds = sorted(outcome.seconds for outcome in outcomes)
    print(f"{len(outcomes)} scenes: {failed} failed, {timed_out} timed out, {handed_over} handed over")
    print(f"processor time: {sum(seconds):.1f} s, median {seconds[len(seconds) // 2]:.3f} s, most {seconds[-1]:.2f} s")
    if faulty := Counter(outcome.family for outcome in outcomes if outcome.fault):
        print("unfinished:", ", ".join(f"{family} {count}" for family, count in faulty.most_common()))
    is_met = failed == 0 and (may_time_out or timed_out == 0)
    for limit, wanted in targets:
        share = sum(not outcome.fault and outcome.seconds < limit for outcome in outcomes) / len(outcomes)
        print(f"finished within {limit} s: {share:.2%} (target {wanted:.0%})")
        is_met &= share >= wanted
    print("targets met" if is_met else "targets MISSED")
    return is_met


def list_alarms(outcomes: Iterable[Outcome]) -> bool:
    """Print each failed audit and crash, and say whether there was none. A model may refuse a scene, or stop in it."""
    ends: Counter[str] = Counter()
    for outcome in outcomes:
        is_bad = outcome.alarm or (outcome.fault.startswith("status -") and not outcome.fault.startswith(CUT_OFF))
        ends["alarms" if is_bad else outcome.result.get("stopped_by", "refused or timed out")] += 1
        if is_bad:
            print(describe(replace(outcome, fault=outcome.alarm or outcome.fault)), flush=True)
    print(f"{ends.total()} scenes:", ", ".join(f"{count} {end}" for end, count in ends.most_common()))
    return "alarms" not in ends


def main() -> int:
    arguments = parse_arguments()

    def is_chosen(seed: int) -> bool:
        family, scene = scene_of(seed)
        if seed > POLYGON_OFFSET and (scene["dimension"] != 2 or arguments.model in ("events", "spring")):
            return False
        if arguments.model == "spring" and family in NOT_FOR_SPRING:
            return False
        return family in (arguments.family or [family]) and arguments.dimension in (None, scene["dimension"])

    seeds = [seed for group in arguments.seeds or EVERY_SEED for seed in group if is_chosen(seed)]
    if not seeds:
        sys.exit("none of those seeds gives such a scene")
    if arguments.print:
        print("---\n".join(text_of(scene_of(seed)[1]) for seed in seeds), end="")
        for seed in seeds:
            write_meshes(scene_of(seed)[1], Path())
        return 0

    program = os.environ.get("CAROM", "build/carom")
    flags = ["--model", arguments.model] if arguments.model else []
    flags += [word for setting in arguments.set for word in ("--set", setting)]
    targets = TARGETS.get(arguments.model, TARGETS[None])
    slow = targets[0][0] if arguments.slow is None else arguments.slow
    outcomes = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        runs = pool.map(lambda seed: run_seed(program, seed, tuple(flags), arguments.timeout, arguments.alarms), seeds)
        if arguments.alarms:
            return 0 if list_alarms(runs) else 1
        for outcome in runs:
            outcomes.append(outcome)
            if outcome.fault or outcome.seconds >= slow:
                print(describe(outcome), flush=True)
    return 0 if summarize(outcomes, targets, may_time_out=arguments.model == "spring") else 1


if __name__ == "__main__":
    sys.exit(main())
