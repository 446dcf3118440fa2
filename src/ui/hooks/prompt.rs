//! A question on the terminal from a hook, whose stdin is not one. Only `hooks install --prompt` leads here.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// An agent may have inherited a terminal that nobody watches.
pub const PATIENCE: Duration = Duration::from_secs(10);

pub struct Terminal {
    lines: Receiver<String>,
}

impl Terminal {
    pub fn open() -> Option<Terminal> {
        let device = std::io::stderr()
            .is_terminal()
            .then(|| File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" }))?
            .ok()?;
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(device)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Some(Terminal { lines })
    }

    pub fn ask(&self, question: &str, patience: Duration) -> Option<String> {
        let _ = write!(std::io::stderr(), "{question} ");
        let answer = self.lines.recv_timeout(patience).ok();
        if answer.is_none() {
            let _ = writeln!(std::io::stderr());
        }
        answer.map(|line| line.trim().to_owned())
    }
}
