//! `sysi lsp`, over the real protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{SOLVER, Scratch, Suite, project, sysi};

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
        let capabilities = json!({
            "textDocument": {
                "hover": { "contentFormat": ["markdown"] },
                "publishDiagnostics": { "versionSupport": true, "relatedInformation": true },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "codeAction": { "codeActionLiteralSupport": {} },
            },
        });
        Editor::launch(options).initialized(capabilities)
    }

    fn launch(options: &[&str]) -> Editor {
        let mut server =
            sysi().arg("lsp").args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let from_server = BufReader::new(server.stdout.take().unwrap());
        let editor = Editor { server, from_server, scratch: Scratch::new(), next_id: 0 };
        editor.scratch.write("my dir/point.sysp", "(struct Other (x u8))\r\n(struct Point (x i32) (y i32))");
        editor
    }

    fn initialized(mut self, capabilities: Value) -> Editor {
        let params = json!({ "capabilities": capabilities, "rootUri": self.uri("") });
        assert_eq!(self.request("initialize", params)["capabilities"]["hoverProvider"], true);
        self.send(Notification::new("initialized".into(), json!({})));
        self
    }

    /// The text of each file that a rename changes, by its name; or the error's message.
    fn rename(&mut self, text: &str, at: &str, name: &str) -> Result<Value, String> {
        let (uri, position) = (self.uri("main.sysp"), position_of(text, at));
        self.tell("didOpen", 1, text);
        let params = json!({ "textDocument": { "uri": uri }, "position": position, "newName": name });
        let answer = self.exchange("textDocument/rename", params).map_err(|error| error.message)?;
        let edited = |(changed, edits): (&String, &Value)| {
            let file = changed.rsplit('/').next().unwrap();
            let saved = || std::fs::read_to_string(self.scratch.path("my dir").join(file)).unwrap();
            let old = if *changed == uri { text.into() } else { saved() };
            let mut lines: Vec<_> = old.split('\n').map(String::from).collect();
            for edit in edits.as_array().unwrap().iter().rev() {
                let ((line, start), end) =
                    (start_of(edit), edit["range"]["end"]["character"].as_u64().unwrap());
                lines[line as usize]
                    .replace_range(start as usize..end as usize, edit["newText"].as_str().unwrap());
            }
            (file.to_owned(), Value::from(lines.join("\n")))
        };
        Ok(answer["changes"].as_object().unwrap().iter().map(edited).collect())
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

    fn exchange(&mut self, method: &str, params: Value) -> Result<Value, lsp_server::ResponseError> {
        self.next_id += 1;
        self.send(Request::new(self.next_id.into(), method.into(), params));
        self.wait_for(
            |message| if let Message::Response(it) = message { Some(it.response_result) } else { None },
        )
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.exchange(method, params).unwrap_or_else(|error| json!({ "error": error.code }))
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

/// Where a part of an ASCII text starts.
fn position_of(text: &str, part: &str) -> Value {
    let before = &text[..text.find(part).unwrap()];
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() })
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
    suite.test("lsp::bad_messages", &[], bad_messages);
    suite.test("lsp::a_plain_client", &[], a_plain_client);
    suite.test("lsp::lifecycle", &[], lifecycle);
    suite.test("lsp::ends_with_its_client", &[], ends_with_its_client);
    suite.test("lsp::closed_files_and_folders", &[], closed_files_and_folders);
    suite.test("lsp::nearest_project", &[], nearest_project);
    suite.test("lsp::uris_and_line_ends", &[], uris_and_line_ends);
    suite.test("lsp::completion", &[], completion);
    suite.test("lsp::rename", &[], rename);
    suite.test("lsp::rename_in_the_tour", &[], rename_in_the_tour);
    suite.test("lsp::inlay_hints", &[SOLVER], inlay_hints);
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
    assert_eq!(editor.request("textDocument/moniker", json!({}))["error"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "textDocument": 7 }))["error"], -32602);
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
    for (from, to) in
        [((5, 4), (1, 2)), ((5, 11), (2, 5)), ((6, 4), (0, 6)), ((6, 7), (1, 2)), ((6, 10), (5, 6))]
    {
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

fn bad_messages() {
    let mut editor = Editor::launch(&[]);
    assert_eq!(editor.ask("hover", 0, 0)["error"], -32002);
    let mut editor = editor.initialized(json!(7));
    let framed = |body: &[u8]| [format!("content-length:{}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let in_charset = |name: &str, body: &[u8]| {
        [format!("Content-Type: application/vscode-jsonrpc; charset={name}\r\n").into_bytes(), framed(body)]
            .concat()
    };
    for (bytes, id, code) in [
        (framed(b"{ not json"), json!(null), -32700),
        (framed(b"\"\xff\""), json!(null), -32700),
        (framed(b"[1, \"shutdown\"]"), json!(null), -32600),
        (framed(br#"{"id": 9, "method": 7}"#), json!(9), -32600),
        (framed(br#"{"id": {}, "method": "shutdown"}"#), json!(null), -32600),
        (framed(br#"{"id": 8}"#), json!(8), -32600),
        ([framed(br#"{"id": null, "error": {}}"#), framed(b"7")].concat(), json!(null), -32600),
        (in_charset("utf-16", br#"{"id": 6, "method": "$/x"}"#), json!(6), -32600),
        (in_charset("UTF8", br#"{"id": "six", "method": "$/x"}"#), json!("six"), -32601),
        (b"Content-Length: many\r\n\r\n{}".to_vec(), json!(null), -32700),
        (b"Content-Length: 3\r\n\r\n{\"too\": \"long\"}".to_vec(), json!(null), -32700),
    ] {
        editor.server.stdin.as_mut().unwrap().write_all(&bytes).unwrap();
        let header: Vec<_> = editor.from_server.by_ref().lines().take(2).map(Result::unwrap).collect();
        let length = header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let answer: Value = serde_json::from_reader(editor.from_server.by_ref().take(length)).unwrap();
        assert_eq!((answer.get("id"), &answer["error"]["code"]), (Some(&id), &json!(code)), "{answer}");
    }
    assert_eq!(editor.request("initialize", json!({}))["error"], -32600);
    editor.send(Notification::new("textDocument/didChange".into(), json!([1])));
    assert_eq!(editor.ask("hover", 0, 0), Value::Null);
    editor.stop();
}

fn lifecycle() {
    let mut editor = Editor::launch(&["--stdio", "--clientProcessId=1"]);
    editor.tell("didOpen", 1, MAIN);
    assert_eq!(editor.request("shutdown", Value::Null)["error"], -32002);
    let offer = json!({ "capabilities": { "general": { "positionEncodings": ["utf-8"] } } });
    assert_eq!(editor.request("initialize", offer)["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.ask("hover", 3, 5), Value::Null, "what came before `initialize` is dropped");
    editor.tell("didOpen", 1, MAIN);
    for id in [1, editor.next_id + 1] {
        editor.send(Notification::new("$/cancelRequest".into(), json!({ "id": id })));
    }
    assert!(editor.ask("hover", 3, 5)["contents"].is_object());
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    editor.tell("didOpen", 2, "(");
    editor.send(Request::new(0.into(), "shutdown".into(), ()));
    editor.send(Notification::new("exit".into(), Value::Null));
    let rest: Vec<_> = std::iter::from_fn(|| Message::read(&mut editor.from_server).unwrap()).collect();
    assert!(rest.len() == 1 && json!(rest[0])["error"]["code"] == -32600, "{rest:?}");
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    for mut editor in [Editor::launch(&[]), Editor::start(&[])] {
        editor.send(Notification::new("exit".into(), Value::Null));
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }
    assert_eq!(Editor::start(&[]).server.wait().unwrap().code(), Some(1), "the input has ended");
}

fn ends_with_its_client() {
    let mut client = std::process::Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut editor = Editor::launch(&[]);
    editor.request("initialize", json!({ "processId": client.id(), "capabilities": {} }));
    assert_eq!(editor.ask("hover", 0, 0), Value::Null);
    let _still_open = editor.server.stdin.take();
    client.wait().unwrap();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

fn closed_files_and_folders() {
    let mut editor = Editor::start(&["--no-verify"]);
    editor.scratch.write("my dir/main.sysp", MAIN);
    let other = editor
        .scratch
        .write("other/user.sysp", "(import \"../my dir/main.sysp\") (fn g ((mut p Point)) unit (nudge p))");
    let folder = json!([{ "uri": format!("file://{}", other.parent().unwrap().display()), "name": "other" }]);
    for (added, removed, count) in
        [(json!([]), json!([]), 1), (folder.clone(), json!([]), 2), (json!([]), folder, 1)]
    {
        let event = json!({ "event": { "added": added, "removed": removed } });
        editor.send(Notification::new("workspace/didChangeWorkspaceFolders".into(), event));
        assert_eq!(editor.ask("references", 3, 5).as_array().unwrap().len(), count);
    }
    editor.stop();
}

/// The constant fits only a 64-bit target.
fn nearest_project() {
    let errors = |editor: &mut Editor, name: &str| {
        let (uri, version) = (editor.uri(name), editor.next_id);
        editor.next_id += 1;
        let item = json!({ "uri": uri, "version": version, "text": "(const BIG wsize 0x1_0000_0000)" });
        editor.send(Notification::new("textDocument/didOpen".into(), json!({ "textDocument": item })));
        editor.diagnostics(version)
    };
    let mut editor = Editor::start(&["--no-verify"]);
    assert_eq!(errors(&mut editor, "main.sysp"), json!([]));
    editor.scratch.write("my dir/sysi.toml", "board = 'ch32v003'");
    editor.scratch.write("my dir/host/sysi.toml", "target = 'rv64gc'");
    for (name, count) in [("main.sysp", 1), ("not/yet/saved.sysp", 1), ("host/main.sysp", 0)] {
        assert_eq!(errors(&mut editor, name).as_array().unwrap().len(), count, "{name}");
    }
    let host = editor.scratch.path("my dir/host");
    for flags in [["--target", "rv64im"], ["--project", host.to_str().unwrap()]] {
        let mut other = Editor::start(&flags);
        other.scratch.write("my dir/sysi.toml", "target = 'rv32im'");
        assert_eq!(errors(&mut other, "main.sysp"), json!([]), "{flags:?}");
        other.stop();
    }
    editor.scratch.write("my dir/sysi.toml", "\nbord = 'virt'");
    let error = &errors(&mut editor, "main.sysp")[0];
    assert!(error["message"].as_str().unwrap().contains("sysi.toml:2:1: there is no key `bord`"), "{error}");
    let place = &error["relatedInformation"][0]["location"];
    assert_eq!((place["uri"].as_str(), start_of(place)), (Some(&*editor.uri("sysi.toml")), (1, 0)));
    assert_eq!(errors(&mut editor, "host/main.sysp"), json!([]));
    editor.stop();
}

/// One that has none of the optional capabilities.
fn a_plain_client() {
    let mut editor = Editor::launch(&["--no-verify"]).initialized(json!({}));
    editor.tell("didOpen", 1, "(struct S (a u8))\n(fn f () u8 1)\n(fn f () u8 2)");
    let said = editor.wait_for(|it| if let Message::Notification(it) = it { Some(it.params) } else { None });
    let error = &said["diagnostics"][0];
    assert!(said.get("version").is_none() && error.get("relatedInformation").is_none(), "{said}");
    assert!(error["message"].as_str().unwrap().contains("\nmain.sysp:2: "), "{said}");
    assert_eq!(
        editor.ask("hover", 1, 4)["contents"],
        json!({ "kind": "plaintext", "value": "(fn f () u8)" })
    );
    let (symbols, items) = (editor.ask("documentSymbol", 0, 0), editor.ask("completion", 1, 12));
    assert_eq!((&symbols[1]["containerName"], start_of(&symbols[1]["location"])), (&json!("S"), (0, 10)));
    for list in [symbols, items] {
        assert!(!list.to_string().contains(":null"), "{list}");
        assert!(each(list, |it| it["kind"].as_u64().unwrap()).iter().all(|&kind| kind <= 18));
    }
    editor.stop();
}

fn uris_and_line_ends() {
    let mut editor = Editor::start(&["--no-verify"]);
    for (start, version) in [("file:/", 1), ("file://localhost/", 2), ("FILE:///", 3)] {
        let uri = editor.uri("main.sysp").replace("file:///", start);
        let item = json!({ "textDocument": { "uri": uri, "version": version, "text": MAIN } });
        editor.send(Notification::new("textDocument/didOpen".into(), item));
        assert_eq!(editor.diagnostics(version), json!([]), "{uri}");
    }
    editor.tell("didOpen", 4, "(fn f () unit)\r\n");
    assert_eq!(editor.ask("formatting", 0, 0), json!([]));
    let start = json!({ "line": 0, "character": 8 });
    let change = json!({ "range": { "start": start, "end": start }, "text": "  " });
    let params = json!({ "textDocument": { "uri": editor.uri("main.sysp") }, "contentChanges": [change] });
    editor.send(Notification::new("textDocument/didChange".into(), params));
    assert_eq!(editor.ask("formatting", 0, 0)[0]["newText"], "(fn f () unit)\r\n");
    editor.stop();
}

fn completion() {
    let mut editor = Editor::start(&["--no-verify"]);
    let start = "(import \"point.sysp\" as geo) (enum Link down (up (speed u32))) (type Wire Link)
        (enum (Maybe T) no (yes (value T))) (fn f ((l Wire) (m (Maybe Link)) (ref ps (array geo:Point 2))) unit\n";
    for (line, expected) in [
        ("Link:|)", "down up"),
        ("(Link:u|", "down up"),
        ("l.|)", "speed"),
        ("(is l |))", "down up"),
        ("(match l (|)))", "down up"),
        ("(match l (down 1) ((|))))", "down up"),
        ("(match m ((yes v) (is v |))))", "down up"),
        ("(. (get ps 0) |))", "x y"),
        ("(new geo:|))", "Other Point"),
    ] {
        editor.tell("didOpen", 1, &format!("{start}{}", line.replace('|', "")));
        let items = editor.ask("completion", 2, line.find('|').unwrap() as u32);
        assert_eq!(each(items, |it| it["label"].as_str().unwrap().to_owned()).join(" "), expected, "{line}");
    }
    editor.stop();
}

fn rename() {
    let mut editor = Editor::start(&["--no-verify"]);
    let closed = "(import \"point.sysp\" as geo) (fn g ((p geo:Point) (o geo:Other)) u8 (let q p) q.x o.x)";
    editor.scratch.write("my dir/closed.sysp", closed);
    editor.scratch.write("my dir/unrelated.sysp", "(struct Point (x u8))");
    let text = "(import \"std/io.sysp\") (import \"point.sysp\")
(enum Link down (up (speed u32)))
(fn f ((l Link) (p Point) (n i32)) Link
  (let m p.x) (print \"up\") ; up
  (when (< m n) (return Link:down))
  (match l ((or up down) (Link:up 1))))";
    let changed = editor.rename(text, "x)", "east").unwrap();
    let expected = json!({
        "main.sysp": text.replace("p.x", "p.east"), "closed.sysp": closed.replace("q.x", "q.east"),
        "point.sysp": "(struct Other (x u8))\r\n(struct Point (east i32) (y i32))",
    });
    assert_eq!(changed, expected);
    assert_eq!(editor.rename(text, "Point", "P").unwrap()["closed.sysp"], closed.replace(":Point", ":P"));
    assert_eq!(editor.rename(text, "Link:down", "Net").unwrap()["main.sysp"], text.replace("Link", "Net"));
    let on = text.replace("(up", "(on").replace("or up", "or on").replace(":up", ":on");
    assert_eq!(editor.rename(text, "up 1", "on").unwrap()["main.sysp"], on);
    for (at, name, why) in [
        ("m p.x", "n", "already in use"),
        ("x)", "y", "already in use"),
        ("f ((l", "print", "already in use"),
        ("f ((l", "while", "built in"),
        ("m p.x", "a.b", "not a name"),
        ("m p.x", "-1", "not a name"),
        ("print", "say", "standard library"),
        ("when", "if", "no name"),
    ] {
        let refusal = editor.rename(text, at, name).unwrap_err();
        assert!(refusal.contains(why), "{at} to {name}: {refusal}");
    }
    let unknown = "(struct S (a u8))\n(fn f () u8 missing.a)";
    assert!(editor.rename(unknown, "a u8", "b").unwrap_err().contains("main.sysp:2"));
    editor.stop();
}

/// Each declaration and each field of a real program is renamed wherever it is spelt, and it still compiles.
fn rename_in_the_tour() {
    let mut editor = Editor::start(&["--no-verify"]);
    let mut text = std::fs::read_to_string(project("programs/tour.sysp")).unwrap();
    editor.tell("didOpen", 1, &text);
    let symbols = editor.ask("documentSymbol", 0, 0);
    let all = symbols
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["children"].as_array().unwrap().iter().rev().chain([it]));
    let mut count = 0;
    for symbol in all.filter(|it| it["name"] != "main") {
        let start = &symbol["selectionRange"]["start"];
        let line = start["line"].as_u64().unwrap() as usize;
        let offset: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let rest = &text[offset + start["character"].as_u64().unwrap() as usize..];
        // A name of the same length leaves the other symbols where they were.
        let name =
            format!("{}{}", char::from(b'A' + count), &symbol["name"].as_str().unwrap()[1..]).to_uppercase();
        text = editor.rename(&text, rest, &name).unwrap()["main.sysp"].as_str().unwrap().into();
        count += 1;
    }
    assert!(count >= 10, "{count}");
    editor.tell("didChange", 2, &text);
    assert_eq!(editor.diagnostics(2), json!([]));
    editor.stop();
}

fn inlay_hints() {
    let capabilities = json!({ "textDocument": { "inlayHint": {} }, "workspace": { "inlayHint": { "refreshSupport": true } } });
    let mut editor = Editor::launch(&[]).initialized(capabilities);
    let text = "(fn f () i64\n  (let n 0)\n  (while (< n 10)\n    (set n (+ n 1)))\n  n)";
    editor.tell("didOpen", 1, text);
    editor.wait_for(|it| {
        matches!(it, Message::Request(it) if it.method == "workspace/inlayHint/refresh").then_some(())
    });
    let hints = |editor: &mut Editor, lines: u32| {
        let range =
            json!({ "start": { "line": 0, "character": 0 }, "end": { "line": lines, "character": 0 } });
        let params = json!({ "textDocument": { "uri": editor.uri("main.sysp") }, "range": range });
        editor.request("textDocument/inlayHint", params)
    };
    let found = hints(&mut editor, 5);
    assert_eq!(found[0]["position"], json!({ "line": 2, "character": 17 }), "{found}");
    assert!(found[0]["label"].as_str().unwrap().contains("n 10)"), "{found}");
    assert_eq!(hints(&mut editor, 2), json!([]));
    editor.tell("didChange", 2, &text.replace("10", "20"));
    assert_eq!(hints(&mut editor, 5), json!([]));
    editor.stop();
}
