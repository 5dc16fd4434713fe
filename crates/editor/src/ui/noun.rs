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

fn with_noun(text: &str, noun: &str) -> String {
    let starts_with_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'u']);
    let mut words = text.split_inclusive(|letter: char| !letter.is_alphabetic()).peekable();
    let is_level = |word: &str| {
        let letters = word.trim_end_matches(|letter: char| !letter.is_alphabetic());
        matches!(letters, "level" | "levels" | "Level" | "Levels")
    };
    let mut reworded = String::new();
    while let Some(word) = words.next() {
        reworded += &match word {
            "a " | "A " if starts_with_vowel && words.peek().is_some_and(|next| is_level(next)) => {
                word.replace(' ', "n ")
            }
            _ if is_level(word) => word.replace("level", noun).replace("Level", &super::widgets::sentence(&noun)),
            _ => word.to_owned(),
        };
    }
    reworded
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_whole_word_changes_and_its_article_follows() {
        let text = "A level, levelled. Levels fill as a level is kept.";
        assert_eq!(
            super::with_noun(text, "encounter"),
            "An encounter, levelled. Encounters fill as an encounter is kept."
        );
    }
}
