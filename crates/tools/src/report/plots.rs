//! The report's plots and pictures, as inline SVG and PNG.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use levelwright_core::{Span, rounded};
use levelwright_runtime::Level;
use maud::{Markup, html};

use crate::balance::{Estimate, FAIR_BAND};
use crate::explore::Bins;
use crate::picture::{self, Palette};

const PICTURE_PIXELS: u32 = 640;
const HISTOGRAM_BINS: usize = 24;

/// Maps numbers to positions along an axis of this length, to a tenth of a unit.
fn scale(span: Span, length: f64) -> impl Fn(f64) -> f64 {
    move |number| (10.0 * length * (span.clamp(number) - span.low) / span.width().max(f64::MIN_POSITIVE)).round() / 10.0
}

/// Draws a row's strength against the median, as a bar with its interval over the fair band. `most` ends the axis.
pub(super) fn ratio_bar(ratio: Estimate, before: Option<Estimate>, most: f64) -> Markup {
    let x = scale(Span::new(0.0, most), 220.0);
    html! {
        svg.ratio viewBox="0 0 220 18" role="img" aria-label={ (ratio) " times the median" } {
            rect.band x=(x(FAIR_BAND.low)) width=(x(FAIR_BAND.high) - x(FAIR_BAND.low)) height="18" {}
            rect.after y="4" width=(x(ratio.value)) height="10" {}
            line.interval x1=(x(ratio.low())) x2=(x(ratio.high())) y1="9" y2="9" {}
            @if let Some(before) = before { line.before x1=(x(before.value)) x2=(x(before.value)) y2="18" {} }
        }
    }
}

/// Draws a metric's histogram, with the earlier recipe's outlined over it. It is empty if the metric never varies.
pub(super) fn histogram(label: &str, after: &[f64], before: Option<&[f64]>) -> Markup {
    let all: Vec<f64> =
        after.iter().chain(before.into_iter().flatten()).copied().filter(|value| value.is_finite()).collect();
    let Some(bins) = Bins::covering(&all, HISTOGRAM_BINS).filter(|_| all.iter().any(|&value| value != all[0])) else {
        return html! {};
    };
    let shares = |values: &[f64]| {
        let mut shares = vec![0.0; bins.count()];
        values
            .iter()
            .filter_map(|&value| bins.index_of(value))
            .for_each(|bin| shares[bin] += 1.0 / values.len() as f64);
        shares
    };
    let series: Vec<(&str, Vec<f64>)> =
        [("after", shares(after))].into_iter().chain(before.map(|before| ("before", shares(before)))).collect();
    let tallest = series.iter().flat_map(|(_, shares)| shares).copied().fold(0.0, f64::max);
    let (x, height) = (scale(bins.drawn_extent(), 200.0), scale(Span::new(0.0, tallest), 60.0));
    let outline = |shares: &[f64]| {
        let steps = shares
            .iter()
            .enumerate()
            .map(|(bin, &share)| format!("V{:.1}H{}", 61.0 - height(share), x(bins.drawn(bin).high)));
        format!("M0 61{}V61", steps.collect::<String>())
    };
    let ends = all.iter().fold(Span::new(all[0], all[0]), |span, &value| span.including(value));
    html! {
        figure {
            figcaption { (label) }
            svg viewBox="-1 0 202 76" role="img" aria-label={ "Histogram of " (label) } {
                @for (class, shares) in &series { path class=(class) d=(outline(shares)) {} }
                text y="74" { (rounded(ends.low)) }
                text x="200" y="74" text-anchor="end" { (rounded(ends.high)) }
            }
        }
    }
}

pub(super) fn level_picture(level: &Level, description: &str) -> Markup {
    let png = picture::draw(level, &Default::default(), &Palette::LIGHT, PICTURE_PIXELS)
        .encode_png()
        .expect("writing to memory cannot fail");
    html! { img src=(data_url("image/png", &png)) alt=(description); }
}

pub(super) fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
