//! What the program prints. Results go to standard output; everything else goes to standard error.
//!
//! `println!` panics when its reader has gone, as after `| head`, so nothing else in the program prints.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The bars on the terminal, which make way for each printed line. They draw nothing to a pipe or a file.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a result. A reader that has gone is no failure: the work goes on, as it may also write files.
pub(crate) fn say(text: impl Display) -> Result<()> {
    match BARS.suspend(|| writeln!(io::stdout(), "{text}")) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a result: one line of JSON, or the form for people.
pub(crate) fn print_report(report: &(impl Serialize + Display), json: bool) -> Result<()> {
    if json { say(serde_json::to_string(report)?) } else { say(report) }
}

/// Tells the user something that is not a result.
pub(crate) fn note(text: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{text}"));
}

/// Shows a fatal error in a message box if there is no standard error, as on Windows after a double click.
#[cfg_attr(not(windows), expect(unused_variables))]
pub(crate) fn alert(text: &str) {
    #[cfg(windows)]
    if std::os::windows::io::AsRawHandle::as_raw_handle(&io::stderr()).is_null() {
        use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
        let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
        // SAFETY: both strings end in a zero, and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), windows_sys::w!("Ejecta"), MB_ICONERROR) };
    }
}

/// Tells the user of something that did not stop the work.
pub(crate) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Shows that work of unknown length is going on, until the value is dropped.
pub(crate) fn spinner(message: String) -> ProgressBar {
    show(ProgressBar::new_spinner().with_message(message), "{spinner} {msg} ({elapsed})")
}

/// Shows how far work of `length` steps has come, until the value is dropped.
pub(crate) fn progress_bar(length: u64) -> ProgressBar {
    show(ProgressBar::new(length), "{msg:24} [{wide_bar}] {percent:>3}% ({elapsed})")
}

fn show(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("the templates are fixed").progress_chars("=> ");
    let bar = BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
