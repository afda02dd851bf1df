//! What the command line does with what a new user types.

use crate::support::{Folder, difference};

fn folder_with_everything() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("songs")).unwrap();
    folder.copy("assets/test-card.mid", "songs/tune.mid");
    folder.copy_game("pier");
    folder.run("rheum run pier --headless --ticks 5 --screenshot a.png --save a.save");
    folder.run("rheum build pier -o pier.game");
    folder
}

#[test]
fn a_file_that_is_given_to_the_wrong_command_gets_what_to_type() {
    let folder = folder_with_everything();
    for (line, advice) in [
        ("play songs", "`rheum view songs`"),
        ("play a.png", "`rheum view a.png`"),
        ("play pier", "`rheum run pier`"),
        ("view pier.game", "`rheum run pier.game`"),
        ("run songs/tune.mid", "`rheum play songs/tune.mid`"),
        ("convert songs/tune.mid -o b.png", "`rheum play songs/tune.mid`"),
        ("a.save", "`rheum run GAME --load a.save`"),
    ] {
        let refusal = folder.refusal(&format!("rheum {line}"));
        assert!(refusal.ends_with(advice), "{line}: {refusal}");
    }
    folder.run("rheum new tea");
    let (status, said) = folder.outcome("rheum run");
    assert!(status == 2 && said.ends_with("tea: type `rheum run pier`\n"), "{said}");
    assert_eq!(said.lines().count(), 1, "{said}");
}

#[test]
fn a_file_alone_is_converted_played_or_run() {
    let folder = folder_with_everything();
    folder.run("rheum --machine xt a.png -o short.png");
    folder.run("rheum convert a.png --video cga -o long.png");
    assert_eq!(difference(&folder.picture("short.png"), &folder.picture("long.png")), None);
    folder.run("rheum songs/tune.mid --music-driver pcjr -o short.vgm");
    folder.run("rheum play songs/tune.mid --sound tandy -o long.vgm");
    assert!(folder.read("short.vgm") == folder.read("long.vgm"));
    for game in ["pier", "pier.game", "pier/game.rheum"] {
        folder.run(&format!("rheum {game} --headless --ticks 5 --screenshot b.png"));
        assert_eq!(difference(&folder.picture("a.png"), &folder.picture("b.png")), None);
    }
}

#[test]
fn no_message_ends_in_the_number_of_an_error() {
    let folder = folder_with_everything();
    for line in ["gone.png", "run gone", "play gone", "convert a.png -o gone/b.png", "new a.png/x"]
    {
        let refusal = folder.refusal(&format!("rheum {line}"));
        assert!(!refusal.contains("os error"), "{refusal}");
    }
}

#[test]
fn the_help_for_a_game_has_examples_and_no_flags_for_other_things() {
    let folder = Folder::new();
    for line in ["rheum --help", "rheum run -h"] {
        let help = folder.run(line);
        assert!(help.contains("Examples:\n  rheum ") && help.contains("--machine"), "{help}");
        assert!(!help.contains("--fit") && !help.contains("--tick-rate"), "{help}");
    }
    assert!(folder.run("rheum view -h").contains("--fit"));
}
