//! Paints 32 dots at a time where the art keeps to the first 16 entries, which is as large a table
//! as a processor can look up in one step.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi8, _mm256_and_si256, _mm256_cmpeq_epi8, _mm256_or_si256,
    _mm256_set1_epi8, _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_sub_epi8,
    _mm256_testz_si256,
};
use std::array::from_fn;

use bytemuck::cast;

use super::Patterns;
use crate::Marking;

const LANES: usize = 32;
pub(super) const ENTRIES: usize = 16;

/// A table for each bit of a dot's value, the highest first. In an entry's byte, bit n is for the
/// pattern's dot n. These exist only on a processor that has AVX2.
#[derive(Clone)]
pub(super) struct Shuffles(Vec<__m256i>);

impl Shuffles {
    pub(super) fn new(patterns: &[[u8; 8]; 256]) -> Option<Self> {
        let used_bits = patterns[..ENTRIES].as_flattened().iter().fold(0, |bits, dot| bits | dot);
        let table = |bit: u32| {
            let byte =
                |dots: &[u8; 8]| dots.iter().rfold(0, |byte, dot| byte << 1 | dot >> bit & 1);
            cast(from_fn::<u8, LANES, _>(|lane| byte(&patterns[lane % ENTRIES])))
        };
        let bits = (0..u8::BITS - used_bits.leading_zeros()).rev();
        is_x86_feature_detected!("avx2").then(|| Self(bits.map(table).collect()))
    }

    #[expect(unsafe_code, reason = "vector code")]
    pub(super) fn paint(
        &self,
        patterns: &Patterns,
        indices: &[u8],
        markings: &[Marking],
        x: usize,
        dots: &mut [u8],
    ) {
        // SAFETY: `new` has found that the processor has AVX2.
        unsafe { self.paint_runs(patterns, indices, markings, x, dots) }
    }

    #[target_feature(enable = "avx2")]
    fn paint_runs(
        &self,
        patterns: &Patterns,
        indices: &[u8],
        markings: &[Marking],
        x: usize,
        dots: &mut [u8],
    ) {
        let own_bits: __m256i = cast([0x8040_2010_0804_0201_u64.rotate_right(x as u32 % 8 * 8); 4]);
        let (indices, last_indices) = indices.as_chunks::<LANES>();
        let (markings, last_markings) = markings.as_chunks::<LANES>();
        let (dots, last_dots) = dots.as_chunks_mut::<LANES>();
        for (dots, (indices, markings)) in dots.iter_mut().zip(indices.iter().zip(markings)) {
            let entries: __m256i = cast(*indices);
            let is_solid: __m256i = cast(from_fn::<u8, LANES, _>(|lane| markings[lane] as u8));
            let is_beyond = _mm256_and_si256(entries, _mm256_set1_epi8(-(ENTRIES as i8)));
            let exceptions = _mm256_or_si256(is_solid, is_beyond);
            if _mm256_testz_si256(exceptions, exceptions) == 0 {
                patterns.paint_singly(indices, markings, x, dots);
                continue;
            }
            let mut values = _mm256_setzero_si256();
            for &table in &self.0 {
                let bits = _mm256_and_si256(_mm256_shuffle_epi8(table, entries), own_bits);
                // A true comparison is -1, so this doubles each value and adds its next bit.
                let doubled = _mm256_add_epi8(values, values);
                values = _mm256_sub_epi8(doubled, _mm256_cmpeq_epi8(bits, own_bits));
            }
            *dots = cast(values);
        }
        patterns.paint_singly(last_indices, last_markings, x, last_dots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_paints_what_the_portable_path_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for trial in 0..200 {
            let most = u8::MAX >> (trial % 8);
            let all: [[u8; 8]; 512] = from_fn(|_| from_fn(|_| random.u8(..=most)));
            let patterns = Patterns::new(|entry, it| all[2 * usize::from(entry) + it as usize]);
            let (x, length) = (random.usize(..700), random.usize(..300));
            let mut pixel = |_| match random.u8(..100) {
                0 => (random.u8(..), Marking::Art),
                1 => (random.u8(..16), Marking::Solid),
                _ => (random.u8(..16), Marking::Art),
            };
            let (indices, markings): (Vec<_>, Vec<_>) = (0..length).map(&mut pixel).unzip();
            let (mut chosen, mut portable) = (vec![0; length], vec![0; length]);
            patterns.paint(&indices, &markings, x, &mut chosen);
            patterns.paint_singly(&indices, &markings, x, &mut portable);
            assert_eq!(chosen, portable, "trial {trial}");
        }
    }
}
