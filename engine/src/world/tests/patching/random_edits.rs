//! Random games are played at random, and saved, edited and loaded at random ticks. The story must
//! come out as in an unbroken run.

use fastrand::Rng;

use super::*;

const TICKS: usize = 700;
const PATCHES: usize = 6;
const SCRIPTS: usize = 3;
/// An edit swaps these two, which take as long to say.
const SPELLINGS: [&str; 2] = ["teh", "the"];

/// Writes code at random. A script runs only scripts with higher numbers, so that all come to an end.
struct Writer {
    random: Rng,
    serial: u32,
}

impl Writer {
    fn block(
        &mut self,
        depth: usize,
        script: usize,
        write: fn(&mut Self, usize, usize) -> String,
    ) -> String {
        (0..self.random.usize(2..5))
            .map(|_| write(self, depth + 1, script) + "\n")
            .collect::<Vec<_>>()
            .concat()
    }

    fn numbers(&mut self, depth: usize, script: usize) -> (usize, u32, u32, usize) {
        self.serial += 1;
        let kind = self.random.usize(..if depth < 3 { 13 } else { 9 });
        (kind, self.serial, self.random.u32(1..40), self.random.usize(script..SCRIPTS) + 1)
    }

    fn statement(&mut self, depth: usize, script: usize) -> String {
        let (kind, id, number, other) = self.numbers(depth, script);
        let mut block = || self.block(depth, script, Self::statement);
        match kind {
            0 => format!("coins += {id} * random 1 to 3"),
            1 => format!("local n{id} is coins\nsleep-for {number}\nlog n{id}"),
            2 => format!("walk ann to {},100", 8 * number),
            3 => format!("say \"{number}\""),
            4 => format!("script-{other} {number}"),
            5 => format!("start-script script-{other} {number}"),
            6 => format!("state-of door is any-of [shut, open]\nlog {id}"),
            7 => format!("coins += 1 + (script-{other} {number})"),
            8 => format!("sleep-for {number}"),
            9 => format!("for n{id} from 1 to 2 {{\n{}log n{id}\n}}", block()),
            10 => format!("if coins mod 2 {{\n{}}} else {{\n{}}}", block(), block()),
            11 => format!("cut-scene {{\n{}}}", block()),
            _ => format!(
                "dialogue {{\nchoice \"Ask teh {id}\" once silently {{\ncoins += {id}\n{}}}\nchoice \"Bye\" silently {{ leave }}\n}}",
                block()
            ),
        }
    }

    fn lua_statement(&mut self, depth: usize, script: usize) -> String {
        let (kind, id, number, other) = self.numbers(depth, script);
        let mut block = || self.block(depth, script, Self::lua_statement);
        match kind {
            0 => format!("story.coins = story.coins + {id} * math.random(3)"),
            1 => format!("local n = count\nsleep_for({number})\nlog(n)"),
            2 => format!("ann:walk({}, 100)", 8 * number),
            3 => format!("count = count + {id}\nlog(count)"),
            4 => format!("lua_{other}({number})\nscript_{other}({number})"),
            5 => format!("start_script(lua_{other}, {number})"),
            6 => format!("door.uses = door.uses + {id}\nlog(door.uses)"),
            7 => format!("seen[#seen + 1] = {id}\nlog(table.concat(seen, ' '):sub(-30))"),
            8 => format!("sleep_for({number})\nturn = turn == up and down or up\nlog(turn())"),
            9 => format!("for n = 1, 2 do\n{}log(n)\nend", block()),
            10 => format!("start_script(function()\n{}end)", block()),
            11 => format!("cut_scene(function()\n{}end)", block()),
            _ => format!(
                "dialogue {{\n{{ 'Ask teh {id}', function()\ncount = count + {id}\n{}end, once = true, silently = true }},\n{{ 'Bye', leave, silently = true }},\n}}",
                block()
            ),
        }
    }

    /// Each file as its declarations.
    fn files(&mut self, has_lua: bool) -> Vec<(&'static str, Vec<String>)> {
        let mut own = vec![
            format!("script script-{SCRIPTS} n {{\nsleep-for n\nreturn n\n}}"),
            "script unused {\nlog 0\n}".into(),
        ];
        let mut lua = vec![
            "local count = 0\nseen, door.uses = {}, 0\nlocal function up() return 1 end\n\
             local function down() return -1 end\nturn = up"
                .into(),
            format!("function lua_{SCRIPTS}(n)\nsleep_for(n)\nend"),
            "function idle()\nlog(0)\nend".into(),
        ];
        for script in 0..SCRIPTS {
            let [body, lua_body] =
                [Self::statement, Self::lua_statement].map(|it| self.block(0, script, it));
            own.push(format!("script script-{script} n {{\n{body}return n\n}}"));
            own.push(format!("on key k {{\nif k is \"{script}\" {{\nscript-{script} 1\n}}\n}}"));
            lua.push(format!("function lua_{script}(n)\n{lua_body}end"));
            lua.push(format!(
                "on('key', function(k)\nif k == '{}' then lua_{script}(1) end\nend)",
                script + SCRIPTS
            ));
        }
        let handler = self.block(0, 0, Self::statement);
        own.push(format!("object bell {{\nin hall\narea 200,50 220,70\ndefault-verb pull\nverb pull {{\n{handler}}}\n}}"));
        [("a.rheum", own), ("_system.lua", lua)]
            .into_iter()
            .take(1 + usize::from(has_lua))
            .collect()
    }

