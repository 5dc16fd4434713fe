//! The tools against plain sampling.

use levelwright_core::{Cancel, Domain, Range, Stream};
use levelwright_runtime::{Kind, Recipe};
use levelwright_shooter::director::{Director, Model, PlayedBy};

use super::elites::Elite;
use super::tune::{Request, Target, Tuning, score, tune};
use super::{Archive, Columns, Comparison, Freedom, MetricSet, Pairing, Sample, Seeds, follow_tables};

#[test]
fn with_equal_evaluations_the_tuner_beats_random_search() {
    let (recipe, cancel) = (Recipe::preset("dungeon").unwrap(), Cancel::default());
    let targets = ["floor_percent=55..75", "enemies=..3"].map(|text| Target::parse(text).unwrap()).to_vec();
    let request = Request { targets, ..Request::default() };
    let Tuning { near: tuned, evaluations, .. } = tune(&recipe, &request, &cancel, |_| {}).unwrap();

    // Each candidate has a random part of the slider for some of the free parameters, and is scored on 100 levels.
    let mut stream = Stream::new(1);
    let candidates = (0..evaluations / 100).map(|_| {
        let mut candidate = recipe.clone();
        for (index, param) in recipe.schema().params.iter().enumerate().filter(|&(index, _)| recipe.is_free(index)) {
            if let Domain::Number { track, .. } = param.domain
                && stream.chance(0.3)
            {
                let [a, b] = [0; 2].map(|_| param.draw(Range::Span(track), Stream::new(stream.bits() as u32)).as_f64());
                candidate.set_range(index, Range::between(a.min(b), a.max(b)));
            }
        }
        score(&candidate, &request.targets, Seeds { first: 0, count: 100 }, 1, &cancel)
            .map_or(0.0, |score| score.hit_rate)
    });
    let best = candidates.fold(0.0, f64::max);
    assert!(tuned.after.hit_rate > best, "{} against {best}", tuned.after.hit_rate);
}

#[test]
fn with_equal_evaluations_the_tuner_beats_random_search_over_cells() {
    let (recipe, cancel) = (Recipe::preset("dungeon").unwrap(), Cancel::default());
    let keys = ["species.*.health", "species.*.accuracy", "species.*.vision"].map(str::to_owned);
    let freedom = Freedom { is_only_freed: true, ..Freedom::parse(&recipe, &keys, &[]).unwrap() };
    let targets = vec![Target::parse("enemy_threat=..4").unwrap()];
    let Tuning { near, evaluations, .. } =
        tune(&recipe, &Request { targets: targets.clone(), freedom, ..Request::default() }, &cancel, |_| {}).unwrap();

    // Each candidate scales every cell by a factor from a half to two, as the tuner may, and is scored on 200 levels.
    let (cells, mut stream) = (keys.map(|key| recipe.find_cells(&key).unwrap()).concat(), Stream::new(1));
    let hit_rate =
        |recipe: &Recipe, first, count| score(recipe, &targets, Seeds { first, count }, 1, &cancel).unwrap().hit_rate;
    let candidates = (0..evaluations / 200).map(|_| {
        let scaled = cells.iter().map(|&cell| {
            let (factor, tables) = (libm::exp2(2.0 * stream.unit() - 1.0), recipe.tables());
            let (Range::Span(span), Range::Span(limits)) =
                (tables.range_of(cell), tables.column_of(cell).domain.limits())
            else {
                panic!("these cells hold numbers");
            };
            (cell, Range::between(limits.clamp(factor * span.low), limits.clamp(factor * span.high)))
        });
        let candidate = recipe.with_cells(scaled).unwrap();
        (hit_rate(&candidate, 1 << 30, 200), candidate)
    });
    let best = candidates.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    let random = hit_rate(&best, 0, near.confirmed_on);
    assert!(near.after.hit_rate > random, "{} against {random}", near.after.hit_rate);
}

