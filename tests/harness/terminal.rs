//! A command on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};

use super::Repo;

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
        let master =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::grantpt(&master)
            .and_then(|()| pty::unlockpt(&master))
            .unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let device = File::from(rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap());
        let mut command = self.command("git", git_args);
        command
            .env("TERM", "xterm")
            .stdin(device.try_clone().unwrap())
            .stdout(device.try_clone().unwrap())
            .stderr(device);
        // SAFETY: two system calls, with no allocation or lock between fork and exec.
        unsafe {
            command.pre_exec(|| {
                rustix::process::setsid()?;
                Ok(rustix::process::ioctl_tiocsctty(
                    std::os::fd::BorrowedFd::borrow_raw(0),
                )?)
            });
        }
        let (keyboard, (sender, screen)) = (File::from(master), channel());
        let mut output = keyboard.try_clone().unwrap();
        let child = command.spawn().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Terminal {
            child,
            keyboard,
            screen,
            shown: String::new(),
            seen: 0,
        }
    }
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
