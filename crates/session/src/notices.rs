//! Messages on the screen, which fade after they have had time to be read.

use std::time::Duration;

const MOST_SHOWN: usize = 4;
const LETTERS_PER_SECOND: f32 = 15.0;

/// Seconds that a message takes to fade out.
const FADE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The answer to a key. It replaces the one before.
    Status,
    Info,
    Warning,
    Error,
}

#[derive(Debug)]
pub struct Notice {
    pub level: Level,
    pub text: String,
    seconds_left: f32,
}

impl Notice {
    pub fn opacity(&self) -> f32 {
        (self.seconds_left / FADE).min(1.0)
    }
}

#[derive(Debug, Default)]
pub struct Notices {
    /// Oldest first.
    shown: Vec<Notice>,
    /// Lines for standard error, where they can be copied from and outlast the window.
    unprinted: Vec<String>,
}

impl Notices {
    pub fn status(&mut self, text: impl Into<String>) {
        self.clear_status();
        self.show(Level::Status, text.into());
    }

    pub(crate) fn clear_status(&mut self) {
        self.shown.retain(|notice| notice.level != Level::Status);
    }

    pub fn info(&mut self, text: String) {
        self.unprinted.push(text.clone());
        self.show(Level::Info, text);
    }

    pub fn warning(&mut self, text: String) {
        self.unprinted.push(format!("warning: {text}"));
        self.show(Level::Warning, text);
    }

    pub fn error(&mut self, error: &anyhow::Error) {
        self.unprinted.push(format!("error: {error:#}"));
        self.show(Level::Error, format!("{error:#}"));
    }

    fn show(&mut self, level: Level, text: String) {
        self.shown.retain(|notice| notice.text != text);
        let least = if matches!(level, Level::Warning | Level::Error) { 6.0 } else { 1.5 };
        self.shown.push(Notice { level, seconds_left: least + text.len() as f32 / LETTERS_PER_SECOND, text });
        if self.shown.len() > MOST_SHOWN {
            self.shown.remove(0);
        }
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.shown.iter_mut().for_each(|notice| notice.seconds_left -= elapsed.as_secs_f32());
        self.shown.retain(|notice| notice.seconds_left > 0.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.shown.iter()
    }

    /// What is new, but for the answers to keys, for a front end that has a log.
    pub fn take_unprinted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unprinted)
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
        notices.info("Saved".to_owned());
        notices.info("Saved".to_owned());
        assert_eq!(texts(&notices), ["Saved"]);
    }
}
