//! Lua as authors meet it.

use super::*;
use crate::testing::built;

const PARTS: &str = "
actor ann { in hall at 10,10 }; actor bob { in hall at 90,10; area 85,0 95,10 }; variable coins is 2; constant fare is 3
room hall { box floor 0,0 319,0 319,100 0,100; object door { area 50,0 60,9; states shut open } }
object rusty-key { carried-by ann }
script twice n { sleep-for 2; return 2 * n }
";

fn try_game(lua: &str, more: &str) -> anyhow::Result<Arc<Game>> {
    built(&[("a.rheum", format!("{PARTS}{more}").as_bytes()), ("_system.lua", lua.as_bytes())])
}

fn player(lua: &str, more: &str) -> Player {
    Player::new(try_game(lua, more).unwrap_or_else(|error| panic!("{error}")))
}

/// All that is noted in the first second of a game.
fn notes(lua: &str, more: &str) -> Vec<String> {
    let mut player = player(lua, more);
    player.wait(60);
    let words = |note: &ScriptMessage| {
        if note.is_fault { format!("{}: {}", note.line, note.text) } else { note.text.clone() }
    };
    player.notes.iter().map(words).collect()
}

fn boot(body: &str) -> Vec<String> {
    notes(&format!("function BOOT() {body} end"), "")
}

#[test]
fn commands_are_functions_methods_and_fields() {
    for (code, logged) in [
        ("walk(ann, 20, 10); log(x_of(ann))", "20"),
        (
            "ann:walk(point(5, 5) + point(9, 0)); print(ann.position, ann.room, ann.room == hall)",
            "14,5 hall true",
        ),
        ("door.state = 'open'; print(door:state_of(), state_of 'door')", "open open"),
        (
            "door.label = 'gate'; door.mine = 4; print(door.label, door.mine, door.name)",
            "gate 4 door",
        ),
        ("meanwhile(walk, ann, bob); print(is_walking(ann), player() == ann)", "true true"),
        ("set_box('floor', false); set_actor_talk_color(ann, '#ff8800'); log(#ann.inventory)", "1"),
        ("print(things['rusty-key'] == rusty_key, rusty_key.owner, door.owner)", "true ann nil"),
        ("story.coins = story.coins + story.fare; log(story.coins)", "5"),
        ("story.coins = { 1, 'a', ann }; print(story.coins[2], story.coins[3] == ann)", "a true"),
        (
            "local all = { bob, door, ann }; table.sort(all, function(a, b) return a.x < b.x end); log(all)",
            "ann, door, bob",
        ),
        (
            "print(pcall(walk, door, 1))",
            "false walk needs (an actor; a point, an actor or an object), and is given (door, 1)",
        ),
    ] {
        assert_eq!(boot(code), [logged], "{code}");
    }
}

#[test]
fn each_language_starts_calls_and_waits_for_the_others_scripts() {
    let lua = "function slow(n) sleep_for(5); log(twice(n)); return n + 1 end
        function BOOT() wait_for_script(start_script('chatter')); log 'after' end";
    let more = "script chatter { start-script slow 1; wait-for slow; log (slow 10) }";
    assert_eq!(notes(lua, more), ["2", "20", "11", "after"]);
}

#[test]
fn tasks_share_one_scheduler_and_have_handles() {
    let lua = "function count(from) for n = from, 99 do log(n); break_here() end end
        function BOOT()
          local named, plain = start_script(count, 1), start_script(function(t) count(t.from) end, { from = 50 })
          sleep_for(2)
          for task in tasks() do print(task.script, task == this_task()) end
          plain:stop(); break_here(); stop_script(count)
          print(named:is_running(), is_running(plain))
        end";
    let expected =
        ["1", "50", "2", "51", "nil true", "count false", "nil false", "3", "false false"];
    assert_eq!(notes(lua, ""), expected);
}

#[test]
fn an_authors_own_coroutine_can_wait_and_yield() {
    let code = "local next_one = coroutine.wrap(function(a) sleep_for(3); log(coroutine.yield(a + 1)); return ann.x end)
        log(next_one(1)); log(next_one 'b')";
    assert_eq!(boot(code), ["2", "b", "10"]);
}

