//! Exports lose no sound and keep no needless write; and what each format refuses.

use std::num::NonZeroU32;
use std::process::Command;
use std::time::Duration;

use rheum_audio::{
    ExportError, Hardware, Log, LogExport, LogOptions, Port, PortWrite, Repeat, Trace,
};

use crate::bench::raw;
use crate::log_conventions::{case, loop_at};
use crate::logs::{DUAL, SAA1099, SN76489, YM3812, read, register_writes, vgm};
use crate::tune::{Tune, device, workspace};

pub(crate) fn hz(rate: u32) -> NonZeroU32 {
    NonZeroU32::new(rate).unwrap()
}

fn exported(log: &Log) -> Log {
    read(&LogExport::of_log(log).unwrap().to_vgm(None).unwrap()).unwrap()
}

/// Holds logs of random steps, with few values and so many repeats, to the same samples over three
/// passes, and gives the share of their writes that is kept.
fn share_kept(
    fields: &[(usize, u32)],
    set_up: &[u8],
    step: fn(&mut fastrand::Rng) -> Vec<u8>,
) -> f64 {
    let (mut kept, mut all) = (0, 0);
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut steps = |count| -> Vec<u8> {
            let wait = |random: &mut fastrand::Rng| [0x61, random.u8(3..60), 0];
            (0..count).flat_map(|_| [&wait(&mut random)[..], &step(&mut random)].concat()).collect()
        };
        let intro = [set_up, &steps(seed * 20)].concat();
        let commands = [&intro[..], &steps(300), &[0x7F, 0x66]].concat();
        let log = read(&vgm(&[fields, &[loop_at(intro.len())]].concat(), &commands)).unwrap();
        let export = exported(&log);
        assert_eq!(export.loop_range(), log.loop_range());
        let [theirs, ours] = [&log, &export].map(|log| raw(log.perform(Repeat::Times(3))));
        assert!(theirs.iter().any(|&sample| sample != theirs[0]), "seed {seed} is silent");
        assert!(theirs == ours, "seed {seed}");
        (kept, all) = (kept + export.writes().len(), all + log.writes().len());
    }
    kept as f64 / all as f64
}

#[test]
fn the_ym3812_sounds_the_same_without_the_needless_writes() {
    let set_up = [0x5A, 0xE3, 1, 0x71, 0x5A, 1, 0x20];
    let share = share_kept(&[(YM3812, 3_579_545)], &set_up, |random| {
        let (register, values) = *random
            .choice(&[
                (0x20, [0x21, 0x02]),
                (0x23, [0x21, 0x01]),
                (0x43, [0, 9]),
                (0x60, [0xF2, 0x92]),
                (0x63, [0xF4, 0xA1]),
                (0x83, [0x3A, 0x05]),
                (0xE3, [1, 2]),
                (0xA0, [0x44, 0x81]),
                (0xB0, [0x32, 0x12]),
                (0xB0, [0x32, 0x12]),
                (0x74, [0xF8, 0xF8]),
                (0xBD, [0x28, 0x20]),
                (0x02, [0xF0, 0xFE]),
                (0x04, [0x01, 0x80]),
                (0x08, [0x80, 0x00]),
                (0x26, [1, 2]),
            ])
            .unwrap();
        vec![0x5A, register, values[random.usize(..2)]]
    });
    assert!(share < 0.55, "{share}");
}

#[test]
fn every_sn76489_sounds_the_same_without_the_needless_writes() {
    for wiring in [0, 0x0510_0006, 0x1710_0022] {
        let share = share_kept(&[(SN76489, 1_000_000), (0x28, wiring)], &[], |random| {
            let steps: [&[u8]; 13] = [
                &[0x83, 2],
                &[0x83, 3],
                &[0x84, 2],
                &[0x83],
                &[0xC5, 1],
                &[0xC5, 1, 2],
                &[0x90],
                &[0x92, 4],
                &[0xF0],
                &[0xF0],
                &[0xE4],
                &[0xE7],
                &[0xE4, 4],
            ];
            random.choice(steps).unwrap().iter().flat_map(|&byte| [0x50, byte]).collect()
        });
        assert!(share < 0.8, "{share}");
    }
}

