//! How like sampled instruments the built-in AdLib bank is. `docs/banks.md` states these figures.

use rayon::prelude::*;

use crate::support::{Folder, project_path, stdout_of};

/// The figures of `bank-likeness`, from a copy of it that plays another key and velocity.
fn likeness(key: u8, velocity: u8) -> serde_json::Value {
    let mut tool = std::fs::read_to_string(project_path("../shared/tools/bank-likeness")).unwrap();
    let ratio = ((f64::from(key) - 60.0) / 12.0).exp2();
    for (usual, wanted) in [
        ("note=60", format!("note={key}")),
        ("velocity=100", format!("velocity={velocity}")),
        // The band in which it looks for the fundamental.
        ("hz > 240", format!("hz > 240 * {ratio}")),
        ("hz < 285", format!("hz < 285 * {ratio}")),
    ] {
        assert!(tool.contains(usual), "the tool no longer has {usual}");
        tool = tool.replace(usual, &wanted);
    }
    let folder = Folder::new();
    folder.write("tool.py", tool);
    let json = stdout_of(folder.command("python3 tool.py --json").arg(env!("CARGO_BIN_EXE_rheum")));
    serde_json::from_str::<serde_json::Value>(&json).unwrap()["bank"].take()
}

#[test]
#[ignore = "needs ../shared, FluidSynth, TimGM6mb, numpy, scipy and mido"]
fn the_builtin_bank_is_like_sampled_instruments_even_on_keys_that_it_was_not_fitted_to() {
    [(60, 100), (51, 127), (69, 40)].into_par_iter().for_each(|(key, velocity)| {
        let figures = likeness(key, velocity);
        let measured = ["attack", "release", "brightness", "near_sine", "nearest_db"]
            .map(|name| figures[name].as_f64().unwrap());
        println!("key {key}, velocity {velocity}: {measured:?}");
        let [attack, release, brightness, near_sine, nearest_db] = measured;
        assert!(attack >= 0.75 && release >= 0.75 && brightness >= 0.7, "{key}: {measured:?}");
        assert!(near_sine <= 30.0 && nearest_db >= 4.8, "{key}: {measured:?}");
    });
}
