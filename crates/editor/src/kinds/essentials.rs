//! The few parameters and metrics that matter most for each kind.

use levelwright_runtime::Kind;

use crate::model::Essentials;

pub(crate) fn essentials(kind: Kind) -> Essentials {
    const OF_DUNGEONS: &[&str] = &["bots.completed", "bots.time_in_level", "path_length", "rooms", "enemies"];
    match kind {
        Kind::Dungeon => Essentials {
            params: &[
                "width",
                "height",
                "step_count",
                "door_distance",
                "tiles_per_obstacle",
                "tiles_per_chest",
                "tiles_per_buff",
                "tiles_per_enemy",
                "difficulty",
                "goal",
            ],
            metrics: OF_DUNGEONS,
        },
        Kind::Rooms => Essentials {
            params: &[
                "room_count",
                "largest_room",
                "corridor_weight",
                "tiles_per_obstacle",
                "tiles_per_buff",
                "room_threshold",
                "threshold_rise",
                "difficulty",
                "goal",
            ],
            metrics: OF_DUNGEONS,
        },
        Kind::Flow => Essentials {
            params: &[
                "main_path",
                "branches",
                "locks",
                "shops",
                "secrets",
                "corridor_share",
                "compactness",
                "placement.traps.amount",
                "placement.first aid.amount",
                "placement.guards.amount",
                "difficulty",
                "goal",
            ],
            metrics: OF_DUNGEONS,
        },
        Kind::Gun => Essentials {
            params: &[
                "bullet_speed",
                "fire_delay",
                "reload_delay",
                "magazine",
                "bullets_per_shot",
                "spread",
                "balance",
                "target_dps",
            ],
            metrics: &["effective_dps_near", "effective_dps_mid", "effective_dps_far", "time_to_kill", "dps"],
        },
        Kind::Platformer => Essentials {
            params: &[
                "jump_from",
                "jump_speed",
                "gravity",
                "jump_height",
                "time_to_apex",
                "run_speed",
                "path_length",
                "branches",
                "gap_variation",
                "keys",
                "moving_share",
                "checkpoint_share",
            ],
            metrics: &["bots.completed", "bots.deaths", "estimated_time", "tightest_jump", "platforms"],
        },
        Kind::Waves => Essentials {
            params: &[
                "waves",
                "base_budget",
                "budget_growth",
                "target_shape",
                "target_start",
                "target_end",
                "max_share",
                "boss_every",
            ],
            metrics: &["bots.completed", "bots.waves_survived", "curve_error", "top_unit_share", "unspent_share"],
        },
        Kind::Npc => Essentials {
            params: &["level", "enemy_count", "opening", "counter", "affix_chance", "target_win_rate", "easing"],
            metrics: &["bots.completed", "bots.turns", "difficulty", "threat", "toughness"],
        },
        _ => Essentials::default(),
    }
}

#[test]
fn every_essential_is_a_parameter_or_a_metric_of_its_kind() {
    for &kind in Kind::ALL {
        let (recipe, Essentials { params, metrics }) =
            (levelwright_runtime::Recipe::preset(kind.name()).unwrap(), essentials(kind));
        let known =
            Vec::from_iter(recipe.schema().metrics.iter().cloned().chain(recipe.schema().shown_played_metrics()));
        params.iter().for_each(|key| _ = recipe.schema().find_param(key).unwrap());
        metrics.iter().for_each(|key| assert!(known.iter().any(|metric| metric.key == *key), "{key}"));
    }
}
