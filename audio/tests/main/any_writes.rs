//! What holds for every chip, whatever is written to it.

use fastrand::Rng;
use rheum_audio::{Chips, Hardware, Performance, Port, PortWrite, PsgVariant, RawRenderer, Trace};

use crate::bench::{drain, raw, reference_trace};

/// Random bytes to every port, in bursts and at rest, for 20,000 samples.
pub(crate) fn random_trace(hardware: Hardware, rng: &mut Rng) -> Trace {
    let ports: Vec<_> = (0..0x400).map(Port).filter(|&port| hardware.has_port(port)).collect();
    let sample = u64::from(hardware.cycles_per_sample());
    let (mut writes, mut cycle) = (Vec::new(), 0);
    while cycle < 20_000 * sample {
        let value = if rng.u8(..8) == 0 { rng.u8(..4) } else { rng.u8(..) };
        writes.push(PortWrite::new(cycle, *rng.choice(&ports).unwrap(), value));
        cycle += if rng.u8(..30) == 0 { rng.u64(..300 * sample) } else { rng.u64(..2 * sample) };
    }
    Trace::new(hardware, writes, cycle).unwrap()
}

#[test]
fn long_spans_equal_one_sample_at_a_time() {
    let mut rng = Rng::with_seed(1);
    let tandys = [PsgVariant::Ncr8496, PsgVariant::Sn76496, PsgVariant::Sn76489, PsgVariant::Sega]
        .map(|variant| Hardware::TANDY.with_psg(variant));
    let two_adlibs = Hardware::ADLIB.with_chips(Chips::TwoPanned).unwrap();
    let others = [Hardware::SPEAKER, Hardware::CMS, Hardware::ADLIB, two_adlibs];
    for hardware in others.into_iter().chain(tandys) {
        for _ in 0..3 {
            let trace = random_trace(hardware, &mut rng);
            let mut renderer = RawRenderer::new(trace.clone());
            let singly = drain(|frame| renderer.render(frame), || hardware.channels().into());
            assert!(singly.iter().any(|&sample| sample != 0), "{hardware:?} is silent");
            assert!(singly == raw(trace), "{hardware:?}");
        }
    }
}

#[test]
fn two_chips_are_independent_and_mixed_or_panned() {
    let adlib = [Port::ADLIB_ADDRESS, Port::ADLIB_DATA];
    for (names, sockets) in [
        (["adlib-24-clipping", "adlib-22-rhythm-mixed"], adlib.as_slice()),
        (["tandy-08-mix", "tandy-01-pitch"], &[Port::TANDY]),
    ] {
        let [first, second] = names.map(reference_trace);
        let moved = second.writes().iter().map(|&write| {
            let pair = sockets.iter().find(|pair| pair[0] == write.port).unwrap();
            PortWrite { port: pair[1], ..write }
        });
        let mut writes: Vec<_> = first.writes().iter().copied().chain(moved).collect();
        writes.sort_by_key(|write| write.cycle);
        let end = first.end_cycle().max(second.end_cycle()).unwrap();
        let [mixed, panned] = [Chips::Two, Chips::TwoPanned].map(|chips| {
            raw(Trace::new(first.hardware().with_chips(chips).unwrap(), writes.clone(), end)
                .unwrap())
        });
        for (i, (left, right)) in raw(first).into_iter().zip(raw(second)).enumerate() {
            assert_eq!(panned[2 * i..][..2], [left, right]);
            assert_eq!(i32::from(mixed[i]), i32::midpoint(left.into(), right.into()));
        }
    }
}
