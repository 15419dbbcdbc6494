//! One model of a file, in the file's axes: a list of voxels (`XYZI`) or Teardown's compressed grid (`TDCZ`).

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::chunk::{Chunk, HEADER_BYTES};
use super::transform::Bounds;
use super::{Limit, ReadError};

/// Unpacking a row costs about as much as this many cells, however short it is.
const MIN_ROW_CELLS: u64 = 32;

/// The fewest bytes to ask of the decompressor at a time, so that short rows share a call.
const BATCH_BYTES: usize = 1 << 16;

/// A model whose voxels are still in the file's bytes.
pub(super) struct RawModel<'a> {
    /// The model turns about the corner of the voxel at half of this size.
    pub(super) size: [i32; 3],
    data: Data<'a>,
}

enum Data<'a> {
    /// x, y, z and a palette index.
    List(&'a [[u8; 4]]),
    /// A zlib stream of one index a cell, x fastest. The error is for when it turns out to be damaged.
    Grid { size: [usize; 3], stream: &'a [u8], damaged: Box<ReadError> },
}

/// What placing a model would cost, found without keeping its voxels.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub(super) voxels: u64,
    pub(super) bricks: u64,
    pub(super) bounds: Bounds,
}

/// A model that can be placed many times, each at a cost that follows its voxels and not its size.
pub(super) enum Voxels<'a> {
    /// Without the voxels that are dropped, which no limit counts.
    List(Cow<'a, [[u8; 4]]>),
    /// Runs of solid cells along x, each a first cell and a length, and the indices of all of them in order.
    Runs { runs: Vec<([u16; 3], u16)>, indices: Vec<u8> },
}

impl<'a> RawModel<'a> {
    pub(super) fn from_list(size: [i32; 3], chunk: &mut Chunk<'a>) -> Result<Self, ReadError> {
        let count = chunk.count(4)?;
        Ok(Self::of_voxels(size, chunk.bytes(4 * count)?.as_chunks().0))
    }

    pub(super) fn of_voxels(size: [i32; 3], voxels: &'a [[u8; 4]]) -> Self {
        Self { size, data: Data::List(voxels) }
    }

    pub(super) fn from_grid(size: [i32; 3], chunk: &mut Chunk<'a>) -> Result<Self, ReadError> {
        let grid = read_size(chunk)?;
        for side in grid {
            Limit::Side.check(side as u64)?;
        }
        let damaged = Box::new(chunk.fault("its compressed voxels do not fill its size exactly"));
        Ok(Self {
            size,
            data: Data::Grid { size: grid.map(|side| side as usize), stream: chunk.rest(), damaged },
        })
    }

    /// How much work unpacking takes, in cells.
    pub(super) fn compressed_cells(&self) -> u64 {
        match self.data {
            Data::List(_) => 0,
            Data::Grid { size: [x, y, z], .. } => (x as u64).max(MIN_ROW_CELLS) * y as u64 * z as u64,
        }
    }

    pub(super) fn survey(&self) -> Result<Survey, ReadError> {
        let reach = match self.data {
            Data::List(_) => self.size.map(|side| side.min(256) as usize),
            Data::Grid { size, .. } => size,
        };
        let [across, deep, high] = reach.map(|side| side.div_ceil(8));
        let mut occupied = vec![0_u64; (across * deep * high).div_ceil(64)];
        let mut occupy = |[x, y, z]: [usize; 3]| {
            let brick = (z / 8 * deep + y / 8) * across + x / 8;
            occupied[brick / 64] |= 1 << (brick % 64);
        };
        let mut survey = Survey::default();
        match self.data {
            Data::List(voxels) => {
                voxels.iter().filter(|voxel| self.keeps(voxel)).for_each(|&[x, y, z, _]| {
                    survey.voxels += 1;
                    survey.bounds.include([x, y, z].map(i64::from));
                    occupy([x, y, z].map(usize::from));
                })
            }
            Data::Grid { .. } => self.for_each_row(|[y, z], row| {
                let count: u32 = row.iter().map(|&index| u32::from(index != 0)).sum();
                if count == 0 {
                    return;
                }
                survey.voxels += u64::from(count);
                let ends =
                    [row.iter().position(|&index| index != 0), row.iter().rposition(|&index| index != 0)];
                ends.into_iter().flatten().for_each(|x| survey.bounds.include([x, y, z].map(|c| c as i64)));
                let (bricks, tail) = row.as_chunks::<8>();
                (0..bricks.len()).filter(|&i| bricks[i] != [0; 8]).for_each(|i| occupy([8 * i, y, z]));
                if tail.iter().any(|&index| index != 0) {
                    occupy([row.len() - 1, y, z]);
                }
            })?,
        }
        survey.bricks = occupied.iter().map(|word| u64::from(word.count_ones())).sum();
        Ok(survey)
    }

