//! A name that describes a gun: "Amber Swift Burst Pinwheel".

use super::Gun;

pub(super) fn of(gun: &Gun) -> String {
    let burst = if gun.volleys() > 1 { "Burst " } else { "" };
    [colour(gun), " ", strongest_trait(gun), " ", burst, pattern(gun)].concat()
}

fn colour(gun: &Gun) -> &'static str {
    let middle = (gun.red.max(gun.green).max(gun.blue) + gun.red.min(gun.green).min(gun.blue)) / 2.0;
    match [gun.red, gun.green, gun.blue].map(|channel| channel > middle + 0.05) {
        [true, false, false] => "Coral",
        [true, true, false] => "Amber",
        [false, true, false] => "Jade",
        [false, true, true] => "Teal",
        [false, false, true] => "Cobalt",
        [true, false, true] => "Violet",
        _ => "Ashen",
    }
}

/// Each trait is scored by how far it lies from the middle of its default range, in halves of that range.
fn strongest_trait(gun: &Gun) -> &'static str {
    let traits = [
        ((gun.bullet_speed - 7.0) / 3.0, "Drifting", "Swift"),
        ((gun.fire_delay - 0.45) / 0.25, "Rapid", "Heavy"),
        ((gun.spread - 4.5) / 2.5, "Precise", "Wild"),
        ((gun.recoil - 1.55) / 1.45, "Steady", "Kicking"),
    ];
    let strongest = traits.into_iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    strongest.map_or("", |(score, low, high)| if score < 0.0 { low } else { high })
}

fn pattern(gun: &Gun) -> &'static str {
    match (gun.star, gun.star_rotates, gun.bullets_per_shot) {
        (true, true, 1) => "Corkscrew",
        (true, true, _) => "Pinwheel",
        (true, false, 1) => "Swerver",
        (true, false, _) => "Starcaster",
        _ if gun.wave_amplitude * gun.wave_frequency > 0.0 => "Weaver",
        (_, _, 1) if gun.bullet_speed >= 8.0 => "Rifle",
        (_, _, 1) => "Pistol",
        (_, _, 2) => "Twinshot",
        _ => "Scattergun",
    }
}
