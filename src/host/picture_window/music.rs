//! The tune that plays behind a picture or a film.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_audio::{Device, Player, Repeat};
use rheum_engine::sound::SoundSetup;

use super::clock::Clock;
use crate::Plugs;
use crate::host::Loudspeakers;
use rheum_frontend::controls::{DeviceChoice, Direction};
use rheum_frontend::flags::chosen_device;
use rheum_frontend::input::Music;

/// Music that outlasts a film by no more than this was meant to end with it.
const OVERRUN: Duration = Duration::from_millis(250);
/// The time that a tune's last notes get to die away before the next tune.
const RING_OUT: Duration = Duration::from_secs(1);

pub(crate) struct MusicPlayer {
    music: Option<Arc<Music>>,
    /// Its `start` is where the user last moved the tune to.
    setup: SoundSetup,
    plugs: Plugs,
    /// The name of the device that the user last chose, for each tune that it can play.
    preferred: Option<String>,
    loudspeakers: Loudspeakers,
    /// The time since the music was started, if it has been.
    clock: Option<Clock>,
    is_paused: bool,
    /// The length of a lap of the film that the music goes with.
    film_length: Option<Duration>,
}

impl MusicPlayer {
    pub(crate) fn new(setup: SoundSetup, preferred: Option<String>, plugs: &Plugs) -> Self {
        Self {
            music: None,
            setup,
            plugs: plugs.clone(),
            preferred,
            loudspeakers: Loudspeakers::new(&[], None),
            clock: None,
            is_paused: false,
            film_length: None,
        }
    }

    /// Takes other music, or silence, which [`Self::play`] will then begin.
    pub(crate) fn load(&mut self, music: Option<Music>) {
        let (devices, first) = music.as_ref().map_or((Vec::new(), None), |music| {
            let on = |name| chosen_device(name, music, &self.plugs);
            let first = on(self.preferred.as_deref()).or_else(|_| on(None));
            (music.usual_among(self.plugs.devices()), first.ok().flatten())
        });
        self.loudspeakers.devices = DeviceChoice::new(&devices, first);
        self.music = music.map(Arc::new);
        self.rewind();
    }

    pub(crate) fn set_repeat(&mut self, repeat: Repeat) {
        self.setup.playback.repeat = repeat;
    }

    pub(super) fn rewind(&mut self) {
        (self.clock, self.setup.playback.start) = (None, Duration::ZERO);
    }

    pub(super) fn music(&self) -> Option<&Arc<Music>> {
        self.music.as_ref()
    }

    pub(super) fn setup(&self) -> &SoundSetup {
        &self.setup
    }

    pub(super) fn device(&self) -> Option<Device> {
        self.loudspeakers.devices.device()
    }

