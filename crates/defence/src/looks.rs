//! The icons and colours that new units and towers get, so that each can be told from the others.

use levelwright_core::{Colour, Declaration, Icon, Suggestion};

const fn icon(icon: Icon, words: &'static [&'static str], column: Option<&'static str>) -> Suggestion {
    Suggestion { option: icon as u8, words, column }
}

pub(crate) const UNIT_ICONS: &[Suggestion] = &[
    icon(Icon::Crown, &["boss", "king", "queen", "lord", "juggernaut"], Some("boss")),
    icon(Icon::Bat, &["bat", "dragon", "gargoyle", "harpy"], Some("flies")),
    icon(Icon::Eye, &["eye", "drone"], Some("flies")),
    icon(Icon::Cross, &["heal", "medic", "priest"], Some("heal")),
    icon(Icon::Potion, &["troll"], Some("regeneration")),
    icon(Icon::Shield, &["shield", "guard"], Some("aura")),
    icon(Icon::Sword, &["goblin", "soldier", "bandit", "grunt"], None),
    icon(Icon::Axe, &["orc", "raider", "berserk"], None),
    icon(Icon::Paw, &["wolf", "hound", "beast", "dog", "bear"], None),
    icon(Icon::Helmet, &["knight", "armo", "paladin"], None),
    icon(Icon::Club, &["ogre", "giant", "brute", "golem"], None),
    icon(Icon::Skull, &["skel", "undead", "zombie"], None),
    icon(Icon::Spider, &["spider", "bug", "swarm"], None),
    icon(Icon::Slime, &["slime", "ooze", "blob"], None),
    icon(Icon::Ghost, &["ghost", "wraith", "spirit"], None),
    icon(Icon::Hat, &["wizard", "witch", "mage", "necro"], None),
    icon(Icon::Dart, &["runner", "scout", "fast"], None),
    icon(Icon::Tank, &["tank"], None),
    icon(Icon::Eggs, &["egg", "brood"], None),
    icon(Icon::Crate, &["cart", "wagon"], None),
];

pub(crate) const TOWER_ICONS: &[Suggestion] = &[
    icon(Icon::Snowflake, &["frost", "ice", "freez", "cold"], Some("slow")),
    icon(Icon::Hourglass, &["slow"], Some("slow")),
    icon(Icon::Bomb, &["bomb", "cannon", "mortar"], Some("splash")),
    icon(Icon::Torch, &["fire", "flame"], Some("burn_damage")),
    icon(Icon::Bolt, &["tesla", "lightning", "shock"], Some("stun_chance")),
    icon(Icon::Flag, &["banner", "barracks"], Some("haste")),
    icon(Icon::Turret, &["turret", "flak"], None),
    icon(Icon::Bow, &["arch", "bow", "arrow", "ballista"], None),
    icon(Icon::Wand, &["mage", "magic", "wizard", "arcane"], None),
    icon(Icon::Crosshair, &["sniper", "rifle"], None),
    icon(Icon::Bullets, &["gun"], None),
    icon(Icon::Beam, &["laser", "beam"], None),
    icon(Icon::Spikes, &["spike", "trap"], None),
    icon(Icon::Potion, &["poison", "acid"], None),
    icon(Icon::Gem, &["crystal"], None),
    icon(Icon::Pillar, &[], None),
];

const fn colour(colour: Colour, words: &'static [&'static str]) -> Suggestion {
    Suggestion { option: colour as u8, words, column: None }
}

const COLOURS: &[Suggestion] = &[
    colour(Colour::Green, &["goblin", "poison"]),
    colour(Colour::Orange, &["fire", "flame"]),
    colour(Colour::Blue, &["frost", "ice"]),
    colour(Colour::Pink, &[]),
    colour(Colour::Yellow, &["lightning"]),
    colour(Colour::Purple, &["mage", "magic"]),
    colour(Colour::Teal, &[]),
    colour(Colour::Red, &[]),
    colour(Colour::Grey, &[]),
];

pub(crate) fn icon_column(usual: Icon, suggestions: &'static [Suggestion]) -> Declaration {
    Declaration::choice("Icon", Icon::NAMES).at(usual).constant().distinct(suggestions)
}

pub(crate) fn colour_column() -> Declaration {
    Declaration::choice("Colour", Colour::NAMES).at(Colour::Usual).constant().also_called(&["color"]).distinct(COLOURS)
}
