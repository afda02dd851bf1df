//! The test bench: traces to put in, and whole renderings to take out.

use rheum_audio::{Performance, RawRenderer, Trace};

use crate::tune::workspace;

pub(crate) fn read_testdata(name: &str) -> String {
    std::fs::read_to_string(workspace().join("testdata/audio").join(name)).unwrap()
}

pub(crate) fn reference_trace(name: &str) -> Trace {
    Trace::parse(read_testdata(&format!("{name}.trace"))).unwrap()
}

/// Calls a renderer until it is done, with buffers of the lengths that `length` gives.
pub(crate) fn drain(
    mut render: impl FnMut(&mut [i16]) -> usize,
    mut length: impl FnMut() -> usize,
) -> Vec<i16> {
    let mut samples = Vec::new();
    loop {
        let mut buffer = vec![0; length()];
        match render(&mut buffer) {
            0 => return samples,
            filled => samples.extend_from_slice(&buffer[..filled]),
        }
    }
}

pub(crate) fn raw(performance: impl Performance + 'static) -> Vec<i16> {
    let mut renderer = RawRenderer::new(performance);
    drain(|buffer| renderer.render(buffer), || 50_000)
}
