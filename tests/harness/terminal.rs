//! A command on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use super::Repo;
#[cfg(unix)]
use super::pty::attach;

/// Only a hang takes this long.
const DEADLINE: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    shown: String,
    /// How much of `shown` earlier waits have used up.
    seen: usize,
}

impl Repo {
    pub fn on_terminal(&self, git_args: &[&str]) -> Terminal {
        let mut command = self.command("git", git_args);
        let keyboard = attach(command.env("TERM", "xterm"));
        Terminal {
            child: command.spawn().unwrap(),
            screen: watch(keyboard.try_clone().unwrap()),
            keyboard,
            shown: String::new(),
            seen: 0,
        }
    }
}

#[cfg(windows)]
fn attach(_: &mut std::process::Command) -> File {
    panic!("this test needs a Unix terminal, so Windows must ignore it");
}

/// All that appears on the screen, until the program's end of the terminal closes.
fn watch(mut terminal: File) -> Receiver<Vec<u8>> {
    let (sender, screen) = channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = terminal.read(&mut buffer) {
            // A test that has stopped listening has failed already.
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    screen
}

impl Terminal {
    /// Waits for a prompt, and types a line.
    #[track_caller]
    pub fn answer(self, prompt: &str, line: &str) -> Terminal {
        self.press(prompt, &format!("{line}\n"))
    }

    #[track_caller]
    pub fn press(mut self, prompt: &str, keys: &str) -> Terminal {
        while !self.shown[self.seen..].contains(prompt) {
            assert!(
                self.read_more(),
                "it ended without asking {prompt:?}:\n{}",
                self.shown
            );
        }
        self.seen = self.shown.len();
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Whether it succeeded, and all that was on the screen.
    pub fn finish(mut self) -> (bool, String) {
        while self.read_more() {}
        (self.child.wait().unwrap().success(), self.shown)
    }

    fn read_more(&mut self) -> bool {
        match self.screen.recv_timeout(DEADLINE) {
            Ok(bytes) => self.shown += &String::from_utf8_lossy(&bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                let _ = self.child.kill();
                panic!("it hangs:\n{}", self.shown);
            }
        }
        true
    }
}
