// The views that show structure: plain faces with dark edges.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) colour: vec3f,
    // Voxels to each edge; far for one that is not outlined.
    @location(1) edges: vec4f,
}

fn outline(corner: Corner, colour: vec3f, outlined: u32) -> Varyings {
    let brightness = 0.66 + dot(corner.normal, vec3f(0.1, 0.3, 0.17));
    let hidden = (vec4u(outlined) & vec4u(1u, 2u, 4u, 8u)) == vec4u(0u);
    let edges = vec4f(corner.within, corner.size - corner.within) + select(vec4f(0.0), vec4f(64.0), hidden);
    return Varyings(corner.clip, colour * brightness, edges);
}

@vertex
fn wireframe(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    let corner = pull_corner(index, instance);
    return outline(corner, mix(decode_srgb(stored_colour(corner.material)), vec3f(1.0), 0.3), 15u);
}

@vertex
fn meshes(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    let tint = decode_srgb(0.3 + 0.65 * stored_colour(instance.tags.x >> 8u));
    return outline(pull_corner(index, instance), mix(tint, vec3f(3.0), instance.x_axis.w), 0u);
}

@vertex
fn recoloured(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    let corner = pull_corner(index, instance);
    return outline(corner, decode_srgb(stored_colour(corner.material)), corner.material >> 28u);
}

@vertex
fn grey(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    return outline(pull_corner(index, instance), vec3f(0.4), 0u);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let per_pixel = max(fwidth(in.edges.xy), vec2f(1e-6));
    let pixels = min(in.edges.xy, in.edges.zw) / per_pixel;
    // Lines thin out as they crowd, or distant parts would be black.
    let ink = saturate(1.1 - pixels) * saturate(0.3 / per_pixel);
    return vec4f(encode(saturate(in.colour * (1.0 - 0.9 * max(ink.x, ink.y)))), 1.0);
}
