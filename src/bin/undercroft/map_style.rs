//! The options that say how a Tiled map looks.

use crate::{Failure, console};
use clap::Args;
use std::fs;
use std::path::{self, Path, PathBuf};
use undercroft::export::{Art, TmxStyle};
use undercroft::{Content, Size};

#[derive(Args)]
pub struct MapStyle {
    /// For a Tiled map: a tileset of your own (.tsx), whose pictures are matched to rows by `name`
    #[arg(long, value_name = "FILE")]
    tileset: Option<PathBuf>,
    /// For a Tiled map: the pixels of a cell, such as 16x16 [default: the tileset's, or 9x14]
    #[arg(long, value_name = "SIZE")]
    tile_size: Option<Size>,
}

impl MapStyle {
    pub fn is_given(&self) -> bool {
        self.tileset.is_some() || self.tile_size.is_some()
    }

    /// The style of maps that go in a folder. `own_image` is where their own tileset will be written.
    pub fn open(
        &self,
        content: &Content,
        folder: &Path,
        own_image: Option<&Path>,
    ) -> Result<TmxStyle, Failure> {
        let Some(file) = &self.tileset else {
            return TmxStyle::new(self.tile_size, None).map_err(Failure::usage);
        };
        let blame = |why: &dyn std::fmt::Display| format!("{}: {why}", file.display());
        let text = fs::read_to_string(file).map_err(|why| Failure::usage(blame(&why)))?;
        let mut art = Art::read(&text).map_err(|why| Failure::found(blame(&why)))?;

        let home = path::absolute(file)?.with_file_name("");
        let folder = path::absolute(Path::new(".").join(folder))?;
        let mut is_in_the_way = false;
        art.move_images(|source| {
            let image = home.join(source);
            let is_it = |own| same_file::is_same_file(own, &image).unwrap_or(false);
            is_in_the_way |= own_image.is_some_and(is_it);
            let relative = pathdiff::diff_paths(&image, &folder).unwrap_or(image);
            relative.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
        });
        if is_in_the_way {
            let failure = Failure::usage(blame(&"its picture would be written over"));
            return Err(failure.with_mend("give the map another name"));
        }
        let unknown = art.unknown_names(content);
        if !unknown.is_empty() {
            let why = format!("no tile, item or monster is named {}", unknown.join(", "));
            console::tell(format!("warning: {}", blame(&why)));
        }
        TmxStyle::new(self.tile_size, Some(art)).map_err(Failure::usage)
    }
}
