//! Hearing of a graphics device that is lost or full, where wgpu would panic or fall silent.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use ejecta_render::wgpu::{Device, Error};

static FIRST: OnceLock<String> = OnceLock::new();

/// What happened to the first device of this process that failed. A panic that follows that is no bug in Ejecta.
pub fn graphics_fault() -> Option<&'static str> {
    FIRST.get().map(String::as_str)
}

/// The first failure of one device.
#[derive(Clone, Default)]
pub(super) struct Faults(Arc<OnceLock<String>>);

impl Faults {
    pub(super) fn watch(device: &Device) -> Self {
        let faults = Self::default();
        let (on_loss, on_error) = (faults.clone(), faults.clone());
        device.set_device_lost_callback(move |_, detail| {
            let detail = if detail.is_empty() { detail } else { format!(" ({detail})") };
            let advice = if cfg!(target_family = "wasm") {
                ""
            } else {
                ". Start again, with another adapter from `--adapter list` if it keeps happening"
            };
            on_loss.record(format!(
                "the graphics device was lost{detail}, as happens when its driver is reset or updated{advice}"
            ));
        });
        device.on_uncaptured_error(Arc::new(move |error| on_error.on_error(&error)));
        faults
    }

    fn on_error(&self, error: &Error) {
        match error {
            Error::OutOfMemory { .. } => self.record(
                "the graphics device is out of memory. Use a smaller --size or a lower --quality, or close other programs"
                    .to_owned(),
            ),
            // What could not be made is invalid, and so is each use of it.
            _ if self.0.get().is_some() => {}
            _ => panic!("wgpu error: {error}"),
        }
    }

    fn record(&self, message: String) {
        FIRST.get_or_init(|| message.clone());
        self.0.get_or_init(|| message);
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.0.get() {
            Some(message) => bail!("{message}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_memory_is_reported_and_the_errors_that_follow_from_it_are_not() {
        let (faults, source) = (Faults::default(), || Box::new(std::fmt::Error));
        assert!(faults.check().is_ok());
        faults.on_error(&Error::OutOfMemory { source: source() });
        faults.on_error(&Error::Validation { source: source(), description: "invalid texture".to_owned() });
        assert!(faults.check().unwrap_err().to_string().contains("out of memory"));
    }
}
