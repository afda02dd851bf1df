//! The CGA's composite signal and an NTSC monitor's decoding of it.
//!
//! The dot clock is four times the colour carrier and a line is a whole number of carrier cycles,
//! so dot x has phase x mod 4 on every line, and any pattern that repeats every four dots looks
//! like a flat colour. The model and its figures are reenigne's, as in 86Box's `vid_cga_comp.c`
//! with every knob at its default.

use std::array::from_fn;

use crate::Rgb;

/// Which of IBM's two CGA designs makes the composite signal.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum CardRevision {
    /// Until 1983: the signal is a colour wave plus the intensity line.
    #[default]
    Old,
    /// Red, green and blue are mixed in too, which spreads the colours' brightness.
    New,
}

/// How many dots to the left of a dot, and to its right, have a say in its colour.
pub(crate) const REACH: (usize, usize) = (5, 6);

/// The colour wave, as sampled from a real card, by this dot's RGB lines, the next dot's, and phase.
#[rustfmt::skip]
const COLOUR_WAVE: [[[u8; 4]; 8]; 8] = [
    [[  2,   2,   2,   2], [114, 174,   4,   3], [  2,   1, 133, 135], [  2, 113, 150,   4],
     [133,   2,   1,  99], [151, 152,   2,   1], [  3,   2,  96, 136], [151, 152, 151, 152]],
    [[  2,  56,  62,   4], [111, 250, 118,   4], [  0,  51, 207, 137], [  1, 171, 209,   5],
     [140,  50,  54, 100], [133, 202,  57,   4], [  2,  50, 153, 149], [128, 198, 198, 135]],
    [[ 32,   1,  36,  81], [147, 158,   1,  42], [ 33,   1, 210, 254], [ 34, 109, 169,  77],
     [177,   2,   0, 165], [189, 154,   3,  44], [ 33,   0,  91, 197], [178, 142, 144, 192]],
    [[  4,   2,  61,  67], [117, 151, 112,  83], [  4,   0, 249, 255], [  3, 107, 249, 117],
     [147,   1,  50, 162], [143, 141,  52,  54], [  3,   0, 145, 206], [124, 123, 192, 193]],
    [[ 72,  78,   2,   0], [159, 208,   4,   0], [ 53,  58, 164, 159], [ 37, 159, 171,   1],
     [248, 117,   4,  98], [212, 218,   5,   2], [ 54,  59,  93, 121], [176, 181, 134, 130]],
    [[  1,  61,  31,   0], [160, 255,  34,   1], [  1,  58, 197, 166], [  0, 177, 194,   2],
     [162, 111,  34,  96], [205, 253,  32,   1], [  1,  57, 123, 125], [119, 188, 150, 112]],
    [[ 78,   4,   0,  75], [166, 180,  20,  38], [ 78,   1, 143, 246], [ 42, 113, 156,  37],
     [252,   4,   1, 188], [175, 129,   1,  37], [118,   4,  88, 249], [202, 150, 145, 200]],
    [[ 61,  59,  60,  60], [228, 252, 117,  77], [ 60,  58, 248, 251], [ 81, 212, 254, 107],
     [198,  59,  58, 169], [250, 251,  81,  80], [100,  58, 154, 250], [251, 252, 252, 252]],
];

/// One digital line's share of the signal, in millionths, by its state in this dot and the next.
const LINE_LEVEL: [[i64; 2]; 2] = [[77_175_381, 166_564_623], [88_654_656, 174_228_438]];

/// What differs between the two cards.
struct Circuit {
    /// The weights of the colour wave and of the B, G, R and I lines, on a common scale.
    wave_weight: i64,
    line_weights: [i64; 4],
    gain_tenths: i64,
    offset: i64,
    /// For red, green and blue: the weights of the two colour components, in 8192ths.
    matrix: [[i32; 2]; 3],
}

const OLD_CARD: Circuit = Circuit {
    wave_weight: 1,
    line_weights: [0, 0, 0, 1],
    gain_tenths: 10,
    offset: 0,
    matrix: [[845, 43], [-415, -314], [-77, 1506]],
};

