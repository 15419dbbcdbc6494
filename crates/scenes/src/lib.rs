//! Voxel scenes made by code.
