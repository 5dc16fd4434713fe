//! What all of our files share: their text, their header, and the way in which ranges and rows are written.

pub mod header;
pub mod range;
pub mod rows;
pub mod text;
