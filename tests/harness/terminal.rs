//! A command on a real pseudo-terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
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
        let (keyboard, device) = open_terminal();
        let mut command = self.command("git", git_args);
        command
            .env("TERM", "xterm")
            .stdin(device.try_clone().unwrap())
            .stdout(device.try_clone().unwrap())
            .stderr(device);
        // SAFETY: it makes only system calls, with no allocation or lock between fork and exec.
        unsafe {
            command.pre_exec(become_foreground);
        }
        Terminal {
            child: command.spawn().unwrap(),
            screen: watch(keyboard.try_clone().unwrap()),
            keyboard,
            shown: String::new(),
            seen: 0,
        }
    }
}

/// The user's end of a new terminal, and the program's.
fn open_terminal() -> (File, File) {
    let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&ours).unwrap();
    pty::unlockpt(&ours).unwrap();
    let name = pty::ptsname(&ours, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(name, flags, Mode::empty()).unwrap();
    (ours.into(), theirs.into())
}

/// Makes the child what a command typed at a shell is: in charge of the terminal on its stdin, and
/// ended by Ctrl-C. A shell starts a background job with SIGINT ignored, and children inherit that.
fn become_foreground() -> io::Result<()> {
    rustix::process::setsid()?;
    // SAFETY: stdin stays open until exec.
    rustix::process::ioctl_tiocsctty(unsafe { BorrowedFd::borrow_raw(0) })?;
    // SAFETY: the default action is no handler of ours.
    if unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) } == libc::SIG_ERR {
        return Err(io::Error::last_os_error());
    }
    Ok(())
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
