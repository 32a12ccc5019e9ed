"""Timing and printing for the benchmarks."""

import statistics
import time


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, repeats=5):
    return statistics.median(seconds(work) for _ in range(repeats))


def duration(time_taken):
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{1000 * time_taken:.3g} ms"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
