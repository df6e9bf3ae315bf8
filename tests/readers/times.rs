//! The forms of a time.

use crate::support::{found, read, refusal};

#[test]
fn a_date_has_its_seconds_and_is_reported_as_written() {
    for (time, options, stamp) in [
        ("1970-01-02", "", "86400"),
        ("1970-02", "", "2678400"),
        ("1970-01-01T00:01:00.25Z", "", "60.25"),
        ("1970-01-01 02:00:00+01:00", "", "3600"),
        ("1970-01-01 00:00:01,5", "", "1.5"),
        ("1970/01/02 00:01", "", "86460"),
        ("2 Jan 1970", "", "86400"),
        ("13.01.1970", "", "1036800"),
        ("1/13/1970 1:00 PM", "", "1083600"),
        ("01:00:01", "", "3601"),
        ("02/01/1970", r#"dates: "%d/%m/%Y""#, "86400"),
        ("19700102", r#"dates: "%Y%m%d""#, "86400"),
        ("1700000060", r#"dates: "%s""#, "1700000060"),
        ("1970-003", r#"dates: "%Y-%j""#, "172800"),
        ("1970-W02-1", r#"dates: "%G-W%V-%u""#, "345600"),
        ("0002-03", "dates: months", "26"),
        ("1700000000", "dates: seconds", "1700000000"),
        ("1700000000125", "dates: milliseconds", "1700000000.125"),
    ] {
        let report = read("a.jsonl", format!(r#"{{"t": "{time}", "x": 0}}"#), options);
        assert_eq!(found(&report), format!("{stamp}=0"), "{time}");
        assert_eq!(report.results[0].counterexamples[0].date.as_deref(), Some(time));
    }
}

#[test]
fn one_clear_date_settles_the_order_of_day_and_month() {
    assert_eq!(found(&read("a.csv", "t,x\n02/01/1970,a\n13/01/1970,b\n", "")), "86400=a 1036800=b");
    assert_eq!(found(&read("a.csv", "t,x\n02/01/1970,a\n01/13/1970,b\n", "")), "1036800=b 2678400=a");
}

#[test]
fn an_unclear_date_is_neither_guessed_nor_skipped() {
    for options in ["", "skip_broken: true"] {
        let message = refusal("a.csv", "t,x\n1970-01-01,a\n02/01/1970,b\n", options);
        assert!(message.starts_with("3: the day or the month could come first"), "{message}");
    }
}

#[test]
fn a_time_of_day_is_joined_to_its_date() {
    let log = "Date,Time,x\n1970-01-01,23:00:00,a\n1970-01-02,01:00:00,b\n";
    assert_eq!(found(&read("a.csv", log, "")), "82800=a 90000=b");
}

#[test]
fn a_format_that_gives_no_day_does_not_put_all_records_on_one() {
    for (time, format) in [("x045", "x%j"), ("1970-w07", "%Y-w%U"), ("1970-W07", "%G-W%V"), ("Monday", "%A")] {
        assert!(
            refusal("a.csv", format!("t,x\n{time},a\n"), &format!("dates: {format:?}"))
                .contains("cannot be read as a time")
        );
    }
}
