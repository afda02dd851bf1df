//! Fits the notes of any number of sources onto the few voices of a device.
//!
//! Nothing is decided once and for all. Whenever anything changes, every note that is held makes a claim, the
//! claims are ranked, and the best get the voices. So a note that had to give way comes back by
//! itself, whether to a higher note, to a sound effect or after a start in mid-tune.

mod allocation;
mod analysis;
mod claim;
mod controls;
mod hint;
mod melody_loss;
mod part;
mod player;
mod range;
mod report;
mod rests;
mod sound;

use std::num::ParseIntError;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

pub(crate) use analysis::Analysis;
use claim::Claim;
pub(crate) use hint::Hint;
pub use melody_loss::MelodyLoss;
pub(crate) use part::{DRUM_STROKE, Settings};
pub(crate) use player::Player;
pub use report::{Fate, NoteFate, Report, Tally, Turn};
pub(crate) use sound::divide_to_nearest;
pub use sound::{Gain, NoteId, OptionsId, Pitch, Sound, Timbre};

/// Microseconds on a driver's clock. What came before a start in mid-tune is negative.
pub(crate) type Micros = i64;

/// Who gets a voice first, among sources or among channels. Higher wins, and the default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Priority(pub i8);

impl FromStr for Priority {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

/// Names a tune, an effect or a live player within one [`Driver`](crate::Driver).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source(u64);

/// The voices that a device offers. They are numbered from 0, and the lowest free one is used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The voices that can play tuned notes.
    pub tuned: Range<usize>,
    /// The voices that can play drums. They may be the same ones, or none.
    pub drums: Range<usize>,
    /// Whether two notes of one pitch may each have a voice when there are some to spare.
    /// Not by default, since two equal square waves can cancel.
    pub unisons: bool,
    /// Whether the voices only take turns at one oscillator. Then the source of highest priority
    /// has them all, and drums wait for a rest. Not by default.
    pub take_turns: bool,
    /// The [level](crate::Playback::even_level) to which tunes are brought: the usual amplitude of
    /// all tuned voices together, as a percentage of one at full gain. 100 by default.
    pub level_percent: u32,
    /// Whether a voice can be turned down, as by default. If not, a source that fades is heard for
    /// as long as it is above half of its level, faint notes are left out, and a lone voice keeps
    /// the melody's rests.
    pub has_volume: bool,
}

impl Layout {
    /// These voices, with the defaults for the rest.
    pub fn new(tuned: Range<usize>, drums: Range<usize>) -> Self {
        Self {
            tuned,
            drums,
            unisons: false,
            take_turns: false,
            level_percent: 100,
            has_volume: true,
        }
    }

    /// How many voices there are in all.
    pub fn voices(&self) -> usize {
        self.tuned.end.max(self.drums.end)
    }
}

/// What a device needs in order to play one timbre.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// A tuned note outside this range is moved into it by octaves, with the rest of its phrase.
    pub range: RangeInclusive<Pitch>,
    /// How long a note rings after it is let go, or a drum after its stroke of 60 ms.
    pub tail_micros: u32,
    /// How many voices it can use: 1 by default. Only the first is ever fought for.
    pub layers: u8,
    /// Whether a program is played as noise, on the voices for drums. Not by default.
    pub is_noise: bool,
}

impl Needs {
    /// One voice, within this range and with this tail.
    pub fn new(range: RangeInclusive<Pitch>, tail_micros: u32) -> Self {
        Self { range, tail_micros, layers: 1, is_noise: false }
    }
}

/// How notes make way for samples that have taken some of their voices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loan {
    /// The notes of sources up to this priority are played at `notes_gain`.
    pub(crate) priority: Priority,
    pub(crate) notes_gain: Gain,
}

#[derive(Debug)]
pub(crate) struct Arranger {
    layout: Layout,
    pub(crate) loan: Option<Loan>,
    /// The voices that no note may have: those of the loan, and those that logs are playing on.
    pub(crate) withheld: Vec<usize>,
    players: Vec<Player>,
    sources_opened: u64,
    voices: Vec<Option<Sound>>,
    /// The claims that were last ranked, and the loan and the withheld voices of that time.
    claims: Vec<Claim>,
    ranked_with: (Option<Loan>, Vec<usize>),
    /// The time of `voices`.
    now: Micros,
}

