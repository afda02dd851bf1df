//! WAV files in the commands, in games and in walks.

use std::f64::consts::TAU;

use rheum_audio::{Device, Performance, Trace};

use crate::sound::{Sound, sampled_scale, scale, wav};
use crate::support::Folder;

const KEYS: [u8; 2] = [67, 76];

fn folder_with_a_sample() -> Folder {
    let folder = Folder::new();
    folder.write("a.wav", sampled_scale(&KEYS));
    folder.write("a.mid", scale("", &[60]));
    folder
}

#[test]
fn a_wav_plays_on_every_device_through_its_ports() {
    let folder = folder_with_a_sample();
    for name in Device::all().iter().chain(Device::all_with_dac()).map(Device::name) {
        folder.run(&format!("rheum play a.wav --sound {name} --loops 2 -o b.wav"));
        let sound = Sound::from_wav(&folder.read("b.wav"));
        assert_eq!(sound.keys(4), KEYS.repeat(2), "{name}");
        assert!((2.0..2.5).contains(&sound.seconds()), "{name}: {}", sound.seconds());

        folder.run(&format!("rheum play a.wav --sound {name} --loops 2 -o a.trace"));
        folder.run("rheum play a.trace -o traced.wav");
        assert!(folder.read("b.wav") == folder.read("traced.wav"), "{name}");
    }
    for name in ["adlib", "cms", "tandy"] {
        folder.run(&format!("rheum play a.wav --sound {name} -o a.vgm"));
        folder.run("rheum play a.vgm -o b.wav");
        assert_eq!(Sound::from_wav(&folder.read("b.wav")).keys(2), KEYS, "{name}");
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let folder = folder_with_a_sample();
    folder.write("cut.wav", &folder.read("a.wav")[..1044]);
    for (line, cause) in [
        ("a.mid --sound dac -o b.wav", "a.mid: dac cannot play MIDI; use --sound adlib+dac"),
        ("a.wav --sound adlib+dac -o b.vgm", "b.vgm: no format of log has the dac"),
        ("a.wav --report", "a.wav, which is sampled sound and not MIDI"),
        ("a.wav --sound speaker --arpeggio -o b.wav", "a.wav, which is sampled sound and not MIDI"),
        ("cut.wav -o b.wav", "cut.wav: this WAV file is cut short: it has 1000 of its 16000 bytes"),
        ("a.wav -o a.wav", "a.wav"),
    ] {
        let refusal = folder.refusal(&format!("rheum play {line}"));
        assert!(refusal.contains(cause), "{line}: {refusal}");
    }
}

#[test]
fn a_page_has_a_wav_on_the_four_cards_and_the_dac() {
    let folder = folder_with_a_sample();
    for (flags, players) in [("", 5), ("--sound tandy+dac,cms", 2)] {
        folder.run(&format!("rheum compare a.wav {flags} -o a.html"));
        assert_eq!(folder.text("a.html").matches("<audio ").count(), players);
    }
}

#[test]
fn a_built_game_has_samples_as_speech_effects_and_music() {
    let folder = folder_with_a_sample();
    std::fs::create_dir(folder.path("game")).unwrap();
    for (name, key) in [("line", 64), ("bell", 81), ("hum", 72)] {
        folder.write(&format!("game/{name}.wav"), sampled_scale(&[key]));
    }
    folder.write("game/tune.mid", scale("", &[60]));
    folder.write(
        "game/a.rheum",
        r#"sound line "line.wav"; sound bell "bell.wav"; sound hum "hum.wav"; sound tune "tune.mid"
        on start {
          narrate "Hello." with line; start-sound bell; wait-for bell
          start-music hum; sleep-for 1 second; start-music tune
        }"#,
    );
    folder.run("rheum build game -o a.game");
    for name in ["speaker", "cms", "adlib", "tandy", "adlib+dac"] {
        folder.run(&format!("rheum run a.game --headless --ticks 150 --sound {name} --wav b.wav"));
        assert_eq!(Sound::from_wav(&folder.read("b.wav")).keys(5), [64, 81, 72, 72, 60], "{name}");
    }
}

#[test]
fn a_dac_has_goldens_only_when_it_is_named() {
    let goldens = |choice: &str, flags: &str| {
        let folder = folder_with_a_sample();
        folder.write("a.walk", format!("{choice}\nplay a.wav\nlisten start 3 ticks"));
        folder.run(&format!("rheum test --update {flags}"));
        folder.run(&format!("rheum test {flags}"));
        folder.names_in("snapshots").join(" ").replace("a.start.", "").replace(".trace", "")
    };
    assert_eq!(goldens("", ""), "adlib cms speaker tandy");
    assert_eq!(goldens("", "--sound adlib+dac"), "adlib+dac");
    assert_eq!(goldens("sound dac cms", ""), "cms dac");
}

/// A tenth of a second that rises from 200 Hz to 2 kHz.
fn chirp(seconds: f64) -> f64 {
    (TAU * (200.0 + 9000.0 * seconds) * seconds).sin()
}

/// The best correlation with the chirp, at any delay and at any speed within 2% of `slowness`.
fn likeness(sound: &Sound, slowness: f64) -> f64 {
    const RATE_HZ: f64 = 8000.0;
    let source: Vec<_> = (0..800).map(|at| chirp(f64::from(at) / RATE_HZ)).collect();
    let power = |levels: &[f64]| {
        let mean = levels.iter().sum::<f64>() / levels.len() as f64;
        levels.iter().map(|it| (it - mean).powi(2)).sum::<f64>()
    };
    let at_speed = |permille: i32| {
        let stride = f64::from(sound.rate_hz) / RATE_HZ * slowness * f64::from(permille) / 1000.0;
        let spans = (0..).map_while(|at| {
            sound.samples.get((f64::from(at) * stride) as usize..)?.get(..stride as usize)
        });
        let heard: Vec<f64> = spans.map(|it| it.iter().sum()).collect();
        let product =
            |part: &[f64]| part.iter().zip(&source).map(|(a, b)| a * b).sum::<f64>().abs();
        let best = heard
            .windows(source.len())
            .map(|it| (product(it), it))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(0.0, |(product, part)| product / (power(part) * power(&source)).sqrt())
    };
    (980..=1020).step_by(2).map(at_speed).fold(0.0, f64::max)
}

fn chirp_on(folder: &Folder, device: &str) -> Trace {
    let levels = (0..4800).map(|at| (10_000.0 * chirp(f64::from(at) / 48_000.0)) as i16);
    folder.write("a.wav", wav(48_000, levels));
    folder.run(&format!("rheum play a.wav --sound {device} -o a.trace"));
    Trace::parse(folder.read("a.trace")).unwrap()
}

/// DOSBox makes its chips' sound a millisecond at a time, so their frames are slowed down for it.
#[test]
#[ignore = "needs DOSBox"]
fn dosbox_plays_our_port_writes() {
    for (device, machine, cycles_per_frame, slowness) in
        [("speaker", "vga", 54, 1), ("tandy", "tandy", 160, 32)]
    {
        let folder = Folder::new();
        let trace = chirp_on(&folder, device);
        let clock_hz = u64::from(trace.hardware().clock_hz());
        let count = (cycles_per_frame * slowness * 1_193_182 + clock_hz / 2) / clock_hz;
        let [low, high] = (count as u16).to_le_bytes();
        #[rustfmt::skip]
        let mut program = vec![
            0xB0, 0x34, 0xE6, 0x43, 0xB0, low, 0xE6, 0x40, 0xB0, high, 0xE6, 0x40, // timer 0
            0xBE, 0x24, 0x01, 0xFC, 0xFB,       // mov si, frames; cld; sti
            0xF4, 0xAD, 0x91, 0xE3, 0xFB,       // frame: hlt; lodsw; xchg ax, cx; jcxz frame
            0x41, 0x74, 0x09, 0x49,             // inc cx; jz done; dec cx
            0xAD, 0x92, 0xAC, 0xEE, 0xE2, 0xFA, // write: lodsw; xchg ax, dx; lodsb; out; loop write
            0xEB, 0xEF, 0xCD, 0x20,             // jmp frame; done: int 20h
        ];
        // The frames run on in silence, for DOSBox drops what it has not played when it ends.
        for frame in 0..(trace.end_cycle().unwrap() / cycles_per_frame + 9000 / slowness) {
            let writes = || trace.writes().iter().filter(|it| it.cycle / cycles_per_frame == frame);
            program.extend((writes().count() as u16).to_le_bytes());
            program.extend(
                writes().flat_map(|it| [it.port.0 as u8, (it.port.0 >> 8) as u8, it.value]),
            );
        }
        folder.write("a.com", [program, vec![0xFF; 2]].concat());
        folder.write(
            "a.conf",
            format!(
                "[dosbox]\nmachine={machine}\n[cpu]\ncycles=10000\n[mixer]\nrate=48000\nprebuffer=100\n\
                 [speaker]\npcrate=48000\ntandyrate=48000\n[autoexec]\nmount c .\nc:\na.com\nexit\n"
            ),
        );
        folder.run(
            "env HOME=. SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=a.raw \
             SDL_DISKAUDIODELAY=21 timeout 120 dosbox -conf a.conf",
        );
        let raw = folder.read("a.raw");
        let left = raw.chunks_exact(4).map(|it| i16::from_le_bytes([it[0], it[1]]));
        let likeness = likeness(&Sound::new(48_000, left), slowness as f64);
        println!("{device} in DOSBox: {likeness:.3}");
        assert!(likeness > 0.9, "{device}: {likeness}");
    }
}

/// AdPlug skips waits of under 0.9 ms, so all but the quarter turn of the sines is slowed down.
#[test]
#[ignore = "needs adplay"]
fn adplug_plays_our_stopped_sines() {
    const SLOWNESS: u64 = 48;
    let folder = Folder::new();
    let trace = chirp_on(&folder, "adlib");
    let mut writes = trace.writes().to_vec();
    let [started, stopped] = [0x2D, 0x20].map(|key| {
        writes.chunks(2).rfind(|it| [it[0].value, it[1].value] == [0xB8, key]).unwrap()[1].cycle
    });
    let slowed =
        |cycle: u64| cycle + (cycle.min(started) + cycle.saturating_sub(stopped)) * (SLOWNESS - 1);
    for write in &mut writes {
        write.cycle = slowed(write.cycle);
    }
    let slow = Trace::new(trace.hardware(), writes, slowed(trace.end_cycle().unwrap())).unwrap();
    rheum_audio::write_vgm(slow, None, None, std::fs::File::create(folder.path("a.vgm")).unwrap())
        .unwrap();
    folder.run(
        "adplay -e nuked --once --output=disk --device=b.wav --16bit --stereo --freq=44100 a.vgm",
    );
    let likeness = likeness(&Sound::from_wav(&folder.read("b.wav")), SLOWNESS as f64);
    println!("adlib in AdPlug: {likeness:.3}");
    assert!(likeness > 0.9, "{likeness}");
}
