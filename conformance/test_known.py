"""Tests of how results are held against a list. Run: python3 -m unittest discover conformance"""

import unittest

import known
from known import Result, Results

LIST = known.parse("failed\twrong\ta cause\nrefused\twide\t64-bit integers\nskipped\tblank\tdraws nothing\n")
AS_LISTED = {"good": "passed", "fine": "passed", "wrong": "failed", "wide": "refused", "blank": "skipped"}


def results(**changes: str) -> Results:
    """The listed outcomes with some changed. An empty outcome leaves the case out."""
    return {name: Result(outcome, "what happened") for name, outcome in (AS_LISTED | changes).items() if outcome}


def blamed(**changes: str) -> list[str]:
    return [line.partition(":")[0] for line in known.faults(LIST, len(AS_LISTED), results(**changes))]


class Faults(unittest.TestCase):
    def test_listed_outcomes_hold(self) -> None:
        self.assertEqual(blamed(), [])

    def test_any_other_outcome_fails(self) -> None:
        for name, listed in AS_LISTED.items():
            for outcome in {"passed", *known.OUTCOMES} - {listed}:
                with self.subTest(name=name, outcome=outcome):
                    self.assertEqual(blamed(**{name: outcome}), [name])

    def test_a_fix_does_not_pay_for_a_break(self) -> None:
        self.assertEqual(blamed(good="failed", wrong="passed"), ["good", "wrong"])

    def test_a_missing_case_fails(self) -> None:
        self.assertEqual(blamed(good=""), ["4 cases ran, and checks.tsv says 5"])

    def test_a_new_case_does_not_hide_a_listed_one_that_is_missing(self) -> None:
        self.assertEqual(blamed(wrong="", new="passed"), ["wrong"])

    def test_some_case_must_pass(self) -> None:
        self.assertEqual(known.faults(LIST, 3, results(good="", fine="")), ["no case passed"])


class Lists(unittest.TestCase):
    def test_update_keeps_a_cause_while_the_outcome_stays(self) -> None:
        now = results(wrong="passed", wide="failed", good="refused")
        updated = known.updated(LIST, now)
        self.assertEqual(updated, {"good": now["good"], "wide": now["wide"], "blank": LIST["blank"]})
        self.assertEqual(known.faults(updated, len(now), now), [])

    def test_a_cause_is_one_line_without_scratch_files(self) -> None:
        self.assertEqual(
            known.short_cause("exit 1: /x/1-a.spv:0x50: error:\n\tno\0 mlir/a"), "exit 1: error: no mlir/a"
        )

    def test_malformed_lines_are_errors(self) -> None:
        for text in ("failed\ta\n", "failed\ta\t\n", "passed\ta\tb\n", "failed a b\n", "failed\ta\tb\nskipped\ta\tb\n"):
            with self.subTest(text=text), self.assertRaises(ValueError):
                known.parse(text)
