//! The editor's extension. A unit test holds its grammar's words to the compiler's.

use serde_json::Value;

use crate::support::project_path;

fn read(name: &Value) -> Value {
    let path = project_path("editor").join(name.as_str().unwrap());
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn the_extension_ties_its_files_to_the_language() {
    let package = read(&"package.json".into());
    let [language, listed] = ["languages", "grammars"].map(|it| &package["contributes"][it][0]);
    let grammar = read(&listed["path"]);
    assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(listed["language"], language["id"]);
    assert_eq!(listed["scopeName"], grammar["scopeName"]);
    assert_eq!(
        language["extensions"][0],
        format!(".{}", grammar["fileTypes"][0].as_str().unwrap())
    );
    assert_eq!(read(&language["configuration"])["comments"]["lineComment"], "#");
}
