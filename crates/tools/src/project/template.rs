//! The projects that a designer starts from, one for each common job.

use levelwright_core::files::text::ron_options;
use levelwright_core::{Span, choices};
use levelwright_runtime::{Kind, Plan, Recipe};

use super::{Project, RecipeSlot};
use crate::art::Art;
use crate::explore::tune::{Goal, Target};

choices! {
    pub enum Template {
        Roguelike = "roguelike",
        TowerDefence = "tower-defence",
        Platformer = "platformer",
        Monsters = "monsters",
    }
}

impl Template {
    pub fn project(self) -> Project {
        let mut project = self.with_own_tables();
        for table in 0..project.slots[0].recipe.tables().len() {
            if project.overrides(0, table).is_some() {
                project.share(0, table).expect("no other recipe has these tables");
            }
        }
        project
    }

    fn with_own_tables(self) -> Project {
        match self {
            Self::Roguelike => {
                let mut floor = slot("Floor 1", "flow", &[]);
                let graph = ron_options().from_str(levelwright_presets::FLOOR_GRAPH).expect("it is a graph");
                floor.recipe.set_graph(Some(graph)).expect("it is a flow recipe");
                floor.recipe.about = "A start, three fights, a shop, a key, a secret and a boss.".to_owned();
                let target = Target::parse("mean:average.completed=0.7..0.8").expect("it is a target");
                floor.goal = Goal { targets: vec![target], ..Goal::default() }.into();
                Project { art: Art::built_in().into(), ..Project::of(vec![floor, RecipeSlot::default_for(Kind::Gun)]) }
            }
            Self::TowerDefence => {
                let mut waves = slot("Waves", "waves/crossing", &[["waves", "20"], ["boss_every", "10"]]);
                waves.recipe.about = "Twenty waves on two lanes, with a boss in every tenth.".to_owned();
                Project::of(vec![waves])
            }
            Self::Platformer => {
                let mut plan = Plan::default();
                plan.set_metric("novice.deaths");
                plan.resize(10);
                plan.set_rising_curve(Span::new(1.0, 9.0));
                Project::of(vec![RecipeSlot { campaign: plan.into(), ..slot("World 1", "platformer", &[]) }])
            }
            Self::Monsters => Project::of(vec![slot("Monsters", "npc/roster", &[])]),
        }
    }
}

fn slot(name: &str, preset: &str, settings: &[[&str; 2]]) -> RecipeSlot {
    let mut recipe = Recipe::preset(preset).expect("it is a preset");
    settings.iter().for_each(|[key, value]| recipe.set(key, value).expect("the preset has that parameter"));
    RecipeSlot::new(name, recipe)
}
