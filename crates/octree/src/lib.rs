//! A sparse voxel octree with fast shape edits, neighbour lookup and ray casts.
