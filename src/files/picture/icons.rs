//! Our icons: white SVG shapes on a 24 by 24 square, drawn in any colour and size.

use resvg::tiny_skia::{ColorU8, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::{Pixmap, Rgb, blank};
use crate::recipe::Icon;

/// The text of `icons/NAME.svg`.
macro_rules! svg {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/icons/", $name, ".svg"))
    };
}
pub(crate) use svg;

pub(crate) fn svg_of(icon: Icon) -> &'static str {
    match icon {
        Icon::Star => svg!("star"),
        Icon::Torch => svg!("torch"),
        Icon::Key => svg!("key"),
        Icon::Flag => svg!("flag"),
        Icon::Gem => svg!("gem"),
        Icon::Potion => svg!("potion"),
        Icon::Spikes => svg!("spikes"),
        Icon::Pillar => svg!("pillar"),
        Icon::Crate => svg!("crate"),
        Icon::Chest => svg!("chest"),
        Icon::Cross => svg!("cross"),
        Icon::Bullets => svg!("bullets"),
        Icon::Eggs => svg!("eggs"),
        Icon::Arch => svg!("arch"),
        Icon::Ladder => svg!("ladder"),
        Icon::Dart => svg!("dart"),
        Icon::Bat => svg!("bat"),
        Icon::Eye => svg!("eye"),
        Icon::Hat => svg!("hat"),
        Icon::Skull => svg!("skull"),
        Icon::Ghost => svg!("ghost"),
        Icon::Spider => svg!("spider"),
        Icon::Bolt => svg!("bolt"),
        Icon::Bomb => svg!("bomb"),
        Icon::Beam => svg!("beam"),
        Icon::Hourglass => svg!("hourglass"),
        Icon::Shield => svg!("shield"),
        Icon::Tank => svg!("tank"),
    }
}

/// Draws one of our own SVG files as it is.
pub(crate) fn render(svg: &'static str, pixels: u32) -> Pixmap {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default()).expect("our icons are valid SVG");
    let mut pixmap = blank(pixels, pixels);
    let scale = pixels as f32 / tree.size().width();
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap
}

pub(super) fn tinted(icon: Icon, colour: Rgb, pixels: u32) -> Pixmap {
    let mut pixmap = render(svg_of(icon), pixels);
    let [red, green, blue] = colour.channels();
    for pixel in pixmap.pixels_mut() {
        *pixel = ColorU8::from_rgba(red, green, blue, pixel.alpha()).premultiply();
    }
    pixmap
}
