//! A tune, a sample or a log in the lab.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use rheum_audio::{Fate, Repeat, Report, Tally};
use rheum_frontend::Plugs;
use rheum_frontend::files::InFile;
use rheum_frontend::flags::{Channels, chosen_device};
use rheum_frontend::input::{Music, MusicOptions};
use rheum_frontend::play::Play;
use serde::Deserialize;
use serde_json::{Value, json};

use super::voices::LiveVoices;
use super::{downloads, output_name, with_samples};
use crate::answer::{Answer, floats};
use crate::command_line::{CommandLine, Flag};

/// The format that stands for the loudspeakers.
const LIVE: &str = "live";

/// A file on one device. Of the flags, those that the device would not heed are left out.
#[derive(Deserialize)]
pub(crate) struct Subject {
    name: String,
    device: String,
    flags: Vec<Flag>,
}

/// A format is an extension, `stems` or `report`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Call {
    Open {
        name: String,
    },
    /// The tune's length, its voices and what becomes of its notes.
    Analyse {
        subject: Subject,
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
    /// Begins so many seconds in, or else where the last had got to.
    Play {
        subject: Subject,
        from: Option<f64>,
        rate_hz: u32,
    },
    /// Silences these voices, counted from 0, and no others.
    Mute {
        voices: Vec<usize>,
    },
    Render {
        frames: usize,
    },
    /// The wave of each voice in the sound that was last rendered.
    Scopes,
}

#[derive(Default)]
pub(crate) struct State {
    music: Option<Rc<Music>>,
    live: Option<LiveVoices>,
}

/// A subject as a command that is ready to run.
struct Job {
    bare: CommandLine,
    line: CommandLine,
    options: Play,
    music: Rc<Music>,
}

fn check(options: &Play, music: &Music) -> Result<()> {
    let rendering = options.rendering(music, &Plugs::default())?;
    options.output.iter().try_for_each(|output| rendering.file(output).map(drop))
}

impl State {
    pub(crate) fn forget_music(&mut self) {
        self.music = None;
    }

    pub(crate) fn answer(&mut self, call: Call) -> Result<Answer> {
        let live = self.live.as_mut().context("nothing is playing");
        match call {
            Call::Open { name } => return self.open(&name),
            Call::Analyse { subject } => return analyse(&self.job(&subject, LIVE)?),
            Call::Describe { subject, format } => {
                // What no file can hold, such as endless loops, may still be played.
                let job = self.job(&subject, &format).or_else(|_| self.job(&subject, LIVE));
                let Job { bare, line, music, .. } = job?;
                let flags = with_samples::<Play>(&subject.flags);
                let refusals = bare.refusals(&flags, &|options| check(options, &music));
                return Ok(Answer::of(
                    json!({ "command": line.text("play")?, "refusals": refusals }),
                ));
            }
            Call::Export { subject, format } => return export(&self.job(&subject, &format)?),
            Call::Play { subject, from, rate_hz } => {
                let from = from.map(Duration::try_from_secs_f64).transpose()?;
                let from = from.or(live.ok().map(|it| it.place())).unwrap_or_default();
                let Job { options, music, .. } = self.job(&subject, LIVE)?;
                let rendering = options.rendering(&music, &Plugs::default())?;
                self.live = Some(LiveVoices::new(&rendering, from, rate_hz)?);
            }
            Call::Mute { voices } => live?.mute(voices.into_iter().collect()),
            Call::Render { frames } => {
                let live = live?;
                let sound = floats(live.render(frames).into_flattened());
                return Ok(
                    Answer::of(json!({ "run": 0, "made": live.place().as_secs_f64() })).with(sound)
                );
            }
            Call::Scopes => {
                return Ok(Answer {
                    value: Value::Null,
                    attachments: live?.scopes().map(floats).collect(),
                });
            }
        }
        Ok(Answer::default())
    }

    fn music(&mut self, name: &str, options: MusicOptions) -> Result<Rc<Music>> {
        let is_same = |it: &Rc<Music>| it.path() == Path::new(name) && it.options() == options;
        let music = match self.music.take().filter(is_same) {
            Some(music) => music,
            None => Music::read(name.as_ref(), options)?.into(),
        };
        Ok(self.music.insert(music).clone())
    }

    fn open(&mut self, name: &str) -> Result<Answer> {
        let (music, plugs) = (self.music(name, MusicOptions::default())?, Plugs::default());
        let devices: Vec<_> =
            music.usual_among(plugs.devices()).iter().map(rheum_audio::Device::name).collect();
        let device = chosen_device(None, &music, &plugs)?.map(|it| it.name());
        let (title, author) = (music.title(), music.author());
        Ok(Answer::of(
            json!({ "title": title, "author": author, "devices": devices, "device": device, "hasChannels": music.score().is_some() }),
        ))
    }

