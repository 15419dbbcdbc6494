// Ambient occlusion. Screen-space taps (SSAO) darken corners; a height map darkens what is under or beside tall things.
// The result holds the open share of the sky in red and the depth in green.

const NEAR_TAPS = 10;
const SKY_TAPS = 6;
// The sampling radii are in voxels.
const NEAR_REACH = 12.0;
const SKY_REACH = 30.0;

fn position_at(pixel: vec2i) -> vec3f {
    return ray_at(pixel) / inverse_depth_at(pixel);
}

// Reconstructs a tangent from depth. It steps to the side on which the surface goes on straight, so that an edge does
// not bend the normal.
fn tangent_at(pixel: vec2i, near: f32, step: vec2i) -> vec3f {
    let ahead = inverse_depth_at(pixel + step);
    let behind = inverse_depth_at(pixel - step);
    let bend_ahead = abs(2.0 * ahead - inverse_depth_at(pixel + 2 * step) - near);
    let bend_behind = abs(2.0 * behind - inverse_depth_at(pixel - 2 * step) - near);
    let here = ray_at(pixel) / near;
    return select(here - ray_at(pixel - step) / behind, ray_at(pixel + step) / ahead - here, bend_ahead < bend_behind);
}

fn screen_space_visibility(pixel: vec2i, position: vec3f, normal: vec3f, near: f32, start: vec2f, phase: f32) -> f32 {
    let pixels = clamp(NEAR_REACH * frame.focal * near, 0.012 * frame.focal, 0.2 * frame.focal);
    let reach = pixels / (frame.focal * near);
    var heading = start;
    var blocked = 0.0;
    for (var tap = 0; tap < NEAR_TAPS; tap++) {
        let along = (f32(tap) + phase) / f32(NEAR_TAPS);
        let offset = vec2i(round(heading * (1.0 + pixels * along * (0.25 + 0.75 * along))));
        let toward = position_at(pixel + offset) - position;
        let range = length(toward) + 1e-4;
        blocked += saturate(dot(toward, normal) / range - 0.06) * saturate(2.0 - range / reach);
        heading = GOLDEN_TURN * heading;
    }
    return saturate(1.0 - 2.3 * blocked / f32(NEAR_TAPS));
}

fn sky_visibility(position: vec3f, normal: vec3f, start: vec2f, phase: f32) -> f32 {
    var heading = start;
    var open = 0.0;
    for (var tap = 0; tap < SKY_TAPS; tap++) {
        let along = SKY_REACH * (f32(tap) + phase) / f32(SKY_TAPS);
        // A wall is not shaded by what stands behind it.
        let outward = heading - 2.0 * normal.xz * min(dot(heading, normal.xz), 0.0);
        let probe = position + normal * (0.5 + frame.shadow_texel.w) + vec3f(outward.x, 0.8, outward.y) * along;
        let place = (frame.sky_from_relative * vec4f(probe, 1.0)).xyz;
        let seen = textureSampleCompareLevel(sky_shadow, shadow_sampler, place.xy, saturate(place.z));
        open += select(1.0, seen, all(abs(place.xy - 0.5) < vec2f(0.5)));
        heading = GOLDEN_TURN * heading;
    }
    return mix(1.0, open / f32(SKY_TAPS), 0.62 * frame.daylight * f32(frame.cascades > 0u));
}

@fragment
fn ambient_occlusion(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.uv * 2.0 * frame.half_size - 0.25);
    let near = inverse_depth_at(pixel);
    let position = ray_at(pixel) / near;
    let normal = normalize(cross(tangent_at(pixel, near, vec2i(0, 1)), tangent_at(pixel, near, vec2i(1, 0))));
    // Interleaved sampling: each 5 x 5 block holds 25 different sets of taps, which the blur then averages.
    let cuboid = vec2u(in.pixel.xy) % 5u;
    let order = f32((cuboid.x + 2u * cuboid.y) % 5u * 5u + (2u * cuboid.x + cuboid.y) % 5u);
    let angle = order * (6.283185 / 25.0);
    let start = vec2f(cos(angle), sin(angle));
    let phase = fract(order * 0.618034 + 0.3);
    let open = screen_space_visibility(pixel, position, normal, near, start, phase) * sky_visibility(position, normal, start, phase);
    return vec4f(open, 1.0 / near, 0.0, 1.0);
}

fn blur(pixel: vec2i, step: vec2i) -> vec4f {
    let last = vec2i(textureDimensions(first)) - 1;
    let centre = textureLoad(first, pixel, 0).rg;
    var sum = vec2f(centre.r, 1.0);
    for (var offset = 1; offset <= 2; offset++) {
        let ahead = textureLoad(first, min(pixel + step * offset, last), 0).rg;
        let behind = textureLoad(first, max(pixel - step * offset, vec2i(0)), 0).rg;
        let apart = vec2f(ahead.g, behind.g) / centre.g - 1.0;
        // On a slanted plane the two differences are large, but cancel.
        let weight = saturate(1.5 - 120.0 * min(abs(apart), vec2f(abs(apart.x + apart.y))));
        sum += weight.x * vec2f(ahead.r, 1.0) + weight.y * vec2f(behind.r, 1.0);
    }
    return vec4f(sum.x / sum.y, centre.g, 0.0, 1.0);
}

@fragment
fn blur_across(in: Screen) -> @location(0) vec4f {
    return blur(vec2i(in.pixel.xy), vec2i(1, 0));
}

@fragment
fn blur_down(in: Screen) -> @location(0) vec4f {
    return blur(vec2i(in.pixel.xy), vec2i(0, 1));
}
