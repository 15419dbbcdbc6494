//! The scene graph: reading its nodes, and reducing it to the instances that are visible.
//!
//! Nodes may be shared, so a tiny file can describe 2²⁵⁶ instances. Each node is therefore resolved once, to totals
//! that the limits are checked against, and instances are visited only afterwards.

use rustc_hash::FxHashSet;

use super::chunk::{Chunk, trimmed};
use super::model::{RawModel, Survey};
use super::transform::{Bounds, Transform};
use super::{Limit, ReadError};

/// Each level is a transform and a group; a transform and a shape come below the last.
const MAX_DEPTH: usize = 2 * Limit::Nesting.value() as usize + 2;

/// Nodes and layers, as the file gives them.
#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    hidden_layers: FxHashSet<i32>,
    names: Vec<String>,
}

struct Node {
    id: i32,
    hidden: bool,
    /// An index into the names.
    name: Option<u32>,
    kind: Kind,
}

enum Kind {
    Transform { child: i32, layer: i32, transform: Transform },
    Group(Vec<i32>),
    Shape(Option<i32>),
}

impl Graph {
    /// Reads an `nTRN`, `nGRP` or `nSHP` chunk.
    pub(super) fn read_node(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let id = chunk.int()?;
        let (hidden, name) = read_attributes(chunk)?;
        let name = name.map(|name| {
            self.names.push(name);
            self.names.len() as u32 - 1
        });
        let kind = match &chunk.name {
            b"nTRN" => {
                let (child, _reserved, layer) = (chunk.int()?, chunk.int()?, chunk.int()?);
                let transform = first_keyframe(chunk, read_transform)?.unwrap_or(Transform::IDENTITY);
                Kind::Transform { child, layer, transform }
            }
            b"nGRP" => Kind::Group((0..chunk.count(4)?).map(|_| chunk.int()).collect::<Result<_, _>>()?),
            _ => Kind::Shape(first_keyframe(chunk, |chunk| {
                let model = chunk.int()?;
                let [frame] = chunk.dictionary(["_f"])?;
                Ok((frame, model))
            })?),
        };
        self.nodes.push(Node { id, hidden, name, kind });
        Limit::Nodes.check(self.nodes.len() as u64)
    }

    /// Reads a `LAYR` chunk.
    pub(super) fn read_layer(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let id = chunk.int()?;
        // A node that is on no layer says −1.
        if read_attributes(chunk)?.0 && id >= 0 {
            self.hidden_layers.insert(id);
        }
        let _reserved = chunk.int()?;
        Ok(())
    }

    /// Checks the graph and the limits, and finds what is visible: `None` if no voxel is.
    pub(super) fn resolve(mut self, models: &[RawModel<'_>]) -> Result<Option<Instances>, ReadError> {
        self.nodes.sort_unstable_by_key(|node| node.id);
        if let Some(pair) = self.nodes.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(ReadError::RepeatedNode(pair[0].id));
        }
        let progress = vec![Progress::Unseen; self.nodes.len()];
        let surveys = models.iter().map(RawModel::survey).collect::<Result<_, _>>()?;
        let mut resolver = Resolver { graph: &self, models, surveys, progress, groups: Vec::new() };
        let root = match (self.nodes.is_empty(), models.is_empty()) {
            (true, true) => None,
            // Without a graph, further models are the frames of an animation.
            (true, false) => resolver.model(0)?,
            (false, _) => resolver.node(0, 0)?.visible,
        };
        let Some(root) = root else { return Ok(None) };
        let root = root.under(Transform::Z_UP_TO_Y_UP);
        let mut total = Survey::default();
        root.add_to(&mut total);

        Limit::Voxels.check(total.voxels)?;
        Limit::Bricks.check(total.bricks)?;
        for axis in 0..3 {
            Limit::Side.check(total.bounds.max[axis].abs_diff(total.bounds.min[axis]) + 1)?;
        }
        let origin = total.bounds.min.map(|c| -c);
        let root = Link { transform: root.link.transform.moved(origin), ..root.link };
        let Resolver { groups, surveys, .. } = resolver;
        let instances = Instances { origin, root, groups, names: self.names };
        let whole = Bounds { min: [0; 3], max: [0, 1, 2].map(|axis| total.bounds.max[axis] + origin[axis]) };
        if whole.meshes() > Limit::Meshes.value() {
            Limit::Meshes.check(instances.meshes(&surveys))?;
        }
        Ok(Some(instances))
    }

    /// Where a node is, once they are sorted. Editors number them from 0 without gaps, which needs no search.
    fn place(&self, id: i32) -> Result<usize, ReadError> {
        match self.nodes.get(id as usize) {
            Some(node) if node.id == id => Ok(id as usize),
            _ => self.nodes.binary_search_by_key(&id, |node| node.id).map_err(|_| ReadError::MissingNode(id)),
        }
    }
}

