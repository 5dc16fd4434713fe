//! The things that a tool can move, which are parameters and table cells alike.

use levelwright_core::{Cell, Error, Param, Problem, Range};
use levelwright_runtime::Recipe;

use super::cell_label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// An index into the schema's parameters.
    Param(usize),
    /// A cell that no parameter stands for.
    Cell(Cell),
}

impl Variable {
    /// Finds a parameter, or the cells that `TABLE.ROW.COLUMN` names, where a row of `*` stands for every row.
    pub fn find_all(recipe: &Recipe, key: &str) -> Result<Vec<Self>, Problem> {
        match (recipe.schema().find_param(key), recipe.tables().find_cells(key)) {
            (Err(_), Some(cells)) => Ok(cells?.into_iter().map(|cell| Self::of_cell(recipe, cell)).collect()),
            (index, _) => Ok(vec![Self::Param(index?)]),
        }
    }

    /// Finds one parameter or one cell.
    pub fn find(recipe: &Recipe, key: &str) -> Result<Self, Problem> {
        match Self::find_all(recipe, key)?[..] {
            [variable] => Ok(variable),
            ref all => Err(Problem::Invalid(format!("`{key}` names {} cells, where one is needed", all.len()))),
        }
    }

    pub(super) fn of_cell(recipe: &Recipe, cell: Cell) -> Self {
        recipe.schema().params.iter().position(|param| param.cell == Some(cell)).map_or(Self::Cell(cell), Self::Param)
    }

    /// Returns the cell that holds the variable's range, if a table does.
    pub(super) fn cell(self, recipe: &Recipe) -> Option<Cell> {
        match self {
            Self::Param(index) => recipe.schema().params[index].cell,
            Self::Cell(cell) => Some(cell),
        }
    }

    /// Describes the variable. A cell is described by its column, under the cell's own key and label.
    pub fn param(self, recipe: &Recipe) -> Param {
        match self {
            Self::Param(index) => recipe.schema().params[index].clone(),
            Self::Cell(cell) => {
                let mut param = recipe.tables().column_of(cell).clone();
                (param.key, param.label, param.group) = (recipe.tables().key_of(cell), cell_label(recipe, cell), None);
                param
            }
        }
    }

    pub fn range(self, recipe: &Recipe) -> Range {
        match self {
            Self::Param(index) => recipe.settings().ranges[index],
            Self::Cell(cell) => recipe.tables().range_of(cell),
        }
    }

    /// Returns the recipe with these ranges. It fails if the cells do not make valid tables together.
    pub(super) fn set_all(recipe: &Recipe, ranges: &[(Self, Range)]) -> Result<Recipe, Error> {
        let cells = ranges.iter().filter_map(|&(variable, range)| match variable {
            Self::Cell(cell) => Some((cell, range)),
            Self::Param(_) => None,
        });
        let mut changed = recipe.with_cells(cells)?;
        for &(variable, range) in ranges.iter().filter(|(variable, range)| variable.range(recipe) != *range) {
            if let Self::Param(index) = variable {
                changed.set_range(index, range);
            }
        }
        Ok(changed)
    }
}
