//! Reads a Zstandard file, which may be several frames in a row.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

type Frame = StreamingDecoder<BufReader<File>, FrameDecoder>;

/// It has no frame once the file has ended.
pub struct Unpacked(Option<Frame>);

impl Unpacked {
    pub fn of(file: File) -> io::Result<Unpacked> {
        next_frame(BufReader::new(file)).map(Unpacked)
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut frame) = self.0.take() {
            let read = frame.read(buffer).map_err(damaged)?;
            if read > 0 || buffer.is_empty() {
                self.0 = Some(frame);
                return Ok(read);
            }
            self.0 = next_frame(frame.into_inner())?;
        }
        Ok(0)
    }
}

fn next_frame(mut file: BufReader<File>) -> io::Result<Option<Frame>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    StreamingDecoder::new(file).map(Some).map_err(damaged)
}

/// The decoder's own messages are its internal state.
fn damaged(cause: impl std::fmt::Display) -> io::Error {
    log::debug!("cannot unpack a transcript: {cause}");
    io::Error::new(
        ErrorKind::InvalidData,
        "it is cut off, or is not valid Zstandard",
    )
}
