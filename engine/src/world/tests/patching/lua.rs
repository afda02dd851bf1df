//! Lua's data and tasks in a save that is loaded in an edited game.

use super::*;
use crate::container::{Container, pack};

const EDIT: (&str, &str) = ("-- Top.", "function added() end");

fn lua_game(lua: &str, ticks: usize) -> Edited {
    let mut game = Edited::new("_system.lua", &format!("-- Top.\n{lua}"));
    game.player.wait(ticks);
    game
}

/// The save as a rheum with another runtime would find it.
fn with_foreign_snapshot(save: &[u8]) -> Vec<u8> {
    let container = Container { kind: "save", version: 4 };
    let (mut parts, foreign) = (container.open(save).unwrap().parts, pack(b"foreign").unwrap());
    parts[4] = &foreign;
    container.write(&parts)
}

#[test]
fn comments_and_layout_change_nothing_but_the_lines_that_errors_name() {
    let mut game =
        lua_game("function BOOT()\nsleep_for(9);\nerror 'late'\nend on('load', print)", 2);
    let before = game.player.world.game.build.clone();
    assert_eq!(
        game.patch(&[("-- Top.", "--[[ One.\nTwo. ]]\n"), ("(9);", "( 9 ) -- Wait.")]),
        NOTHING
    );
    assert_eq!(game.player.world.game.build, before);
    assert_eq!(game.logs(None, 9), ["late"]);
    assert_eq!(game.player.notes[0].line, 6);
}

const DATA: &str = "door.locked, door.sign, door.size = true, 'Keep out', 1
PRICES = { tea = 1, cake = 2 }
visits, queue = 0, { 'a', 'b', 'c' }
local knocks, Pet = 0, {}
Pet.__index = Pet
function Pet:call() return 'Woof' .. self.age end
local pets = { rex = setmetatable({ age = 1 }, Pet), tom = setmetatable({ age = 7 }, Pet) }
favourite = pets.rex
local function idle() return 'idle' end
local function angry() return 'angry' end
local mood = idle
local function counter() local n = 0; return function() n = n + 1; return n end end
left, right = counter(), counter()
on('key', function(key)
  if key == 'x' then
    door.locked, door.sign, door.opened_by = false, nil, { ann, point(1, 2), 0.5 }
    visits, knocks, PRICES.cake, favourite, mood = visits + 1, knocks + 1, 5, pets.tom, angry
    pets.tom.age = 8
    table.remove(queue, 1)
    left()
  else
    print(door.locked, door.sign, door.size, door.opened_by[1] == ann, door.opened_by[2], door.opened_by[3])
    print(visits, knocks, PRICES.tea, PRICES.cake, table.concat(queue))
    print(favourite == pets.tom, favourite:call(), pets.rex:call(), mood == angry, mood(), left(), right())
  end
end)";

#[test]
fn what_play_has_changed_stays_and_the_rest_follows_the_patch() {
    let mut game = lua_game(DATA, 1);
    game.logs(Some('x'), 1);
    let edits = [
        ("'Keep out', 1", "'Private', 3"),
        ("tea = 1, cake = 2", "tea = 3, cake = 4"),
        ("'c' }", "'c', 'd' }"),
        ("Woof", "Bark"),
        ("age = 1", "age = 2"),
        ("'angry'", "'cross'"),
    ];
    assert_eq!(game.patch(&edits), NOTHING);
    let expected = |counts| {
        [
            "false nil 3 true 1,2 0.5".into(),
            "1 1 3 5 bc".into(),
            format!("true Bark8 Bark2 true cross {counts}"),
        ]
    };
    assert_eq!(game.logs(Some('!'), 1), expected("2 1"));
    assert_eq!(game.patch(&[EDIT]), NOTHING);
    assert_eq!(game.logs(Some('!'), 1), expected("3 2"));

    assert_eq!(
        game.patch(&[("knocks", "raps"), ("visits", "calls")]),
        ["`knocks` in _system.lua", "`visits`"]
            .map(|it| format!("the Lua variable {it} has gone, and its value is forgotten"))
    );
}

#[test]
fn a_task_in_old_code_shares_locals_and_functions_with_the_new() {
    let mut game = lua_game(
        "local is_open = false
        local function drip() while true do sleep_for(50); story.coins = story.coins + 1 end end
        function BOOT()
          start_script(drip)
          local prize = 100
          wait_until(function() return is_open end)
          story.coins = story.coins + prize
        end
        on('key', function() is_open = true; stop_script(drip) end)",
        60,
    );
    assert_eq!(game.patch(&[EDIT]), NOTHING);
    game.logs(Some('x'), 1);
    assert_eq!(game.coins(), "101");
}

#[test]
fn a_changed_script_starts_again_only_if_it_is_an_endless_loop_that_assigns_nothing() {
    let mut game = lua_game(
        "function reward() story.coins = story.coins + 5; sleep_for(20); log 'paid' end
        function chatter() local n = 1; while true do log 'a'; sleep_for(20) end end
        function steady() log 'steady'; sleep_for(99) end
        function BOOT() start_script(reward); start_script(chatter); start_script(steady) end",
        5,
    );
    assert_eq!(
        game.patch(&[("'paid'", "'settled'"), ("'a'", "'b'"), ("(99)", "( 99 )")]),
        [
            "`function chatter` starts again from its top",
            "`function reward` has changed, but its task finishes in the old code"
        ]
    );
    assert_eq!(game.logs(None, 10), NOTHING);
    assert_eq!(game.logs(None, 10), ["paid", "b"]);
    assert_eq!(game.player.variable("coins"), "5");
}

