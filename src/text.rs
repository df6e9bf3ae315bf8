//! From bytes, as people save them, to UTF-8.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::Path;

/// Spans are 32 bits wide, and no one writes a file of this size by hand.
const MAX_SOURCE_BYTES: u64 = 64 << 20;
/// How much of a stream is looked at to tell what it is.
const SNIFFED_BYTES: u64 = 4096;

/// The upper half of the IBM PC's code page, which Dwarf Fortress writes and the web's encodings lack.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The first bytes of a stream, and the stream as it was.
pub(crate) fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::with_capacity(SNIFFED_BYTES as usize);
    stream.by_ref().take(SNIFFED_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// Applies a function to each block of a stream.
struct Recoded<'a, F> {
    source: Stream<'a>,
    recode: F,
    ready: Cursor<Vec<u8>>,
}

impl<F: Fn(&[u8]) -> Vec<u8>> Read for Recoded<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let read = self.source.read(buffer)?;
            self.ready = Cursor::new((self.recode)(&buffer[..read]));
        }
        self.ready.read(buffer)
    }
}

fn recoded<'a>(source: Stream<'a>, recode: impl Fn(&[u8]) -> Vec<u8> + Send + 'a) -> Stream<'a> {
    Box::new(Recoded { source, recode, ready: Cursor::default() })
}

/// The encoding that an XML declaration names.
fn declared_encoding(head: &[u8]) -> Option<String> {
    let declaration = String::from_utf8_lossy(head.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?);
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    Some(declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?.to_owned())
        .filter(|name| !name.to_lowercase().starts_with("utf-16"))
}

/// The stream in UTF-8, without a byte order mark, and with line ends that hold `\n`. `head` is its first bytes.
/// A mark wins over `encoding`, and that over a declaration.
pub(crate) fn decoded<'a>(head: &[u8], mut stream: Stream<'a>, encoding: Option<&str>) -> io::Result<Stream<'a>> {
    let label = encoding
        .map(str::to_owned)
        .or_else(|| declared_encoding(head))
        .map(|label| label.to_lowercase().replace("latin-", "latin"));
    let (found, mark) = match (Encoding::for_bom(head), head, label.as_deref()) {
        (_, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..], _) => {
            return Err(io::Error::other("this file is in UTF-32; save it as UTF-8"));
        }
        (Some(marked), ..) => marked,
        (_, [1..=255, 0, 1..=255, 0, ..], _) => (UTF_16LE, 0),
        (_, [0, 1..=255, 0, 1..=255, ..], _) => (UTF_16BE, 0),
        (.., Some("cp437" | "ibm437" | "437")) => {
            let upper: Vec<char> = CP437.chars().collect();
            let letter =
                move |byte: &u8| if byte.is_ascii() { char::from(*byte) } else { upper[usize::from(byte - 128)] };
            return Ok(recoded(stream, move |bytes| bytes.iter().map(&letter).collect::<String>().into_bytes()));
        }
        (.., Some(label)) => (
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| io::Error::other(format!("the encoding `{label}` is not known")))?,
            0,
        ),
        (.., None) => (UTF_8, 0),
    };
    stream.read_exact(&mut [0; 3][..mark])?;
    if found != UTF_8 {
        stream = Box::new(DecodeReaderBytesBuilder::new().encoding(Some(found)).build(stream));
    }
    let old_mac = head.trim_ascii_end().contains(&b'\r') && !head.contains(&b'\n');
    Ok(if old_mac {
        recoded(stream, |bytes| bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect())
    } else {
        stream
    })
}

/// Bytes that are not UTF-8 are taken as Windows-1252, of which Latin-1 is a part. The text is owned only then.
pub(crate) fn lenient(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| {
            bytes
                .utf8_chunks()
                .flat_map(|chunk| [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0])
                .collect::<String>()
                .into()
        },
        Cow::Borrowed,
    )
}

pub(crate) fn read_source(path: &Path) -> io::Result<String> {
    read_text(path, MAX_SOURCE_BYTES)
}

pub(crate) fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    let (head, stream) = peek(Box::new(std::fs::File::open(path)?))?;
    let mut bytes = Vec::new();
    decoded(&head, stream, None)?.take(most_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most_bytes {
        return Err(io::Error::other(format!("a file of this kind may have at most {} MB", most_bytes >> 20)));
    }
    Ok(lenient(&bytes).into_owned())
}
