//! A row of integers, stored as narrowly as its contents allow.

use crate::time::gallop;
use crate::vector::{flag_bits, widest};
use std::ops::Range;

/// Evenly spaced integers take no memory; others take one, two, four or eight bytes each.
#[derive(Clone, Debug)]
pub(crate) enum Ints {
    Line { first: i64, stride: i64, len: usize },
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
}

/// Runs `$body` with `$items` as the vector, whichever its width, so that each width gets its own tight loop.
macro_rules! with_items {
    ($ints:expr, $items:ident => $body:expr, $line:pat => $otherwise:expr) => {
        match $ints {
            Ints::I8($items) => $body,
            Ints::I16($items) => $body,
            Ints::I32($items) => $body,
            Ints::I64($items) => $body,
            $line => $otherwise,
        }
    };
}

/// How many integers are held at full width before they are packed.
const BLOCK: usize = 4096;

trait Width: Copy + Into<i64> {
    fn narrow(wide: i64) -> Self;
    fn wrap(items: Vec<Self>) -> Ints;
    #[inline]
    fn wide(self) -> i64 {
        self.into()
    }
}

macro_rules! widths {
    ($($integer:ty => $form:ident),*) => {$(
        impl Width for $integer {
            #[inline]
            fn narrow(wide: i64) -> Self {
                wide as $integer
            }
            fn wrap(items: Vec<Self>) -> Ints {
                Ints::$form(items)
            }
        }
    )*};
}
widths!(i8 => I8, i16 => I16, i32 => I32, i64 => I64);

/// The bytes needed for an integer. OR-ing magnitudes gives a magnitude that fits just as they all do.
fn bytes_for(magnitude: i64) -> usize {
    [1, 2, 4].into_iter().find(|bytes| magnitude >> (bytes * 8 - 1) == 0).unwrap_or(8)
}

fn magnitude(item: i64) -> i64 {
    item ^ (item >> 63)
}

/// The items at another width, which must hold them.
#[inline(always)]
fn resized<A: Width, B: Width>(items: &[A], out: &mut Vec<B>) {
    let start = out.len();
    out.resize(start + items.len(), B::narrow(0));
    for (slot, item) in out[start..].iter_mut().zip(items) {
        *slot = B::narrow(item.wide());
    }
}

impl Default for Ints {
    fn default() -> Ints {
        Ints::repeated(0, 0)
    }
}

impl Ints {
    pub fn repeated(item: i64, len: usize) -> Ints {
        Ints::Line { first: item, stride: 0, len }
    }

    pub fn counting(first: i64, len: usize) -> Ints {
        Ints::Line { first, stride: 1, len }
    }

    pub fn from_slice(items: &[i64]) -> Ints {
        #[inline(always)]
        fn narrowed<T: Width>(items: &[i64]) -> Ints {
            let mut out = Vec::with_capacity(items.len());
            resized(items, &mut out);
            T::wrap(out)
        }
        let (Some(&first), Some(&last)) = (items.first(), items.last()) else { return Ints::default() };
        let stride = items.get(1).map_or(Some(0), |second| second.checked_sub(first));
        let ends_right =
            |stride: &i64| i128::from(first) + i128::from(*stride) * (items.len() as i128 - 1) == last.into();
        let stride = stride.filter(ends_right);
        widest(
            #[inline(always)]
            || {
                let mut bent = 0;
                let mut all = 0;
                if let Some(stride) = stride {
                    for (a, b) in items.iter().zip(&items[1..]) {
                        bent |= b.wrapping_sub(*a) ^ stride;
                    }
                    if bent == 0 {
                        return Ints::Line { first, stride, len: items.len() };
                    }
                }
                for &item in items {
                    all |= magnitude(item);
                }
                match bytes_for(all) {
                    1 => narrowed::<i8>(items),
                    2 => narrowed::<i16>(items),
                    4 => narrowed::<i32>(items),
                    _ => Ints::I64(items.to_vec()),
                }
            },
        )
    }

