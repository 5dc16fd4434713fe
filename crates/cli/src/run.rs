//! The one run that a command makes: its budget, and what it must say of failures and of work left undone.

use std::sync::OnceLock;

use levelwright_core::{Budget, Cancel, Error};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::budget::shortfalls;
use levelwright_tools::external;

use super::{Stop, log};

static RUN: OnceLock<Cancel> = OnceLock::new();

pub(crate) fn begin(budget: Option<Budget>) {
    RUN.get_or_init(|| Cancel::within(budget));
}

/// Returns the token that all of the command's work shares.
pub(crate) fn cancel() -> &'static Cancel {
    RUN.get_or_init(Cancel::default)
}

/// Ends the programs, and says what failed. A run that gave up fails, whatever it has written.
pub(crate) fn end(result: Result<(), Stop>) -> Result<(), Stop> {
    external::shut_down();
    let mut spending = cancel().spending();
    if let Some(reason) = cancel().gave_up() {
        return Err(Error::invalid(reason).into());
    }
    let said = if let Err(Stop::Fault(error)) = &result { error.to_string() } else { String::new() };
    spending.first_failure.take_if(|failure| spending.failed == 1 && said.contains(failure.as_str()));
    shortfalls(&spending).iter().for_each(|shortfall| log(format_args!("warning: {shortfall}")));
    result
}

/// Gives a recipe its program's current description, says what has changed, and returns whether anything has.
pub(crate) fn bring_up_to_date(recipe: &mut Recipe, cancel: &Cancel) -> Result<bool, Error> {
    let differences = external::up_to_date(recipe, cancel)?;
    if let Some(program) = recipe.program().filter(|_| !differences.is_empty()) {
        log(format_args!(
            "note: `{}` has changed since it was connected, and is taken as it is now:\n  {}",
            program.description.name,
            differences.join("\n  ")
        ));
    }
    Ok(!differences.is_empty())
}
