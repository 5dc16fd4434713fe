//! Turns a map into a level under a legend, and lists what that leaves out.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::{Error, Properties, is_same_name};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::dungeon::{Dungeon, Enemy, Object, ObjectKind, Piece, Position, Thing, Things, Tile, Tiles};

use super::exported::{self, Trust};
use super::{Legend, Map, MapObject, MapSymbol, Meaning, SignCount, Texts};
use crate::project::listed;

/// The thickest wall, in tiles, that is opened to join two doors.
const THICKEST_WALL: usize = 4;

pub struct ImportedMap {
    pub level: Level,
    /// What was left out or stood in for.
    pub notes: Vec<String>,
}

/// A map with the legend and the tables under which it is read.
pub(super) struct Reading<'a> {
    map: &'a Map,
    legend: &'a Legend,
    pub all: Vec<Meaning>,
    /// The meaning of each id in the layers that count.
    by_id: BTreeMap<u32, Option<Meaning>>,
}

impl<'a> Reading<'a> {
    pub fn new(map: &'a Map, legend: &'a Legend, recipe: &Recipe) -> Self {
        let mut reading = Self { map, legend, all: Meaning::all(recipe), by_id: BTreeMap::new() };
        let ids: BTreeSet<u32> =
            map.counted_layers().flat_map(|layer| layer.cells.iter().copied()).chain([0]).collect();
        reading.by_id = ids.into_iter().map(|id| (id, reading.of_tile(id))).collect();
        reading
    }

    fn class_of(&self, id: u32) -> &'a str {
        self.map.tiles.get(&id).map_or("", |facts| &facts.class)
    }

    fn of_tile(&self, id: u32) -> Option<Meaning> {
        let (sign, class) = (self.map.sign_of(id), self.class_of(id));
        let by_itself = || match sign {
            MapSymbol::Tile(0) => {
                Some(Meaning::called(class, &self.all).cloned().unwrap_or(Meaning::Ground(Tile::Empty)))
            }
            MapSymbol::Letter(letter) => [Tile::Empty, Tile::Wall, Tile::Floor, Tile::Door]
                .into_iter()
                .find(|tile| tile.symbol() == letter)
                .map(Meaning::Ground),
            _ => Meaning::called(class, &self.all).or(self.legend.get(&MapSymbol::Other)).cloned(),
        };
        self.legend.get(&sign).or(self.legend.get(&MapSymbol::name(class))).cloned().or_else(by_itself)
    }

    fn of_object(&self, object: &MapObject) -> Option<Meaning> {
        let words = [&*object.name, &object.class, object.tile.map_or("", |id| self.class_of(id))];
        let signs = words
            .map(MapSymbol::name)
            .into_iter()
            .chain(object.tile.map(MapSymbol::Tile))
            .chain([object.sign(&self.all)]);
        let named = signs.into_iter().find_map(|sign| self.legend.get(&sign));
        let by_itself = || [words[1], words[2], words[0]].into_iter().find_map(|word| Meaning::called(word, &self.all));
        named.or_else(by_itself).cloned().or(self.map.keeps_objects.then_some(Meaning::Object))
    }

    /// Returns the id of a cell's topmost tile that is not ignored, or 0.
    pub fn top_id(&self, index: usize) -> u32 {
        let mut ids = self.map.counted_layers().rev().filter_map(|layer| layer.cells.get(index).copied());
        ids.find(|&id| id != 0 && self.by_id[&id] != Some(Meaning::Ignore)).unwrap_or(0)
    }

    pub fn signs(&self) -> Vec<SignCount> {
        let (map, mut signs) = (self.map, BTreeMap::new());
        let mut count = |sign: MapSymbol, meaning: Option<Meaning>, is_needed: bool| {
            let entry = signs.entry(sign.clone()).or_insert(SignCount { sign, count: 0, meaning, is_needed });
            entry.count += 1;
            entry.is_needed |= is_needed;
        };
        for index in 0..map.width * map.height {
            let (top, ids) =
                (self.top_id(index), map.counted_layers().filter_map(|layer| layer.cells.get(index).copied()));
            let ignored = ids.filter(|&id| id != 0 && self.by_id[&id] == Some(Meaning::Ignore));
            for id in ignored.chain([top]).filter(|&id| id != 0 || !map.is_text) {
                count(map.sign_of(id), self.by_id[&id].clone(), true);
            }
        }
        for object in map.counted_layers().flat_map(|layer| &layer.objects) {
            count(object.sign(&self.all), self.of_object(object), false);
        }
        signs.into_values().collect()
    }
}

