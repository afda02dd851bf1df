//! What generated games are made of. In code, `IF` and `DO` are blanks for a condition and a statement,
//! `WAITS` marks a statement that may not fill a blank, and `; ` begins a new line.

/// Some code in the language, and the like in Lua.
pub(super) type Code = (&'static str, &'static str);

pub(super) struct Feature {
    pub declarations: &'static str,
    pub in_hall: &'static str,
    pub button: &'static str,
    /// Scripts and listeners.
    pub code: Code,
    pub conditions: &'static [Code],
    pub actions: &'static [Code],
    /// The things that are given a handler.
    pub things: &'static [&'static str],
    /// The steps that the oracle tries, besides using those things.
    pub steps: &'static [&'static str],
}

const NONE: Feature = Feature {
    declarations: "",
    in_hall: "",
    button: "",
    code: ("", ""),
    conditions: &[],
    actions: &[],
    things: &[],
    steps: &[],
};

/// What every game has.
pub(super) const BASE: Feature = Feature {
    conditions: &[
        ("flag", "story.flag"),
        ("count is 2", "story.count == 2"),
        ("state-of lever is down", r#"lever.state == "down""#),
    ],
    actions: &[
        ("flag is true", "story.flag = true"),
        ("flag is not flag", "story.flag = not story.flag"),
        (
            "if count < 2 { count += 1 }",
            "if story.count < 2 then story.count = story.count + 1 end",
        ),
        ("state-of lever is down", r#"lever.state = "down""#),
        ("state-of lever is up; count is 0", r#"lever.state = "up"; story.count = 0"#),
    ],
    things: &["lever", "door"],
    ..NONE
};

pub(super) const FEATURES: &[Feature] = &[
    // Carrying.
    Feature {
        declarations: "object key { in hall; area 90,60 100,70; stand-at 40,130 }",
        conditions: &[
            ("carrying key", "carrying(key)"),
            ("room-of key is hall", "key.room == hall"),
        ],
        actions: &[
            ("pick-up key", "pick_up(key)"),
            ("remove key", "remove(key)"),
            ("put key at 200,70 in hall", "put(key, 200, 70, hall)"),
        ],
        things: &["key"],
        ..NONE
    },
    // Two things.
    Feature {
        declarations: "object hook { carried-by ann }",
        code: (
            "object post { in hall; area 200,20 220,40; stand-at 260,130; verb join with hook { DO } }",
            r#"door:verb_with("join", hook, function(); DO; end)"#,
        ),
        conditions: &[("count-of (inventory-of ann) > 0", "carrying(hook)")],
        actions: &[("remove hook", "remove(hook)")],
        steps: &["join hook with post", "join hook with door"],
        ..NONE
    },
    // Covering.
    Feature {
        declarations: "object crate { area 0,0 59,79; baseline 200 }",
        actions: &[
            ("put crate at 260,110 in hall", "put(crate, 260, 110, hall)"),
            ("put crate at 40,110 in hall", "put(crate, 40, 110, hall)"),
            ("remove crate", "remove(crate)"),
            (
                "WAITSput crate at 150,110 in hall; glide crate to 260,110 over 3 ticks",
                "WAITSput(crate, 150, 110, hall); glide(crate, 260, 110, 3)",
            ),
        ],
        ..NONE
    },
    // What can be touched.
    Feature {
        actions: &[
            ("set-touchable door off", "set_touchable(door, false)"),
            ("set-touchable door on", "set_touchable(door, true)"),
        ],
        ..NONE
    },
    // A bridge.
    Feature {
        actions: &[
            ("set-box bridge off in hall", r#"set_box("bridge", false, hall)"#),
            ("set-box bridge on in hall", r#"set_box("bridge", true, hall)"#),
        ],
        steps: &["walk-to 100,130", "walk-to 150,130", "walk-to 300,130"],
        ..NONE
    },
    // Another room.
    Feature {
        declarations: "room yard { box ground 0,120 319,120 319,140 0,140 }; object well { in yard; area 30,60 50,100 }",
        code: (
            "on enter { if current-room is yard { DO } }",
            r#"yard:on("enter", function(); DO; end)"#,
        ),
        conditions: &[("current-room is yard", "current_room() == yard")],
        actions: &[
            ("WAITScome-out well; return", "WAITScome_out(well); do return end"),
            ("WAITScome-out lever; return", "WAITScome_out(lever); do return end"),
        ],
        things: &["well"],
        ..NONE
    },
    // Deaths.
    Feature {
        actions: &[(
            "WAITSif IF { end-game lost; return }",
            r#"WAITSif IF then end_game("lost") return end"#,
        )],
        ..NONE
    },
    // Chance.
    Feature {
        conditions: &[("(random 1 to 3) is 3", "math.random(3) == 3")],
        actions: &[("flag is any-of [true, false]", "story.flag = math.random(2) == 1")],
        ..NONE
    },
    // Talk.
    Feature {
        actions: &[
            (
                r#"WAITSdialogue { choice "A" once { DO }; choice "B" if IF { DO }; choice "C" { leave } }"#,
                r#"WAITSdialogue { { "A", once = true, function(); DO; end }, { "B", when = function() return story.flag end, function(); DO; end }, { "C", leave } }"#,
            ),
            (
                r#"WAITSdialogue { choice "A" once { DO }; choice "B" if flag { leave } }"#,
                r#"WAITScut_scene(function(); say "Hm."; DO; end)"#,
            ),
            (
                r#"WAITSdialogue { for it in [1, 2] { choice "{it}" { count is it; leave } } }"#,
                r#"WAITSsay "Oh.""#,
            ),
        ],
        ..NONE
    },
    // Cut-scenes, calls and loops.
    Feature {
        code: (
            "script helper it { if it > 1 { DO }; return it }",
            "function helper(it); if it > 1 then; DO; end; return it; end",
        ),
        conditions: &[(
            "(item (count + 1) of [1, 5, 9]) is 5",
            "({ 1, 5, 9 })[story.count + 1] == 5",
        )],
        actions: &[
            (
                r#"WAITScut-scene { say "So."; DO }"#,
                r#"WAITScut_scene(function(); say "So."; DO; end)"#,
            ),
            ("WAITShelper count", "WAITShelper(story.count)"),
            ("WAITSfor it in [1, 2] { DO }", "WAITSfor _ = 1, 2 do; DO; end"),
            (
                "WAITScase count { when 0 { DO }; otherwise { flag is false } }",
                "WAITSwalk(ann, 100, 130)",
            ),
        ],
        ..NONE
    },
    // A timer.
    Feature {
        code: ("script fuse { sleep-for 12 ticks; DO }", "function fuse(); sleep_for(12); DO; end"),
        actions: &[
            ("WAITSstart-script fuse", "WAITSstart_script(fuse)"),
            ("WAITSstart-script fuse; flag is true", "WAITSstart_script(fuse); story.flag = true"),
            ("WAITSstop-script fuse", "WAITSstop_script(fuse)"),
        ],
        ..NONE
    },
    // A watcher.
    Feature {
        code: (
            "on start { start-script watch }; script watch { wait-until count is 1; DO }",
            "function watch(); wait_until(function() return story.count == 1 end); DO; end; function BOOT() start_script(watch) end",
        ),
        ..NONE
    },
    // Where the player stands.
    Feature {
        code: (
            r#"on key it { if it is "x" and x-of ann > 140 { DO } }"#,
            r#"on("key", function(it); if it == "x" and ann.x > 140 then; DO; end; end)"#,
        ),
        conditions: &[
            ("x-of ann < 110", "ann.x < 110"),
            ("box-of ann is bridge", r#"box_of(ann) == "bridge""#),
        ],
        steps: &["walk-to 100,130", "walk-to 150,130", "walk-to 300,130", "key x"],
        ..NONE
    },
    // A region.
    Feature {
        in_hall: "region mat 140,110 160,110 160,143 140,143",
        code: ("on step-in { DO }", r#"on("step-in", function(); DO; end)"#),
        conditions: &[("stands-in ann mat", r#"stands_in(ann, "mat")"#)],
        steps: &["walk-to 100,130", "walk-to 150,130", "walk-to 300,130"],
        ..NONE
    },
    // Clicks.
    Feature {
        code: (
            "on click at { if x-of at > 200 { DO } }",
            r#"on("click", function(it); if it.x > 200 then; DO; end; end)"#,
        ),
        steps: &[
            "click 100,30",
            "click 300,30",
            "right-click 300,30",
            "click 260,80",
            "right-click 260,80",
        ],
        ..NONE
    },
    // Keys that spell a word.
    Feature {
        declarations: r#"variable word is ""; variable letters is 0"#,
        code: (
            r#"on key it { word += it; letters += 1; if letters is 2 { if word is "ok" { DO }; word is ""; letters is 0 } }"#,
            r#"on("key", function(it); story.word = story.word .. it; if #story.word == 2 then; if story.word == "ok" then; DO; end; story.word = ""; end; end)"#,
        ),
        steps: &["key o", "key k", "key z"],
        ..NONE
    },
    // Typed text.
    Feature {
        declarations: r#"caption note { at 160,20 }; script ask { ask-for-text note; flag is (text-of note is "ok") }"#,
        actions: &[("WAITSask", "WAITSask()")],
        ..NONE
    },
    // A button and a panel.
    Feature {
        declarations: r#"panel pad { area 100,20 200,50; button 100,20 140,50 start-script lower label "B" }"#,
        button: r#"button 0,157 43,170 start-script upper label "A""#,
        code: (
            "script upper { DO }; script lower { DO }",
            "function upper(); DO; end; function lower(); DO; end",
        ),
        conditions: &[("is-shown pad", r#"is_shown("pad")"#)],
        actions: &[("show-panel pad", r#"show_panel("pad")"#)],
        steps: &["press upper", "press lower", "key escape"],
        ..NONE
    },
    // A panel that stays over a thing.
    Feature {
        declarations: "panel screen { area 240,50 280,110; stays }",
        actions: &[
            ("show-panel screen", r#"show_panel("screen")"#),
            ("hide-panel screen", r#"hide_panel("screen")"#),
        ],
        ..NONE
    },
    // An actor who gets in the way.
    Feature {
        declarations: "actor bob { in hall at 200,130; area 180,50 220,130; baseline 200; speed 3000 }",
        actions: &[
            ("WAITSwalk bob to 260,130", "WAITSwalk(bob, 260, 130)"),
            ("WAITSwalk bob to 200,130", "WAITSwalk(bob, 200, 130)"),
        ],
        ..NONE
    },
    // Two players.
    Feature {
        declarations: "actor cat { in hall at 300,130; speed 3000 }",
        conditions: &[("player is cat", "player() == cat")],
        actions: &[
            ("WAITSswitch-to cat", "WAITSswitch_to(cat)"),
            ("WAITSswitch-to ann", "WAITSswitch_to(ann)"),
        ],
        ..NONE
    },
    // The camera.
    Feature {
        in_hall: r#"background "game/rooms/quay.png""#,
        actions: &[
            ("WAITScamera-cut to 480,70", "WAITScamera_cut(480, 70)"),
            ("WAITScamera-cut to 400,70", "WAITScamera_cut(400, 70)"),
            ("WAITScamera-follow player", "WAITScamera_follow(player())"),
        ],
        steps: &["walk-to 300,130"],
        ..NONE
    },
    // Checkpoints.
    Feature {
        actions: &[
            (
                "WAITSCHECKPOINTS += 1; set-checkpoint",
                "WAITSstory.CHECKPOINTS = story.CHECKPOINTS + 1; set_checkpoint()",
            ),
            (
                "WAITSif has-checkpoint and flag { retry }",
                "WAITSif has_checkpoint() and story.flag then retry() end",
            ),
        ],
        ..NONE
    },
    // Labels and lists in turn.
    Feature {
        conditions: &[(r#"label-of lever is "bar""#, r#"lever.label == "bar""#)],
        actions: &[
            (r#"set-label lever "bar""#, r#"lever.label = "bar""#),
            ("count is next-of [0, 2]", "story.count = next_of { 0, 2 }"),
        ],
        ..NONE
    },
    // A sentence that a script makes.
    Feature {
        declarations: "object bell { in hall; area 200,20 220,40; stand-at 200,130 }; script ring { if current-room is hall { do-sentence use bell } }",
        button: r#"button 90,157 133,170 start-script ring label "R""#,
        things: &["bell"],
        steps: &["press ring"],
        ..NONE
    },
    // Leaving the floor.
    Feature {
        actions: &[
            ("set-box bridge off in hall", r#"set_box("bridge", false, hall)"#),
            ("ignore-boxes ann on", "ignore_boxes(ann, true)"),
            ("ignore-boxes ann off", "ignore_boxes(ann, false)"),
        ],
        steps: &["walk-to 100,130", "walk-to 150,130", "walk-to 300,130"],
        ..NONE
    },
    // A room that the player is not in.
    Feature {
        declarations: "room close-up { }; object knob { in close-up; area 30,20 50,40 }",
        actions: &[
            ("WAITSchange-room close-up; return", "WAITSchange_room(close_up); do return end"),
            ("WAITSchange-room hall; return", "WAITSchange_room(hall); do return end"),
        ],
        things: &["knob"],
        ..NONE
    },
    // A follower.
    Feature {
        declarations: "room shed { box dirt 0,120 319,120 319,140 0,140 }; object tap { in shed; area 30,60 50,100 }; actor dog { in hall at 60,130; speed 3000 }",
        conditions: &[("room-of dog is shed", "dog.room == shed")],
        actions: &[
            ("follow dog behind ann", "follow(dog, ann)"),
            ("stop-following dog", "stop_following(dog)"),
            ("WAITScome-out tap; return", "WAITScome_out(tap); do return end"),
            ("WAITScome-out lever; return", "WAITScome_out(lever); do return end"),
        ],
        things: &["tap"],
        ..NONE
    },
    // Who carries a thing.
    Feature {
        declarations: "actor eve { in hall at 300,130; speed 3000 }; object coin { carried-by eve }",
        conditions: &[("owner-of coin is eve", "coin.owner == eve")],
        actions: &[("hand coin to eve", "hand(coin, eve)"), ("pick-up coin", "pick_up(coin)")],
        things: &["coin"],
        ..NONE
    },
    // A script that is asked after, or waited for.
    Feature {
        declarations: "script idle { wait-until count is 2 }; script brief { sleep-for 2 ticks; flag is true }",
        conditions: &[("is-running idle", "is_running(idle)")],
        actions: &[
            ("WAITSstart-script idle", "WAITSstart_script(idle)"),
            ("WAITSstop-script idle", "WAITSstop_script(idle)"),
            (
                "WAITSstart-script brief; wait-for brief",
                r#"WAITSstart_script(brief); wait_for("brief")"#,
            ),
        ],
        ..NONE
    },
    // An interface with a narrow view, and no inventory.
    Feature {
        declarations: "interface narrow { view 0,0 319,50; choices 0,146 319,197 }",
        actions: &[
            ("set-interface narrow", r#"set_interface("narrow")"#),
            ("set-interface plain", r#"set_interface("plain")"#),
        ],
        ..NONE
    },
    // A thing that is lifted out of view.
    Feature {
        conditions: &[("elevation-of door > 0", "elevation_of(door) > 0")],
        actions: &[
            ("set-elevation door 200", "set_elevation(door, 200)"),
            ("set-elevation door 0", "set_elevation(door, 0)"),
            ("WAITSset-elevation door 9 over 2 ticks", "WAITSset_elevation(door, 9, 2)"),
        ],
        ..NONE
    },
    // Maps and lists.
    Feature {
        declarations: "variable seen is []; variable pair is [0, 0]",
        conditions: &[("door in seen", "story.flag"), ("item 2 of pair is 1", "story.count == 1")],
        actions: &[
            ("item door of seen is true", "story.flag = true"),
            ("seen is []", "story.flag = false"),
            ("item 2 of pair is count", "story.count = 0"),
            ("count is next-or-last-of [1, 2]", "story.count = next_or_last_of { 1, 2 }"),
        ],
        ..NONE
    },
    // A caption's words.
    Feature {
        declarations: "caption sign { at 160,20 }",
        conditions: &[(r#"text-of sign is "open""#, r#"text_of("sign") == "open""#)],
        actions: &[
            (r#"show-caption sign "open""#, r#"show_caption("sign", "open")"#),
            ("hide-caption sign", r#"hide_caption("sign")"#),
        ],
        ..NONE
    },
    // How far the player is from a thing.
    Feature {
        conditions: &[("(distance-from ann to door) < 80", "ann.x > 200")],
        steps: &["walk-to 100,130", "walk-to 150,130", "walk-to 300,130"],
        ..NONE
    },
    // The way that an actor faces.
    Feature {
        declarations: "actor ned { in hall at 100,125; untouchable }",
        conditions: &[("facing-of ned is left", "story.shadow & 4 > 0")],
        actions: &[
            (
                "WAITSface ned left; shadow is 4",
                r#"WAITSface(ned, "left"); story.shadow = story.shadow | 4"#,
            ),
            ("WAITSface ned right; shadow is 0", r#"WAITSface(ned, "right")"#),
        ],
        ..NONE
    },
    // A costume that may hide the door, and its animation.
    Feature {
        declarations: r#"costume pup { sheet "game/costumes/dog.png" cell 20,14; animation stand frame 1; animation nod frames 1 2 every 2 ticks }; costume tall { sheet "game/costumes/sailor.png" cell 28,48; animation stand frame 1; animation nod frames 1 2 every 2 ticks }; actor rex { in hall at 260,122; costume pup }"#,
        actions: &[
            ("set-costume rex tall", r#"set_costume(rex, "tall")"#),
            ("set-costume rex pup", r#"set_costume(rex, "pup")"#),
            (
                "WAITSdo-animation rex nod; wait-for rex; DO",
                r#"WAITSdo_animation(rex, "nod"); wait_for(rex); DO"#,
            ),
        ],
        ..NONE
    },
    // Music and effects.
    Feature {
        declarations: r#"sound tune "game/sounds/theme.mid"; sound tick "seeds/game/click.wav""#,
        conditions: &[("is-playing tune", r#"is_playing("tune")"#)],
        actions: &[
            ("start-music tune", r#"start_music("tune")"#),
            ("stop-music", "stop_music()"),
            (
                "WAITSstart-sound tick; wait-for tick; DO",
                r#"WAITSstart_sound("tick"); wait_for("tick"); DO"#,
            ),
        ],
        ..NONE
    },
    // A film.
    Feature {
        declarations: r#"film reel "seeds/game/film.flc""#,
        actions: &[("WAITSplay-film reel; DO", r#"WAITSplay_film("reel"); DO"#)],
        ..NONE
    },
    // A save that a script makes, and asks after.
    Feature {
        conditions: &[("10 in saved-games", "#saved_games() > 0")],
        actions: &[("WAITSsave-game 10", "WAITSsave_game(10)")],
        ..NONE
    },
    // Beginning again.
    Feature {
        declarations: "object reset { in hall; area 140,20 160,40; stand-at 40,130 }",
        code: (
            "on unanswered it { if it is reset and IF { restart-game } }",
            r#"on("unanswered", function(it); if it == reset and IF then restart_game() end; end)"#,
        ),
        steps: &["use reset"],
        ..NONE
    },
    // A class, and a sentence that cannot be carried out.
    Feature {
        declarations: "object saw { carried-by ann; class tool }; object axe { carried-by ann; class tool }",
        code: (
            "object log { in hall; area 200,20 220,40; stand-at 260,130; verb join with tool { DO } }; on unreachable { DO }",
            r#"door:verb_with("join", saw, function(); DO; end); on("unreachable", function(); DO; end)"#,
        ),
        actions: &[
            ("remove saw", "remove(saw)"),
            ("set-box bridge off in hall", r#"set_box("bridge", false, hall)"#),
        ],
        steps: &[
            "join saw with log",
            "join axe with log",
            "join saw with door",
            "join axe with door",
            "use log",
        ],
        ..NONE
    },
    // A room's own script, which ends when the room is left.
    Feature {
        declarations: "room loft { box boards 0,120 319,120 319,140 0,140 }; object trap { in loft; area 30,60 50,100 }",
        code: (
            "room cave { box sand 0,120 319,120 319,140 0,140; object mouth { area 30,60 50,100; verb use { come-out lever } }; enter { wait-until flag; DO }; exit { DO } }",
            r#"loft:on("exit", function(); DO; end); mouth = trap"#,
        ),
        actions: &[
            ("WAITScome-out mouth; return", "WAITScome_out(trap); do return end"),
            ("WAITScome-out lever; return", "WAITScome_out(lever); do return end"),
        ],
        things: &["trap"],
        steps: &["use mouth"],
        ..NONE
    },
    // A race, which a flag makes too short.
    Feature {
        code: (
            "script latch { if flag { sleep-for 1 tick } else { sleep-for 15 ticks }; count is 0 }",
            "function latch(); sleep_for(story.flag and 1 or 15); story.count = 0; end",
        ),
        actions: &[(
            "WAITScount is 2; start-script latch",
            "WAITSstory.count = 2; start_script(latch)",
        )],
        ..NONE
    },
    // An actor who is kept busy, and is waited for.
    Feature {
        declarations: r#"actor hal { in hall at 100,125; untouchable }; script drone { loop { say hal "Mm." } }"#,
        actions: &[
            ("WAITSstart-script drone", "WAITSstart_script(drone)"),
            ("WAITSstop-script drone", "WAITSstop_script(drone)"),
            (
                "WAITSstop-script drone; wait-for hal; DO",
                "WAITSstop_script(drone); wait_for(hal); DO",
            ),
        ],
        ..NONE
    },
    // What is not modelled, so that no verdict may rest on it.
    Feature {
        code: (
            "on release at { if x-of at > 200 and IF { DO } }",
            r#"on("hover", function(it); if it == door and IF then; DO; end; end)"#,
        ),
        steps: &["click 300,30", "point 260,80", "point 100,30"],
        ..NONE
    },
    // What only shows.
    Feature {
        actions: &[
            (r#"WAITSnarrate "Later."; DO"#, r#"WAITSnarrate "Later."; DO"#),
            (
                "WAITSfade-out over 2 ticks; DO; fade-in over 2 ticks",
                "WAITSfade_out(2); DO; fade_in(2)",
            ),
            ("WAITSshake-for 2 ticks; DO", "WAITSshake_for(2); DO"),
            ("set-brightness 0; set-torch ann", "set_brightness(0); set_torch(ann)"),
            ("set-tint door red", r#"set_tint(door, "red")"#),
            ("set-scale ann 50; set-speed ann 2000", "set_scale(ann, 50); set_speed(ann, 2000)"),
            (
                "WAITSface ann toward door; stop-walking ann",
                "WAITSface(ann, door); stop_walking(ann)",
            ),
        ],
        ..NONE
    },
];

/// State that only Lua has. Each copies it into `shadow`, where the oracle can see it.
pub(super) const LUA_FEATURES: &[Feature] = &[
    // A field and a local of the file.
    Feature {
        code: ("", "local hidden = 0"),
        conditions: &[("", "hidden == 1"), ("", "door.is_oiled")],
        actions: &[
            ("", "hidden = 1 - hidden; story.shadow = story.shadow ~ 1"),
            ("", "door.is_oiled = true; story.shadow = story.shadow | 2"),
        ],
        ..NONE
    },
    // A function that is swapped for another on its line.
    Feature {
        code: (
            "",
            "local yes, no = function() return true end, function() return false end; hooks = { test = no }; setmetatable(hooks, {})",
        ),
        conditions: &[("", "hooks.test()")],
        actions: &[
            ("", "hooks.test = yes; story.shadow = 1"),
            ("", "hooks.test = no; story.shadow = 0"),
        ],
        ..NONE
    },
    // A coroutine.
    Feature {
        code: (
            "",
            "local stages = coroutine.wrap(function(); story.shadow = 1; coroutine.yield(); story.shadow = 2; coroutine.yield(); story.shadow = 3; DO; while true do; coroutine.yield(); end; end)",
        ),
        actions: &[("", "WAITSstages()")],
        ..NONE
    },
    // A task's local.
    Feature {
        code: (
            "",
            r#"function counter(); local seen = 0; while true do; wait_until(function() return story.flag end); story.flag = false; seen = (seen + 1) % 3; story.shadow = seen; if seen == 2 then story.count = 2 end; end; end; on("start", function() start_script(counter) end)"#,
        ),
        ..NONE
    },
];
