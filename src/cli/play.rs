//! `rheum play`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rheum_frontend::play::{Play, Rendering, SoundFormat};

use super::outputs::Kind;
use crate::files::{self, InFile, Inputs, Output, Written};
use crate::{Plugs, host, terminal};

pub(super) fn run(options: &Play, plugs: &Plugs) -> Result<()> {
    let music = options.read()?;
    let rendering = options.rendering(&music, plugs)?;
    options.flags.note_on_tunes(&music).into_iter().for_each(terminal::note);
    let report = options.report.then(|| rendering.report()).transpose()?;
    if options.output.is_some() || options.stems.is_some() {
        let folders = options.stems.iter().flat_map(|folder| folder.ancestors());
        let new_folders: Vec<_> = folders.filter(|it| !it.exists()).collect();
        write_all(options, &rendering).inspect_err(|_| {
            for folder in new_folders {
                _ = fs::remove_dir(folder);
            }
        })?;
    } else if !options.report {
        host::play_to_the_end(rendering.perform())?;
    }
    report.map_or(Ok(()), terminal::print)
}

/// Writes every file or none. The stems come first, since the mix may be meant for their folder.
fn write_all(options: &Play, rendering: &Rendering) -> Result<()> {
    let (mix, mut written) = (options.output.as_deref(), Vec::new());
    let inputs = Inputs::of([&options.music]).and(options.flags.files());
    if let Some(folder) = &options.stems {
        written = stage_stems(folder, mix, rendering, &inputs)?;
    }
    if let Some(output) = mix {
        written.push(stage_mix(output, rendering, &inputs)?);
    }
    files::commit(written)
}

fn stage_mix(output: &Path, rendering: &Rendering, inputs: &Inputs) -> Result<Written<'static>> {
    let file = rendering.file(output)?;
    let kind = match file.format {
        SoundFormat::Wav => Kind::Wav,
        SoundFormat::Trace => Kind::Trace,
        SoundFormat::Vgm | SoundFormat::Vgz => Kind::Vgm,
        SoundFormat::Imf | SoundFormat::Wlf => Kind::Imf,
        SoundFormat::Com => Kind::DosProgram,
        SoundFormat::Exe => Kind::Exe,
    };
    kind.at(output, inputs)?.stage_with(|out| {
        for note in file.write(out)? {
            terminal::note(format_args!("{}: {note}", output.display()));
        }
        Ok(())
    })
}

/// None of the stems may have the path of the `mix`.
fn stage_stems(
    folder: &Path,
    mix: Option<&Path>,
    rendering: &Rendering,
    inputs: &Inputs,
) -> Result<Vec<Written<'static>>> {
    let stems = rendering.stems(folder)?;
    ensure!(folder.is_dir() || !folder.exists(), "{}: this is not a folder", folder.display());
    fs::create_dir_all(folder).in_file(folder)?;
    let real = |path: &Path| {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    let (bar, mut written) = (terminal::progress_bar(stems.files.len()), Vec::new());
    for (path, channel) in &stems.files {
        ensure!(
            mix.is_none_or(|mix| real(mix) != real(path)),
            "{}: this is the name of a stem; give the mix another",
            path.display()
        );
        let output = Output::checksummed(path, inputs)?;
        written.push(output.stage_with(|out| stems.write(*channel, out))?);
        bar.inc(1);
    }
    Ok(written)
}