/// A dungeon that is being put together.
struct Draft {
    tiles: Tiles,
    things: Things,
    properties: Texts,
    notes: BTreeSet<String>,
    /// One sample of each row of the recipe's tables.
    objects: Vec<Object>,
    species: Vec<Enemy>,
    /// The index of the species that stands in for each name that is in no table.
    stand_ins: BTreeMap<String, usize>,
}

impl Draft {
    fn put(&mut self, meaning: &Meaning, at: Position, names: [&str; 2], properties: &Texts) {
        let own = Properties::from_entries(properties.clone());
        let name = names.into_iter().find(|name| !name.is_empty() && !is_same_name(name, meaning.name()));
        let wanted = if let Meaning::Row(row) = meaning { vec![&**row] } else { names.to_vec() };
        let is_wanted = |name: &str| wanted.iter().any(|wanted| is_same_name(wanted, name));
        let species = self.species.iter().position(|enemy| is_wanted(&enemy.species));
        match meaning {
            Meaning::Ground(tile) => self.tiles.set(at, *tile),
            Meaning::Ignore => {}
            Meaning::Entrance | Meaning::Exit => {
                let (end, noun) = (
                    if *meaning == Meaning::Exit { &mut self.things.exit } else { &mut self.things.entrance },
                    meaning.name(),
                );
                match *end.get_or_insert(at) {
                    first if first == at => self.keep_properties(noun, properties),
                    Position { x, y, .. } => drop(self.notes.insert(format!(
                        "the map has more than one {noun}: the first, at [{x}, {y}], counts, and the one at [{}, {}] is left out",
                        at.x, at.y
                    ))),
                }
            }
            Meaning::Enemy | Meaning::Row(_) if species.is_some() || *meaning == Meaning::Enemy => {
                let next = if name.is_some() { self.stand_ins.len() } else { self.things.enemies.len() };
                let stand_in = || name.map_or(next, |name| *self.stand_ins.entry(name.to_lowercase()).or_insert(next));
                let index = species.unwrap_or_else(stand_in) % self.species.len().max(1);
                let Some(mut enemy) = self.species.get(index).map(|enemy| enemy.moved_to(at)) else { return };
                if let Some(name) = name.filter(|_| species.is_none()) {
                    self.notes
                        .insert(format!("the species table has no `{name}`, so `{}` stands in for it", enemy.species));
                }
                let name = name
                    .filter(|name| !is_same_name(name, &enemy.species))
                    .map(|name| ("name".to_owned(), name.to_owned()));
                enemy.properties = enemy.properties.overlaid(&Properties::from_entries(name)).overlaid(&own);
                self.things.enemies.push(enemy);
            }
            Meaning::Enemy | Meaning::Object | Meaning::Row(_) => {
                let known = self.objects.iter().find(|object| is_wanted(object.kind.name())).cloned();
                let mut object = known.unwrap_or_else(|| {
                    let kind = if let Meaning::Row(row) = meaning { row } else { name.unwrap_or("object") };
                    self.notes.insert(format!(
                        "the objects table has no `{kind}`: it is kept as an object that does nothing"
                    ));
                    Object::plain(ObjectKind::Own(kind.into()), at)
                });
                (object.at, object.properties) = (at, object.properties.overlaid(&own));
                self.things.objects.push(object);
            }
        }
    }

    /// Keeps, among the level's properties, those of something that has no place for its own.
    fn keep_properties(&mut self, owner: &str, properties: &Texts) {
        self.properties.extend(properties.iter().map(|(key, text)| (format!("{owner}.{key}"), text.clone())));
    }
}

impl Map {
    /// Lists the signs that decide the result, with what each stands for.
    pub fn signs(&self, legend: &Legend, recipe: &Recipe) -> Vec<SignCount> {
        Reading::new(self, legend, recipe).signs()
    }

    /// Returns another map's legend without the tiles whose classes in this map already say what they are.
    pub fn open_part_of(&self, legend: &Legend, recipe: &Recipe) -> Legend {
        let all = Meaning::all(recipe);
        let is_said = |id: &u32| self.tiles.get(id).is_some_and(|facts| Meaning::called(&facts.class, &all).is_some());
        let is_open = |sign: &MapSymbol| !matches!(sign, MapSymbol::Tile(id) if is_said(id));
        legend.clone().into_iter().filter(|(sign, meaning)| is_open(sign) && all.contains(meaning)).collect()
    }

