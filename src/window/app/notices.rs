//! Messages on the screen, which fade after they have had time to be read.

use std::time::Duration;

use crate::output;

const MOST_SHOWN: usize = 4;

/// Seconds that a message takes to fade out.
const FADE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// The answer to a key. It replaces the one before.
    Status,
    Info,
    Warning,
    Error,
}

#[derive(Debug)]
pub(crate) struct Notice {
    pub(crate) level: Level,
    pub(crate) text: String,
    seconds_left: f32,
}

impl Notice {
    pub(crate) fn opacity(&self) -> f32 {
        (self.seconds_left / FADE).min(1.0)
    }
}

/// The messages being shown, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Notices(Vec<Notice>);

impl Notices {
    pub(crate) fn status(&mut self, text: impl Into<String>) {
        self.0.retain(|notice| notice.level != Level::Status);
        self.push(Level::Status, text.into());
    }

    /// Also goes to standard error, where it can be copied from.
    pub(crate) fn info(&mut self, text: impl Into<String>) {
        let text = text.into();
        output::note(&text);
        self.push(Level::Info, text);
    }

    /// Also goes to standard error, where it can be copied from.
    pub(crate) fn warning(&mut self, text: impl Into<String>) {
        let text = text.into();
        output::warn(&text);
        self.push(Level::Warning, text);
    }

    /// Also goes to standard error, where it can be copied from.
    pub(crate) fn error(&mut self, error: &anyhow::Error) {
        output::warn(format_args!("{error:#}"));
        self.push(Level::Error, format!("{error:#}"));
    }

    fn push(&mut self, level: Level, text: String) {
        self.0.retain(|notice| notice.text != text);
        let least = if matches!(level, Level::Warning | Level::Error) { 6.0 } else { 1.5 };
        let letters_per_second = 15.0;
        self.0.push(Notice { level, seconds_left: least + text.len() as f32 / letters_per_second, text });
        if self.0.len() > MOST_SHOWN {
            self.0.remove(0);
        }
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.0.iter_mut().for_each(|notice| notice.seconds_left -= elapsed.as_secs_f32());
        self.0.retain(|notice| notice.seconds_left > 0.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.0.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(notices: &Notices) -> Vec<&str> {
        notices.iter().map(|notice| notice.text.as_str()).collect()
    }

    #[test]
    fn an_error_outlasts_the_answers_to_keys() {
        let mut notices = Notices::default();
        notices.error(&anyhow::anyhow!("disk full").context("cannot save"));
        (0..10).for_each(|count| notices.status(format!("Undid {count}")));
        assert_eq!(texts(&notices), ["cannot save: disk full", "Undid 9"]);
        notices.advance(Duration::from_secs(4));
        assert_eq!(texts(&notices), ["cannot save: disk full"]);
        notices.advance(Duration::from_secs(20));
        assert!(texts(&notices).is_empty());
    }

    #[test]
    fn a_repeated_message_is_shown_once() {
        let mut notices = Notices::default();
        notices.info("Saved");
        notices.info("Saved");
        assert_eq!(texts(&notices), ["Saved"]);
    }
}