    fn edit(&mut self, path: &str, declarations: &mut Vec<String>) {
        self.serial += 1;
        let (id, is_lua) = (self.serial, path.ends_with("lua"));
        let (index, pick) = (self.random.usize(1..declarations.len()), self.random.usize(..4));
        let mut replace = |from: &str, to: &str| {
            for text in declarations.iter_mut() {
                *text = text.replace(from, to);
            }
        };
        match self.random.usize(..5) {
            0 => {
                let comment = if is_lua { " -- Why.\n\n  " } else { " # Why.\n\n  " };
                declarations[index] = declarations[index].replacen('\n', comment, pick + 1);
            }
            1 if is_lua => replace("function idle()\n", &format!("function idle()\nlog({id})\n")),
            1 => replace("script unused {\n", &format!("script unused {{\nsay \"New {id}\"\n")),
            2 => replace(
                &format!("Ask {}", SPELLINGS[pick % 2]),
                &format!("Ask {}", SPELLINGS[1 - pick % 2]),
            ),
            _ if is_lua => declarations.insert(
                index,
                [
                    format!("story.added_{id} = {id}"),
                    format!("function added_{id}() log(count) end"),
                    format!("local added = {id}\ndoor.added_{id} = added"),
                    "on('key', function() end)".into(),
                ][pick]
                    .clone(),
            ),
            _ => declarations.insert(
                index - 1,
                [
                    format!("variable added-{id} is {id}"),
                    format!("script added-{id} {{\nsay \"{id}\"\n}}"),
                    format!("actor added-{id} {{\nverb pull {{ log 0 }}\n}}"),
                    "on key k {\nif k is \"!\" { log 0 }\n}".into(),
                ][pick]
                    .clone(),
            ),
        }
    }

    fn inputs(&mut self) -> Vec<Input> {
        match self.random.usize(..60) {
            0..3 => vec![Input::Key(self.random.char('0'..='5'))],
            3 => vec![Input::PointAt(Point::new(210, 60)), Input::RightClick],
            4..12 => vec![Input::Choose(self.random.usize(..2))],
            _ => Vec::new(),
        }
    }
}

fn build(files: &[(&str, Vec<String>)]) -> Arc<Game> {
    let texts: Vec<_> = files.iter().map(|(_, declarations)| declarations.join("\n")).collect();
    // An actor that an edit adds must not become the player.
    let all = [("game.rheum", "game \"Test\" { player ann }")].into_iter();
    game_of(
        &all.chain(files.iter().map(|it| it.0).zip(texts.iter().map(String::as_str)))
            .collect::<Vec<_>>(),
    )
}

/// The story without what an edit adds or respells.
fn comparable(world: &World) -> (Story, usize) {
    let mut story = world.story.clone();
    story.variables.retain(|name, _| !name.as_str().starts_with("added"));
    story.reworded_choices.clear();
    let spent = std::mem::take(&mut story.spent_choices).len();
    (story, spent)
}

/// Gives the number of tasks that were carried into an edited game.
fn play(seed: u64, has_lua: bool) -> usize {
    let mut writer = Writer { random: Rng::with_seed(seed), serial: 0 };
    let mut files = writer.files(has_lua);
    let (mut unbroken, mut carried) = (World::new(build(&files)), 0);
    let mut patched = unbroken.clone();
    let patch_ticks: Vec<_> = (0..PATCHES).map(|_| writer.random.usize(..TICKS)).collect();
    let inputs: Vec<_> = (0..TICKS).map(|_| writer.inputs()).collect();
    let logged = |output: Output| output.messages.into_iter().map(|it| it.text).collect::<Vec<_>>();
    // One after the other, since a thread keeps only one Lua runtime.
    let expected: Vec<_> =
        inputs.iter().map(|it| (logged(unbroken.tick(it)), comparable(&unbroken))).collect();
    for (tick, (inputs, expected)) in inputs.iter().zip(expected).enumerate() {
        for _ in patch_ticks.iter().filter(|&&it| it == tick) {
            for _ in 0..writer.random.usize(1..4) {
                let file = writer.random.usize(..files.len());
                let (path, declarations) = &mut files[file];
                writer.edit(path, declarations);
            }
            let (file, before) = (patched.save().unwrap(), patched.game.build.clone());
            let loaded = World::load(build(&files), &Save::read(&file).unwrap()).unwrap();
            let is_respelling = |it: &Change| matches!(it, Change::OldCodeKept(_));
            assert!(
                loaded.changes.iter().all(is_respelling),
                "seed {seed}, tick {tick}: {:?}",
                loaded.changes
            );
            patched = loaded.world;
            carried += if patched.game.build == before { 0 } else { patched.tasks().count() };
        }
        let found = (logged(patched.tick(inputs)), comparable(&patched));
        assert_eq!(found, expected, "seed {seed}, tick {tick}");
    }
    carried
}

fn play_many(seeds: std::ops::Range<u64>) {
    let has_lua = |seed: u64| cfg!(feature = "lua") && seed.is_multiple_of(2);
    let carried: usize = seeds.clone().map(|seed| play(seed, has_lua(seed))).sum();
    assert!(carried > 5 * seeds.count(), "only {carried} tasks were carried");
}

#[test]
fn the_story_comes_out_as_in_an_unbroken_run() {
    play_many(0..24);
}

#[test]
#[ignore = "takes a minute"]
fn it_does_so_in_hundreds_of_games() {
    play_many(24..300);
}
