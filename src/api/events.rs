//! From a `Serialize` value to the record of a log.

use serde::ser::{self, Impossible, Serialize, Serializer};
use serde_json::{Value, json};
use std::fmt;

/// The name of an enum's variant becomes the record's type.
pub(super) fn record(event: &impl Serialize) -> serde_json::Result<Value> {
    let mut value = serde_json::to_value(event)?;
    Ok(match (event.serialize(VariantProbe), &value) {
        (_, Value::String(name)) => json!({ "type": name }),
        (Err(Variant(Some(name))), _) => {
            let mut fields = value[name].take();
            if !fields.is_object() {
                fields = json!({ "value": fields });
            } else if let Some(own) = fields.get_mut("type").map(Value::take) {
                fields["value"] = json!({ "type": own });
            }
            fields["type"] = name.into();
            fields
        }
        _ => value,
    })
}

/// In JSON, a variant with data looks like a struct with one field. A serialiser is told which it is, so this one
/// stops at the first call, with the answer as its error.
struct VariantProbe;

#[derive(Debug)]
struct Variant(Option<&'static str>);

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.unwrap_or("no variant"))
    }
}

impl std::error::Error for Variant {}

impl ser::Error for Variant {
    fn custom<T: fmt::Display>(_: T) -> Variant {
        Variant(None)
    }
}

type Stopped = Impossible<(), Variant>;
type Name = &'static str;

macro_rules! no_variant {
    ($($method:ident($($argument:ty),*) -> $done:ty;)*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<$done, Variant> { Err(Variant(None)) })*
    };
}

impl Serializer for VariantProbe {
    type Ok = ();
    type Error = Variant;
    type SerializeSeq = Stopped;
    type SerializeTuple = Stopped;
    type SerializeTupleStruct = Stopped;
    type SerializeTupleVariant = Stopped;
    type SerializeMap = Stopped;
    type SerializeStruct = Stopped;
    type SerializeStructVariant = Stopped;

    no_variant! {
        serialize_bool(bool) -> (); serialize_char(char) -> (); serialize_str(&str) -> (); serialize_bytes(&[u8]) -> ();
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> (); serialize_i64(i64) -> ();
        serialize_u8(u8) -> (); serialize_u16(u16) -> (); serialize_u32(u32) -> (); serialize_u64(u64) -> ();
        serialize_f32(f32) -> (); serialize_f64(f64) -> (); serialize_none() -> (); serialize_unit() -> ();
        serialize_unit_struct(Name) -> (); serialize_unit_variant(Name, u32, Name) -> ();
        serialize_seq(Option<usize>) -> Stopped; serialize_map(Option<usize>) -> Stopped;
        serialize_tuple(usize) -> Stopped; serialize_tuple_struct(Name, usize) -> Stopped;
        serialize_struct(Name, usize) -> Stopped;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Result<(), Variant> {
        inner.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, inner: &T) -> Result<(), Variant> {
        inner.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: Name, _: u32, variant: Name, _: &T) -> Result<(), Variant> {
        Err(Variant(Some(variant)))
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Stopped, Variant> {
        Err(Variant(Some(variant)))
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Stopped, Variant> {
        Err(Variant(Some(variant)))
    }
}
