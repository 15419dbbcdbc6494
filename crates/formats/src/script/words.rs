//! Splitting a line into words, and writing a word so that it splits back.
//!
//! Within plain quotes nothing is special, so Windows paths need no care. The rare name that holds a quote or a line
//! break is written `$"…"`, with the escapes `\"`, `\\`, `\n` and `\r`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::text::quoted;

/// The quotes that word processors put in, besides the plain one, each with what closes it.
const QUOTES: [(char, &[char]); 3] = [('"', &['"']), ('“', &['”', '"']), ('„', &['“', '”'])];
const ESCAPES: [(char, char); 4] = [('"', '"'), ('\\', '\\'), ('\n', 'n'), ('\r', 'r')];

/// Also the byte-order marks of files that were joined, zero-width spaces from web pages, and the end mark of DOS.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a')
}

fn ends_word(c: char) -> bool {
    is_space(c) || c == '#'
}

/// Takes the next word off the front of `text`, unless only spaces or a comment are left.
pub(super) fn take<'a>(text: &mut &'a str) -> Result<Option<Cow<'a, str>>, String> {
    let start = text.trim_start_matches(is_space);
    if start.is_empty() || start.starts_with('#') {
        return Ok(None);
    }
    let unclosed =
        || format!("the quote that opens {} is never closed; end the path with \"", quoted(start.trim_end()));
    let in_quotes = QUOTES.iter().find_map(|&(open, close)| Some((start.strip_prefix(open)?, close)));
    let (word, rest) = if let Some(inside) = start.strip_prefix("$\"") {
        unescape(inside)?.ok_or_else(unclosed)?
    } else if let Some((inside, close)) = in_quotes {
        inside.split_once(close).map(|(word, rest)| (Cow::Borrowed(word), rest)).ok_or_else(unclosed)?
    } else {
        let (word, rest) = start.split_at(start.find(ends_word).unwrap_or(start.len()));
        if word.contains('"') {
            return Err(format!("{} has a quote inside it; put quotes around the whole path", quoted(word)));
        }
        (Cow::Borrowed(word), rest)
    };
    if rest.starts_with(|c| !ends_word(c)) {
        return Err(format!(
            "text follows the quotes around {}; put quotes around the whole path",
            quoted(&word)
        ));
    }
    *text = rest;
    Ok(Some(word))
}

/// The word and what follows its closing quote, if there is one.
fn unescape(inside: &str) -> Result<Option<(Cow<'_, str>, &str)>, String> {
    let mut word = String::new();
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        word.push(match c {
            '"' => return Ok(Some((Cow::Owned(word), chars.as_str()))),
            '\\' => {
                let letter = chars.next();
                let escape = ESCAPES.iter().find(|&&(_, escape)| Some(escape) == letter);
                escape.ok_or(r#"within $"…", a backslash must start one of \" \\ \n \r"#)?.0
            }
            c => c,
        });
    }
    Ok(None)
}

/// Displays as text that [`take`] reads as this one word.
pub(super) struct Word<'a>(pub(super) &'a str);

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.0;
        if word.contains(['"', '\n', '\r']) {
            f.write_str("$\"")?;
            for c in word.chars() {
                match ESCAPES.iter().find(|&&(plain, _)| plain == c) {
                    Some((_, escape)) => write!(f, "\\{escape}")?,
                    None => f.write_char(c)?,
                }
            }
            f.write_char('"')
        } else if word.is_empty()
            || word.contains(ends_word)
            || QUOTES.iter().any(|&(open, _)| word.starts_with(open))
        {
            write!(f, "\"{word}\"")
        } else {
            f.write_str(word)
        }
    }
}
