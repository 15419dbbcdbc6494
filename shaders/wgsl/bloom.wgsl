// The halo around glowing things, at a quarter of the picture's size.

const THRESHOLD = 1.5;

@fragment
fn gather(in: Screen) -> @location(0) vec4f {
    let step = 0.25 * vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
        let light = min(textureSampleLevel(first, bilinear, in.uv + side * step, 0.0).rgb, vec3f(16.0));
        let peak = max(light.r, max(light.g, light.b));
        sum += light * (max(peak - THRESHOLD, 0.0) / (peak + 1e-4));
    }
    return vec4f(0.25 * sum, 1.0);
}

// A sharp core with long tails, as a lens gives.
fn spread(uv: vec2f, axis: vec2f) -> vec4f {
    let step = axis / vec2f(textureDimensions(first));
    var sum = vec4f(0.0);
    for (var tap = -6; tap <= 6; tap++) {
        let texels = 1.5 * f32(tap);
        sum += vec4f(textureSampleLevel(first, bilinear, uv + step * texels, 0.0).rgb, 1.0) * exp2(-0.5 * abs(texels));
    }
    return sum / sum.a;
}

@fragment
fn spread_across(in: Screen) -> @location(0) vec4f {
    return spread(in.uv, vec2f(1.0, 0.0));
}

@fragment
fn spread_down(in: Screen) -> @location(0) vec4f {
    return spread(in.uv, vec2f(0.0, 1.0));
}
