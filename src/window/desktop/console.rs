//! Hears that the console is being closed, for which Windows sends no signal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static INTERRUPTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Sets `interrupted` when that happens.
pub(super) fn watch(interrupted: Arc<AtomicBool>) {
    INTERRUPTED.get_or_init(|| interrupted);
    // SAFETY: the handler is a plain function that touches only a static.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}

/// Windows ends the program when this returns, or after five seconds. So it waits for the program to end itself.
extern "system" fn handle(event: u32) -> BOOL {
    if let Some(interrupted) = INTERRUPTED.get().filter(|_| event == CTRL_CLOSE_EVENT) {
        interrupted.store(true, Ordering::Relaxed);
        loop {
            std::thread::park();
        }
    }
    0
}
