//! `rheum lsp` and `rheum fmt`.

use std::io::BufReader;
use std::process::{ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::desktop::Process;
use crate::support::{Folder, stdout_of};

/// An editor with the starter game open, in the folder `tea`.
struct Editor {
    server: Process,
    from_server: BufReader<ChildStdout>,
    notifications: Vec<Notification>,
    folder: Folder,
}

impl Editor {
    fn new() -> Self {
        let folder = Folder::new();
        folder.run("rheum new tea");
        let mut command = folder.command("rheum lsp");
        let mut server = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let from_server = BufReader::new(server.0.stdout.take().unwrap());
        let mut editor = Self { server, from_server, notifications: Vec::new(), folder };
        let options = json!({ "capabilities": {}, "initializationOptions": { "pictures": true } });
        editor.ask("initialize", options).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        let path = self.folder.path("tea").join(file).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.0.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            match Message::read(&mut self.from_server).unwrap().unwrap() {
                Message::Response(it) => {
                    return it
                        .error
                        .map_or(Ok(it.result.unwrap_or_default()), |it| Err(it.message));
                }
                Message::Notification(it) => self.notifications.push(it),
                Message::Request(it) => panic!("{it:?}"),
            }
        }
    }

    fn open(&mut self, file: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(file), "text": text } }),
        );
    }

    /// Opens `marked` without its `|`, and asks about that place.
    fn ask_at(
        &mut self,
        method: &str,
        file: &str,
        marked: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        let before = marked.split('|').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.open(file, &marked.replace('|', ""));
        params["textDocument"] = json!({ "uri": self.uri(file) });
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Waits until a file's diagnostics have these words.
    fn diagnostic(&mut self, file: &str, words: &str) -> Value {
        loop {
            let uri = self.uri(file);
            let told = self.notifications.iter().filter(|it| it.params["uri"] == uri);
            let mut all = told.flat_map(|it| it.params["diagnostics"].as_array().unwrap());
            if let Some(found) = all.find(|it| it["message"].as_str().unwrap().contains(words)) {
                return found.clone();
            }
            if let Some(Message::Notification(it)) = Message::read(&mut self.from_server).unwrap() {
                self.notifications.push(it);
            }
        }
    }

    fn text(&self, file: &str) -> String {
        self.folder.text(&format!("tea/{file}"))
    }

    /// Makes a rename's edits on the disk. The files must be ASCII.
    fn apply(&self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let file = uri.rsplit('/').next().unwrap();
            let mut lines: Vec<_> = self.text(file).split('\n').map(String::from).collect();
            for edit in edits.as_array().unwrap().iter().rev() {
                let at =
                    |end: &str, part: &str| edit["range"][end][part].as_u64().unwrap() as usize;
                let span = at("start", "character")..at("end", "character");
                lines[at("start", "line")].replace_range(span, edit["newText"].as_str().unwrap());
            }
            self.folder.write(&format!("tea/{file}"), lines.join("\n"));
        }
    }
}

