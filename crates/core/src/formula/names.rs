//! How names are spelt in a formula, and replacing them.

/// Returns a name as a formula must spell it: in square brackets if it holds a space or a sign.
pub fn written_name(name: &str) -> String {
    let is_plain = name.starts_with(is_name_start) && name.chars().all(|letter| letter == '-' || is_in_name(letter));
    if is_plain { name.to_owned() } else { format!("[{}]", name.replace(']', "]]")) }
}

pub(super) fn is_name_start(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

/// Returns the name in the square brackets that `text` starts with, and its length there. A doubled bracket is part of it.
pub(super) fn bracketed(text: &str) -> Option<(String, usize)> {
    let end = text.replace("]]", "__").find(']')?;
    Some((text[1..end].replace("]]", "]"), end + 1))
}

/// Lists the names that `text` may start with, longest first. Each hyphen may be part of the name, or a minus after it.
pub(super) fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let longest = &text[..text.find(|letter| letter != '-' && !is_in_name(letter)).unwrap_or(text.len())];
    [longest].into_iter().chain(longest.rmatch_indices('-').map(|(end, _)| &longest[..end]))
}

/// Replaces each name for which `rename` gives another. The formula may have errors, and the old name may be unknown.
pub fn with_names_replaced(
    text: &str,
    is_known: impl Fn(&str) -> bool,
    rename: impl Fn(&str) -> Option<String>,
) -> String {
    let (mut replaced, mut rest) = (String::new(), text);
    while let Some(letter) = rest.chars().next() {
        let (name, length) = match letter {
            '[' => bracketed(rest).unwrap_or((String::new(), 1)),
            _ if is_in_name(letter) => {
                let name = possible_names(rest).find(|name| is_known(name) || rename(name).is_some());
                let name = name.or(possible_names(rest).last()).unwrap_or(rest);
                (name.to_owned(), name.len())
            }
            _ => (String::new(), letter.len_utf8()),
        };
        let (written, after) = rest.split_at(length);
        let new = rename(&name).filter(|_| !after.trim_start().starts_with('('));
        replaced += &new.map_or_else(|| written.to_owned(), |new| written_name(&new));
        rest = after;
    }
    replaced
}
