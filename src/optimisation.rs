//! A switch and a counter for each optimisation, so that tests can show that it ran and that it changes no result.
//!
//! Both exist only under the feature `switches`, which the crate's own tests and benchmarks turn on. In any other build
//! each question here is a constant.

use std::cell::Cell;

const SWITCHABLE: bool = cfg!(feature = "switches");

macro_rules! optimisations {
    ($($(#[$group_doc:meta])* $group:ident { $($(#[$doc:meta])* $name:ident,)* })*) => {
        /// A way to save work that changes no result.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Optimisation {
            $($($(#[$doc])* $name,)*)*
        }

        impl Optimisation {
            $($(#[$group_doc])* pub const $group: &[Optimisation] = &[$(Optimisation::$name,)*];)*
        }
    };
}

optimisations! {
    /// Those of compiling and running plans.
    ENGINE {
        /// A quantifier moves inside the one conjunct that has its variable.
        Miniscoping,
        /// A quantifier moves into a window, along with the comparisons on its variable.
        ComparisonsIntoWindows,
        /// A time variable becomes a window.
        TimeVariablesAsWindows,
        /// Two time variables become `until` or `since`.
        TimeVariablesAsUntil,
        /// `abs(t - u) <= c` becomes two bounds.
        AbsAsBounds,
        /// A count of time points adds up the sizes of sets.
        CountOverPoints,
        /// A property's time variable becomes the current point.
        Focus,
        /// Before instances with several points are listed, it is asked whether there is any.
        AnyDoubtful,
        /// The first of several time variables walks only where the others can be found.
        SemiJoin,
        /// A comparison that is monotone in time is bisected.
        Bisection,
        /// An atom in a window is looked up in its index.
        AtomInWindow,
        /// The bindings of an atom in the window of one point are read from its index.
        RowsInWindow,
        /// A context of one point needs no set.
        SinglePoints,
        /// A window is searched outwards, up to its first witness.
        NearestWitness,
        /// The bindings of an atom are read from an index by all its variables.
        GroupedScan,
        /// Answers that are asked for again and again are kept.
        Memos,
        /// Alpha-equivalent subformulas share a memo.
        SharedMemos,
        /// Events in a window are counted from the rows.
        SlidingCount,
        /// An aggregate that is only compared is compared step by step.
        FilterEachStep,
        /// The values of a field are read from its rows in the order of time, and moved for `before` and `after`.
        ValuesInOrder,
        /// Several values in one comparison are walked together.
        ZippedValues,
        /// A monotone recursive definition is derived for all points at once.
        RecursionAtOnce,
        /// An atom of a recursive definition that keeps itself true is followed to the end of its spell.
        LastingAtoms,
        /// An aggregate is worked out across the gaps of a ragged context.
        FillGaps,
        /// Computed numbers are compared without being interned.
        CompareWithoutInterning,
        /// Comparisons with values at hand narrow the rows that a lookup finds.
        Limits,
        /// The greatest or least value so far shows that no row is in a band.
        RunningExtremes,
        /// The many rows of one point are sorted by value.
        SortedPoints,
        /// A tree of least and greatest values leads to the rows of a window that are in a band.
        ValueTree,
        /// All the rows that have some keys are sorted by value.
        SortedGroups,
        /// The goal of an `until` or `since` that binds variables is looked for only as far as the hold can last.
        UntilUpToLapse,
        /// The bindings of a `since`, or of a join in an unbounded window, are kept for each key.
        KeptSpells,
        /// "Whenever P, Q(X)" takes X from the points of P.
        ValuesFromOccasions,
        /// A comparison between the fields of two records becomes a join.
        FieldsAsJoin,
        /// `latest` looks back only as far as the last value.
        NearestLatest,
        /// The start of a join runs on batches of events.
        Batches,
        /// A batch finds the recent events of a key through a hash table, and not in a sorted index.
        Chains,
        /// A batch counts the bindings in each row's window.
        CountEachRow,
        /// The numbers of a batch are compared a column at a time.
        ColumnArithmetic,
        /// An aggregate of events is worked out for each point by itself.
        TotalOfEachPoint,
        /// A long trace is checked a chunk at a time.
        Chunks,
        /// Where chunks do not serve, each thread takes some of the bindings.
        Portions,
        /// A witness is looked for in the first chunk, before the whole trace.
        WitnessInFirstChunk,
        /// An index has a directory of its first key.
        KeyDirectory,
        /// A large index with several keys has a Bloom filter in front.
        BloomFilter,
        /// An index of rows that last has a tree of their ends.
        SpanEndTree,
        /// An index is searched for each run of a sparse context.
        SparseContext,
        /// The rows of a table that have a constant come from posting lists.
        PostingLists,
        /// The rows of a chunk that have a constant come from a scan of the column.
        ColumnScan,
        /// The values of an atom of constants and variables are gathered a column at a time.
        PlainAtoms,
        /// With one row for each point, a column becomes a time-set directly.
        ColumnAsTimeSet,
    }

    /// Those of running models.
    SIMULATOR {
        /// An aggregate takes in only what has changed.
        FollowedAggregates,
    }

    /// Those of following a stream.
    MONITOR {
        /// Where the lines of the few keys that may have a new violation show none, the others are not read.
        ScreenByKeys,
        /// The records of a long step are screened while it lasts, so that little is left for its end.
        ScreenAhead,
    }

    /// Those of reading files.
    READERS {
        /// A file is cut into chunks that threads parse apart.
        ParseInChunks,
        /// A field that no property names is not read.
        NamedFieldsOnly,
        /// A chunk of a table without quotes is read a column at a time.
        CsvGrid,
        /// So is one whose quotes are all in their places.
        QuotedGrid,
        /// A date in a time field that no property names is packed into its value.
        PackedDates,
        /// A chunk of digits whose lines are alike is read by position.
        DigitLines,
        /// A column of many different names goes past the intern cache.
        ManyNames,
        /// The values of recent short texts are kept.
        InternCache,
        /// A line of JSON is expected to have the keys of those before it.
        UsualJsonLines,
        /// So is an object inside a line, and what is not read of it is only checked.
        NestedJsonLines,
        /// A large JSON or XML document is read in pieces.
        DocumentInPieces,
        /// A `.trace` line with nothing nested has a parser of its own.
        PlainFacts,
        /// A time field of whole numbers serves as the stamps.
        WholeStamps,
        /// A thread empties its table of terms when they rarely recur.
        ForgetRareTerms,
        /// Loops run with the widest vectors that the processor has.
        WidestVectors,
    }
}

const COUNT: usize = Optimisation::ENGINE.len()
    + Optimisation::SIMULATOR.len()
    + Optimisation::MONITOR.len()
    + Optimisation::READERS.len();

/// Which optimisations are off, and whether thresholds are so low that a few rows reach them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    /// One bit for each optimisation.
    off: u128,
    tiny: bool,
}

/// How often each optimisation was used, and last how many steps the properties took.
#[derive(Clone, Debug)]
pub struct Counters([u64; COUNT + 1]);

thread_local! {
    static SWITCHES: Cell<Switches> = const { Cell::new(Switches::DEFAULT) };
    static COUNTERS: [Cell<u64>; COUNT + 1] = const { [const { Cell::new(0) }; COUNT + 1] };
}

impl Optimisation {
    /// For an optimisation that may still turn out not to apply. Where it does apply, call [`count`](Self::count).
    #[inline]
    pub(crate) fn is_on(self) -> bool {
        !SWITCHABLE || SWITCHES.get().off >> self as u32 & 1 == 0
    }

    #[inline]
    pub(crate) fn count(self) {
        if SWITCHABLE {
            COUNTERS.with(|counters| counters[self as usize].update(|count| count + 1));
        }
    }

    /// Whether it is on, in which case this counts as a use. Ask it last, once all else says that it applies.
    #[inline]
    pub(crate) fn used(self) -> bool {
        let is_on = self.is_on();
        if is_on {
            self.count();
        }
        is_on
    }

    /// What `attempt` gives, unless the optimisation is off. It counts as used if that is something.
    #[inline]
    pub(crate) fn attempt<T>(self, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        if !self.is_on() {
            return None;
        }
        attempt().inspect(|_| self.count())
    }
}

/// To be called with the steps of each property that has been checked, or given up.
#[inline]
pub(crate) fn count_steps(steps: u64) {
    if SWITCHABLE {
        COUNTERS.with(|counters| counters[COUNT].update(|count| count.saturating_add(steps)));
    }
}

/// A size from which an optimisation applies, or in which it works: `usual`, unless a test asks for `tiny` ones.
#[inline]
pub(crate) fn threshold<T>(usual: T, tiny: T) -> T {
    if SWITCHABLE && SWITCHES.get().tiny { tiny } else { usual }
}

#[cfg_attr(not(feature = "switches"), allow(dead_code))]
impl Switches {
    /// As users have them.
    pub const DEFAULT: Switches = Switches { off: 0, tiny: false };
    /// The plainest way to every result.
    pub const ALL_OFF: Switches = Switches { off: u128::MAX, tiny: false };
    /// Short traces take the paths that long ones usually do.
    pub const TINY: Switches = Switches { off: 0, tiny: true };

    /// The same, with one more optimisation off.
    pub fn without(self, optimisation: Optimisation) -> Switches {
        Switches { off: self.off | 1 << optimisation as u32, ..self }
    }

    /// Runs `work` under these switches, which also reach the threads that it starts.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> (T, Counters) {
        let outer_switches = SWITCHES.replace(self);
        let outer_counters = Counters::take();
        let result = work();
        let counters = Counters::take();
        SWITCHES.set(outer_switches);
        outer_counters.add_to_thread();
        (result, counters)
    }

    pub(crate) fn of_thread() -> Switches {
        SWITCHES.get()
    }
}

#[cfg_attr(not(feature = "switches"), allow(dead_code))]
impl Counters {
    /// How often one was used.
    pub fn of(&self, optimisation: Optimisation) -> u64 {
        self.0[optimisation as usize]
    }

    /// As the budget counts them.
    pub fn steps(&self) -> u64 {
        self.0[COUNT]
    }

    fn take() -> Counters {
        COUNTERS.with(|counters| Counters(counters.each_ref().map(Cell::take)))
    }

    pub(crate) fn add_to_thread(&self) {
        COUNTERS.with(|counters| counters.iter().zip(self.0).for_each(|(own, more)| own.update(|own| own + more)));
    }
}
