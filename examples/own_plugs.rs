//! The whole `rheum` program, with a video mode and a sound device plugged in from outside.
//!
//! ```text
//! cargo run --example own_plugs -- modes
//! cargo run --example own_plugs -- convert testdata/video/harbour.png --video tandy160 -o a.png
//! cargo run --example own_plugs -- play demo/music/theme.mid --sound covox -o a.wav
//! ```

fn main() -> std::process::ExitCode {
    let plugs = rheum::Plugs::default().with_backend(&video::Tandy160).with_device(sound::COVOX);
    rheum::run(&plugs)
}

/// Mode 8 of the Tandy 1000: 160x200 in 16 colours. The card is rheum's; only the mode is new.
mod video {
    use rheum_video::card::{Cga, CgaMode, Tandy, TandyMode};
    use rheum_video::{Backend, Card, ColourControl, DosEntry, Inks, Layout, Mode, ModeSet};
    use rheum_video::{Packing, Rgbi, Scene, Settings};

    /// The 6845 is timed as for the CGA's graphics: 80 bytes a line, in two banks.
    const TIMING: [u8; 10] = [0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01];
    /// Two banks, with the top 16 KB of system memory both shown and at B8000.
    const PAGES: u8 = 0b01_111_111;

    // Registers of the gate array.
    const PALETTE_MASK: u8 = 0x01;
    const MODE_CONTROL: u8 = 0x03;
    const PALETTE: u8 = 0x10;

    pub(crate) struct Tandy160;

    impl Backend for Tandy160 {
        fn mode(&self) -> Mode {
            let packing = Packing::Banked { bits_per_dot: 4, banks: 2 };
            Mode {
                name: "tandy160",
                title: "Tandy 1000, mode 8",
                colours: "16 fixed colours",
                layout: Layout { width: 160, height: 200, segment: 0xB800, packing },
                // It has no `colour_writes` to fade the palette with, so fades dissolve.
                colour_control: ColourControl::Fixed,
                settings: &[],
                period_dithers: &[],
            }
        }

        fn card(&self) -> Box<dyn Card> {
            Box::new(Tandy::default())
        }

        fn mode_set(&self) -> ModeSet {
            let palette = (0..16).map(|colour| (PALETTE + colour, colour));
            // The palette goes first, since the picture is blank while it is selected.
            let array =
                palette.chain([(PALETTE_MASK, 0x0F), (MODE_CONTROL, TandyMode::all().bits())]);
            let mut writes: Vec<_> = Cga::CRTC.write_indexed(0, &TIMING).collect();
            for (index, value) in array {
                writes.extend([Tandy::ARRAY_INDEX.write(index), Tandy::ARRAY_DATA.write(value)]);
            }
            let mode = CgaMode::GRAPHICS | CgaMode::PICTURE_ON;
            writes.extend([Tandy::PAGES.write(PAGES), Cga::MODE.write(mode.bits())]);
            ModeSet { writes, from_dos: DosEntry::Bios(8) }
        }

        fn inks(&self, _: &Scene, _: &Settings) -> Inks {
            Inks::Colours(Rgbi::palette().to_vec())
        }
    }
}

/// The Covox Speech Thing: an 8-bit DAC on the printer port. Card and driver are both new.
///
/// A DAC has no voices, so the driver mixes four triangle waves itself and writes every sample.
mod sound {
    use rheum_audio::{Bus, Chip, CustomCard, Device, Hardware, Layout, Needs, Pitch, Port};
    use rheum_audio::{Sound, SoundCard, Synth, Timbre};

    pub(crate) const COVOX: Device = Device::new(
        "covox",
        |_| Hardware::stock(SoundCard::Custom(&CARD)),
        |_| Box::new(Mixer::default()),
    )
    .described(
        "Covox Speech Thing: a DAC on the printer port",
        "8-bit DAC",
        "4 triangle waves",
    );

    static CARD: CustomCard =
        CustomCard::new("covox", TIMER_HZ, 1, &[PRINTER], || Box::new(Dac(0)));

    const PRINTER: Port = Port(0x378);
    const MIDDLE_LEVEL: u8 = 0x80;
    const VOICES: usize = 4;
    const RELEASE_MICROS: u32 = 60_000;

