//! The comparison page and the test report in Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Stdio};

use base64::Engine;
use serde_json::{Value, json};

use crate::desktop::{Process, eventually};
use crate::sound::scale;
use crate::support::{Folder, project_path};

/// Chromium reads the protocol on descriptor 3 and answers on 4. Root cannot have its sandbox.
const LAUNCH: &str = r#"exec chromium --headless --remote-debugging-pipe --user-data-dir=profile \
    --disable-gpu --disable-quic --no-first-run --disable-background-networking --mute-audio \
    --disable-component-update --disable-sync $([ "$(id -u)" = 0 ] && echo --no-sandbox) 3<&0 4>&1 >&2"#;

const PICTURE: &str = "<img src=x onerror=alert(1)>'\".png";
const TITLE: &str = "</script><b id=bold>{{ 7 * 7 }} & co";

struct Browser {
    chromium: Process,
    answers: BufReader<ChildStdout>,
    session: Value,
    faults: Vec<Value>,
    _folder: Folder,
}

impl Browser {
    fn with_the_page(width: u32, height: u32) -> Self {
        let folder = Folder::new();
        folder.copy("testdata/video/harbour.png", PICTURE);
        folder.write("a.mid", scale(TITLE, &[60, 62, 64, 65, 67, 69, 71, 72].repeat(4)));
        folder.copy("testdata/music/phrase.mid", "b.mid");
        crate::support::stdout_of(
            folder.command("rheum compare -o page.html").args([PICTURE, "a.mid", "b.mid"]),
        );
        Self::open(folder, width, height)
    }

