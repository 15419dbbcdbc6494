// Opaque faces at low quality: all but the grain is worked out at the vertices.

struct Varyings {
    @builtin(position) clip: vec4f,
    // a: the strength of the grain.
    @location(0) colour: vec4f,
    @location(1) pattern: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, placement: Placement) -> Varyings {
    let corner = pull_corner(index, placement);
    let albedo = decode_srgb(stored_colour(corner.look));
    let light = matt(albedo, glow_of(corner.look), corner.normal, sunlight(corner.normal));
    let grain = grain_at(corner.clip.w) * select(2.0, 1.0, ENCODE_SRGB);
    return Varyings(corner.clip, vec4f(expose(through_haze(light, corner.position).rgb), grain), corner.pattern);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.colour.rgb * (1.0 + in.colour.a * (scatter(in.pattern) - 0.5)), 1.0);
}
