//! Runs a studio's own program: with the user's consent, in a pool of processes, and behind a cache of its answers.

mod cache;
mod code;
mod connect;
mod consent;
mod home;
mod host;
mod leash;
mod log;
mod pool;
mod process;

pub use self::connect::{Connected, connect, current_description, saved_at, up_to_date};
pub use self::consent::{allow_everything, is_allowed, remember_consent};
pub use self::home::use_home;
pub(crate) use self::host::site_of;
pub use self::host::{
    Status, clear_log, command_line, log, restart, shut_down, site_in, split_command, start_afresh, status,
    working_folder,
};