    pub(super) fn unpack(&self) -> Result<Voxels<'a>, ReadError> {
        if let Data::List(voxels) = self.data {
            let kept = || voxels.iter().copied().filter(|voxel| self.keeps(voxel));
            return Ok(Voxels::List(if kept().count() == voxels.len() {
                voxels.into()
            } else {
                kept().collect()
            }));
        }
        let (mut runs, mut indices) = (Vec::new(), Vec::new());
        self.for_each_row(|[y, z], row| {
            let mut x = 0;
            for run in row.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
                if run[0] != 0 {
                    runs.push(([x, y, z].map(|c| c as u16), run.len() as u16));
                    indices.extend_from_slice(run);
                }
                x += run.len();
            }
        })?;
        Ok(Voxels::Runs { runs, indices })
    }

    /// Whether a listed voxel is solid and within the model's size.
    fn keeps(&self, &[x, y, z, index]: &[u8; 4]) -> bool {
        let [width, depth, height] = self.size;
        index != 0 && i32::from(x) < width && i32::from(y) < depth && i32::from(z) < height
    }

    /// Visits the part of each of a grid's rows that lies within the model's size, with its y and z.
    fn for_each_row(&self, mut visit: impl FnMut([usize; 2], &[u8])) -> Result<(), ReadError> {
        let Data::Grid { size: [width, depth, height], stream, ref damaged } = self.data else {
            return Ok(());
        };
        if width == 0 {
            return Ok(());
        }
        let kept = self.size.map(|side| side as usize);
        let mut decoder = ZlibDecoder::new(stream);
        let rows = depth * height;
        let batch_rows = BATCH_BYTES.div_ceil(width);
        let mut buffer = vec![0; batch_rows.min(rows) * width];
        for first in (0..rows).step_by(batch_rows) {
            let batch = &mut buffer[..batch_rows.min(rows - first) * width];
            decoder.read_exact(batch).map_err(|_| (**damaged).clone())?;
            for (number, row) in (first..).zip(batch.chunks_exact(width)) {
                let (y, z) = (number % depth, number / depth);
                if y < kept[1] && z < kept[2] {
                    visit([y, z], &row[..width.min(kept[0])]);
                }
            }
        }
        // Teardown's streams have no end marker, so running dry here is normal. More cells are not, nor is a
        // remainder that could be a whole chunk.
        let goes_on = matches!(decoder.read(&mut [0]), Ok(1)) || decoder.get_ref().len() >= HEADER_BYTES;
        if goes_on { Err((**damaged).clone()) } else { Ok(()) }
    }
}

impl Voxels<'_> {
    /// Visits each solid voxel within the model's size, with its palette index.
    pub(super) fn for_each(&self, mut visit: impl FnMut([i64; 3], u8)) {
        match self {
            Self::List(voxels) => {
                voxels.iter().for_each(|&[x, y, z, index]| visit([x, y, z].map(i64::from), index));
            }
            Self::Runs { runs, indices } => {
                let mut indices = indices.iter();
                for &(first, length) in runs {
                    let [x, y, z] = first.map(i64::from);
                    (x..x + i64::from(length))
                        .zip(&mut indices)
                        .for_each(|(x, &index)| visit([x, y, z], index));
                }
            }
        }
    }
}

pub(super) fn read_size(chunk: &mut Chunk<'_>) -> Result<[i32; 3], ReadError> {
    let size = [chunk.int()?, chunk.int()?, chunk.int()?];
    if size.iter().any(|&side| side < 0) {
        return Err(chunk.fault(format!("the size {size:?} is negative")));
    }
    Ok(size)
}
