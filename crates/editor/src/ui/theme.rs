//! The editor's look: every colour, font and spacing, in a dark and a light theme.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, RichText, Stroke, TextStyle, Theme, Ui, vec2,
};
use levelwright_tools::picture::{Palette, Rgb};

pub(crate) struct Colours {
    /// The background of the top bar and of fields.
    pub sunken: Color32,
    pub panel: Color32,
    /// The background of buttons and cards.
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    /// The colour that stands for the recipe, in its ranges and the bars of its plots.
    pub accent: Color32,
    pub on_accent: Color32,
    /// The colour that stands for the level on screen, in its marks on plots and its locks.
    pub marker: Color32,
    pub error: Color32,
    /// Colours for things that only need to be told apart, such as rooms.
    pub series: [Color32; 7],
    /// The colours of low, medium and high intensity.
    pub intensities: [Color32; 3],
    pub content: &'static Palette,
}

pub(crate) const fn colour(rgb: Rgb) -> Color32 {
    let [red, green, blue] = rgb.channels();
    Color32::from_rgb(red, green, blue)
}

const fn hex(rgb: u32) -> Color32 {
    colour(Rgb(rgb))
}

const fn series(palette: &Palette) -> [Color32; 7] {
    let [a, b, c, d, e, f, g] = palette.series;
    [colour(a), colour(b), colour(c), colour(d), colour(e), colour(f), colour(g)]
}

const DARK: Colours = Colours {
    sunken: hex(0x13161c),
    panel: hex(0x1a1e26),
    raised: hex(0x282e3a),
    hovered: hex(0x353d4c),
    line: hex(0x2d3441),
    text: hex(0xdfe4ec),
    weak: hex(0x939dae),
    accent: hex(0x56a8f0),
    on_accent: hex(0x08121d),
    marker: hex(0xf5b942),
    error: hex(0xff8a66),
    series: series(&Palette::DARK),
    intensities: [hex(0x56b4e9), hex(0xe6c04a), hex(0xf0703a)],
    content: &Palette::DARK,
};

const LIGHT: Colours = Colours {
    sunken: hex(0xffffff),
    panel: hex(0xf5f6f9),
    raised: hex(0xe3e7ee),
    hovered: hex(0xd3d9e3),
    line: hex(0xd2d7e0),
    text: hex(0x1c222c),
    weak: hex(0x5b6575),
    accent: hex(0x1570c4),
    on_accent: hex(0xffffff),
    marker: hex(0xb86200),
    error: hex(0xbf3a0a),
    series: series(&Palette::LIGHT),
    intensities: [hex(0x2a8fd0), hex(0xc9a000), hex(0xd55e00)],
    content: &Palette::LIGHT,
};

pub(crate) fn colours(ctx: &egui::Context) -> &'static Colours {
    colours_of(ctx.theme())
}

fn colours_of(theme: Theme) -> &'static Colours {
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

pub(crate) fn small_font() -> FontId {
    FontId::proportional(11.0)
}

pub(crate) fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(crate) fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(13.0))
}

/// Returns small, faint text for an explanation.
pub(crate) fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

pub(crate) fn panel_frame(ui: &Ui) -> Frame {
    Frame::new().fill(colours(ui.ctx()).panel).inner_margin(Margin::symmetric(10, 8))
}

/// Returns the frame of a message that floats over the canvas.
pub(crate) fn banner_frame(ui: &Ui, edge: Color32) -> Frame {
    Frame::popup(ui.style()).stroke(Stroke::new(1.0, edge)).inner_margin(Margin::symmetric(10, 7))
}

/// Installs the fonts and styles. The fonts take effect from the next frame on.
pub(crate) fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, name, weight) in
        [(FontFamily::Proportional, "Inter", 420.0), (bold_font(1.0).family, "Inter Bold", 620.0)]
    {
        let mut font = FontData::from_static(levelwright_icons::INTER);
        font.tweak.coords = VariationCoords::new([(b"wght", weight)]);
        fonts.font_data.insert(name.to_owned(), Arc::new(font));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    ctx.set_fonts(fonts);
    // The editor has its own commands for the size of text, so egui's shortcuts are turned off.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| restyle(style, colours_of(theme)));
    }
}

/// Changes the zoom of the whole interface by `tenths` steps of 10%.
pub(crate) fn enlarge(ctx: &egui::Context, tenths: f32) {
    ctx.set_zoom_factor((((ctx.zoom_factor() * 10.0).round() + tenths) / 10.0).clamp(0.7, 3.0));
}

fn restyle(style: &mut egui::Style, colours: &Colours) {
    style.text_styles.extend([
        (TextStyle::Small, small_font()),
        (TextStyle::Body, FontId::proportional(12.5)),
        (TextStyle::Button, FontId::proportional(12.5)),
        (TextStyle::Heading, bold_font(15.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size = vec2(32.0, 22.0);
    style.spacing.window_margin = Margin::same(12);
    style.spacing.tooltip_width = 320.0;
    style.spacing.combo_height = 420.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();

    let visuals = &mut style.visuals;
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.window_stroke = Stroke::new(1.0, colours.hovered);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.extreme_bg_color = colours.sunken;
    visuals.faint_bg_color = colours.raised.gamma_multiply(0.4);
    visuals.weak_text_color = Some(colours.weak);
    visuals.warn_fg_color = colours.marker;
    visuals.error_fg_color = colours.error;
    visuals.hyperlink_color = colours.accent;
    visuals.selection.bg_fill = colours.panel.lerp_to_gamma(colours.accent, 0.25);
    visuals.selection.stroke = Stroke::new(1.0, colours.text.lerp_to_gamma(colours.accent, 0.4));
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.raised),
        (&mut widgets.hovered, colours.hovered),
        (&mut widgets.active, colours.hovered),
        (&mut widgets.open, colours.hovered),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.fg_stroke.color = colours.text;
        state.bg_stroke.color = colours.hovered;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.line);
    widgets.active.bg_stroke.color = colours.accent;
}
