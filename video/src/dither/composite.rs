//! Choosing bits for a composite monitor by modelling its decoder.
//!
//! A look-up from colour to four-dot pattern is right inside flat areas, but fringes at every edge,
//! where the decoder sees half of each pattern. Here the Viterbi algorithm finds the line of bits
//! whose decoded colours are nearest to the wanted ones, dot by dot.

use std::array::from_fn;

use super::by_entry::ByEntry;
use super::grid::Grid;
use super::mix::{Mix, Mixer};
use super::ordered::threshold;
use crate::light::{Linear, Oklab};
use crate::monitor::composite::{Decoder, REACH};
use crate::{Area, CardRevision, Dither, Frame, Marking, Painter, Palette, Rgb, Rgbi, Spread};

const WIDTH: usize = 640;

/// How many dots to either side the search looks at. Those further off have little say, and are
/// taken to continue the pattern, which is exact in flat areas.
#[derive(Clone, Copy)]
struct Sight {
    back: usize,
    ahead: usize,
}

impl Sight {
    const FULL: Self = Self { back: REACH.0 - 1, ahead: REACH.1 - 1 };
    /// An eighth of the work, for pictures that move.
    const QUICK: Self = Self { back: 3, ahead: 3 };

    /// A window is those dots as a number, the leftmost in the highest bit.
    fn windows(self) -> usize {
        1 << (self.back + 1 + self.ahead)
    }
}

/// The colour inside an area filled with each pattern of four dots.
pub(crate) fn artefact_colours(card: CardRevision) -> Vec<Rgb> {
    let decoder = Decoder::new(card, true);
    let flat = |pattern: usize| {
        decode(&decoder, 0, |offset| pattern >> (3 - offset.rem_euclid(4)) & 1 == 1)
    };
    (0..16).map(flat).collect()
}

/// The colour of a dot at `phase`, given which dots are lit at each offset from it.
fn decode(decoder: &Decoder, phase: usize, is_lit: impl Fn(isize) -> bool) -> Rgb {
    let dot =
        |at: usize| if is_lit(at as isize - REACH.0 as isize) { Rgbi::White } else { Rgbi::Black };
    decoder.decode_dot(&from_fn::<_, { REACH.0 + 1 + REACH.1 }, _>(|at| dot(at).bits()), phase)
}

/// How every window looks at one phase, an axis at a time so that the search vectorises.
/// Dropping four bits lets a squared distance fit in 16.
struct Looks([Vec<i16>; 3]);

impl Looks {
    fn coarse(look: Oklab) -> [i16; 3] {
        look.0.map(|axis| ((axis + 16) >> 5) as i16)
    }

    fn new(decoder: &Decoder, sight: Sight, phase: usize) -> Self {
        let look = |window: usize| {
            let is_lit = |mut offset: isize| {
                if !(-(sight.back as isize)..=sight.ahead as isize).contains(&offset) {
                    offset -= 4 * offset.signum();
                }
                window >> (sight.ahead as isize - offset) & 1 == 1
            };
            Self::coarse(decode(decoder, phase, is_lit).into())
        };
        let looks: Vec<_> = (0..sight.windows()).map(look).collect();
        Self(from_fn(|axis| looks.iter().map(|look| look[axis]).collect()))
    }
}

/// The lit dots whose decoding is nearest to `wanted`, between black borders.
fn best_line(looks: &[Looks; 4], sight: Sight, wanted: &[Oklab], dots: &mut [u8]) {
    const RULED_OUT: i32 = i32::MAX / 2;
    // A state is what one window shares with the next.
    let states = sight.windows() / 2;
    // At the start, the dots to the left are the border's; at the end, those to the right.
    let mut costs: Vec<_> =
        (0..states).map(|state| if state >> sight.ahead == 0 { 0 } else { RULED_OUT }).collect();
    let (mut errors, mut arrivals) = (vec![0_u16; 2 * states], vec![0; 2 * states]);
    let mut dropped_bits = vec![false; states * wanted.len()];
    for (x, (&wanted, dropped)) in
        wanted.iter().zip(dropped_bits.chunks_exact_mut(states)).enumerate()
    {
        let ([lightness, a, b], wanted) = (&looks[x % 4].0, Looks::coarse(wanted));
        for (error, ((lightness, a), b)) in errors.iter_mut().zip(lightness.iter().zip(a).zip(b)) {
            let square = |difference: i16| difference.wrapping_mul(difference) as u16;
            *error = square(lightness.wrapping_sub(wanted[0]))
                .saturating_add(square(a.wrapping_sub(wanted[1])))
                .saturating_add(square(b.wrapping_sub(wanted[2])));
        }
        for ((pair, errors), cost) in
            arrivals.chunks_exact_mut(2).zip(errors.chunks_exact(2)).zip(&costs)
        {
            pair[0] = cost.wrapping_add(errors[0].into());
            pair[1] = cost.wrapping_add(errors[1].into());
        }
        let (from_dark, from_lit) = arrivals.split_at(states);
        for ((cost, dropped), (dark, lit)) in
            costs.iter_mut().zip(dropped).zip(from_dark.iter().zip(from_lit))
        {
            (*cost, *dropped) = (*dark.min(lit), lit < dark);
        }
    }
    let endings = (0..states).step_by(1 << sight.ahead);
    let mut state = endings.min_by_key(|&state| costs[state]).unwrap_or(0);
    for (dot, dropped) in dots.iter_mut().zip(dropped_bits.chunks_exact(states)).rev() {
        *dot = (state >> sight.ahead & 1) as u8;
        state = (usize::from(dropped[state]) * states + state) >> 1;
    }
}

