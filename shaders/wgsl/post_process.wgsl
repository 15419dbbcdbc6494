// What the post-processing passes share. Each draws one full-screen triangle and reads up to three textures.

@group(1) @binding(0) var first: texture_2d<f32>;
@group(1) @binding(1) var second: texture_2d<f32>;
@group(1) @binding(2) var third: texture_2d<f32>;
@group(1) @binding(3) var scene_depth: texture_2d<f32>;
@group(1) @binding(4) var bilinear: sampler;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = screen_corner(index);
    return Screen(vec4f(clip, 0.0, 1.0), clip * vec2f(0.5, -0.5) + 0.5);
}

fn ray_at(pixel: vec2i) -> vec3f {
    return ray_through(((vec2f(pixel) + 0.5) / frame.half_size - 1.0) * vec2f(1.0, -1.0));
}

// The reciprocal of a pixel's depth, which is linear across a plane. The ground is not in the depth buffer.
fn inverse_depth_at(pixel: vec2i) -> f32 {
    let stored = textureLoad(scene_depth, clamp(pixel, vec2i(0), vec2i(2.0 * frame.half_size) - 1), 0).r;
    let ground = -ray_at(pixel).y / max(-frame.ground, 0.01);
    let drawn = (stored - frame.depth_mapping.x) / frame.depth_mapping.y;
    return max(select(drawn, ground, stored == f32(frame.depth_mapping.y < 0.0)), 2e-5);
}