    fn packed(bytes: usize, items: impl Iterator<Item = i64>) -> Ints {
        match bytes {
            1 => Ints::I8(items.map(Width::narrow).collect()),
            2 => Ints::I16(items.map(Width::narrow).collect()),
            4 => Ints::I32(items.map(Width::narrow).collect()),
            _ => Ints::I64(items.collect()),
        }
    }

    fn bytes(&self) -> usize {
        match *self {
            Ints::Line { len: 0, .. } | Ints::I8(_) => 1,
            Ints::Line { first, len, .. } => bytes_for(magnitude(first) | magnitude(self.get(len - 1))),
            Ints::I16(_) => 2,
            Ints::I32(_) => 4,
            Ints::I64(_) => 8,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        with_items!(self, items => items.len(), Ints::Line { len, .. } => *len)
    }

    #[inline]
    pub fn get(&self, index: usize) -> i64 {
        with_items!(self, items => items[index].wide(),
            Ints::Line { first, stride, .. } => first.wrapping_add(stride.wrapping_mul(index as i64)))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = i64> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Faster than `iter`, as it looks at the width only once.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(i64)) {
        with_items!(self, items => items.iter().for_each(|item| visit(item.wide())), _ => self.iter().for_each(visit));
    }

    pub fn is_sorted(&self) -> bool {
        // A block is looked at whole, which takes no branch.
        fn rises<T: Width + Ord>(items: &[T]) -> bool {
            let rising = |(a, b): (&[T], &[T])| a.iter().zip(b).fold(true, |all, (a, b)| all & (a <= b));
            items.chunks(256).zip(items[items.len().min(1)..].chunks(256)).all(rising)
        }
        with_items!(self, items => rises(items), Ints::Line { stride, .. } => *stride >= 0)
    }

    pub fn contains(&self, wanted: i64) -> bool {
        self.equal_bits(wanted, 0..self.len()).iter().any(|word| *word != 0)
    }

    /// The bits that are set in any item.
    pub fn any_bits(&self) -> i64 {
        with_items!(self, items => Width::wide(items.iter().copied().reduce(|all, item| all | item).unwrap_or(0)),
            Ints::Line { stride, len, .. } => self.iter().take(if *stride == 0 { 1 } else { *len }).fold(0, |all, item| all | item))
    }

    /// The least and the greatest item.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        fn ends<T: Width + Ord>(items: &[T]) -> (i64, i64) {
            let wider = |(least, most): (T, T), &item: &T| (least.min(item), most.max(item));
            let (least, most) = items.iter().fold((items[0], items[0]), wider);
            (least.wide(), most.wide())
        }
        let last = self.len().checked_sub(1)?;
        Some(with_items!(self, items => ends(items),
            _ => (self.get(0).min(self.get(last)), self.get(0).max(self.get(last)))))
    }

    pub fn append(&mut self, other: Ints) {
        if other.len() == 0 {
            return;
        }
        if self.len() == 0 {
            return *self = other;
        }
        if let (Ints::Line { first, stride, len }, Ints::Line { first: next, stride: then, len: more }) =
            (&mut *self, &other)
            && (stride == then || *more == 1)
            && i128::from(*first) + i128::from(*stride) * *len as i128 == i128::from(*next)
        {
            return *len += more;
        }
        if other.bytes() > self.bytes() || matches!(self, Ints::Line { .. }) {
            *self = self.widened(other.bytes().max(self.bytes()));
        }
        with_items!(self, items => other.add_to(items), _ => {});
    }

    fn add_to<T: Width>(&self, out: &mut Vec<T>) {
        with_items!(self, items => out.extend(items.iter().map(|item| T::narrow(item.wide()))),
            _ => out.extend(self.iter().map(T::narrow)));
    }

    fn widened(&self, bytes: usize) -> Ints {
        let mut wider = Ints::packed(bytes, std::iter::empty());
        with_items!(&mut wider, items => self.add_to(items), _ => {});
        wider
    }

    /// The items at `rows`, in that order.
    pub fn gather(&self, rows: &[u32]) -> Ints {
        if let (Some(&first), Some(&last)) = (rows.first(), rows.last())
            && last.wrapping_sub(first) as usize + 1 == rows.len()
            && rows.iter().zip(first..).fold(true, |all, (row, expected)| all & (*row == expected))
        {
            return self.slice(first as usize..last as usize + 1);
        }
        with_items!(self, items => Width::wrap(rows.iter().map(|&row| items[row as usize]).collect()),
            _ => Ints::packed(self.bytes(), rows.iter().map(|&row| self.get(row as usize))))
    }

    /// The items of a range, each made something else.
    pub fn map_range<T>(&self, range: Range<usize>, change: impl Fn(i64) -> T) -> Vec<T> {
        with_items!(self, items => items[range].iter().map(|item| change(item.wide())).collect(),
            _ => range.map(|index| change(self.get(index))).collect())
    }

    pub fn slice(&self, range: Range<usize>) -> Ints {
        with_items!(self, items => Width::wrap(items[range].to_vec()),
            &Ints::Line { stride, .. } => Ints::Line { first: self.get(range.start), stride, len: range.len() })
    }

    /// Each with the same number added.
    pub fn shifted(&self, by: i64) -> Ints {
        match *self {
            Ints::Line { first, stride, len } => Ints::Line { first: first + by, stride, len },
            _ => self.map(|item| item + by),
        }
    }

    /// The same items, as a line or narrower if they allow it.
    pub fn repacked(&self) -> Ints {
        if self.len() <= BLOCK {
            Ints::from_slice(&self.map_range(0..self.len(), |item| item))
        } else {
            self.map(|item| item)
        }
    }

    /// The first of `rows` that is at least `least`, in sorted items. The search starts at `near`.
    #[inline(always)]
    pub fn first_from(&self, rows: &Range<usize>, least: i64, near: usize) -> usize {
        #[inline(always)]
        fn search(rows: &Range<usize>, near: usize, is_before: impl Fn(usize) -> bool) -> usize {
            if near < rows.end && is_before(near) {
                return gallop(near + 1, rows.end, is_before);
            }
            near - gallop(0, near - rows.start, |back| !is_before(near - 1 - back))
        }
        let near = near.max(rows.start).min(rows.end);
        with_items!(self, items => search(rows, near, |row| items[row].wide() < least),
            _ => search(rows, near, |row| self.get(row) < least))
    }

    pub fn map(&self, mut change: impl FnMut(i64) -> i64) -> Ints {
        let mut out = Ints::default();
        let mut block = Vec::with_capacity(BLOCK.min(self.len()));
        for start in (0..self.len()).step_by(BLOCK) {
            let range = start..self.len().min(start + BLOCK);
            block.clear();
            with_items!(self, items => block.extend(items[range].iter().map(|item| change(item.wide()))),
                _ => block.extend(range.map(|index| change(self.get(index)))));
            out.append(Ints::from_slice(&block));
        }
        out
    }

    /// One bit for each item of `range`: whether it equals `wanted`.
    pub fn equal_bits(&self, wanted: i64, range: Range<usize>) -> Vec<u64> {
        fn compare<T: Width + PartialEq>(items: &[T], wanted: i64) -> Vec<u64> {
            let narrow = T::narrow(wanted);
            let mut bits = vec![0; items.len().div_ceil(64)];
            if narrow.wide() == wanted {
                widest(
                    #[inline(always)]
                    || {
                        for (word, chunk) in bits.iter_mut().zip(items.chunks(64)) {
                            *word = flag_bits(chunk, |item| item == narrow);
                        }
                    },
                );
            }
            bits
        }
        /// A line that rises or falls has an item at most once.
        fn on_line(first: i64, stride: i64, wanted: i64, len: usize) -> Vec<u64> {
            let mut bits = vec![0; len.div_ceil(64)];
            let distance = i128::from(wanted) - i128::from(first);
            let places = match i128::from(stride) {
                0 => 0..if distance == 0 { len } else { 0 },
                stride if distance % stride != 0 => 0..0,
                stride => {
                    usize::try_from(distance / stride).map_or(0..0, |place| place..place.saturating_add(1).min(len))
                }
            };
            for (index, word) in bits.iter_mut().enumerate().take(places.end.div_ceil(64)).skip(places.start / 64) {
                let count = places.end.min(index * 64 + 64).saturating_sub(places.start.max(index * 64));
                *word = (((1u128 << count) - 1) << places.start.saturating_sub(index * 64)) as u64;
            }
            bits
        }
        with_items!(self, items => compare(&items[range], wanted),
            Ints::Line { stride, .. } => on_line(self.get(range.start), *stride, wanted, range.len()))
    }

    /// For sorted items: how many smaller items there are than each, equal ones counted once; and each item once.
    pub fn ranks(&self) -> (Ints, Vec<i64>) {
        let mut ranks = Ints::default();
        let mut distinct = Vec::new();
        let mut block = vec![0; BLOCK.min(self.len())];
        for start in (0..self.len()).step_by(BLOCK) {
            let len = BLOCK.min(self.len() - start);
            let mut at = 0;
            while at < len {
                let item = self.get(start + at);
                distinct.extend((distinct.last() != Some(&item)).then_some(item));
                let end = gallop(at + 1, len, |other| self.get(start + other) == item);
                block[at..end].fill(distinct.len() as i64 - 1);
                at = end;
            }
            ranks.append(Ints::from_slice(&block[..len]));
        }
        (ranks, distinct)
    }
}

