//! A field for a formula, which completes names and shows an error where it is.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align2, Area, Button, Frame, Id, Key, Label, Modifiers, Order, Rect, Stroke, TextBuffer, TextEdit, TextFormat, Ui,
};
use levelwright_core::formula::{Expression, FormulaError, Function, is_in_name, written_name};
use levelwright_core::{FormulaVariable, Location};

use super::{Notices, theme, widgets};

const MAX_COMPLETIONS: usize = 7;

/// A name that a formula can use.
#[derive(Clone)]
pub(crate) struct Word {
    pub key: String,
    pub help: String,
}

pub(crate) struct FormulaField<'a> {
    pub id: Id,
    /// The field's accessible name.
    pub name: &'a str,
    pub text: &'a str,
    /// The error that `text` has.
    pub error: Option<&'a FormulaError>,
    /// Whether a text with an error can be saved. If not, it stays in the field until it is mended or Escape is pressed.
    pub accepts_errors: bool,
    pub words: &'a dyn Fn() -> Vec<Word>,
    /// Returns the error that another text would have.
    pub check: &'a dyn Fn(&str) -> Option<FormulaError>,
}

/// The state of the field while it has the focus.
#[derive(Clone)]
struct Typing {
    /// The saved text that the typing began from.
    saved: String,
    text: String,
    error: Option<FormulaError>,
    /// The bytes of the word at the cursor, which a completion replaces.
    word: Range<usize>,
    completions: Vec<Completion>,
    selected: usize,
    field: Rect,
}

#[derive(Clone)]
struct Completion {
    inserted: String,
    label: String,
    help: String,
}

impl FormulaField<'_> {
    /// Gives the field the focus, so that typing replaces its text.
    pub fn select_all(&self, ui: &Ui) {
        select(ui, self.id, 0..self.text.chars().count());
        ui.memory_mut(|memory| memory.request_focus(self.id));
    }

    /// Fills the width of `ui`, with any error on a line below. Returns the text when editing ends, if it has changed.
    pub fn ui(&self, ui: &mut Ui) -> Option<String> {
        let mut typing = ui
            .data(|data| data.get_temp::<Typing>(self.id))
            .filter(|typing| typing.saved == self.text)
            .unwrap_or_else(|| Typing {
                saved: self.text.to_owned(),
                text: self.text.to_owned(),
                error: self.error.cloned(),
                word: 0..0,
                completions: Vec::new(),
                selected: 0,
                field: Rect::NOTHING,
            });
        let was_completed =
            typing.completions_ui(ui, self.id).inspect(|&index| typing.complete(ui, self.id, index)).is_some();

        let (error, checked) = (typing.error.clone(), typing.text.clone());
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            let span =
                error.as_ref().filter(|_| text.as_str() == checked && !was_completed).map(|error| error.span.clone());
            ui.fonts_mut(|fonts| fonts.layout_job(underlined(ui, text.as_str(), span)))
        };
        let has_completions = !typing.completions.is_empty();
        let field =
            TextEdit::singleline(&mut typing.text).id(self.id).desired_width(f32::INFINITY).lock_focus(has_completions);
        let output = field.layouter(&mut layouter).show(ui);
        let response = output.response.response.accessible_name(self.name);
        if response.changed() || was_completed {
            typing.error = (self.check)(&typing.text);
        }
        if was_completed {
            response.request_focus();
        } else if response.changed() {
            typing.suggest(output.cursor_range.map_or(0, |range| range.primary.index.into()), &(self.words)());
        }
        // While a name is half typed, the list of completions says more than the error that it is unknown.
        if let Some(error) = typing.error.as_ref().filter(|_| typing.completions.is_empty()) {
            let text = format!(
                "Column {}: {}",
                Location::of(&typing.text, error.span.start).column,
                error.message.replace('`', "")
            );
            ui.add(Label::new(theme::note(text).color(ui.visuals().error_fg_color)).wrap());
        }

        if response.has_focus() || was_completed {
            ui.data_mut(|data| data.insert_temp(self.id, Typing { field: response.rect, ..typing }));
            return None;
        }
        let is_abandoned = ui.input(|input| input.key_pressed(Key::Escape));
        if let Some(error) = typing.error.as_ref().filter(|_| !self.accepts_errors && !is_abandoned) {
            if response.lost_focus() {
                Notices::refuse_typing(ui.ctx(), format!("{} stays as it was: {}", self.name, error.message));
            }
            ui.data_mut(|data| data.insert_temp(self.id, Typing { completions: Vec::new(), ..typing }));
            return None;
        }
        ui.data_mut(|data| data.remove::<Typing>(self.id));
        let text = typing.text.trim();
        (typing.text != self.text && !is_abandoned).then(|| text.to_owned())
    }
}