impl Arranger {
    pub(crate) fn new(layout: Layout) -> Self {
        let voices = vec![None; layout.voices()];
        Self {
            layout,
            loan: None,
            withheld: Vec::new(),
            players: Vec::new(),
            sources_opened: 0,
            voices,
            claims: Vec::new(),
            ranked_with: (None, Vec::new()),
            now: 0,
        }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn new_source(&mut self) -> Source {
        self.sources_opened += 1;
        Source(self.sources_opened)
    }

    pub(crate) fn open(&mut self, priority: Priority) -> &mut Player {
        self.open_with(priority, OptionsId::default(), self.layout.clone())
    }

    /// Opens a source that has options of its own, and the voices that go with those.
    pub(crate) fn open_with(
        &mut self,
        priority: Priority,
        options: OptionsId,
        layout: Layout,
    ) -> &mut Player {
        let (place, source) = (self.players.len(), self.new_source());
        self.voices.resize(self.voices.len().max(layout.voices()), None);
        self.players.push(Player::new(source, priority, options, layout));
        &mut self.players[place]
    }

    /// The player of a source, until it has been closed and its last note has died.
    pub(crate) fn player(&mut self, source: Source) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| player.source == source)
    }

    pub(crate) fn is_playing(&self, source: Source) -> bool {
        self.players.iter().any(|player| player.source == source)
    }

    pub(crate) fn has_notes(&self) -> bool {
        self.players.iter().any(Player::has_notes)
    }

    /// Whether a source above `priority` has notes, or is one of those that `has_more` to come.
    pub(crate) fn outranks(&self, priority: Priority, has_more: impl Fn(Source) -> bool) -> bool {
        let mut higher = self.players.iter().filter(|player| player.priority > priority);
        higher.any(|player| player.has_notes() || has_more(player.source))
    }

    /// What each voice is to play from `now` on.
    pub(crate) fn arrange(
        &mut self,
        now: Micros,
        needs: impl Fn(Timbre, OptionsId) -> Option<Needs>,
    ) -> &[Option<Sound>] {
        let elapsed = now - std::mem::replace(&mut self.now, now);
        let is_unchanged = self.loan == self.ranked_with.0
            && self.withheld == self.ranked_with.1
            && self.players.iter().all(|player| player.is_unchanged(now));
        if is_unchanged {
            self.age_by(u32::try_from(elapsed).unwrap_or(u32::MAX));
        } else {
            self.rearrange(now, needs);
        }
        &self.voices
    }

    /// In most steps no note starts, ends or changes, and each voice goes on with the one it has.
    fn age_by(&mut self, micros: u32) {
        for claim in &self.claims {
            if let Some(sound) = claim.voice.and_then(|voice| self.voices[voice].as_mut()) {
                sound.age_micros = sound.age_micros.saturating_add(micros);
                sound.released_micros = sound.released_micros.map(|it| it.saturating_add(micros));
                sound.pitch = claim.steady_pitch.with_vibrato(claim.modulation, sound.age_micros);
            }
        }
    }

    fn rearrange(&mut self, now: Micros, needs: impl Fn(Timbre, OptionsId) -> Option<Needs>) {
        self.ranked_with.0 = self.loan;
        self.ranked_with.1.clone_from(&self.withheld);
        self.claims.clear();
        for player in &mut self.players {
            player.make_claims(now, &self.voices, &needs, &mut self.claims);
        }
        self.players.retain(|player| !player.is_finished());
        self.claims.sort_by_key(Claim::precedence);
        // The source with the best claim decides how the voices are used.
        let best = self.claims.first().map(|claim| claim.sound.note.source);
        let leader = self.players.iter().find(|player| Some(player.source) == best);
        let layout = leader.map_or(&self.layout, |player| &player.layout);
        allocation::allocate(&mut self.claims, layout, &self.withheld);

        self.voices.fill(None);
        for claim in &self.claims {
            if let Some(voice) = claim.voice {
                self.voices[voice] = Some(claim.sound);
            }
        }
        for player in &mut self.players {
            player.take_note_of(&self.claims, &self.voices, now);
        }
        if let Some(loan) = self.loan {
            self.make_way_for(loan);
        }
    }

    fn make_way_for(&mut self, loan: Loan) {
        for player in self.players.iter().filter(|player| player.priority <= loan.priority) {
            let sounds = self.voices.iter_mut().flatten();
            for sound in sounds.filter(|sound| sound.note.source == player.source) {
                sound.gain = sound.gain * loan.notes_gain;
                sound.stereo_gain = sound.stereo_gain.map(|gain| gain * loan.notes_gain);
            }
        }
    }
}
