//! Plays a whole arrangement, and lets only one channel of it be heard.
//!
//! The chip gets the writes of the whole arrangement at their own times, so every wave has the
//! phase that it has in the mix, and the stems add up to that. Only the writes that make a voice
//! audible are changed.

use super::adlib::registers::{KEY, KEY_BLOCK, SUSTAIN_RELEASE, offsets};
use super::{adlib, cms, speaker};
use crate::arrange::{Layout, Needs, OptionsId, Sound, Timbre};
use crate::driver::{Bus, Driver, OwnOptions, Playback, ScorePerformance, Synth};
use crate::{Channel, Device, DeviceOptions, Port, PortWrite, Score, SoundCard};

impl Device {
    /// What one channel adds to [`perform`](Self::perform): the notes that it gets to play among
    /// all the others. It is for rendering, since a few writes take no time on the bus.
    ///
    /// On the built-in devices the stems add up to the whole, wave for wave. On others they have
    /// the same notes as the whole.
    pub fn perform_stem(
        &self,
        score: &Score,
        options: &DeviceOptions,
        playback: &Playback,
        channel: Channel,
    ) -> ScorePerformance {
        let (hardware, synth) = (self.hardware(options), self.synth(options));
        let card = Self::named(self.name()).map(|_| hardware.card());
        let stem = Stem { synth, channel, card, heard: Vec::new(), levels: Vec::new() };
        let mut driver = Driver::new(hardware, Box::new(stem));
        driver.play(score, playback);
        ScorePerformance(driver)
    }
}

struct Stem {
    synth: Box<dyn Synth>,
    channel: Channel,
    /// `None` if it is not known how the synth uses its card.
    card: Option<SoundCard>,
    /// For each voice, whether its last note was the channel's.
    heard: Vec<bool>,
    /// The last that the synth wrote to each register that sets a level.
    levels: Vec<Level>,
}

/// A write that bears on whether a voice is heard.
#[derive(Clone, Copy)]
struct Level {
    voice: usize,
    /// The write that selects its register, on a chip that needs one.
    address: Option<(Port, u8)>,
    port: Port,
    value: u8,
    silent_value: u8,
    /// Whether it is written afresh when the voice changes hands. An FM key is not, since the synth
    /// lifts and strikes that for every note.
    is_lasting: bool,
}

impl Synth for Stem {
    fn layout(&self) -> Layout {
        self.synth.layout()
    }

    fn needs(&self, timbre: Timbre) -> Option<Needs> {
        self.synth.needs(timbre)
    }

    fn add_options(&mut self, id: OptionsId, options: &OwnOptions) -> Layout {
        self.synth.add_options(id, options)
    }

    fn needs_with(&self, timbre: Timbre, options: OptionsId) -> Option<Needs> {
        self.synth.needs_with(timbre, options)
    }

    fn reset(&mut self, bus: &mut Bus<'_>) {
        self.synth.reset(bus);
    }

    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
        let Some(card) = self.card else {
            let own = voices.iter().map(|sound| sound.filter(|it| it.channel == self.channel));
            return self.synth.play(&own.collect::<Vec<_>>(), bus);
        };
        let is_speaker = card == SoundCard::Speaker;
        let sounding = if is_speaker { &[speaker::whose_turn(voices)] } else { voices };
        let mut writes = self.hand_over(sounding, bus.free_cycle());

        let mut last = None;
        for mut write in bus.intercept(|bus| self.synth.play(voices, bus)) {
            if let Some(level) = Level::of(card, last.replace(write), write) {
                write.value = level.value_if(self.heard[level.voice]);
                self.levels.retain(|it| (it.voice, it.address) != (level.voice, level.address));
                self.levels.extend(level.is_lasting.then_some(level));
            }
            writes.push(write);
        }
        bus.pass_on(writes);
    }

    fn is_silent(&self) -> bool {
        self.synth.is_silent()
    }
}

impl Stem {
    /// The writes that open or shut the voices that pass to the channel or from it.
    fn hand_over(&mut self, voices: &[Option<Sound>], cycle: u64) -> Vec<PortWrite> {
        let mut writes = Vec::new();
        self.heard.resize(voices.len(), false);
        for (voice, (sound, heard)) in voices.iter().zip(&mut self.heard).enumerate() {
            if sound.is_some_and(|sound| (sound.channel == self.channel) != *heard) {
                *heard = !*heard;
                for level in self.levels.iter().filter(|level| level.voice == voice) {
                    let bytes =
                        level.address.into_iter().chain([(level.port, level.value_if(*heard))]);
                    writes.extend(bytes.map(|(port, value)| PortWrite::new(cycle, port, value)));
                }
            }
        }
        writes
    }
}

impl Level {
    /// What `write` means for a voice's level, if anything. `last` is the write before it.
    fn of(card: SoundCard, last: Option<PortWrite>, write: PortWrite) -> Option<Self> {
        let PortWrite { port, value, .. } = write;
        let level = |voice, address, silent_value| {
            Some(Self { voice, address, port, value, silent_value, is_lasting: true })
        };
        match card {
            // The timer runs on, and only its way to the speaker is shut.
            SoundCard::Speaker if port == Port::SPEAKER_GATE => level(0, None, value & 1),
            SoundCard::Tandy(_) if value & 0x90 == 0x90 => {
                level(usize::from(value >> 5 & 3), None, value | 0x0F)
            }
            SoundCard::Cms => {
                let chip = Port::CMS_DATA.iter().position(|&data| data == port)?;
                let address = last?;
                let voice = cms::VOICES.iter().position(|&it| it == (chip, address.value))?;
                level(voice, Some((address.port, address.value)), 0)
            }
            SoundCard::AdLib if port == Port::ADLIB_DATA[0] => {
                let register = last?.value;
                let address = Some((last?.port, register));
                if let voice @ 0..9 = usize::from(register.wrapping_sub(KEY_BLOCK)) {
                    return Some(Self {
                        is_lasting: false,
                        ..level(voice, address, value & !KEY)?
                    });
                }
                // What is left of the channel's last note must not ring on under another's release.
                let offset = register.wrapping_sub(SUSTAIN_RELEASE);
                let voice = (0..9).find(|&voice| offsets(voice).contains(&offset))?;
                level(voice, address, value & 0xF0 | (value & 0x0F).max(adlib::DAMP_RATE))
            }
            _ => None,
        }
    }

    fn value_if(self, is_heard: bool) -> u8 {
        if is_heard { self.value } else { self.silent_value }
    }
}
