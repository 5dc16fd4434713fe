//! What can be wrong with a dungeon that was loaded, edited or tweaked.

use crate::flow::Graph;
use std::collections::BTreeSet;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Reference};

use super::params::DIFFICULTIES;
use super::placement::STRENGTHS;
use super::regions::Regions;
use super::{Dungeon, Effect, Enemy, Object, Position, Room, Tile, things};
use crate::gun::Gun;
use crate::species::{Strike, Traits};

impl Dungeon {
    /// Whether the goal asks for enemies by a tag that none has.
    pub(crate) fn lacks_quarry(&self) -> bool {
        self.tag_to_kill().is_some_and(|tag| !self.enemies.iter().any(|enemy| enemy.traits().has_tag(tag)))
    }

    /// Everything that has a position, with its name.
    fn things(&self) -> impl Iterator<Item = (&str, Position)> {
        [("entrance", self.entrance), ("exit", self.exit)]
            .into_iter()
            .chain(self.objects.iter().map(|object| (object.kind.name(), object.at)))
            .chain(self.enemies.iter().map(|enemy| (&*enemy.species, enemy.at)))
    }
}

impl LevelContent for Dungeon {
    const PATCHED_FIELDS: PatchedFields = PatchedFields {
        by_value: &[
            "difficulty",
            "rules",
            "stats",
            "attributes",
            "icon",
            "properties",
            "strike",
            "traits",
            "colour",
            "effect",
            "seal",
            "seals",
            "goal_tag",
        ],
        whole: &["gun"],
    };

    fn validate(mut self) -> Result<Self, Problem> {
        if let Some((name, Position { x, y })) = self.things().find(|&(_, at)| !self.tiles.contains(at)) {
            let (width, height) = (self.tiles.width(), self.tiles.height());
            return Err(Problem::Invalid(format!("the {name} at [{x}, {y}] is off the {width} by {height} grid")));
        }
        if !DIFFICULTIES.contains(self.difficulty) {
            let allowed = format!("a number from {} to {}", DIFFICULTIES.low, DIFFICULTIES.high);
            return Err(Problem::NotAllowed { key: "difficulty".into(), found: self.difficulty.to_string(), allowed });
        }
        self.rules.validate()?;
        let is_sound = |room: &Room| {
            room.tiles.iter().all(|&at| self.tiles.contains(at))
                && room.threat.is_finite()
                && room.threshold.is_none_or(|threshold| threshold.is_finite() && threshold > 0.0)
        };
        if !self.rooms.iter().all(is_sound) {
            // A room of a graph has more than what can be worked out again.
            self.rooms.retain(|room| room.at.is_some());
            self.rooms.iter_mut().for_each(|room| (room.tiles, room.threat, room.threshold) = Default::default());
        }
        self.graph.iter().try_for_each(Graph::validate)?;
        validate_things(&self.objects, &mut self.enemies)?;
        let ids = self.objects.iter_mut().map(|object| &mut object.id);
        validate_ids(ids.chain(self.enemies.iter_mut().map(|enemy| &mut enemy.id)))?;
        Ok(self)
    }

    fn overruled_stats(&self) -> Vec<String> {
        let overruled =
            self.enemies.iter().filter(|enemy| enemy.attributes.is_some_and(|own| own.stats() != enemy.stats));
        overruled
            .map(|Enemy { species, id, .. }| format!("the `stats` of {species} {id} follow from its `attributes`"))
            .collect()
    }

    fn needs_derive(&self) -> bool {
        self.rooms.iter().any(|room| room.at.is_some() && room.depth.is_none())
    }

