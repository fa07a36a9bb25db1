"""Holds gcconv's answers on the lab's recordings against their truth."""
import math
from collections import Counter
from dataclasses import dataclass

from .services import MIB, Service, Truth, recommended_flags
from .tools import Row, answer, rows


@dataclass
class Score:
    service: Service
    verdict: str
    errors: dict[str, float]  # by figure; each is the larger ratio of estimate and truth, less 1
    heap: str  # what came of the recommended one
    faults: list[str]


def verdict_on_leak(diagnosis: Row) -> str:
    severities = {finding["rule"]: finding["severity"] for finding in diagnosis["findings"]}
    if "memory-leak" in severities:
        return str(severities["memory-leak"])
    if "rising-heap" in severities:
        return "rising-heap"
    return "cleared" if any(rule["rule"] == "memory-leak" for rule in diagnosis["cleared"]) else "undecided"


def error_of(estimate: float, truth: float) -> float:
    return max(estimate / truth, truth / estimate) - 1


def errors_of_first_run(service: Service, truth: Truth, diagnosis: Row) -> dict[str, float]:
    run = rows("runs", "summary", service.log())[0]
    errors = {}
    if truth.live_bytes and run["live_bytes"] and not run["live_is_upper_bound"]:
        errors["live set"] = error_of(run["live_bytes"], truth.live_bytes)
    if service.leaks and truth.extra_bytes and truth.seconds:
        rate = truth.extra_bytes / truth.seconds * (2 if service.shape == "late-leak" else 1)
        for finding in diagnosis["findings"]:
            for measured in finding["evidence"]:
                if measured["name"] == "growth_bytes_per_s":
                    errors[f"growth, by {finding['rule']}"] = error_of(measured["value"], rate)
    return errors


def score_rerun(score: Score, flags: list[str], again: Truth) -> None:
    service = score.service
    heap = next(flag for flag in flags if flag.startswith("-Xmx"))
    if not again.finished or again.failures:
        what = f"{again.failures} failures" if again.finished else "an OutOfMemoryError"
        score.heap = f"{heap}: {what}"
        score.faults.append(f"the recommended {heap} had {what}")
        return
    forecast = next(row for row in rows("sizes", "size", service.log()) if row["recommended"])
    run = rows("runs", "summary", service.log("again"))[0]
    in_range = forecast["cycles_low"] <= run["cycles"] <= forecast["cycles_high"]
    score.errors["cycles"] = error_of(forecast["cycles"], run["cycles"])
    score.heap = f"{heap}: fits, {run['cycles']} cycles for {forecast['cycles']}{'' if in_range else ', out of range'}"
    for finding in rows("findings", "diagnose", service.log("again")):
        if any(flag.startswith("-Xmx") for flag in finding["flags"]) and finding["severity"] != "note":
            score.faults.append(f"in the recommended {heap}, {finding['rule']} advises {' '.join(finding['flags'])}")


def score_of(service: Service, truth: Truth) -> Score:
    diagnosis = answer("diagnose", service.log())
    score = Score(service, verdict_on_leak(diagnosis), errors_of_first_run(service, truth, diagnosis), "not rerun", [])
    if score.verdict == ("cleared" if service.leaks else "critical"):
        score.faults.append("the leak is cleared" if service.leaks else "a healthy run is a critical leak")
    if service.leaks and not truth.finished and score.verdict != "critical":
        score.faults.append("it died of its leak, which is not critical")
    again = Truth.beside(service.log("again"))
    if again and again.flags == recommended_flags(service):
        score_rerun(score, again.flags, again)
    return score


def print_totals(scores: list[Score]) -> None:
    for leaks in (False, True):
        verdicts = Counter(score.verdict for score in scores if score.service.leaks == leaks)
        print(f"{sum(verdicts.values())} {'leaks' if leaks else 'healthy runs'}:",
              ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    reruns = [score.heap for score in scores if score.heap != "not rerun"]
    print(f"{len(reruns)} reruns: {sum('fits' in heap for heap in reruns)} without a failure,",
          f"{sum('out of range' in heap for heap in reruns)} of those with cycles out of range")
    for figure in sorted({figure for score in scores for figure in score.errors}):
        errors = sorted(score.errors[figure] for score in scores if figure in score.errors)
        median, ninetieth = (errors[math.ceil(share * len(errors)) - 1] for share in (0.5, 0.9))
        print(f"Error of {figure}: median {median:.0%}, 90th percentile {ninetieth:.0%}, worst {errors[-1]:.0%},",
              f"in {len(errors)} runs")


def report(services: list[Service]) -> list[str]:
    """Prints a row for each run that has been recorded, and returns what must not happen."""
    recorded = [(service, truth) for service in services if (truth := Truth.beside(service.log()))]
    scores = [score_of(service, truth) for service, truth in recorded]
    print("| Run | Live, MiB | Verdict | Errors | Recommended heap |\n|---|---|---|---|---|")
    for score, (service, truth) in zip(scores, recorded):
        errors = ", ".join(f"{figure} {error:.0%}" for figure, error in score.errors.items())
        live = truth.live_bytes // MIB if truth.live_bytes else "died"
        print(f"| {service.name} | {live} | {score.verdict} | {errors} | {score.heap} |")
    print_totals(scores)
    faults = [f"{score.service.name}: {fault}" for score in scores for fault in score.faults]
    return faults if scores else ["none of those runs has been recorded"]
