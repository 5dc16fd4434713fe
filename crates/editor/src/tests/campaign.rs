//! The Campaign page.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_core::{Cancel, PlaySeed};
use levelwright_runtime::{Campaign, Stage};
use levelwright_shooter::arena::{Outcome, PLAYER_TABLE};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::game::Game;
use levelwright_tools::directing;

use super::driver::Editor;

fn page() -> Editor {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.click("Campaign");
    editor
}

fn campaign(editor: &Editor) -> Campaign {
    let state = &editor.0.state().document.now;
    state.project.campaign_of(state.slot())
}

fn ids(stage: &Stage) -> Vec<levelwright_runtime::LevelId> {
    stage.dungeons.iter().chain(&stage.guns).map(|level| level.id()).collect()
}

#[test]
fn one_stroke_draws_the_rhythm_or_the_curve_and_is_one_undo_step() {
    let mut editor = page();
    assert!(
        editor.shows("Open dungeon 3 of stage 9")
            && editor.shows("Open gun 1 of stage 1")
            && editor.shows("81 plays, bot-played")
    );
    for label in ["Rhythm", "Difficulty curve"] {
        let rect = editor.0.get_by_label(label).rect().shrink(4.0);
        editor.0.hover_at(rect.left_top());
        editor.0.drag_at(rect.left_top());
        editor.0.run_steps(2);
        for at in [rect.center_top(), rect.center_top() + vec2(1.0, 0.0)] {
            editor.0.hover_at(at);
            editor.0.step();
        }
        editor.0.drop_at(rect.center_top());
        editor.settle();
    }
    let stages = campaign(&editor).plan.stages;
    assert!(
        stages[..5].iter().all(|stage| stage.intensity == Intensity::High && stage.difficulty == 2.0),
        "{stages:?}"
    );
    assert!(stages[6].intensity == Intensity::Low && stages[6].difficulty < 1.3);
    editor.undo();
    editor.undo();
    assert!(!editor.has_unsaved_work());
}

#[test]
fn a_locked_stage_survives_rerolls_a_new_preset_and_saving() {
    let (mut editor, folder) = (page(), tempfile::tempdir().unwrap());
    let stage = |editor: &Editor, index| ids(&campaign(editor).stage(index).unwrap());
    let before = [0, 1, 2].map(|index| stage(&editor, index));
    editor.click("Lock stage 2");
    editor.click("Reroll stage 1");
    assert!(stage(&editor, 0) != before[0] && stage(&editor, 1) == before[1] && stage(&editor, 2) == before[2]);
    editor.press(Modifiers::NONE, Key::R);
    editor.command("use the preset halls");
    editor.enter("Number of stages", "4");
    editor.save_as(&folder.path().join("game.ron"));

    let mut editor = page();
    editor.open(&folder.path().join("game.ron"));
    assert!(
        stage(&editor, 1) == before[1] && stage(&editor, 2) != before[2] && campaign(&editor).plan.stages.len() == 4
    );
    editor.click("Campaign");
    editor.click("Open dungeon 2 of stage 2");
    assert!(editor.level().id() == before[1][1] && editor.shows("Keep"));
}

#[test]
fn the_plots_show_the_bots_plays_and_replay_them() {
    let mut editor = page();
    assert!(editor.shows("Intended against bot-played intensity") && editor.shows("Survival along the run"));
    editor.click("By difficulty");
    assert!(editor.shows("Damage of difficulty 1.22") && editor.shows("r = "));
    editor.click("Gun preference");
    assert!(editor.shows("Bots' picks (81)") && editor.shows("Bullet speed among offered and chosen guns"));
    editor.click("By intensity");
    editor.click("Kills of high intensity");
    assert!(editor.shows("Replay of"));
    editor.press(Modifiers::NONE, Key::Escape);
    editor.0.run();
    assert!(editor.shows("Rhythm") && !editor.has_unsaved_work());
}

