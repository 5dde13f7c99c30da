"""Crawls made-up sites for a simulated year each, and checks the five promises after every run.

python benchmarks/site_years.py [--seeds N] [--first SEED] [--jobs N]
python benchmarks/site_years.py --replay SEED [--requests]    one year's log, day by day
python benchmarks/site_years.py --narrow SEED BREACH          the fewest kinds of event that still give that breach

--only and --without take kinds of event, with commas between them. The exit status is 1 if a promise was broken.
"""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "crawling"))

from simulation.clock import DAYS
from simulation.events import KINDS
from simulation.year import simulate


def kinds_of_event(text):
    if unknown := [name for name in text.split(",") if name not in KINDS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]} is not one of {', '.join(KINDS)}")
    return text.split(",")


def survey(seeds, kinds, days, jobs):
    started, broken = time.perf_counter(), 0
    totals, events, cases, seeds_by_kind = Counter(), Counter(), Counter(), {}
    with ProcessPoolExecutor(jobs) as pool:
        for history in pool.map(partial(simulate, kinds=kinds, days=days), seeds):
            totals += history.totals
            events.update(kind for _, kind, _ in history.events)
            for breach in history.breaches:
                cases[breach.kind] += breach.count
                seeds_by_kind.setdefault(breach.kind, set()).add(history.seed)
            if history.breaches:
                broken += 1
                print(history.story(), flush=True)
    print(f"\n{len(seeds)} seeds of {days} days in {time.perf_counter() - started:.0f} s, with --jobs {jobs}")
    print(f"{totals['runs']:,} runs, {totals['requests']:,} requests")
    if quiet := totals["quiet runs"]:
        print(f"A quiet refresh takes {totals['quiet requests'] / quiet:.1f} requests (the mean of {quiet:,})")
    print("Events:", ", ".join(f"{kind} {events[kind]:,}" for kind in dict.fromkeys([*kinds, *events])))
    print(f"{broken} of {len(seeds)} seeds broke a promise")
    for kind, count in cases.most_common():
        failing = sorted(seeds_by_kind[kind])
        print(f"  {kind:22}{count:7,} cases in {len(failing):3} seeds: {' '.join(map(str, failing[:12]))}")
    return broken


def replay(seed, kinds, days, logs_requests):
    history = simulate(seed, kinds, days, logs_requests)
    print("\n".join(history.log))
    return history.breaches


def narrow(seed, wanted, kinds, days):
    def first_breach(kinds, days):
        history = simulate(seed, kinds, days)
        return next((breach for breach in history.breaches if breach.kind == wanted), None), history

    breach, history = first_breach(kinds, days)
    if breach is None:
        print(f"Seed {seed} has no {wanted}.")
        return False
    happened = {kind for day, kind, _ in history.events if day <= breach.day}
    kinds = [kind for kind in kinds if kind in happened]
    for kind in list(kinds):
        fewer = [other for other in kinds if other != kind]
        if fewer and (still := first_breach(fewer, breach.day + 1)[0]):
            kinds, breach = fewer, still
    print(f"day {breach.day} {breach}\n--replay {seed} --days {breach.day + 1} --only {','.join(kinds) or 'news'}")
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.epilog = f"Kinds of event: {', '.join(KINDS)}"
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--days", type=int, default=DAYS)
    parser.add_argument("--only", type=kinds_of_event, default=list(KINDS))
    parser.add_argument("--without", type=kinds_of_event, default=[])
    parser.add_argument("--replay", type=int, metavar="SEED")
    parser.add_argument("--requests", action="store_true", help="with --replay, log every request")
    parser.add_argument("--narrow", nargs=2, metavar=("SEED", "BREACH"))
    options = parser.parse_args()
    kinds = [kind for kind in options.only if kind not in options.without]
    if options.narrow:
        broken = narrow(int(options.narrow[0]), options.narrow[1], kinds, options.days)
    elif options.replay is not None:
        broken = replay(options.replay, kinds, options.days, options.requests)
    else:
        broken = survey(range(options.first, options.first + options.seeds), kinds, options.days, options.jobs)
    sys.exit(1 if broken else 0)


if __name__ == "__main__":
    main()
