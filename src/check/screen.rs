//! What a game with a larger screen loses on the modes that have fewer dots.

use std::collections::BTreeMap;

use rheum_video::Backend;

use super::finding::{Fault, Finding, listed};
use super::subject::Sort;
use rheum_engine::game::{Name, Program};

pub(super) fn check(program: &Program, backends: &[&'static dyn Backend]) -> Option<Finding> {
    let size = program.screen_size.map(|_| program.frame_size())?;
    let mut by_kept = BTreeMap::<_, Vec<_>>::new();
    for mode in backends.iter().map(|backend| backend.mode()) {
        let kept = (mode.size().width.min(size.width), mode.size().height.min(size.height));
        if kept != (size.width, size.height) {
            by_kept.entry(kept).or_default().push(mode.name);
        }
    }
    let loss = |(&(width, height), modes): (&(usize, usize), &Vec<&str>)| {
        let percent = 100 - 100 * width * height / size.count();
        format!("to {width}x{height} on {}, which loses {percent}% of its pixels", listed(modes))
    };
    let losses: Vec<_> = by_kept.iter().map(loss).collect();
    let message = format!("the screen of {size} is reduced {}", losses.join("; and "));
    let help = "look at its small print and fine lines there, and then allow this";
    let subject = Sort::Game.property(&Name::default(), "screen");
    let finding = Finding::new(Fault::ReducedScreen, subject, message, help);
    (!losses.is_empty())
        .then(|| Finding { modes: by_kept.into_values().flatten().collect(), ..finding })
}
