//! Reads a transcript line by line, in little memory, from where the last reading stopped.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::json;
use super::unpack::Unpacked;
use crate::base::text::stable_digest;

/// A longer line is passed over. This leaves room for a message with a few screenshots.
const MAX_LINE_BYTES: usize = 6 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// So many bytes before a bookmark must be as they were, or the file counts as rewritten.
const SEAM_BYTES: u64 = 1024;
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How far a file has been read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: u64,
    lines: u64,
    seam: u64,
    /// The size of the whole file then.
    size: u64,
}

pub enum Line<'a> {
    Whole { number: u64, bytes: &'a [u8] },
    TooLong,
}

impl Bookmark {
    /// Whether a file that has changed has only grown. A compressed one is always read from its start.
    pub fn still_holds(&self, path: &Path) -> Result<bool> {
        let has_grown = path.metadata()?.len() > self.size;
        Ok(has_grown && !is_compressed(path) && seam(path, self.offset)? == self.seam)
    }
}

/// Gives `each` the lines after a bookmark, and returns the new one. A last line that is still
/// being written is left for the next reading.
pub fn read(
    path: &Path,
    from: Bookmark,
    mut each: impl FnMut(Line<'_>) -> ControlFlow<()>,
) -> Result<Bookmark> {
    let mut reader = open(path, from.offset)?;
    let mut bookmark = Bookmark {
        size: path.metadata()?.len(),
        ..from
    };
    let mut line = Vec::new();
    loop {
        let (length, is_ended) = next_line(&mut reader, &mut line)?;
        let is_kept = length <= MAX_LINE_BYTES;
        let bytes = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
        let is_whole = is_ended || is_kept && !bytes.is_empty() && json::values_in(bytes).is_ok();
        if !is_whole {
            break;
        }
        let number = bookmark.lines + 1;
        bookmark.offset += length as u64;
        bookmark.lines += u64::from(is_ended);
        let flow = match bytes.trim_ascii() {
            _ if !is_kept => each(Line::TooLong),
            [] => ControlFlow::Continue(()),
            bytes => each(Line::Whole { number, bytes }),
        };
        if flow.is_break() {
            break;
        }
    }
    if !is_compressed(path) {
        bookmark.seam = seam(path, bookmark.offset)?;
    }
    Ok(bookmark)
}

/// A file's text from an offset on, unpacked if it is compressed.
pub fn open(path: &Path, offset: u64) -> Result<impl BufRead + use<>> {
    let mut file = File::open(path)?;
    let source: Box<dyn Read> = if is_compressed(path) {
        Box::new(Unpacked::of(file)?)
    } else {
        file.seek(SeekFrom::Start(offset))?;
        Box::new(file)
    };
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    let opening = reader.fill_buf()?;
    if offset == 0
        && matches!(
            opening,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..]
        )
    {
        bail!("it is in UTF-16, and agents write UTF-8");
    }
    Ok(reader)
}

/// Reads a line, and keeps it unless it is too long. Returns its length, and whether it ended.
fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> Result<(usize, bool)> {
    line.clear();
    let mut length = 0;
    loop {
        let buffer = reader.fill_buf()?;
        let end = memchr::memchr(b'\n', buffer);
        let taken = end.map_or(buffer.len(), |end| end + 1);
        length += taken;
        if length <= MAX_LINE_BYTES {
            line.extend_from_slice(&buffer[..taken]);
        }
        reader.consume(taken);
        if end.is_some() || taken == 0 {
            return Ok((length, end.is_some()));
        }
    }
}

fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "zst")
}

fn seam(path: &Path, offset: u64) -> Result<u64> {
    let start = offset.saturating_sub(SEAM_BYTES);
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(offset - start).read_to_end(&mut bytes)?;
    Ok(stable_digest(&[&bytes]))
}
