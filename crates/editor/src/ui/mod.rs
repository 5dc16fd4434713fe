//! The bottom layer: widgets, the theme and charts. Nothing here knows the project.

pub(crate) mod camera;
pub(crate) mod chart;
pub(crate) mod fields;
pub(crate) mod figure;
pub(crate) mod metric_text;
pub(crate) mod notices;
pub(crate) mod orbit;
pub(crate) mod symbols;
pub(crate) mod theme;
pub(crate) mod widgets;
