//! Builds the visible hull of an Ejecta octree, on a pool of workers.
