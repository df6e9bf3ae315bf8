//! JSON, or a list or dict as Python prints it, inside a text.

use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;

/// The pieces in which Python's `repr` differs from JSON. Strings come first, so that nothing inside one is changed.
static PYTHON: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pieces = [
        r#"(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"#,
        r"np\.[a-z_]+[0-9]*\((?<scalar>[^()]*)\)",
        r"(?<key>-?[0-9][0-9.]*|True|False|None)\s*:",
        r"(?:np\.)?(?<word>True|False|None|nan|inf)_?",
        r"(?:,\s*)?\)|\(",
    ];
    Regex::new(&pieces.join("|")).ok()
});
static ESCAPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\\x(?<byte>[0-9a-f]{2})|\\U(?<wide>[0-9a-f]{8})|\\.|""#).ok());

/// JSON stays as it is.
pub(super) fn as_json(text: &str) -> Cow<'_, str> {
    PYTHON.as_ref().map_or(text.into(), |python| python.replace_all(text, piece))
}

fn piece(found: &Captures<'_>) -> String {
    if let Some(string) = found.name("string") {
        let inner = &string.as_str()[1..string.len() - 1];
        return format!(
            "\"{}\"",
            ESCAPE.as_ref().map_or(inner.into(), |escape| escape.replace_all(inner, json_escape))
        );
    }
    if let Some(scalar) = found.name("scalar") {
        return as_json(scalar.as_str()).into_owned();
    }
    if let Some(key) = found.name("key") {
        return format!("\"{}\":", key.as_str());
    }
    match found.name("word").map_or(&found[0], |word| word.as_str()) {
        "True" => "true",
        "False" => "false",
        "None" => "null",
        "nan" => "NaN",
        "inf" => "Infinity",
        "(" => "[",
        _ => "]",
    }
    .into()
}

fn json_escape(found: &Captures<'_>) -> String {
    if let Some(digits) = found.name("byte").or(found.name("wide")) {
        let letter = u32::from_str_radix(digits.as_str(), 16).ok().and_then(char::from_u32);
        let units = letter.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
        return units.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    }
    match &found[0] {
        "\\'" => "'",
        "\"" => "\\\"",
        escape => escape,
    }
    .into()
}
