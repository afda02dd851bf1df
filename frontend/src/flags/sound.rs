//! The flags that say how music is played.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rheum_audio::{Bank, Channel, Device, DeviceOption, Gain, Priority, PsgVariant, Repeat};

use super::channels::Channels;
use super::{NotHeeded, one_of, refuse_flags};
use crate::NO_SOUND;
use crate::Plugs;
use crate::files::{self, InFile};
use crate::input::{Music, MusicOptions};
use rheum_engine::game::Name;
use rheum_engine::sound::SoundSetup;

const DEFAULT_DEVICE: &str = "adlib";

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Music")]
pub struct SoundFlags {
    /// The Tandy's sound chip [default: ncr8496, or a log's own]
    #[arg(long, value_parser = one_of::<PsgVariant>())]
    psg: Option<PsgVariant>,
    /// AdLib instruments: an .op2, .ibk, .wopl or text bank, or one .sbi
    #[arg(long, value_name = "FILE")]
    bank: Option<PathBuf>,
    /// Let the speaker play the notes of a chord in quick turns
    #[arg(long)]
    arpeggio: bool,
    /// Give a MIDI channel the first claim on voices with a level above 0, or the last with one
    /// below; repeatable
    #[arg(long, value_name = "CHANNEL=LEVEL", value_parser = parse_priority)]
    priority: Vec<(Channel, Priority)>,
    /// Leave out these MIDI channels, such as 10 or 2,5-7
    #[arg(long, value_name = "CHANNELS")]
    mute: Vec<Channels>,
    /// Play only these MIDI channels
    #[arg(long, value_name = "CHANNELS")]
    solo: Vec<Channels>,
    /// How many times to play its loop, after any intro, or "forever" [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_repeat)]
    pub loops: Option<Repeat>,
    /// The speed of an IMF file [default: 560, or 700 for .wlf]
    #[arg(long, value_name = "HZ")]
    pub tick_rate: Option<NonZeroU32>,
    /// Which tune of an XMI file that holds several [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_tune)]
    tune: Option<NonZeroUsize>,
}

/// The device to play `music` on: the one that `--sound` names, or a log's own, or the default.
/// `None` is silence.
pub fn chosen_device(name: Option<&str>, music: &Music, plugs: &Plugs) -> Result<Option<Device>> {
    let device = device_named(name.or(music.own_device()), plugs)?;
    device.iter().try_for_each(|&device| ensure_playable(music, &[device]))?;
    Ok(device)
}

/// The device that `--sound` names, or the default. `None` is silence.
pub fn device_named(name: Option<&str>, plugs: &Plugs) -> Result<Option<Device>> {
    let name =
        Some(name.unwrap_or(DEFAULT_DEVICE)).filter(|name| !name.eq_ignore_ascii_case(NO_SOUND));
    name.map(|name| plugs.device(name).with_context(|| format!("there is no sound device {name}")))
        .transpose()
}

pub fn ensure_playable(music: &Music, devices: &[Device]) -> Result<()> {
    if !music.playable_on(devices).is_empty() {
        return Ok(());
    }
    let (name, device) = (music.path().display(), devices.first().map_or(NO_SOUND, Device::name));
    match music.own_device() {
        Some(own) => bail!("{name}: this log is for {own}, and no other --sound can play it"),
        None if device == NO_SOUND => bail!("{name}: there is no device to play it on"),
        None if music.is_sample() => {
            bail!("{name}: {device} cannot play samples; use --sound {device}+dac")
        }
        None => bail!("{name}: {device} cannot play MIDI; use --sound {DEFAULT_DEVICE}+dac"),
    }
}

impl SoundFlags {
    /// Resolves the flags' paths from `folder`, for flags that were written in a file there.
    pub fn find_files_in(&mut self, folder: &Path) -> Result<()> {
        let locate = |bank: PathBuf| files::locate(folder, &bank.to_string_lossy());
        self.bank = self.bank.take().map(locate).transpose()?;
        Ok(())
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.bank.as_deref().into_iter()
    }

    /// These flags, with each that was not given taken from `others`.
    #[must_use]
    pub fn or(&self, others: &Self) -> Self {
        Self {
            psg: self.psg.or(others.psg),
            bank: self.bank.clone().or_else(|| others.bank.clone()),
            arpeggio: self.arpeggio || others.arpeggio,
            priority: [&others.priority[..], &self.priority].concat(),
            mute: if self.mute.is_empty() { &others.mute } else { &self.mute }.clone(),
            solo: if self.solo.is_empty() { &others.solo } else { &self.solo }.clone(),
            loops: self.loops.or(others.loops),
            tick_rate: self.tick_rate.or(others.tick_rate),
            tune: self.tune.or(others.tune),
        }
    }

    /// The flags that `device` heeds, as words for a golden's file name.
    pub fn labels_for(&self, device: &Device) -> Vec<String> {
        let heeds = |option| device.options().contains(&option);
        let bank = self.bank.as_deref().and_then(Path::file_stem);
        let bank = bank.map(|it| files::composed(&it.to_string_lossy()));
        let labels = [
            self.psg.filter(|_| heeds(DeviceOption::Psg)).map(|psg| format!("psg-{psg}")),
            bank.filter(|_| heeds(DeviceOption::Bank))
                .map(|bank| format!("bank-{}", Name::from_label(&bank))),
            (self.arpeggio && heeds(DeviceOption::Arpeggio)).then(|| "arpeggio".into()),
            self.loops.map(|loops| match loops {
                Repeat::Times(times) => format!("loops-{times}"),
                Repeat::Forever => "loops-forever".into(),
            }),
            self.tick_rate.map(|hz| format!("tick-rate-{hz}")),
            self.tune.map(|tune| format!("tune-{tune}")),
        ];
        let priorities =
            self.priority.iter().map(|(channel, it)| format!("priority-{channel}-{}", it.0));
        let muted = self.mute.iter().map(|it| format!("mute-{}", it.label()));
        let soloed = self.solo.iter().map(|it| format!("solo-{}", it.label()));
        labels.into_iter().flatten().chain(priorities).chain(muted).chain(soloed).collect()
    }