/// 0.29 / 0.72 of the wave, and 0.07, 0.22, 0.10 and 0.32 over 0.28 of the lines.
const NEW_CARD: Circuit = Circuit {
    wave_weight: 29 * 28,
    line_weights: [7 * 72, 22 * 72, 10 * 72, 32 * 72],
    gain_tenths: 12,
    offset: -50,
    matrix: [[1267, 69], [-621, -474], [-123, 2259]],
};

impl Circuit {
    fn raw_level(&self, this: usize, next: usize, phase: usize, colour_burst: bool) -> i64 {
        // With the burst off, the card sends every colour's wave as white's.
        let wave = |dot: usize| if colour_burst || dot.trailing_zeros() >= 3 { dot & 7 } else { 7 };
        let line =
            |bit: usize| self.line_weights[bit] * LINE_LEVEL[this >> bit & 1][next >> bit & 1];
        self.wave_weight * 1_000_000 * i64::from(COLOUR_WAVE[wave(this)][wave(next)][phase])
            + (0..4).map(line).sum::<i64>()
    }

    /// The level on a scale that runs from 0 for black to 256 for white, before gain and offset.
    fn level(&self, this: usize, next: usize, phase: usize, colour_burst: bool) -> i32 {
        let [black, white] = [0, 15].map(|dot| self.raw_level(dot, dot, 3, true));
        let above_black =
            self.gain_tenths * self.raw_level(this, next, phase, colour_burst) - 10 * black;
        let range = 10 * (white - black);
        // In the model's floating point the old card's white falls just short of 256, and is cut to 255.
        ((256 * above_black + self.offset * range - 1) / range) as i32
    }
}

const LEVELS: usize = 16 * 16 * 4;

/// One number for this dot's RGBI number, the next dot's, and phase.
fn place_of(this: u8, next: u8, phase: usize) -> u16 {
    u16::from(this & 15) << 6 | u16::from(next & 15) << 2 | phase as u16 & 3
}

/// A composite monitor plugged into one card.
pub(crate) struct Decoder {
    /// The signal, by [`place_of`].
    levels: [i32; LEVELS],
    matrix: [[i32; 2]; 3],
    colour_burst: bool,
}

impl Decoder {
    pub(crate) fn new(card: CardRevision, colour_burst: bool) -> Self {
        let circuit = match card {
            CardRevision::Old => &OLD_CARD,
            CardRevision::New => &NEW_CARD,
        };
        let levels = from_fn(|at| circuit.level(at >> 6, at >> 2 & 15, at & 3, colour_burst));
        Self { levels, matrix: circuit.matrix, colour_burst }
    }

    /// The RGBI number at each tick of a line, and of as much of its borders as has a say in it.
    pub(crate) fn ticks_of(line: &[u8], clocks_per_dot: usize, border: u8) -> Vec<u8> {
        let mut ticks = vec![border; REACH.0 + line.len() * clocks_per_dot + REACH.1];
        let within = &mut ticks[REACH.0..][..line.len() * clocks_per_dot];
        match clocks_per_dot {
            0 => {}
            1 => within.copy_from_slice(line),
            2 => {
                within.as_chunks_mut().0.iter_mut().zip(line).for_each(|(two, &it)| *two = [it; 2]);
            }
            _ => within.chunks_mut(clocks_per_dot).zip(line).for_each(|(all, &it)| all.fill(it)),
        }
        ticks
    }

