// The per-frame uniforms that every stage shares. Positions are in voxels, relative to the eye, along the world's axes.

struct PointLight {
    // xyz: position. w: the distance at which it has faded out.
    place: vec4f,
    colour: vec4f,
}

// The light of the hour, to be multiplied by `daylight`. The horizon is warm on the sun's side.
struct SkyColours {
    sunlight: vec3f,
    skylight: vec3f,
    zenith: vec3f,
    cool_horizon: vec3f,
    warm_horizon: vec3f,
}

struct FrameUniforms {
    clip_from_relative: mat4x4f,
    // The ray through the point (x, y) of clip space is middle + x * right + y * up.
    right: vec3f,
    // Pixels that one voxel spans at a depth of one voxel.
    focal: f32,
    up: vec3f,
    time: f32,
    // Depth is measured along this.
    forward: vec3f,
    // Reciprocal of the distance at which half of what is seen is haze.
    haze: f32,
    middle: vec3f,
    // Height of the ground above the eye.
    ground: f32,
    // The least x and z of the table that the world stands on, and the greatest. All are 0 without one.
    table: vec4f,
    eye: vec3f,
    // Height of the water above the eye; far below zero where there is none.
    water: f32,
    // Toward the sun, or by night the moon.
    sun: vec3f,
    // 1 by day, less by night, 0 underground.
    daylight: f32,
    half_size: vec2f,
    // The depth buffer holds x + y / depth.
    depth_mapping: vec2f,
    // These map a position to a shadow map's texture coordinates and depth. The finest cascade is first.
    shadow_from_relative: array<mat4x4f, 3>,
    sky_from_relative: mat4x4f,
    // Voxels that a texel spans in each of the four maps above.
    shadow_texel: vec4f,
    lights: array<PointLight, 4>,
    // The constant ambient light that reaches everything, even underground.
    ambient_floor: f32,
    cascades: u32,
    light_count: u32,
    // The number of soft-shadow taps, which is 0 where shadows are left sharp.
    penumbra_taps: u32,
    colours: SkyColours,
    // The x and z of the way toward the sun, even when it has set.
    sunward: vec2f,
    // 1 if the eye is under water. That of a reflection is below the surface, and is not.
    submerged: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> frame: FrameUniforms;
// xyz: centre. w: radius.
@group(0) @binding(1) var<storage, read> scorch_marks: array<vec4f>;
@group(0) @binding(2) var sun_shadows: texture_depth_2d_array;
@group(0) @binding(3) var sky_shadow: texture_depth_2d;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;

// Turns by the golden angle, which spreads any number of taps evenly.
const GOLDEN_TURN = mat2x2f(-0.737369, 0.675490, -0.675490, -0.737369);

fn ray_through(clip: vec2f) -> vec3f {
    return frame.middle + clip.x * frame.right + clip.y * frame.up;
}

fn has_table() -> bool {
    return frame.table.x < frame.table.z;
}

// A corner of the one triangle that covers the screen.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

// White noise: a hash of the cell, in [0, 1).
fn hash_noise(cell: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(floor(cell)));
    let mixed = (bits.x * 0x9e3779b1u) ^ (bits.y * 0x85ebca77u);
    return f32(i32(((mixed ^ (mixed >> 15u)) * 0xc2b2ae3du) >> 16u)) / 65536.0;
}

fn value_noise(point: vec2f) -> f32 {
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let near = mix(hash_noise(point), hash_noise(point + vec2f(1.0, 0.0)), blend.x);
    let far = mix(hash_noise(point + vec2f(0.0, 1.0)), hash_noise(point + 1.0), blend.x);
    return mix(near, far, blend.y);
}
