//! The lab's files, and the lists from which it makes its controls.

pub(crate) mod picture;
pub(crate) mod tune;
mod voices;

use std::path::Path;

use anyhow::Result;
use clap::{Arg, ArgAction, Args};
use rheum_audio::Bank;
use rheum_engine::game::Game;
use rheum_frontend::convert::{Convert, PictureFormat};
use rheum_frontend::files::{self, InFile};
use rheum_frontend::input::{MediaKind, read_palette};
use rheum_frontend::machines::Names;
use rheum_frontend::play::{Play, SoundFormat};
use rheum_frontend::{NO_SOUND, Plugs};
use rheum_video::Rgbi;
use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::answer::{Answer, Attachments};
use crate::command_line::{Flag, command_of};

/// The flags that are chosen by other means than a control of their own.
const WITHOUT_CONTROLS: [&str; 9] =
    ["output", "format", "video", "sound", "machine", "report", "stems", "mute-voice", "help"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Call {
    /// The modes and devices, and the flags and formats of `convert` and `play`.
    Catalogue,
    /// Refuses a file that is too long, before the page reads it.
    CheckLength {
        name: String,
        length: u64,
    },
    /// Takes the file that comes with it.
    AddFile {
        name: String,
    },
    Identify {
        name: String,
    },
}

impl Call {
    pub(crate) fn changes_files(&self) -> bool {
        matches!(self, Self::AddFile { .. })
    }
}

pub(crate) fn answer(call: Call, mut attachments: Attachments) -> Result<Answer> {
    match call {
        Call::Catalogue => return Ok(Answer::of(catalogue())),
        Call::CheckLength { name, length } => {
            files::ensure_readable_length(length).in_file(name.as_ref())?;
        }
        Call::AddFile { name } => files::memory::add(name.as_ref(), attachments.take()?),
        Call::Identify { name } => return Ok(Answer::of(kind_of(name.as_ref())?.into())),
    }
    Ok(Answer::default())
}

/// What is wrong with a file of no known kind is for the reader of pictures to say.
fn kind_of(path: &Path) -> Result<&'static str> {
    let bytes = files::read(path)?;
    Ok(match MediaKind::of_content(path, &bytes) {
        _ if Game::recognises(&bytes) || files::extension_of(path) == "game" => "game",
        Some(MediaKind::Picture) => "picture",
        _ if Bank::read(&bytes).is_ok() => "bank",
        Some(MediaKind::Tune) => "tune",
        None if read_palette(path).is_ok() => "palette",
        None => "unknown",
    })
}

fn catalogue() -> Value {
    let plugs = Plugs::default();
    let modes = plugs.backends().iter().map(|backend| {
        let (mode, names) = (backend.mode(), Names::of_mode(&backend.mode()));
        let (size, colours) = (mode.size(), mode.colours);
        let summary = format!("{}×{}, {colours}", size.width, size.height);
        json!({ "name": mode.name, "label": names.short, "title": names.with_year, "summary": summary })
    });
    let devices = plugs.devices().iter().copied().map(Some).chain([None]).map(|device| {
        let names = Names::of_device(device);
        let (name, summary) = device.map_or((NO_SOUND, ""), |it| (it.name(), it.voices()));
        json!({ "name": name, "label": names.short, "title": names.with_year, "summary": summary })
    });
    json!({
        "modes": modes.collect::<Value>(),
        "devices": devices.collect::<Value>(),
        "convertFlags": controls::<Convert>().iter().map(describe).collect::<Value>(),
        "playFlags": controls::<Play>().iter().map(describe).collect::<Value>(),
        "pictureFormats": PictureFormat::VARIANTS.iter().map(<&str>::from).collect::<Value>(),
        "soundFormats": SoundFormat::VARIANTS.iter().map(<&str>::from).collect::<Value>(),
    })
}

fn controls<T: Args>() -> Vec<Arg> {
    let has_control = |arg: &&Arg| arg.get_long().is_some_and(|it| !WITHOUT_CONTROLS.contains(&it));
    command_of::<T>().get_arguments().filter(has_control).cloned().collect()
}

fn value_name(arg: &Arg) -> Option<&str> {
    Some(arg.get_value_names().filter(|_| arg.get_action().takes_values())?.first()?.as_str())
}

fn choices(arg: &Arg) -> Vec<String> {
    match value_name(arg) {
        None => Vec::new(),
        Some("COLOUR") => Rgbi::VARIANTS.iter().map(Rgbi::to_string).collect(),
        Some(_) => arg.get_possible_values().iter().map(|it| it.get_name().into()).collect(),
    }
}

fn describe(arg: &Arg) -> Value {
    json!({
        "name": arg.get_long(),
        "help": arg.get_help().map(ToString::to_string),
        "valueName": value_name(arg),
        "choices": choices(arg),
        "repeats": matches!(arg.get_action(), ArgAction::Append),
    })
}

/// The flags that have been given, and the others with any value that they take, to find out which
/// would be heeded.
fn with_samples<T: Args>(given: &[Flag]) -> Vec<Flag> {
    let sample = |arg: &Arg| {
        let name = arg.get_long().filter(|&name| given.iter().all(|it| it.0 != name))?;
        let value = value_name(arg).map(|kind| match kind {
            "PORT=VALUE" | "CHANNEL=LEVEL" => "1=1".into(),
            _ => choices(arg).pop().unwrap_or_else(|| "1".into()),
        });
        Some(Flag(name.into(), value))
    };
    given.iter().cloned().chain(controls::<T>().iter().filter_map(sample)).collect()
}

/// The name of an output for the mode or device `hardware`.
fn output_name(input: &str, hardware: &str) -> String {
    format!("{}-{hardware}", Path::new(input).file_stem().unwrap_or_default().display())
}

/// The files that a command has written, with its notes.
fn downloads(files: Vec<(impl AsRef<Path>, Vec<u8>)>, notes: &[String]) -> Answer {
    let (names, attachments): (Vec<_>, _) =
        files.into_iter().map(|(path, bytes)| (files::name_of(path.as_ref()), bytes)).unzip();
    Answer { value: json!({ "names": names, "notes": notes }), attachments }
}
