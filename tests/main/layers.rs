//! Modules import one way.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::project_path;

/// A module's path within its crate.
type Module = Vec<String>;

/// The program's modules. Each may use only those after it.
const LAYERS: &str = "fuzzing cli lsp dap host workshop check preview solve golden project formatting walk web_page \
    media standalone loader save_folder watch bundled terminal files";

/// The paths that a `use` tree names, such as `a::b` and `a::c` for `a::{b, c as d}`.
fn leaves(tree: &str) -> Vec<Module> {
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let words = piece.split(" as ").next().unwrap().split("::");
        let words = words.map(|word| word.trim_matches([' ', '\n', '{', '}', ',']));
        let start = path.len();
        path.extend(words.filter(|word| !word.is_empty()).map(String::from));
        if piece.ends_with('{') {
            prefixes.push(path.clone());
            continue;
        }
        found.extend((path.len() > start).then(|| path.clone()));
        prefixes.pop_if(|_| piece.ends_with('}'));
        path = prefixes.last().cloned().unwrap_or_default();
    }
    found
}

/// From the root of the crate, each path that a module's code imports or spells out.
fn paths_in(module: &[String], text: &str) -> Vec<Module> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    let trees = code.split("use ").skip(1).filter_map(|rest| rest.split(';').next());
    let words = code.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
    let spelt = words.filter(|word| word.starts_with("crate::") || word.starts_with("super::"));
    let absolute = |path: Module| {
        path.into_iter().fold(module.to_vec(), |mut whole, word| {
            match word.as_str() {
                "crate" => whole.clear(),
                "super" => _ = whole.pop(),
                "self" => {}
                _ => whole.push(word),
            }
            whole
        })
    };
    trees.chain(spelt).flat_map(leaves).map(absolute).collect()
}

/// Each pair of siblings of which the first, or a module within it, uses the second.
fn imports(source: &str) -> BTreeSet<(Module, Module)> {
    let (source, mut uses) = (project_path(source), BTreeMap::new());
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
        let path = entry.path().strip_prefix(&source).unwrap();
        let parts = path.with_extension("");
        let parts = parts.iter().map(|part| part.to_str().unwrap().to_owned());
        let module: Module = parts.filter(|part| part != "lib").collect();
        let is_for_tests = ["tests", "testing", "random_play", "grammar", "main"];
        if path.extension() == Some("rs".as_ref())
            && module.iter().all(|part| !is_for_tests.contains(&part.as_str()))
        {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            uses.insert(module.clone(), paths_in(&module, &text));
        }
    }
    // A name that a parent takes from its child stands for that child.
    let home = |path: &Module| {
        let mut path = path.clone();
        loop {
            let depth = (0..=path.len()).rfind(|&depth| uses.contains_key(&path[..depth])).unwrap();
            let is_from_child = |it: &&Module| {
                it.last() == path.get(depth)
                    && it.starts_with(&path[..depth])
                    && it.get(..=depth).is_some_and(|child| uses.contains_key(child))
            };
            match uses[&path[..depth]].iter().find(is_from_child) {
                Some(origin) => path.clone_from(origin),
                None => return path[..depth].to_vec(),
            }
        }
    };
    let siblings = |from: &Module, to: Module| {
        let depth = from.iter().zip(&to).position(|(a, b)| a != b)?;
        Some((from[..=depth].to_vec(), to[..=depth].to_vec()))
    };
    let pairs = uses.iter().flat_map(|(from, paths)| paths.iter().map(move |path| (from, path)));
    pairs.filter_map(|(from, path)| siblings(from, home(path))).collect()
}

/// The imports that are part of a circle.
fn circles(source: &str) -> Vec<String> {
    let imports = imports(source);
    let leads_back = |(from, to): &&(Module, Module)| {
        let (mut reached, mut next) = (BTreeSet::new(), vec![to]);
        while let Some(module) = next.pop() {
            let onward = imports.iter().filter(|(user, _)| user == module).map(|(_, used)| used);
            next.extend(onward.filter(|&used| reached.insert(used)));
        }
        reached.contains(from)
    };
    let words = |(from, to): &(Module, Module)| [from.join("::"), to.join("::")].join(" uses ");
    imports.iter().filter(leads_back).map(words).collect()
}

#[test]
fn no_module_of_the_program_imports_one_above_it() {
    let layer =
        |module: &Module| LAYERS.split(' ').position(|it| it == module[0]).expect(&module[0]);
    let mut upward = imports("src");
    assert!(upward.contains(&(vec!["cli".into()], vec!["walk".into()])));
    upward.retain(|(from, to)| layer(from) > layer(to));
    assert_eq!(upward, BTreeSet::new());
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    for source in ["src", "frontend/src", "web/src", "script/src", "audio/src"] {
        assert_eq!(circles(source), [""; 0], "{source}");
    }
}
