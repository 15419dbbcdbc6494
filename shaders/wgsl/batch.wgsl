// Turns a list of meshes into instanced draws, less the directions that face away, and the meshes that the depth
// pyramid shows to be hidden.
//
// An instance is a batch of up to 64 quads of one mesh, so one draw call takes any number of meshes. A workgroup does
// one call. A prefix sum gives each mesh its place among the batches, which keeps them in the order of the list.

const BATCH_QUADS = 64u;
const LANES = 128u;

// A row of the table that stays on the GPU.
struct Mesh {
    // Its first corner in the world is `whole + fraction`, as one float would be too coarse far from the origin.
    whole: vec3i,
    seed: u32,
    fraction: vec3f,
    // The corners of its box in its own units, a byte for each axis.
    low: u32,
    x_axis: vec3f,
    high: u32,
    y_axis: vec3f,
    z_axis: vec3f,
    // Where each list of quads, by layer and direction, starts in the mesh's page, and where the last ends.
    starts: array<u32, 19>,
    // The plane of the rearmost quad of each direction, a byte for each: the positive ones, and the negative ones.
    rear_planes: array<u32, 2>,
}

// A mesh to draw, with what differs from frame to frame.
struct Item {
    row: u32,
    // A bit for each list to draw.
    lists: u32,
    marks: u32,
    glows: u32,
    ceiling: f32,
    flash: f32,
}

struct Call {
    // The arguments of an indirect draw. The second is the number of batches.
    arguments: array<u32, 5>,
    first_item: u32,
    end_item: u32,
    first_batch: u32,
}

struct Calls {
    eye_whole: vec3i,
    is_mirrored: u32,
    eye_fraction: vec3f,
    has_pyramid: u32,
    // It is zero for a camera.
    toward_light: vec3f,
    // Whether to leave out the directions that face away.
    culls: u32,
    drawn_quads: atomic<u32>,
    padding: array<u32, 3>,
    calls: array<Call>,
}

// `MeshInstance` of quad.wgsl, as the vertex buffer holds it.
struct Batch {
    origin: vec4f,
    x_axis: vec4f,
    y_and_z_axes: array<f32, 6>,
    tags: array<u32, 3>,
    span: array<u32, 2>,
}

@group(1) @binding(0) var<storage, read> meshes: array<Mesh>;
@group(1) @binding(1) var<storage, read> items: array<Item>;
@group(1) @binding(2) var<storage, read_write> list: Calls;
@group(1) @binding(3) var<storage, read_write> batches: array<Batch>;
@group(1) @binding(4) var pyramid: texture_2d<f32>;

var<workgroup> item_range: vec2u;
var<workgroup> sums: array<u32, LANES>;

// The mesh's first corner, from the eye.
fn origin_of(row: u32) -> vec3f {
    return vec3f(meshes[row].whole - list.eye_whole) + (meshes[row].fraction - list.eye_fraction);
}

fn axes_of(row: u32) -> mat3x3f {
    return mat3x3f(meshes[row].x_axis, meshes[row].y_axis, meshes[row].z_axis);
}

fn unpack_corner(bytes: u32) -> vec3f {
    return vec3f(vec3u(bytes, bytes >> 8u, bytes >> 16u) & vec3u(255u));
}

// A bit for each of +X, +Y, +Z, -X, -Y and -Z in which some quad of the mesh may face the viewer.
fn facing(row: u32) -> u32 {
    let axes = axes_of(row);
    var positive = list.toward_light * axes > vec3f(0.0);
    var negative = list.toward_light * axes < vec3f(0.0);
    if all(list.toward_light == vec3f(0.0)) {
        let eye = -origin_of(row) * axes / dot(axes[0], axes[0]);
        // Rounding may turn a quad that is all but edge-on toward the eye.
        let tolerance = 0.02 + 1e-3 * max(abs(eye.x), max(abs(eye.y), abs(eye.z)));
        positive = eye + tolerance > unpack_corner(meshes[row].rear_planes[0]);
        negative = eye - tolerance < unpack_corner(meshes[row].rear_planes[1]);
    }
    return dot(vec3u(positive), vec3u(1u, 2u, 4u)) + dot(vec3u(negative), vec3u(8u, 16u, 32u));
}