    /// Shows the folder's `page.html`.
    fn open(folder: Folder, width: u32, height: u32) -> Self {
        let url = format!("file://{}", folder.path("page.html").display());

        let mut launch = folder.command("sh -c");
        let mut chromium = Process::start(
            launch.arg(LAUNCH).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let answers = BufReader::new(chromium.0.stdout.take().unwrap());
        let mut browser =
            Self { chromium, answers, session: Value::Null, faults: Vec::new(), _folder: folder };
        let mut tab = browser.call("Target.createTarget", &json!({ "url": "about:blank" }));
        tab["flatten"] = true.into();
        browser.session = browser.call("Target.attachToTarget", &tab)["sessionId"].take();
        for domain in ["Runtime", "Log", "Page"] {
            browser.call(&format!("{domain}.enable"), &json!({}));
        }
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600 });
        browser.call("Emulation.setDeviceMetricsOverride", &screen);
        browser.call("Page.navigate", &json!({ "url": url }));
        browser.wait_for("document.readyState == 'complete' && document.images.length > 0");
        browser
    }

    fn call(&mut self, method: &str, parameters: &Value) -> Value {
        let mut message = json!({ "id": 1, "method": method, "params": parameters });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.chromium.0.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        for text in (&mut self.answers).split(0) {
            let mut answer: Value = serde_json::from_slice(&text.unwrap()).unwrap();
            match answer["method"].as_str() {
                None if answer["error"].is_null() => return answer["result"].take(),
                None | Some("Page.javascriptDialogOpening") => panic!("{method}: {answer}"),
                Some("Runtime.exceptionThrown" | "Log.entryAdded") => self.faults.push(answer),
                Some(_) => {}
            }
        }
        panic!("Chromium has gone");
    }

    /// The value of some JavaScript, in which `$` and `$$` find elements.
    fn value(&mut self, script: &str) -> Value {
        let finders =
            "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)]";
        let request =
            json!({ "expression": format!("{{ {finders}; {script} }}"), "returnByValue": true });
        self.call("Runtime.evaluate", &request)["result"]["value"].take()
    }

    #[track_caller]
    fn wait_for(&mut self, condition: &str) {
        eventually(|| (self.value(condition) == true).then_some(()).ok_or(condition.into()));
    }

    fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            _ => unreachable!(),
        };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                &json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text }),
            );
        }
    }

    fn tab_to(&mut self, selector: &str) {
        let is_reached = (0..100).any(|_| {
            self.press("Tab");
            self.value(&format!("document.activeElement.matches('{selector}')")) == true
        });
        assert!(is_reached, "{selector}");
    }

    /// Touches an element at a share of its width.
    fn tap(&mut self, selector: &str, share: f64) {
        let point = self.value(&format!(
            "$('{selector}').scrollIntoView({{ block: 'center' }}); const box = $('{selector}').getBoundingClientRect();
             ({{ x: box.left + {share} * box.width, y: box.top + box.height / 2 }})"
        ));
        self.call(
            "Input.dispatchTouchEvent",
            &json!({ "type": "touchStart", "touchPoints": [point] }),
        );
        self.call("Input.dispatchTouchEvent", &json!({ "type": "touchEnd", "touchPoints": [] }));
    }

    /// Leaves a picture of the page in `target/` for people to look at, and fails on any error in it.
    fn finish(mut self, name: &str) {
        let shot = self.call("Page.captureScreenshot", &json!({ "captureBeyondViewport": true }));
        let png = base64::engine::general_purpose::STANDARD
            .decode(shot["data"].as_str().unwrap())
            .unwrap();
        std::fs::write(project_path(env!("CARGO_TARGET_TMPDIR")).join(name), png).unwrap();
        assert_eq!(self.faults, [] as [Value; 0]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_by_keyboard_and_users_text_stays_text() {
    let mut browser = Browser::with_the_page(1280, 900);
    assert_eq!(
        browser.value("[$('h2').textContent, $('.tags').textContent, $('#bold')]"),
        json!([PICTURE, TITLE, null])
    );
    assert_eq!(browser.value("$$('img').every(it => it.naturalWidth >= 960)"), true);

    assert_eq!(browser.value("$('.right img').src == $('.source .tube').src"), true);
    browser.tab_to(".left-mode");
    browser.press("ArrowDown");
    browser.wait_for(
        "$('.left .tag').textContent == 'cga-mono' && $('.left img').src == $$('.tube')[3].src",
    );
    browser.tab_to(".zoom");
    browser.press("ArrowDown");
    browser.wait_for(
        "$('.left img').naturalWidth == 640 && $('.left img').width == 2 * $('.stage').clientWidth",
    );
    browser.tab_to(".pan");
    browser.press("ArrowRight");
    browser.wait_for("$('.left img').offsetLeft < -490");
    browser.tab_to(".split");
    browser.press("ArrowRight");
    browser.wait_for("$('.stage').style.getPropertyValue('--split') == '51%'");

    browser.tab_to(".play");
    browser.press("Enter");
    browser.wait_for("$$('audio')[0].currentTime > 1.5");
    browser.tab_to("[type=radio]");
    browser.press("ArrowDown");
    browser.wait_for("$$('audio')[0].paused && !$$('audio')[1].paused");
    let jump = browser.value("$$('audio')[1].currentTime - $$('audio')[0].currentTime");
    assert!((-0.1..1.0).contains(&jump.as_f64().unwrap()), "{jump}");
    assert_eq!(
        browser.value("$$('.tune')[1].querySelector('path.lost').getTotalLength() > 0"),
        true
    );
    browser.wait_for("$('.left img').offsetLeft < -490");
    browser.finish("page-desktop.png");
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_a_phone_and_works_by_touch() {
    let mut browser = Browser::with_the_page(360, 740);
    assert_eq!(
        browser.value(
            "$$('details').forEach(it => it.open = true); document.documentElement.scrollWidth"
        ),
        360
    );
    assert_eq!(
        browser.value("$$('button, select, [type=range]').every(it => it.offsetHeight >= 40)"),
        true
    );
    browser.tap(".stage", 0.25);
    browser.wait_for("$('.split').value == 25");
    browser.tap(".source + figure [data-side=right]", 0.5);
    browser.wait_for("$('.right .tag').textContent == 'hercules'");
    browser.tap(".device:nth-child(3) .spectrogram", 0.5);
    browser.wait_for(
        "$('.tune :checked').value == 'adlib' && Math.abs($$('audio')[2].currentTime - 8) < 0.5",
    );
    browser.wait_for(
        "[...$('.tune').querySelectorAll('.scroll')].filter(it => it.scrollLeft > 200).length == 4",
    );
    let tandy = ".tune + .tune .device:nth-child(4)";
    browser.tap(&format!("{tandy} .voices button"), 0.5);
    browser.wait_for(&format!(
        "$$('{tandy} .voice').map(it => +it.matches('.dim')).join() == '0,1,1,1'"
    ));
    browser.finish("page-phone.png");
}

#[test]
#[ignore = "needs Chromium"]
fn the_test_report_has_a_slider_and_marks_what_differs() {
    let folder = Folder::new();
    folder.run("rheum new game");
    folder.write("game/more.rheum", "on start { set-actor-color edna light-magenta to yellow; start-sound click; face edna left; put edna at 250,120 }");
    folder.failure("rheum test game --video ega --sound tandy --report page.html");
    let mut browser = Browser::open(folder, 1000, 900);
    browser.tab_to(".split");
    browser.press("ArrowRight");
    browser.wait_for("$('.stage').style.getPropertyValue('--split') == '50.1%'");
    browser.tap(".stage", 0.25);
    browser.wait_for("$('.split').value == 25 && $('.left img').src != $('.right img').src");
    let shows_diff = "getComputedStyle($('.diff')).visibility == 'visible'";
    assert_eq!(browser.value(shows_diff), false);
    browser.tap(".shows-diff", 0.5);
    browser.wait_for(shows_diff);
    assert_eq!(browser.value("$$('mark').length"), 2);
    browser.finish("report.png");
}
