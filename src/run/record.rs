//! The bytes of a run file: one line that names the format, and then checksummed records.

use super::{Damage, RunError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Range;

const MAGIC: &str = "undercroft run ";
const RUN_FORMAT: u32 = 2;
/// The length of a record's header, and of the part of it that its own checksum covers.
const HEADER: usize = 22;
const CHECKED: usize = 18;
/// The most that one record may unpack to.
const MOST_BYTES: usize = 256 << 20;
/// Of 0 to 10. More saves little, and the player would feel the wait.
const COMPRESSION: u8 = 2;

/// What a record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum RecordKind {
    Head = b'H',
    /// Commands, each with its frame.
    Steps = b'S',
    /// The scene that the commands so far have led to.
    Scene = b'P',
    /// A scene that no command led to, such as one after an undo. It counts as a step.
    Cut = b'C',
    /// A floor as it was left.
    Floor = b'F',
}

const KINDS: [RecordKind; 5] =
    [RecordKind::Head, RecordKind::Steps, RecordKind::Scene, RecordKind::Cut, RecordKind::Floor];

/// What a record is, and how far the run had got at its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub kind: RecordKind,
    /// On the trunk; 0 in a branch.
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

/// The records of a file, as far as they can be read.
pub(super) struct Index {
    pub records: Vec<Record>,
    /// What ends them, if that is not the end of the file.
    pub damage: Option<Damage>,
}

/// Finds the records of a file. A last one that was cut short is left out.
pub(super) fn index(bytes: &[u8]) -> Result<Index, RunError> {
    let mut at = read_first_line(bytes)?;
    let mut records = Vec::new();
    loop {
        match record_at(bytes, at) {
            Ok(Some(record)) => {
                at = record.packed.end;
                records.push(record);
            }
            Ok(None) => return Ok(Index { records, damage: None }),
            Err(cause) => {
                let damage = Damage { at, cause: cause.into() };
                if !is_unfinished_write(&bytes[at..]) {
                    return Err(damage.into());
                }
                return Ok(Index { records, damage: Some(damage) });
            }
        }
    }
}

/// Whether some bytes begin as a run file does.
pub fn is_run_file(start: &[u8]) -> bool {
    start.starts_with(MAGIC.as_bytes())
}

pub(super) fn first_line() -> Vec<u8> {
    format!("{MAGIC}{RUN_FORMAT}\n").into_bytes()
}

/// Checks the format, and gives the length of the line that names it.
fn read_first_line(bytes: &[u8]) -> Result<usize, RunError> {
    if !is_run_file(bytes) {
        return Err(RunError::Foreign);
    }
    let line = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(bytes);
    let format = String::from_utf8_lossy(&line[MAGIC.len()..]);
    match format.trim_end_matches('\n').parse() {
        Ok(1..=RUN_FORMAT) => Ok(line.len()),
        Ok(newer) if newer > RUN_FORMAT => Err(RunError::Newer(newer)),
        _ => {
            let cause = "its first line was changed; was it copied as text?".into();
            Err(Damage { at: 0, cause }.into())
        }
    }
}

/// The record that starts at a byte, or none if the file ends before the record does.
fn record_at(bytes: &[u8], at: usize) -> Result<Option<Record>, &'static str> {
    let Some(header) = bytes.get(at..at + HEADER) else { return Ok(None) };
    let number = |at: usize| u32::from_le_bytes(std::array::from_fn(|nth| header[at + nth]));
    let kind = match KINDS.into_iter().find(|&kind| kind as u8 == header[0]) {
        Some(kind) if crc32fast::hash(&header[..CHECKED]) == number(CHECKED) => kind,
        _ => return Err("a record's header is wrong"),
    };
    let label = Label { kind, depth: header[1], step: number(2), turn: number(6) };
    let length = number(10) as usize;
    let checksum = number(14);

    let packed = at + HEADER..(at + HEADER).saturating_add(length);
    let Some(body) = bytes.get(packed.clone()) else { return Ok(None) };
    if crc32fast::hash(body) != checksum {
        return Err("a record does not match its checksum");
    }
    Ok(Some(Record { label, packed }))
}

/// Whether the rest of a file, from a bad record on, is what a power cut leaves: blocks that never
/// reached the disk and so read as zeros, or an end with no good record in it.
fn is_unfinished_write(rest: &[u8]) -> bool {
    const HOLE: [u8; 64] = [0; 64];
    let has_hole = rest.windows(HOLE.len()).any(|window| window == HOLE);
    let starts_record = |at| matches!(record_at(rest, at), Ok(Some(_)));
    has_hole || !(1..rest.len()).any(starts_record)
}

/// Adds a record to some bytes. Call it inside `Content::naming`.
pub(super) fn write(bytes: &mut Vec<u8>, label: Label, value: &impl Serialize) {
    let json = serde_json::to_vec(value).expect("every key is a string");
    let packed = miniz_oxide::deflate::compress_to_vec(&json, COMPRESSION);
    let start = bytes.len();
    bytes.extend([label.kind as u8, label.depth]);
    for number in [label.step, label.turn, packed.len() as u32, crc32fast::hash(&packed)] {
        bytes.extend(number.to_le_bytes());
    }
    let header_checksum = crc32fast::hash(&bytes[start..]);
    bytes.extend(header_checksum.to_le_bytes());
    bytes.extend(packed);
}

impl Record {
    pub fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>, RunError> {
        miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes[self.packed.clone()], MOST_BYTES)
            .map_err(|cause| self.damaged(cause))
    }

    /// Call it inside `Content::naming`.
    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, RunError> {
        serde_json::from_slice(&self.unpack(bytes)?).map_err(|cause| self.damaged(cause))
    }

    /// The byte at which it begins.
    pub fn start(&self) -> usize {
        self.packed.start - HEADER
    }

    pub fn damaged(&self, cause: impl ToString) -> RunError {
        Damage { at: self.start(), cause: cause.to_string() }.into()
    }

    pub fn is_snapshot(&self) -> bool {
        matches!(self.label.kind, RecordKind::Scene | RecordKind::Cut)
    }
}
