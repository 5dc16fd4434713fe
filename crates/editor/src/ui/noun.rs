//! The word for one result of the open recipe, such as "gun". It goes through the context, as the theme does.

use egui::{Id, Ui};

#[derive(Clone, Copy)]
struct Noun(&'static str);

pub(crate) fn install(ctx: &egui::Context, noun: &'static str) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Noun(noun)));
}

/// Rewords a text of ours that speaks of levels, so that for guns it speaks of guns.
pub(crate) fn worded(ui: &Ui, text: &str) -> String {
    with_noun(text, ui.data(|data| data.get_temp(Id::NULL)).map_or("level", |Noun(noun)| noun))
}

pub(crate) fn with_noun(text: &str, noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "n" } else { "" };
    (text.replace(" a level", &format!(" a{article} level")).replace("A level", &format!("A{article} level")))
        .replace("level", noun)
        .replace("Level", &super::widgets::sentence(&noun))
}
