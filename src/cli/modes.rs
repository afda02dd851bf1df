//! `rheum modes`.

use anyhow::Result;
use rheum_audio::{Device, DeviceOptions};
use rheum_video::{Dither, Mode};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::{Plugs, terminal};
use rheum_frontend::NO_SOUND;
use rheum_frontend::machines::MACHINES;

#[derive(clap::Args)]
pub(super) struct Modes {
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

impl Modes {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let modes = plugs.backends().iter().map(|backend| backend.mode());
        if self.json {
            let silence = json!({ "name": NO_SOUND, "title": "Silence", "flags": [] });
            let video: Value = modes.map(mode_facts).collect();
            let sound: Value = plugs.devices().iter().map(device_facts).chain([silence]).collect();
            return terminal::print(format_args!(
                "{:#}",
                json!({ "video": video, "sound": sound })
            ));
        }
        let mode_row = |mode: Mode| {
            let dots = format!("{}x{}", mode.layout.width, mode.layout.height);
            [mode.name, mode.title, &dots, mode.colours, &flags(mode.settings).join(" ")]
                .map(String::from)
        };
        let device_row = |it: &Device| {
            let dac = if it.has_dac() && it.plays_notes() { " + DAC" } else { "" };
            [it.name(), &format!("{}{dac}", it.chip()), it.voices(), &flags(it.options()).join(" ")]
                .map(String::from)
        };
        let devices = plugs
            .devices()
            .iter()
            .map(device_row)
            .chain([[NO_SOUND, "", "silence", ""].map(String::from)]);
        terminal::print(table(
            ["--video", "card", "dots", "colours", "its own flags"],
            modes.map(mode_row),
        ))?;
        terminal::print("")?;
        terminal::print(table(["--sound", "chip", "voices", "its own flags"], devices))?;
        terminal::print("")?;
        let machines =
            MACHINES.iter().map(|it| [it.name, it.video, it.sound, it.title].map(String::from));
        terminal::print(table(["--machine", "video", "sound", "what it is"], machines))
    }
}

fn flags(names: &[impl std::fmt::Display]) -> Vec<String> {
    names.iter().map(|name| format!("--{name}")).collect()
}

fn mode_facts(mode: Mode) -> Value {
    let dithers = Dither::VARIANTS.iter().filter(|&&dither| mode.has_dither(dither));
    json!({
        "name": mode.name,
        "title": mode.title,
        "width": mode.layout.width,
        "height": mode.layout.height,
        "bits_per_dot": mode.layout.bits_per_dot(),
        "colours": mode.colours,
        "memory_bytes": mode.layout.dump_bytes(),
        "dithers": dithers.map(<&str>::from).collect::<Value>(),
        "flags": flags(mode.settings),
    })
}

fn device_facts(device: &Device) -> Value {
    let hardware = device.hardware(&DeviceOptions::default());
    json!({
        "name": device.name(),
        "title": device.summary(),
        "chip": device.chip(),
        "voices": device.voices(),
        "clock_hz": hardware.clock_hz(),
        "native_rate_hz": hardware.native_rate_hz(),
        "channels": hardware.channels(),
        "has_dac": device.has_dac(),
        "plays_notes": device.plays_notes(),
        "plays_samples": device.plays_samples(),
        "flags": flags(device.options()),
    })
}

fn table<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; COLUMNS]| {
        let cells: [String; COLUMNS] =
            std::array::from_fn(|column| format!("{:1$}", row[column], width(column)));
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