#[test]
fn verbs_dialogue_keys_and_collisions_are_handled() {
    let mut player = player(
        "door:verb_with('use', 'anything', function(me, other, verb) print(me, other, verb) end)
        otherwise('push', function(me) print('no', me) end)
        on('key', function(key) log(key); ann:walk(bob.position) end)
        hall:on('collide', function(a, b) print(a, b) end)
        bob:verb('talk-to', function()
          dialogue {
            { 'Hello.', once = true, function() story.coins = 0 end },
            { 'Lend me a coin.', when = function() return story.coins == 0 end },
            { 'Bye.', silently = true, leave },
          }
        end)",
        "",
    );
    player.wait(1);
    for sentence in ["use rusty-key door", "push door", "talk-to bob"] {
        player.act(sentence);
    }
    assert_eq!(player.choices(), ["Hello.", "Bye."]);
    player.choose("Hello");
    assert_eq!(player.choices(), ["Lend me a coin.", "Bye."]);
    player.choose("Bye");
    player.send(&[Input::Key('z')]);
    player.wait(99);
    assert_eq!(player.logged(), ["door rusty-key use", "no door", "z", "ann bob"]);
}

#[test]
fn a_runaway_is_stopped_at_its_line_and_alone_however_it_hides() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do pcall(walk) end",
    ] {
        let lua = format!(
            "function BOOT() start_script(spin); sleep_for(3); log 'fine' end\nfunction spin()\n{body}\nend"
        );
        let notes = notes(&lua, "");
        assert!(
            notes[0].starts_with("3: this has run too long") && notes[1..] == ["fine"],
            "{body}: {notes:?}"
        );
    }
    let notes = boot(
        "start_script(function() break_here(); log 'fine' end); break_here(); ('a'):gsub('.', function() while true do end end)",
    );
    assert!(
        notes[0].starts_with("1: this has run too long") && notes[1..] == ["fine"],
        "{notes:?}"
    );
}

#[test]
fn an_error_has_its_traceback_and_gives_control_back() {
    let mut player = player(
        "local function inner()\n  return nothing.here\nend\nfunction BOOT()\n  cut_scene(function()\n    inner(); end)\nend",
        "",
    );
    player.wait(1);
    let traceback = "called from _system.lua:6, called from _system.lua:5; the task was stopped";
    assert_eq!(
        player.notes[0].to_string(),
        format!("_system.lua:2: attempt to index a nil value (global 'nothing'), {traceback}")
    );
    assert!(player.world.has_control());
    assert_eq!(
        boot("story.cions = 1"),
        ["1: story.cions is not declared; give it a first value outside every function"]
    );
}

#[test]
fn files_that_cannot_load_are_errors_in_the_source() {
    for (lua, line, error) in [
        ("\nlocal x = = 1", 2, "unexpected symbol near '='"),
        ("\n\nsay 'Too soon.'", 3, "the game has not begun"),
        ("door:verb('opne', print)", 1, "expected a verb, but nothing is called `opne`"),
        ("\nrequire 'missing'", 2, "the game has no file missing.lua"),
        ("\nfunction twice(n) end", 2, "there is a script with this function's name already"),
    ] {
        let found = try_game(lua, "").err().unwrap().to_string();
        assert!(
            found.contains(error) && found.contains(&format!("_system.lua:{line}:")),
            "{found}"
        );
    }
}

#[test]
fn there_is_no_way_out_and_memory_has_a_limit() {
    assert_eq!(
        boot("print(io, os, debug, package, loadfile, string.dump)"),
        ["nil nil nil nil nil nil"]
    );
    assert_eq!(
        boot("print(pcall(dofile, '/etc/passwd'))"),
        ["false the game has no file /etc/passwd"]
    );
    let notes = boot(
        "start_script(function() break_here(); log 'fine' end); local all = {}; for n = 1, 99 do all[n] = ('x'):rep(1 << 20) .. n end",
    );
    assert!(notes[0].contains("not enough memory") && notes[1..] == ["fine"], "{notes:?}");
}