/// Adds the field of a formula in a table's cell, where an empty text stands for `default`. Returns a changed, sound text.
pub(crate) fn cell_ui(
    ui: &mut Ui,
    id: Id,
    name: &str,
    text: &str,
    variables: &[FormulaVariable],
    default: &str,
) -> Option<String> {
    let keys: Vec<&str> = variables.iter().map(|variable| variable.key).collect();
    let word = |variable: &FormulaVariable| Word { key: variable.key.to_owned(), help: variable.help.to_owned() };
    let field = FormulaField {
        id,
        name,
        text: if text.is_empty() { default } else { text },
        error: None,
        accepts_errors: false,
        words: &|| variables.iter().map(word).collect(),
        check: &|text| Expression::parse(text, &keys).err().filter(|_| !text.trim().is_empty()),
    };
    field.ui(ui).map(|text| if text.is_empty() { default.to_owned() } else { text })
}

impl Typing {
    /// Lists the names that contain the word before the cursor, which is counted in characters.
    fn suggest(&mut self, cursor: usize, words: &[Word]) {
        let end = self.text.char_indices().nth(cursor).map_or(self.text.len(), |(offset, _)| offset);
        let open_bracket = self.text[..end].rfind(['[', ']']).filter(|&offset| self.text[offset..].starts_with('['));
        let names = || words.iter().map(|word| word.key.to_lowercase());
        // A hyphen is part of the word only if some name starts that way.
        let hyphenated = self.text[..end].trim_end_matches(|letter| letter == '-' || is_in_name(letter)).len();
        let is_one_name = names().any(|name| name.starts_with(&self.text[hyphenated..end].to_lowercase()));
        let start = open_bracket.unwrap_or(if is_one_name {
            hyphenated
        } else {
            self.text[..end].trim_end_matches(is_in_name).len()
        });
        let typed = self.text[start..end].trim_start_matches('[').to_lowercase();

        let functions = Function::ALL.iter().map(|function| Completion {
            inserted: format!("{function}("),
            label: function.signature(),
            help: String::new(),
        });
        let variables = words.iter().map(|word| Completion {
            inserted: written_name(&word.key),
            label: word.key.clone(),
            help: word.help.clone(),
        });
        let name_of = |completion: &Completion| completion.label.split('(').next().unwrap_or_default().to_lowercase();
        let mut found: Vec<Completion> =
            variables.chain(functions).filter(|completion| name_of(completion).contains(&typed)).collect();
        found.sort_by_key(|completion| !name_of(completion).starts_with(&typed));
        found.dedup_by(|a, b| a.label == b.label);
        // A whole name or a word of logic needs no completing, and Enter must then end the editing.
        let is_whole =
            open_bracket.is_none() && (names().any(|name| name == typed) || ["and", "or", "not"].contains(&&*typed));
        found.truncate(if is_whole || !typed.starts_with(char::is_alphabetic) { 0 } else { MAX_COMPLETIONS });
        let after = self.text[end..].len() - self.text[end..].trim_start_matches(is_in_name).len();
        (self.word, self.completions, self.selected) = (start..end + after, found, 0);
    }

    /// Shows the completions above the field, and returns the one that was picked.
    fn completions_ui(&mut self, ui: &mut Ui, id: Id) -> Option<usize> {
        let count = Some(self.completions.len()).filter(|&count| count > 0)?;
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        self.selected =
            (self.selected + usize::from(pressed(Key::ArrowDown)) + (count - 1) * usize::from(pressed(Key::ArrowUp)))
                % count;
        let mut picked = (pressed(Key::Tab) | pressed(Key::Enter)).then_some(self.selected);

        let area = Area::new(id.with("completions"))
            .order(Order::Foreground)
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(self.field.left_top());
        area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(420.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, completion) in self.completions.iter().enumerate() {
                    ui.horizontal(|ui| {
                        let item = ui.add(Button::selectable(index == self.selected, &completion.label));
                        picked = item
                            .accessible_name(format!("Complete as {}", completion.label))
                            .clicked()
                            .then_some(index)
                            .or(picked);
                        widgets::from_left_ui(ui, |ui| ui.add(Label::new(theme::note(&completion.help)).truncate()));
                    });
                }
            });
        });
        picked
    }

    fn complete(&mut self, ui: &Ui, id: Id, index: usize) {
        let inserted = std::mem::take(&mut self.completions).swap_remove(index).inserted;
        self.text.replace_range(self.word.clone(), &inserted);
        let cursor = self.text[..self.word.start + inserted.len()].chars().count();
        select(ui, id, cursor..cursor);
    }
}

fn select(ui: &Ui, id: Id, characters: Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(characters.start), CCursor::new(characters.end))));
    state.store(ui.ctx(), id);
}

fn underlined(ui: &Ui, text: &str, span: Option<Range<usize>>) -> LayoutJob {
    let plain = TextFormat::simple(egui::FontId::monospace(12.0), ui.visuals().text_color());
    let colour = ui.visuals().error_fg_color;
    let wrong = TextFormat { color: colour, underline: Stroke::new(1.5, colour), ..plain.clone() };
    let (span, mut job) = (span.unwrap_or(0..0), LayoutJob::default());
    for (part, format) in [(0..span.start, &plain), (span.clone(), &wrong), (span.end..text.len(), &plain)] {
        job.append(&text[part], 0.0, format.clone());
    }
    job
}