    /// Builds a level whose enemies come from `recipe`, a dungeon recipe. A level that is not connected has a warning.
    pub fn to_level(&self, legend: &Legend, recipe: &Recipe) -> Result<ImportedMap, Error> {
        let build = || {
            let reading = Reading::new(self, legend, recipe);
            let Some(stored) = &self.level else {
                let (dungeon, notes) = self.draft(&reading, recipe, Trust::Tables)?.finish()?;
                return Ok(ImportedMap { level: recipe.adopt(&self.name, dungeon.into()), notes });
            };
            let (dungeon, notes) = self.draft(&reading, recipe, Trust::File)?.finish()?;
            if let (level, true) = exported::level(stored, &dungeon)? {
                return Ok(ImportedMap { level, notes });
            }
            let (dungeon, notes) = self.draft(&reading, recipe, Trust::Tables)?.finish()?;
            let level = Level { is_edited: true, ..exported::level(stored, &dungeon)?.0 };
            let own = if recipe.kind() == level.kind { recipe.clone() } else { Recipe::new(level.kind) };
            Ok(ImportedMap { level: own.revise(&level, &own.values_of(&level)), notes })
        };
        build().map_err(|error| self.error(error))
    }

    /// Adds the map to a recipe as a piece, which has an entrance or an exit only if the map has. Returns the notes.
    pub fn add_as_piece(&self, legend: &Legend, recipe: &mut Recipe) -> Result<Vec<String>, Error> {
        let draft = self
            .draft(&Reading::new(self, legend, recipe), recipe, Trust::Tables)
            .map_err(|error| self.error(error))?;
        let Draft { tiles, mut things, notes, .. } = draft;
        (1..).zip(things.ids_mut()).for_each(|(next, id)| *id = next);
        let (area, nowhere) = (Vec::from_iter(tiles.iter().map(|(at, _)| at)), Position::new(u16::MAX, u16::MAX));
        let mut dungeon = Dungeon::bare(tiles, things.entrance.unwrap_or(nowhere), things.exit.unwrap_or(nowhere));
        (dungeon.objects, dungeon.enemies) = (things.objects, things.enemies);
        let pieces = [recipe.pieces().unwrap_or_default(), &[Piece::cut(&self.name, &dungeon, &area)]].concat();
        recipe.set_pieces(pieces).map_err(|error| self.error(error))?;
        Ok(Vec::from_iter(notes))
    }

    fn draft(&self, reading: &Reading, recipe: &Recipe, trust: Trust) -> Result<Draft, Error> {
        self.size_fault.iter().try_for_each(|fault| Err(Error::invalid(fault)))?;
        let signs = reading.signs();
        let unnamed = Vec::from_iter(signs.iter().filter(|sign| sign.meaning.is_none()));
        let needed = Vec::from_iter(unnamed.iter().filter(|sign| sign.is_needed).map(|sign| sign.sign.to_string()));
        if !needed.is_empty() {
            let meanings = Vec::from_iter(reading.all.iter().map(Meaning::name)).join(", ");
            let shown = needed[..needed.len().min(40)].join(", ") + if needed.len() > 40 { " and more" } else { "" };
            let layers =
                Vec::from_iter(self.counted_layers().filter(|layer| !layer.cells.is_empty()).map(|layer| &*layer.name));
            let advice = match layers.len() {
                _ if self.is_text => String::new(),
                0 | 1 => ". `other` names all the rest".to_owned(),
                _ => format!(
                    ". `other` names all the rest, and --layer picks among the layers `{}`",
                    layers.join("`, `")
                ),
            };
            return Err(Error::invalid(format!(
                "the legend does not name {shown}. Each must be one of: {meanings}{advice}"
            )));
        }
        let (mut objects, mut species) = (Vec::new(), Vec::new());
        for thing in recipe.placeable_things() {
            match thing {
                Thing::Object(object) => objects.push(object),
                Thing::Enemy(enemy) => species.push(*enemy),
                Thing::Entrance | Thing::Exit => {}
            }
        }
        let (things, notes, stand_ins) = Default::default();
        let (tiles, properties) = (Tiles::empty(self.width, self.height), self.properties.clone());
        let mut draft = Draft { tiles, things, properties, notes, objects, species, stand_ins };
        self.put_tiles(reading, &mut draft);
        self.put_objects(reading, &mut draft, trust)?;
        if self.joins_doors {
            join_doors(&mut draft.tiles);
        }
        if !unnamed.is_empty() {
            let names = Vec::from_iter(unnamed.iter().map(|sign| format!("`{}` ({})", sign.sign, sign.count)));
            draft.notes.insert(format!(
                "these objects are left out, since the legend does not name them: {}",
                names.join(", ")
            ));
        }
        let skipped = Vec::from_iter(
            self.layers.iter().filter(|layer| !layer.counts && !layer.is_derived).map(|layer| &*layer.name),
        );
        draft
            .notes
            .extend((!skipped.is_empty()).then(|| format!("these layers are left out: `{}`", skipped.join("`, `"))));
        self.counted_layers()
            .for_each(|layer| draft.keep_properties(&format!("layer.{}", layer.name), &layer.properties));
        Ok(draft)
    }