/// A place's rank in an ordered pattern that mixes colours line by line before it breaks lines up,
/// because each change of colour along a line costs a fringe.
fn line_rank(x: usize, y: usize) -> u8 {
    [0, 32, 16, 48][y % 4] + threshold((x / 8 + y) % 4, y / 4 % 4) / 4
}

#[derive(Clone)]
struct Recipe {
    mix: Mix,
    nearest: u8,
    solid: u8,
}

pub(crate) struct CompositePainter {
    dither: Dither,
    grid: Grid,
    decoder: Decoder,
    sight: Sight,
    looks: [Looks; 4],
    /// For each line, what was last wanted and the dots that were found for it.
    solved: Vec<(Vec<Linear>, Vec<u8>)>,
    mixer: Mixer,
    recipes: ByEntry<Recipe>,
    /// With diffusion: the light that the line above fell short by.
    owed: Vec<Linear>,
}

impl CompositePainter {
    pub(crate) fn new(card: CardRevision, dither: Dither) -> Self {
        let decoder = Decoder::new(card, true);
        let sight = if dither == Dither::Ordered { Sight::QUICK } else { Sight::FULL };
        Self {
            dither,
            grid: Grid::stretched(WIDTH, Frame::HEIGHT),
            sight,
            looks: from_fn(|phase| Looks::new(&decoder, sight, phase)),
            solved: vec![Default::default(); Frame::HEIGHT],
            decoder,
            mixer: Mixer::new(&artefact_colours(card)),
            recipes: ByEntry::new(),
            owed: vec![Linear::default(); WIDTH],
        }
    }

    fn wanted_at(&self, frame: &Frame, x: usize, y: usize) -> Linear {
        let (indices, markings) = frame.line(y);
        let recipe = self.recipes.get(indices[x / 2]);
        self.mixer.light_of(match (markings[x / 2], self.dither) {
            (Marking::Solid, _) => recipe.solid,
            (Marking::Art, Dither::Diffusion) => return recipe.mix.light + self.owed[x],
            (Marking::Art, Dither::Ordered) => recipe.mix.ink_at(line_rank(x, y)),
            (Marking::Art, _) => recipe.nearest,
        })
    }

    /// Hands what a line's decoding falls short by to the dots below it.
    fn carry_error(&mut self, wanted: &[Linear], dots: &[u8]) {
        let line: Vec<u8> = dots.iter().map(|dot| dot * Rgbi::White.bits()).collect();
        let mut shown = Vec::new();
        self.decoder.decode_line(&Decoder::ticks_of(&line, 1, Rgbi::Black.bits()), &mut shown);
        let errors: Vec<_> =
            wanted.iter().zip(shown).map(|(&wanted, shown)| wanted - shown.into()).collect();
        for (x, owed) in self.owed.iter_mut().enumerate() {
            let near = &errors[x.saturating_sub(2)..WIDTH.min(x + 3)];
            let mean = near.iter().copied().sum::<Linear>() / near.len() as i32;
            *owed = (mean * 15 / 16).clamp(-Linear::FULL / 2, Linear::FULL / 2);
        }
    }
}

impl Painter for CompositePainter {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let mixer = &self.mixer;
        self.recipes.update(&palette.cycled(), |colour| Recipe {
            mix: mixer.mix(colour),
            nearest: mixer.nearest(colour),
            solid: mixer.legible(colour),
        })
    }

    fn spread(&self, pixels: &Area) -> Spread {
        match self.dither {
            Dither::Diffusion => Spread::Screen,
            _ => Spread::Lines(self.grid.dots_of(pixels).lines),
        }
    }

    fn paint(&mut self, frame: &Frame, _: usize, y: usize, dots: &mut [u8]) {
        if y == 0 {
            self.owed.fill(Linear::default());
        }
        let wanted: Vec<_> = (0..WIDTH).map(|x| self.wanted_at(frame, x, y)).collect();
        if self.solved[y].0 != wanted {
            let looks: Vec<_> = wanted.iter().map(|&light| light.into()).collect();
            best_line(&self.looks, self.sight, &looks, dots);
            self.solved[y] = (wanted.clone(), dots.to_vec());
        }
        dots.copy_from_slice(&self.solved[y].1);
        if self.dither == Dither::Diffusion {
            self.carry_error(&wanted, dots);
        }
    }
}