    pub(super) fn device_name(&self) -> &'static str {
        self.loudspeakers.devices.name()
    }

    pub(super) fn switch_device(&mut self, direction: Direction) {
        if self.music.is_some() {
            self.loudspeakers.devices.switch(direction);
            self.preferred = Some(self.device_name().into());
        }
    }

    pub(super) fn toggle_pause(&mut self) {
        self.is_paused = !self.is_paused;
        self.clock.iter_mut().for_each(Clock::toggle_pause);
        self.loudspeakers.player().inspect(|player| player.set_paused(self.is_paused));
    }

    /// How often a film's music restarts: at the first lap of the film that begins after the music
    /// has ended. `None` unless there is a film, and music that ends.
    fn period(&self) -> Option<Duration> {
        let Repeat::Times(times) = self.setup.playback.repeat else { return None };
        Some(whole_laps(self.music.as_ref()?.duration(times), self.film_length?))
    }

    /// Plays the music on the chosen device, from wherever it has got to. Returns whether this has
    /// started it.
    pub(super) fn play(&mut self, film_length: Option<Duration>) -> bool {
        self.film_length = film_length;
        let (device, period) = (self.device(), self.period());
        let Some(player) = self.loudspeakers.player() else {
            // With no sound output the tune still takes its time, and leads to the next.
            if device.is_some() && self.clock.is_none() {
                self.start_clock();
            }
            return false;
        };
        player.set_paused(self.is_paused);
        player.set_volume(if device.is_some() { 1.0 } else { 0.0 });
        let Some((music, device)) = self.music.clone().zip(device) else { return false };
        let has_begun = self.clock.is_some();
        // A log has only one device. It plays on while muted, so there is nothing to restart.
        if has_begun && music.own_device().is_some() {
            return false;
        }
        let setup = self.setup.clone();
        let from = move |position: Duration| {
            let mut setup = setup.clone();
            setup.playback.start += period.map_or(position, |period| within(position, period));
            music.perform(&device, &setup)
        };
        if has_begun {
            player.hand_over(from.clone());
        } else {
            player.play(from(Duration::ZERO));
        }
        if let Some(period) = period {
            player.repeat_every(period, from);
        }
        if !has_begun {
            self.start_clock();
        }
        !has_begun
    }

    fn start_clock(&mut self) {
        let clock = self.clock.insert(Clock::start());
        if self.is_paused {
            clock.toggle_pause();
        }
    }

    /// Moves to a share of the tune's length. A log can only start from its beginning, and a film's
    /// music keeps to its film.
    pub(super) fn seek(&mut self, share: f64) -> Result<()> {
        let Some((music, (_, length))) = self.music.as_ref().zip(self.place()) else {
            return Ok(());
        };
        anyhow::ensure!(music.own_device().is_none(), "A log can be played only from its start");
        anyhow::ensure!(self.film_length.is_none(), "The tune keeps time with the film");
        (self.clock, self.setup.playback.start) = (None, length.mul_f64(share));
        self.play(None);
        Ok(())
    }

    fn played(&self) -> Duration {
        self.setup.playback.start + self.clock.as_ref().map_or(Duration::ZERO, Clock::elapsed)
    }

    /// How far the tune has got, and its length.
    pub(super) fn place(&self) -> Option<(Duration, Duration)> {
        let music = self.music.as_ref()?;
        let played = self.period().map_or(self.played(), |period| within(self.played(), period));
        let (place, times) = match (self.setup.playback.repeat, music.loop_range()) {
            (Repeat::Times(times), _) => (played, times),
            (Repeat::Forever, Some(part)) if played > part.end => {
                let [since, lap] = [played, part.end].map(|it| it.saturating_sub(part.start));
                (part.start + within(since, lap), 1)
            }
            (Repeat::Forever, _) => (played, 1),
        };
        Some((place.min(music.duration(times)), music.duration(times)))
    }

    pub(super) fn has_ended(&self) -> bool {
        let ends = self.setup.playback.repeat != Repeat::Forever && self.film_length.is_none();
        ends && self.place().is_some_and(|(_, length)| self.played() > length + RING_OUT)
    }

    /// How much of the music will have been heard at a moment. It also checks that the sound output
    /// is still there.
    pub(super) fn heard_at(&mut self, moment: Instant) -> Option<Duration> {
        let progress = self.loudspeakers.player().and_then(Player::progress);
        Some(progress.filter(|_| self.clock.is_some())?.heard(moment))
    }
}

/// The length of the fewest whole laps of a film that the music fits into.
fn whole_laps(music: Duration, lap: Duration) -> Duration {
    let laps = music.saturating_sub(OVERRUN).as_nanos().div_ceil(lap.as_nanos().max(1));
    lap.saturating_mul(laps.clamp(1, u32::MAX.into()) as u32)
}

/// `time` modulo `period`.
fn within(time: Duration, period: Duration) -> Duration {
    Duration::from_nanos((time.as_nanos() % period.as_nanos().max(1)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_gets_as_many_laps_of_the_film_as_it_needs() {
        let millis = Duration::from_millis;
        for (music, period) in [(0, 2000), (1500, 2000), (2200, 2000), (2300, 4000), (9000, 10_000)]
        {
            assert_eq!(whole_laps(millis(music), millis(2000)), millis(period));
        }
    }
}
