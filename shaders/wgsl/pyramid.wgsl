// The layout of the depth pyramid (Hi-Z), against which meshes are tested for occlusion.
//
// A texel holds the least inverse depth, which is that of the farthest pixel, of a square of the occluders' picture.
// There are two levels in one texture: squares of 8 pixels a side, and to the right of those, squares of 64.

const FINE = 8;
const COARSE = 64;

fn picture_size() -> vec2i {
    return vec2i(2.0 * frame.half_size);
}

fn coarse_level_start() -> vec2i {
    return vec2i((picture_size().x + COARSE - 1) / COARSE * (COARSE / FINE), 0);
}
