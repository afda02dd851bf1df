//! The game that `rheum new` writes, and the tutorial that builds on it.

use super::*;
use crate::testing::{built, files_in, project_path};

#[test]
fn the_tutorial_leads_to_a_game_that_can_be_won() {
    let mut files: BTreeMap<_, _> = files_in("assets/starter").into_iter().collect();
    let build = |files: &BTreeMap<String, Vec<u8>>| {
        built(&files.iter().map(|(path, bytes)| (&path[..], &bytes[..])).collect::<Vec<_>>())
    };
    let page = std::fs::read_to_string(project_path("docs/tutorial.md")).unwrap();
    let mut builds = vec![build(&files)];
    for step in page.split("```rheum ").skip(1) {
        let (path, source) = step.split("```").next().unwrap().split_once('\n').unwrap();
        files.entry(path.into()).or_default().extend(source.as_bytes());
        builds.push(build(&files));
    }
    assert_eq!(
        builds.iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, true, true, false, true]
    );

    let mut player = Player::new(builds.pop().unwrap().unwrap());
    player.settle();
    for sentence in [
        "push flowerpot",
        "use key door",
        "take rake",
        "walk-to gate",
        "use rake teapot",
        "talk-to heron",
    ] {
        player.act(sentence);
    }
    for start in ["Is that", "Keep", "Good"] {
        player.choose(start);
    }
    for sentence in ["use rake teapot", "walk-to path", "walk-to door", "use teapot kettle"] {
        player.act(sentence);
    }
    assert!(player.world.story.is_over && player.notes.is_empty(), "{:?}", player.notes);
}
