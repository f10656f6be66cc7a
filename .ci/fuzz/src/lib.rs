//! What the fuzz targets share.

use std::hint::black_box;
use undercroft::run::World;
use undercroft::sim::{Command, Game, LevelSource};
use undercroft::{Level, export, proof};

const FIRST_LINE: &[u8] = b"undercroft run 1\n";
/// A record's kind, depth, step and turn. Its length and two checksums follow.
const LABEL: usize = 10;

/// Does to a level from a file what the commands would.
pub fn use_level(level: Level) {
    black_box(level.to_string());
    black_box(export::json(&level)).ok();
    if let Ok(steps) = level.walkthrough() {
        proof::replay(&level, &steps).ok();
    }
    pass_time(&mut Game::new(World::from(level.clone()), level));
}

/// Plays a few turns.
pub fn pass_time(game: &mut Game<impl LevelSource>) {
    for command in [Command::Search, Command::Take, Command::Rest] {
        game.play(command).ok();
    }
}

/// A run file as text: for each record a line of `KIND DEPTH STEP TURN JSON`.
pub fn unpack_run(bytes: &[u8]) -> Option<String> {
    let mut rest = bytes.strip_prefix(FIRST_LINE)?;
    let mut text = String::new();
    while let Some((header, tail)) = rest.split_first_chunk::<{ LABEL + 12 }>() {
        let [step, turn, len] =
            [2, 6, LABEL].map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|nth| header[at + nth])));
        let (packed, tail) = tail.split_at_checked(len as usize)?;
        let json = String::from_utf8(miniz_oxide::inflate::decompress_to_vec(packed).ok()?).ok()?;
        text += &format!("{} {} {step} {turn} {json}\n", header[0] as char, header[1]);
        rest = tail;
    }
    Some(text)
}

/// The other way round from [`unpack_run`].
pub fn pack_run(text: &str) -> Option<Vec<u8>> {
    let mut bytes = FIRST_LINE.to_vec();
    for line in text.lines() {
        let [kind, depth, step, turn, json] = Vec::from_iter(line.splitn(5, ' '))[..] else {
            return None;
        };
        let packed = miniz_oxide::deflate::compress_to_vec(json.as_bytes(), 0);
        let mut header = vec![kind.bytes().next()?, depth.parse().ok()?];
        let words =
            [step.parse().ok()?, turn.parse().ok()?, packed.len() as u32, crc32fast::hash(&packed)];
        header.extend(words.into_iter().flat_map(u32::to_le_bytes));
        header.extend(crc32fast::hash(&header).to_le_bytes());
        bytes.extend(header.into_iter().chain(packed));
    }
    Some(bytes)
}
