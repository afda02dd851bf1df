//! A game whose logic is Lua, through the commands.

use crate::support::{Folder, native};

fn starter() -> Folder {
    let folder = Folder::new();
    folder.run("rheum new tea --lua");
    folder
}

#[test]
fn the_lua_starter_has_the_same_walk_and_goldens_as_the_other() {
    let folder = starter();
    folder.run("rheum new other");
    let goldens = folder.names_in("other/snapshots");
    assert_eq!(folder.names_in("tea/snapshots"), goldens);
    for name in goldens.iter().map(|it| format!("snapshots/{it}")).chain(["win.walk".into()]) {
        assert_eq!(folder.read(&format!("tea/{name}")), folder.read(&format!("other/{name}")));
    }
    assert!(!folder.text("tea/garden.rheum").contains("say "));
    folder.run("rheum test tea");
}

#[test]
#[ignore = "slow: it restores a Lua runtime at every tick"]
fn the_lua_starter_comes_out_the_same_however_it_is_saved_and_skipped() {
    starter().run("rheum test tea --thorough --video ega --sound speaker");
}

#[test]
fn it_is_solved_and_a_dead_end_in_luas_own_data_is_found() {
    let folder = starter();
    let report = folder.run("rheum solve tea");
    assert!(report.contains("takes 4 steps") && report.contains("cannot be lost"), "{report}");

    let trap = "local is_bent\nkey:verb('push', function() is_bent = true end)\n";
    let garden = folder
        .text("tea/garden.lua")
        .replace("  reach_out()\n  start", "  if is_bent then return end\n  start");
    folder.write("tea/garden.lua", format!("{trap}{garden}"));
    let report = folder.failure("rheum solve tea");
    assert!(report.contains("cannot be won after `push key`"), "{report}");
}

#[test]
fn a_count_that_a_puzzle_reads_is_followed() {
    let folder = starter();
    let kitchen = folder
        .text("tea/kitchen.lua")
        .replace("  end_game()", "  if story.pokes == 2 then end_game() end");
    folder.write(
        "tea/kitchen.lua",
        kitchen.replace("story.pokes + 1", "math.min(story.pokes + 1, 3)"),
    );
    let report = folder.failure("rheum solve tea");
    assert!(report.contains("takes 6 steps") && report.contains("can be lost"), "{report}");
}

#[test]
fn a_built_game_takes_a_lua_patch_however_that_was_saved() {
    let folder = starter();
    folder.run("rheum build tea -o tea.game");
    let patch = "function BOOT()\n  reach_out()\nend\nfunction reach_out() log 'Zoë' end\n";
    for patch in [patch.to_owned(), format!("\u{FEFF}{}", patch.replace('\n', "\r\n"))] {
        folder.write("fix.lua", patch);
        let outcome = folder.outcome("rheum run tea.game --headless --ticks 1 --patch fix.lua");
        assert_eq!(outcome, (0, "rheum: fix.lua:4: Zoë\n".into()));
    }
}

#[test]
fn the_definitions_have_the_commands_and_the_games_names_and_are_lua() {
    let folder = starter();
    let definitions = folder.run("rheum definitions tea");
    assert_eq!(definitions, folder.text("tea/rheum.d.lua"));
    for part in [
        "fun(actor1: Thing|string, x2: number, y2: number)",
        "Thing.walk = walk",
        "way_out = things[\"way-out\"]",
    ] {
        assert!(definitions.contains(part), "{part}");
    }
    folder.write("tea/_system.lua", format!("assert(load [==[{definitions}]==])"));
    folder.run("rheum build tea -o tea.game");
}

#[test]
fn check_finds_a_file_that_never_runs_and_a_glyph_that_is_missing() {
    let folder = starter();
    assert_eq!(folder.run("rheum check tea --video vga"), "0 warnings\n");
    folder.write("tea/more.lua", "function greet()\n  narrate 'Good 朝'\nend\n");
    let report = folder.failure("rheum check tea --video vga");
    assert!(report.contains("more.lua:1:1: warning: this file never runs"), "{report}");
    folder.write("tea/_system.lua", folder.text("tea/_system.lua") + "require 'more'\n");
    let report = folder.failure("rheum check tea --video vga");
    assert!(report.contains("more.lua:1:1: warning: the script `greet` is never run"), "{report}");
    folder.write("tea/more.lua", folder.text("tea/more.lua") + "on('key', greet)\n");
    let report = folder.failure("rheum check tea --video vga");
    assert!(
        report.contains("more.lua:2:3") && report.ends_with("[missing-glyph]\n1 warning\n"),
        "{report}"
    );
}

#[test]
fn check_warns_of_state_that_a_save_does_not_keep_by_name() {
    let folder = starter();
    let code = "local knocks, PRICES, mat = 0, { tea = 1 }, things.door
local function define(name) PRICES[name] = 2 end
define('cake')
door:verb('close', function(me)
  local count = 0
  for n = 1, 2 do count = count + n end
  me.count, door.count, mat.count, story.pokes = count, count, count, PRICES.tea
  knocks = knocks + 1
  count, seen = 1, { visits = 1 }
  table.insert(history, 1)
  -- allow unsaved-state: it is only a cache
  cache = {}
  dialogue { { 'Hello.', once = true }, { greeting, once = true } }
  fill(1, bag); troll:hit(); fill(PRICES, {})
end)
function fill(item, list) list[#list + 1] = item end
troll = {}
function troll:hit() self.hurt = true end
";
    folder.write("tea/_system.lua", code.to_owned() + &folder.text("tea/_system.lua"));
    let report = folder.failure("rheum check tea --video vga");
    let starts = [
        "8:3: warning: the local `knocks` changes in play",
        "9:3: warning: the global `seen` changes in play",
        "10:3: warning: the global `history` changes in play",
        "13:3: warning: this `once` choice is offered again",
        "14:3: warning: the global `bag` changes in play",
        "14:3: warning: the global `troll` changes in play",
    ];
    assert!(report.ends_with("[unsaved-state]\n6 warnings\n"), "{report}");
    for (line, start) in report.lines().zip(starts) {
        assert!(line.starts_with(&native(&format!("tea/_system.lua:{start}"))), "{report}");
    }
}

#[test]
fn strings_has_the_texts_that_lua_itself_makes() {
    let folder = Folder::new();
    folder.copy_folder("testdata/cases/files/lua-escapes", "game");
    let more = r"function more() narrate [=[A \n ]] b]=]; narrate '\65\066\0677 \'\\\
 c' end";
    folder.write("game/_system.lua", folder.text("game/_system.lua") + more);
    folder.write("game/a.rheum", "room hall");
    folder.run("rheum strings game");
    let template = folder.text("game/languages/template.pot").replace("\"\n\"", "");
    for text in [
        "Café open",
        "One long line here",
        "Café shut",
        "It's late",
        "Long string here",
        r"A \\n ]] b",
        r"ABC7 '\\\n c",
    ] {
        assert!(template.contains(&format!("msgid \"{text}\"\n")), "{text}: {template}");
    }
}