    fn job(&mut self, Subject { name, device, flags }: &Subject, format: &str) -> Result<Job> {
        let mut bare = CommandLine {
            input: Some(name.clone()),
            flags: vec![Flag::new("sound", device)],
            output: None,
        };
        let unfit: &[_] = match format {
            "stems" => {
                bare.flags.push(Flag::new("stems", &output_name(name, device)));
                &["frame-rate", "mute-voice"]
            }
            LIVE => &["frame-rate", "raw"],
            "report" => {
                bare.flags.push(Flag("report".into(), None));
                &["frame-rate", "mute-voice", "raw"]
            }
            _ => {
                bare.output = Some(format!("{}.{format}", output_name(name, device)));
                &[]
            }
        };
        let flags: Vec<_> =
            flags.iter().filter(|it| !unfit.contains(&it.0.as_str())).cloned().collect();
        let plain = match self.music.clone().filter(|it| it.path() == Path::new(name)) {
            Some(music) => music,
            None => self.music(name, MusicOptions::default())?,
        };
        let line = bare.with_heeded(&flags, &|options| check(options, &plain))?;
        let options: Play = line.parse()?;
        let music = self.music(name, options.flags.music_options())?;
        Ok(Job { bare, line, options, music })
    }
}

/// The answer has a row of four numbers for each stroke of a piano roll: its start and length in
/// seconds; its key, or -1 for a drum; and its voice, or -1 if the note was cut and -2 if it was lost.
fn analyse(Job { options, music, .. }: &Job) -> Result<Answer> {
    let rendering = options.rendering(music, &Plugs::default())?;
    let report = music.report(&rendering.device, &rendering.setup);
    let times = match rendering.setup.playback.repeat {
        Repeat::Times(times) => Some(times),
        Repeat::Forever => None,
    };
    let tally = |Tally { played, moved, cut, lost }| json!({ "played": played, "moved": moved, "cut": cut, "lost": lost });
    let channels = music.score().map(Channels::with_notes).unwrap_or_default();
    let channels = channels.iter().map(|channel| {
        let own = report.iter().flat_map(Report::channels).find(|it| it.0 == channel);
        json!({ "number": channel.number(), "tally": own.map(|it| tally(it.1)) })
    });
    let value = json!({
        "seconds": music.duration(times.unwrap_or(1)).as_secs_f64(),
        "secondsOnce": music.duration(1).as_secs_f64(),
        "loop": music.loop_range().map(|it| [it.start, it.end].map(|it| it.as_secs_f64())),
        "isEndless": times.is_none(),
        "voices": rendering.hardware().voice_names(),
        "channels": channels.collect::<Value>(),
        "total": report.as_ref().map(|it| tally(it.total())),
        "note": options.flags.note_on_tunes(music),
    });
    Ok(Answer::of(value).with(floats(report.iter().flat_map(strokes).flatten())))
}

fn strokes(report: &Report) -> impl Iterator<Item = [f32; 4]> {
    let row = |start: Duration, length: Duration, key: u8, is_drum, voice| {
        [start.as_secs_f32(), length.as_secs_f32(), if is_drum { -1.0 } else { key.into() }, voice]
    };
    let missed = report.notes().iter().filter(|it| it.fate >= Fate::Cut).map(move |it| {
        row(it.start, it.length, it.key, it.is_drum, if it.fate == Fate::Cut { -1.0 } else { -2.0 })
    });
    missed.chain(report.turns().iter().map(move |it| {
        row(it.start, it.length, it.key, report.notes()[it.note].is_drum, it.voice as f32)
    }))
}

fn export(Job { options, music, .. }: &Job) -> Result<Answer> {
    let rendering = options.rendering(music, &Plugs::default())?;
    let (mut files, mut notes): (Vec<(PathBuf, _)>, _) = (Vec::new(), Vec::new());
    if let Some(output) = &options.output {
        let mut out = Cursor::new(Vec::new());
        notes.extend(
            rendering.file(output)?.write(&mut out).in_file(output)?.into_iter().map(String::from),
        );
        files.push((output.clone(), out.into_inner()));
    } else if let Some(folder) = &options.stems {
        let stems = rendering.stems(folder)?;
        for (path, channel) in &stems.files {
            let mut out = Cursor::new(Vec::new());
            stems.write(*channel, &mut out).in_file(path)?;
            files.push((path.clone(), out.into_inner()));
        }
    } else {
        let name = output_name(&options.music.to_string_lossy(), rendering.device.name());
        files.push((format!("{name}.txt").into(), (rendering.report()? + "\n").into()));
    }
    Ok(downloads(files, &notes))
}
