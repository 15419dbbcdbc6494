//! Draws Ejecta meshes with wgpu, on a device that the caller owns.
