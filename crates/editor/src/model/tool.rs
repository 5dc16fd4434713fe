//! What the pointer does on a canvas of tiles.

use egui::Key;
use levelwright_core::Icon;

use crate::ui::Symbol;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Look,
    Brush,
    Rectangle,
    Erase,
    Place,
    Move,
    Select,
}

impl Tool {
    pub const ALL: &[Self] =
        &[Self::Look, Self::Brush, Self::Rectangle, Self::Erase, Self::Place, Self::Move, Self::Select];

    pub fn label(self) -> &'static str {
        match self {
            Self::Look => "Look and pan",
            Self::Brush => "Brush",
            Self::Rectangle => "Rectangle",
            Self::Erase => "Erase",
            Self::Place => "Place things",
            Self::Move => "Move things",
            Self::Select => "Pins and pieces",
        }
    }

    pub fn key(self) -> Key {
        match self {
            Self::Look => Key::V,
            Self::Brush => Key::B,
            Self::Rectangle => Key::U,
            Self::Erase => Key::E,
            Self::Place => Key::O,
            Self::Move => Key::M,
            Self::Select => Key::S,
        }
    }

    pub fn symbol(self) -> Symbol {
        match self {
            Self::Look => Symbol::Pointer,
            Self::Brush => Symbol::Brush,
            Self::Rectangle => Symbol::Rectangle,
            Self::Erase => Symbol::Eraser,
            Self::Place => Symbol::Content(Icon::Chest),
            Self::Move => Symbol::Move,
            Self::Select => Symbol::Pin,
        }
    }
}
