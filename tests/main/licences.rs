//! `assets/licences.txt`, which goes with every program that is handed out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{project_path, stdout_of};

const TARGETS: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// The licences that may be in the program, the most convenient first, each with words from its text.
/// None is copyleft.
const ALLOWED: [(&str, &str); 10] = [
    ("MIT", "Permission is hereby granted, free of charge, to any person obtaining a copy of this"),
    ("Apache-2.0", "TERMS AND CONDITIONS FOR USE, REPRODUCTION"),
    ("BSD-3-Clause", "Redistribution and use in source and binary forms"),
    ("BSD-2-Clause", "Redistribution and use in source and binary forms"),
    ("ISC", "Permission to use, copy, modify, and/or distribute"),
    ("Zlib", "Altered source versions must be plainly marked"),
    ("BSL-1.0", "Boost Software License"),
    ("Unicode-3.0", "UNICODE LICENSE"),
    ("CC0-1.0", "Statement of Purpose"),
    ("Unlicense", "free and unencumbered software"),
];
const HEADING: &str = "Licences of rheum and of the libraries in it

These notices must go with every copy of the program. They do not cover a game that it holds.
The list is for all systems, so one system's program holds only some of these libraries.
";

fn cargo(line: &str) -> String {
    stdout_of(Command::new(env!("CARGO")).args(line.split(' ')).current_dir(project_path("")))
}

/// The name and version of every package that is linked into the program, on any system.
fn linked() -> BTreeSet<(String, String)> {
    let tree = |target| {
        cargo(&format!(
            "tree --locked -p rheum -e normal,no-proc-macro --prefix none --target {target}"
        ))
    };
    let package = |line: &str| {
        let mut words = line.split(' ');
        Some((words.next()?.into(), words.next()?.strip_prefix('v')?.into()))
    };
    TARGETS.map(tree).concat().lines().filter_map(package).collect()
}

/// The licences to keep to, for an SPDX expression: one of each group of alternatives.
fn chosen(expression: &str) -> Vec<(&'static str, &'static str)> {
    let choose = |group: &str| {
        let offered: Vec<_> = group.split([' ', '/', '(', ')']).collect();
        let allowed = ALLOWED.into_iter().find(|it| offered.contains(&it.0));
        allowed.unwrap_or_else(|| panic!("`{expression}` is not an allowed licence"))
    };
    expression.split(" AND ").map(choose).collect()
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The files in a package that may hold a licence or a notice, by name.
fn licence_files(folder: &Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(folder).max_depth(2).into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_str()?.to_uppercase();
        let is_one =
            ["LICEN", "COPYING", "UNLICENSE", "NOTICE"].iter().any(|it| name.starts_with(it));
        is_one.then(|| Some((name, fs::read_to_string(entry.path()).ok()?.replace('\r', ""))))?
    };
    entries.filter_map(read).collect()
}

/// Parts a licence's statements of copyright from its terms.
fn parted(text: &str) -> (Vec<String>, String) {
    let is_claim = |line: &&str| {
        let is_template = line.contains(['[', '{']) && line.contains("yyyy");
        line.trim_start().starts_with("Copyright ")
            && !is_template
            && !line.contains("Related Rights")
    };
    let (claims, terms): (Vec<_>, Vec<_>) = text.lines().map(str::trim_end).partition(is_claim);
    (claims.into_iter().map(unwrapped).collect(), terms.join("\n").trim().into())
}

fn notices() -> String {
    let metadata = cargo("metadata --locked --format-version 1");
    let (metadata, linked): (serde_json::Value, _) =
        (serde_json::from_str(&metadata).unwrap(), linked());
    let own_terms = |name| fs::read_to_string(project_path(name)).unwrap();
    // By the terms without their layout: the terms, and whom they are for.
    let mut groups: BTreeMap<String, (String, BTreeSet<String>)> = BTreeMap::new();
    let mut add = |name: &str, text: &str, authors: Option<String>| {
        let (claims, terms) = parted(text);
        let claims = authors.unwrap_or_else(|| claims.join("; "));
        let line = if claims.is_empty() { name.into() } else { format!("{name}: {claims}") };
        groups.entry(unwrapped(&terms)).or_insert((terms, BTreeSet::new())).1.insert(line);
    };
    add("rheum", &own_terms("LICENSE-MIT"), None);
    add(
        "Rust's standard library",
        &own_terms("LICENSE-MIT"),
        Some("The Rust Project Contributors".into()),
    );
    let mut bare = Vec::new();
    let mut standard = BTreeMap::from([
        ("MIT", own_terms("LICENSE-MIT")),
        ("Apache-2.0", own_terms("LICENSE-APACHE")),
    ]);
    for package in metadata["packages"].as_array().unwrap() {
        let field = |name: &str| package[name].as_str().unwrap_or_default().to_owned();
        if package["source"].is_null() || !linked.contains(&(field("name"), field("version"))) {
            continue;
        }
        let files = licence_files(Path::new(&field("manifest_path")).parent().unwrap());
        for (licence, words) in chosen(&field("license")) {
            if let Some(text) = files.values().find(|it| unwrapped(it).contains(words)) {
                add(&field("name"), text, None);
                standard.entry(licence).or_insert_with(|| text.clone());
            } else {
                bare.push((field("name"), licence));
            }
        }
        for (_, notice) in files.iter().filter(|it| it.0.starts_with("NOTICE")) {
            add(&field("name"), notice, None);
        }
    }
    // A package that comes with no text of its licence gets the usual one.
    for (name, licence) in bare {
        add(&name, &standard[licence], Some(format!("its authors, under {licence}")));
    }
    groups.into_values().fold(HEADING.into(), |mut all, (terms, names)| {
        let names: Vec<_> = names.into_iter().collect();
        write!(all, "\n{}\n{}\n\n{terms}\n", "=".repeat(80), names.join("\n")).unwrap();
        all
    })
}

#[test]
#[ignore = "downloads the libraries of every system"]
fn the_licences_are_those_of_the_libraries_in_the_program() {
    let (path, notices) = (project_path("assets/licences.txt"), notices());
    if std::env::var_os("RHEUM_UPDATE_LICENCES").is_some() {
        fs::write(&path, &notices).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == notices;
    assert!(is_current, "run this test again with RHEUM_UPDATE_LICENCES=1, and read the changes");
}
