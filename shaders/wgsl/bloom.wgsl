// Bloom: a bright pass and separable Gaussian blurs, at a quarter of the picture's size.

const THRESHOLD = 1.5;
// A lens gives a sharp core with long tails. The tails are the core, spread again.
const CORE_STEP = 1.2;
const TAIL_STEP = 4.2;

@fragment
fn bright_pass(in: Screen) -> @location(0) vec4f {
    let step = 0.25 * vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
        let scene = textureSampleLevel(first, bilinear, in.uv + side * step, 0.0);
        let light = min(scene.rgb, vec3f(8.0));
        let peak = max(light.r, max(light.g, light.b));
        // A white wall in the sun is as bright as a dim lamp, but has a far larger share of ambient light.
        sum += light * (max(peak - THRESHOLD, 0.0) / (peak + 1e-4) * saturate(1.3 - 2.0 * scene.a));
    }
    return vec4f(0.25 * sum, 1.0);
}

// One direction of a Gaussian blur, with taps that are `texels` apart.
fn spread(uv: vec2f, texels: vec2f) -> vec4f {
    let step = texels / vec2f(textureDimensions(first));
    var sum = vec4f(0.0);
    for (var tap = -4; tap <= 4; tap++) {
        let light = textureSampleLevel(first, bilinear, uv + step * f32(tap), 0.0).rgb;
        sum += vec4f(light, 1.0) * exp2(-0.3 * f32(tap * tap));
    }
    return sum / sum.a;
}

@fragment
fn spread_across(in: Screen) -> @location(0) vec4f {
    return spread(in.uv, vec2f(CORE_STEP, 0.0));
}

@fragment
fn spread_down(in: Screen) -> @location(0) vec4f {
    return spread(in.uv, vec2f(0.0, CORE_STEP));
}

@fragment
fn tails_across(in: Screen) -> @location(0) vec4f {
    return spread(in.uv, vec2f(TAIL_STEP, 0.0));
}

// The second picture is the core.
@fragment
fn tails_down(in: Screen) -> @location(0) vec4f {
    return 0.55 * spread(in.uv, vec2f(0.0, TAIL_STEP)) + 0.45 * textureLoad(second, vec2i(in.pixel.xy), 0);
}
