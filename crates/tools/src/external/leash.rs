//! Ties a program, and every process that it starts, to Levelwright's own life.
//!
//! No handler runs when Levelwright is killed, so the system has to do the ending.

use std::io;
use std::process::{Child, Command};

/// Dropping the leash ends the program and all that it started.
#[cfg(unix)]
pub(super) struct Leash {
    /// This shell leads the program's process group, and kills that group when its input closes. The system closes
    /// that input however Levelwright ends.
    watchdog: Child,
}

#[cfg(unix)]
impl Leash {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).current_dir("/").process_group(0);
        let leash =
            Self { watchdog: watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()? };
        let child = command.process_group(leash.watchdog.id().cast_signed()).spawn()?;
        Ok((leash, child))
    }
}

#[cfg(unix)]
impl Drop for Leash {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input first.
        let _has_ended_already = self.watchdog.wait();
    }
}

/// Dropping the leash ends the program and all that it started.
#[cfg(windows)]
pub(super) struct Leash {
    /// The system kills a job's processes when its last handle closes, however Levelwright ends.
    _job: win32job::Job,
}

#[cfg(windows)]
impl Leash {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        // The editor has no console, so Windows would open one for each program.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);

        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close());
        let (job, mut child) = (job.map_err(io::Error::other)?, command.spawn()?);
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
            let _has_ended_already = child.kill();
            return Err(io::Error::other(error));
        }
        Ok((Self { _job: job }, child))
    }
}
