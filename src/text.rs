//! Reading source files as text.

use std::io::{self, Read};
use std::path::Path;

/// Spans are 32 bits wide, and no one writes a file of this size by hand.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

pub(crate) fn read_source(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    std::fs::File::open(path)?.take(MAX_SOURCE_BYTES + 1).read_to_string(&mut text)?;
    if text.len() as u64 > MAX_SOURCE_BYTES {
        return Err(io::Error::other("a source file may have at most 256 MB"));
    }
    Ok(text)
}