/// Builds an [`Ints`] without ever holding all of it at full width.
#[derive(Debug, Default)]
pub(crate) struct IntsBuilder {
    done: Ints,
    recent: Vec<i64>,
}

impl IntsBuilder {
    #[inline]
    pub fn push(&mut self, item: i64) {
        self.recent.push(item);
        if self.recent.len() == BLOCK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.done.append(Ints::from_slice(&self.recent));
        self.recent.clear();
    }

    pub fn append(&mut self, items: Ints) {
        self.flush();
        self.done.append(items);
    }

    /// Leaves the builder empty.
    pub fn take(&mut self) -> Ints {
        self.flush();
        std::mem::take(&mut self.done)
    }

    pub fn finish(mut self) -> Ints {
        self.take()
    }
}

impl FromIterator<i64> for Ints {
    fn from_iter<I: IntoIterator<Item = i64>>(items: I) -> Ints {
        let mut out = IntsBuilder::default();
        items.into_iter().for_each(|item| out.push(item));
        out.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn piece() -> impl Strategy<Value = Vec<i64>> {
        let line = (-300..300i64, -2..3i64, 0..90i64).prop_map(|(a, d, n)| (0..n).map(|i| a + d * i).collect());
        let item = prop_oneof![-2..2i64, -129..129i64, -40_000..40_000i64, any::<i64>()];
        prop_oneof![line, prop::collection::vec(item, 0..4)]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn appending_keeps_every_item(pieces in prop::collection::vec(piece(), 0..5), wanted in -2..2i64) {
            let mut ints = Ints::default();
            pieces.iter().for_each(|piece| ints.append(Ints::from_slice(piece)));
            let plain = pieces.concat();
            prop_assert_eq!(&ints.iter().collect::<Vec<_>>(), &plain);
            let bits = ints.equal_bits(wanted, 0..plain.len());
            prop_assert_eq!(ints.is_sorted(), plain.is_sorted());
            prop_assert_eq!(ints.any_bits(), plain.iter().fold(0, |all, item| all | item));
            prop_assert_eq!(ints.bounds(), plain.iter().copied().min().zip(plain.iter().copied().max()));
            prop_assert_eq!(bits.iter().map(|word| word.count_ones() as usize).sum::<usize>(), plain.iter().filter(|item| **item == wanted).count());
            for (index, item) in plain.iter().enumerate() {
                prop_assert_eq!(bits[index / 64] >> (index % 64) & 1 == 1, *item == wanted);
            }
        }
    }
}