#[test]
fn the_saa1099_sounds_the_same_without_the_needless_writes() {
    let share = share_kept(&[(SAA1099, 2_000_000)], &[0xBD, 0x1C, 1], |random| {
        let (register, values) = *random
            .choice(&[
                (0x00, [0x99, 0x27]),
                (0x02, [0xEE, 0xEE]),
                (0x08, [0x20, 0x21]),
                (0x09, [0x80, 0x80]),
                (0x0A, [0x05, 0xF0]),
                (0x10, [0x65, 0x63]),
                (0x11, [0x06, 0x06]),
                (0x14, [0x05, 0x05]),
                (0x15, [0x00, 0x01]),
                (0x18, [0x84, 0xA4]),
                (0x1C, [0x01, 0x03]),
                (0x1C, [0x01, 0x01]),
            ])
            .unwrap();
        vec![0xBD, register, values[usize::from(random.u8(..4) == 0)]]
    });
    assert!(share < 0.7, "{share}");
}

#[test]
fn a_tracker_that_rewrites_every_register_in_every_frame_is_cut_to_its_changes() {
    let frame =
        [0xBD, 0x08, 0x20, 0xBD, 0x10, 0x03, 0xBD, 0x00, 0x99, 0xBD, 0x14, 1, 0xBD, 0x1C, 1, 0x62];
    let log =
        read(&vgm(&[(SAA1099, 7_159_090)], &[frame.repeat(60), vec![0x66]].concat())).unwrap();
    let export = exported(&log);
    assert!(export.writes().len() / 2 <= 9, "{}", export.writes().len());
    assert!(raw(export.perform(Repeat::ONCE)) == raw(log.perform(Repeat::ONCE)));
}

#[test]
fn a_vgm_keeps_its_loop_its_volume_and_its_loop_counts_gzipped_or_not() {
    let mut file = case("looped.vgm");
    file[0x7C..0x80].copy_from_slice(&[0x10, 0, 1, 32]);
    let log = read(&file).unwrap();
    let export = LogExport::of_log(&log).unwrap();
    let written = export.to_vgm(None).unwrap();
    assert_eq!(written[0x18..0x24], file[0x18..0x24]);
    assert_eq!(read(&written).as_ref(), Ok(&log));
    assert_eq!(read(&export.to_vgz(None).unwrap()), Ok(log));
    assert_eq!(export.without_loop().to_vgm(None).unwrap()[0x1C..0x24], [0; 8]);
}

fn fm_scale(notes: u64) -> LogExport {
    let tune = (0..notes).fold(Tune::new(), |tune, it| {
        let program = rheum_audio::Command::Program((it * 7 % 80) as u8);
        tune.with(it * 50, 1, program).note(it * 50..it * 50 + 40, 1, 50 + (it * 5 % 24) as u8)
    });
    LogExport::once(tune.on(device("adlib"))).unwrap()
}

#[test]
fn an_imf_keeps_time_at_each_rate_and_is_of_type_0_only_if_it_must_be() {
    for (notes, rate, is_type_0) in [(40, 560, false), (40, 700, false), (2000, 280, true)] {
        let export = fm_scale(notes).with_tags(Some("Prélude"), Some("Anon"));
        let file = export.to_imf(hz(rate)).unwrap();
        assert_eq!(file.starts_with(&[0, 0]), is_type_0);
        let mut options = LogOptions::default();
        options.tick_rate_hz = hz(rate);
        let log = Log::read(&file, options).unwrap();
        assert_eq!(log.title().zip(log.author()), (!is_type_0).then_some(("Prélude", "Anon")));
        let [ours, exact] =
            [log, read(&export.to_vgm(None).unwrap()).unwrap()].map(|it| strikes(&it));
        assert_eq!(ours.len(), exact.len());
        for (ours, exact) in ours.into_iter().zip(exact) {
            assert!((ours - exact).abs() < 0.5 / f64::from(rate) + 0.001, "{ours} {exact}");
        }
    }
}

/// When each FM key goes down, in seconds.
pub(crate) fn strikes(log: &Log) -> Vec<f64> {
    let mut held = [false; 9];
    let writes = register_writes(&Trace::record(log.perform(Repeat::ONCE)).unwrap());
    let strikes = writes.into_iter().filter(|&(_, _, register, value)| {
        let is_down = value & 0x20 != 0;
        (0xB0..=0xB8).contains(&register)
            && !std::mem::replace(&mut held[usize::from(register - 0xB0)], is_down)
            && is_down
    });
    strikes.map(|(cycle, ..)| log.hardware().time_at(cycle).as_secs_f64()).collect()
}

