//! A placement rule in words.

use levelwright_core::{Row, Span, listed_names, rounded, without_not};

use super::area::Condition;
use super::rule::Rule;
use super::table::{ANY_DISTANCE, ANY_SIZE, Measure, NEAR, ROOMS, Route, Spot, TABLE, WHAT};

/// Describes a row of the table, as in "1 to 2 × chest, in: dead_end, in a corner".
pub fn sentence(row: &Row) -> String {
    let rule = Rule::idle(row);
    let names = |names: Vec<&str>| Some(names.join(" or ").replace('_', " ")).filter(|text| !text.is_empty());
    let Some(what) = names(listed_names(&row.texts[WHAT]).collect()) else { return "Nothing yet".to_owned() };
    let amount = row.cells[TABLE.column("amount").expect("it is declared")];
    let amount = span_text(Span::new(amount.lowest().as_f64(), amount.highest().as_f64()));
    let mut parts = vec![match rule.cells.how_many {
        Measure::Count => format!("{amount} × {what}"),
        Measure::PerRoom => format!("{amount} × {what} a room"),
        Measure::Density => format!("{amount} × {what} per 100 tiles"),
        Measure::Threat => format!("{amount} threat of {what}"),
        Measure::ThreatPerRoom => format!("{amount} threat of {what} a room"),
        Measure::None => format!("No {what}"),
    }];
    let rooms = || listed_names(&row.texts[ROOMS]);
    parts.extend(
        names(rooms().filter(|entry| without_not(entry).is_none()).collect()).map(|rooms| format!("in {rooms} rooms")),
    );
    parts.extend(names(rooms().filter_map(without_not).collect()).map(|rooms| format!("not in {rooms} rooms")));
    parts.extend(rule.conditions().filter_map(|condition| match condition {
        Condition::RoomSize => Some(match rule.room_size.high < ANY_SIZE.into() {
            true => format!("in rooms of {} tiles", span_text(rule.room_size)),
            false => format!("in rooms of {} tiles or more", rounded(rule.room_size.low)),
        }),
        Condition::Depth => Some(format!("{}% deep", span_text(rule.depth))),
        Condition::Route => {
            Some(if rule.cells.route == Route::On { "on the route" } else { "off the route" }.to_owned())
        }
        Condition::Spot => Some(spot_text(rule.cells.spot).to_owned()),
        Condition::Rooms | Condition::Distance => None,
    }));
    parts.extend(names(listed_names(&row.texts[NEAR]).collect()).map(|near| {
        match rule.distance.high < ANY_DISTANCE.into() {
            true => format!("{} steps from {near}", span_text(rule.distance)),
            false => format!("at least {} steps from {near}", rounded(rule.distance.low)),
        }
    }));
    if !rule.forbids() {
        parts.extend((rule.group.high > 1.0).then(|| format!("in groups of {}", span_text(rule.group))));
        parts.extend((rule.cells.spacing > 1).then(|| format!("{} steps apart", rule.cells.spacing)));
        parts.extend((rule.cells.room_count > 0).then(|| format!("in at most {} of the rooms", rule.cells.room_count)));
    }
    parts.join(", ")
}

/// Whether a row of the table keeps things out, and places none.
pub fn forbids(row: &Row) -> bool {
    Rule::idle(row).forbids()
}

fn span_text(Span { low, high }: Span) -> String {
    if low == high { rounded(low) } else { format!("{} to {}", rounded(low), rounded(high)) }
}

fn spot_text(spot: Spot) -> &'static str {
    match spot {
        Spot::Anywhere => "anywhere",
        Spot::Wall => "along a wall",
        Spot::Corner => "in a corner",
        Spot::DeadEnd => "in a dead end",
        Spot::Open => "in the open",
        Spot::Centre => "at the centre",
    }
}
