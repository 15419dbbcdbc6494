//! Voxel destruction: weapons, support, debris, load and history.