fn labels(items: &Value) -> String {
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["label"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn an_unsaved_error_has_its_place_and_its_fix_after_accents_emoji_and_crlf() {
    let mut editor = Editor::new();
    editor.open("new.rheum", "script s {\r\n  say \"e\u{301}😀\"; pick-up keyy\r\n");
    let error = editor.diagnostic("new.rheum", "did you mean `key`");
    let range =
        json!({ "start": { "line": 1, "character": 22 }, "end": { "line": 1, "character": 26 } });
    assert_eq!(error["range"], range);
    let document = json!({ "uri": editor.uri("new.rheum") });
    let params =
        json!({ "textDocument": document, "range": range, "context": { "diagnostics": [] } });
    let fixes = editor.ask("textDocument/codeAction", params).unwrap();
    assert_eq!(
        fixes[0]["edit"]["changes"][editor.uri("new.rheum")],
        json!([{ "range": range, "newText": "key" }])
    );
}

#[test]
fn a_saved_game_gets_checks_warnings_its_walks_errors_and_its_pictures() {
    let mut editor = Editor::new();
    editor.folder.write("tea/more.rheum", "script idle { log 1 }\n");
    editor.open("new.walk", "wait\nuse key with dor\n");
    let warning = editor.diagnostic("more.rheum", "idle");
    assert_eq!((&warning["severity"], &warning["code"]), (&json!(2), &json!("unused")));
    let error = editor.diagnostic("new.walk", "there is no thing `dor`");
    assert_eq!(
        (&error["range"]["start"]["character"], &error["data"]),
        (&json!(13), &json!("door"))
    );
    for (marked, parts) in [
        ("push flower|pot", ["![](data:image/png;base64,", "object flowerpot {\n  picture"]),
        ("talk-to ed|na", ["![](data:image/png;base64,", "actor edna"]),
        ("expect state|-of door is open", ["`state-of THING`", "```rheum"]),
    ] {
        let hover = editor.ask_at("hover", "new.walk", marked, json!({})).unwrap();
        assert!(
            parts.iter().all(|it| hover["contents"]["value"].as_str().unwrap().contains(it)),
            "{hover}"
        );
    }
}

#[test]
fn completion_knows_files_and_a_walks_verbs_things_and_choices() {
    let mut editor = Editor::new();
    editor.open("talk.rheum", "dialogue chat { choice \"Any tea?\" {} }");
    for (file, marked, wanted, unwanted) in [
        ("a.rheum", "room shed { background \"ro|", "rooms/garden.png", ".rheum"),
        ("a.rheum", "script s { state-of door is |", "locked open", "unmoved"),
        ("a.walk", "lo|", "look-at", "kettle"),
        ("a.walk", "use key with |", "kettle", "look-at"),
        ("a.walk", "expect |", "pokes", "look-at"),
        ("a.walk", "expect state-of door is |", "locked open", "pokes"),
        ("a.rheum", "object a { class tool }; object b { verb use with |", "tool", "look-at"),
        ("a.rheum", "dialogue d { choice \"a\" once |", "silently if", "once"),
        ("a.walk", "choose \"|", "Any tea?", "kettle"),
    ] {
        let labels = labels(&editor.ask_at("completion", file, marked, json!({})).unwrap());
        assert!(labels.contains(wanted) && !labels.contains(unwanted), "{marked}: {labels}");
    }
}

#[test]
fn names_are_found_and_listed_across_source_and_walks() {
    let mut editor = Editor::new();
    let walk = editor.text("win.walk").replacen("use kettle", "use ket|tle", 1);
    let found = editor.ask_at("definition", "win.walk", &walk, json!({})).unwrap();
    assert_eq!(found[0]["uri"], editor.uri("kitchen.rheum"));
    let garden = editor.text("garden.rheum").replacen("state open", "state op|en", 1);
    let uses =
        editor.ask_at("references", "garden.rheum", &garden, json!({ "context": {} })).unwrap();
    let files: Vec<_> =
        uses.as_array().unwrap().iter().map(|it| it["uri"].as_str().unwrap()).collect();
    // The verb `open` is another symbol.
    assert_eq!(files, ["garden.rheum", "garden.rheum", "win.walk"].map(|it| editor.uri(it)));
    let document = json!({ "textDocument": { "uri": editor.uri("garden.rheum") } });
    let outline = editor.ask("textDocument/documentSymbol", document).unwrap();
    assert_eq!(outline[0]["children"][2]["children"][1]["name"], "open");
    assert_eq!(
        editor.ask("workspace/symbol", json!({ "query": "KETT" })).unwrap()[0]["name"],
        "kettle"
    );
}

#[test]
fn a_rename_keeps_the_game_as_it_looks_tells_its_cost_and_refuses_a_clash() {
    let mut editor = Editor::new();
    editor.folder.run("rheum test tea --update");
    let marked = editor.text("garden.rheum").replacen("object door", "object do|or", 1);
    let mut rename = |marked: &str, name| {
        editor.ask_at("rename", "garden.rheum", marked, json!({ "newName": name }))
    };
    for (name, cause) in
        [("kettle", "would make an error"), ("if", "cannot be a name"), ("a b", "cannot be a name")]
    {
        let refusal = rename(&marked, name).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let state = marked.replace('|', "").replacen("state locked", "state lo|cked", 1);
    assert!(rename(&state, "moved").unwrap_err().contains("in use already"));
    let verb = marked.replace('|', "").replacen("verb push", "verb pu|sh", 1);
    assert!(rename(&verb, "shove").unwrap_err().contains("libraries"));

    let edit = rename(&marked, "front-door").unwrap();
    editor.apply(&edit);
    assert!(editor.text("garden.rheum").contains("object front-door \"door\" {"));
    assert!(
        editor
            .text("win.walk")
            .contains("use key with front-door\nexpect state-of front-door is open")
    );
    editor.folder.run("rheum test tea");
    let told = editor.notifications.iter().find(|it| it.method == "window/showMessage").unwrap();
    assert!(told.params["message"].as_str().unwrap().contains("saves will forget"));
}

#[test]
fn a_rename_reads_walks_as_the_language_does_and_refuses_what_only_play_can_tell() {
    let mut editor = Editor::new();
    let source = "object lamp { class tool }\nobject shed { states dark lamp; verb use with tool { log lamp in tool } }\n\
                  variable n\nscript s { n is 1 }";
    let walk = "game .\nexpect state-of shed in [lamp, dark]\nexpect room-of lamp is nothing\nexpect \"{n}\" is \"1\"";
    editor.folder.write("tea/a.walk", walk);
    let count = |editor: &mut Editor, source: &str, marked: &str| {
        let marked = source.replacen(&marked.replace('|', ""), marked, 1);
        let edit = editor.ask_at("rename", "a.rheum", &marked, json!({ "newName": "torch" }))?;
        let in_file = |file| edit["changes"][editor.uri(file)].as_array().map_or(0, Vec::len);
        Ok::<_, String>([in_file("a.rheum"), in_file("a.walk")])
    };
    assert_eq!(count(&mut editor, source, "class to|ol"), Ok([3, 0]));
    assert_eq!(count(&mut editor, source, "variable |n"), Ok([2, 1]));
    assert!(
        count(&mut editor, source, "object la|mp")
            .unwrap_err()
            .contains("at a.rheum:2 it may have any")
    );
    let typed = source.replace("log lamp in tool", "pick-up lamp");
    assert_eq!(count(&mut editor, &typed, "object la|mp"), Ok([2, 1]));
    assert_eq!(count(&mut editor, &typed, "dark la|mp"), Ok([1, 1]));
    let broken = format!("{typed}\nscript t {{ log n ) }}");
    assert!(count(&mut editor, &broken, "variable |n").unwrap_err().contains("cannot be read"));
    let automatic = "costume c { like edna; animation talk frame 1 }";
    assert!(count(&mut editor, automatic, "ta|lk").unwrap_err().contains("the engine plays"));
}

#[test]
fn an_aseprite_costume_hides_no_misspelt_name_and_keeps_its_tags() {
    let mut editor = Editor::new();
    editor.folder.copy("testdata/game/costumes/mara.aseprite", "tea/mara.aseprite");
    let source = "actor mara { costume \"mara.aseprite\" }\nscript idle { log pokes }\n";
    editor.folder.write("tea/a.rheum", source);
    editor.open("a.rheum", source);
    editor.diagnostic("a.rheum", "idle");
    let marked = editor.text("game.rheum").replacen("animation reach", "animation re|ach", 1);
    let refusal = editor.ask_at("rename", "game.rheum", &marked, json!({ "newName": "grab" }));
    assert!(refusal.unwrap_err().contains("a tag in mara.aseprite"));
    editor.open("a.rheum", &source.replace("pokes", "pkoes + 1"));
    assert_eq!(editor.diagnostic("a.rheum", "did you mean `pokes`")["data"], "pokes");
}

#[test]
fn fmt_tidies_a_game_without_changing_it_and_leaves_a_broken_file_alone() {
    let folder = Folder::new();
    folder.copy_folder("demo", "demo");
    assert!(folder.run("rheum fmt --check demo").starts_with("0 of "));
    folder.run("rheum build demo -o before.game");
    let tidy = folder.text("demo/inn.rheum").replace('\n', "\r\n");
    let untidy = tidy.replace("\r\n  ", " \r\n\t").replace(" {\r\n", "{\r\n");
    folder.write("demo/inn.rheum", &untidy);
    assert!(folder.failure("rheum fmt --check demo").contains("inn.rheum"));
    assert_eq!(folder.text("demo/inn.rheum"), untidy);
    folder.run("rheum fmt demo");
    assert_eq!(folder.text("demo/inn.rheum"), tidy);
    folder.run("rheum build demo -o after.game");
    assert!(folder.read("before.game") == folder.read("after.game"));

    folder.write("broken.rheum", "room  a {");
    let (status, said) = folder.outcome("rheum fmt broken.rheum");
    assert!(status == 2 && said.contains("broken.rheum:1:9"), "{said}");
    assert_eq!(folder.text("broken.rheum"), "room  a {");
}

/// Uses only what both Neovim 0.7 and the latest have. The former holds back the changes to other
/// buffers when it makes a request, so it is told to send each at once.
const IN_NEOVIM: &str = r#"
local client = vim.lsp.start_client { cmd = { vim.env.RHEUM, "lsp" }, root_dir = vim.fn.getcwd(), flags = { debounce_text_changes = 0 } }
vim.api.nvim_create_autocmd("BufRead", { callback = function(it) vim.lsp.buf_attach_client(it.buf, client) end })
vim.cmd "edit tea/kitchen.rheum"
local function await(what, is_done) assert(vim.wait(60000, is_done, 20), what) end
local function errors() return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end
local function append(line) vim.api.nvim_buf_set_lines(0, -1, -1, true, { line }) end
local function amend(line) vim.api.nvim_buf_set_lines(0, -2, -1, true, { line }) end

append 'on  start { say "é😀"; pick-up keyy }'
await("an error", function() return #errors() == 1 end)
assert(errors()[1].col == #'on  start { say "é😀"; pick-up ')
amend 'on  start { say "é😀"; pick-up key }'
await("no error", function() return #errors() == 0 end)

vim.cmd "normal! G$Fk"
local answers = vim.lsp.buf_request_sync(0, "textDocument/completion", vim.lsp.util.make_position_params(0, "utf-16"), 60000)
assert(#vim.tbl_filter(function(it) return it.label == "flowerpot" end, answers[client].result) == 1)

vim.lsp.buf.rename "latchkey"
await("a rename", function() return vim.fn.getline "$" == 'on  start { say "é😀"; pick-up latchkey }' end)
vim.cmd "normal! G$Fk"
vim.lsp.buf.definition()
await("a jump", function() return vim.fn.getline "." == 'object latchkey "key" {' end)
vim.cmd "wall"
"#;

#[test]
#[ignore = "needs Neovim"]
fn neovim_completes_jumps_renames_and_sees_an_error_come_and_go() {
    let folder = Folder::new();
    folder.run("rheum new tea");
    let script = format!(
        "local ok, why = pcall(function() {IN_NEOVIM} end)\nif not ok then print(why) vim.cmd 'cquit' end"
    );
    folder.write("test.lua", script);
    let mut neovim = folder.command("nvim --headless --clean -n -c");
    neovim.args(["luafile test.lua", "-c", "qall!"]).env("RHEUM", env!("CARGO_BIN_EXE_rheum"));
    stdout_of(neovim.env("HOME", folder.path("")).stdin(Stdio::null()));
    assert!(folder.text("tea/win.walk").contains("use latchkey with door"));
    folder.run("rheum build tea -o tea.game");
}