#[test]
fn an_imf_that_is_cut_to_its_bar_lifts_its_last_key() {
    let with_ending = Tune::new().note(0..2500, 1, 60).note(2000..3000, 1, 72);
    let bar = LogExport::once(with_ending.on(device("adlib"))).unwrap();
    let log = read(&bar.ending_at(Duration::from_secs(2)).to_imf(hz(560)).unwrap()).unwrap();
    assert_eq!(log.loop_range(), Some(Duration::ZERO..Duration::from_secs(2)));
    let last = register_writes(&Trace::record(log.perform(Repeat::ONCE)).unwrap()).pop().unwrap();
    assert!((0xB0..=0xB8).contains(&last.2) && last.3 & 0x20 == 0, "{last:x?}");
}

#[test]
fn a_tune_too_long_for_a_com_fits_an_exe_and_one_too_long_for_dos_is_refused() {
    let keys = |count| {
        let writes = [0x5A, 0xB0, 0x32, 0x5A, 0xB0, 0x12, 0x61, 100, 0].repeat(count);
        let log = read(&vgm(&[(YM3812, 3_579_545)], &[writes, vec![0x66]].concat())).unwrap();
        LogExport::of_log(&log).unwrap()
    };
    assert!(keys(12_000).to_dos_com().unwrap().len() > 60_000);
    assert!(keys(13_000).to_dos_com().unwrap_err().to_string().ends_with("holds 64256; use .exe"));
    assert!(keys(110_000).to_dos_exe().unwrap().len() > 550_000);
    let too_long = keys(120_000);
    for refusal in [too_long.to_dos_com(), too_long.to_dos_exe()] {
        assert!(refusal.unwrap_err().to_string().ends_with("DOS has room for 576 KB"));
    }
}

#[test]
fn a_title_stays_text_in_a_player() {
    let program =
        fm_scale(1).with_tags(Some("$5 Café\x1B[2J\x07\x1A🎵"), Some("A\rB")).to_dos_com().unwrap();
    let text = b"$5 Caf\x82 [2J  ?\r\nA B\r\nPress a key to stop.\r\n";
    assert!(program.windows(text.len()).any(|it| it == text));
}

#[test]
fn a_player_never_writes_to_the_timers_other_channels() {
    let program = |controls: &[u8]| {
        let writes = controls.iter().map(|&it| PortWrite::new(0, Port::SPEAKER_CONTROL, it));
        let trace = Trace::new(Hardware::SPEAKER, writes.collect(), 99_999).unwrap();
        LogExport::once(trace).unwrap().to_dos_com().unwrap()
    };
    assert_eq!(program(&[0x34, 0x54, 0xB6, 0xC2]), program(&[0xB6]));
    assert_ne!(program(&[0xB6, 0xB6]), program(&[0xB6]));
}

#[test]
fn what_a_real_card_cannot_play_is_refused_with_its_cause() {
    let export = |field, commands: &[u8]| {
        LogExport::of_log(&read(&vgm(&[field], &[commands, &[0x62, 0x66]].concat())).unwrap())
            .unwrap()
    };
    let refusal = |result: Result<Vec<u8>, ExportError>| result.unwrap_err().to_string();
    assert_eq!(
        refusal(export((SN76489, 4_000_000), &[]).to_dos_com()),
        "this is for a clock of 4000000 Hz, and a DOS player has the tandy's 3579545 Hz"
    );
    assert_eq!(
        refusal(export((YM3812, DUAL + 3_579_545), &[0xAA, 0xB0, 0x32]).to_imf(hz(560))),
        "this is for two chips, and an IMF file has the adlib's one"
    );
    assert_eq!(
        refusal(export((SN76489, 3_579_545), &[]).to_imf(hz(560))),
        "an IMF file holds only music for adlib, and this is for tandy"
    );
    let sample = export((SN76489, 3_579_545), &[0x50, 0x90, 0x73, 0x50, 0x95, 0x73].repeat(400));
    assert!(refusal(sample.to_dos_exe()).starts_with("a DOS player is too slow for sampled sound"));
    assert!(refusal(sample.to_vgm(Some(hz(60)))).contains("too slow for sampled sound"));
    assert!(sample.to_vgm(None).is_ok());
}

#[test]
#[ignore = "needs NASM"]
fn each_players_bytes_are_what_its_source_assembles_to() {
    let (sources, scratch) =
        (workspace().join("audio/src/log/export/dos"), tempfile::tempdir().unwrap());
    for device in ["adlib", "cms", "speaker", "tandy"] {
        let made = scratch.path().join(device);
        let mut nasm = Command::new("nasm");
        nasm.current_dir(&sources).args(["-Werror", &format!("{device}.asm"), "-o"]).arg(&made);
        assert!(nasm.status().unwrap().success());
        let kept = sources.join(format!("{device}.bin"));
        assert!(std::fs::read(made).unwrap() == std::fs::read(kept).unwrap(), "{device}");
    }
}
