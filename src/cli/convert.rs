//! `rheum convert`.

mod targets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rheum_frontend::convert::{Convert, PictureFormat};
use rheum_frontend::flags::{chosen_backend, format_of, refuse_flags};
use rheum_frontend::input::files_beside;

use self::targets::{Naming, Target};
use crate::files::{InFile, Inputs};
use crate::{Plugs, terminal};

pub(super) fn run(options: &Convert, plugs: &Plugs) -> Result<()> {
    let Convert { pictures, output, video, flags, .. } = options;
    if pictures.len() > 1 || output.is_dir() || output.to_string_lossy().ends_with(is_separator) {
        let format = options.format.unwrap_or(PictureFormat::Png);
        options.check_format(format)?;
        flags.check_modes(&[chosen_backend(video.as_deref(), plugs)?], plugs)?;
        return convert_to_folder(options, format, plugs);
    }
    let format = format_of(output)?;
    options.check_format(format)?;
    refuse_flags(
        "a single file, whose name gives its format",
        &[("--format", options.format.is_some())],
    )?;
    let target = Target { path: output, naming: Naming::ByUser, inputs: &inputs(options) };
    convert_one(options, &pictures[0], &target, format, plugs)?
        .into_iter()
        .for_each(terminal::note);
    Ok(())
}

/// The files that are read: the pictures, and those that go with a dump or a BSAVE file.
fn inputs(options: &Convert) -> Inputs {
    let beside = options.pictures.iter().flat_map(|picture| files_beside(picture));
    Inputs::of(&options.pictures).and(beside).and(options.flags.files())
}

/// Converts every picture that it can, and then fails if any could not be converted.
fn convert_to_folder(options: &Convert, format: PictureFormat, plugs: &Plugs) -> Result<()> {
    let folder = &options.output;
    let names_a_file = !folder.is_dir() && format_of::<PictureFormat>(folder).is_ok();
    ensure!(!names_a_file, "{}: several pictures need a folder for their output", folder.display());
    let mut jobs = BTreeMap::new();
    for picture in &options.pictures {
        let output = folder
            .join(picture.file_name().unwrap_or_default())
            .with_extension(<&str>::from(format));
        if let Some(other) = jobs.insert(output.clone(), picture).filter(|&other| other != picture)
        {
            bail!(
                "{} and {} would both become {}",
                other.display(),
                picture.display(),
                output.display()
            );
        }
    }
    std::fs::create_dir_all(folder).in_file(folder)?;

    let bar = terminal::progress_bar(jobs.len());
    let inputs = &inputs(options);
    let convert = |(path, picture): (&PathBuf, &&PathBuf)| {
        convert_one(
            options,
            picture,
            &Target { path, naming: Naming::ByRheum, inputs },
            format,
            plugs,
        )
    };
    let outcomes: Vec<_> = jobs.par_iter().map(convert).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let failures = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    for outcome in outcomes {
        outcome.map_or_else(terminal::note, |notes| notes.into_iter().for_each(terminal::note));
    }
    ensure!(failures == 0, "{failures} of {} pictures could not be converted", jobs.len());
    Ok(())
}

/// Converts one picture, and returns a line for the user on what was chosen for it.
fn convert_one(
    options: &Convert,
    picture: &Path,
    target: &Target,
    format: PictureFormat,
    plugs: &Plugs,
) -> Result<Option<String>> {
    target.inputs.ensure_apart_from(target.path)?;
    let (art, backend) = options.read(picture, plugs)?;
    let mut conversion = options.apply(&art, backend, format, plugs)?;
    target.write(&mut conversion, format)?;
    Ok(conversion.note.map(|note| format!("{}: {note}", art.name())))
}