// Whether every pixel under the mesh's box holds something nearer than the box's nearest corner.
fn is_hidden(row: u32) -> bool {
    // Quads are drawn up to half a unit larger than they are.
    let low = unpack_corner(meshes[row].low) - 0.5;
    let high = unpack_corner(meshes[row].high) + 0.5;
    var least = vec2f(1e30);
    var most = vec2f(-1e30);
    var nearest = 0.0;
    for (var index = 0u; index < 8u; index++) {
        let corner = select(low, high, (vec3u(index) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        let clip = frame.clip_from_relative * vec4f(origin_of(row) + axes_of(row) * corner, 1.0);
        if clip.w < 0.01 {
            return false;
        }
        let pixel = (clip.xy / clip.w * vec2f(1.0, -1.0) + 1.0) * frame.half_size;
        least = min(least, pixel);
        most = max(most, pixel);
        nearest = max(nearest, 1.0 / clip.w);
    }
    // The margin is for the rounding of the depth buffer, which is coarsest where depth is not reversed.
    let limit = 1.001 * nearest + 1e-6 * abs(frame.depth_mapping.x / frame.depth_mapping.y);
    let last_pixel = vec2f(picture_size() - 1);
    let is_large = any(most - least > vec2f(f32(2 * COARSE)));
    let side = select(FINE, COARSE, is_large);
    let start = select(vec2i(0), coarse_level_start(), is_large);
    let first = start + vec2i(clamp(least, vec2f(0.0), last_pixel)) / side;
    let last = start + vec2i(clamp(most, vec2f(0.0), last_pixel)) / side;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            if textureLoad(pyramid, vec2i(x, y), 0).r <= limit {
                return false;
            }
        }
    }
    return true;
}

// x: how many quads an item has. y: how many batches they make.
fn size_of(item: Item) -> vec2u {
    var size = vec2u(0u);
    for (var rest = item.lists; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let quads = meshes[item.row].starts[index + 1u] - meshes[item.row].starts[index];
        size += vec2u(quads, (quads + BATCH_QUADS - 1u) / BATCH_QUADS);
    }
    return size;
}

fn write_batches(item: Item, first_batch: u32) {
    let axes = axes_of(item.row);
    let seed = meshes[item.row].seed | (u32(determinant(axes) < 0.0) ^ list.is_mirrored);
    var batch = Batch(
        vec4f(origin_of(item.row), item.ceiling),
        vec4f(axes[0], item.flash),
        array(axes[1].x, axes[1].y, axes[1].z, axes[2].x, axes[2].y, axes[2].z),
        array(seed, item.marks, item.glows),
        array(0u, 0u),
    );
    var next = first_batch;
    for (var rest = item.lists; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let end = meshes[item.row].starts[index + 1u];
        for (var quad = meshes[item.row].starts[index]; quad < end; quad += BATCH_QUADS) {
            batch.span = array(quad, end - quad);
            batches[next] = batch;
            next++;
        }
    }
}

// The sum of the counts of this lane and those before it, after Hillis and Steele. The last is the sum of all.
fn prefix_sum(lane: u32, count: u32) -> u32 {
    var sum = count;
    for (var stride = 1u; stride < LANES; stride *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += sums[lane - stride];
        }
        workgroupBarrier();
    }
    sums[lane] = sum;
    return sum;
}

@compute @workgroup_size(LANES)
fn make_batches(@builtin(workgroup_id) call: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        item_range = vec2u(list.calls[call.x].first_item, list.calls[call.x].end_item);
    }
    let range = workgroupUniformLoad(&item_range);
    var written = 0u;
    for (var start = range.x; start < range.y; start += LANES) {
        var item: Item;
        if start + lane < range.y {
            item = items[start + lane];
            if list.culls != 0u {
                // The product repeats the six bits for each of the three layers.
                item.lists &= facing(item.row) * 0x1041u;
            }
            if list.has_pyramid != 0u && is_hidden(item.row) {
                item.lists = 0u;
            }
        }
        let size = size_of(item);
        atomicAdd(&list.drawn_quads, size.x);
        write_batches(item, list.calls[call.x].first_batch + written + prefix_sum(lane, size.y) - size.y);
        written += workgroupUniformLoad(&sums[LANES - 1u]);
    }
    if lane == 0u {
        list.calls[call.x].arguments[1] = written;
    }
}
