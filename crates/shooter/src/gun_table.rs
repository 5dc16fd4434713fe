//! The table of the guns that the player and the enemies carry.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, DefaultRow, Hint, Key, NameVisitor, Range, Reference, Row, Rows, Stream, Table, TableSchema, TextColumn,
    ToValues,
};

use super::gun::{Balance, Gun};

const PLAYER_ROW: usize = 0;
const ENEMY_ROW: usize = 1;
const NAME_COLUMN: usize = 0;

pub static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "guns".into(),
        label: "Guns".into(),
        row_noun: "gun".into(),
        help: "The ranges that guns are drawn from: the player's for each play, and one for each enemy. \
           A row that is named after a species arms that species."
            .into(),
        rows: Rows::ShippedAndMore,
        affects: Affects::Content { from_row: ENEMY_ROW },
        reserved: &[],
        columns: TableSchema::columns_of(|source| Gun::read(source)),
        texts: &[TextColumn {
            key: "gun_name",
            label: "Gun's name",
            help: "What its guns are called, or nothing for a name that describes each.",
            shipped: &[],
            holds: levelwright_core::TextKind::Words,
        }],
        defaults: DefaultRow::all([
            ("player", Vec::new()),
            // Enemy bullets are slow and heavy, so that dodging is what tells a good player from a poor one.
            ("enemy", vec![("bullet_speed", Range::between(4.0, 7.0)), ("target_dps", Range::between(40.0, 40.0))]),
        ]),
    })
});

/// A row of the table, ready to draw from.
#[derive(Clone)]
pub struct GunRanges(Row);

impl GunRanges {
    pub fn of_player(table: &Table) -> Self {
        Self(table.rows[PLAYER_ROW].clone())
    }

    pub fn of_species(table: &Table, species: &str) -> Self {
        Self(table.rows[row_of_species(table, species)].clone())
    }

    /// Gives each bullet this damage in place of the row's own, unless it is 0.
    #[must_use]
    pub fn with_damage(mut self, damage: Range) -> Self {
        if damage.highest().as_f64() > 0.0 {
            for (key, cell) in [("balance", Range::only(Balance::None.into())), ("damage", damage)] {
                self.0.cells[TABLE.column(key).expect("it is declared")] = cell;
            }
        }
        self
    }

    /// Brings a gun within this row's ranges. Values that the ranges still allow are kept.
    pub fn patch(&self, gun: &mut Gun, stream: Stream) {
        let mut held = Gun::read(&mut self.0.hold(&TABLE, 0, gun.to_values(), stream).into_iter());
        if held.balance != Balance::None {
            held.damage = gun.damage;
        }
        if held.to_values() != gun.to_values() {
            held.finish();
            *gun = held;
        }
        self.name(gun);
    }

    pub fn draw(&self, stream: Stream) -> Gun {
        let mut gun = Gun::read(&mut self.0.draw(&TABLE, 0, stream.branch(const { Key::new("gun") })));
        gun.finish();
        self.name(&mut gun);
        gun
    }

    fn name(&self, gun: &mut Gun) {
        if !self.0.texts[NAME_COLUMN].is_empty() {
            gun.name.clone_from(&self.0.texts[NAME_COLUMN]);
        }
    }
}

/// Returns the index of the row that arms a species.
pub(crate) fn row_of_species(table: &Table, species: &str) -> usize {
    let own = table.rows[ENEMY_ROW..].iter().position(|row| row.name.to_lowercase() == species.to_lowercase());
    ENEMY_ROW + own.unwrap_or(0)
}

/// Each added row is named after the species that it arms.
pub(crate) fn visit_names(guns: &mut Table, visitor: &mut NameVisitor) {
    for row in &mut guns.rows[ENEMY_ROW + 1..] {
        visitor.visit(Reference::required(&["species"]), &mut row.name);
    }
}

/// A sentence for each added row that is named after no species.
pub(crate) fn unused_rows(guns: &Table, species: &Table) -> Vec<String> {
    let names = || species.rows.iter().map(|row| row.name.as_str());
    let unused = guns.rows[ENEMY_ROW + 1..]
        .iter()
        .filter(|row| names().all(|name| name.to_lowercase() != row.name.to_lowercase()));
    unused
        .map(|row| {
            format!(
                "the gun `{}` arms nobody, since no species has that name{}",
                row.name,
                Hint::new(&row.name, names())
            )
        })
        .collect()
}

/// The one gun that the player gets, unless it is drawn for each play.
pub fn chosen_gun(table: &Table) -> Option<Gun> {
    let ranges = GunRanges::of_player(table);
    ranges.0.cells.iter().all(|cell| cell.single().is_some()).then(|| ranges.draw(Stream::new(0)))
}

/// The table with the player's gun under another name, if that gun is this one.
pub fn with_gun_renamed(table: &Table, gun: &Gun, name: &str) -> Option<Table> {
    let mut renamed = with_chosen_gun(table, Some(gun));
    name.clone_into(&mut renamed.rows[PLAYER_ROW].texts[NAME_COLUMN]);
    (renamed.rows[PLAYER_ROW].cells == table.rows[PLAYER_ROW].cells).then_some(renamed)
}

/// The table with the player holding exactly this gun. With `None`, a gun is drawn for each play.
pub fn with_chosen_gun(table: &Table, gun: Option<&Gun>) -> Table {
    let mut table = table.clone();
    let row = &mut table.rows[PLAYER_ROW];
    row.cells = match gun {
        Some(gun) => gun.to_values().into_iter().map(Range::only).collect(),
        None => TABLE.new_row(&row.name).cells,
    };
    row.texts[NAME_COLUMN] = gun.map(|gun| gun.name.clone()).unwrap_or_default();
    // A gun from a hand-edited file keeps its damage, even where its balance would give another.
    match (gun, chosen_gun(&table)) {
        (Some(gun), Some(chosen)) if chosen.damage != gun.damage => {
            with_chosen_gun(&table, Some(&Gun { balance: Balance::None, ..gun.clone() }))
        }
        _ => table,
    }
}
