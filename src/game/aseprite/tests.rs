use super::read;

const SIDE: u16 = 64;
const IMAGE_LAYER: u16 = 0;
const TILEMAP_LAYER: u16 = 2;
const NORMAL_BLEND: u16 = 0;
const HUE_BLEND: u16 = 12;
const FIRST_UNKNOWN_BLEND: u16 = 19;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

/// A file, a frame and a chunk each begin with their size and their kind.
fn sized(kind: u16, data: &[u8]) -> Vec<u8> {
    [&(6 + data.len() as u32).to_le_bytes()[..], &kind.to_le_bytes(), data].concat()
}

fn layer(kind: u16, blend_mode: u16) -> Vec<u8> {
    sized(0x2004, &words(&[1, kind, 0, 0, 0, blend_mode, 255, 0, 0, 0, 0]))
}

/// Noise, with many channels at their ends, where a blend's arithmetic is frail.
fn cel(layer: u16) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(layer.into());
    let mut data = words(&[layer, 0, 0, 255, 0, 0, 0, 0, SIDE, SIDE]);
    data.extend((0..4 * SIDE * SIDE).map(|_| [0, 255, random.u8(..)][random.usize(..3)]));
    sized(0x2005, &data)
}

fn frame(stated_chunks: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    sized(0xF1FA, &[words(&[stated_chunks, 100, 0, 0, 0]), chunks.concat()].concat())
}

fn file(frames: &[Vec<u8>]) -> Vec<u8> {
    let mut header = words(&[frames.len() as u16, SIDE, SIDE, 32]);
    header.resize(122, 0);
    sized(0xA5E0, &[header, frames.concat()].concat())
}

fn refusal(frames: &[Vec<u8>]) -> Option<String> {
    read(&file(frames)).err().map(|error| error.to_string())
}

#[test]
fn a_layer_past_the_stated_count_of_chunks_holds_no_cel() {
    let frames = |stated| [frame(stated, &[layer(IMAGE_LAYER, NORMAL_BLEND)]), frame(1, &[cel(0)])];
    assert_eq!(refusal(&frames(1)), None);
    assert_eq!(refusal(&frames(0)).unwrap(), "a cel is in no layer");
}

#[test]
fn an_empty_tilemap_is_refused_and_does_not_hide_the_layer_above() {
    let chunks = [layer(TILEMAP_LAYER, NORMAL_BLEND), layer(IMAGE_LAYER, NORMAL_BLEND), cel(1)];
    assert_eq!(refusal(&[frame(3, &chunks)]).unwrap(), "a layer is a tilemap");
}

#[test]
fn a_blend_mode_flattens_any_colours_or_is_refused() {
    let refused = |&mode: &u16| {
        let chunks = [layer(IMAGE_LAYER, NORMAL_BLEND), layer(IMAGE_LAYER, mode), cel(0), cel(1)];
        refusal(&[frame(4, &chunks)]).inspect(|it| assert!(it.contains("blend mode"))).is_some()
    };
    let modes: Vec<_> = (0..=FIRST_UNKNOWN_BLEND).filter(refused).collect();
    assert_eq!(modes, [9, 12, 13, 14, 15, FIRST_UNKNOWN_BLEND]);
}

#[test]
fn a_hidden_layer_may_have_any_blend_mode() {
    const FLAGS_OFFSET: usize = 6;
    let mut hidden = layer(IMAGE_LAYER, HUE_BLEND);
    hidden[FLAGS_OFFSET] = 0;
    let chunks = [layer(IMAGE_LAYER, NORMAL_BLEND), hidden, cel(0), cel(1)];
    assert_eq!(refusal(&[frame(4, &chunks)]), None);
}
