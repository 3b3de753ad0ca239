"""The lists in known/ of the cases that do not pass, and how a check's results are held against them."""

import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent / "known"
OUTCOMES = ("failed", "refused", "skipped")


class Result(NamedTuple):
    outcome: str  # "passed", or one of OUTCOMES
    cause: str


Results = dict[str, Result]  # by the name of the case


def parse(text: str) -> Results:
    entries: Results = {}
    for number, line in enumerate(text.splitlines(), 1):
        cells = line.split("\t")
        if len(cells) != 3 or not all(cells) or cells[0] not in OUTCOMES:
            raise ValueError(f"line {number} is not {'|'.join(OUTCOMES)}<tab>CASE<tab>CAUSE")
        outcome, name, cause = cells
        if name in entries:
            raise ValueError(f"line {number} lists {name} again")
        entries[name] = Result(outcome, cause)
    return entries


def read(check: str) -> Results:
    file = FOLDER / f"{check}.tsv"
    try:
        return parse(file.read_text()) if file.exists() else {}
    except ValueError as problem:
        raise SystemExit(f"{file}: {problem}") from None


def write(check: str, entries: Results) -> None:
    """A check whose cases all pass has no file."""
    file = FOLDER / f"{check}.tsv"
    if entries:
        FOLDER.mkdir(exist_ok=True)
        lines = (f"{result.outcome}\t{name}\t{result.cause}\n" for name, result in entries.items())
        file.write_text("".join(sorted(lines)))
    else:
        file.unlink(missing_ok=True)


def surprises(known: Results, results: Results) -> list[str]:
    """A line for each case whose outcome is not the listed one. A case that is not listed must pass."""
    lines = []
    for name, result in results.items():
        listed = known[name].outcome if name in known else "passed"
        if result.outcome == listed:
            continue
        if result.outcome == "passed":
            lines.append(f"{name}: passed, but is listed as {listed}; remove its line")
        elif listed == "passed":
            lines.append(f"{name}: {result.outcome}: {result.cause}")
        else:
            lines.append(f"{name}: {result.outcome}, but is listed as {listed}: {result.cause}")
    return lines


def faults(known: Results, cases: int, results: Results) -> list[str]:
    """Why a check that should have that many cases fails. Empty if it holds."""
    lines = surprises(known, results)
    lines += [f"{name}: is listed, but did not run" for name in known if name not in results]
    if len(results) != cases:
        lines.append(f"{len(results)} cases ran, and checks.tsv says {cases}")
    if not any(result.outcome == "passed" for result in results.values()):
        lines.append("no case passed")
    return lines


def updated(known: Results, results: Results) -> Results:
    """The list for these results. A case whose outcome is as listed keeps its cause."""
    return {
        name: known[name]
        if name in known and known[name].outcome == result.outcome
        else Result(result.outcome, short_cause(result.cause))
        for name, result in results.items()
        if result.outcome != "passed"
    }


def short_cause(detail: str) -> str:
    """One line, without the paths of scratch files."""
    words = re.sub(r"(?<![^\s'\"(])/\S+\s*", "", detail).split()
    return "".join(filter(str.isprintable, " ".join(words)))[:160].rstrip() or "no message"
