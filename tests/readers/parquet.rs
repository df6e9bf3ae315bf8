//! Parquet files, written by the library that reads them.

use crate::support::{check, found, read, refusal};
use parquet::data_type::{DoubleType, Int64Type};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

/// Three rows, of which the second lacks `x`. `time` is the annotation of the time column.
fn file(time: &str, stamps: [i64; 3]) -> Vec<u8> {
    file_of(time, stamps, [0.1, -3.0])
}

fn file_of(time: &str, stamps: [i64; 3], values: [f64; 2]) -> Vec<u8> {
    let schema = parse_message_type(&format!("message log {{ required int64 t {time}; optional double x; }}")).unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&stamps, None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<DoubleType>().write_batch(&values, Some(&[1, 0, 1]), None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn numbers_and_timestamps_are_read() {
    for (time, unit) in [
        ("", 1),
        ("(TIMESTAMP(MILLIS,true))", 1_000),
        ("(TIMESTAMP(MICROS,false))", 1_000_000),
        ("(TIMESTAMP(NANOS,true))", 1_000_000_000),
    ] {
        assert_eq!(found(&read("log", file(time, [7, 8, 2].map(|stamp| stamp * unit)), "")), "2=-3 7=0.1", "{time}");
    }
}

#[test]
fn a_nan_is_warned_of_and_a_null_is_not() {
    let warnings =
        |values| check(&[("a.parquet", &file_of("", [1, 2, 3], values))], "property P: never row(x < 0)", 1).warnings;
    assert!(warnings([1.0, f64::NAN])[0].message.starts_with("the log has `NaN`"));
    assert!(warnings([1.0, 2.0]).is_empty());
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    let whole = file("", [1, 2, 3]);
    assert!(refusal("a.parquet", &whole[..whole.len() - 9], "").contains("this Parquet file cannot be read"));
}

#[test]
fn a_column_that_is_not_read_is_not_decoded() {
    let mut log = file("", [1, 2, 3]);
    let reader = SerializedFileReader::new(bytes::Bytes::from(log.clone())).unwrap();
    let (start, length) = reader.metadata().row_group(0).column(1).byte_range();
    log[start as usize..][..length as usize].fill(0xff);
    assert!(refusal("a.parquet", &log, "").contains("this Parquet file cannot be read"));
    assert_eq!(found(&check(&[("a.parquet", &log)], "property P: forall T. never row(t: T)", 1)), "1=1 2=2 3=3");
    let rows = check(&[("a.parquet", &log)], "read a (time: position) property P: never a", 1);
    assert_eq!(found(&rows), "0=");
}
