//! From bytes, however they were saved, to lines of text.

use std::borrow::Cow;

/// Windows-1252 from 0x80 to 0x9f. Its other bytes are the code points of the same number.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Converts UTF-16 and UTF-32 to UTF-8, and leaves 8-bit text as it is.
pub(super) fn narrow(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes),
        [_, 0, ..] if is_unmarked_utf16(bytes, u16::from_le_bytes) => utf16(bytes, u16::from_le_bytes),
        [0, ..] if is_unmarked_utf16(bytes, u16::from_be_bytes) => utf16(bytes, u16::from_be_bytes),
        _ => return Cow::Borrowed(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)),
    };
    Cow::Owned(text.trim_start_matches('\u{feff}').as_bytes().to_vec())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, odd) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().map(|&bytes| unit(bytes))).map(Result::ok);
    to_text(chars, odd)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let (units, odd) = bytes.as_chunks();
    to_text(units.iter().map(|&bytes| char::from_u32(unit(bytes))), odd)
}

/// `odd` is what follows the last whole unit. Unless it is a line ending that a tool added, the file was cut there.
fn to_text(chars: impl Iterator<Item = Option<char>>, odd: &[u8]) -> String {
    let cut = (!odd.trim_ascii().is_empty()).then_some(None);
    chars.chain(cut).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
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
    let legacy = |&byte: &u8| WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or(char::from(byte));
    line.utf8_chunks()
        .flat_map(|part| part.valid().chars().chain(part.invalid().iter().map(legacy)))
        .collect()
}