/// Whether a node or a layer is hidden, and its name.
fn read_attributes(chunk: &mut Chunk<'_>) -> Result<(bool, Option<String>), ReadError> {
    let values = chunk.raw_dictionary(["_hidden", "_name"])?;
    let [hidden, name] = values.map(|value| Some(trimmed(&String::from_utf8_lossy(value?)).to_owned()));
    Ok((hidden.as_deref() == Some("1"), name.filter(|name| !name.is_empty())))
}

/// Reads a list of keyframes, each with its frame number, and keeps the first of those with the lowest.
fn first_keyframe<'a, T>(
    chunk: &mut Chunk<'a>,
    read: impl Fn(&mut Chunk<'a>) -> Result<(Option<&'a str>, T), ReadError>,
) -> Result<Option<T>, ReadError> {
    let mut first = None;
    for _ in 0..chunk.count(4)? {
        let (frame, value) = read(chunk)?;
        let frame =
            frame.map_or(Ok(0), |text| whole(text).ok_or_else(|| invalid(chunk, "frame number", text)))?;
        if first.as_ref().is_none_or(|(lowest, _)| frame < *lowest) {
            first = Some((frame, value));
        }
    }
    Ok(first.map(|(_, value)| value))
}

fn read_transform<'a>(chunk: &mut Chunk<'a>) -> Result<(Option<&'a str>, Transform), ReadError> {
    let [frame, rotation, translation] = chunk.dictionary(["_f", "_r", "_t"])?;
    let mut transform = Transform::IDENTITY;
    if let Some(text) = rotation {
        let rotation = text.parse().ok().and_then(Transform::from_byte);
        transform = rotation.ok_or_else(|| invalid(chunk, "rotation", text))?;
    }
    if let Some(text) = translation {
        let mut numbers = text.split_whitespace().map(whole);
        let [Some(Some(x)), Some(Some(y)), Some(Some(z)), None] = [(); 4].map(|()| numbers.next()) else {
            return Err(invalid(chunk, "translation", text));
        };
        transform = transform.moved([x, y, z].map(i64::from));
    }
    Ok((frame, transform))
}

/// A whole number, which exporters that keep positions as floats write as `12.0`.
fn whole(text: &str) -> Option<i32> {
    let number: f64 = text.parse().ok()?;
    (f64::from(number as i32) == number).then_some(number as i32)
}

fn invalid(chunk: &Chunk<'_>, what: &str, text: &str) -> ReadError {
    chunk.fault(format!("{} is not a valid {what}", crate::text::quoted(text)))
}

/// The visible part of a graph. Every group has two or more children, so a walk costs what its instances do.
pub(super) struct Instances {
    /// How far the scene was moved, in our axes, so that its bounding box starts at zero.
    pub(super) origin: [i64; 3],
    root: Link,
    groups: Vec<Vec<Link>>,
    names: Vec<String>,
}

#[derive(Clone, Copy)]
struct Link {
    transform: Transform,
    target: Target,
    /// The innermost name of the nodes that it stands for.
    name: Option<u32>,
}

#[derive(Clone, Copy)]
enum Target {
    Model(usize),
    Group(usize),
}

impl Instances {
    /// The most 32³ cells that they can occupy. Each costs a subtree and a mesh, even for one voxel.
    fn meshes(&self, surveys: &[Survey]) -> u64 {
        let mut meshes = 0;
        self.for_each(false, |model, transform| {
            let mut placed = Bounds::default();
            placed.include_transformed(surveys[model].bounds, *transform);
            meshes += placed.meshes().min(surveys[model].voxels);
        });
        meshes
    }

    /// Visits each instance, depth first or in the reverse of that order, with its model's number and the transform
    /// from that model's cells to the world's.
    pub(super) fn for_each(&self, reverse: bool, mut visit: impl FnMut(usize, &Transform)) {
        self.for_each_by_object(reverse, |_, model, transform| visit(model, transform));
    }

    /// The same, with the innermost named object that each is in. An object has a number, from 1 in the order of the
    /// visit, and what is in none has 0 and no name.
    pub(super) fn for_each_by_object<'a>(
        &'a self,
        reverse: bool,
        mut visit: impl FnMut((usize, &'a str), usize, &Transform),
    ) {
        let (mut pending, mut objects) = (vec![(self.root, (0, ""))], 0);
        while let Some((Link { transform, target, name }, outer)) = pending.pop() {
            objects += usize::from(name.is_some());
            let object = name.map_or(outer, |name| (objects, &self.names[name as usize]));
            match target {
                Target::Model(model) => visit(object, model, &transform),
                Target::Group(group) => {
                    let place = |child: &Link| {
                        (Link { transform: transform.after(child.transform), ..*child }, object)
                    };
                    let placed = self.groups[group].iter().map(place);
                    if reverse { pending.extend(placed) } else { pending.extend(placed.rev()) }
                }
            }
        }
    }
}

/// Something with voxels. The survey's bounds are from before the link's transform.
#[derive(Clone, Copy)]
struct Visible {
    link: Link,
    instances: u64,
    survey: Survey,
}

impl Visible {
    fn under(self, parent: Transform) -> Self {
        Self { link: Link { transform: parent.after(self.link.transform), ..self.link }, ..self }
    }

