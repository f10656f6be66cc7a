//! The stored form of a level's sectors.

use crate::content::InputError;
use crate::grid::{Pos, Rect, Regions, Size};
use crate::level::{Sector, Sectors, ZoneId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredSector {
    #[serde(skip_deserializing)]
    id: usize,
    pub zone: ZoneId,
    pub secret: bool,
    #[serde(skip_deserializing)]
    pub outline: Vec<Pos>,
    /// Its cells, as `[x, y, length]` along rows.
    pub(super) runs: Vec<[i32; 3]>,
}

impl Sectors {
    /// The same cells give the same runs and outlines, however their regions were put together.
    pub(super) fn stored(&self) -> Vec<StoredSector> {
        let mut runs = vec![Vec::new(); self.list.len()];
        self.regions.split(self.regions.cells(), |strip, sector| {
            runs[sector].extend(strip.spans().map(|span| [span.start.x, span.start.y, span.len]));
        });
        let shapes = self.regions.outlines().into_iter().zip(runs);
        let mut stored = Vec::new();
        for (&Sector { zone, secret }, (outline, runs)) in self.list.iter().zip(shapes) {
            let outline = from_top_left(outline);
            stored.push(StoredSector {
                id: stored.len(),
                zone,
                secret,
                outline,
                runs: joined(runs),
            });
        }
        stored
    }

    /// None if none are stored.
    pub(super) fn restore(
        size: Size,
        stored: &[StoredSector],
    ) -> Result<Option<Sectors>, InputError> {
        if stored.is_empty() {
            return Ok(None);
        }
        let rect = |&[x, y, length]: &[i32; 3]| Rect::new(Pos::new(x, y), Size::new(length, 1));
        let rects = stored.iter().map(|sector| sector.runs.iter().map(rect).collect());
        let regions = Regions::of_rects(size, rects);
        if let Some(id) = regions.sizes().iter().position(|&cells| cells == 0) {
            let cause = format!("sector {id} has no cell of its own");
            return Err(InputError::new(cause, "give it one in `runs`, or take it out"));
        }
        let list = stored.iter().map(|sector| Sector { zone: sector.zone, secret: sector.secret });
        Ok(Some(Sectors { regions, list: list.collect() }))
    }
}

/// Sectors with the same cells are equal, however their regions were put together.
impl PartialEq for Sectors {
    fn eq(&self, other: &Sectors) -> bool {
        let cells = || self.regions.cells().cells();
        self.list == other.list
            && cells().eq(other.regions.cells().cells())
            && cells().all(|pos| self.regions.at(pos) == other.regions.at(pos))
    }
}

fn from_top_left(mut corners: Vec<Pos>) -> Vec<Pos> {
    let first = (0..corners.len()).min_by_key(|&nth| (corners[nth].y, corners[nth].x));
    corners.rotate_left(first.unwrap_or(0));
    corners
}

/// Runs in reading order, with those that touch made one.
fn joined(mut runs: Vec<[i32; 3]>) -> Vec<[i32; 3]> {
    runs.sort_unstable_by_key(|&[x, y, _]| (y, x));
    let mut joined: Vec<[i32; 3]> = Vec::with_capacity(runs.len());
    for [x, y, length] in runs {
        match joined.last_mut() {
            Some([start, row, total]) if *row == y && *start + *total == x => *total += length,
            _ => joined.push([x, y, length]),
        }
    }
    joined
}
