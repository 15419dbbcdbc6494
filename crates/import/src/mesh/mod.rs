//! From a file of triangles to voxels.

mod accessor;
mod files;
mod fill;
mod gltf;
mod gltf_materials;
mod obj;
mod surface;
mod texture;
mod tile;
mod triangle;
mod voxelise;

use ejecta_octree::Model;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use self::files::Files;
use self::surface::Surface;
pub use self::tile::Scan;
use crate::palette::{Quantised, Rules, Sourced};
use crate::{Error, Format, Host, Imported, Limit, Options, Up, Warning};

/// In metres.
const USUAL_VOXEL: f32 = 0.1;
/// A mesh whose longest side is outside this range, in metres and also in tens of voxels, is taken to have other units.
const PLAYABLE: [f32; 2] = [3.0, 300.0];
/// It then gets this height, or less if its longest side would pass the second figure, in metres.
const GUESSED_SIZE: [f32; 2] = [12.0, 60.0];
/// The palette is chosen from about this many points of the surface, and from the middles of as many triangles.
const SAMPLES: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    uv: Vec2,
    /// Linear, with alpha.
    colour: [f32; 4],
}

#[derive(Clone, Copy)]
struct Face {
    /// Anticlockwise from the front.
    corners: [u32; 3],
    surface: u32,
    /// Whether it lies against glass, so that what is before it need not be air. Only Ejecta's own exports say so.
    is_covered: bool,
}

/// A whole scene as one list of triangles. It is public for the benchmarks alone.
#[derive(Default)]
pub struct Triangles {
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    surfaces: Vec<Surface>,
    /// Positions are kept from here, since those of a survey are too large for `f32`.
    origin: Option<DVec3>,
    /// The voxel that Ejecta exported it with, in metres. Its units are then known to be metres too.
    own_voxel: Option<f32>,
}

pub(crate) fn read(
    bytes: &[u8],
    format: Format,
    options: &Options,
    host: &dyn Host,
) -> Result<Imported, Error> {
    let (triangles, warnings) = Triangles::read(bytes, format, options, host)?;
    let mut imported = triangles.voxelise(options, Scan::Columns, host)?;
    imported.warnings.extend(warnings);
    Ok(imported)
}

impl Triangles {
    /// Parses a mesh.
    pub fn read(
        bytes: &[u8],
        format: Format,
        options: &Options,
        host: &dyn Host,
    ) -> Result<(Self, Vec<Warning>), Error> {
        let mut files = Files::new(host);
        let triangles = if format == Format::Obj {
            obj::read(bytes, &mut files)?
        } else {
            gltf::read(bytes, options, &mut files)?
        };
        Ok((triangles, files.into_warnings()))
    }

    /// Makes voxels of it.
    pub fn voxelise(mut self, options: &Options, scan: Scan, host: &dyn Host) -> Result<Imported, Error> {
        let mut rules = Rules::new(&options.rules);
        for surface in &mut self.surfaces {
            surface.ruled = rules.last(|rule| rule.material_for_name(&surface.name));
        }
        self.drop_degenerate_faces()?;
        // Before it is turned and scaled, so that a colour, and a rule for it, is the same at any size.
        let (samples, names): (Vec<_>, Vec<_>) = self.samples()?.into_iter().unzip();
        let colours = Quantised::new(&samples, &mut rules);
        // One material for everything, as a scan has, is no part that could be chosen.
        let names = if names.iter().all(|&name| name == names[0]) {
            Vec::new()
        } else {
            colours.names(&samples, &names)
        };
        let voxel_size = self.voxel_size(options);
        let (size, rescaled) = self.place(options)?;
        let (mut tree, deep) = voxelise::walls(&self, size, &colours, options, scan, host)?;
        if options.solid {
            fill::closed_volumes(&mut tree, &deep, host)?;
        }
        let model = Model::new(crate::at_origin(tree)?.0, colours.palette);
        let warnings = rescaled.into_iter().chain(rules.unused()).collect();
        Ok(Imported {
            model,
            voxel_size,
            block: None,
            sources: colours.sources,
            names,
            doors: Vec::new(),
            warnings,
        })
    }

    fn add_vertex(&mut self, position: DVec3, uv: Vec2, colour: Vec4) -> Result<(), Error> {
        let position = (position - *self.origin.get_or_insert(position)).as_vec3();
        if !position.is_finite() {
            return Err(Error::Damaged("a vertex has a coordinate that is no number".into()));
        }
        self.vertices.push(Vertex { position, uv, colour: colour.into() });
        Ok(())
    }

    fn positions(&self, face: &Face) -> [Vec3; 3] {
        face.corners.map(|corner| self.vertices[corner as usize].position)
    }

    /// Its normal, as long as twice its area.
    fn area_vector(&self, face: &Face) -> DVec3 {
        let [a, b, c] = self.positions(face).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }

    /// The entry at a point of a face, by the weights of its corners. `None` where a texture has a hole.
    fn entry_at(&self, face: &Face, weights: Vec3) -> Option<Sourced> {
        let corners = face.corners.map(|corner| &self.vertices[corner as usize]);
        let uv = (0..3).map(|index| corners[index].uv * weights[index]).sum();
        let [first, second, third] = corners.map(|corner| Vec4::from(corner.colour));
        self.surfaces[face.surface as usize]
            .at(uv, first + (second - first) * weights.y + (third - first) * weights.z)
    }

