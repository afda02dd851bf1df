//! What is out of a device's range moves by octaves, and keeps its shape.

use rheum_audio::{Command, DeviceOptions, Priority};

use crate::listener::Listener;
use crate::tune::{Tune, case, device, message, perform};

fn keys_on_tandy(tune: &Tune, times: impl IntoIterator<Item = u64>) -> Vec<Vec<u8>> {
    let mut listener = Listener::new(tune.on(device("tandy")));
    times.into_iter().map(|at| listener.keys_at(at)).collect()
}

#[test]
fn a_bass_line_moves_as_a_whole() {
    let mut listener = Listener::new(perform(&case("bass.mid"), "tandy"));
    let keys: Vec<_> = (0..9).flat_map(|note| listener.keys_at(200 + 500 * note)).collect();
    assert_eq!(keys, [48, 60, 48, 60, 52, 55, 57, 59, 60]);
}

#[test]
fn any_short_line_keeps_every_interval() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let lowest = [random.u8(10..45), random.u8(95..108)][random.usize(..2)];
        let keys: Vec<u8> = (0..24).map(|_| lowest + random.u8(..20)).collect();
        let notes = (0..).step_by(300).zip(&keys);
        let tune = notes.fold(Tune::new(), |tune, (at, &key)| tune.note(at..at + 280, 1, key));
        let (options, playback) = Default::default();
        let report = device("tandy").report(&tune.score(), &options, &playback);
        let moves: Vec<_> =
            report.turns().iter().map(|it| i16::from(it.key) - i16::from(keys[it.note])).collect();
        assert_eq!(moves, [moves[0]; 24], "{keys:?}");
        assert!(report.turns().iter().all(|turn| (45..=114).contains(&turn.key)));
    }
}

#[test]
fn the_left_hand_moves_and_the_right_hand_on_its_channel_stays() {
    let hands = (0..).step_by(500).zip([(36, 72), (43, 74), (48, 76), (43, 72)]);
    let tune = hands
        .fold(Tune::new(), |tune, (at, keys)| tune.chord(at..at + 500, 1, &<[u8; 2]>::from(keys)));
    assert_eq!(
        keys_on_tandy(&tune, [250, 750, 1250, 1750]),
        [[48, 72], [55, 74], [60, 76], [55, 72]]
    );
}

#[test]
fn a_phrase_that_fits_is_not_moved_for_another_that_does_not() {
    let tune = Tune::new().note(0..400, 1, 40).note(400..800, 1, 47).note(3000..3400, 1, 47);
    assert_eq!(keys_on_tandy(&tune, [200, 600, 3200]), [[52], [59], [47]]);
}

#[test]
fn a_falling_bend_is_given_room_and_falls_all_the_way() {
    let mut listener = Listener::new(perform(&case("sweep.mid"), "tandy"));
    let pitches: Vec<_> = (10..2000).step_by(20).flat_map(|at| listener.pitches_at(at)).collect();
    assert_eq!((pitches[0].round() as u8, pitches[99].round() as u8), (64, 52));
    assert!(pitches.windows(2).all(|two| (0.0..0.3).contains(&(two[0] - two[1]))), "{pitches:?}");
}

#[test]
fn a_live_bend_stops_at_the_edge_of_the_range() {
    let mut listener = Listener::new(device("tandy").driver(&DeviceOptions::default()));
    let live = listener.performance.open(Priority(0));
    listener.performance.send(live, message(1, Command::NoteOn { key: 46, velocity: 100 }));
    assert_eq!(listener.keys_at(100), [46]);
    listener.performance.send(live, message(1, Command::Bend(-8192)));
    assert_eq!(listener.keys_at(200), [45]);
}