const MID_LOOP: &str = "story.done = 0
seen = {}
function count()
  print(pcall(function()
    for key in pairs { a = 1, b = 2, c = 3, d = 4 } do
      seen[#seen + 1], story.done = key .. math.random(9), story.done + 1
      sleep_for(10)
    end
    error(table.concat(seen), 0)
  end))
end
function BOOT() start_script(count) end";

#[test]
fn a_save_holds_a_coroutine_that_is_inside_pcall_in_the_middle_of_pairs() {
    let mut straight = player(MID_LOOP, "");
    straight.wait(45);
    let mut broken = player(MID_LOOP, "");
    for _ in 0..9 {
        broken.wait(5);
        let (save, game) = (broken.world.save().unwrap(), broken.world.game.clone());
        // On another thread, which has no runtime of its own to go on with.
        let load = move || World::load(game, &Save::read(&save).unwrap()).unwrap().world;
        broken.world = std::thread::spawn(load).join().unwrap();
    }
    assert_eq!((straight.logged().len(), straight.logged()[0].len()), (1, "false a1b2c3d4".len()));
    assert_eq!(broken.logged(), straight.logged());
    assert!(broken.world.is_in_step_with(&straight.world));
    assert_eq!(broken.world.lua_digest(&[]), straight.world.lua_digest(&[]));
}

#[test]
fn a_copy_goes_its_own_way_through_many_snapshots() {
    let mut first = player(
        "n = 0; function BOOT() while true do n = n + 1; story.coins = n; break_here() end end",
        "",
    );
    first.wait(300);
    let mut second = Player { world: first.world.clone(), ..player("", "") };
    for _ in 0..3 {
        first.wait(100);
        second.wait(1);
    }
    assert_eq!([first.variable("coins"), second.variable("coins")], ["600", "303"]);
}

#[test]
fn a_click_that_begins_no_sentence_is_an_event_in_both_languages() {
    let lua = "on('click', function(at, thing, is_right) print(at, thing, is_right) end)";
    let mut player = player(lua, "on click at { log x-of at }");
    player.wait(1);
    player.send(&[Input::PointAt(Point::new(200, 50)), Input::RightClick]);
    player.wait(2);
    let mut logged = player.logged();
    logged.sort_unstable();
    assert_eq!(logged, ["200", "200,50 nil true"]);
}

#[test]
fn the_story_can_be_gone_through() {
    let code = "story.late_fee = 4; function BOOT() for name, value in pairs(story) do print(name, value) end end";
    assert_eq!(notes(code, ""), ["coins 2", "late_fee 4"]);
}

#[test]
fn once_choices_with_the_same_words_are_spent_apart_unless_their_dialogues_share_an_id() {
    let talk = |id: &str| {
        format!(
            "dialogue {{ {id}
              {{ 'Hi.', once = true }}, {{ 'Hi.', once = true }}, {{ 'Bye.', leave }} }}\n"
        )
    };
    for (id, later) in [("", 3), ("id = 'greeting',", 2)] {
        let mut player = player(&format!("function BOOT() {} end", talk(id).repeat(2)), "");
        player.settle();
        player.choose("Hi");
        assert_eq!(player.choices(), ["Hi.", "Bye."]);
        player.choose("Bye");
        assert_eq!(player.choices().len(), later, "{id}");
    }
}

#[test]
fn panels_light_and_typing_are_functions_too() {
    let lua = "on('hover', function(thing) print(thing) end)
        function BOOT()
          show_caption('note', 'A'); ask_for_text('note', 3); log(text_of 'note')
          set_tint(ann, 'red'); set_brightness(50); glide(ann, 30, 10, 5); set_elevation(ann, 4)
          show_panel 'pad'; print(ann.position, elevation_of(ann), is_shown 'pad', pointer_position())
          hide_panel 'pad'; print(next_of { 1, 2 }, next_of { 1, 2 })
        end";
    let mut player = player(lua, "caption note; panel pad { area 0,0 9,9 }");
    player.wait(1);
    player.send(&[Input::Key('b'), Input::Key('\n'), Input::PointAt(Point::new(200, 50))]);
    player.wait(9);
    player.send(&[Input::PointAt(Point::new(55, 5))]);
    assert_eq!(player.logged(), ["Ab", "30,10 4 true 200,50", "1 2", "door"]);
}
