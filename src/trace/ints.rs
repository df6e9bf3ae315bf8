//! A row of integers, stored as narrowly as its contents allow.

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

/// One bit for each of up to 64 items: whether it passes the test. Written so that it compiles to vector instructions.
#[inline(always)]
pub(crate) fn flag_bits<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    match items.first_chunk::<64>() {
        Some(whole) => flags = whole.map(|item| u8::from(test(item))),
        None => flags.iter_mut().zip(items).for_each(|(flag, item)| *flag = u8::from(test(*item))),
    }
    // The multiplication gathers the low bits of eight bytes in the top byte.
    let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks::<8>().0.iter().rev().fold(0, |word, eight| word << 8 | pack(eight))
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
        let Some(&first) = items.first() else { return Ints::default() };
        if let Some(stride) = items.get(1).map_or(Some(0), |second| second.checked_sub(first)) {
            let line = Ints::Line { first, stride, len: items.len() };
            let bent = |bent, (a, b): (&i64, &i64)| bent | (b.wrapping_sub(*a) ^ stride);
            let end = i128::from(first) + i128::from(stride) * (items.len() as i128 - 1);
            if end == items[items.len() - 1].into() && items.iter().zip(&items[1..]).fold(0, bent) == 0 {
                return line;
            }
        }
        Ints::packed(bytes_for(items.iter().fold(0, |all, &item| all | magnitude(item))), items.iter().copied())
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

    #[inline(always)]
    pub fn get(&self, index: usize) -> i64 {
        with_items!(self, items => items[index].wide(),
            Ints::Line { first, stride, .. } => first.wrapping_add(stride.wrapping_mul(index as i64)))
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Faster than `iter`, as it looks at the width only once.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(i64)) {
        with_items!(self, items => items.iter().for_each(|item| visit(item.wide())), _ => self.iter().for_each(visit));
    }

    pub fn is_sorted(&self) -> bool {
        with_items!(self, items => items.is_sorted(), Ints::Line { stride, .. } => *stride >= 0)
    }

    pub fn contains(&self, wanted: i64) -> bool {
        self.equal_bits(wanted).iter().any(|word| *word != 0)
    }

    /// The least and the greatest item.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        let last = self.len().checked_sub(1)?;
        with_items!(self, items => Some((items.iter().copied().min()?.wide(), items.iter().copied().max()?.wide())),
            _ => Some((self.get(0).min(self.get(last)), self.get(0).max(self.get(last)))))
    }

    pub fn append(&mut self, other: Ints) {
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
        if other.len() > 0 && (other.bytes() > self.bytes() || matches!(self, Ints::Line { .. })) {
            *self = Ints::packed(other.bytes().max(self.bytes()), self.iter());
        }
        fn extend<T: Width>(items: &mut Vec<T>, other: &Ints) {
            with_items!(other, more => items.extend(more.iter().map(|item| T::narrow(item.wide()))),
                _ => items.extend(other.iter().map(T::narrow)));
        }
        with_items!(self, items => extend(items, &other), _ => {});
    }

    /// The items at `rows`, in that order.
    pub fn gather(&self, rows: &[u32]) -> Ints {
        with_items!(self, items => Width::wrap(rows.iter().map(|&row| items[row as usize]).collect()),
            _ => Ints::packed(self.bytes(), rows.iter().map(|&row| self.get(row as usize))))
    }

    pub fn map(&self, mut change: impl FnMut(i64) -> i64) -> Ints {
        let (mut out, mut block) = (Ints::default(), Vec::with_capacity(BLOCK.min(self.len())));
        for start in (0..self.len()).step_by(BLOCK) {
            let range = start..self.len().min(start + BLOCK);
            block.clear();
            with_items!(self, items => block.extend(items[range].iter().map(|item| change(item.wide()))),
                _ => block.extend(range.map(|index| change(self.get(index)))));
            out.append(Ints::from_slice(&block));
        }
        out
    }

    /// One bit for each item: whether it equals `wanted`.
    pub fn equal_bits(&self, wanted: i64) -> Vec<u64> {
        fn compare<T: Width + PartialEq>(items: &[T], wanted: i64) -> Vec<u64> {
            let narrow = T::narrow(wanted);
            if narrow.wide() != wanted {
                return vec![0; items.len().div_ceil(64)];
            }
            items.chunks(64).map(|chunk| flag_bits(chunk, |item| item == narrow)).collect()
        }
        with_items!(self, items => compare(items, wanted),
            _ => Ints::packed(self.bytes(), self.iter()).equal_bits(wanted))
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

    pub fn finish(mut self) -> Ints {
        self.flush();
        self.done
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
            let bits = ints.equal_bits(wanted);
            for (index, item) in plain.iter().enumerate() {
                prop_assert_eq!(bits[index / 64] >> (index % 64) & 1 == 1, *item == wanted);
            }
        }
    }
}
