//! The code of each error and warning. Users store these names and silence warnings by them, so none may change.

/// What an [`Error`](crate::Error) is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or stream cannot be read or written.
    Io,
    /// The arguments or options are wrong.
    Usage,
    /// A file of properties, a model or a query is wrong.
    Spec,
    /// A trace or log is wrong.
    Trace,
    /// A stored report or shard is wrong.
    Report,
    /// The work would exceed a budget or a limit.
    Limit,
    /// An [`Interrupt`](crate::Interrupt) was raised.
    Interrupted,
    /// A warning or a vacuous property counts as a failure.
    Denied,
    /// It comes from a report that has no codes, or those of a later release.
    Other,
}

macro_rules! codes {
    (errors { $($error:ident $error_name:literal $kind:ident,)* } warnings { $($warning:ident $warning_name:literal,)* }) => {
        /// docs/messages.md says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Code {
            $($warning,)*
            $($error,)*
        }

        impl Code {
            pub const WARNINGS: &[Code] = &[$(Code::$warning,)*];
            const ERRORS: &[Code] = &[$(Code::$error,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$error => $error_name,)*
                    $(Code::$warning => $warning_name,)*
                }
            }

            pub fn kind(self) -> ErrorKind {
                match self {
                    $(Code::$error => ErrorKind::$kind,)*
                    $(Code::$warning)|* => ErrorKind::Denied,
                }
            }
        }
    };
}

codes! {
    errors {
        Io "io" Io,
        Usage "usage" Usage,
        Output "output" Usage,
        Syntax "syntax" Spec,
        UnknownName "unknown_name" Spec,
        Unbound "unbound" Spec,
        Declaration "declaration" Spec,
        Import "import" Spec,
        Formula "formula" Spec,
        ReadOption "read_option" Spec,
        Model "model" Spec,
        Simulation "simulation" Spec,
        NoProperty "no_property" Spec,
        Format "format" Trace,
        Malformed "malformed" Trace,
        Time "time" Trace,
        Records "records" Trace,
        Contradiction "contradiction" Trace,
        NoTrace "no_trace" Trace,
        Group "group" Trace,
        Stream "stream" Trace,
        Report "report" Report,
        Shard "shard" Report,
        Budget "budget" Limit,
        Limit "limit" Limit,
        LeftOut "left_out" Limit,
        Interrupted "interrupted" Interrupted,
        DeniedVacuous "denied_vacuous" Denied,
        DeniedWarnings "denied_warnings" Denied,
    }
    warnings {
        FirstPoint "first_point",
        Unrestricted "unrestricted",
        AlwaysTrue "always_true",
        AtCoversComparison "at_covers_comparison",
        ShiftCoversComparison "shift_covers_comparison",
        SeveralValues "several_values",
        ForallUnderNever "forall_under_never",
        WeakImplication "weak_implication",
        RateRange "rate_range",
        VacuousRate "vacuous_rate",
        MergedValues "merged_values",
        LastSort "last_sort",
        NoBaseCase "no_base_case",
        UnknownAtom "unknown_atom",
        UnknownField "unknown_field",
        UnknownValue "unknown_value",
        UnknownFunction "unknown_function",
        UnknownTrace "unknown_trace",
        WrongKind "wrong_kind",
        HiddenName "hidden_name",
        NoDates "no_dates",
        SeveralRuns "several_runs",
        OneRun "one_run",
        TimeField "time_field",
        TypeField "type_field",
        Stamps "stamps",
        ColumnKind "column_kind",
        DoubtfulRows "doubtful_rows",
        NeverTrue "never_true",
        Skipped "skipped",
        Conversion "conversion",
        OldRuns "old_runs",
    }
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::WARNINGS.iter().chain(Code::ERRORS).copied().find(|code| code.name() == name)
    }
}

/// The warnings that are silenced somewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Allowed(u128);

impl Allowed {
    pub const ALL: Allowed = Allowed(u128::MAX);

    pub fn only(code: Code) -> Allowed {
        Allowed(1 << code as u32)
    }

    pub fn has(self, code: Code) -> bool {
        self.and(Allowed::only(code)) != Allowed::default()
    }

    pub fn or(self, other: Allowed) -> Allowed {
        Allowed(self.0 | other.0)
    }

    pub fn and(self, other: Allowed) -> Allowed {
        Allowed(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_every_code() {
        let manual = include_str!("../../docs/messages.md");
        for code in Code::WARNINGS.iter().chain(Code::ERRORS) {
            assert!(manual.contains(&format!("| `{}` |", code.name())), "{code:?}");
            assert_eq!(Code::named(code.name()), Some(*code));
        }
    }
}