#[test]
fn a_mended_choice_is_spent_whether_it_was_made_before_the_patch_or_in_old_code_after_it() {
    let mut game = lua_game(
        "local function pay(sum) return function() story.coins = story.coins + sum end end
        on('key', function() dialogue {
          { 'Give me teh reward', pay(100), once = true },
          { 'And teh tip of ' .. 10, pay(10), once = true },
          { 'And teh change', pay(1), once = true },
          { 'Bye', leave },
        } end)",
        1,
    );
    game.logs(Some('x'), 1);
    game.choose(0);
    game.choose(0);
    assert_eq!(
        game.patch(&[("teh", "the")]),
        ["`function at _system.lua:3` has changed, but its task finishes in the old code"]
    );
    assert_eq!(game.player.choices(), ["And teh change", "Bye"]);
    game.choose(0);
    assert_eq!(game.player.choices(), ["Bye"]);
    game.choose(0);
    game.logs(Some('x'), 1);
    assert_eq!((game.player.choices(), game.player.variable("coins")), (vec!["Bye"], "111".into()));
}

#[test]
fn fields_are_kept_by_name_in_another_runtime() {
    let mut game = lua_game(DATA, 1);
    game.logs(Some('x'), 1);
    let save = with_foreign_snapshot(&game.player.world.save().unwrap());
    let changes = game.load(&save, &[("'Keep out', 1", "'Private', 3")]);
    assert!(
        matches!(&changes[..], [it] if it.starts_with("of Lua's data only `story` and the fields")),
        "{changes:?}"
    );
    assert_eq!(game.logs(Some('!'), 1)[..2], ["false nil 3 true 1,2 0.5", "0 0 1 2 abc"]);
}

#[test]
fn in_another_runtime_a_scene_goes_back_to_its_start_with_the_fields_of_that_time() {
    let mut game = lua_game(
        "function clock() while true do sleep_for(100) end end
        function BOOT() start_script(clock) end
        on('key', function()
          log(door.uses or 0)
          cut_scene(function() door.uses, story.coins = (door.uses or 0) + 1, story.coins + 1; sleep_for(9) end)
        end)",
        1,
    );
    game.logs(Some('x'), 20);
    game.logs(Some('x'), 2);
    // The recovery point outlives a save that is read whole.
    assert_eq!(game.patch(&[EDIT]), NOTHING);
    let save = with_foreign_snapshot(&game.player.world.save().unwrap());
    assert_eq!(
        game.load(&save, &[])[1..],
        ["play goes back to when the player last had control", "`clock` starts again from its top"]
    );
    assert_eq!(game.player.variable("coins"), "1");
    assert_eq!(game.logs(Some('x'), 1), ["1"]);
}

#[test]
fn an_edited_loop_that_pays_is_finished_and_said_to_be_and_a_renamed_script_goes_on() {
    let mut game = lua_game(
        "local function pay(sum) story.coins = story.coins + sum end
        function wages() local n = 0
          while n < 3 do n = n + 1; say 'Teh wage.'; pay(10) end
        end
        function bomb() sleep_for(200); pay(100) end
        function BOOT()
          start_script(wages); start_script(bomb)
          while true do sleep_for(999) end
        end",
        5,
    );
    let edits = [
        ("Teh", "The"),
        ("bomb", "timer"),
        ("pay(sum)", "pay(who, sum)"),
        ("pay(10)", "pay(ann, 10)"),
    ];
    assert_eq!(
        game.patch(&edits),
        ["BOOT", "wages"].map(|it| format!(
            "`function {it}` has changed, but its task finishes in the old code"
        ))
    );
    game.player.wait(300);
    assert_eq!(game.coins(), "130");
}

#[test]
fn a_record_in_a_list_keeps_its_progress_when_a_patch_moves_it() {
    let mut game = lua_game(
        "door.quests = { { name = 'cat', done = false }, { name = 'dog', done = false } }
        on('key', function(key)
          door.quests[1].done = door.quests[1].done or key == 'x'
          for _, it in ipairs(door.quests) do print(it.name, it.done) end
        end)",
        1,
    );
    game.logs(Some('x'), 1);
    assert_eq!(game.patch(&[("{ { name", "{ { name = 'ant', done = false }, { name")]), NOTHING);
    assert_eq!(game.logs(Some('!'), 1), ["ant false", "cat true", "dog false"]);
}

#[test]
fn a_module_that_only_play_has_required_keeps_its_data_and_takes_the_patch() {
    let build = |word: &str| {
        let module = format!(
            "local M = {{ n = 0 }}; function M.add() M.n = M.n + 1; log('{word}' .. M.n) end; return M"
        );
        game_of(&[
            ("_system.lua", "on('key', function() require('q').add() end)"),
            ("q.lua", &module),
        ])
    };
    let mut player = Player::new(build("a"));
    for word in ["b", "c"] {
        player.send(&[Input::Key('x')]);
        let file = player.world.save().unwrap();
        let loaded = World::load(build(word), &Save::read(&file).unwrap()).unwrap();
        assert_eq!(loaded.changes, []);
        player.world = loaded.world;
    }
    player.send(&[Input::Key('x')]);
    assert_eq!(player.logged(), ["a1", "b2", "c3"]);
}
