//! The editor as a Windows application, which opens no console. `levelwright` itself needs one for its commands.

#![windows_subsystem = "windows"]

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let project = std::env::args_os().nth(1).map(PathBuf::from);
    match levelwright_editor::run(project.as_deref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            levelwright_editor::show_error(&error);
            ExitCode::FAILURE
        }
    }
}
