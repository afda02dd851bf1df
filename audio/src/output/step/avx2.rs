//! Adds steps with AVX2. The vectors that a step touches stay in registers until a step begins in
//! another, which on the AdLib is some eight steps later.

use std::arch::x86_64::{__m256, _mm256_add_ps, _mm256_mul_ps, _mm256_set1_ps};

use super::{LANES, Step, Vector};

/// Exists only if the processor has AVX2. It holds the number of vectors that a step touches.
pub(super) struct Adder(usize);

impl Adder {
    /// No step is narrower than its sinc, and the registers have room for twelve vectors.
    pub(super) fn for_width(vectors: usize) -> Option<Self> {
        ((7..=12).contains(&vectors) && is_x86_feature_detected!("avx2")).then_some(Self(vectors))
    }

    #[expect(unsafe_code, reason = "vector code")]
    pub(super) fn add_all(
        self,
        rows: &[f32],
        vectors: &mut [Vector],
        steps: impl Iterator<Item = Step>,
    ) {
        // SAFETY: an `Adder` is made only when the processor has AVX2.
        unsafe {
            match self.0 {
                7 => add::<7>(rows, vectors, steps),
                8 => add::<8>(rows, vectors, steps),
                9 => add::<9>(rows, vectors, steps),
                10 => add::<10>(rows, vectors, steps),
                11 => add::<11>(rows, vectors, steps),
                _ => add::<12>(rows, vectors, steps),
            }
        }
    }
}

#[target_feature(enable = "avx2")]
fn add<const WIDTH: usize>(
    rows: &[f32],
    vectors: &mut [Vector],
    steps: impl Iterator<Item = Step>,
) {
    let last_start = rows.len() - 2 * WIDTH * LANES;
    let (mut first, mut sums) = (0, load_all::<WIDTH>(vectors));
    for Step { first_vector, start, shares } in steps {
        if first_vector != first {
            store_all(sums, &mut vectors[first..]);
            (first, sums) = (first_vector, load_all(&vectors[first_vector..]));
        }
        let (early_share, late_share) = (_mm256_set1_ps(shares[0]), _mm256_set1_ps(shares[1]));
        // The limit changes nothing, but spares two checks of the bounds.
        let (early, late) =
            rows[start.min(last_start)..][..2 * WIDTH * LANES].as_chunks().0.split_at(WIDTH);
        for (sum, (&early, &late)) in sums.iter_mut().zip(early.iter().zip(late)) {
            *sum = _mm256_add_ps(*sum, _mm256_mul_ps(early_share, load(early)));
            *sum = _mm256_add_ps(*sum, _mm256_mul_ps(late_share, load(late)));
        }
    }
    store_all(sums, &mut vectors[first..]);
}

#[expect(unsafe_code, reason = "vector code")]
fn load(vector: Vector) -> __m256 {
    // SAFETY: both are eight floats, and any bits are valid in either.
    unsafe { std::mem::transmute(vector) }
}

fn load_all<const WIDTH: usize>(vectors: &[Vector]) -> [__m256; WIDTH] {
    let vectors = &vectors[..WIDTH];
    std::array::from_fn(|index| load(vectors[index]))
}

#[expect(unsafe_code, reason = "vector code")]
fn store_all<const WIDTH: usize>(sums: [__m256; WIDTH], vectors: &mut [Vector]) {
    for (vector, sum) in vectors[..WIDTH].iter_mut().zip(sums) {
        // SAFETY: as in `load`.
        *vector = unsafe { std::mem::transmute::<__m256, Vector>(sum) };
    }
}
