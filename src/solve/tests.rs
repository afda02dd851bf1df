//! The solver, held to an oracle on generated games.
//!
//! `RHEUM_ORACLE_SEEDS=0..5000 cargo test --release --lib oracle -- --nocapture` runs a large batch.

mod features;
mod generator;
mod oracle;

use std::sync::Arc;

use rayon::prelude::*;
use rheum_engine::world::World;
use rheum_script::Sources;

use self::generator::Generated;
use self::oracle::Truth;
use super::*;
use crate::testing::project_path;
use crate::walk::Player;

const USUAL_SEEDS: std::ops::Range<u64> = 0..60;
const LIMIT: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Agrees,
    Undecided,
    Contradicts,
    /// The oracle has given up.
    TooLarge,
}

fn compile(generated: &Generated) -> anyhow::Result<(Arc<Game>, Dependencies)> {
    let mut sources = Sources::default();
    sources.add("game.rheum", generated.source.as_bytes()).unwrap();
    if let Some(lua) = &generated.lua {
        sources.add(rheum_script::lua::SYSTEM_FILE, lua.as_bytes()).unwrap();
    }
    let files = crate::loader::assets_in(&project_path("testdata")).unwrap();
    let game = rheum_script::compile(&sources, files, "Test")?;
    let dependencies = rheum_script::dependencies(&game, &sources).unwrap();
    Ok((game.into(), dependencies))
}

/// Whether every claim of a report is true, and the steps of each of its findings pass as a walk.
fn is_true(report: &Report, truth: Truth, game: &Arc<Game>) -> bool {
    let passes = |steps: &[String], last: &str| {
        let mut player = Player::new(World::new(game.clone()));
        let lines = steps.iter().filter_map(|it| it.split("  #").next());
        lines.chain([last]).all(|step| player.play(step).is_ok())
    };
    let (is_modelled, is_decided) = (report.doubts.is_empty(), report.undecided().next().is_none());
    let (has_death, has_dead_end) = (report.deaths.moves > 0, report.dead_ends.moves > 0);
    report.errors.is_empty()
        && report.deaths.found.iter().all(|it| passes(&it.steps, "expect game is lost"))
        && report.dead_ends.found.iter().all(|it| passes(&it.steps, "expect game is not over"))
        && match &report.win {
            None => !(is_modelled && truth.has_win),
            Some(_) if !truth.has_win => false,
            Some(_) if is_decided => {
                has_dead_end == truth.has_dead_end && (has_dead_end || has_death == truth.has_death)
            }
            Some(_) => true,
        }
}

fn judge(seed: u64) -> Outcome {
    let generated = Generated::from_seed(seed);
    let compiled =
        compile(&generated).inspect_err(|it| println!("Seed {seed} does not compile: {it}"));
    let Ok((game, dependencies)) = compiled else { return Outcome::Contradicts };
    let Some(truth) = Truth::of(&game, &generated.steps) else { return Outcome::TooLarge };
    let report = solve(&game, &dependencies, LIMIT, &|_| ());
    if !is_true(&report, truth, &game) {
        println!("Seed {seed} contradicts {truth:?}:\n{generated}\n{report}\n");
        return Outcome::Contradicts;
    }
    let Some(doubt) = report.undecided().next() else {
        println!("Seed {seed} agrees: {truth:?}");
        return Outcome::Agrees;
    };
    println!("Seed {seed} is undecided: {doubt}");
    Outcome::Undecided
}

#[test]
fn the_oracle_is_never_contradicted_and_nearly_every_game_is_decided() {
    let given = std::env::var("RHEUM_ORACLE_SEEDS").ok();
    let range = given.as_ref().and_then(|it| it.split_once(".."));
    let seeds = range.map_or(USUAL_SEEDS, |(from, to)| from.parse().unwrap()..to.parse().unwrap());
    let outcomes: Vec<_> = seeds.into_par_iter().map(judge).collect();
    let [agreed, undecided, contradicted, too_large] =
        [Outcome::Agrees, Outcome::Undecided, Outcome::Contradicts, Outcome::TooLarge]
            .map(|kind| outcomes.iter().filter(|&&it| it == kind).count());
    let tally = format!(
        "{agreed} agree, {undecided} are undecided, {contradicted} contradict, {too_large} are too large"
    );
    println!("{tally}");
    assert!(contradicted == 0 && agreed >= 19 * undecided && agreed >= 5 * too_large, "{tally}");
}
