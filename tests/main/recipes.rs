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
