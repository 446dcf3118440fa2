//! A question on the terminal from a hook, whose stdin is not one. Only `hooks install --prompt`
//! leads here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::base::text::yes_or_no;

/// An agent may have inherited a terminal that nobody watches.
const PATIENCE: Duration = Duration::from_secs(10);
const DEVICE: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };

pub struct Terminal {
    lines: Receiver<String>,
}

impl Terminal {
    /// `None` if there is nobody to ask.
    pub fn open() -> Option<Terminal> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let device = match File::open(DEVICE) {
            Ok(device) => device,
            Err(error) => {
                log::warn!("cannot ask on {DEVICE}: {error}");
                return None;
            }
        };
        // A read cannot time out, so a thread waits for it.
        let (sender, lines) = channel();
        std::thread::spawn(move || forward_lines(device, &sender));
        Some(Terminal { lines })
    }

    /// Without an answer in time, it is no.
    pub fn confirm(&self, question: &str) -> bool {
        while let Some(answer) = self.ask(&format!("{question} [y/N]"), PATIENCE) {
            if let Some(answer) = yes_or_no(&answer) {
                return answer;
            }
            let _ = writeln!(io::stderr(), "Please answer y or n.");
        }
        false
    }

    /// `None` if no answer comes in time, as when the question could not be shown.
    pub fn ask(&self, question: &str, patience: Duration) -> Option<String> {
        let _ = write!(io::stderr(), "{question} ");
        let Ok(line) = self.lines.recv_timeout(patience) else {
            let _ = writeln!(io::stderr());
            return None;
        };
        Some(line.trim().to_owned())
    }
}

fn forward_lines(device: File, sender: &Sender<String>) {
    for line in BufReader::new(device).lines() {
        let Ok(line) = line else { return };
        if sender.send(line).is_err() {
            return;
        }
    }
}
