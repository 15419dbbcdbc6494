//! From bytes, in any encoding that a script may have, to lines of text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use widestring::decode_utf32_lossy;

/// Converts UTF-16 and UTF-32 to UTF-8, and leaves 8-bit text as it is.
pub(super) fn narrow(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf32 = |rest: &[u8], unit: fn([u8; 4]) -> u32| {
        let text: String = decode_utf32_lossy(rest.as_chunks().0.iter().copied().map(unit)).collect();
        let is_cut = !rest.as_chunks::<4>().1.trim_ascii().is_empty();
        Cow::Owned((text + if is_cut { "\u{fffd}" } else { "" }).into_bytes())
    };
    let (encoding, mark) = match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => return utf32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => return utf32(rest, u32::from_be_bytes),
        [_, 0, ..] if is_unmarked_utf16(bytes, u16::from_le_bytes) => (UTF_16LE, 0),
        [0, ..] if is_unmarked_utf16(bytes, u16::from_be_bytes) => (UTF_16BE, 0),
        _ => Encoding::for_bom(bytes).unwrap_or((UTF_8, 0)),
    };
    if encoding == UTF_8 {
        return Cow::Borrowed(&bytes[mark..]);
    }
    // An odd last byte is a line ending that an 8-bit tool added, unless the file was cut there.
    let is_padded = bytes.len() % 2 == 1 && bytes.last().is_some_and(u8::is_ascii_whitespace);
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..bytes.len() - usize::from(is_padded)]);
    Cow::Owned(text.into_owned().into_bytes())
}

/// Commands are ASCII, so UTF-16 shows itself by a run of characters whose other byte is zero. A lone zero byte
/// proves nothing, as a comment may hold one.
fn is_unmarked_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    let is_letter = |&bytes: &[u8; 2]| u8::try_from(unit(bytes)).is_ok_and(|byte| byte.is_ascii_alphabetic());
    let (units, _) = bytes.as_chunks();
    let ends_lines_so = !bytes.contains(&b'\n') || units.iter().any(|&bytes| unit(bytes) == u16::from(b'\n'));
    ends_lines_so && units.windows(3).any(|word| word.iter().all(is_letter))
}

/// Splits at line feeds. A lone carriage return ends a line only in a file that has no line feed before its end,
/// since elsewhere it may be a byte of a comment.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let bytes = bytes.trim_ascii_end();
    let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    bytes.split(move |&byte| byte == ending)
}

/// A line as text: UTF-8 as far as it is valid, and Windows-1252 byte by byte where it is not. So a comment's bytes
/// never change how the command before it is read.
pub(super) fn text(line: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(line) {
        return Cow::Borrowed(text);
    }
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    Cow::Owned(line.utf8_chunks().flat_map(|part| [part.valid().into(), legacy(part.invalid())]).collect())
}