    fn metric(&self, key: &str) -> Option<f64> {
        let name = key.strip_prefix("objects.")?.strip_suffix(".count")?;
        Some(self.objects.iter().filter(|object| object.kind.name() == name).count() as f64)
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        things::visit_names(&mut self.objects, &mut self.enemies, visitor);
        self.pieces.iter_mut().for_each(|piece| visitor.visit(Reference::optional(&["pieces"]), &mut piece.name));
        let of_role = Reference::optional(&["roles"]);
        self.graph.iter_mut().for_each(|graph| graph.visit_names(visitor, of_role));
        for room in &mut self.rooms {
            room.node.iter_mut().for_each(|node| visitor.visit(Reference::optional(&["rooms"]), node));
            room.role.iter_mut().for_each(|role| visitor.visit(of_role, role));
        }
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let regions = Regions::of(&self.tiles.walkable).count();
        if regions > 1 {
            faults.push(format!("the floor is in {regions} separate parts"));
        }
        let is_open = |at: Position| at.neighbours().iter().any(|&next| self.tiles.get(next) == Tile::Empty);
        if let Some((Position { x, y }, _)) = self.tiles.iter().find(|&(at, tile)| tile.is_walkable() && is_open(at)) {
            faults.push(format!("a wall is missing beside [{x}, {y}]"));
        }
        if let Some((name, Position { x, y })) = self.things().find(|&(_, at)| self.tiles.get(at) != Tile::Floor) {
            faults.push(format!("the {name} at [{x}, {y}] is not on floor"));
        }
        let mut taken = BTreeSet::new();
        if let Some((name, Position { x, y })) = self.things().find(|(_, at)| !taken.insert(at.indices())) {
            faults.push(format!("the {name} at [{x}, {y}] shares its tile"));
        }
        if let Some(tag) = self.tag_to_kill().filter(|_| self.lacks_quarry()) {
            faults.push(format!("the goal is to kill the enemies with the tag `{tag}`, and there is none"));
        }
        faults.extend((regions == 1).then(|| self.stranding()).flatten());
        faults
    }
}

pub(super) fn validate_things(objects: &[Object], enemies: &mut [Enemy]) -> Result<(), Problem> {
    let of =
        |name: &str, at: Position, problem| Problem::Invalid(format!("the {name} at [{}, {}]: {problem}", at.x, at.y));
    for Object { kind, at, effect, .. } in objects {
        effect.iter().try_for_each(Effect::validate).map_err(|problem| of(kind.name(), *at, problem))?;
    }
    enemies
        .iter_mut()
        .try_for_each(|enemy| validate_enemy(enemy).map_err(|problem| of(&enemy.species, enemy.at, problem)))
}

fn validate_enemy(Enemy { stats, gun, attributes, strike, traits, strength, .. }: &mut Enemy) -> Result<(), Problem> {
    if let Some(attributes) = attributes {
        if let Some(other) = [(gun.is_some(), "gun"), (strike.is_some(), "strike")].iter().find(|(has, _)| *has) {
            return Err(Problem::Invalid(format!("it has both a `{}` and `attributes`, where one is needed", other.1)));
        }
        attributes.validate()?;
        *stats = attributes.stats();
    }
    if !STRENGTHS.contains(*strength) {
        let allowed = format!("a number from {} to {}", STRENGTHS.low, STRENGTHS.high);
        return Err(Problem::NotAllowed { key: "strength".into(), found: strength.to_string(), allowed });
    }
    stats.validate()?;
    strike.map(Strike::validate).transpose()?;
    traits.as_deref().map(Traits::validate).transpose()?;
    *gun = gun.clone().map(Gun::validate).transpose()?;
    Ok(())
}

/// Refuses a duplicate id, and gives an id to each thing that has none.
pub(super) fn validate_ids<'a>(ids: impl Iterator<Item = &'a mut u32>) -> Result<(), Problem> {
    let (missing, given): (Vec<_>, Vec<_>) = ids.partition(|id| **id == 0);
    let mut seen = BTreeSet::new();
    if let Some(id) = given.into_iter().find(|id| !seen.insert(**id)) {
        return Err(Problem::duplicate("id", id.to_string()));
    }
    missing.into_iter().zip(free_ids(seen)).for_each(|(id, free)| *id = free);
    Ok(())
}

/// The ids that are not `taken`, from the lowest.
pub(super) fn free_ids(taken: BTreeSet<u32>) -> impl Iterator<Item = u32> {
    (1..=u32::MAX).filter(move |id| !taken.contains(id))
}
