// Vertex pulling: four vertices are made from each packed quad.
//
// rect:      x (6 bits)  y (6)  z (6)  width - 1 (5)  height - 1 (5)  direction (3)
// material:  red (8)  green (8)  blue (8)  shiny (1)  glow (7)
// In the inspection views the top of `material` instead says which of the four edges are outlined.

@group(1) @binding(0) var<storage, read> quads: array<vec2u>;

// The instance data of one mesh, or of one batch of its quads.
struct MeshInstance {
    // xyz: its first corner. w: the height within it from which nothing is drawn.
    @location(0) origin: vec4f,
    // w: from 1, when it has just been rebuilt, to 0.
    @location(1) x_axis: vec4f,
    @location(2) y_axis: vec3f,
    @location(3) z_axis: vec3f,
    // x: a hash of the mesh's cell, and in bit 0 whether it is mirrored. y: its list of scorch marks.
    // z: its list of glows.
    @location(4) tags: vec3u,
    // The quad of vertex 0, and how many quads there are from that one on. Any past those collapse to a point.
    @location(5) span: vec2u,
}

struct Corner {
    clip: vec4f,
    position: vec3f,
    normal: vec3f,
    // Voxels from the quad's first corner, along its width and its height.
    within: vec2f,
    size: vec2f,
    // The coordinate for noise. It is `within`, offset by whole numbers from one plane or mesh to the next.
    pattern: vec2f,
    material: u32,
}

// Merged quads meet in T-junctions, where rounding would leave pinholes. Each edge moves out by this many pixels,
// but by no more than so many voxels.
const GROWTH_PIXELS = 0.01;
const GROWTH_LIMIT = 0.5;

// Maps clip space to (x, y, 1) in pixels from the middle of the screen, times the depth.
fn to_pixels(clip: vec4f) -> vec3f {
    return vec3f(clip.xy * frame.half_size, clip.w);
}

fn pull_corner(vertex: u32, instance: MeshInstance) -> Corner {
    let quad = quads[instance.span.x + (vertex >> 2u)];
    let rect = quad.x;
    let first = vec3f(vec3i(vec3u(rect, rect >> 6u, rect >> 12u) & vec3u(63u)));
    let size = vec2f(vec2i(vec2u(rect >> 18u, rect >> 23u) & vec2u(31u)) + 1);
    let direction = rect >> 28u;
    let negative = (direction & 1u) != 0u;
    let axis = direction >> 1u;
    let along_normal = select(vec3f(0.0), vec3f(1.0), vec3u(axis) == vec3u(0u, 1u, 2u));
    let along_width = along_normal.zxy;
    let along_height = along_normal.yzx;

    let ends = vec2f(vec2i(vec2u(vertex, vertex >> 1u) & vec2u(1u)));
    let end = select(ends, ends.yx, negative != ((instance.tags.x & 1u) != 0u));
    var local = first + along_width * (end.x * size.x) + along_height * (end.y * size.y);
    local.y = min(local.y, instance.origin.w);

    let axes = mat3x3f(instance.x_axis.xyz, instance.y_axis, instance.z_axis);
    var corner: Corner;
    corner.position = instance.origin.xyz + axes * local;
    corner.clip = frame.clip_from_relative * vec4f(corner.position, 1.0);

    let width_step = frame.clip_from_relative * vec4f(axes * along_width, 0.0);
    let height_step = frame.clip_from_relative * vec4f(axes * along_height, 0.0);
    let width_edge = cross(to_pixels(corner.clip), to_pixels(width_step));
    let height_edge = cross(to_pixels(corner.clip), to_pixels(height_step));
    let edge_on = max(abs(dot(width_edge, to_pixels(height_step))), 1e-12);
    let growth = vec2f(length(height_edge.xy), length(width_edge.xy)) * (GROWTH_PIXELS * corner.clip.w / edge_on);
    let outward = clamp(growth, vec2f(-GROWTH_LIMIT), vec2f(GROWTH_LIMIT)) * (2.0 * end - 1.0);
    corner.clip += width_step * outward.x + height_step * outward.y;

    let cut_away = first.y - f32(direction == 2u) >= instance.origin.w;
    corner.clip = select(corner.clip, vec4f(0.0, 0.0, 0.5, 1.0), cut_away || (vertex >> 2u) >= instance.span.y);
    corner.normal = normalize(axes * select(along_normal, -along_normal, negative));
    corner.size = size;
    corner.within = vec2f(dot(local - first, along_width), dot(local - first, along_height));
    let shift = vec2f(vec2i(vec2u(instance.tags.x >> 8u, instance.tags.x >> 20u) & vec2u(511u)));
    corner.pattern = vec2f(dot(local, along_width), dot(local, along_height) + 33.0 * dot(first, along_normal)) + shift;
    corner.material = quad.y;
    return corner;
}

fn stored_colour(material: u32) -> vec3f {
    return vec3f(vec3i(vec3u(material, material >> 8u, material >> 16u) & vec3u(255u))) / 255.0;
}

fn is_shiny(material: u32) -> bool {
    return (material & 0x1000000u) != 0u;
}

// A quad's emission, in multiples of its colour.
fn glow_of(material: u32) -> f32 {
    return f32(i32(material >> 25u)) * (5.0 / 127.0);
}

// How much voxels differ in brightness. It fades out as they shrink to a pixel, where it would only shimmer. At low
// quality it is gone by three pixels, so that distant meshes can do without it.
fn grain_at(depth: f32) -> f32 {
    let pixels = frame.focal / abs(depth);
    return 0.06 * saturate(select(pixels / 3.0 - 1.0, 0.5 * pixels - 0.25, DETAILED));
}
