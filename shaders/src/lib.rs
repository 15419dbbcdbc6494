//! The WGSL shaders of Ejecta's renderer.
