//! From bytes, as people save them, to UTF-8.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::Path;
use yore::code_pages::CP437;

/// Spans are 32 bits wide, and no one writes a file of this size by hand.
const MAX_SOURCE_BYTES: u64 = 64 << 20;
/// How much of a stream is looked at to tell what it is.
const SNIFFED_BYTES: u64 = 4096;

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The first bytes of a stream, and the stream as it was.
pub(crate) fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::with_capacity(SNIFFED_BYTES as usize);
    stream.by_ref().take(SNIFFED_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

fn converted(mut stream: Stream<'_>, convert: impl FnOnce(&[u8]) -> Vec<u8>) -> io::Result<Stream<'static>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(convert(&bytes))))
}

/// The encoding that an XML declaration names.
fn declared_encoding(head: &[u8]) -> Option<String> {
    let declaration = String::from_utf8_lossy(head.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?);
    let name = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?.to_lowercase();
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    (!name.starts_with("utf-16")).then_some(name)
}

/// The stream in UTF-8, without a byte order mark, and with line ends that hold `\n`. `head` is its first bytes.
/// A mark wins over `encoding`, and that over a declaration.
pub(crate) fn decoded<'a>(head: &[u8], stream: Stream<'a>, encoding: Option<&str>) -> io::Result<Stream<'a>> {
    let label = encoding.map(str::to_lowercase).or_else(|| declared_encoding(head));
    let encoding = match (head, label.map(|label| label.replace("latin-", "latin")).as_deref()) {
        ([0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..], _) => {
            return Err(io::Error::other("this file is in UTF-32; save it as UTF-8"));
        }
        _ if Encoding::for_bom(head).is_some() => None,
        ([1..=255, 0, 1..=255, 0, ..], _) => Some(UTF_16LE),
        ([0, 1..=255, 0, 1..=255, ..], _) => Some(UTF_16BE),
        (_, None) => None,
        // Dwarf Fortress writes the IBM PC's code page, which the web's encodings lack.
        (_, Some("cp437" | "ibm437" | "437")) => {
            return converted(stream, |bytes| CP437.decode(bytes).as_bytes().into());
        }
        (_, Some(label)) => {
            let unknown = || io::Error::other(format!("the encoding `{label}` is not known"));
            Some(Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?)
                .filter(|found| *found != UTF_8)
        }
    };
    let stream =
        Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(stream));
    if head.trim_ascii_end().contains(&b'\r') && !head.contains(&b'\n') {
        return converted(stream, |bytes| bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect());
    }
    Ok(stream)
}

/// The stream in UTF-8 if it has a byte order mark. Unlike [`decoded`], it does not wait for a head to look at.
pub(crate) fn decoded_as_it_comes(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

/// Bytes that are not UTF-8 are taken as Windows-1252, of which Latin-1 is a part. The text is owned only then.
pub(crate) fn lenient(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    Cow::Owned(text)
}

pub(crate) fn read_source(path: &Path) -> io::Result<String> {
    read_text(path, MAX_SOURCE_BYTES)
}

pub(crate) fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    read_all(std::fs::File::open(path)?, most_bytes)
}

pub(crate) fn read_stdin() -> io::Result<String> {
    read_all(io::stdin(), MAX_SOURCE_BYTES)
}

/// A source file as it is stored.
pub(crate) fn source_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut file = source.take(MAX_SOURCE_BYTES + 1);
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if file.limit() == 0 { Err(too_large(MAX_SOURCE_BYTES)) } else { Ok(bytes) }
}

fn too_large(most_bytes: u64) -> io::Error {
    io::Error::other(format!("a file of this kind may have at most {} MB", most_bytes >> 20))
}

fn read_all(source: impl Read + Send, most_bytes: u64) -> io::Result<String> {
    let mut file = source.take(most_bytes.saturating_add(1));
    let (head, stream) = peek(Box::new(&mut file))?;
    let mut bytes = Vec::new();
    decoded(&head, stream, None)?.read_to_end(&mut bytes)?;
    if file.limit() == 0 {
        return Err(too_large(most_bytes));
    }
    Ok(lenient(&bytes).into_owned())
}
