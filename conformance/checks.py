"""The table in checks.tsv, and running one of its rows."""

import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from corpus import HERE
from known import Result, Results

TABLE = HERE / "checks.tsv"


class NoResultError(Exception):
    """The script of a check stopped before it judged its cases."""


@dataclass
class Check:
    name: str
    cases: int
    when: str  # "ci" or "full"
    needs: str  # the environment variable that names its inputs, or "-"
    command: str

    def can_run(self) -> bool:
        return self.needs == "-" or bool(os.environ.get(self.needs))

    def run(self, spvkit: Path, *options: str) -> Results:
        script, *words = shlex.split(self.command)
        places = {"SPVKIT": spvkit, f"${self.needs}": Path(os.environ.get(self.needs, "")).resolve()}
        args = [HERE / word if word.startswith("corpus/") else places.get(word, word) for word in words]
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "results.json")
            command = [HERE / script, *args, *options, "--results", file]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if not file.exists():
                raise NoResultError(f"no result; exit {done.returncode}: {done.stderr.strip()}")
            return {name: Result(*result) for name, result in json.loads(file.read_text()).items()}


def read_table() -> list[Check]:
    with TABLE.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    table = [Check(row["name"], int(row["cases"]), row["when"], row["needs"], row["command"]) for row in rows]
    if len({check.name for check in table}) != len(table) or any(check.when not in ("ci", "full") for check in table):
        sys.exit(f"{TABLE}: each row needs a name of its own, and `when` is ci or full")
    return table


def write_table(table: list[Check]) -> None:
    rows = [tuple(field.name for field in fields(Check)), *map(astuple, table)]
    TABLE.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
