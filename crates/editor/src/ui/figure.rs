//! The parts that every plot has: a title, and a button that saves the plot as a picture or as data.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::{Align2, ColorImage, Id, Label, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use levelwright_tools::files::csv::PlotData;
use levelwright_tools::picture::Pixmap;

use super::symbols::Symbol;
use super::{theme, widgets};

const BUTTON_SIZE: f32 = 16.0;

/// Adds a title over a plot that fills the rest of `ui`. `data` is called only when the plot is saved.
pub(crate) fn title_ui(ui: &mut Ui, title: &str, note: &str, data: impl FnOnce() -> PlotData) {
    heading_ui(ui, title, data, |ui| {
        if !note.is_empty() {
            ui.add(Label::new(theme::note(note)).truncate());
        }
    });
}

/// Like `title_ui`, with a legend or controls after the title.
pub(crate) fn heading_ui(ui: &mut Ui, title: &str, data: impl FnOnce() -> PlotData, rest_ui: impl FnOnce(&mut Ui)) {
    let area = ui.available_rect_before_wrap();
    let row = egui::vec2(area.width(), BUTTON_SIZE);
    ui.allocate_ui_with_layout(row, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = BUTTON_SIZE;
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.y) = (6.0, 0.0);
        let (button, _) = ui.allocate_exact_size(Vec2::splat(BUTTON_SIZE), Sense::hover());
        button_ui(ui, button, true, area, title, data);
        widgets::from_left_ui(ui, |ui| {
            ui.add(Label::new(theme::bold(title).size(12.5)).truncate());
            rest_ui(ui);
        });
    });
}

/// Paints a title and its button at the top of `corner`, which is an unused corner of the plot in `area`.
pub(crate) fn title_in_ui(ui: &Ui, corner: Rect, area: Rect, title: &str, data: impl FnOnce() -> PlotData) {
    let (font, colour) = (theme::bold_font(12.5), theme::colours(ui.ctx()).text);
    let words = ui.painter().text(corner.min, Align2::LEFT_TOP, title, font, colour);
    let button = Rect::from_min_size(words.right_top() + egui::vec2(6.0, 0.0), Vec2::splat(BUTTON_SIZE));
    button_ui(ui, button, true, area, title, data);
}

/// Adds only the save button, which shows while the pointer is over the small plot in `area`.
pub(crate) fn corner_ui(ui: &Ui, area: Rect, right_top: egui::Pos2, title: &str, data: impl FnOnce() -> PlotData) {
    let button = Align2::RIGHT_TOP.anchor_size(right_top, Vec2::splat(BUTTON_SIZE));
    button_ui(ui, button, ui.rect_contains_pointer(area), area, title, data);
}

fn button_ui(ui: &Ui, rect: Rect, is_shown: bool, area: Rect, title: &str, data: impl FnOnce() -> PlotData) {
    let (colours, response) = (theme::colours(ui.ctx()), ui.interact(rect, ui.scope_id().with(title), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Save the plot: {title}")));
    if ui.data(|memory| memory.get_temp::<Request>(request_id()).is_some()) {
        // A screenshot is being taken, and the button must not be in it.
        return;
    }
    if is_shown || response.has_focus() {
        let is_active = response.hovered() || response.has_focus();
        ui.painter().rect_filled(rect, 4, if is_active { colours.hovered } else { colours.panel });
        Symbol::Export.paint(ui.painter(), rect.shrink(1.5), if is_active { colours.text } else { colours.weak });
    }
    if response.on_hover_text("Save this plot as PNG or CSV").clicked() {
        let request = Request { title: title.to_owned(), data: data(), area: area.intersect(ui.clip_rect()) };
        ui.data_mut(|memory| memory.insert_temp(request_id(), request));
        ui.ctx().request_repaint();
    }
}

#[derive(Clone)]
struct Request {
    title: String,
    data: PlotData,
    area: Rect,
}

fn request_id() -> Id {
    Id::unique("plot to save")
}

/// A plot as it was on screen.
#[derive(Clone)]
pub(crate) struct Figure {
    pub title: String,
    pub data: PlotData,
    picture: Arc<ColorImage>,
}

impl Figure {
    pub fn to_png(&self) -> Vec<u8> {
        let [width, height] = self.picture.resolution().map(|side| side as u32);
        let mut pixmap = Pixmap::new(width, height).expect("a picture is never empty");
        pixmap.data_mut().copy_from_slice(self.picture.as_raw());
        pixmap.encode_png().expect("writing to memory cannot fail")
    }
}

/// The capture of a plot's picture from a screenshot, which arrives a frame or two after it is requested.
#[derive(Default)]
pub(crate) struct Capture(Option<Receiver<Arc<ColorImage>>>);

impl Capture {
    /// This must be called before the panels are drawn, so that the captured frame has no save buttons.
    pub fn update(&mut self, ctx: &egui::Context) -> Option<Figure> {
        let Request { title, data, area } = ctx.data(|memory| memory.get_temp(request_id()))?;
        let answer = self.0.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            ctx.request_screenshot(move |window| drop(sender.send(window)));
            receiver
        });
        ctx.request_repaint();
        let window = match answer.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.ok(),
        };
        self.0 = None;
        ctx.data_mut(|memory| memory.remove::<Request>(request_id()));
        let window = window?;
        let whole = Rect::from_min_size(egui::Pos2::ZERO, window.resolution().map(|side| side as f32).into());
        let pixels = egui::emath::GuiRounding::round_to_pixels(area.expand(4.0) * ctx.pixels_per_point(), 1.0);
        let pixels = Some(pixels.intersect(whole)).filter(Rect::is_positive)?;
        Some(Figure { title, data, picture: window.region(&pixels, None).into() })
    }
}
