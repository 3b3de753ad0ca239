"""What became of each case of a check, and the options and the report that all the scripts share.

A verdict is None if the case passed, and otherwise says what happened instead.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from pathlib import Path
from subprocess import CompletedProcess

from corpus import complaint

Verdict = str | None


class Skipped(str):
    """The case applies, but what spvkit did with it can be neither blamed nor confirmed."""


class Refused(str):
    """spvkit cleanly refused what it should take: a failure, but a milder one than a crash or a wrong result."""


class Inapplicable(str):
    """The input is no case of this check. Only the corpus and the reference tools may decide so, never spvkit."""


def outcome(verdict: Verdict) -> str:
    if verdict is None:
        return "passed"
    return {Skipped: "skipped", Refused: "refused"}.get(type(verdict), "failed")


def refused_cleanly(result: CompletedProcess[bytes]) -> bool:
    crashed = re.search(rb"panic:|goroutine \d|runtime error|internal (compiler )?error", result.stderr)
    return result.returncode == 1 and bool(result.stderr) and not crashed


def fault(result: CompletedProcess[bytes], step: str = "") -> str:
    """The verdict on a command of spvkit that should have succeeded, and did not."""
    text = f"{step}: {complaint(result)}" if step else complaint(result)
    return Refused(text) if refused_cleanly(result) else text


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="only the cases whose name matches")
    add("--every", type=int, action="append", default=[], metavar="N", help="only about one case in N")
    add("--except-every", type=int, metavar="N", help="only the cases that --every N leaves out")
    add("--results", type=Path, metavar="FILE", help="write the outcome of each case here, as JSON")
    add("-v", action="store_true", help="list the cases that do not pass")


def chosen(args: argparse.Namespace, name: str) -> bool:
    """Whether the options select a case. Samples go by the name, so a new case moves no other in or out."""
    lot = zlib.crc32(name.encode())
    sampled = all(lot % n == 0 for n in args.every) and (not args.except_every or lot % args.except_every != 0)
    return sampled and bool(re.search(args.only, name))


def report(args: argparse.Namespace, verdicts: dict[str, Verdict], need: float = 100) -> int:
    """Prints the totals, and returns the exit status: 1 if no case passed, or fewer than `need` percent."""
    verdicts = {name: verdict for name, verdict in verdicts.items() if not isinstance(verdict, Inapplicable)}
    if args.results:
        args.results.write_text(json.dumps({name: [outcome(v), v or ""] for name, v in verdicts.items()}))
    sets: dict[str, Counter[str]] = {}
    for name, verdict in verdicts.items():
        folder, _, rest = name.removeprefix("public/").partition("/")
        sets.setdefault(folder if rest else "", Counter())[outcome(verdict)] += 1
        if args.v and verdict is not None:
            print(f"{name}: {outcome(verdict)}: {verdict}")
    if len(sets) > 1:
        for name, count in sets.items():
            print(f"{name:14} {summary(count)}")
    total = sum(sets.values(), Counter[str]())
    print(summary(total))
    return int(not total["passed"] or 100 * total["passed"] < need * (total.total() - total["skipped"]))


def summary(count: Counter[str]) -> str:
    return ", ".join(f"{count[word]} {word}" for word in ("passed", "failed", "refused", "skipped"))
