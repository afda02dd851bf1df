//! Lists the files of the games that are built into the program.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    list("assets/starter", "starter.rs", &["pending"])?;
    list("assets/starter-lua", "starter-lua.rs", &[])?;
    list("demo", "demo.rs", &["snapshots"])
}

/// Writes a slice of each path within `folder` and its bytes, but for the folders named `left_out`.
fn list(folder: &str, output: &str, left_out: &[&str]) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !left_out.contains(&&*name)
    };
    let mut entries = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            let source = std::path::absolute(&path)?.display().to_string();
            entries.push(format!("({name:?}, include_bytes!({source:?}))"));
        }
    }
    let output = Path::new(&env::var("OUT_DIR")?).join(output);
    Ok(fs::write(output, format!("&[{}]", entries.join(",\n")))?)
}
