//! What a view can draw over a level.

use egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    Route,
    Links,
    Rooms,
    Graph,
    Steps,
    Movement,
    Deaths,
    Fights,
    Legend,
}

impl Overlay {
    pub fn label(self) -> &'static str {
        match self {
            Self::Route => "Route",
            Self::Links => "Links",
            Self::Rooms => "Rooms",
            Self::Graph => "Graph",
            Self::Steps => "Steps",
            Self::Movement => "Movement",
            Self::Deaths => "Deaths",
            Self::Fights => "Fights",
            Self::Legend => "Legend",
        }
    }

    /// Returns a phrase that completes the menu label "Show …".
    pub fn description(self) -> &'static str {
        match self {
            Self::Route => "the shortest route",
            Self::Links => "every link",
            Self::Rooms => "the rooms",
            Self::Graph => "the room graph",
            Self::Steps => "the construction steps",
            Self::Movement => "the heat map of the bots' movement",
            Self::Deaths => "the heat map of the bots' deaths",
            Self::Fights => "the bots' time, damage and deaths by room and by species",
            Self::Legend => "the legend",
        }
    }

    pub fn key(self) -> Key {
        match self {
            Self::Route => Key::Num1,
            Self::Links | Self::Rooms => Key::Num2,
            Self::Graph | Self::Steps => Key::Num3,
            Self::Movement => Key::Num4,
            Self::Deaths => Key::Num5,
            Self::Fights => Key::Num6,
            Self::Legend => Key::Num0,
        }
    }

    pub fn is_heat_map(self) -> bool {
        matches!(self, Self::Movement | Self::Deaths | Self::Fights)
    }
}
