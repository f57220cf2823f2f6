//! `sysi lsp`, over the real protocol.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{SOLVER, Scratch, Suite, sysi};

const MAIN: &str = r#"(import "std/io.sysp")
(import "point.sysp")
;; Moves it right.
(fn nudge ((mut p Point)) unit
  (requires (< p.x 100))
  (print "😀é") (let 幅 (+ p.x 1)) (set p.x 幅)
  (let 幅 p.y))
"#;

struct Editor {
    server: Child,
    from_server: BufReader<ChildStdout>,
    scratch: Scratch,
    next_id: i32,
}

impl Editor {
    fn start(options: &[&str]) -> Editor {
        let mut server =
            sysi().arg("lsp").args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let from_server = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, from_server, scratch: Scratch::new(), next_id: 0 };
        editor.scratch.write("my dir/point.sysp", "(struct Other (x u8))\r\n(struct Point (x i32) (y i32))");
        assert_eq!(
            editor.request("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"],
            true
        );
        editor.send(Notification::new("initialized".into(), json!({})));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/my%20dir/{name}", self.scratch.path("").canonicalize().unwrap().display())
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn wait_for<T>(&mut self, mut wanted: impl FnMut(Message) -> Option<T>) -> T {
        std::iter::from_fn(|| Message::read(&mut self.from_server).unwrap()).find_map(&mut wanted).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        self.send(Request::new(self.next_id.into(), method.into(), params));
        let answer =
            self.wait_for(
                |message| if let Message::Response(it) = message { Some(it.response_result) } else { None },
            );
        answer.unwrap_or_else(|error| json!({ "error": error.code }))
    }

    fn ask(&mut self, what: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri("main.sysp") }, "position": position, "context": { "includeDeclaration": true } });
        self.request(&format!("textDocument/{what}"), params)
    }

    fn tell(&mut self, what: &str, version: i32, text: &str) {
        let item = json!({ "uri": self.uri("main.sysp"), "version": version, "text": text });
        self.send(Notification::new(
            format!("textDocument/{what}"),
            json!({ "textDocument": item, "contentChanges": [{ "text": text }] }),
        ));
    }

    fn diagnostics(&mut self, version: i32) -> Value {
        self.wait_for(|message| match message {
            Message::Notification(it) if it.params["version"] == version => {
                Some(it.params["diagnostics"].clone())
            }
            _ => None,
        })
    }

    fn stop(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Value::Null);
        self.send(Notification::new("exit".into(), Value::Null));
        assert!(self.server.wait().unwrap().success());
    }
}

fn start_of(found: &Value) -> (u64, u64) {
    let start = &found["range"]["start"];
    (start["line"].as_u64().unwrap(), start["character"].as_u64().unwrap())
}

fn each<T>(list: Value, part: impl Fn(&Value) -> T) -> Vec<T> {
    list.as_array().unwrap().iter().map(part).collect()
}

pub fn register(suite: &mut Suite) {
    suite.test("lsp::enums_and_generics", &[], enums_and_generics);
    suite.test("lsp::errors", &[SOLVER], errors);
    suite.test("lsp::navigation", &[], navigation);
    suite.test("lsp::a_slow_proof_blocks_nothing", &[], a_slow_proof_blocks_nothing);
}

fn errors() {
    let mut editor = Editor::start(&[]);
    editor.tell("didOpen", 1, MAIN);
    assert_eq!([editor.diagnostics(1), editor.diagnostics(1)], [json!([]), json!([])]);
    editor.tell("didChange", 2, &MAIN.replace("p.x 1)", "p.x one)").replace('\n', "\r\n"));
    let error = &editor.diagnostics(2)[0];
    assert_eq!((error["code"].as_str(), start_of(error)), (Some("name"), (5, 30)));
    editor.tell("didChange", 3, &MAIN.replace("(< p.x 100)", "true"));
    assert_eq!(editor.diagnostics(3), json!([]));
    editor.tell("didSave", 3, "");
    let error = &editor.diagnostics(3)[0];
    assert_eq!((error["code"].as_str(), start_of(error)), (Some("overflow"), (5, 23)));
    let params = json!({ "textDocument": { "uri": editor.uri("main.sysp") }, "range": error["range"] });
    let action = &editor.request("textDocument/codeAction", params)[0];
    let edit = &action["edit"]["changes"][editor.uri("main.sysp")][0];
    assert_eq!(
        (edit["newText"].as_str(), start_of(edit)),
        (Some("(requires (<= (+ p.x 1) 2147483647))\n  "), (5, 2))
    );
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "textDocument": 7 })), Value::Null);
    editor.stop();
}

