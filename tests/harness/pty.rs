//! The pseudo-terminals of Unix.

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::{Mode, OFlags};
use rustix::pty;

/// Gives a command a new terminal, and returns the user's end of it.
pub fn attach(command: &mut Command) -> File {
    let (keyboard, device) = open_terminal();
    command
        .stdin(device.try_clone().unwrap())
        .stdout(device.try_clone().unwrap())
        .stderr(device);
    // SAFETY: it makes only system calls, with no allocation or lock between fork and exec.
    unsafe {
        command.pre_exec(become_foreground);
    }
    keyboard
}

/// The user's end of a new terminal, and the program's.
fn open_terminal() -> (File, File) {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    // `openpt` opens the same device, but on macOS it cannot keep other tests' children from
    // inheriting it.
    let ours = rustix::fs::open("/dev/ptmx", flags, Mode::empty()).unwrap();
    pty::grantpt(&ours).unwrap();
    pty::unlockpt(&ours).unwrap();
    let name = pty::ptsname(&ours, Vec::new()).unwrap();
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
