// The exact picture: one colour for each of the world's six directions.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    let corner = pull_corner(index, instance);
    let size = abs(corner.normal);
    let y_or_z = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), size.y >= size.z);
    let axis = select(y_or_z, vec3f(1.0, 0.0, 0.0), size.x >= max(size.y, size.z));
    return Varyings(corner.clip, select(axis, 1.0 - axis, dot(axis, corner.normal) < 0.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0);
}