    fn put_tiles(&self, reading: &Reading, draft: &mut Draft) {
        let (plain, mut ground_ids, mut covered) = (Texts::new(), BTreeSet::new(), Vec::new());
        for index in 0..self.width * self.height {
            let (id, at) = (reading.top_id(index), self.position(index));
            let below = self
                .counted_layers()
                .filter_map(|layer| layer.cells.get(index))
                .filter(|&&other| other != id && other != 0);
            let things = below
                .filter_map(|other| reading.by_id[other].as_ref())
                .filter(|one| !matches!(one, Meaning::Ground(_) | Meaning::Ignore));
            covered.extend(things.map(|thing| format!("the {} at [{}, {}]", thing.name(), at.x, at.y)));
            match &reading.by_id[&id] {
                None | Some(Meaning::Ignore) => {}
                Some(Meaning::Ground(tile)) => {
                    draft.tiles.set(at, *tile);
                    ground_ids.insert(id);
                }
                Some(thing) => {
                    draft.tiles.set(at, Tile::Floor);
                    draft.put(
                        thing,
                        at,
                        [reading.class_of(id), ""],
                        self.tiles.get(&id).map_or(&plain, |facts| &facts.properties),
                    );
                }
            }
        }
        draft.notes.extend(
            (!covered.is_empty())
                .then(|| format!("what lies under a higher layer's tile is left out: {}", listed(&covered, 5))),
        );
        for (id, facts) in self.tiles.iter().filter(|(id, _)| ground_ids.contains(id)) {
            draft.keep_properties(&format!("tile.{id}"), &facts.properties);
        }
    }

    fn put_objects(&self, reading: &Reading, draft: &mut Draft, trust: Trust) -> Result<(), Error> {
        let mut off_map = Vec::new();
        for (nth, object) in (1..).zip(self.counted_layers().flat_map(|layer| &layer.objects)) {
            let Some(meaning) = reading.of_object(object).filter(|meaning| *meaning != Meaning::Ignore) else {
                continue;
            };
            let is_area = matches!(meaning, Meaning::Ground(_))
                || meaning.name() == ObjectKind::Obstacle.name() && object.ours.is_none();
            let tiles =
                if is_area { object.shape.area(self.size()) } else { Vec::from_iter(object.shape.tile(self.size())) };
            off_map.extend(tiles.is_empty().then(|| object.label.clone()));
            if matches!(meaning, Meaning::Ground(_)) {
                draft.keep_properties(&format!("{}.{nth}", meaning.name()), &object.properties);
            }
            for at in tiles {
                let restored = exported::thing(object, &meaning, at, &draft.species, trust);
                match restored.map_err(|error| Error::invalid(format!("{}: {error}", object.label)))? {
                    Some(Thing::Object(object)) => draft.things.objects.push(object),
                    Some(Thing::Enemy(enemy)) => draft.things.enemies.push(*enemy),
                    _ => {
                        let class = Some(&*object.class)
                            .filter(|class| !class.is_empty())
                            .or(object.tile.map(|id| reading.class_of(id)));
                        draft.put(&meaning, at, [&object.name, class.unwrap_or_default()], &object.properties);
                    }
                }
            }
        }
        draft.notes.extend(
            (!off_map.is_empty()).then(|| format!("what lies off the map is left out: {}", listed(&off_map, 5))),
        );
        Ok(())
    }
}

impl Draft {
    fn finish(mut self) -> Result<(Dungeon, Vec<String>), Error> {
        // A thing that was copied in a map editor has its original's id.
        let mut seen = BTreeSet::new();
        self.things.ids_mut().for_each(|id| *id = if seen.insert(*id) { *id } else { 0 });
        let mut dungeon = Dungeon::from_imported_map(self.tiles, self.things)?;
        dungeon.properties = Properties::from_entries(self.properties);
        Ok((dungeon, Vec::from_iter(self.notes)))
    }
}

/// Opens the wall between facing doors, for maps that give each room its own walls with doors on the inner side.
fn join_doors(tiles: &mut Tiles) {
    let doors: Vec<Position> = tiles.iter().filter(|&(_, tile)| tile == Tile::Door).map(|(at, _)| at).collect();
    for (door, [across, down]) in doors.into_iter().flat_map(|door| [(door, [1, 0]), (door, [0, 1])]) {
        let onward = || std::iter::successors(Some(door), |at| Some(at.offset(across, down))).skip(1);
        let wall: Vec<Position> = onward().take(THICKEST_WALL).take_while(|&at| tiles.get(at) == Tile::Wall).collect();
        if onward().nth(wall.len()).is_some_and(|beyond| tiles.get(beyond) == Tile::Door) {
            wall.into_iter().for_each(|at| tiles.set(at, Tile::Floor));
        }
    }
}
