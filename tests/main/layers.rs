//! The program's modules import one way.

use std::collections::BTreeSet;

use crate::support::project_path;

/// Each may use only those after it.
const LAYERS: &str = "fuzzing testing cli host workshop check preview solve golden project walk flags \
    media loader save_folder watch bundled plugs terminal files";

#[test]
fn no_module_imports_one_above_it() {
    let (layers, source): (Vec<_>, _) = (LAYERS.split(' ').collect(), project_path("src"));
    let mut upward = BTreeSet::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
        let path = entry.path().strip_prefix(&source).unwrap().with_extension("");
        let Some(own) = path.iter().next().and_then(|it| it.to_str()) else { continue };
        let is_test = path.iter().any(|part| part == "tests");
        if !entry.file_type().is_file() || is_test || ["lib", "main"].contains(&own) {
            continue;
        }
        let place = layers.iter().position(|&it| it == own).unwrap_or_else(|| panic!("{own}"));
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let end = rest.find(if rest.starts_with('{') { &[';'][..] } else { &[':', ';'] });
            let words = rest[..end.unwrap_or(0)].split(|it: char| !it.is_alphanumeric());
            let above = words.filter(|word| layers[..place].contains(word));
            upward.extend(above.map(|word| format!("{} uses {word}", path.display())));
        }
    }
    assert_eq!(upward, BTreeSet::new());
}