    /// The card has no clock of its own: programs paced it by the PC's timer.
    const TIMER_HZ: u32 = 1_193_182;
    /// 11,932 samples a second.
    const SAMPLE_CYCLES: u32 = 100;
    /// The 4 microseconds for which a write holds the bus, in whole cycles.
    const WRITE_CYCLES: u32 = 5;
    /// Just over a driver's step of 4 ms. The next step waits for the bus, so there is no gap.
    const STEP_SAMPLES: usize = 48;

    /// A ladder of resistors, which holds the level of the last byte.
    struct Dac(i16);

    impl Chip for Dac {
        fn write(&mut self, port: Port, value: u8) {
            if port == PRINTER {
                self.0 = (i16::from(value) - i16::from(MIDDLE_LEVEL)) * 256;
            }
        }

        fn render(&mut self, samples: &mut [i16]) {
            samples.fill(self.0);
        }
    }

    #[derive(Default)]
    struct Mixer {
        /// How far each voice is through its wave, of which 2^32 is the whole.
        phases: [u32; VOICES],
        is_sounding: bool,
    }

    impl Synth for Mixer {
        fn layout(&self) -> Layout {
            Layout::new(0..VOICES, 0..0)
        }

        fn needs(&self, timbre: Timbre) -> Option<Needs> {
            // Higher notes would be lost among their aliases.
            let range = Pitch::of_key(24)..=Pitch::of_key(96);
            matches!(timbre, Timbre::Program(_)).then(|| Needs::new(range, RELEASE_MICROS))
        }

        fn reset(&mut self, bus: &mut Bus<'_>) {
            bus.write(PRINTER, MIDDLE_LEVEL);
        }

        fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
            self.is_sounding = voices.iter().any(Option::is_some);
            for _ in 0..STEP_SAMPLES {
                let playing = self.phases.iter_mut().zip(voices);
                let waves =
                    playing.filter_map(|(phase, sound)| Some(triangle(phase, sound.as_ref()?)));
                bus.write(PRINTER, MIDDLE_LEVEL.saturating_add_signed(waves.sum()));
                bus.wait_cycles(SAMPLE_CYCLES - WRITE_CYCLES);
            }
        }

        fn is_silent(&self) -> bool {
            !self.is_sounding
        }
    }

    /// A voice's next sample, small enough that all the voices together fit in a byte.
    fn triangle(phase: &mut u32, sound: &Sound) -> i8 {
        const PEAK: u32 = 127 / VOICES as u32;
        let per_kilosecond = sound.pitch.millihertz() << 32;
        let stride = per_kilosecond * u64::from(SAMPLE_CYCLES) / (1000 * u64::from(TIMER_HZ));
        *phase = phase.wrapping_add(stride as u32);

        let gain = sound.gain.decayed(sound.released_micros.unwrap_or(0), RELEASE_MICROS / 5);
        let height = gain.of(2 * PEAK);
        let rise = (u64::from(phase.cast_signed().unsigned_abs()) * u64::from(height)) >> 31;
        rise as i8 - (height / 2) as i8
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rheum_audio::{DeviceOptions, Message, Playback, Renderer, Score};
    use rheum_video::{Converter, Frame, Palette, Rgbi, Settings};

    use super::{sound, video};

    #[test]
    fn the_mode_shows_two_pixels_as_one_dot() {
        let colour = |x: usize, y: usize| Rgbi::from_bits((x + y) as u8);
        let frame = Frame::from_fn(Palette::new(&Rgbi::palette()), |x, y| colour(x / 2, y).bits());
        let converter = Converter::showing(&video::Tandy160, &frame, &Settings::default()).unwrap();
        let expected = (0..200).flat_map(|y| (0..160).map(move |x| colour(x, y).rgb()));
        assert!(converter.screen().show().unwrap().picture.colours().eq(expected));
    }

    #[test]
    fn the_device_plays_in_tune() {
        let a4 = (Duration::ZERO, Message::from_bytes(0x90, [69, 127]).unwrap());
        let score = Score::from_messages([a4], Duration::from_secs(2)).unwrap();
        let performance =
            sound::COVOX.perform(&score, &DeviceOptions::default(), &Playback::default());
        let mut second = vec![0; 48_000];
        Renderer::new(performance, 48_000).unwrap().render(&mut second);

        // Only clear swings count, so that the DAC's steps are not taken for waves.
        let mut swings: Vec<_> =
            second.iter().filter(|it| it.abs() > 2000).map(|&it| it > 0).collect();
        swings.dedup();
        assert!((swings.len() / 2).abs_diff(440) <= 1, "{} swings", swings.len());
    }
}