fn navigation() {
    let mut editor = Editor::start(&["--no-verify"]);
    editor.tell("didOpen", 1, MAIN);
    let hover = |editor: &mut Editor, line, character| {
        editor.ask("hover", line, character)["contents"]["value"].as_str().unwrap().to_owned()
    };
    assert_eq!(hover(&mut editor, 5, 43), "```sysp\n(let 幅 i32)\n```");
    assert_eq!(
        hover(&mut editor, 3, 5),
        "```sysp\n(fn nudge ((mut p Point)) unit\n  (requires (< p.x 100)))\n```\nMoves it right."
    );
    assert!(hover(&mut editor, 5, 4).contains("(fn print ((ref s (buf u8))) unit)"));
    let field = editor.ask("definition", 4, 17);
    assert_eq!((field["uri"].as_str(), start_of(&field)), (Some(&*editor.uri("point.sysp")), (1, 15)));
    assert_eq!(each(editor.ask("references", 5, 21), start_of), [(5, 21), (5, 43)]);
    assert_eq!(each(editor.ask("references", 4, 17), start_of), [(1, 15), (4, 17), (5, 28), (5, 41)]);
    assert_eq!(each(editor.ask("documentSymbol", 0, 0), |it| it["name"].clone()), ["nudge"]);
    assert_eq!(editor.ask("formatting", 0, 0), json!([]));

    editor.tell("didChange", 2, &MAIN.replace("\n  (let 幅 p.y))", "\n  (let q p.\n(fn later () unit)"));
    assert_eq!(each(editor.ask("completion", 6, 11), |it| it["label"].clone()), ["x", "y"]);
    let names = each(editor.ask("completion", 6, 10), |it| it["label"].clone());
    assert!(
        ["p", "幅", "later", "print-int", "Point", "buf-new"].iter().all(|name| names.contains(&json!(name))),
        "{names:?}"
    );
    editor.tell("didChange", 3, "(fn f ()   unit)");
    assert_eq!(editor.ask("formatting", 0, 0)[0]["newText"], "(fn f () unit)\n");
    editor.stop();
}

fn enums_and_generics() {
    let mut editor = Editor::start(&[]);
    let text = "(enum Link down\n (up (speed u32)))\n(fn (same T) ((x T)) T x)\n\
        (fn f ((l Link)) Link\n (match l\n ((up n) (same\n (Link:up n)))\n (else l)))";
    editor.tell("didOpen", 1, text);
    for (from, to) in [((5, 4), (1, 2)), ((5, 11), (2, 5)), ((6, 4), (1, 2)), ((6, 10), (5, 6))] {
        assert_eq!(start_of(&editor.ask("definition", from.0, from.1)), to, "{from:?}");
    }
    assert!(editor.ask("hover", 6, 10).to_string().contains("(n u32)"));
    editor.stop();
}

/// The solver here never answers.
fn a_slow_proof_blocks_nothing() {
    let scratch = Scratch::new();
    let solver = scratch.write("z3", "#!/bin/sh\ntouch \"$0.started\"\nexec cat 3>&1 >/dev/null\n");
    std::fs::set_permissions(&solver, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut editor = Editor::start(&["--no-cache", "--solver", solver.to_str().unwrap()]);
    editor.tell("didOpen", 1, "(fn f ((x u8)) u8 (+ x 1))");
    assert_eq!(editor.diagnostics(1), json!([]));
    while !scratch.path("z3.started").exists() {
        assert!(editor.ask("hover", 0, 21).is_object());
    }
    editor.tell("didChange", 2, "(fn f ((x u8)) u8 y)");
    assert_eq!(editor.diagnostics(2)[0]["code"], "name");
    assert!(editor.ask("hover", 0, 4).is_object());
    editor.stop();
}