    /// Adds the colour of each of [`Self::ticks_of`] a line to `colours`.
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "vector code"))]
    pub(crate) fn decode_line(&self, ticks: &[u8], colours: &mut Vec<Rgb>) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2(decoder: &Decoder, ticks: &[u8], colours: &mut Vec<Rgb>) {
                decoder.decode_in_passes(ticks, colours);
            }
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { with_avx2(self, ticks, colours) };
        }
        self.decode_in_passes(ticks, colours);
    }

    /// The sums of [`Self::decode_dot`], each made once for a whole line, in loops that a compiler
    /// turns into vector code.
    #[expect(clippy::inline_always, reason = "each caller compiles it for its own processor")]
    #[inline(always)]
    pub(crate) fn decode_in_passes(&self, ticks: &[u8], colours: &mut Vec<Rgb>) {
        let width = ticks.len() - REACH.0 - REACH.1;
        let mut signal = vec![0; ticks.len() - 1];
        let mut places = vec![0; signal.len()];
        for (at, (place, (&this, &next))) in
            places.iter_mut().zip(ticks.iter().zip(&ticks[1..])).enumerate()
        {
            *place = place_of(this, next, at + 8 - REACH.0);
        }
        for (level, &place) in signal.iter_mut().zip(&places) {
            *level = self.levels[usize::from(place) % LEVELS];
        }

        // These two begin one dot to the left of the line.
        let burst = i32::from(self.colour_burst);
        let (mut in_phase, mut without_carrier) = (vec![0; width + 2], vec![0; width + 2]);
        for x in 0..width + 2 {
            let near = &signal[x..][..9];
            in_phase[x] = burst * (near[0] + 2 * (near[4] - near[2] - near[6]) + near[8]);
            without_carrier[x] = 8 * near[4] - in_phase[x];
        }

        let mut words = vec![0_u32; width];
        let (signal, in_phase) = (&signal[..width + 8], &in_phase[1..=width]);
        let without_carrier = &without_carrier[..width + 2];
        for x in 0..width {
            let quadrature =
                burst * 2 * (signal[x + 2] - signal[x + 4] + signal[x + 6] - signal[x + 8]);
            let brightness =
                without_carrier[x] + 2 * without_carrier[x + 1] + without_carrier[x + 2];
            let [red, green, blue] = self.mix(256 * brightness, in_phase[x], quadrature, x as u32);
            words[x] = red | green << 8 | blue << 16;
        }
        let start = colours.len();
        colours.resize(start + width, Rgb::BLACK);
        for (colour, word) in colours[start..].iter_mut().zip(words) {
            *colour = Rgb([word as u8, (word >> 8) as u8, (word >> 16) as u8]);
        }
    }

    /// Red, green and blue. The two colour components turn by a quarter with each step of `phase`.
    #[inline]
    fn mix(&self, brightness: i32, in_phase: i32, quadrature: i32, phase: u32) -> [u32; 3] {
        let (u, v) = if phase & 1 == 0 { (in_phase, quadrature) } else { (-quadrature, in_phase) };
        let (u, v) = if phase & 2 == 0 { (u, v) } else { (-u, -v) };
        from_fn(|gun| {
            let [per_u, per_v] = self.matrix[gun];
            ((brightness + per_u * u + per_v * v) >> 13).clamp(0, 255) as u32
        })
    }

    /// The colour of one dot at `phase`, given all the RGBI numbers within [`REACH`] of it.
    pub(crate) fn decode_dot(&self, dots: &[u8], phase: usize) -> Rgb {
        let signal: [i32; REACH.0 + REACH.1] = from_fn(|at| {
            self.levels[usize::from(place_of(dots[at], dots[at + 1], phase + at + 8 - REACH.0))]
        });
        let level = |offset: isize| signal[REACH.0.wrapping_add_signed(offset)];

        // Two comb filters a quarter of a cycle apart pick out the carrier. Without a burst the
        // monitor does not look for one.
        let burst = i32::from(self.colour_burst);
        let in_phase = |x| {
            burst * (level(x - 4) + 2 * (level(x) - level(x - 2) - level(x + 2)) + level(x + 4))
        };
        let quadrature = burst * 2 * (level(-3) - level(-1) + level(1) - level(3));
        let without_carrier = |x| 8 * level(x) - in_phase(x);
        let brightness = 256 * (without_carrier(-1) + 2 * without_carrier(0) + without_carrier(1));

        Rgb(self.mix(brightness, in_phase(0), quadrature, phase as u32).map(|level| level as u8))
    }
}
