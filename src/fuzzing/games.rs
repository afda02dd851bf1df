//! The files of a game's folder: each is built into the seed game, which is then played.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rheum_audio::Device;

use super::{media, one_of, seed_folder};
use crate::files;
use crate::walk::{Player, Walk};
use rheum_engine::game::{Facing, Files, Game, Point};
use rheum_engine::sound::{SoundRecording, SoundSetup};
use rheum_engine::translation::{Catalogue, merge};
use rheum_engine::world::{Input, Locale, Save, World};
use rheum_script::{self as script, Analysis, Node, Sources};

pub(super) static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let paths = files::all_within(&seed_folder().join("game")).unwrap();
    let paths = paths.iter().filter(|path| path.is_file());
    paths.map(|path| (files::name_of(path), files::read(path).unwrap())).collect()
});

pub(super) static GAME: LazyLock<Arc<Game>> = LazyLock::new(|| build(&[]).unwrap().0);

/// The inputs for every third tick. In the seed game they walk, talk, play a film and change the room.
pub(super) const INPUTS: [&[Input]; 12] = [
    &[Input::PointAt(Point::new(174, 66)), Input::RightClick],
    &[Input::Key('1')],
    &[Input::Scroll(1), Input::Step(Facing::Front)],
    &[Input::Choose(0)],
    &[Input::SkipLine, Input::Key('f')],
    &[Input::SkipLine],
    &[Input::Cycle(1), Input::Click],
    &[Input::Key('2'), Input::SkipLine],
    &[Input::Key('u'), Input::PointAt(Point::new(170, 170)), Input::Click],
    &[Input::PointAt(Point::new(174, 66)), Input::Click],
    &[Input::Cycle(-1), Input::Scroll(-1)],
    &[Input::Key('x')],
];

/// The seed game, with some files added or replaced.
pub(super) fn build(changed: &[(&str, &[u8])]) -> Result<(Arc<Game>, Sources)> {
    let all = FILES.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).chain(changed.to_vec());
    let files: Files = all.map(|(path, bytes)| (path, bytes.to_vec())).collect();
    let mut sources = Sources::default();
    for (path, bytes) in files.contents.iter().filter(|(path, _)| script::is_source(path.as_ref()))
    {
        sources.add(path, bytes)?;
    }
    Ok((script::compile(&sources, files, "")?.into(), sources))
}

pub(super) fn advance(world: &mut World, inputs: &[Input]) {
    for inputs in [&[], &[], inputs] {
        world.tick(inputs);
    }
}

/// Plays, draws, listens and saves. `file` is what the world came from.
pub(super) fn play(mut world: World, file: &[u8]) -> Result<()> {
    let mut reader = Locale::of(world.game().languages.keys().next().copied());
    let (mut cues, drawn) = (SoundRecording::default(), one_of(&INPUTS, file));
    world.read_as(&mut reader, World::frame);
    for inputs in &INPUTS {
        cues.add_tick(&world);
        advance(&mut world, inputs);
        if inputs == drawn {
            world.read_as(&mut reader, World::frame);
        }
    }
    media::hear(|| cues.perform(one_of(Device::all(), file), &SoundSetup::default()));
    World::load(world.game().clone(), &Save::read(&world.save()?)?).map(drop)
}

/// Analyses a file, which must not fail, and holds every location to the file's length.
fn analyse(file: &[u8]) -> Result<()> {
    fn check(nodes: &[Node], length: usize) {
        for Node { location, children, .. } in nodes {
            assert!(location.bytes.start <= location.bytes.end && location.bytes.end <= length);
            check(children, length);
        }
    }
    let mut sources = Sources::default();
    sources.add("game.rheum", file)?;
    let analysis = Analysis::of(&sources);
    let id = analysis.files()[0];
    check(&analysis.tree(id), file.len());
    for error in analysis.errors().iter().filter(|error| error.location.file == id) {
        assert!(error.location.bytes.end <= file.len());
        analysis.symbol_at(id, error.location.bytes.start);
    }
    analysis.symbols();
    Ok(())
}

pub(super) fn script(file: &[u8]) -> Result<()> {
    analyse(file)?;
    let (game, sources) = build(&[("game.rheum", file)])?;
    script::disassemble(&game.program, &sources);
    script::phrases(&game.program, &sources);
    script::dependencies(&game, &sources);
    play(World::new(game), file)
}

#[cfg(feature = "lua")]
pub(super) fn lua(file: &[u8]) -> Result<()> {
    let (game, sources) = build(&[(script::lua::SYSTEM_FILE, file)])?;
    script::phrases(&game.program, &sources);
    script::dependencies(&game, &sources);
    play(World::new(game), file)
}

pub(super) fn costume(file: &[u8]) -> Result<()> {
    let source = b"room a; actor b { in a at 9,9; costume \"b\" }; include one-click";
    let (game, _) = script::compile_bundle(&[("a.rheum", source), ("b", file)])?;
    let mut world = World::new(game.into());
    advance(&mut world, &[Input::Click]);
    world.frame();
    Ok(())
}

pub(super) fn translation(file: &[u8]) -> Result<()> {
    let catalogue = Catalogue::read(file)?;
    let (game, sources) = build(&[("languages/de.po", file)])?;
    let merged = merge(&catalogue, &script::phrases(&game.program, &sources)).to_string();
    Catalogue::read(merged.as_bytes()).expect("rheum reads what it writes");
    play(World::new(game), file)
}

pub(super) fn walk(file: &[u8]) -> Result<()> {
    let whole = Walk::parse("a.walk".as_ref(), file);
    let mut player = Player::new(World::new(GAME.clone()));
    // A wait may last hours, and a save might be any file.
    let is_played =
        |line: &&str| !(line.contains("wait") || line.contains("load") && line.contains('"'));
    for line in String::from_utf8_lossy(file).lines().filter(is_played) {
        drop(player.play(line));
    }
    whole.map(drop)
}

pub(super) fn requests() -> Vec<Vec<u8>> {
    let body = r#"{"seq":1,"type":"request","command":"next","arguments":{"threadId":1}}"#;
    vec![format!("Content-Length: {}\r\n\r\n{body}", body.len()).repeat(2).into()]
}

pub(super) fn request(mut input: &[u8]) -> Result<()> {
    while crate::dap::read_request(&mut input)?.is_some() {}
    Ok(())
}