    fn drop_degenerate_faces(&mut self) -> Result<(), Error> {
        let mut faces = std::mem::take(&mut self.faces);
        faces.retain(|face| self.area_vector(face) != DVec3::ZERO);
        self.faces = faces;
        if self.faces.is_empty() {
            Err(Error::Empty("it has no triangles, and points and lines make no voxels"))
        } else {
            Ok(())
        }
    }

    /// Each with the name of its surface.
    fn samples(&self) -> Result<Vec<(Sourced, &str)>, Error> {
        /// The steps of the R2 sequence, which spreads any number of points evenly.
        const R2: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
        let spacing =
            self.faces.iter().map(|face| self.area_vector(face).length()).sum::<f64>() / SAMPLES as f64;
        let (mut samples, mut owed, mut point, mut surface) = (Vec::new(), 0.0, Vec2::ZERO, None);
        for (index, face) in self.faces.iter().enumerate() {
            let named = |entry| (entry, self.surfaces[face.surface as usize].name.as_str());
            if surface.replace(face.surface) != Some(face.surface)
                || index % self.faces.len().div_ceil(SAMPLES) == 0
            {
                samples.extend(self.entry_at(face, Vec3::splat(1.0 / 3.0)).map(named));
            }
            owed += self.area_vector(face).length() / spacing;
            while owed >= 1.0 {
                (owed, point) = (owed - 1.0, (point + R2).fract());
                let within = if point.element_sum() > 1.0 { 1.0 - point } else { point };
                samples.extend(self.entry_at(face, within.extend(1.0 - within.element_sum())).map(named));
            }
        }
        if samples.is_empty() { Err(Error::Empty("all of it is fully transparent")) } else { Ok(samples) }
    }

    /// Turns it upright, and brings it to voxels with its box at the origin. Returns the size of that box.
    fn place(&mut self, options: &Options) -> Result<(Vec3, Option<Warning>), Error> {
        if options.up == Up::Z {
            self.vertices
                .iter_mut()
                .for_each(|Vertex { position: at, .. }| *at = Vec3::new(at.x, at.z, -at.y));
        }
        let (min, max) = self.bounds();
        let size = max - min;
        let (scale, warning) = self.scale(size, options)?;
        self.vertices.iter_mut().for_each(|vertex| vertex.position = (vertex.position - min) * scale);
        self.turn_faces_outward((size * scale).as_dvec3());
        Ok((size * scale, warning))
    }

    fn voxel_size(&self, options: &Options) -> f32 {
        options.voxel_size.or(self.own_voxel).unwrap_or(USUAL_VOXEL)
    }

    /// The voxels in one of its units, if it has this size when upright.
    fn scale(&self, size: Vec3, options: &Options) -> Result<(f32, Option<Warning>), Error> {
        let (longest, voxel_size) = (size.max_element(), self.voxel_size(options));
        let measures = [longest, longest / voxel_size / 10.0];
        let is_odd =
            measures.iter().all(|&it| it < PLAYABLE[0]) || measures.iter().all(|&it| it > PLAYABLE[1]);
        let (metres, warning) = match options.height {
            Some(_) if size.y == 0.0 => {
                return Err(Error::Unsupported(
                    "it is flat, so --height cannot scale it; try another --up".into(),
                ));
            }
            Some(height) => (height / size.y, None),
            None if is_odd && self.own_voxel.is_none() => {
                let metres = (GUESSED_SIZE[0] / size.y).min(GUESSED_SIZE[1] / longest);
                (metres, Some(Warning::Rescaled { units: longest, height: size.y * metres }))
            }
            None => (1.0, None),
        };
        let scale = metres / voxel_size;
        Limit::Side.check(if (longest * scale).is_finite() { (longest * scale) as u64 } else { u64::MAX })?;
        Ok((scale, warning))
    }

    /// The area of all faces, and the length of their edges.
    fn surface(&self) -> DVec2 {
        let measure = |face: &Face| {
            let [a, b, c] = self.positions(face);
            DVec2::new(
                self.area_vector(face).length() / 2.0,
                (a.distance(b) + b.distance(c) + c.distance(a)).into(),
            )
        };
        self.faces.iter().map(measure).sum()
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        let corners = self.faces.iter().flat_map(|face| self.positions(face));
        corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)))
    }

    /// Walls grow behind their faces. So a mesh that is inside out is turned, and so is any face whose wall would grow
    /// out of the mesh's box, such as a ground plane.
    fn turn_faces_outward(&mut self, size: DVec3) {
        let mut faces = std::mem::take(&mut self.faces);
        let middle = |face: &Face| self.positions(face).into_iter().sum::<Vec3>().as_dvec3() / 3.0;
        let volume: f64 =
            faces.iter().map(|face| self.area_vector(face).dot(middle(face) - size / 2.0)).sum();
        let is_within = |point: DVec3| point.cmpge(DVec3::ZERO).all() && point.cmple(size).all();
        for face in &mut faces {
            let normal = self.area_vector(face).normalize_or_zero();
            // A little less than a voxel, since an export has walls that are exactly so thin.
            let [before, behind] = [0.9, -0.9].map(|side| is_within(middle(face) + normal * side));
            if if before == behind { volume < 0.0 } else { before } {
                face.corners.swap(1, 2);
            }
        }
        self.faces = faces;
    }
}
