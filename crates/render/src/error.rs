//! What can go wrong.

/// Why a device could not be opened, or could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The system has no adapter that can draw.
    #[error(
        "no usable graphics driver was found. Install one for Vulkan, Metal or Direct3D 12; with no GPU, on Debian \
         or Ubuntu: apt install mesa-vulkan-drivers libvulkan1"
    )]
    NoAdapter,
    /// No adapter's name contains the given text.
    #[error("no graphics adapter has \"{wanted}\" in its name. Choose from: {}", .available.join("; "))]
    UnknownAdapter {
        /// The text that was looked for.
        wanted: String,
        /// The names of the adapters that there are.
        available: Vec<String>,
    },
    /// The driver refused a request, or stopped working.
    #[error("the graphics driver failed: {0}. Try another adapter, or update the driver")]
    Driver(String),
    /// A picture has no pixels, or is larger than the device's textures.
    #[error("cannot draw a picture of {}x{}: each side must be from 1 to {limit} pixels", .size[0], .size[1])]
    PictureSize {
        /// Width and height, as asked for.
        size: [u32; 2],
        /// The longest side allowed.
        limit: u32,
    },
    /// The meshes need more memory than the device has, or than the renderer will take.
    #[error(
        "the scene's surface needs more than {} MiB of graphics memory. Use a smaller or smoother scene, or greedy \
         meshing",
        .reserved >> 20
    )]
    OutOfMemory {
        /// Bytes that held meshes when there was no room for another.
        reserved: u64,
    },
}
