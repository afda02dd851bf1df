//! A watch outlives the folders that it began with.

use std::fs;

use super::*;

/// How long to wait for a change. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

fn await_change(watch: &mut Watch, is_it: impl Fn(&PathBuf) -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if watch.changes().iter().any(&is_it) {
            return true;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    false
}

/// Polls until every change so far has been reported.
fn settle(watch: &mut Watch) {
    let mut quiet_polls = 0;
    while quiet_polls < 3 {
        std::thread::sleep(QUIET);
        let is_quiet = watch.changes().is_empty() && watch.period.is_none();
        quiet_polls = if is_quiet { quiet_polls + 1 } else { 0 };
    }
}

/// Replaces a folder in some way, and calls `pause` while it is missing.
type Replacement = fn(&Path, pause: &mut dyn FnMut(), refill: &dyn Fn());

const REPLACEMENTS: [(&str, Replacement); 3] = [
    ("renamed away and back", |folder, pause, _| {
        fs::rename(folder, folder.with_extension("old")).unwrap();
        pause();
        fs::rename(folder.with_extension("old"), folder).unwrap();
    }),
    ("deleted and made again", |folder, pause, refill| {
        fs::remove_dir_all(folder).unwrap();
        pause();
        refill();
    }),
    ("swapped for a copy", |folder, pause, refill| {
        fs::rename(folder, folder.with_extension("old")).unwrap();
        pause();
        refill();
        fs::remove_dir_all(folder.with_extension("old")).unwrap();
    }),
];

#[test]
fn saves_are_noticed_after_any_folder_on_the_way_is_replaced() {
    const FILE: &str = "work/game/rooms/a.png";
    for (watched, replaced) in [
        ("work/game", "work"),
        ("work/game", "work/game"),
        ("work/game", "work/game/rooms"),
        (FILE, "work"),
        (FILE, "work/game/rooms"),
    ] {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        let file = root.join(FILE);
        let refill = || {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "new").unwrap();
        };
        refill();
        let mut watch = Watch::new([root.join(watched)]).unwrap();
        for (how, replace) in REPLACEMENTS {
            for is_slow in [false, true] {
                let case = format!("{replaced} {how}, slowly: {is_slow}, watching {watched}");
                let mut pause = || _ = is_slow.then(|| settle(&mut watch));
                replace(&root.join(replaced), &mut pause, &refill);
                if is_slow || how != REPLACEMENTS[0].0 {
                    assert!(await_change(&mut watch, |it| file.starts_with(it)), "{case}");
                }
                settle(&mut watch);
                fs::write(&file, "saved").unwrap();
                assert!(await_change(&mut watch, |it| file.starts_with(it)), "a save: {case}");
            }
        }
    }
}
