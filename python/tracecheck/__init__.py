"""Checks temporal properties on the traces of emergent stories and agent simulations.

>>> import tracecheck
>>> events = [{"time": 1, "type": "asks", "who": "ann"}, {"time": 9, "type": "answers", "who": "ann"}]
>>> report = tracecheck.verify(events, "property P: forall X. always (asks(who: X) => eventually[0,5] answers(who: X))")
>>> report["P"].counterexamples[0].bindings
{'X': 'ann'}
"""

from ._commands import diagnose, explore, find, merge, simulate, verify
from ._compare import Change, Comparison, Move, Share, compare
from ._coverage import Coverage, CoveredValue, coverage
from ._errors import Diagnostic, Error, Place
from ._frames import Tables
from ._monitor import Monitor, Violation
from ._mutate import Difference, Mutant, MutationReport, mutate
from ._native import VERSION as __version__
from ._native import Spec, Trace
from ._prove import Judgement, ProofReport, Widening, prove
from ._report import Matches, Report
from ._results import (
    Case,
    CitedFact,
    ClosestCall,
    Counterexample,
    Diagnosis,
    Episode,
    Evidence,
    Explanation,
    Failure,
    Group,
    KnownFailure,
    Outcome,
    Rate,
    Summary,
    TraceSummary,
    UnusedPart,
)
from ._testing import assert_holds, property_tests

__all__ = [
    "Case",
    "Change",
    "CitedFact",
    "ClosestCall",
    "Comparison",
    "Counterexample",
    "Coverage",
    "CoveredValue",
    "Diagnosis",
    "Diagnostic",
    "Difference",
    "Episode",
    "Error",
    "Evidence",
    "Explanation",
    "Failure",
    "Group",
    "Judgement",
    "KnownFailure",
    "Matches",
    "Monitor",
    "Move",
    "Mutant",
    "MutationReport",
    "Outcome",
    "Place",
    "ProofReport",
    "Rate",
    "Report",
    "Share",
    "Spec",
    "Summary",
    "Tables",
    "Trace",
    "TraceSummary",
    "UnusedPart",
    "Violation",
    "Widening",
    "__version__",
    "assert_holds",
    "compare",
    "coverage",
    "diagnose",
    "explore",
    "find",
    "merge",
    "mutate",
    "property_tests",
    "prove",
    "simulate",
    "verify",
]
