//! The model layer: the document with its undo history, commands, and background queries. Nothing here knows a game.

pub(crate) mod budget;
pub(crate) mod command;
pub(crate) mod context;
pub(crate) mod document;
pub(crate) mod edit;
pub(crate) mod export;
pub(crate) mod overlay;
pub(crate) mod playtester;
pub(crate) mod preview;
mod problems;
pub(crate) mod query;
pub(crate) mod sampler;
mod stars;
pub(crate) mod tab;
pub(crate) mod task;
pub(crate) mod thumbnails;
pub(crate) mod tool;
pub(crate) mod watch;

pub(crate) use self::command::{Beginning, Command};
pub(crate) use self::context::{Action, ArtRequest, FrameContext, Page, noun_of};
pub(crate) use self::document::{Document, RecipeChange, State};
pub(crate) use self::edit::{Edit, KindEdit};
pub(crate) use self::export::Export;
pub(crate) use self::overlay::Overlay;
pub(crate) use self::playtester::Playtester;
pub(crate) use self::preview::{OnScreen, PreviewBuilder};
pub(crate) use self::problems::Problem;
pub(crate) use self::query::{Phase, Query, Work};
pub(crate) use self::sampler::{Effort, Histogram, PlotSample, Sampler};
pub(crate) use self::stars::{Essentials, Stars};
pub(crate) use self::tab::{Tab, Topic};
pub(crate) use self::task::{Reporter, Task};
pub(crate) use self::thumbnails::{ThumbnailSource, Thumbnails};
pub(crate) use self::tool::Tool;
pub(crate) use self::watch::Watch;
