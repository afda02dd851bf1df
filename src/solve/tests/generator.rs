//! Makes a tiny game from a seed, in the language or in Lua.

use std::fmt::{self, Write};

use super::features::{BASE, Code, FEATURES, Feature, LUA_FEATURES};
use super::oracle::CHECKPOINTS;

const FRAME: &str = r#"
verb use "Use" { key "u" }
verb join "Join" { link "with"; key "j" }
interface plain {
  view 0,0 319,143
  choices 0,146 319,197
  inventory 160,157 319,198 columns 4 rows 2
  BUTTON
}
game "Test" { interface plain; player ann }
variable flag is false
variable count is 0
variable shadow is 0
actor ann { in hall at 20,130; speed 3000 }
object lever { in hall; area 30,60 50,100; stand-at 40,130; states up down }
object door { in hall; area 250,60 270,100; stand-at 260,130; states shut open }
room hall {
  box near 0,120 130,120 130,140 0,140
  box bridge 130,120 180,120 180,140 130,140
  box far 180,120 319,120 319,140 180,140
  HALL
}
"#;

pub(super) struct Generated {
    pub source: String,
    pub lua: Option<String>,
    /// The steps that a player can take in the game, besides choosing, typing and waiting.
    pub steps: Vec<String>,
}

impl fmt::Display for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.source, self.lua.as_deref().unwrap_or_default())
    }
}

struct Generator {
    random: fastrand::Rng,
    is_lua: bool,
    features: Vec<&'static Feature>,
}

impl Generator {
    fn spelt(&self, (language, lua): Code) -> &'static str {
        if self.is_lua { lua } else { language }
    }

    fn pick(
        &mut self,
        list: fn(&Feature) -> &'static [Code],
        is_wanted: impl Fn(&str) -> bool,
    ) -> String {
        loop {
            let feature = self.features[self.random.usize(..self.features.len())];
            let code = self.random.choice(list(feature)).map(|&it| self.spelt(it));
            if let Some(code) = code.filter(|it| is_wanted(it)) {
                return code.into();
            }
        }
    }

    fn condition(&mut self) -> String {
        let condition = self.pick(|it| it.conditions, |_| true);
        if self.random.u8(..3) == 0 { format!("not ({condition})") } else { condition }
    }

    fn guarded(&mut self, body: &str) -> String {
        let (open, close) = if self.is_lua { ("then", "end") } else { ("{", "}") };
        format!("if {} {open}\n{body}\n{close}", self.condition())
    }

    /// Fills in the blanks of some code: `IF` with a condition, and `DO` with a plain statement.
    fn filled(&mut self, code: &str) -> String {
        let mut code = code.to_owned();
        while let Some(blank) = ["IF", "DO"].into_iter().find(|it| code.contains(it)) {
            let is_plain = |it: &str| !it.contains("DO") && !it.contains("WAITS");
            let filling =
                if blank == "IF" { self.condition() } else { self.pick(|it| it.actions, is_plain) };
            code = code.replacen(blank, &filling, 1);
        }
        code.replace("WAITS", "").replace("; ", "\n").replace("CHECKPOINTS", CHECKPOINTS)
    }

    fn body(&mut self) -> String {
        let statement = |this: &mut Self| {
            let action = this.pick(|it| it.actions, |_| true);
            let action = this.filled(&action);
            if this.random.u8(..5) < 2 { this.guarded(&action) } else { action }
        };
        (0..self.random.usize(1..=3)).map(|_| statement(self)).collect::<Vec<_>>().join("\n")
    }

    fn handler(&mut self, thing: &str) -> String {
        let mut body = self.body();
        if thing == "door" {
            let mut win =
                self.guarded(self.spelt(("end-game; return", "end_game(); do return end")));
            if self.random.u8(..3) == 0 {
                win = self.guarded(&win);
            }
            body = if self.random.u8(..3) == 0 { win } else { format!("{win}\n{body}") };
        }
        body
    }
}

impl Generated {
    pub(super) fn from_seed(seed: u64) -> Self {
        let (mut random, is_lua) = (fastrand::Rng::with_seed(seed), seed % 8 == 7);
        let count = random.usize(1..=2);
        let mut features = random.choose_multiple(FEATURES, count);
        // Lua's own feature comes first, since the others' code may use its locals.
        features.splice(..0, is_lua.then(|| random.choice(LUA_FEATURES)).flatten());
        features.push(&BASE);
        let mut generator = Generator { random, is_lua, features: features.clone() };

        let all = |part: fn(&Feature) -> &'static str| {
            features.iter().map(|&it| part(it)).collect::<Vec<_>>().join("\n")
        };
        let mut source =
            FRAME.replace("BUTTON", &all(|it| it.button)).replace("HALL", &all(|it| it.in_hall));
        _ = write!(source, "variable {CHECKPOINTS} is 0\n{}\n", all(|it| it.declarations));
        let mut code = String::new();
        for feature in &features {
            let own = generator.spelt(feature.code);
            code += &(generator.filled(own) + "\n");
        }
        let mut steps = Vec::new();
        for thing in features.iter().flat_map(|it| it.things) {
            steps.push(format!("try use {thing}"));
            let body = generator.handler(thing);
            if is_lua {
                _ = writeln!(code, "{thing}:verb(\"use\", function()\n{body}\nend)");
            } else {
                let start = ["object", "actor"]
                    .iter()
                    .find_map(|it| source.find(&format!("{it} {thing} {{")))
                    .unwrap();
                source.insert_str(
                    start + source[start..].find('{').unwrap() + 1,
                    &format!("\nverb use {{\n{body}\n}}\n"),
                );
            }
        }
        steps.extend(features.iter().flat_map(|it| it.steps).map(|it| format!("try {it}")));
        if is_lua {
            Self { source, lua: Some(code), steps }
        } else {
            Self { source: source + &code, lua: None, steps }
        }
    }
}