    fn named(self, name: Option<u32>) -> Self {
        Self { link: Link { name: self.link.name.or(name), ..self.link }, ..self }
    }

    fn add_to(&self, total: &mut Survey) {
        total.voxels += self.survey.voxels;
        total.bricks += self.survey.bricks;
        total.bounds.include_transformed(self.survey.bounds, self.link.transform);
    }
}

#[derive(Clone, Copy)]
struct Resolved {
    /// Nodes on the longest path down, this one included.
    height: usize,
    /// A shape, or a transform of one. Most nodes are, and resolving them again is cheaper than remembering them.
    is_quick: bool,
    visible: Option<Visible>,
}

#[derive(Clone)]
enum Progress {
    Unseen,
    /// Its descendants are being resolved.
    Open,
    /// Boxed, as a file may have millions of nodes.
    Done(Box<Resolved>),
}

struct Resolver<'a> {
    graph: &'a Graph,
    models: &'a [RawModel<'a>],
    surveys: Vec<Survey>,
    progress: Vec<Progress>,
    groups: Vec<Vec<Link>>,
}

impl Resolver<'_> {
    fn node(&mut self, id: i32, depth: usize) -> Result<Resolved, ReadError> {
        let place = self.graph.place(id)?;
        let resolved = match &self.progress[place] {
            Progress::Done(resolved) => **resolved,
            Progress::Open => return Err(ReadError::Cycle(id)),
            Progress::Unseen if depth == MAX_DEPTH => return Err(ReadError::TooLarge(Limit::Nesting)),
            Progress::Unseen => {
                self.progress[place] = Progress::Open;
                let resolved = self.new_node(&self.graph.nodes[place], depth)?;
                self.progress[place] =
                    if resolved.is_quick { Progress::Unseen } else { Progress::Done(Box::new(resolved)) };
                resolved
            }
        };
        if depth + resolved.height > MAX_DEPTH {
            Err(ReadError::TooLarge(Limit::Nesting))
        } else {
            Ok(resolved)
        }
    }

    fn new_node(&mut self, node: &Node, depth: usize) -> Result<Resolved, ReadError> {
        let below = match node.kind {
            Kind::Transform { child, layer, transform } => {
                let child = self.node(child, depth + 1)?;
                let visible = child.visible.filter(|_| !self.graph.hidden_layers.contains(&layer));
                Resolved { visible: visible.map(|child| child.under(transform)), ..child }
            }
            Kind::Group(ref children) => self.group(children, depth + 1)?,
            Kind::Shape(None) => Resolved { height: 0, is_quick: true, visible: None },
            Kind::Shape(Some(model)) => Resolved { height: 0, is_quick: true, visible: self.model(model)? },
        };
        Ok(Resolved {
            height: below.height + 1,
            is_quick: below.is_quick && below.height < 2,
            visible: below.visible.filter(|_| !node.hidden).map(|visible| visible.named(node.name)),
        })
    }

    fn group(&mut self, children: &[i32], depth: usize) -> Result<Resolved, ReadError> {
        let (mut height, mut instances, mut survey) = (0, 0_u64, Survey::default());
        let (mut links, mut visible) = (Vec::with_capacity(children.len().min(2)), None);
        for &child in children {
            let child = self.node(child, depth)?;
            height = height.max(child.height);

            if let Some(part) = child.visible {
                instances += part.instances;
                Limit::Instances.check(instances)?;
                part.add_to(&mut survey);
                links.push(part.link);
                visible = Some(part);
            }
        }
        if links.len() > 1 {
            let link =
                Link { transform: Transform::IDENTITY, target: Target::Group(self.groups.len()), name: None };
            self.groups.push(links);
            visible = Some(Visible { link, instances, survey });
        }
        Ok(Resolved { height, is_quick: false, visible })
    }

    fn model(&self, id: i32) -> Result<Option<Visible>, ReadError> {
        let index = usize::try_from(id).ok().filter(|&index| index < self.models.len());
        let index = index.ok_or(ReadError::MissingModel(id))?;
        let transform = Transform::IDENTITY.moved(self.models[index].size.map(|side| -i64::from(side / 2)));
        let link = Link { transform, target: Target::Model(index), name: None };
        let survey = self.surveys[index];
        Ok((survey.voxels > 0).then_some(Visible { link, instances: 1, survey }))
    }
}
