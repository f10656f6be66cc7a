//! The bytes of a run file: one line that names the format, and then checksummed records.

use super::RunError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Range;

const MAGIC: &str = "undercroft run ";
const RUN_FORMAT: u32 = 1;
const HEADER: usize = 22;
/// The most that one record may unpack to.
const MOST_BYTES: usize = 256 << 20;

/// What a record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Head = b'H' as isize,
    /// Commands, each with its frame.
    Steps = b'S' as isize,
    /// The scene that the commands so far have led to.
    Scene = b'P' as isize,
    /// A scene that no command led to, such as one after an undo. It counts as a step.
    Cut = b'C' as isize,
    /// A floor as it was left.
    Floor = b'F' as isize,
}

/// What a record is, and how far the run had got at its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub kind: Kind,
    pub depth: u8,
    pub step: u32,
    pub turn: u32,
}

/// A record within the bytes of a file.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub label: Label,
    pub packed: Range<usize>,
}

/// Whether some bytes begin as a run file does.
pub fn is_run_file(start: &[u8]) -> bool {
    start.starts_with(MAGIC.as_bytes())
}

pub(super) fn first_line() -> Vec<u8> {
    format!("{MAGIC}{RUN_FORMAT}\n").into_bytes()
}

/// Adds a record to some bytes. Call it inside `Content::naming`.
pub(super) fn write(bytes: &mut Vec<u8>, label: Label, value: &impl Serialize) {
    let packed = miniz_oxide::deflate::compress_to_vec(
        &serde_json::to_vec(value).expect("every key is a string"),
        2,
    );
    let start = bytes.len();
    bytes.extend([label.kind as u8, label.depth]);
    bytes.extend(
        [label.step, label.turn, packed.len() as u32, crc32fast::hash(&packed)]
            .into_iter()
            .flat_map(u32::to_le_bytes),
    );
    bytes.extend(crc32fast::hash(&bytes[start..]).to_le_bytes());
    bytes.extend(packed);
}

/// The whole records of a file. The end of one that was cut short is left out.
pub(super) fn index(bytes: &[u8]) -> Result<Vec<Record>, RunError> {
    let line = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .next()
        .filter(|line| is_run_file(line))
        .ok_or(RunError::Foreign)?;
    let damaged = |at, why: &str| RunError::Damaged { at, why: why.into() };
    match String::from_utf8_lossy(&line[MAGIC.len()..]).trim_end_matches('\n').parse() {
        Ok(RUN_FORMAT) => {}
        Ok(newer @ RUN_FORMAT..) => return Err(RunError::Newer(newer)),
        _ => return Err(damaged(0, "its first line was changed; was it copied as text?")),
    }
    let (mut records, mut at) = (Vec::new(), line.len());
    // After a power cut, what was not yet written may read as zeros.
    while let Some(header) =
        bytes.get(at..at + HEADER).filter(|_| bytes[at..].iter().any(|&byte| byte != 0))
    {
        let [step, turn, len, sum, own_sum] = [2, 6, 10, 14, 18]
            .map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|nth| header[at + nth])));
        let kind = [Kind::Head, Kind::Steps, Kind::Scene, Kind::Cut, Kind::Floor]
            .into_iter()
            .find(|&kind| kind as u8 == header[0]);
        let kind = kind
            .filter(|_| crc32fast::hash(&header[..HEADER - 4]) == own_sum)
            .ok_or(damaged(at, "a record's header is wrong"))?;
        let packed = at + HEADER..(at + HEADER).saturating_add(len as usize);
        match bytes.get(packed.clone()).map(crc32fast::hash) {
            None => break,
            Some(found) if found != sum => {
                return Err(damaged(at, "a record does not match its checksum"));
            }
            Some(_) => at = packed.end,
        }
        records.push(Record { label: Label { kind, depth: header[1], step, turn }, packed });
    }
    Ok(records)
}

impl Record {
    pub fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>, RunError> {
        miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes[self.packed.clone()], MOST_BYTES)
            .map_err(|why| self.damaged(why))
    }

    /// Call it inside `Content::naming`.
    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, RunError> {
        serde_json::from_slice(&self.unpack(bytes)?).map_err(|why| self.damaged(why))
    }

    pub fn damaged(&self, why: impl ToString) -> RunError {
        RunError::Damaged { at: self.packed.start - HEADER, why: why.to_string() }
    }

    pub fn is_snapshot(&self) -> bool {
        matches!(self.label.kind, Kind::Scene | Kind::Cut)
    }
}