    /// Whether `--mute` and `--solo` leave a channel in.
    pub fn plays(&self, channel: Channel) -> bool {
        let is_among = |lists: &[Channels]| lists.iter().any(|list| list.contains(channel));
        !is_among(&self.mute) && (self.solo.is_empty() || is_among(&self.solo))
    }

    fn given_for_channels(&self) -> [(&'static str, bool); 2] {
        [("--mute", !self.mute.is_empty()), ("--solo", !self.solo.is_empty())]
    }

    pub fn check_game(&self) -> Result<()> {
        let given = [
            ("--loops", self.loops.is_some()),
            ("--tick-rate", self.tick_rate.is_some()),
            ("--tune", self.tune.is_some()),
        ];
        refuse_flags("a game", &[&given[..], &self.given_for_channels()].concat())
    }

    pub fn music_options(&self) -> MusicOptions {
        MusicOptions { tick_rate_hz: self.tick_rate, tune: self.tune }
    }

    pub fn setup(&self) -> Result<SoundSetup> {
        let mut setup = SoundSetup { psg: self.psg, ..SoundSetup::default() };
        setup.options.psg = self.psg.unwrap_or_default();
        setup.options.arpeggio = self.arpeggio;
        if let Some(path) = &self.bank {
            setup.options.bank = Bank::read(&files::read(path)?).in_file(path)?;
        }
        setup.playback.repeat = self.loops.unwrap_or(Repeat::ONCE);
        for &(channel, priority) in &self.priority {
            setup.playback.set_channel_priority(channel, priority);
        }
        for channel in Channel::all().filter(|&channel| !self.plays(channel)) {
            setup.playback.set_channel_volume(channel, Gain::SILENT);
        }
        Ok(setup)
    }

    /// Fails on a flag that none of `chosen` would heed, and says which devices would.
    pub fn check_devices(&self, chosen: &[Device], plugs: &Plugs) -> Result<()> {
        let names = |devices: &[Device], passes: &dyn Fn(&&Device) -> bool| {
            devices.iter().filter(passes).map(Device::name).collect::<Vec<_>>().join(", ")
        };
        for (option, is_given) in [
            (DeviceOption::Psg, self.psg.is_some()),
            (DeviceOption::Bank, self.bank.is_some()),
            (DeviceOption::Arpeggio, self.arpeggio),
        ] {
            let heeds = |device: &&Device| device.options().contains(&option);
            if is_given && names(chosen, &heeds).is_empty() {
                let heeding = names(plugs.devices(), &|it| heeds(it) && !it.has_dac());
                let chosen = names(chosen, &|_| true);
                bail!(NotHeeded(format!(
                    "--{option} does not apply to {chosen}; it is for --sound {heeding}"
                )));
            }
        }
        Ok(())
    }

    /// What to tell a user who has not said which of a file's tunes they want.
    pub fn note_on_tunes(&self, music: &Music) -> Option<String> {
        let (name, tunes) = (music.path().display(), music.tunes());
        (self.tune.is_none() && tunes > 1).then(|| {
            format!("{name} holds {tunes} tunes; this is the first, and --tune N picks another")
        })
    }

    /// Fails on a flag that is for another kind of music.
    pub fn check_music(&self, music: &Music) -> Result<()> {
        let name = music.path().display();
        let has_stray_rate = self.tick_rate.is_some() && !music.has_tick_rate();
        refuse_flags(
            &format!("{name}, which is not an IMF file"),
            &[("--tick-rate", has_stray_rate)],
        )?;
        let channels = music.score().map(Channels::with_notes).unwrap_or_default();
        if !channels.is_empty() && !channels.iter().any(|channel| self.plays(channel)) {
            bail!("{name}: --mute and --solo leave nothing to play; the notes are on {channels}");
        }
        let Some(kind) = music.other_than_midi() else { return Ok(()) };
        let given = [
            ("--tune", self.tune.is_some()),
            ("--bank", self.bank.is_some()),
            ("--arpeggio", self.arpeggio),
            ("--priority", !self.priority.is_empty()),
        ];
        let given = [&given[..], &self.given_for_channels()].concat();
        refuse_flags(&format!("{name}, which is {kind} and not MIDI"), &given)
    }
}

fn parse_priority(text: &str) -> Result<(Channel, Priority)> {
    let (channel, level) =
        text.split_once('=').context("use a channel and a level, such as 3=1")?;
    Ok((channel.parse()?, level.parse().context("a level runs from -128 to 127")?))
}

fn parse_tune(text: &str) -> Result<NonZeroUsize> {
    text.parse().ok().context("use a number from 1 up")
}

fn parse_repeat(text: &str) -> Result<Repeat> {
    match text.parse() {
        Ok(times @ 1..) => Ok(Repeat::Times(times)),
        _ if text == "forever" => Ok(Repeat::Forever),
        _ => bail!("use a number from 1 up, or \"forever\""),
    }
}