#[test]
fn a_person_picks_plays_and_is_logged_and_a_failure_ends_the_campaign() {
    let mut editor = Editor::start();
    editor.command("edit arena");
    editor.click("Only this recipe");
    editor.enter("Time limit of arena", "1");
    editor.click("Campaign");
    editor.click("Play it through");
    editor.click("Pick dungeon 2");
    editor.click("Pick gun 3");
    editor.click("Start the stage");
    let stage = campaign(&editor).stage(0).unwrap();
    assert!(editor.shows(&stage.guns[2].content().as_gun().unwrap().name));
    editor.press(Modifiers::NONE, Key::D);
    editor.0.run_steps(15);
    editor.press(Modifiers::NONE, Key::Enter);
    assert!(editor.shows("The campaign ended at stage 1 of 9"));
    editor.press(Modifiers::NONE, Key::Escape);

    let (play, folder) = (editor.project().plays[0].clone(), tempfile::tempdir().unwrap());
    assert_eq!((play.level.id(), play.pick.as_ref().unwrap().gun), (stage.dungeons[1].id(), 2));
    editor.press(Modifiers::NONE, Key::P);
    assert!(editor.shows("Pick dungeon 1"), "a run that is over starts again");
    editor.press(Modifiers::NONE, Key::Escape);
    editor.click("Gun preference");
    assert!(editor.shows("People's picks (1)") && editor.shows("among offered and chosen guns"));
    editor.save_as(&folder.path().join("game.ron"));
    // The play replays. Nobody finishes the kept dungeons in the one second that the arena now allows.
    let faults = &levelwright_tools::files::check(&folder.path().join("game.ron"))[0].faults;
    assert!(faults.iter().all(|fault| fault.to_string().contains("it is unbeatable")), "{faults:?}");
}

#[test]
fn upgrades_and_gems_carry_over_to_the_next_stage() {
    let mut recipe = levelwright_runtime::Recipe::preset("dungeon").unwrap();
    [("player.gems", "50"), ("guns.enemy.target_dps", "0"), ("tiles_per_chest", "20")]
        .iter()
        .for_each(|(key, value)| recipe.set(key, value).unwrap());
    let (level, play_seed) = (recipe.generate(0).unwrap(), PlaySeed { seed: 0, run: 0 });
    let dungeon = level.content().as_dungeon().unwrap();
    let end = Game::new(recipe.tables()).unwrap().run(dungeon, 5, play_seed, &Cancel::default(), |_, _| {});
    let next = directing::carried_over(&recipe, &end).unwrap();
    let start = Game::new(next.tables()).unwrap().arena(dungeon, play_seed).player;
    assert!(
        end.outcome == Some(Outcome::Completed)
            && next.tables().table(&PLAYER_TABLE) != recipe.tables().table(&PLAYER_TABLE)
    );
    let kit = |player: &levelwright_shooter::arena::Player| {
        (player.gems, player.speed, player.body.full_health, player.body.trigger.reload_speed as f32)
    };
    assert!(kit(&start) == kit(&end.player) && start.speed > 3.6 && start.body.health > 100.0);
}

#[test]
fn a_platformer_gets_a_curve_whose_stages_are_locked_moved_replaced_and_played() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.click("Platformer");
    editor.click("Campaign");
    assert!(editor.shows("has no campaign yet"));
    editor.click("Metric to follow");
    editor.0.event(egui::Event::Text("platforms".to_owned()));
    editor.settle();
    editor.click("Metric to follow: Platforms");
    let targets: Vec<f64> = campaign(&editor).plan.stages.iter().filter_map(|stage| stage.target).collect();
    assert!(
        targets.len() == 10 && targets.is_sorted() && targets[0] < targets[9] && editor.shows("Rank correlation: "),
        "{targets:?}"
    );
    editor.enter("Number of stages", "3");
    let stage = |editor: &Editor, index| ids(&campaign(editor).stage(index).unwrap());
    let before = [0, 1, 2].map(|index| stage(&editor, index));

    editor.click("Lock stage 1");
    editor.drag_between(editor.centre_of("Stage 1"), editor.centre_of("Stage 3"));
    assert_eq!([2, 0, 1].map(|index| stage(&editor, index)), before);
    editor.enter("Target of stage 2", "900");
    assert!(editor.shows("out of reach at stage 2") && stage(&editor, 2) == before[0]);
    editor.click("More for stage 1");
    editor.click_containing("Use a kept level");
    editor.click("Use Platformer 1");
    assert_eq!(stage(&editor, 0), [editor.kept("Platformer 1").id]);

    editor.click("Play it through");
    editor.click("Skip");
    assert!(editor.shows("Stage 2 of 3"));
    editor.click("Start the stage");
    editor.press(Modifiers::NONE, Key::W);
    editor.0.run_steps(5);
    editor.press(Modifiers::NONE, Key::Escape);
    assert_eq!([editor.project().plays[0].level.id], stage(&editor, 1)[..]);
}
