// Opaque faces at low quality: all but the grain is worked out at the vertices.

fn shade(corner: Corner) -> vec3f {
    let albedo = decode_srgb(stored_colour(corner.material));
    let direct = sunlight(corner.normal) + point_light(corner.position, corner.normal);
    let light = shade_diffuse(albedo, glow_of(corner.material), corner.normal, direct);
    // What is deep in the water fades. A wall counts as shallower by its size, or it would darken above the surface.
    let depth = frame.water - corner.position.y - length(corner.size) * length(corner.normal.xz);
    let seen = select(1.0, saturate(1.0 - depth / 24.0), frame.water < 0.0);
    return expose(through_haze(light, corner.position).rgb) * seen;
}

struct Grained {
    @builtin(position) clip: vec4f,
    // a: the strength of the grain.
    @location(0) colour: vec4f,
    @location(1) pattern: vec2f,
}

@vertex
fn near(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Grained {
    let corner = pull_corner(index, instance);
    let grain = grain_at(corner.clip.w) * select(2.0, 1.0, ENCODE_SRGB);
    return Grained(corner.clip, vec4f(shade(corner), grain), corner.pattern);
}

@fragment
fn grained(in: Grained) -> @location(0) vec4f {
    return vec4f(in.colour.rgb * (1.0 + in.colour.a * (hash_noise(in.pattern) - 0.5)), 1.0);
}

// Far meshes are many small triangles, and a software driver pays for each varying of each of them.
struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn far(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Plain {
    let corner = pull_corner(index, instance);
    return Plain(corner.clip, shade(corner));
}

@fragment
fn plain(in: Plain) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0);
}
