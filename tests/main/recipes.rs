//! The example games in `examples/recipes`.

use std::path::Path;

use crate::support::Folder;

const RECIPES: &str = "examples/recipes";

#[test]
fn every_walk_passes_a_thorough_run() {
    let folder = Folder::new();
    folder.copy_folder(RECIPES, "recipes");
    let report = folder.run("rheum test recipes --thorough");
    assert!(report.contains("13 walks passed") && !report.contains("stale"), "{report}");
}

#[test]
fn each_is_in_the_manual_and_free_of_warnings() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(project.join("docs/recipes.md")).unwrap();
    for entry in std::fs::read_dir(project.join(RECIPES)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(page.contains(&format!("{RECIPES}/{name}/game.rheum")), "{name}");
        let modes = if name == "large-screen" { "svga" } else { "vga,ega,cga" };
        let report = Folder::new().run(&format!("rheum check @{RECIPES}/{name} --video {modes}"));
        assert_eq!(report, "0 warnings\n", "{name}");
    }
}

#[test]
fn a_checkpoint_passes_a_thorough_run_in_a_game_with_lua() {
    let folder = Folder::new();
    folder.write("_system.lua", "function BOOT() sleep_for(3); set_checkpoint(); sleep_for(3) end");
    folder.write("game.rheum", "room hall { }");
    folder.write("a.walk", "wait 20 ticks\nexpect has-checkpoint\n");
    folder.run("rheum test a.walk --thorough");
}

#[test]
fn a_sentence_closes_a_coin_that_is_open() {
    let folder = Folder::new();
    folder.copy_folder(&format!("{RECIPES}/verb-coin"), "game");
    folder.write("game/a.walk", "click 170,120\nuse machine\nexpect state-of machine is empty\n");
    folder.run("rheum test game/a.walk");
}
