//! Ways to spoil a file.

use std::ops::Range;

const EDGE_NUMBERS: &str = "0 1 2 -1 3 17 64 127 255 256 3000 20000 -20000 32767 65535 65536 \
    2147483647 -2147483648 4294967295 9223372036854775807 18446744073709551615";

/// Does one piece of damage. `below` gives a random number less than the one that it is given.
pub fn damage(file: &mut Vec<u8>, below: &mut dyn FnMut(usize) -> usize) {
    if file.is_empty() {
        return;
    }
    let at = below(file.len());
    // Nearly any flipped bit makes text unreadable, which tries only the first of its readers.
    let is_text = str::from_utf8(file).is_ok() && !file.contains(&0);
    match below(if is_text { 16 } else { 4 }) {
        0 => file.truncate(at),
        1 | 2 => file[at] ^= 1 << below(8),
        3 => {
            let (length, byte) = (1 << below(3), [0, 0x7F, 0x80, 0xFF][below(4)]);
            file[at..].iter_mut().take(length).for_each(|it| *it = byte);
        }
        4..=10 => {
            let edges: Vec<_> = EDGE_NUMBERS.split(' ').collect();
            let edge = edges[below(edges.len())];
            if let Some(number) = any_run(file, u8::is_ascii_digit, below) {
                file.splice(number, edge.bytes());
            }
        }
        11..=13 => {
            let mut word = || any_run(file, |&it| it.is_ascii_alphabetic() || it == b'-', below);
            if let Some((old, new)) = word().zip(word()) {
                file.splice(old, file[new].to_vec());
            }
        }
        _ => {
            let is_within: fn(&u8) -> bool =
                [|it: &u8| !b"[]{}".contains(it), |it: &u8| !b",\n".contains(it)][below(2)];
            if let Some(run) = any_run(file, is_within, below) {
                file.drain(run.start..file.len().min(run.end + below(2)));
            }
        }
    }
}

/// Picks a maximal run of bytes that are all of one kind.
fn any_run(
    file: &[u8],
    is_within: fn(&u8) -> bool,
    below: &mut dyn FnMut(usize) -> usize,
) -> Option<Range<usize>> {
    let begins = |&at: &usize| is_within(&file[at]) && (at == 0 || !is_within(&file[at - 1]));
    let starts: Vec<_> = (0..file.len()).filter(begins).collect();
    let start = *starts.get(below(starts.len().max(1)))?;
    Some(start..start + file[start..].iter().take_while(|it| is_within(it)).count())
}