#[test]
fn only_a_stale_director_that_bots_trained_follows_the_tables() {
    let (mut recipe, cancel) = (Recipe::preset("dungeon").unwrap(), Cancel::default());
    assert_eq!(follow_tables(&recipe, &cancel).unwrap(), recipe);
    let mut model = Model::clone(&recipe.director().unwrap().0);
    model.source.played_by = PlayedBy::People;
    recipe.set_director(Director(model.into())).unwrap();
    recipe.set("player.health", "50").unwrap();
    assert!(recipe.has_stale_director() && follow_tables(&recipe, &cancel).unwrap() == recipe);
}

#[test]
fn with_equal_evaluations_map_elites_fills_more_cells_than_sampling() {
    for (name, keys) in [
        ("dungeon", ["floor_percent", "enemies"]),
        ("gun", ["hit_rate_far", "bullets_per_second"]),
        ("platformer", ["linearity", "estimated_time"]),
    ] {
        let (recipe, cancel) = (Recipe::preset(name).unwrap(), Cancel::default());
        let mut searched =
            Archive::begin(&recipe, MetricSet::of(recipe.schema(), keys).unwrap(), [16, 16], &cancel).unwrap();
        let mut sampled = searched.clone();
        while searched.tried < 2000 {
            searched.advance(&recipe, &cancel);
        }
        Elite::drawn(&recipe, &searched.metric_set, sampled.tried..searched.tried, &cancel)
            .into_iter()
            .for_each(|elite| sampled.offer(elite));
        assert!(
            searched.cells.len() > sampled.cells.len(),
            "{name}: {} against {}",
            searched.cells.len(),
            sampled.cells.len()
        );
    }
}

#[test]
fn a_recipe_differs_from_itself_about_as_rarely_as_the_significance_level_says() {
    let (recipe, cancel) = (Recipe::preset("dungeon/paper").unwrap(), Cancel::default());
    let metric_set = MetricSet::usual(recipe.schema(), false);
    let side =
        |nth: u32| Columns::of_recipe(&recipe, &metric_set, Seeds { first: 50 * nth, count: 50 }, &cancel).unwrap();
    let comparisons: Vec<Comparison> =
        (0..200).map(|nth| Comparison::of(&side(2 * nth), &side(2 * nth + 1), Pairing::Independent).unwrap()).collect();
    let with_finding =
        comparisons.iter().filter(|comparison| comparison.metrics.iter().any(|metric| metric.is_change())).count();
    let ps: Vec<f64> =
        comparisons.iter().flat_map(|comparison| &comparison.metrics).map(|metric| metric.test.p).collect();
    let below = ps.iter().filter(|&&p| p < 0.05).count() as f64 / ps.len() as f64;
    // 5% of 200 is 10, and chance gives more than 18 less than once in a hundred times.
    assert!(with_finding <= 18 && (0.03..0.07).contains(&below), "{with_finding} {below}");
}

#[test]
fn cancelled_work_gives_up_however_much_was_asked_for() {
    let cancel = Cancel::default();
    cancel.cancel();
    for &kind in Kind::ALL {
        let recipe = Recipe::new(kind);
        assert!(recipe.roll(0, &cancel).level.is_err(), "{kind:?}");
        let seeds = Seeds { first: 0, count: u32::MAX };
        Sample::take(&recipe, seeds, usize::MAX, &cancel, |_| panic!("{kind:?} went on")).unwrap();
        let targets = vec![Target::parse(&format!("{}=0..1", kind.info().map_axes[0])).unwrap()];
        assert!(
            tune(&recipe, &Request { targets, ..Request::default() }, &cancel, |_| panic!("{kind:?} went on")).is_err()
        );
    }
}

#[test]
fn what_a_rule_always_places_stays_unless_it_is_freed() {
    let recipe = Recipe::preset("flow").unwrap();
    let least = |free: &[String], rule: &str| {
        let variables = Freedom::parse(&recipe, free, &[]).unwrap().variables(&recipe);
        let amount = variables.iter().find(|free| free.param.key == format!("placement.{rule}.amount"))?;
        Some(amount.bounds(super::freedom::Reach::Far).lowest().as_f64())
    };
    let rules = ["warden", "stall", "sentries", "guards"];
    assert_eq!(rules.map(|rule| least(&[], rule)), [None, None, Some(1.0), Some(0.0)]);
    assert_eq!(least(&["placement.warden.amount".to_owned()], "warden"), Some(0.0));
}
