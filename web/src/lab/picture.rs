//! A picture or a film in the lab.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use rheum_engine::game::AsepriteFile;
use rheum_frontend::Plugs;
use rheum_frontend::convert::{Conversion, Convert, PictureFormat};
use rheum_frontend::export::DisplayStyle;
use rheum_frontend::files::{self, InFile};
use rheum_frontend::flags::{chosen_backend, format_of};
use rheum_frontend::input::{Art, ArtDisplay, Look, Motion, cga_levels, palette_path};
use rheum_video::{Backend, Draft, Fit, Picture, Rgb, Setting, Shown, TubeSize};
use serde::Deserialize;
use serde_json::json;

use super::{downloads, output_name, with_samples};
use crate::answer::Answer;
use crate::command_line::{CommandLine, Flag};

/// The widths at which the source, and a picture with the look of a tube, are shown.
const TUBE_WIDTH: usize = 1600;
const DRAFT_TUBE_WIDTH: usize = 800;

/// A file on one card. Of the flags, those that the mode would not heed are left out.
#[derive(Deserialize)]
pub(crate) struct Subject {
    name: String,
    mode: String,
    flags: Vec<Flag>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum View {
    /// The monitor's dots.
    Full,
    /// Nearly the same, and quickly.
    Draft,
    /// The picture before any card has it.
    Source,
    /// The film or the colour cycles, at a tick.
    Tick(u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Call {
    Open {
        name: String,
    },
    /// With a `thumbnail`, the picture comes again as a tube of that width.
    Show {
        subject: Subject,
        view: View,
        thumbnail: Option<usize>,
    },
    /// The command that writes the file, and why it would refuse each other flag.
    Describe {
        subject: Subject,
        format: String,
    },
    Export {
        subject: Subject,
        format: String,
    },
}

#[derive(Default)]
pub(crate) struct State {
    /// The file that was opened, if it is the same for every mode. Video memory is not.
    art: Option<(String, Rc<Art>)>,
    /// For each mode, its draft with the fit and the frame of a film that it was made for.
    drafts: BTreeMap<&'static str, ((Fit, Option<usize>), Draft)>,
    /// The last two moving pictures, which are the sides of a wipe.
    moving: Vec<(CommandLine, Conversion)>,
}

/// A subject as a command that is ready to run.
struct Job {
    bare: CommandLine,
    line: CommandLine,
    options: Convert,
    art: Rc<Art>,
    backend: &'static dyn Backend,
    format: PictureFormat,
}

fn check(options: &Convert, art: &Art, backend: &'static dyn Backend) -> Result<()> {
    options.check_format(format_of(&options.output)?)?;
    options.flags.check_modes(&[backend], &Plugs::default())?;
    options.flags.check_art(art)
}

impl Job {
    fn run(&self) -> Result<Conversion> {
        self.options.apply(&self.art, self.backend, self.format, &Plugs::default())
    }
}

impl State {
    pub(crate) fn answer(&mut self, call: Call) -> Result<Answer> {
        match call {
            Call::Open { name } => self.open(&name),
            Call::Show { subject, view, thumbnail } => self.show(&subject, view, thumbnail),
            Call::Describe { subject, format } => {
                let Job { bare, line, art, backend, .. } = self.job(&subject, &format)?;
                let mut flags = with_samples::<Convert>(&subject.flags);
                // The sample is one of the CGA's palettes, and such a mode takes a file instead.
                if backend.mode().settings.contains(&Setting::Entries) {
                    flags.retain(|it| it.0 != "palette" || subject.flags.contains(it));
                }
                let refusals = bare.refusals(&flags, &|options| check(options, &art, backend));
                Ok(Answer::of(json!({ "command": line.text("convert")?, "refusals": refusals })))
            }
            Call::Export { subject, format } => export(&self.job(&subject, &format)?),
        }
    }

    fn art(&mut self, name: &str, backend: Option<&'static dyn Backend>) -> Result<Rc<Art>> {
        if let Some((_, art)) = self.art.as_ref().filter(|it| it.0 == name) {
            return Ok(art.clone());
        }
        let (path, bytes) = (Path::new(name), files::read(name.as_ref())?);
        let is_for_any_mode = files::extension_of(path) != "bin"
            && (Picture::recognises(&bytes) || AsepriteFile::recognises(&bytes));
        let art = Rc::new(Art::from_bytes(path, bytes, backend)?);
        *self =
            Self { art: is_for_any_mode.then(|| (name.into(), art.clone())), ..Self::default() };
        Ok(art)
    }

    fn open(&mut self, name: &str) -> Result<Answer> {
        let (art, modes) = match self.art(name, None) {
            Ok(art) if self.art.is_some() => (art, Vec::new()),
            _ => match Art::read_with_mode(name.as_ref(), None) {
                Ok((art, mode)) => (art.into(), Vec::from_iter(mode)),
                Err(error) => {
                    let modes = likely_modes(name.as_ref());
                    (self.art(name, Some(*modes.first().ok_or(error)?))?, modes)
                }
            },
        };
        let size = art.source(&Look::default())?.map(|it| [it.width(), it.height()]);
        Ok(Answer::of(json!({
            "modes": modes.iter().map(|it| it.mode().name).collect::<Vec<_>>(),
            "size": size,
            "frames": art.frame_count(),
            "moves": art.moves(),
        })))
    }

    fn job(&mut self, Subject { name, mode, flags }: &Subject, format: &str) -> Result<Job> {
        let backend = chosen_backend(Some(mode), &Plugs::default())?;
        let art = self.art(name, Some(backend))?;
        let bare = CommandLine {
            input: Some(name.clone()),
            flags: vec![Flag::new("video", mode)],
            output: Some(format!("{}.{format}", output_name(name, mode))),
        };
        let line = bare.with_heeded(flags, &|options| check(options, &art, backend))?;
        let options: Convert = line.parse()?;
        Ok(Job { format: format_of(&options.output)?, bare, line, options, art, backend })
    }

    fn show(&mut self, subject: &Subject, view: View, thumbnail: Option<usize>) -> Result<Answer> {
        let job = self.job(subject, if matches!(view, View::Tick(_)) { "gif" } else { "png" })?;
        let (look, style) = (job.options.flags.look()?, job.options.flags.display_style());
        let mut chosen = None;
        let (shown, width, note) = match view {
            View::Source => {
                let source = job.art.source(&look)?.context("video memory has no source")?;
                let size = TubeSize::within(TUBE_WIDTH, TUBE_WIDTH);
                return Ok(Answer::of_picture(&source.on_tube(size, look.fit)?));
            }
            View::Draft if !job.art.is_dump() => (self.draft(&job, &look)?, DRAFT_TUBE_WIDTH, None),
            View::Full | View::Draft => {
                let Conversion { display, note, .. } = job.run()?;
                chosen = display.cga_colours().map(|it| {
                    [
                        ["palette".into(), it.palette.to_string()],
                        ["background".into(), it.background.to_string()],
                    ]
                });
                (display.show()?, TUBE_WIDTH, note)
            }
            View::Tick(tick) => {
                let display = self.moving(&job)?;
                display.advance_to(tick)?;
                (display.show()?, DRAFT_TUBE_WIDTH, None)
            }
        };
        let tube = |width| style.apply(&shown, TubeSize::within(width, width));
        let mut answer = match style {
            DisplayStyle::Crt => Answer::of_picture(&tube(width)?),
            _ => Answer::of_picture(&shown.picture),
        };
        (answer.value["note"], answer.value["chosen"]) = (note.into(), json!(chosen));
        if let Some(width) = thumbnail {
            answer.attachments.extend(Answer::of_picture(&tube(width)?).attachments);
        }
        Ok(answer)
    }

    fn draft(&mut self, job: &Job, look: &Look) -> Result<Shown> {
        let (mode, key) = (job.backend.mode().name, (look.fit, look.frame));
        if self.drafts.get(mode).is_none_or(|it| it.0 != key) {
            let source = job.art.source(look)?.context("video memory has no draft")?;
            self.drafts.insert(mode, (key, Draft::new(&source, job.backend, look.fit)?));
        }
        Ok(self.drafts[mode].1.show(&look.settings)?)
    }

    fn moving(&mut self, job: &Job) -> Result<&mut ArtDisplay> {
        let kept = self.moving.iter().position(|it| it.0 == job.line);
        let conversion = match kept {
            Some(index) => self.moving.remove(index).1,
            None => job.run()?,
        };
        self.moving.truncate(1);
        self.moving.insert(0, (job.line.clone(), conversion));
        Ok(&mut self.moving[0].1.display)
    }
}

/// The modes that a file of video memory can be for, the most likely first.
fn likely_modes(path: &Path) -> Vec<&'static dyn Backend> {
    const COMMONEST: [&str; 4] = ["vga", "ega", "cga", "tandy"];
    // With colours given, a mode is not refused for want of its palette.
    let mut look = Look::default();
    look.settings.entries = Some(&[Rgb::BLACK]);
    let mut modes = Plugs::default().backends().to_vec();
    modes.retain(|&it| {
        Art::read(path, Some(it)).and_then(|art| art.display(it, &look, Motion::Still)).is_ok()
    });
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_palette = files::exists(&palette_path(path));
    modes.sort_by_key(|backend| {
        let mode = backend.mode();
        let rank = COMMONEST.iter().position(|&it| it == mode.name).unwrap_or(COMMONEST.len());
        (!stem.ends_with(&format!("-{}", mode.name)), has_palette && !mode.has_own_palette(), rank)
    });
    modes
}

/// What `rheum convert` would write into an empty folder.
fn export(job: &Job) -> Result<Answer> {
    let (path, mut conversion, mut main) = (&job.options.output, job.run()?, Vec::new());
    conversion.write(path, &mut main).in_file(path)?;
    let mut files: Vec<(PathBuf, _)> = vec![(path.clone(), main)];
    files.extend(conversion.other_planes(path)?);
    if conversion.needs_colours_beside() {
        let chosen = conversion.unguessable_colours().map(cga_levels);
        let levels = conversion.display.screen().dump_dac().or(chosen);
        files.extend(levels.map(|levels| (palette_path(path), levels)));
    }
    Ok(downloads(files, conversion.note.as_slice()))
}
