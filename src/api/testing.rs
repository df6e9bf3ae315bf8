//! Assertions for story tests.

use super::Checker;
use crate::check::Report;
use crate::spec::Spec;
use crate::trace::Trace;

impl Report {
    /// Panics with the whole text report unless the run [passed](Report::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "\n{}", self.with_errors());
    }

    /// The text report, and what the command prints on standard error.
    pub(super) fn with_errors(&self) -> String {
        format!("{self}{}", crate::Error([self.errors.clone(), self.denials()].concat()))
    }
}

impl Spec {
    /// Panics, with the explanation, unless every property holds on the trace. A warning counts as a failure,
    /// since a passing test shows nothing; declare a name `absent` if it is meant to be.
    #[track_caller]
    pub fn assert_holds(&self, trace: &Trace) {
        match Checker::new(self).deny_warnings(true).check([trace]) {
            Ok(report) => report.assert_passed(),
            Err(error) => panic!("\n{error}"),
        }
    }
}
