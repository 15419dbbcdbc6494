// A blueprint's ghost. One draw spans many meshes, whose quads are reached through a list.

// quad (23 bits)  z (3)  y (3)  x (3): a quad of the page, and its mesh's cell from the instance's.
@group(1) @binding(1) var<storage, read> listed: array<u32>;

const TINT = vec3f(0.0, 0.3, 1.0);
const OPACITY = 0.85;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, cluster: MeshInstance) -> Varyings {
    let entry = listed[index >> 2u];
    let cell = vec3f(vec3i(vec3u(entry, entry >> 3u, entry >> 6u) & vec3u(7u)));
    var instance = cluster;
    instance.origin += vec4f(mat3x3f(cluster.x_axis.xyz, cluster.y_axis, cluster.z_axis) * (32.0 * cell), 0.0);
    let corner = pull_corner(((entry >> 9u) << 2u) | (index & 3u), instance);
    let albedo = mix(decode_srgb(stored_colour(corner.material)), TINT, 0.42);
    let brightness = 0.62 + dot(corner.normal, vec3f(-0.14, 0.42, 0.3));
    return Varyings(corner.clip, expose(albedo * brightness));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0) * OPACITY;
}
