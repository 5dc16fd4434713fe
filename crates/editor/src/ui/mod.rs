//! The bottom layer: widgets, the theme and charts. Nothing here knows the project.

pub(crate) mod art;
pub(crate) mod camera;
pub(crate) mod chart;
pub(crate) mod fields;
pub(crate) mod figure;
pub(crate) mod filter;
pub(crate) mod formula_field;
pub(crate) mod metric_text;
pub(crate) mod notices;
pub(crate) mod noun;
pub(crate) mod orbit;
pub(crate) mod symbols;
pub(crate) mod system;
pub(crate) mod theme;
pub(crate) mod widgets;

pub(crate) use self::camera::Camera;
pub(crate) use self::chart::{Axis, Chart};
pub(crate) use self::figure::{Capture, Figure};
pub(crate) use self::metric_text::{number, reading, titled, with_unit};
pub(crate) use self::notices::Notices;
pub(crate) use self::noun::worded;
pub(crate) use self::orbit::Orbit;
pub(crate) use self::symbols::Symbol;
