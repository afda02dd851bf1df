//! A tune's tempo map and time signatures, and so where its beats and bar lines fall.
//!
//! A *position* is musical time, in sixteenths of a tick so that every beat is a whole number.

/// 120 beats a minute, which holds until a file says otherwise.
pub(super) const DEFAULT_MICROS_PER_QUARTER: u32 = 500_000;
const POSITIONS_PER_TICK: u64 = 16;

/// A time signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signature {
    numerator: u8,
    /// The denominator is 2 to this power.
    power: u8,
}

impl Signature {
    /// 4/4, which holds until a file says otherwise.
    pub(super) const DEFAULT: Self = Self { numerator: 4, power: 2 };

    /// `None` for an empty bar, or a denominator above 64.
    pub(super) fn new(numerator: u8, power: u8) -> Option<Self> {
        (numerator > 0 && power <= 6).then_some(Self { numerator, power })
    }

    /// Whether the beat is a dotted note, as in 6/8 and 12/16.
    fn is_compound(self) -> bool {
        self.power >= 3 && self.numerator > 3 && self.numerator.is_multiple_of(3)
    }
}

/// The spacing of the lines that are looked for.
#[derive(Clone, Copy)]
pub(super) enum Grid {
    Beats,
    Bars,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Meter {
    positions_per_quarter: u64,
    /// Both lists start at position 0, and are in order.
    tempos: Vec<Tempo>,
    /// Each signature starts a bar at its position.
    signatures: Vec<(u64, Signature)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Tempo {
    position: u64,
    /// The time so far, in microseconds times `positions_per_quarter`. Dividing only this running
    /// total lets no rounding build up.
    elapsed: u128,
    micros_per_quarter: u32,
}

impl Tempo {
    fn elapsed_at(self, position: u128) -> u128 {
        self.elapsed + (position - u128::from(self.position)) * u128::from(self.micros_per_quarter)
    }
}

impl Meter {
    pub(super) fn new(ticks_per_quarter: u16) -> Self {
        let micros_per_quarter = DEFAULT_MICROS_PER_QUARTER;
        Self {
            positions_per_quarter: u64::from(ticks_per_quarter) * POSITIONS_PER_TICK,
            tempos: vec![Tempo { position: 0, elapsed: 0, micros_per_quarter }],
            signatures: vec![(0, Signature::DEFAULT)],
        }
    }

    pub(super) fn position_of_tick(tick: u64) -> u128 {
        u128::from(tick) * u128::from(POSITIONS_PER_TICK)
    }

    /// Changes the tempo from a position, which is not before that of the last change.
    pub(super) fn set_tempo(&mut self, position: u128, micros_per_quarter: u32) {
        let elapsed = self.tempo_at(position).elapsed_at(position);
        let position = position as u64;
        self.tempos.pop_if(|last| last.position == position);
        self.tempos.push(Tempo { position, elapsed, micros_per_quarter });
    }

    /// Starts a bar at a position, or with the last signature if that came no earlier.
    pub(super) fn set_signature(&mut self, position: u128, signature: Signature) {
        let position = position as u64;
        let replaced = self.signatures.pop_if(|last| last.0 >= position);
        self.signatures.push((replaced.map_or(position, |it| it.0), signature));
    }

    fn tempo_at(&self, position: u128) -> Tempo {
        self.tempos[self.tempos.partition_point(|it| u128::from(it.position) <= position) - 1]
    }

    pub(super) fn micros_at(&self, position: u128) -> u128 {
        self.tempo_at(position).elapsed_at(position) / u128::from(self.positions_per_quarter)
    }

    /// The first position whose time is not before `micros`.
    pub(super) fn position_from(&self, micros: u128) -> u128 {
        let elapsed = micros * u128::from(self.positions_per_quarter);
        let tempo = self.tempos[self.tempos.partition_point(|it| it.elapsed <= elapsed) - 1];
        let further = (elapsed - tempo.elapsed).div_ceil(tempo.micros_per_quarter.into());
        u128::from(tempo.position) + further
    }

    pub(super) fn sixteenth_note(&self) -> u128 {
        u128::from(self.positions_per_quarter / 4)
    }

    /// The first beat or bar line at or after a position.
    pub(super) fn line_from(&self, grid: Grid, position: u128) -> u128 {
        let next = self.signatures.partition_point(|it| u128::from(it.0) <= position);
        let (start, signature) = self.signatures[next - 1];
        let notes = match grid {
            Grid::Bars => signature.numerator,
            Grid::Beats if signature.is_compound() => 3,
            Grid::Beats => 1,
        };
        let spacing = u64::from(notes) * ((self.positions_per_quarter * 4) >> signature.power);
        let line =
            u128::from(start) + (position - u128::from(start)).next_multiple_of(spacing.into());
        self.signatures.get(next).map_or(line, |next| line.min(next.0.into()))
    }

    /// The time of the first beat or bar line at or after `micros`.
    pub(super) fn line_micros_from(&self, grid: Grid, micros: u128) -> u128 {
        self.micros_at(self.line_from(grid, self.position_from(micros)))
    }
}
