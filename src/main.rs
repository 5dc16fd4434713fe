//! Starts the command line, or the editor when there is no command.

use std::process::ExitCode;

use levelwright_cli as cli;
use levelwright_cli::Outcome;

fn main() -> ExitCode {
    match cli::run() {
        Outcome::Exit(code) => code,
        #[cfg(feature = "editor")]
        Outcome::OpenEditor(project) => match levelwright_editor::run(project.as_deref()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => cli::fail(&error),
        },
        #[cfg(not(feature = "editor"))]
        Outcome::OpenEditor(_) => cli::fail(&"this build has no editor; `levelwright --help` lists its commands"),
    }
}
