//! Short decimal numbers, read eight bytes at a time.

use crate::term::Value;

/// The most digits that are sure to fit an inline value.
const INLINE_DIGITS: usize = 17;

/// Reads `12`, `-3` or `0.25` from `at` on, if it has few digits, and says where it ends. What follows is not looked at.
#[inline(always)]
pub(crate) fn short_number(bytes: &[u8], at: usize) -> Option<(Value, usize)> {
    let negative = bytes.get(at) == Some(&b'-');
    let start = at + usize::from(negative);
    let (mut digits, mut end) = more_digits(bytes, start, 0);
    if end == start || end - start > INLINE_DIGITS {
        return None;
    }
    let mut scale = 0;
    if bytes.get(end) == Some(&b'.') {
        let point = end;
        (digits, end) = more_digits(bytes, point + 1, digits);
        scale = end - point - 1;
        let leading_zero = usize::from(bytes[start] == b'0');
        if scale == 0 || end - start > INLINE_DIGITS + 1 + leading_zero {
            return None;
        }
        while scale > 0 && digits % 10 == 0 {
            digits /= 10;
            scale -= 1;
        }
    }
    Some((Value::small_decimal(if negative { -digits } else { digits }, scale as u32), end))
}

/// Reads digits from `at` on, if there are some and few, and says where they end.
#[inline(always)]
pub(crate) fn leading_whole(bytes: &[u8], at: usize) -> Option<(Value, usize)> {
    if let Some(eight) = bytes.get(at..).and_then(<[u8]>::first_chunk::<8>) {
        let (digits, others) = as_digits(u64::from_le_bytes(*eight));
        if let length @ 1..8 = others.trailing_zeros() as usize / 8 {
            return Some((Value::small(joined(digits, length)), at + length));
        }
    }
    let (digits, end) = more_digits(bytes, at, 0);
    (1..=INLINE_DIGITS).contains(&(end - at)).then(|| (Value::small(digits), end))
}

/// Each byte of `word` as a digit's value, and the top bit of each byte that is no digit. Such a byte may spoil later ones.
#[inline(always)]
fn as_digits(word: u64) -> (u64, u64) {
    // d = byte ^ '0', and d > 9 exactly if d or d + 0x76 has its top bit set
    let digits = word ^ 0x3030_3030_3030_3030;
    (digits, (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080)
}

/// The number that the first `length` of eight digits make, for a length of 1 to 8.
#[inline(always)]
fn joined(digits: u64, length: usize) -> i64 {
    // The first digit is the lowest byte, so this shift puts zeros before it.
    let padded = digits << (64 - 8 * length);
    // For neighbouring lanes a and b of w bits, (a + (b << w)) * ((base << w) + 1) has base * a + b in the upper lane.
    let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}

/// The number that is written with the first `length` bytes of `eight`, if they are digits. `length` is 1 to 8.
#[inline(always)]
pub(crate) fn whole_number(eight: [u8; 8], length: usize) -> Option<Value> {
    let (digits, others) = as_digits(u64::from_le_bytes(eight));
    (others << (64 - 8 * length) == 0).then(|| Value::small(joined(digits, length)))
}

/// As [`whole_number`] for any length, without a branch: some value, and whether it is right. `007` is no number here.
#[inline(always)]
pub(crate) fn short_whole(eight: [u8; 8], length: usize) -> (Value, bool) {
    let (digits, others) = as_digits(u64::from_le_bytes(eight));
    let kept = (length.wrapping_sub(1) & 7) + 1;
    let is_whole = (kept == length) & (others << (64 - 8 * kept) == 0) & ((eight[0] != b'0') | (length == 1));
    (Value::small(joined(digits, kept)), is_whole)
}

/// The number that is written with the first `length` of these bytes, if it is such as `12.5`, with up to seven digits
/// before the point and up to eight after it, the last of which is not 0.
#[inline(always)]
pub(crate) fn plain_decimal(bytes: &[u8; 16], length: usize) -> Option<Value> {
    const UNITS: [i64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let (digits, others) = as_digits(u64::from_le_bytes(*bytes.first_chunk()?));
    let point =
        Some(others.trailing_zeros() as usize / 8).filter(|point| (1..8).contains(point) && bytes[*point] == b'.')?;
    let places =
        length.checked_sub(point + 1).filter(|places| (1..=8).contains(places) && bytes[length - 1] != b'0')?;
    let fraction = whole_number(*bytes[point + 1..].first_chunk()?, places)?.as_small()?;
    Some(Value::small_decimal(joined(digits, point) * UNITS[places] + fraction, places as u32))
}

/// As [`whole_number`], for bytes that are known to be digits.
#[inline(always)]
pub(crate) fn known_digits(eight: [u8; 8], length: usize) -> i64 {
    joined(as_digits(u64::from_le_bytes(eight)).0, length)
}

/// Appends the digits from `at` on to `number`, and says where they end. With too many, the number wraps round.
#[inline(always)]
fn more_digits(bytes: &[u8], mut at: usize, mut number: i64) -> (i64, usize) {
    const POWERS: [i64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    while let Some(eight) = bytes.get(at..).and_then(<[u8]>::first_chunk::<8>) {
        let (digits, others) = as_digits(u64::from_le_bytes(*eight));
        let length = others.trailing_zeros() as usize / 8;
        if length > 0 {
            number = number.wrapping_mul(POWERS[length]).wrapping_add(joined(digits, length));
            at += length;
        }
        if length < 8 {
            return (number, at);
        }
    }
    while let Some(digit) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|digit| *digit < 10) {
        number = number.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    (number, at)
}
