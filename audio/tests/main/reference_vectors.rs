//! Every chip equals an outside reference, sample for sample. See testdata/audio/README.md.

use std::fmt::Write;
use std::fs;

use rheum_audio::{Performance, Port, PsgVariant, RawRenderer, Trace};
use sha2::{Digest, Sha256};

use crate::bench::{raw, read_testdata, reference_trace};
use crate::tune::workspace;

/// The rows of expected.tsv: the name of a WAV, and the rest of its line.
fn expected() -> Vec<(String, String)> {
    let table = read_testdata("expected.tsv");
    let rows = table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    rows.map(|(name, facts)| (name.to_owned(), facts.to_owned())).collect()
}

fn facts(rate_hz: u32, channels: u16, data: &[u8]) -> String {
    let mut facts = format!("{rate_hz}\t{channels}\t{}\t", data.len() / 2 / usize::from(channels));
    Sha256::digest(data).iter().for_each(|byte| write!(facts, "{byte:02x}").unwrap());
    facts
}

fn trace_for(wav: &str) -> Trace {
    let mut parts = wav.split('.');
    let trace = reference_trace(parts.next().unwrap());
    trace.with_psg(parts.next().unwrap().parse().unwrap_or(PsgVariant::Ncr8496))
}

#[test]
fn every_vector_matches() {
    let expected = expected();
    assert_eq!(expected.len(), 49 + 4);
    let differs = |(wav, wanted): &&(String, String)| {
        let trace = trace_for(wav);
        let renderer = RawRenderer::new(trace.clone());
        let data: Vec<u8> = raw(trace).into_iter().flat_map(i16::to_le_bytes).collect();
        facts(renderer.rate_hz(), renderer.channels(), &data) != *wanted
    };
    let wrong: Vec<_> = expected.iter().filter(differs).map(|(wav, _)| wav).collect();
    assert!(wrong.is_empty(), "these differ: {wrong:?}");
}

#[test]
fn the_adlib_status_changes_on_the_right_samples() {
    for name in ["adlib-26-timers-csm", "adlib-28-stress-wild"] {
        let trace = reference_trace(name);
        let mut chip = trace.hardware().new_chip();
        let mut writes = trace.writes().iter().peekable();
        let (mut changes, mut previous) = (String::new(), 0);
        for sample in 0..trace.end_cycle().unwrap().div_ceil(72) {
            while let Some(write) = writes.next_if(|write| write.cycle <= sample * 72) {
                chip.write(write.port, write.value);
            }
            let status = chip.read(Port::ADLIB_ADDRESS[0]).unwrap() & 0xe0;
            if std::mem::replace(&mut previous, status) != status {
                writeln!(changes, "{sample} {status:02x}").unwrap();
            }
            chip.render(&mut [0]);
        }
        assert_eq!(changes, read_testdata(&format!("{name}.status.txt")), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_digests_and_traces_are_those_of_the_reference() {
    let mut found = Vec::new();
    for entry in fs::read_dir(workspace().join("../shared/reference/audio")).unwrap() {
        let path = entry.unwrap().path();
        let (name, file) = (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        match path.extension().unwrap().to_str().unwrap() {
            "wav" => {
                let channels = u16::from_le_bytes(file[22..24].try_into().unwrap());
                let rate_hz = u32::from_le_bytes(file[24..28].try_into().unwrap());
                found.push((name.to_owned(), facts(rate_hz, channels, &file[44..])));
            }
            "trace" | "txt" => assert!(read_testdata(name).as_bytes() == file, "{name} differs"),
            _ => {}
        }
    }
    found.sort();
    assert_eq!(found, expected());
}
