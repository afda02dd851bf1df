//! Writing the player's and the lab's pages. `web/tests` tries them in browsers.

use crate::support::Folder;

#[test]
fn a_page_is_the_same_each_time_and_its_title_is_text() {
    let folder = Folder::new();
    folder.write("game.rheum", "game \"</title><b>&\"\nroom hall {}");
    for name in ["a.html", "b.HTML", "a.html"] {
        folder.run(&format!("rheum build . -o {name}"));
    }
    let page = folder.text("a.html");
    assert_eq!(page, folder.text("b.HTML"));
    assert!(
        page.contains("<title>&lt;&#x2f;title&gt;&lt;b&gt;&amp;</title>") && !page.contains("<b>&")
    );
    for piece in page.split("data-file=").skip(1).take(3) {
        let (_, text) = piece.split_once('>').unwrap();
        assert!(text[text.find('<').unwrap()..].starts_with("</script>\n"));
    }
}

#[test]
fn a_page_or_its_archive_replaces_only_another() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.run("rheum lab -o lab.zip");
    }
    folder.write("notes.html", "someone's work");
    let mut archive = std::fs::read(folder.path("lab.zip")).unwrap();
    let name = archive.windows(10).rposition(|it| it == b"index.html").unwrap();
    archive[name] = b'_';
    folder.write("other.zip", archive);
    folder.write("lost.walk", "expect game is over");
    for (line, cause) in [
        ("lab -o notes.html", "this is not a web page"),
        ("lab -o other.zip", "this is not an archive of just an index.html"),
        ("lab -o lab.png", "must end in one of .html, .htm, .zip"),
        (
            "build @testdata/game --standalone -o a.html",
            "--standalone does not apply to a web page",
        ),
        ("build @testdata/game --replay lost.walk -o a.game", "--replay does not apply"),
        ("build @testdata/game --replay lost.walk -o a.html", "lost.walk:1"),
    ] {
        let refusal = folder.refusal(&format!("rheum {line}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!folder.path("a.html").exists());
}
