//! The rows of a table from the strongest down, each with a bar against the median and a verdict.

use egui::{Align2, Color32, Painter, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::rounded;
use levelwright_tools::balance::{FAIR_BAND, RowWorth, Verdict, Worth};
use levelwright_tools::files::csv::PlotData;

use crate::ui::{figure, theme, widgets};

const ROW_HEIGHT: f32 = 20.0;

/// The left edges of a row's parts after its name.
struct Columns {
    cost: f32,
    bar: f32,
    ratio: f32,
    removal: f32,
    verdict: f32,
}

impl Columns {
    fn of(row: Rect, worth: &Worth) -> Self {
        let has_removals = worth.rows.iter().any(|row| row.when_removed.is_some()) && row.width() > 420.0;
        let (cost, verdict) = (row.left() + (0.2 * row.width()).clamp(70.0, 150.0), row.right() - 98.0);
        let removal = verdict - if has_removals { (0.2 * row.width()).clamp(86.0, 130.0) } else { 0.0 };
        Self {
            cost,
            bar: cost + if worth.rows[0].cost.is_some() { 36.0 } else { 0.0 },
            ratio: removal - 78.0,
            removal,
            verdict,
        }
    }
}

/// `before` is marked on each bar, for a proposal.
pub(super) fn ui(ui: &mut Ui, worth: &Worth, before: Option<&Worth>) {
    let note = format!("The median is {}.", rounded(worth.median));
    figure::title_ui(ui, &worth.strength_title(), &note, || plot_data(worth));
    let (colours, ranked) = (theme::colours(ui.ctx()), worth.ranked());
    let most = worth.plotted_ratio(before);

    ui.spacing_mut().item_spacing.y = 0.0;
    let (heading, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let at = Columns::of(heading, worth);
    let bar_heading = if before.is_some() { "Strength (| before)" } else { "Strength (band: fair)" };
    let named = format!("{} without it", worth.info.outcome.label);
    let fits = ui.painter().layout_no_wrap(named.clone(), theme::small_font(), colours.weak).size().x
        < at.verdict - at.removal - 3.0;
    for (text, left, right) in [
        ("Cost", at.cost, at.bar),
        (bar_heading, at.bar, at.ratio),
        ("× the median", at.ratio, at.removal),
        (if fits { &named } else { "Without it" }, at.removal, at.verdict),
        ("Verdict", at.verdict, heading.right()),
    ] {
        cell(ui.painter(), heading, [left, right], text, colours.weak);
    }
    response.on_hover_text(format!("{}\n\n{}", worth.info.strength.help, worth.removal_help()));

    ScrollArea::vertical().id_salt(("worth", &worth.info.table)).auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        ranked.len(),
        |ui, shown| {
            for row in &ranked[shown] {
                let earlier = before.and_then(|before| before.rows.iter().find(|old| old.name == row.name));
                row_ui(ui, worth, row, earlier, &at, most);
            }
        },
    );
}

fn row_ui(ui: &mut Ui, worth: &Worth, row: &RowWorth, before: Option<&RowWorth>, at: &Columns, most: f64) {
    let (colours, (area, response)) =
        (theme::colours(ui.ctx()), ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover()));
    let (painter, verdict) = (ui.painter(), row.verdict_name());
    let colour = match row.verdict {
        _ if !row.comes_up => colours.weak,

        Some(Verdict::Fair) => colours.accent,
        Some(Verdict::Dominant | Verdict::NeverMatters) => colours.error,
        Some(Verdict::Weak) => colours.marker,
        Some(Verdict::TooClose) | None => colours.weak,
    };
    if response.hovered() {
        painter.rect_filled(area, 3, colours.raised);
    }

    let x = |ratio: f64| egui::lerp(at.bar..=at.ratio - 10.0, (ratio / most).clamp(0.0, 1.0) as f32);
    painter.rect_filled(
        Rect::from_x_y_ranges(x(FAIR_BAND.low)..=x(FAIR_BAND.high), area.y_range()),
        0,
        colours.accent.gamma_multiply(0.16),
    );
    painter.rect_filled(
        Rect::from_x_y_ranges(at.bar..=x(row.ratio.value), area.shrink(5.0).y_range()),
        2,
        colour.gamma_multiply(0.8),
    );
    painter.hline(x(row.ratio.low())..=x(row.ratio.high()), area.center().y, Stroke::new(1.5, colours.text));
    if let Some(before) = before {
        painter.vline(x(before.ratio.value), area.shrink(2.0).y_range(), Stroke::new(2.0, colours.marker));
    }

    let removal = row.when_removed.map(|change| change.signed()).unwrap_or_default();
    let is_change = row.when_removed.is_some_and(|change| change.excludes_zero());
    cell(painter, area, [area.left() + 2.0, at.cost], &row.name, colours.text);
    cell(painter, area, [at.cost, at.bar], &row.cost.map(rounded).unwrap_or_default(), colours.weak);
    cell(
        painter,
        area,
        [at.ratio, at.removal],
        &format!("{:.2} ± {:.2}", row.ratio.value, row.ratio.margin),
        colours.text,
    );
    cell(painter, area, [at.removal, at.verdict], &removal, if is_change { colours.text } else { colours.weak });
    cell(painter, area, [at.verdict, area.right()], verdict, colour);

    response.widget_info(|| {
        WidgetInfo::labeled(Role::Label, true, format!("{}: {verdict}, {} times the median", row.name, row.ratio))
    });
    response.on_hover_ui_at_pointer(|ui| {
        ui.label(theme::bold(format!("{}: {verdict}", row.name)));
        row.reason.iter().for_each(|reason| drop(ui.label(widgets::sentence(reason) + ".")));
        ui.label(format!("{}: {}", worth.strength_title(), row.strength));
        before.into_iter().for_each(|before| drop(ui.label(format!("Before: {}", before.strength))));
        if row.when_removed.is_some() {
            ui.label(format!("{} without it: {removal} {}", worth.info.outcome.label, worth.info.outcome.unit));
        }
    });
}

/// Paints a text that is cut off before the next column.
fn cell(painter: &Painter, row: Rect, [left, right]: [f32; 2], text: &str, colour: Color32) {
    let clipped = painter.with_clip_rect(Rect::from_x_y_ranges(left..=right - 3.0, row.y_range()));
    clipped.text(pos2(left, row.center().y), Align2::LEFT_CENTER, text, theme::small_font(), colour);
}

fn plot_data(worth: &Worth) -> PlotData {
    let headings = [
        "Name",
        "Verdict",
        "Cost",
        &worth.strength_title(),
        "Margin",
        "Times the median",
        "Its margin",
        "Without it",
        "That margin",
    ];
    worth.ranked().into_iter().fold(PlotData::new(headings), |data, row| {
        let removal = row.when_removed.map_or([f64::NAN; 2], |change| [change.value, change.margin]);
        let figures =
            [row.cost.unwrap_or(f64::NAN), row.strength.value, row.strength.margin, row.ratio.value, row.ratio.margin];
        data.and(&[&row.name, row.verdict_name()], figures.into_iter().chain(removal))
    })
}
