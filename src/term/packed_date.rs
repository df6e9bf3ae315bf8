//! A date and time in ISO 8601, with its exact spelling, in one [`Value`].
//!
//! Each record of a log may have a date of its own. Keeping all those texts in the table of terms would take most of the
//! time and the memory of reading it, so those of a time field that no property names are packed.

use super::Value;
use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Timestamp};

/// No zone, `Z`, the whole hours from -12 to +14, and `+05:30`.
const ZONES: u64 = 30;
/// The sequences of up to six digits.
const FRACTIONS: u64 = 1_111_111;
/// With two separators, a spelling takes 26 bits, which leaves 32 for the seconds.
const SPELLING_BITS: u32 = 26;
const _: () = assert!(ZONES * FRACTIONS * 2 + Value::RESERVED < 1 << SPELLING_BITS);

#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedDate {
    /// Since 1970, by the clock of its zone.
    seconds: u64,
    /// The digits after the point, each plus one, as a number in bijective base 10.
    fraction: u64,
    zone: u64,
    has_space: bool,
}

fn two_digits(tens: u8, ones: u8) -> Option<u8> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))
}

/// For a day before 2400.
fn days_since_1970(day: Date) -> u64 {
    let years = day.year() as u64 - 1970;
    let leap_days = (years + 1) / 4 - (years + 69) / 100 + (years + 369) / 400;
    years * 365 + leap_days + day.day_of_year() as u64 - 1
}

impl PackedDate {
    /// For `2024-03-01T12:00:00.250Z` and its like, from 1970 to 2105.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<PackedDate> {
        let (head, mut rest) = text.split_first_chunk::<19>()?;
        if [head[4], head[7], head[13], head[16]] != *b"--::" || !matches!(head[10], b'T' | b' ') {
            return None;
        }
        let pair = |at: usize| two_digits(head[at], head[at + 1]);
        let year = i16::from(pair(0)?) * 100 + i16::from(pair(2)?);
        let day = Date::new(year, pair(5)? as i8, pair(8)? as i8).ok().filter(|_| (1970..2106).contains(&year))?;
        let below = |at: usize, limit: u8| pair(at).filter(|number| *number < limit).map(u64::from);
        let in_day = (below(11, 24)? * 60 + below(14, 60)?) * 60 + below(17, 60)?;
        let mut fraction = 0;
        if let [b'.', after @ ..] = rest {
            let length = Some(after.iter().take_while(|byte| byte.is_ascii_digit()).count())
                .filter(|length| (1..=6).contains(length))?;
            fraction = after[..length].iter().fold(0, |fraction, digit| fraction * 10 + u64::from(digit - b'0') + 1);
            rest = &after[length..];
        }
        let zone = match *rest {
            [] => 0,
            [b'Z'] => 1,
            [b'+', tens, ones, b':', b'0', b'0'] => 14 + two_digits(tens, ones).filter(|hours| *hours <= 14)?,
            [b'-', tens, ones, b':', b'0', b'0'] => {
                14 - two_digits(tens, ones).filter(|hours| (1..=12).contains(hours))?
            }
            [b'+', b'0', b'5', b':', b'3', b'0'] => 29,
            _ => return None,
        };
        let seconds = days_since_1970(day) * 86_400 + in_day;
        Some(PackedDate { seconds, fraction, zone: zone.into(), has_space: head[10] == b' ' })
    }

    #[inline]
    pub fn value(self) -> Value {
        let spelling = (self.fraction * ZONES + self.zone) * 2 + u64::from(self.has_space);
        Value::from_payload(self.seconds << SPELLING_BITS | spelling)
    }

    #[inline]
    pub fn of(value: Value) -> Option<PackedDate> {
        let payload = value.payload()?;
        let spelling = payload % (1 << SPELLING_BITS);
        let (fraction, zone) = (spelling / 2 / ZONES, spelling / 2 % ZONES);
        Some(PackedDate { seconds: payload >> SPELLING_BITS, fraction, zone, has_space: spelling % 2 == 1 })
    }

    /// The digits after the point as a number, and how many they are.
    #[inline]
    fn digits(self) -> (u64, u32) {
        const SHORTER: [u64; 7] = [0, 1, 11, 111, 1_111, 11_111, 111_111];
        let length = SHORTER.iter().filter(|shorter| **shorter <= self.fraction).count() - 1;
        (self.fraction - SHORTER[length], length as u32)
    }

    fn minutes_ahead(self) -> i64 {
        match self.zone {
            0 | 1 => 0,
            29 => 330,
            zone => (zone as i64 - 14) * 60,
        }
    }

    /// Seconds since 1970.
    #[inline]
    pub fn stamp(self) -> Value {
        let (mut fraction, mut scale) = self.digits();
        while scale > 0 && fraction % 10 == 0 {
            (fraction, scale) = (fraction / 10, scale - 1);
        }
        let whole = self.seconds as i64 - self.minutes_ahead() * 60;
        Value::small_decimal(whole * 10i64.pow(scale) + fraction as i64, scale)
    }

    /// As it was written.
    pub fn text(self) -> String {
        let instant = Timestamp::UNIX_EPOCH + SignedDuration::from_secs(self.seconds as i64);
        let moment: DateTime = jiff::tz::Offset::UTC.to_datetime(instant);
        let mut text = format!("{}{}{}", moment.date(), if self.has_space { ' ' } else { 'T' }, moment.time());
        if let (digits, length @ 1..) = self.digits() {
            text += &format!(".{digits:0width$}", width = length as usize);
        }
        let minutes = self.minutes_ahead();
        match self.zone {
            0 => text,
            1 => text + "Z",
            _ => format!("{text}{:+03}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::date::{iso, seconds};
    use proptest::prelude::*;

    const DATE: &str = "(19[67]|20[0-9]|210)[0-9]-[01][0-9]-[0-3][0-9][T ][0-2][0-9]:[0-6][0-9]:[0-6][0-9](\\.[0-9]{0,7})?(|Z|[-+][01][0-9]:[03]0)";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_packed_date_keeps_its_spelling_and_its_stamp(text in DATE) {
            if let Some(date) = PackedDate::parse(text.as_bytes()).and_then(|date| PackedDate::of(date.value())) {
                prop_assert_eq!(date.text(), text.clone());
                prop_assert_eq!(Some(date.stamp()), iso(&text).map(seconds).and_then(Value::inline));
            }
        }
    }

    #[test]
    fn the_first_and_the_last_date_are_packed() {
        for text in ["1970-01-01T00:00:00", "1970-01-01 00:00:00.5+14:00", "2105-12-31 23:59:59.999999+05:30"] {
            let value = PackedDate::parse(text.as_bytes()).unwrap().value();
            assert_eq!(PackedDate::of(value).unwrap().text(), text);
        }
    }
}
